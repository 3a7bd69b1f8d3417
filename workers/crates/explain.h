/* What `explain` shows of crates. */
#pragma once

#include "decision/sheet.h"
#include "workers/crates/config.h"

void crates_explain(struct lw_sheet *sheet, const void *config);

/* One crate's tables, with a new player's odds. The crate is not broken. */
void crate_explain(struct lw_sheet *sheet, const struct crate *crate);

/* All that a payout gives, for people: "500 coins, 2 vote keys". */
const char *crate_payout_text(struct lw_arena *arena, const CratePayout *payout);

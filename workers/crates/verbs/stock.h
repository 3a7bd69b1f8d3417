/* How the crate verbs show a reward's stock. */
#pragma once

#include "cli/call.h"
#include "proto/crates_stock.h"

/* With its counts as numbers. The caller owns the reference. */
json_t *stock_json(const RewardStock *stock);

/* "3 of 7 left", "sold out" or "next at 2027-03-01 18:00 UTC". */
const char *stock_words(struct lw_arena *arena, const RewardStock *stock);

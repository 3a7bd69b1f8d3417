/*
 * Free clicks: requests that a player can repeat for nothing. Private to lib/decision.
 *
 * A click is a refused request with no stake, or a command marked `free_click` that moved no value.
 * Its receipt lasts a minute. Then all that remains is one row for the subject, which says for each
 * server and command how late the expired clicks were issued. A request that is no later may be a
 * copy of one, so it is refused as too old.
 */
#pragma once

#include "decision/work.h"

#define LW_CLICK_LIFE_MS INT64_C(60000)

/* What the work's receipt is to record, or NULL if the request was not a free click. */
Click *lw_click_of(const struct lw_work *work);

bool lw_click_may_be_forgotten(struct lw_work *work);

/* Notes the click of the receipt that expires under this key, and keeps the note that long. */
void lw_click_forget(struct lw_shard *shard, const char *key, Click *click, int64_t keep_ms);

/* Loads at once the rows that forgetting any clicks among these rows will change. */
void lw_clicks_load(struct lw_shard *shard, const char *const *keys, size_t count);

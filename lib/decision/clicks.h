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

/* Returns the click to record in the receipt, or NULL if the request was not a free click. */
Click *lw_click_of(const struct lw_work *work);

/* The same for a request that is taken to be one. */
Click *lw_click_new(const struct lw_work *work);

bool lw_click_may_be_forgotten(struct lw_work *work);

/* Records the click of an expiring receipt in the subject's summary row, kept for `keep_ms`. */
void lw_click_forget(struct lw_shard *shard, const char *key, Click *click, int64_t keep_ms);

/* Loads, in one read, the summary rows that lw_click_forget will change for these keys. */
void lw_clicks_load(struct lw_shard *shard, const char *const *keys, size_t count);

/*
 * Free clicks: requests that cost the player nothing to repeat. Private to lib/decision.
 *
 * A click is a refused request with no stake, or a command marked `free_click` that moved no value.
 * Its receipt lasts a minute. After that, one row for the subject records the latest issue time of
 * the expired clicks, for each server and command. A request issued at or before that time may be a
 * copy of one of them, so it is refused as too old.
 */
#pragma once

#include "decision/work.h"

#define LW_CLICK_LIFE_MS INT64_C(60000)

/* Returns the click to record in the receipt, or NULL if the request was not a free click. */
Click *lw_click_of(const struct lw_work *work);

/* The same, without checking that the request is a free click. */
Click *lw_click_new(const struct lw_work *work);

bool lw_click_may_be_forgotten(struct lw_work *work);

/* Records the click of an expiring receipt in the subject's summary row, kept for `keep_ms`. */
void lw_click_forget(struct lw_shard *shard, const char *key, Click *click, int64_t keep_ms);

/* Loads, in one read, the summary rows that lw_click_forget will change for these keys. */
void lw_clicks_load(struct lw_shard *shard, const char *const *keys, size_t count);

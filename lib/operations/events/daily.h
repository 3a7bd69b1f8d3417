/* A player's daily rewards. Each operation takes a UUID or a name. */
#pragma once

#include "operations/player.h"
#include "proto/daily.h"

/* Returns NULL on failure. */
const DailyList *lw_daily_list(struct lw_call *call, const char *player);

/*
 * Claims for the player, who is taken to have the reward's permission. `daily` may be "" if there
 * is only one. These two answer with a DailyStatus in the request.
 */
bool lw_daily_claim(struct lw_call *call, const char *player, const char *daily,
                    struct lw_request *request);
bool lw_daily_set_streak(struct lw_call *call, const char *player, const char *daily,
                         uint32_t streak, struct lw_request *request);

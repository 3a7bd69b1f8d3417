/* Starts, ends and lists boosters. */
#pragma once

#include "game/boosters.h"
#include "operations/player.h"

/*
 * Starts a booster for a player (a UUID or a name), or for everyone if `player` is NULL. The call's
 * request id is the order's. On success, request->result is a BoosterList with `changed` set, or
 * NULL as lw_grant describes.
 */
bool lw_booster_start(struct lw_call *call, const char *player, const StartBooster *start,
                      struct lw_request *request);

/* Needs the call's reason. Sets *ended to NULL if no such booster is running or waiting. */
bool lw_booster_end(struct lw_call *call, const char *id, const Booster **ended);

struct lw_boosters {
    Booster **items; /* By start. */
    size_t count;
    int64_t now_ms; /* By the workers' clock. */
};

/*
 * Those that have not ended: the network's, the realms', and the player's unless `player` is NULL.
 * With a realm in the call, it leaves out those of other realms. If a worker does not answer, it
 * fails, and still lists the other workers' boosters.
 */
bool lw_boosters_list(struct lw_call *call, const char *player, struct lw_boosters *boosters);

/* Who is online, and gifts to all of them. A realm in the call limits each to that realm. */
#pragma once

#include "operations/ask.h"
#include "proto/online.h"

struct lw_online {
    OnlinePlayer **players;
    size_t count;
};

bool lw_online_list(struct lw_call *call, struct lw_online *online);

/*
 * Gives a GiveKeys, GiveCoins, GiveFragments or GiveCustomItem to each player who is online, and
 * waits until it is on its way to all. Sets *players to how many they are. The call's request id is
 * the order's, so a repeat gives nothing, and revoking that id takes all of it back.
 */
bool lw_online_give(struct lw_call *call, const void *grant, struct lw_request *request,
                    size_t *players);

/* Counts a server's players as offline, for one that crashed and will not start again. */
bool lw_online_release(struct lw_call *call, const char *server, struct lw_request *request);

/* One request for each of several players. */
#pragma once

#include "base/map.h"
#include "operations/player.h"

/*
 * Looks all of them up at once, and fails if any is unknown. The map's keys are their UUIDs, and
 * its values what was typed. A player who is named twice counts once.
 */
bool lw_players_find(struct lw_call *call, struct lw_names typed, struct lw_map *players);

/*
 * Sends the body about each player, and returns the answered requests in the map's order. A refusal
 * is an answer like any other. A request id counts for one player, so all share the call's.
 */
struct lw_request *lw_ask_each(struct lw_call *call, const struct lw_map *players,
                               const void *body);

/*
 * Tries a grant on each player as a dry run, and fails if any would refuse it. *paid_before counts
 * those whom the call's order has paid already.
 */
bool lw_grant_check_each(struct lw_call *call, const struct lw_map *players, const void *body,
                         size_t *paid_before);

/*
 * Checks, and then pays each player once under the call's id. If it is cut short, a repeat under
 * that id pays the rest. Revoking that id takes all of it back.
 */
bool lw_grant_to_each(struct lw_call *call, const struct lw_map *players, const void *body,
                      size_t *paid_before);

/* Fails, naming the player, if one of many grants was refused. A check is a dry run before all. */
bool lw_grant_accepted(struct lw_call *call, const struct lw_request *grant, const char *player,
                       bool is_check);

/* The name of each player's latest join, or "". It is set even after a failure. */
bool lw_player_names(struct lw_call *call, struct lw_names players, const char ***names);

/* What happened to one player, or to some of their items. */
#pragma once

#include "audit/log.h"
#include "audit/story.h"

/*
 * Fills the story with the events of the query's player, and sorts it. Of an event that serves many
 * players, such as a boss's payout, it keeps that player's share.
 *
 * `item` may be NULL. Otherwise the story has only what happened to the item with that serial or,
 * failing that, to the goods with that text in their description: the events that moved them, and
 * the steps of their deliveries and cases. Other goods are left out of those events.
 */
bool history_of_player(const struct audit_query *query, const char *item, struct story *story,
                       struct lw_error *error);

/* The event itself if the player is its subject, or else their share of it, in the arena. */
const AuditEvent *history_share(struct lw_arena *arena, const AuditEvent *event,
                                const char *player);

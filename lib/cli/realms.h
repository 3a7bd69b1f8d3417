/* The realms that the mailbox knows, and what waits in each. */
#pragma once

#include "cli/peek.h"

/* The realms in which a player has joined. NULL if the mailbox cannot say so at once. */
const RealmList *realms_known(struct cli_call *call);

/*
 * NULL if the realm is known, or if nobody can tell. Otherwise a sentence that says that no player
 * has joined there, with the name that may have been meant.
 */
const char *realms_doubt(struct lw_arena *arena, const RealmList *known, const char *realm);

/* Warns, on standard error and in the JSON, if what was just sent to that realm may never come. */
void realms_warn(struct cli_call *call, const char *realm);

/* The pending deliveries of one realm, in any letter case. */
struct realm_backlog {
    const char *realm;
    size_t count;
    int64_t oldest_ms;
};

/* Counts the delivery in a map of struct realm_backlog. */
void realms_count(struct lw_arena *arena, struct lw_map *backlogs, const PendingDelivery *pending);

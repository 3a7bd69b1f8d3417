/* The realms that the mailbox knows, and what waits in each. */
#pragma once

#include "base/map.h"
#include "operations/ask.h"
#include "proto/mailbox.h"

/*
 * The realms in realms.yml, or if there is none, those in which a player has joined. NULL if the
 * mailbox cannot say so at once.
 */
const RealmList *lw_realms_known(const struct lw_call *call);

/*
 * NULL if the realm is known, or if nobody can tell. Otherwise a sentence that says that no player
 * has joined there, with the name that may have been meant.
 */
const char *lw_realm_doubt(struct lw_arena *arena, const RealmList *known, const char *realm);

/*
 * Call this before something is sent to a realm. It fails if realms.yml does not list the realm.
 * With no such file it fails if nobody has joined there and the name is near one that is in use.
 * Otherwise *doubt is as lw_realm_doubt gives it.
 */
bool lw_realm_check_delivery(struct lw_call *call, const char *realm, const char **doubt);

/* The pending deliveries of one realm, in any letter case. */
struct realm_backlog {
    const char *realm;
    size_t count;
    int64_t oldest_ms;
};

/* Counts the delivery in a map of struct realm_backlog. */
void lw_realms_count(struct lw_arena *arena, struct lw_map *backlogs,
                     const PendingDelivery *pending);

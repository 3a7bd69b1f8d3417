/* Who did something in a period: the players that a compensation goes to. */
#pragma once

#include "audit/log.h"

struct audit_participant {
    const char *player; /* A UUID. */
    uint64_t count;     /* Of openings or events. */
    int64_t last_at_ms;
    const char *realm; /* Of the last one. */
};

/* In the arena, in order of UUID. Players who were erased afterwards are left out. */
struct audit_participants {
    struct audit_participant *items;
    size_t count;
};

/*
 * With the query's crate: everyone who opened it. A reservation that was cancelled or refunded is
 * no opening. With no crate: every player who did something that passes the query's filters. What
 * staff, shops, other players and timers did to a player does not count.
 */
bool audit_find_participants(struct lw_arena *arena, const struct audit_query *query,
                             struct audit_participants *found, struct lw_error *error);

/* What the suites on the audit index share: a cluster with a made-up log, and no worker. */
#pragma once

#include "audit/views.h"
#include "tests/integration/verbs.h"
#include "tests/madeup/madeup.h"

enum {
    INDEXED_PLAYERS = 30
};

struct indexed {
    struct cluster *cluster;
    struct lw_arena *arena;
    struct madeup log; /* It starts a day ago. */
    struct audit_store *store;
    json_t *kept; /* Owns the views. */
};

void indexed_open(struct indexed *bed, const char *name, uint64_t seed);
void indexed_close(struct indexed *bed);

/* Deletes all of that worker's events, as retention would. NULL means every worker's. */
void indexed_expire(struct indexed *bed, const char *worker);

/* Starts again with no events and no index. It is quicker than making new topics. */
void indexed_restart(struct indexed *bed, uint64_t seed);

/* Fails the test if the view is NULL. Otherwise keeps it until the bed is closed. */
json_t *indexed_view(struct indexed *bed, json_t *view, const struct lw_error *error);

/* Writes the events that `player erase` leaves for the player's UUID and name. */
void indexed_erase(struct indexed *bed, size_t player);

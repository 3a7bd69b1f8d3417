/* One worker's rows and indexes in memory, in place of Redis. Every step takes logarithmic time. */
#pragma once

#include <glib.h>

#include "decision/engine.h"

struct store_partition {
    struct lw_shard shard;
    GHashTable *rows; /* From a key to GBytes. */
    GTree *members;   /* GBytes, with no values. */
};

struct store {
    struct lw_source source; /* First, so that its functions find the rest. */
    struct lw_arena *arena;  /* The batch's. */
    struct store_partition *partitions;
    int32_t partition_count;
};

void store_init(struct store *store, struct lw_arena *arena, int32_t partition_count);
void store_deinit(struct store *store);

/* Keeps the rows that the table has changed. */
void store_write(struct store *store, const struct lw_table *table);

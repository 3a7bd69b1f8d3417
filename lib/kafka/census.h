/* A worker's consumer group, as seen from outside: who is in it, and how far it has read. */
#pragma once

#include "kafka/admin.h"

struct lw_census_member {
    const char *instance;
    const char *host;
    bool is_static;      /* It may have stopped, and kept its place until its session ends. */
    int32_t *partitions; /* In order. */
    size_t partition_count;
};

struct lw_census {
    bool rebalancing;
    struct lw_census_member *members;
    size_t member_count;
};

/* `kafka` is a handle from lw_admin_open. The results live in the arena. */

bool lw_census_take(struct lw_arena *arena, rd_kafka_t *kafka, const struct lw_settings *settings,
                    const char *worker, struct lw_census *group, struct lw_error *error);

struct lw_census_lag {
    int64_t *records; /* By partition. A transaction's marker counts as one. */
    int32_t partition_count;
};

bool lw_census_lag(struct lw_arena *arena, rd_kafka_t *kafka, const struct lw_settings *settings,
                   const char *worker, struct lw_census_lag *lag, struct lw_error *error);

/* The group's offset in each command partition, negative where it has none. NULL on failure. */
int64_t *lw_census_offsets(struct lw_arena *arena, const struct lw_settings *settings,
                           const char *worker, int32_t partition_count, struct lw_error *error);

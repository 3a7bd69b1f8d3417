/*
 * A worker's instances. Kafka knows which hold partitions, and Redis has each one's status record
 * ("card"). Either source alone would miss an instance that is cut off from it.
 */
#pragma once

#include "kafka/census.h"
#include "redis/fleet.h"

struct roster_instance {
    const char *name;
    const struct lw_census_member *member; /* NULL if it is not in the group. */
    const struct lw_card *card;            /* NULL if Redis has not heard from it of late. */
};

struct roster {
    const char *worker;
    struct roster_instance *instances; /* By name. */
    size_t count;
    bool rebalancing;
    int64_t read_at_ms;        /* By the wall clock, to compare with the cards. */
    const char *redis_failure; /* NULL, or why there are no cards. */
};

/* False if Kafka failed. The roster lives in the arena. */
bool roster_read(struct lw_arena *arena, rd_kafka_t *kafka, const struct lw_settings *settings,
                 const char *worker, struct roster *roster, struct lw_error *error);

/* A connection to that worker's Redis, which the caller closes. */
struct lw_fleet roster_open_fleet(struct lw_arena *arena, const struct lw_settings *settings,
                                  const char *worker);

/* NULL if it is ready, else why not. */
const char *roster_trouble(const struct roster *roster, const struct roster_instance *instance);

/* Whether two cards differ in the text at that offset: offsetof(struct lw_card, version). */
bool roster_differs(const struct roster *roster, size_t field);

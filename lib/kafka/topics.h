/* The cluster's topics: their names, their creation, and checks that they cannot lose data. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "settings/settings.h"

enum lw_topic_kind {
    LW_TOPIC_COMMANDS,
    LW_TOPIC_RESULTS,
    LW_TOPIC_AUDIT,
    LW_TOPIC_STATE,
    LW_TOPIC_DEAD_LETTERS, /* One for the whole cluster: the worker is ignored. */
};

enum {
    LW_TOPIC_RECORD_MAX_BYTES = 4 * 1024 * 1024, /* Commands keep the broker's default. */
    LW_TOPIC_TOMBSTONE_RETENTION_MS = 7 * 24 * 60 * 60 * 1000,
};

/* "<prefix>.<worker>.commands" and so on, in the arena. */
char *lw_topic_name(struct lw_arena *arena, const char *prefix, const char *worker,
                    enum lw_topic_kind kind);

/* The partition that Java's producer, and ours, gives that key. */
int32_t lw_topic_partition(struct lw_bytes key, int32_t partition_count);

enum lw_topic_health {
    LW_TOPIC_FINE,
    LW_TOPIC_RISKY,   /* It works, but less safely or for less long than it should. */
    LW_TOPIC_MISSING, /* Worth waiting for. */
    LW_TOPIC_UNSAFE,  /* It would lose data, so no worker may start on it. */
};

struct lw_topic_status {
    const char *name;
    int32_t partitions;
    int32_t replicas;
    bool created; /* By this call. */
    enum lw_topic_health health;
    const char *problem; /* What is wrong and how to mend it. NULL if it is fine. */
};

/* Each worker's four topics in the order of lw_topic_kind, then the dead letters. */
struct lw_topics {
    struct lw_topic_status *topics;
    size_t count;
    const struct lw_topic_status *worst;
};

/* These two are false if Kafka did not answer or refused. `out` lives in the arena. */

bool lw_topics_check(struct lw_arena *arena, const struct lw_settings *settings,
                     const char *const *workers, size_t worker_count, struct lw_topics *out,
                     struct lw_error *error);

/* Creates what is missing, changes nothing that exists, waits for leaders, and checks. */
bool lw_topics_create(struct lw_arena *arena, const struct lw_settings *settings,
                      const char *const *workers, size_t worker_count, struct lw_topics *out,
                      struct lw_error *error);

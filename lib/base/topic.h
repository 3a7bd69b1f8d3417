/* The kinds of topic, and the partition that a key belongs to. */
#pragma once

#include "base/arena.h"

enum lw_topic_kind {
    LW_TOPIC_COMMANDS,
    LW_TOPIC_RESULTS,
    LW_TOPIC_AUDIT,
    LW_TOPIC_STATE,
    LW_TOPIC_ANSWERS,      /* Optional. See Header.fast_read. */
    LW_TOPIC_DEAD_LETTERS, /* One for the whole cluster: the worker is ignored. */
    LW_TOPIC_CONFIG,       /* Likewise. See config.proto. */
};

enum {
    LW_TOPIC_RECORD_MAX_BYTES = 4 * 1024 * 1024,
    /* Kafka's default for a command topic. A producer's batch of records must fit in it too. */
    LW_TOPIC_COMMANDS_MAX_BYTES = 1048588,
    /* The least that a state topic may keep tombstones for. Some providers fix it at this. */
    LW_TOPIC_TOMBSTONE_RETENTION_MS = 24 * 60 * 60 * 1000,
};

/* "<prefix>.<worker>.commands" and so on, in the arena. */
char *lw_topic_name(struct lw_arena *arena, const char *prefix, const char *worker,
                    enum lw_topic_kind kind);

/*
 * Returns the partition that Java's producer gives the key. The key "$p<n>" goes to partition n, if
 * there is one.
 */
int32_t lw_topic_partition(struct lw_bytes key, int32_t partition_count);

/* Returns "$p<n>", the key and subject of a command that is about a whole partition. */
char *lw_topic_partition_key(struct lw_arena *arena, int32_t partition);

/* The n of such a key, or -1. */
int32_t lw_topic_named_partition(struct lw_bytes key);

/* Whether a worker's topics have been recreated since its progress records were written. */
#pragma once

#include "kafka/recorded.h"

enum history_fate {
    HISTORY_SAME,
    HISTORY_UNNOTICED, /* Recreated, and the worker has not detected it yet. */
    HISTORY_NOTICED,   /* Made again. The worker has gone on, and no operator has accepted it. */
};

struct history {
    const char *worker;
    const char *topics[LW_TOPIC_STATE + 1];
    enum history_fate fates[LW_TOPIC_STATE + 1]; /* A state topic is never HISTORY_NOTICED. */
    struct lw_last_progress *partitions;
    int32_t partition_count;
};

/* It never trusts a stale leader. The result lives in the arena. */
bool history_read(struct lw_arena *arena, rd_kafka_t *kafka, const struct lw_settings *settings,
                  const char *worker, struct history *history, struct lw_error *error);

/* For a topic that was made again: what that has cost, and what to do now. */
const char *history_loss(struct lw_arena *arena, const struct history *history,
                         enum lw_topic_kind kind);
const char *history_mend(struct lw_arena *arena, const struct history *history,
                         enum lw_topic_kind kind);

/* False, with both of those sentences, if that topic was made again and the worker is unaware. */
bool history_require(struct lw_arena *arena, const struct history *history, enum lw_topic_kind kind,
                     struct lw_error *error);

/* The transactional producer of one instance of a worker. */
#pragma once

#include <stdatomic.h>

#include "base/map.h"
#include "kafka/conf.h"
#include "runtime/seams.h"

/* Set the first three, and do not move it afterwards. */
struct lw_producer {
    const struct lw_settings *settings;
    const char *worker;
    const char *commands_topic;

    rd_kafka_t *kafka; /* NULL after a failure. */
    bool ready;
    struct lw_arena arena;
    struct lw_producer_topic *topics;
    size_t topic_count;
    rd_kafka_resp_err_t undelivered;
    atomic_uint closed_sockets;
};

/* Does nothing if it is ready. It may need several calls while Kafka is slow. */
bool lw_producer_start(struct lw_producer *producer, struct lw_error *error);

/* On failure the outcome is unknown, and the producer must be started again. */
bool lw_producer_commit(struct lw_producer *producer,
                        const rd_kafka_consumer_group_metadata_t *fence, struct lw_outputs outputs,
                        struct lw_position *positions, size_t count, struct lw_error *error);

void lw_producer_stop(struct lw_producer *producer);

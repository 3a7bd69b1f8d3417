/* The transactional producer of one instance of a worker. */
#pragma once

#include "kafka/conf.h"
#include "runtime/seams.h"

enum {
    /* Each committed offset carries the state partition's lineage as its metadata, in hex. */
    LW_LINEAGE_DIGITS = 16
};

/* The caller sets the first three fields, and zeroes the rest. */
struct lw_producer {
    const struct lw_settings *settings;
    const char *worker;
    const char *commands_topic;

    struct lw_producer_handle *handle; /* NULL after a failure. */
    bool offsets_timed_out;
};

/* Does nothing if it is ready. It may need several calls while Kafka is slow. */
bool lw_producer_start(struct lw_producer *producer, struct lw_error *error);

/* Runs librdkafka's pending callbacks, without waiting. */
void lw_producer_serve(struct lw_producer *producer);

/* On failure the outcome is unknown, and the producer must be started again. */
bool lw_producer_commit(struct lw_producer *producer,
                        const rd_kafka_consumer_group_metadata_t *fence, struct lw_outputs outputs,
                        struct lw_position *positions, size_t count, struct lw_error *error);

void lw_producer_stop(struct lw_producer *producer);

/*
 * A group coordinator that was frozen can acknowledge a transaction's end and then lose it. That
 * transaction's offsets stay pending until the same producer ends another transaction in the group.
 * This function begins and aborts a transaction to free them.
 */
void lw_producer_end_dangling(struct lw_producer *producer,
                              const rd_kafka_consumer_group_metadata_t *fence, int32_t partition);

/* Membership of a worker's consumer group. It is assigned partitions, and reads no record. */
#pragma once

#include "kafka/conf.h"
#include "runtime/seams.h"

struct lw_group {
    rd_kafka_t *kafka; /* It also sees the offsets of open transactions. */
    int32_t partition_count;
    bool *owned;
    struct lw_assignment assignment;
    /* The group metadata that fences a transaction. NULL while there is no assignment. */
    rd_kafka_consumer_group_metadata_t *metadata;
    bool outgrown; /* It was assigned a partition beyond the expected partition count. */
};

/* The struct must not move afterwards. Close it even if this fails. */
bool lw_group_open(struct lw_group *group, const struct lw_settings *settings, const char *group_id,
                   const char *topic, int32_t partition_count, struct lw_error *error);
void lw_group_close(struct lw_group *group);

/* Takes part in any rebalance. False if the handle has failed for good. */
bool lw_group_serve(struct lw_group *group, struct lw_error *error);

/* Membership of a worker's consumer group. It is assigned partitions, and reads no record. */
#pragma once

#include "kafka/conf.h"
#include "runtime/seams.h"

enum {
    LW_GROUP_INSTANCE_ID_BYTES = 250
};

struct lw_group {
    rd_kafka_t *kafka; /* It also sees the offsets of open transactions. */
    int32_t partition_count;
    bool *owned;
    struct lw_assignment assignment;
    /* The group metadata that fences a transaction. NULL while there is no assignment. */
    rd_kafka_consumer_group_metadata_t *metadata;
    bool outgrown;     /* It was assigned a partition beyond the expected partition count. */
    bool lost_session; /* Its assignment was taken without notice. The caller clears this. */
    const struct lw_settings *settings;
    const char *id;
    const char *topic;
    char instance_id[LW_GROUP_INSTANCE_ID_BYTES];
    /* Set before opening, or NULL: a wait on this queue ends when the group has news. Borrowed. */
    rd_kafka_queue_t *wakes;
    rd_kafka_queue_t *news;
};

/* It borrows all of these. The struct must not move afterwards. Close it even if this fails. */
bool lw_group_open(struct lw_group *group, const struct lw_settings *settings, const char *group_id,
                   const char *topic, int32_t partition_count, struct lw_error *error);
/* Hands its partitions to the other members. A static member that is alone keeps its place. */
void lw_group_close(struct lw_group *group);

/* Takes part in any rebalance. Returns false if the handle can never be used again. */
bool lw_group_serve(struct lw_group *group, struct lw_error *error);

/*
 * A broker that is cut off from the controller still claims to lead its partitions, and reports
 * stale end offsets. The new leader is one of the other replicas, and they have current metadata.
 * So a leader is trusted only once every replica that is listed as alive names the same one.
 */
#pragma once

#include "kafka/admin.h"

enum {
    /* Kafka takes 9 s by default to drop a dead broker from its metadata. */
    LW_LEADERS_PATIENCE_MS = 15000
};

/* A zeroed struct is safe to close. */
struct lw_leaders {
    rd_kafka_t *kafka; /* Knows the true leaders. Ask it for offsets. */
    char *brokers;     /* A bootstrap list without any broker that was cut off. */
    bool owns_kafka;
};

/* Confirms the listed partitions' leaders. If each has one replica, the result borrows `admin`. */
bool lw_leaders_confirm(struct lw_leaders *leaders, rd_kafka_t *admin,
                        const struct lw_settings *settings,
                        const rd_kafka_topic_partition_list_t *list, int64_t wait_ms,
                        struct lw_error *error);
void lw_leaders_close(struct lw_leaders *leaders);

/* Like lw_admin_offsets, from leaders that are confirmed. */
bool lw_leaders_offsets(rd_kafka_t *admin, const struct lw_settings *settings,
                        rd_kafka_topic_partition_list_t *list, struct lw_error *error);

/* Like lw_admin_find_used, but it confirms the leaders before it reports a topic as unused. */
bool lw_leaders_find_used(rd_kafka_t *admin, const struct lw_settings *settings, const char *topic,
                          int32_t *partition, struct lw_error *error);

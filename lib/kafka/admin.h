/* Requests for metadata, such as a topic's layout and its partitions' offsets. */
#pragma once

#include "base/map.h"
#include "kafka/conf.h"

/* A handle that joins no group and sees open transactions. Free it with rd_kafka_destroy. */
rd_kafka_t *lw_admin_open(const struct lw_settings *settings, const char *client_id,
                          struct lw_error *error);

/* The same, but its first question goes to the broker at that address. */
rd_kafka_t *lw_admin_open_at(const struct lw_settings *settings, const char *address,
                             const char *client_id, struct lw_error *error);

/* The cluster's id, in the arena. NULL if no broker answered. */
const char *lw_admin_cluster_id(struct lw_arena *arena, const struct lw_settings *settings,
                                struct lw_error *error);

struct lw_brokers {
    int32_t count;        /* Alive. */
    struct lw_map config; /* One broker's settings, as strings. Empty if we may not read them. */
};

bool lw_admin_brokers(struct lw_arena *arena, rd_kafka_t *kafka, const struct lw_settings *settings,
                      struct lw_brokers *brokers, struct lw_error *error);

struct lw_topic_layout {
    int32_t partitions; /* 0 if there is no such topic. */
    int32_t replicas;   /* The fewest of any partition. */
    bool denied;        /* The look-up failed because Kafka's ACLs do not allow it. */
    bool led;           /* Every partition has a leader. */
};

/* Works on any handle. For a missing topic it succeeds, and reports 0 partitions. */
bool lw_admin_layout(rd_kafka_t *kafka, const struct lw_settings *settings, const char *topic,
                     struct lw_topic_layout *layout, struct lw_error *error);

/* The same, but a missing topic is a failure that says how to make it. */
bool lw_admin_require(rd_kafka_t *kafka, const struct lw_settings *settings, const char *topic,
                      struct lw_topic_layout *layout, struct lw_error *error);

/* A list of all the topic's partitions, each at that offset. The caller destroys it. */
rd_kafka_topic_partition_list_t *lw_admin_partitions(const char *topic, int32_t count,
                                                     int64_t offset);

/*
 * Looks up offsets in place. On input, each entry's offset is a time in ms,
 * RD_KAFKA_OFFSET_BEGINNING or RD_KAFKA_OFFSET_END. A time after the last record gives
 * RD_KAFKA_OFFSET_END. The answer may be stale, from a broker that is no longer the leader: use
 * kafka/leaders.h to rule that out.
 */
bool lw_admin_offsets(rd_kafka_t *kafka, const struct lw_settings *settings,
                      rd_kafka_topic_partition_list_t *list, struct lw_error *error);
bool lw_admin_offsets_within(rd_kafka_t *kafka, const struct lw_settings *settings,
                             rd_kafka_topic_partition_list_t *list, int64_t wait_ms,
                             struct lw_error *error);

/* Sets *partition to one that has ever had a record, or to -1 if none has. */
bool lw_admin_find_used(rd_kafka_t *kafka, const struct lw_settings *settings, const char *topic,
                        int32_t *partition, struct lw_error *error);

/* Deletes each listed partition's records below its offset. */
bool lw_admin_delete_records(rd_kafka_t *kafka, const struct lw_settings *settings,
                             const rd_kafka_topic_partition_list_t *below, struct lw_error *error);

/* Grows the topic to `count` partitions, unless it has them, and waits until each has a leader. */
bool lw_admin_grow(rd_kafka_t *kafka, const struct lw_settings *settings, const char *topic,
                   int32_t count, struct lw_error *error);

/* One admin request in flight. A zeroed struct is safe to end. */
struct lw_admin_request {
    rd_kafka_AdminOptions_t *options;
    rd_kafka_queue_t *queue;
    rd_kafka_event_t *answer;
};

void lw_admin_begin(struct lw_admin_request *request, rd_kafka_t *kafka,
                    const struct lw_settings *settings);

/* Waits for `answer`, which lasts until the request ends. `action` goes into the error. */
bool lw_admin_wait(struct lw_admin_request *request, const struct lw_settings *settings,
                   const char *action, struct lw_error *error);
void lw_admin_end(struct lw_admin_request *request);

/*
 * The group member only receives partition assignments, and never fetches. Another handle reads
 * those partitions from offsets that we choose, which avoids librdkafka's bugs around pause, resume
 * and seek.
 *
 * Every member has an instance id. A member that has not heard from the coordinator for a session
 * joins as a new one, and without that id the group would wait a whole session for its former self.
 * Unless the member is static, the id is this process's alone.
 */
#include "kafka/broker_group.h"

#include <inttypes.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "base/clock.h"
#include "base/log.h"
#include "base/text.h"

enum {
    DEFAULT_POLL_INTERVAL_MS = 300 * 1000,
    JOIN_WAIT_MS = 5000,
    LEAVE_WAIT_MS = 2000,
    LEAVE_POLL_MS = 5,
};

static void forget(struct lw_group *group)
{
    if (group->metadata != NULL)
        rd_kafka_consumer_group_metadata_destroy(group->metadata);
    group->metadata = NULL;
    memset(group->owned, 0, (size_t)group->partition_count * sizeof(bool));
    group->assignment.joined = false;
    group->assignment.number++;
}

/*
 * The group cannot move on until we answer, so this metadata is of this assignment's generation.
 * But a member that has stalled may have lost its id, and the broker fences nobody who has none.
 */
static void accept_assignment(struct lw_group *group, const rd_kafka_topic_partition_list_t *given)
{
    group->metadata = rd_kafka_consumer_group_metadata(group->kafka);
    char *member = rd_kafka_memberid(group->kafka);
    group->assignment.joined = group->metadata != NULL && member != NULL && member[0] != '\0' &&
                               !rd_kafka_assignment_lost(group->kafka);
    if (member != NULL)
        rd_kafka_mem_free(group->kafka, member);
    for (int i = 0; i < given->cnt; i++) {
        if (given->elems[i].partition < group->partition_count)
            group->owned[given->elems[i].partition] = true;
        else
            group->outgrown = true;
    }
}

static void on_rebalance(rd_kafka_t *kafka, rd_kafka_resp_err_t code,
                         rd_kafka_topic_partition_list_t *partitions, void *opaque)
{
    struct lw_group *group = opaque;
    forget(group);
    if (code != RD_KAFKA_RESP_ERR__ASSIGN_PARTITIONS) {
        group->lost_session |= rd_kafka_assignment_lost(kafka) != 0;
        rd_kafka_assign(kafka, NULL);
        return;
    }
    accept_assignment(group, partitions);
    rd_kafka_topic_partition_list_t *none = rd_kafka_topic_partition_list_new(0);
    rd_kafka_assign(kafka, none);
    rd_kafka_topic_partition_list_destroy(none);
}

static void on_news(rd_kafka_t *kafka, void *queue)
{
    (void)kafka;
    rd_kafka_queue_yield(queue);
}

static bool join(struct lw_group *group, struct lw_error *error)
{
    const struct lw_settings *settings = group->settings;
    struct lw_arena names = {0};
    rd_kafka_conf_t *conf =
        lw_kafka_conf_new(settings, RD_KAFKA_CONSUMER,
                          lw_text_format(&names, "%s.%s", group->id, settings->instance), error);
    lw_arena_deinit(&names);
    if (conf == NULL)
        return false;
    /* A member hears of a rebalance at its next heartbeat, and players wait for the last one. */
    lw_kafka_conf_prefer(conf, settings, "heartbeat.interval.ms", "150");
    /* librdkafka refuses a session that is longer than this. */
    if (settings->session_timeout_ms > DEFAULT_POLL_INTERVAL_MS)
        lw_kafka_conf_set_number(conf, "max.poll.interval.ms", settings->session_timeout_ms);
    lw_kafka_conf_set(conf, "group.id", group->id);
    lw_kafka_conf_set(conf, "group.instance.id", group->instance_id);
    lw_kafka_conf_set(conf, "partition.assignment.strategy", "range");
    lw_kafka_conf_set(conf, "isolation.level", "read_uncommitted");
    lw_kafka_conf_set_number(conf, "session.timeout.ms", settings->session_timeout_ms);
    rd_kafka_conf_set_opaque(conf, group);
    rd_kafka_conf_set_rebalance_cb(conf, on_rebalance);
    group->kafka = lw_kafka_open(RD_KAFKA_CONSUMER, conf, error);
    if (group->kafka == NULL)
        return false;
    rd_kafka_poll_set_consumer(group->kafka);
    group->news = rd_kafka_queue_get_consumer(group->kafka);
    if (group->wakes != NULL)
        rd_kafka_queue_cb_event_enable(group->news, on_news, group->wakes);

    rd_kafka_topic_partition_list_t *topics = rd_kafka_topic_partition_list_new(1);
    rd_kafka_topic_partition_list_add(topics, group->topic, RD_KAFKA_PARTITION_UA);
    rd_kafka_resp_err_t code = rd_kafka_subscribe(group->kafka, topics);
    rd_kafka_topic_partition_list_destroy(topics);
    return code == RD_KAFKA_RESP_ERR_NO_ERROR ||
           lw_kafka_fail(error, settings, code, "subscribe to %s", group->topic);
}

bool lw_group_open(struct lw_group *group, const struct lw_settings *settings, const char *group_id,
                   const char *topic, int32_t partition_count, struct lw_error *error)
{
    group->settings = settings;
    group->id = group_id;
    group->topic = topic;
    group->partition_count = partition_count;
    group->assignment.owned = group->owned = lw_calloc((size_t)partition_count, sizeof(bool));
    uint64_t own;
    randombytes_buf(&own, sizeof own);
    if (settings->static_member)
        (void)snprintf(group->instance_id, sizeof group->instance_id, "%s", settings->instance);
    else
        (void)snprintf(group->instance_id, sizeof group->instance_id, "%.200s.%016" PRIx64,
                       settings->instance, own);
    return join(group, error);
}

static void close_handle(struct lw_group *group)
{
    rd_kafka_queue_cb_event_enable(group->news, NULL, NULL);
    rd_kafka_queue_destroy(group->news);
    rd_kafka_consumer_close(group->kafka);
    rd_kafka_destroy(group->kafka);
    group->kafka = NULL;
}

/* With one partition, the owner cannot tell whether a spare is waiting. */
static bool is_alone(const struct lw_group *group)
{
    bool alone = group->assignment.joined && group->partition_count > 1;
    for (int32_t i = 0; i < group->partition_count; i++)
        alone &= group->owned[i];
    return alone;
}

/* Returns the handle's fatal error, if it has one. */
static rd_kafka_resp_err_t serve(struct lw_group *group, struct lw_error *cause)
{
    rd_kafka_message_t *trouble;
    while ((trouble = rd_kafka_consumer_poll(group->kafka, 0)) != NULL) {
        lw_log_outage("group", LW_LOG_WARNING, "Kafka's consumer group: %s",
                      rd_kafka_message_errstr(trouble));
        rd_kafka_message_destroy(trouble);
    }
    return rd_kafka_fatal_error(group->kafka, cause->text, sizeof cause->text);
}

static bool is_subscribed(const struct lw_group *group)
{
    rd_kafka_topic_partition_list_t *topics = NULL;
    if (rd_kafka_subscription(group->kafka, &topics) != RD_KAFKA_RESP_ERR_NO_ERROR)
        return false;
    bool subscribed = topics->cnt > 0;
    rd_kafka_topic_partition_list_destroy(topics);
    return subscribed;
}

/*
 * With an instance id, librdkafka leaves only when it unsubscribes, and not when it closes. Nor
 * does it in the middle of joining, and the group would then give partitions to a member that is
 * gone.
 */
static void leave(struct lw_group *group)
{
    struct lw_error ignored;
    int64_t deadline_ms = lw_clock_monotonic_ms() +
                          LW_MIN(group->settings->shutdown_timeout_ms / 3, (int64_t)JOIN_WAIT_MS);
    while (serve(group, &ignored) == RD_KAFKA_RESP_ERR_NO_ERROR && !group->assignment.joined &&
           lw_clock_left_ms(deadline_ms) > 0)
        lw_clock_sleep_ms(LEAVE_POLL_MS);
    deadline_ms = lw_clock_monotonic_ms() + LEAVE_WAIT_MS;
    (void)rd_kafka_unsubscribe(group->kafka);
    while (serve(group, &ignored) == RD_KAFKA_RESP_ERR_NO_ERROR &&
           (is_subscribed(group) || group->assignment.joined) && lw_clock_left_ms(deadline_ms) > 0)
        lw_clock_sleep_ms(LEAVE_POLL_MS);
}

/*
 * Kafka makes the first member of an empty group wait, 3 s by default. So a static member that is
 * alone stays in the group, and its successor takes its place with no rebalance.
 */
void lw_group_close(struct lw_group *group)
{
    if (group->kafka != NULL) {
        if (!group->settings->static_member || !is_alone(group))
            leave(group);
        close_handle(group);
    }
    if (group->owned != NULL)
        forget(group);
    free(group->owned);
}

bool lw_group_serve(struct lw_group *group, struct lw_error *error)
{
    struct lw_error cause;
    rd_kafka_resp_err_t code = serve(group, &cause);
    /* No other process has the id, so a request of its own to join has arrived late. */
    if (code == RD_KAFKA_RESP_ERR_FENCED_INSTANCE_ID && !group->settings->static_member) {
        close_handle(group);
        forget(group);
        return join(group, error);
    }
    if (code == RD_KAFKA_RESP_ERR_FENCED_INSTANCE_ID)
        return lw_error_set(error,
                            "Another process of this worker has taken this one's place in "
                            "the consumer group. Give each process its own 'instance' setting.");
    return code == RD_KAFKA_RESP_ERR_NO_ERROR ||
           lw_error_set(error, "Kafka's consumer group has failed: %s", cause.text);
}

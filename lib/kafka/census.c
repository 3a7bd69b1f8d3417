/* Asks the brokers about a worker's group. */
#include "kafka/census.h"

#include "base/checked.h"
#include "base/clock.h"
#include "base/text.h"
#include "base/topic.h"

enum {
    RETRY_MS = 100
};

static const char *group_name(struct lw_arena *arena, const struct lw_settings *settings,
                              const char *worker)
{
    return lw_text_format(arena, "%s.%s", settings->prefix, worker);
}

/* A worker's client id is its group's name, a dot and its instance. */
static struct lw_census_member read_member(struct lw_arena *arena, const char *group,
                                           const rd_kafka_MemberDescription_t *description)
{
    const char *client = rd_kafka_MemberDescription_client_id(description);
    const char *lead = lw_text_format(arena, "%s.", group);
    const char *host = rd_kafka_MemberDescription_host(description);
    struct lw_census_member member = {
        .instance =
            lw_text_copy(arena, client + (lw_text_starts_with(client, lead) ? strlen(lead) : 0)),
        .host = lw_text_copy(arena, host + (*host == '/')),
    };
    const char *instance_id = rd_kafka_MemberDescription_group_instance_id(description);
    member.is_static = instance_id != NULL && lw_text_equal(instance_id, member.instance);
    const rd_kafka_topic_partition_list_t *assigned =
        rd_kafka_MemberAssignment_partitions(rd_kafka_MemberDescription_assignment(description));
    if (assigned == NULL)
        return member;
    rd_kafka_topic_partition_list_t *sorted = rd_kafka_topic_partition_list_copy(assigned);
    rd_kafka_topic_partition_list_sort(sorted, NULL, NULL);
    for (int i = 0; i < sorted->cnt; i++)
        LW_APPEND(arena, member.partitions, member.partition_count, sorted->elems[i].partition);
    rd_kafka_topic_partition_list_destroy(sorted);
    return member;
}

static rd_kafka_resp_err_t read_group(struct lw_arena *arena, const char *name,
                                      const rd_kafka_event_t *answer, struct lw_census *group)
{
    size_t count;
    const rd_kafka_ConsumerGroupDescription_t **groups =
        rd_kafka_DescribeConsumerGroups_result_groups(
            rd_kafka_event_DescribeConsumerGroups_result((rd_kafka_event_t *)answer), &count);
    if (count != 1)
        return RD_KAFKA_RESP_ERR__BAD_MSG;
    const rd_kafka_error_t *failure = rd_kafka_ConsumerGroupDescription_error(groups[0]);
    if (failure != NULL)
        return rd_kafka_error_code(failure);
    rd_kafka_consumer_group_state_t state = rd_kafka_ConsumerGroupDescription_state(groups[0]);
    group->rebalancing = state == RD_KAFKA_CONSUMER_GROUP_STATE_PREPARING_REBALANCE ||
                         state == RD_KAFKA_CONSUMER_GROUP_STATE_COMPLETING_REBALANCE;
    for (size_t i = 0; i < rd_kafka_ConsumerGroupDescription_member_count(groups[0]); i++)
        LW_APPEND(arena, group->members, group->member_count,
                  read_member(arena, name, rd_kafka_ConsumerGroupDescription_member(groups[0], i)));
    return RD_KAFKA_RESP_ERR_NO_ERROR;
}

static bool is_fine(rd_kafka_resp_err_t code)
{
    return code == RD_KAFKA_RESP_ERR_NO_ERROR || code == RD_KAFKA_RESP_ERR_GROUP_ID_NOT_FOUND;
}

bool lw_census_take(struct lw_arena *arena, rd_kafka_t *kafka, const struct lw_settings *settings,
                    const char *worker, struct lw_census *group, struct lw_error *error)
{
    *group = (struct lw_census){0};
    const char *name = group_name(arena, settings, worker);
    const char *action = lw_text_format(arena, "describe the group %s", name);
    struct lw_admin_request request;
    lw_admin_begin(&request, kafka, settings);
    rd_kafka_DescribeConsumerGroups(kafka, &name, 1, request.options, request.queue);
    bool ok = lw_admin_wait(&request, settings, action, error);
    if (ok) {
        rd_kafka_resp_err_t code = read_group(arena, name, request.answer, group);
        ok = is_fine(code) || lw_kafka_fail(error, settings, code, "%s", action);
    }
    lw_admin_end(&request);
    return ok;
}

static bool is_moving(rd_kafka_resp_err_t code)
{
    return code == RD_KAFKA_RESP_ERR_NOT_COORDINATOR ||
           code == RD_KAFKA_RESP_ERR_COORDINATOR_NOT_AVAILABLE ||
           code == RD_KAFKA_RESP_ERR_COORDINATOR_LOAD_IN_PROGRESS;
}

/*
 * Moves each offset in the list on to the group's, where it has one. It asks as a consumer that
 * never joins, because librdkafka's admin call crashes if the group's coordinator has just moved.
 */
static bool skip_committed(const struct lw_settings *settings, const char *group,
                           rd_kafka_topic_partition_list_t *next, struct lw_error *error)
{
    rd_kafka_conf_t *conf = lw_kafka_conf_new(settings, RD_KAFKA_CONSUMER, "lootworks-cli", error);
    if (conf == NULL)
        return false;
    lw_kafka_conf_set(conf, "group.id", group);
    /* Otherwise it would wait for a worker's open transaction. */
    lw_kafka_conf_set(conf, "isolation.level", "read_uncommitted");
    rd_kafka_t *kafka = lw_kafka_open(RD_KAFKA_CONSUMER, conf, error);
    if (kafka == NULL)
        return false;
    rd_kafka_topic_partition_list_t *asked = rd_kafka_topic_partition_list_copy(next);
    int64_t deadline_ms = lw_clock_monotonic_ms() + settings->connect_timeout_ms;
    rd_kafka_resp_err_t code;
    while (is_moving(code = rd_kafka_committed(kafka, asked, lw_clock_left_ms(deadline_ms))) &&
           lw_clock_left_ms(deadline_ms) > 0)
        lw_clock_sleep_ms(RETRY_MS);
    for (int i = 0; code == RD_KAFKA_RESP_ERR_NO_ERROR && i < asked->cnt; i++)
        if (asked->elems[i].err == RD_KAFKA_RESP_ERR_NO_ERROR)
            next->elems[i].offset = LW_MAX(next->elems[i].offset, asked->elems[i].offset);
    rd_kafka_topic_partition_list_destroy(asked);
    rd_kafka_destroy_flags(kafka, RD_KAFKA_DESTROY_F_NO_CONSUMER_CLOSE);
    return is_fine(code) || lw_kafka_fail(error, settings, code, "read the offsets of %s", group);
}

bool lw_census_lag(struct lw_arena *arena, rd_kafka_t *kafka, const struct lw_settings *settings,
                   const char *worker, struct lw_census_lag *lag, struct lw_error *error)
{
    const char *topic = lw_topic_name(arena, settings->prefix, worker, LW_TOPIC_COMMANDS);
    struct lw_topic_layout layout;
    if (!lw_admin_require(kafka, settings, topic, &layout, error))
        return false;
    int32_t count = layout.partitions;
    rd_kafka_topic_partition_list_t *next =
        lw_admin_partitions(topic, count, RD_KAFKA_OFFSET_BEGINNING);
    rd_kafka_topic_partition_list_t *end = lw_admin_partitions(topic, count, RD_KAFKA_OFFSET_END);
    bool ok = lw_admin_offsets(kafka, settings, next, error) &&
              skip_committed(settings, group_name(arena, settings, worker), next, error) &&
              lw_admin_offsets(kafka, settings, end, error);
    *lag = (struct lw_census_lag){LW_ALLOC(arena, int64_t, (size_t)count), count};
    for (int32_t i = 0; ok && i < count; i++)
        lag->records[i] = LW_MAX(end->elems[i].offset - next->elems[i].offset, (int64_t)0);
    rd_kafka_topic_partition_list_destroy(next);
    rd_kafka_topic_partition_list_destroy(end);
    return ok;
}

int64_t *lw_census_offsets(struct lw_arena *arena, const struct lw_settings *settings,
                           const char *worker, int32_t partition_count, struct lw_error *error)
{
    rd_kafka_topic_partition_list_t *list = lw_admin_partitions(
        lw_topic_name(arena, settings->prefix, worker, LW_TOPIC_COMMANDS), partition_count, -1);
    bool ok = skip_committed(settings, group_name(arena, settings, worker), list, error);
    int64_t *offsets = LW_ALLOC(arena, int64_t, (size_t)partition_count);
    for (int32_t i = 0; i < partition_count; i++)
        offsets[i] = list->elems[i].offset;
    rd_kafka_topic_partition_list_destroy(list);
    return ok ? offsets : NULL;
}

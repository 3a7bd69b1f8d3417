/* Asks the brokers for metadata and offsets, and runs admin requests to their end. */
#include "kafka/admin.h"

#include "base/checked.h"
#include "base/clock.h"
#include "base/text.h"

enum {
    RETRY_MS = 50,
    FIRST_TRY_MS = 1000,
    LONGEST_TRY_MS = 8000,
};

static rd_kafka_t *open_handle(const struct lw_settings *settings, const char *address,
                               const char *client_id, struct lw_error *error)
{
    rd_kafka_conf_t *conf = lw_kafka_conf_new(settings, RD_KAFKA_CONSUMER, client_id, error);
    if (conf == NULL)
        return NULL;
    /* Under read_committed, "the end" would stop at the oldest open transaction. */
    lw_kafka_conf_set(conf, "isolation.level", "read_uncommitted");
    if (address != NULL) {
        lw_kafka_conf_set(conf, "bootstrap.servers", address);
        lw_kafka_conf_set(conf, "enable.sparse.connections", "true");
    } else {
        /* Otherwise the first call can wait a second for a connection that nobody has asked for. */
        lw_kafka_conf_prefer(conf, settings, "enable.sparse.connections", "false");
    }
    return lw_kafka_open(RD_KAFKA_CONSUMER, conf, error);
}

rd_kafka_t *lw_admin_open(const struct lw_settings *settings, const char *client_id,
                          struct lw_error *error)
{
    return open_handle(settings, NULL, client_id, error);
}

rd_kafka_t *lw_admin_open_at(const struct lw_settings *settings, const char *address,
                             const char *client_id, struct lw_error *error)
{
    return open_handle(settings, address, client_id, error);
}

const char *lw_admin_cluster_id(struct lw_arena *arena, const struct lw_settings *settings,
                                struct lw_error *error)
{
    rd_kafka_t *kafka = lw_admin_open(settings, "lootworks-admin", error);
    if (kafka == NULL)
        return NULL;
    /* The id comes with metadata, which a handle does not always ask for by itself. */
    const rd_kafka_metadata_t *metadata;
    int timeout_ms = (int)settings->connect_timeout_ms;
    rd_kafka_resp_err_t code = rd_kafka_metadata(kafka, 0, NULL, &metadata, timeout_ms);
    const char *copy = NULL;
    if (code == RD_KAFKA_RESP_ERR_NO_ERROR) {
        rd_kafka_metadata_destroy(metadata);
        char *id = rd_kafka_clusterid(kafka, timeout_ms);
        copy = id != NULL ? lw_text_copy(arena, id) : NULL;
        rd_kafka_mem_free(kafka, id);
        code = RD_KAFKA_RESP_ERR__TIMED_OUT;
    }
    if (copy == NULL)
        lw_kafka_fail(error, settings, code, "read the cluster's id");
    rd_kafka_destroy(kafka);
    return copy;
}

static struct lw_map read_broker_config(struct lw_arena *arena, rd_kafka_t *kafka,
                                        const struct lw_settings *settings, int32_t id)
{
    rd_kafka_ConfigResource_t *asked =
        rd_kafka_ConfigResource_new(RD_KAFKA_RESOURCE_BROKER, lw_text_format(arena, "%d", (int)id));
    struct lw_admin_request request;
    lw_admin_begin(&request, kafka, settings);
    rd_kafka_DescribeConfigs(kafka, &asked, 1, request.options, request.queue);
    rd_kafka_ConfigResource_destroy(asked);
    struct lw_map config = {0};
    struct lw_error ignored;
    size_t count = 0;
    if (lw_admin_wait(&request, settings, "read a broker's configuration", &ignored)) {
        const rd_kafka_ConfigResource_t **answers = rd_kafka_DescribeConfigs_result_resources(
            rd_kafka_event_DescribeConfigs_result(request.answer), &count);
        const rd_kafka_ConfigEntry_t **entries =
            count > 0 ? rd_kafka_ConfigResource_configs(answers[0], &count) : NULL;
        for (size_t i = 0; i < count; i++) {
            const char *value = rd_kafka_ConfigEntry_value(entries[i]);
            if (value != NULL)
                lw_map_put(arena, &config, rd_kafka_ConfigEntry_name(entries[i]),
                           lw_text_copy(arena, value));
        }
    }
    lw_admin_end(&request);
    return config;
}

bool lw_admin_brokers(struct lw_arena *arena, rd_kafka_t *kafka, const struct lw_settings *settings,
                      struct lw_brokers *brokers, struct lw_error *error)
{
    const rd_kafka_metadata_t *metadata;
    rd_kafka_resp_err_t code =
        rd_kafka_metadata(kafka, 0, NULL, &metadata, (int)settings->connect_timeout_ms);
    if (code != RD_KAFKA_RESP_ERR_NO_ERROR)
        return lw_kafka_fail(error, settings, code, "list the brokers");
    *brokers = (struct lw_brokers){.count = metadata->broker_cnt};
    if (metadata->broker_cnt > 0)
        brokers->config = read_broker_config(arena, kafka, settings, metadata->brokers[0].id);
    rd_kafka_metadata_destroy(metadata);
    return true;
}

static void read_layout(const rd_kafka_metadata_topic_t *topic, struct lw_topic_layout *layout)
{
    layout->partitions = topic->partition_cnt;
    layout->led = topic->partition_cnt > 0;
    for (int i = 0; i < topic->partition_cnt; i++) {
        int replicas = topic->partitions[i].replica_cnt;
        layout->replicas = i == 0 ? replicas : LW_MIN(layout->replicas, replicas);
        layout->led = layout->led && topic->partitions[i].leader >= 0;
    }
}

bool lw_admin_layout(rd_kafka_t *kafka, const struct lw_settings *settings, const char *topic,
                     struct lw_topic_layout *layout, struct lw_error *error)
{
    *layout = (struct lw_topic_layout){0};
    rd_kafka_topic_t *handle = rd_kafka_topic_new(kafka, topic, NULL);
    if (handle == NULL)
        return lw_kafka_fail(error, settings, rd_kafka_last_error(), "look up %s", topic);
    const rd_kafka_metadata_t *metadata;
    rd_kafka_resp_err_t code =
        rd_kafka_metadata(kafka, 0, handle, &metadata, (int)settings->connect_timeout_ms);
    rd_kafka_topic_destroy(handle);
    if (code == RD_KAFKA_RESP_ERR_NO_ERROR) {
        if (metadata->topic_cnt == 1) {
            code = metadata->topics[0].err;
            read_layout(&metadata->topics[0], layout);
        }
        rd_kafka_metadata_destroy(metadata);
    }
    layout->denied = code == RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED;
    return code == RD_KAFKA_RESP_ERR_NO_ERROR || code == RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART ||
           code == RD_KAFKA_RESP_ERR_LEADER_NOT_AVAILABLE ||
           lw_kafka_fail(error, settings, code, "look up %s", topic);
}

bool lw_admin_require(rd_kafka_t *kafka, const struct lw_settings *settings, const char *topic,
                      struct lw_topic_layout *layout, struct lw_error *error)
{
    if (!lw_admin_layout(kafka, settings, topic, layout, error))
        return false;
    return layout->partitions > 0 ||
           lw_error_set(error,
                        "Kafka at %s has no topic %s. Check the prefix, or run "
                        "`lootworks topics create`.",
                        settings->brokers, topic);
}

rd_kafka_topic_partition_list_t *lw_admin_partitions(const char *topic, int32_t count,
                                                     int64_t offset)
{
    rd_kafka_topic_partition_list_t *list = rd_kafka_topic_partition_list_new(count);
    for (int32_t i = 0; i < count; i++)
        rd_kafka_topic_partition_list_add(list, topic, i)->offset = offset;
    return list;
}

static rd_kafka_resp_err_t try_offsets(rd_kafka_t *kafka, rd_kafka_topic_partition_list_t *list,
                                       int timeout_ms)
{
    rd_kafka_topic_partition_list_t *asked = rd_kafka_topic_partition_list_copy(list);
    rd_kafka_resp_err_t code = rd_kafka_offsets_for_times(kafka, asked, timeout_ms);
    for (int i = 0; i < asked->cnt && code == RD_KAFKA_RESP_ERR_NO_ERROR; i++) {
        code = asked->elems[i].err;
        /* A partition with no leader is skipped in silence, and keeps its question. */
        if (code == RD_KAFKA_RESP_ERR_NO_ERROR && list->elems[i].offset < 0 &&
            asked->elems[i].offset < 0)
            code = RD_KAFKA_RESP_ERR_LEADER_NOT_AVAILABLE;
    }
    for (int i = 0; i < list->cnt && code == RD_KAFKA_RESP_ERR_NO_ERROR; i++)
        list->elems[i].offset = asked->elems[i].offset;
    rd_kafka_topic_partition_list_destroy(asked);
    return code;
}

/* librdkafka would go on asking the leaders that it has heard of, dead or not. */
static void refresh_leaders(rd_kafka_t *kafka, const rd_kafka_topic_partition_list_t *list,
                            int timeout_ms)
{
    for (int i = 0; i < list->cnt; i++) {
        if (i > 0 && lw_text_equal(list->elems[i].topic, list->elems[i - 1].topic))
            continue;
        rd_kafka_topic_t *topic = rd_kafka_topic_new(kafka, list->elems[i].topic, NULL);
        if (topic == NULL)
            return;
        const rd_kafka_metadata_t *metadata;
        rd_kafka_resp_err_t code = rd_kafka_metadata(kafka, 0, topic, &metadata, timeout_ms);
        rd_kafka_topic_destroy(topic);
        if (code != RD_KAFKA_RESP_ERR_NO_ERROR)
            return;
        rd_kafka_metadata_destroy(metadata);
    }
}

bool lw_admin_offsets_within(rd_kafka_t *kafka, const struct lw_settings *settings,
                             rd_kafka_topic_partition_list_t *list, int64_t wait_ms,
                             struct lw_error *error)
{
    int64_t deadline_ms = lw_clock_monotonic_ms() + wait_ms;
    for (int try_ms = FIRST_TRY_MS; list->cnt > 0; try_ms = LW_MIN(try_ms * 2, LONGEST_TRY_MS)) {
        int left_ms = lw_clock_left_ms(deadline_ms);
        rd_kafka_resp_err_t code = try_offsets(kafka, list, LW_MIN(try_ms, left_ms));
        if (code == RD_KAFKA_RESP_ERR_NO_ERROR)
            break;
        refresh_leaders(kafka, list, (int)LW_MIN(wait_ms, (int64_t)FIRST_TRY_MS));
        if (code == RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED ||
            lw_clock_left_ms(deadline_ms) <= RETRY_MS)
            return lw_kafka_fail(error, settings, code, "read the offsets of %s",
                                 list->elems[0].topic);
        lw_clock_sleep_ms(RETRY_MS);
    }
    return true;
}

bool lw_admin_offsets(rd_kafka_t *kafka, const struct lw_settings *settings,
                      rd_kafka_topic_partition_list_t *list, struct lw_error *error)
{
    return lw_admin_offsets_within(kafka, settings, list, settings->connect_timeout_ms, error);
}

bool lw_admin_find_used(rd_kafka_t *kafka, const struct lw_settings *settings, const char *topic,
                        int32_t *partition, struct lw_error *error)
{
    struct lw_topic_layout layout;
    if (!lw_admin_require(kafka, settings, topic, &layout, error))
        return false;
    rd_kafka_topic_partition_list_t *ends =
        lw_admin_partitions(topic, layout.partitions, RD_KAFKA_OFFSET_END);
    bool found = lw_admin_offsets(kafka, settings, ends, error);
    *partition = -1;
    for (int i = ends->cnt - 1; found && i >= 0; i--)
        if (ends->elems[i].offset > 0)
            *partition = i;
    rd_kafka_topic_partition_list_destroy(ends);
    return found;
}

bool lw_admin_delete_records(rd_kafka_t *kafka, const struct lw_settings *settings,
                             const rd_kafka_topic_partition_list_t *below, struct lw_error *error)
{
    rd_kafka_DeleteRecords_t *records = rd_kafka_DeleteRecords_new(below);
    struct lw_admin_request request;
    lw_admin_begin(&request, kafka, settings);
    rd_kafka_DeleteRecords(kafka, &records, 1, request.options, request.queue);
    bool ok = lw_admin_wait(&request, settings, "delete records", error);
    const rd_kafka_topic_partition_list_t *outcomes =
        ok ? rd_kafka_DeleteRecords_result_offsets(
                 rd_kafka_event_DeleteRecords_result(request.answer))
           : NULL;
    for (int i = 0; ok && i < outcomes->cnt; i++)
        ok = outcomes->elems[i].err == RD_KAFKA_RESP_ERR_NO_ERROR ||
             lw_kafka_fail(error, settings, outcomes->elems[i].err, "delete records of %s",
                           outcomes->elems[i].topic);
    lw_admin_end(&request);
    rd_kafka_DeleteRecords_destroy(records);
    return ok;
}

static bool add_partitions(rd_kafka_t *kafka, const struct lw_settings *settings, const char *topic,
                           int32_t count, struct lw_error *error)
{
    rd_kafka_NewPartitions_t *more =
        rd_kafka_NewPartitions_new(topic, (size_t)count, error->text, sizeof error->text);
    if (more == NULL)
        return false;
    struct lw_admin_request request;
    lw_admin_begin(&request, kafka, settings);
    rd_kafka_CreatePartitions(kafka, &more, 1, request.options, request.queue);
    bool ok = lw_admin_wait(&request, settings, "add partitions", error);
    if (ok) {
        size_t one;
        rd_kafka_resp_err_t code =
            rd_kafka_topic_result_error(rd_kafka_CreatePartitions_result_topics(
                rd_kafka_event_CreatePartitions_result(request.answer), &one)[0]);
        ok = code == RD_KAFKA_RESP_ERR_NO_ERROR ||
             lw_kafka_fail(error, settings, code, "add partitions to %s", topic);
    }
    lw_admin_end(&request);
    rd_kafka_NewPartitions_destroy(more);
    return ok;
}

bool lw_admin_grow(rd_kafka_t *kafka, const struct lw_settings *settings, const char *topic,
                   int32_t count, struct lw_error *error)
{
    static const int64_t POLL_MS = 20;
    struct lw_topic_layout layout;
    if (!lw_admin_require(kafka, settings, topic, &layout, error) ||
        (layout.partitions < count && !add_partitions(kafka, settings, topic, count, error)))
        return false;
    int64_t deadline_ms = lw_clock_monotonic_ms() + 3 * settings->connect_timeout_ms;
    while (lw_admin_require(kafka, settings, topic, &layout, error)) {
        if (layout.partitions >= count && layout.led)
            return true;
        if (lw_clock_left_ms(deadline_ms) == 0)
            return lw_kafka_fail(error, settings, RD_KAFKA_RESP_ERR_LEADER_NOT_AVAILABLE,
                                 "use the new partitions of %s yet", topic);
        lw_clock_sleep_ms(POLL_MS);
    }
    return false;
}

void lw_admin_begin(struct lw_admin_request *request, rd_kafka_t *kafka,
                    const struct lw_settings *settings)
{
    *request = (struct lw_admin_request){
        .options = rd_kafka_AdminOptions_new(kafka, RD_KAFKA_ADMIN_OP_ANY),
        .queue = rd_kafka_queue_new(kafka),
    };
    struct lw_error ignored;
    (void)rd_kafka_AdminOptions_set_request_timeout(
        request->options, (int)settings->connect_timeout_ms, ignored.text, sizeof ignored.text);
}

bool lw_admin_wait(struct lw_admin_request *request, const struct lw_settings *settings,
                   const char *action, struct lw_error *error)
{
    /* The request's own time-out guarantees an answer. */
    while (request->answer == NULL)
        request->answer = rd_kafka_queue_poll(request->queue, -1);
    rd_kafka_resp_err_t code = rd_kafka_event_error(request->answer);
    return code == RD_KAFKA_RESP_ERR_NO_ERROR || lw_kafka_fail(error, settings, code, "%s", action);
}

void lw_admin_end(struct lw_admin_request *request)
{
    if (request->answer != NULL)
        rd_kafka_event_destroy(request->answer);
    if (request->queue != NULL)
        rd_kafka_queue_destroy(request->queue);
    if (request->options != NULL)
        rd_kafka_AdminOptions_destroy(request->options);
    *request = (struct lw_admin_request){0};
}

/* Three handles: a member of the group, a reader of committed records, and a producer. */
#include "kafka/broker.h"

#include <stdlib.h>

#include "base/checked.h"
#include "base/log.h"
#include "base/text.h"
#include "kafka/admin.h"
#include "kafka/background.h"
#include "kafka/broker_answers.h"
#include "kafka/broker_group.h"
#include "kafka/broker_producer.h"
#include "kafka/leaders.h"
#include "kafka/recorded.h"
#include "kafka/trim.h"
#include "kafka/tuning.h"

enum {
    COMMITTED_WAIT_MS = 2000,
    /* After this many time-outs in a row, the pending offsets may be our own, and never end. */
    DANGLING_AFTER_WAITS = 5,
    LAYOUT_WAIT_MS = 1000,
    GLANCE_MS = 500,
    TAKEN_MAX = 128,
    PREFETCH_AHEAD = 4,
};

/* While it is under way, only the committer's thread touches this and the producer. */
struct commit {
    struct lw_outputs outputs;
    struct lw_position *positions;
    size_t count;
    bool committed;
    struct lw_error error;
};

struct broker {
    struct lw_broker seam; /* First, so that its functions find the rest. */
    const struct lw_settings *settings;
    struct lw_arena arena;
    const char *topics[LW_TOPIC_STATE + 1]; /* By kind. */
    struct lw_group group;
    rd_kafka_t *reader;
    rd_kafka_topic_t *state; /* The reader's handle, by which it tells its two topics apart. */
    rd_kafka_topic_t *commands;
    rd_kafka_queue_t *fetched; /* The queue on which the reader waits. */
    /* Records that were taken from it together, which costs less. */
    rd_kafka_message_t *taken[TAKEN_MAX];
    size_t taken_count;
    size_t next_taken;
    struct lw_producer producer;
    struct lw_answers answers;
    struct lw_background *committer;
    struct commit commit;
    unsigned vain_waits; /* For stable offsets, in a row. */
};

static struct broker *broker_of(struct lw_broker *seam)
{
    return (struct broker *)seam;
}

static enum lw_io io_of(bool succeeded)
{
    return succeeded ? LW_IO_OK : LW_IO_FAILED;
}

static enum lw_io partitions_changed(const struct broker *broker, struct lw_error *error)
{
    lw_error_set(
        error,
        "%s no longer has %d partitions, so subjects would lose their rows. Move the state "
        "with `lootworks state backup` and `lootworks state restore`.",
        broker->topics[LW_TOPIC_COMMANDS], broker->group.partition_count);
    return LW_IO_FATAL;
}

static enum lw_io assignment(struct lw_broker *seam, struct lw_assignment *out,
                             struct lw_error *error)
{
    struct broker *broker = broker_of(seam);
    if (!lw_group_serve(&broker->group, error))
        return LW_IO_FATAL;
    /* The coordinator has fallen silent, and the producer would go on asking it. */
    if (broker->group.lost_session)
        lw_producer_stop(&broker->producer);
    broker->group.lost_session = false;
    lw_producer_serve(&broker->producer);
    *out = broker->group.assignment;
    return broker->group.outgrown ? partitions_changed(broker, error) : LW_IO_OK;
}

static enum lw_io check_partitions(struct lw_broker *seam, struct lw_error *error)
{
    struct broker *broker = broker_of(seam);
    struct lw_topic_layout layout;
    if (!lw_admin_require(broker->group.kafka, broker->settings, broker->topics[LW_TOPIC_COMMANDS],
                          &layout, error))
        return LW_IO_FAILED;
    return layout.partitions == broker->group.partition_count ? LW_IO_OK
                                                              : partitions_changed(broker, error);
}

static enum lw_io start_producer(struct lw_broker *seam, struct lw_error *error)
{
    return io_of(lw_producer_start(&broker_of(seam)->producer, error));
}

static rd_kafka_topic_partition_list_t *
list_of(const struct broker *broker, enum lw_topic_kind topic, const bool *wanted, int64_t offset)
{
    rd_kafka_topic_partition_list_t *list = rd_kafka_topic_partition_list_new(1);
    for (int32_t i = 0; i < broker->group.partition_count; i++)
        if (wanted[i])
            rd_kafka_topic_partition_list_add(list, broker->topics[topic], i)->offset = offset;
    return list;
}

static uint64_t lineage_in(const rd_kafka_topic_partition_t *entry)
{
    char digits[LW_LINEAGE_DIGITS + 1] = "";
    if (entry->metadata_size == LW_LINEAGE_DIGITS)
        memcpy(digits, entry->metadata, LW_LINEAGE_DIGITS);
    return strtoull(digits, NULL, 16);
}

static enum lw_io committed(struct lw_broker *seam, const bool *wanted,
                            struct lw_committed *offsets, struct lw_error *error)
{
    struct broker *broker = broker_of(seam);
    rd_kafka_topic_partition_list_t *list =
        list_of(broker, LW_TOPIC_COMMANDS, wanted, RD_KAFKA_OFFSET_INVALID);
    /* On the read_committed handle, which asks for stable offsets. */
    rd_kafka_resp_err_t code = rd_kafka_committed(broker->reader, list, COMMITTED_WAIT_MS);
    for (int i = 0; i < list->cnt && code == RD_KAFKA_RESP_ERR_NO_ERROR; i++) {
        code = list->elems[i].err;
        offsets[list->elems[i].partition] = (struct lw_committed){
            LW_MAX(list->elems[i].offset, (int64_t)-1), lineage_in(&list->elems[i])};
    }
    broker->vain_waits = code == RD_KAFKA_RESP_ERR_NO_ERROR ? 0 : broker->vain_waits + 1;
    if (broker->vain_waits >= DANGLING_AFTER_WAITS && broker->group.assignment.joined &&
        list->cnt > 0) {
        broker->vain_waits = 0;
        lw_producer_end_dangling(&broker->producer, broker->group.metadata,
                                 list->elems[0].partition);
    }
    rd_kafka_topic_partition_list_destroy(list);
    return io_of(code == RD_KAFKA_RESP_ERR_NO_ERROR ||
                 lw_kafka_fail(error, broker->settings, code,
                               "see the end of the last owner's transaction"));
}

static enum lw_io bounds(struct lw_broker *seam, enum lw_topic_kind topic, const bool *wanted,
                         struct lw_bounds *out, struct lw_error *error)
{
    struct broker *broker = broker_of(seam);
    rd_kafka_topic_partition_list_t *low =
        list_of(broker, topic, wanted, RD_KAFKA_OFFSET_BEGINNING);
    rd_kafka_topic_partition_list_t *high = list_of(broker, topic, wanted, RD_KAFKA_OFFSET_END);
    /* This handle fetches nothing, so only asking tells it that a leader has moved or died. */
    struct lw_topic_layout layout;
    bool found = lw_admin_require(broker->group.kafka, broker->settings, broker->topics[topic],
                                  &layout, error) &&
                 lw_admin_offsets(broker->group.kafka, broker->settings, low, error) &&
                 lw_admin_offsets(broker->group.kafka, broker->settings, high, error);
    for (int i = 0; i < low->cnt && found; i++) {
        out[low->elems[i].partition].low = low->elems[i].offset;
        out[high->elems[i].partition].high = high->elems[i].offset;
        if (low->elems[i].offset < 0 || high->elems[i].offset < 0)
            found = lw_error_set(error, "Kafka at %s does not yet know the offsets of %s",
                                 broker->settings->brokers, broker->topics[topic]);
    }
    rd_kafka_topic_partition_list_destroy(low);
    rd_kafka_topic_partition_list_destroy(high);
    return io_of(found);
}

static enum lw_io probe(struct lw_broker *seam, struct lw_probe *probes, size_t count,
                        int64_t wait_ms, struct lw_error *error)
{
    struct broker *broker = broker_of(seam);
    rd_kafka_topic_partition_list_t *list = rd_kafka_topic_partition_list_new((int)count);
    for (const struct lw_probe *one = probes; one < probes + count; one++)
        rd_kafka_topic_partition_list_add(list, broker->topics[one->topic], one->partition)
            ->offset = one->at_ms == LW_PROBE_END ? RD_KAFKA_OFFSET_END : one->at_ms;
    bool confirm = false;
    for (size_t i = 0; i < count; i++)
        confirm |= probes[i].confirm;
    struct lw_leaders leaders = {.kafka = broker->group.kafka};
    bool found = (!confirm || lw_leaders_confirm(&leaders, broker->group.kafka, broker->settings,
                                                 list, wait_ms, error)) &&
                 lw_admin_offsets_within(leaders.kafka, broker->settings, list, wait_ms, error);
    lw_leaders_close(&leaders);
    for (size_t i = 0; i < count; i++)
        probes[i].offset = LW_MAX(list->elems[i].offset, (int64_t)-1);
    rd_kafka_topic_partition_list_destroy(list);
    return io_of(found);
}

static enum lw_io find_used(struct lw_broker *seam, enum lw_topic_kind topic, bool confirm,
                            int32_t *partition, struct lw_error *error)
{
    struct broker *broker = broker_of(seam);
    rd_kafka_t *kafka = broker->group.kafka;
    if (confirm)
        return io_of(
            lw_leaders_find_used(kafka, broker->settings, broker->topics[topic], partition, error));
    struct lw_settings hasty = *broker->settings;
    hasty.connect_timeout_ms = GLANCE_MS;
    return io_of(lw_admin_find_used(kafka, &hasty, broker->topics[topic], partition, error));
}

static enum lw_io last_progress(struct lw_broker *seam, struct lw_arena *arena, int32_t partition,
                                struct lw_last_progress *last, struct lw_error *error)
{
    struct broker *broker = broker_of(seam);
    int32_t count = broker->group.partition_count;
    struct lw_last_progress *all = lw_recorded_progress(
        arena, broker->group.kafka, broker->settings, broker->topics[LW_TOPIC_STATE], count, error);
    *last = (struct lw_last_progress){0};
    for (int32_t i = 0; all != NULL && i < count && last->progress == NULL; i++)
        if (partition == LW_ANY_PARTITION || partition == i)
            *last = all[i];
    return io_of(all != NULL);
}

static enum lw_io trim(struct lw_broker *seam, const int64_t *decided, struct lw_error *error)
{
    struct broker *broker = broker_of(seam);
    return io_of(lw_trim_commands(broker->group.kafka, broker->settings,
                                  broker->topics[LW_TOPIC_COMMANDS], decided,
                                  broker->group.partition_count, error));
}

static void change_reading(struct broker *broker, enum lw_topic_kind topic, int32_t partition,
                           int64_t offset)
{
    rd_kafka_topic_partition_list_t *list = rd_kafka_topic_partition_list_new(1);
    rd_kafka_topic_partition_list_add(list, broker->topics[topic], partition)->offset = offset;
    rd_kafka_error_t *failure = offset >= 0 ? rd_kafka_incremental_assign(broker->reader, list)
                                            : rd_kafka_incremental_unassign(broker->reader, list);
    rd_kafka_topic_partition_list_destroy(list);
    /* These change only the handle's own list, and the runtime never asks for the same twice. */
    if (failure != NULL)
        lw_log(LW_LOG_ERROR, "librdkafka: %s", rd_kafka_error_string(failure));
    LW_ASSERT(failure == NULL);
}

static void follow(struct lw_broker *seam, enum lw_topic_kind topic, int32_t partition,
                   int64_t offset)
{
    LW_ASSERT(offset >= 0);
    change_reading(broker_of(seam), topic, partition, offset);
}

static enum lw_topic_kind topic_of(const struct broker *broker, const rd_kafka_message_t *message)
{
    return message->rkt == broker->state ? LW_TOPIC_STATE : LW_TOPIC_COMMANDS;
}

static void unfollow(struct lw_broker *seam, enum lw_topic_kind topic, int32_t partition)
{
    struct broker *broker = broker_of(seam);
    change_reading(broker, topic, partition, RD_KAFKA_OFFSET_INVALID);
    size_t kept = broker->next_taken;
    for (size_t i = kept; i < broker->taken_count; i++) {
        rd_kafka_message_t *message = broker->taken[i];
        if (message->partition == partition && topic_of(broker, message) == topic)
            rd_kafka_message_destroy(message);
        else
            broker->taken[kept++] = message;
    }
    broker->taken_count = kept;
}

static enum lw_event_kind kind_of(const rd_kafka_message_t *message)
{
    bool placed = message->rkt != NULL && message->partition >= 0;
    if (placed && message->err == RD_KAFKA_RESP_ERR_NO_ERROR)
        return LW_EVENT_RECORD;
    if (placed && message->err == RD_KAFKA_RESP_ERR__PARTITION_EOF)
        return LW_EVENT_END;
    if (placed && (message->err == RD_KAFKA_RESP_ERR__AUTO_OFFSET_RESET ||
                   message->err == RD_KAFKA_RESP_ERR__LOG_TRUNCATION ||
                   message->err == RD_KAFKA_RESP_ERR_OFFSET_OUT_OF_RANGE))
        return LW_EVENT_OUT_OF_RANGE;
    lw_log_outage("reader", LW_LOG_WARNING, "Kafka: cannot read: %s",
                  rd_kafka_message_errstr(message));
    /* librdkafka reports these, and may then go on with the records after them. */
    bool damaged = message->err == RD_KAFKA_RESP_ERR__BAD_MSG ||
                   message->err == RD_KAFKA_RESP_ERR__BAD_COMPRESSION ||
                   message->err == RD_KAFKA_RESP_ERR__NOT_IMPLEMENTED;
    return placed && damaged ? LW_EVENT_DAMAGED : LW_EVENT_NONE;
}

/* A call for many would wait until it has them all, so only a call for one waits. */
static rd_kafka_message_t *next_message(struct broker *broker, int64_t wait_ms)
{
    if (broker->next_taken == broker->taken_count) {
        if (wait_ms > 0)
            return rd_kafka_consumer_poll(broker->reader, (int)wait_ms);
        ssize_t count = rd_kafka_consume_batch_queue(broker->fetched, 0, broker->taken, TAKEN_MAX);
        broker->taken_count = (size_t)LW_MAX(count, 0);
        broker->next_taken = 0;
        if (count <= 0)
            return NULL;
    }
    size_t ahead = LW_MIN(broker->next_taken + PREFETCH_AHEAD, broker->taken_count - 1);
    __builtin_prefetch(broker->taken[ahead]->key);
    __builtin_prefetch(broker->taken[ahead]->payload);
    return broker->taken[broker->next_taken++];
}

static struct lw_event poll_reader(struct lw_broker *seam, struct lw_arena *arena, int64_t wait_ms)
{
    struct broker *broker = broker_of(seam);
    rd_kafka_message_t *message = next_message(broker, wait_ms);
    if (message == NULL)
        return (struct lw_event){.kind = LW_EVENT_NONE};
    struct lw_event event = {
        kind_of(message),
        topic_of(broker, message),
        {.partition = message->partition, .offset = message->offset},
    };
    if (event.kind == LW_EVENT_RECORD) {
        event.record.appended_at_ms = rd_kafka_message_timestamp(message, NULL);
        event.record.key =
            lw_arena_copy_bytes(arena, (struct lw_bytes){message->key, message->key_len});
        event.record.value =
            lw_arena_copy_bytes(arena, (struct lw_bytes){message->payload, message->len});
    }
    rd_kafka_message_destroy(message);
    return event;
}

static int64_t last_offset(struct lw_broker *seam, int32_t partition)
{
    struct broker *broker = broker_of(seam);
    int64_t low = -1;
    int64_t high = -1;
    rd_kafka_get_watermark_offsets(broker->reader, broker->topics[LW_TOPIC_COMMANDS], partition,
                                   &low, &high);
    return high;
}

static void run_commit(void *context)
{
    struct broker *broker = context;
    struct commit *commit = &broker->commit;
    commit->committed =
        lw_producer_commit(&broker->producer, broker->group.metadata, commit->outputs,
                           commit->positions, commit->count, &commit->error);
}

static void wake_reader(void *context)
{
    rd_kafka_queue_yield(((struct broker *)context)->fetched);
}

static void begin_commit(struct lw_broker *seam, struct lw_outputs outputs,
                         struct lw_position *positions, size_t count)
{
    struct broker *broker = broker_of(seam);
    LW_ASSERT(broker->group.assignment.joined);
    broker->commit = (struct commit){.outputs = outputs, .positions = positions, .count = count};
    lw_background_start(broker->committer);
}

static bool commit_is_done(struct lw_broker *seam)
{
    return lw_background_is_done(broker_of(seam)->committer);
}

static enum lw_io end_commit(struct lw_broker *seam, struct lw_error *error)
{
    struct broker *broker = broker_of(seam);
    lw_background_wait(broker->committer);
    if (!broker->commit.committed)
        *error = broker->commit.error;
    return io_of(broker->commit.committed);
}

static bool answer(struct lw_broker *seam, struct lw_bytes key, struct lw_bytes value)
{
    return lw_answers_send(&broker_of(seam)->answers, key, value);
}

/* The handle keeps the topic's leaders known. Else the first `follow` waits up to a second. */
static rd_kafka_topic_t *learn_topic(struct broker *broker, const char *name,
                                     struct lw_error *error)
{
    rd_kafka_topic_t *handle = rd_kafka_topic_new(broker->reader, name, NULL);
    if (handle == NULL) {
        lw_kafka_fail(error, broker->settings, rd_kafka_last_error(), "read %s", name);
        return NULL;
    }
    const struct rd_kafka_metadata *layout;
    if (rd_kafka_metadata(broker->reader, 0, handle, &layout, LAYOUT_WAIT_MS) ==
        RD_KAFKA_RESP_ERR_NO_ERROR)
        rd_kafka_metadata_destroy(layout);
    return handle;
}

static bool open_reader(struct broker *broker, const char *group_id, struct lw_error *error)
{
    const struct lw_settings *settings = broker->settings;
    rd_kafka_conf_t *conf =
        lw_kafka_conf_new(settings, RD_KAFKA_CONSUMER, settings->instance, error);
    if (conf == NULL)
        return false;
    /* It never joins: the id only names the offsets that it asks for. */
    lw_kafka_conf_set(conf, "group.id", group_id);
    lw_kafka_conf_set(conf, "enable.partition.eof", "true");
    lw_kafka_tune_reader(conf, settings);
    broker->reader = lw_kafka_open(RD_KAFKA_CONSUMER, conf, error);
    if (broker->reader == NULL)
        return false;
    rd_kafka_poll_set_consumer(broker->reader);
    broker->group.wakes = broker->fetched = rd_kafka_queue_get_consumer(broker->reader);
    broker->committer = lw_background_new(run_commit, wake_reader, broker);
    broker->state = learn_topic(broker, broker->topics[LW_TOPIC_STATE], error);
    broker->commands = learn_topic(broker, broker->topics[LW_TOPIC_COMMANDS], error);
    return broker->state != NULL && broker->commands != NULL;
}

struct lw_broker *lw_broker_open(const struct lw_settings *settings, const char *worker,
                                 int32_t partition_count, struct lw_error *error)
{
    struct broker *broker = lw_calloc(1, sizeof(*broker));
    struct lw_arena *arena = &broker->arena;
    broker->seam = (struct lw_broker){
        assignment,  check_partitions, start_producer, committed,  bounds,   probe,
        find_used,   last_progress,    trim,           follow,     unfollow, poll_reader,
        last_offset, begin_commit,     commit_is_done, end_commit, answer};
    broker->settings = settings;
    for (enum lw_topic_kind kind = LW_TOPIC_COMMANDS; kind <= LW_TOPIC_STATE; kind++)
        broker->topics[kind] = lw_topic_name(arena, settings->prefix, worker, kind);
    broker->answers.settings = settings;
    broker->answers.topic = lw_topic_name(arena, settings->prefix, worker, LW_TOPIC_ANSWERS);
    broker->producer.settings = settings;
    broker->producer.worker = lw_text_format(arena, "%s", worker);
    broker->producer.commands_topic = broker->topics[LW_TOPIC_COMMANDS];
    const char *group_id = lw_text_format(arena, "%s.%s", settings->prefix, worker);
    if (open_reader(broker, group_id, error) &&
        lw_group_open(&broker->group, settings, group_id, broker->topics[LW_TOPIC_COMMANDS],
                      partition_count, error))
        return &broker->seam;
    lw_broker_close(&broker->seam);
    return NULL;
}

void lw_broker_close(struct lw_broker *seam)
{
    struct broker *broker = broker_of(seam);
    if (broker == NULL)
        return;
    lw_background_free(broker->committer);
    lw_answers_close(&broker->answers);
    lw_group_close(&broker->group);
    lw_producer_stop(&broker->producer);
    while (broker->next_taken < broker->taken_count)
        rd_kafka_message_destroy(broker->taken[broker->next_taken++]);
    if (broker->state != NULL)
        rd_kafka_topic_destroy(broker->state);
    if (broker->commands != NULL)
        rd_kafka_topic_destroy(broker->commands);
    if (broker->reader != NULL) {
        rd_kafka_queue_destroy(broker->fetched);
        rd_kafka_consumer_close(broker->reader);
        rd_kafka_destroy(broker->reader);
    }
    lw_arena_deinit(&broker->arena);
    free(broker);
}

/* Reads through librdkafka's simple consumer, the one that needs no group and so no group ACL. */
#include "kafka/reader.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/checked.h"
#include "base/clock.h"
#include "base/text.h"
#include "kafka/admin.h"
#include "kafka/topics.h"

enum {
    POLL_MS = 100,
    /* A dead producer's transaction hides all after it until the broker's next sweep. */
    ABORT_SWEEP_MS = 10000,
};

struct lw_reader {
    struct lw_arena arena;
    const struct lw_settings *settings;
    rd_kafka_t *kafka;
    rd_kafka_queue_t *queue;
    rd_kafka_message_t *message; /* Lent to the caller. */
    struct lw_reader_position *positions;
    rd_kafka_topic_t **topics; /* For each position that has been started. */
    size_t count;
    size_t behind; /* How many positions are short of their end mark. */
};

static bool list_partitions(struct lw_reader *reader, rd_kafka_t *admin, size_t index,
                            const struct lw_reader_source *source, struct lw_error *error)
{
    struct lw_topic_layout layout;
    if (!lw_admin_require(admin, reader->settings, source->topic, &layout, error))
        return false;
    int32_t first = 0;
    if (source->partitions == LW_PARTITIONS_ONE)
        first = source->partition;
    if (source->partitions == LW_PARTITIONS_OF_KEY)
        first = lw_topic_partition(lw_text_bytes(source->key), layout.partitions);
    if (first < 0 || first >= layout.partitions)
        return lw_error_set(error, "%s has no partition %d.", source->topic, first);
    int32_t end = source->partitions == LW_PARTITIONS_ALL ? layout.partitions : first + 1;
    const char *topic = lw_text_copy(&reader->arena, source->topic);
    for (int32_t partition = first; partition < end; partition++)
        LW_APPEND(&reader->arena, reader->positions, reader->count,
                  (struct lw_reader_position){index, topic, partition, 0, 0, 0});
    return true;
}

/* For each position, the offset at `mark`; with sources, at its time if it has one. */
static int64_t *look_up(struct lw_reader *reader, rd_kafka_t *admin, int64_t mark,
                        const struct lw_reader_source *sources, struct lw_error *error)
{
    rd_kafka_topic_partition_list_t *list = rd_kafka_topic_partition_list_new((int)reader->count);
    for (size_t i = 0; i < reader->count; i++) {
        const struct lw_reader_position *at = &reader->positions[i];
        bool timed = sources != NULL && sources[at->source].from == LW_FROM_TIME;
        rd_kafka_topic_partition_list_add(list, at->topic, at->partition)->offset =
            timed ? LW_MAX(sources[at->source].at, 0) : mark;
    }
    int64_t *offsets = NULL;
    if (lw_admin_offsets(admin, reader->settings, list, error)) {
        offsets = LW_ALLOC(&reader->arena, int64_t, reader->count);
        for (size_t i = 0; i < reader->count; i++)
            offsets[i] = list->elems[i].offset;
    }
    rd_kafka_topic_partition_list_destroy(list);
    return offsets;
}

static int64_t starting_offset(const struct lw_reader_source *source,
                               const struct lw_reader_position *at, int64_t offset_at_time)
{
    if (source->from == LW_FROM_START)
        return at->first_offset;
    if (source->from == LW_FROM_END)
        return at->end_offset;
    if (source->from == LW_FROM_TIME)
        return offset_at_time >= 0 ? LW_MIN(offset_at_time, at->end_offset) : at->end_offset;
    if (source->at >= at->first_offset && source->at <= at->end_offset)
        return source->at;
    lw_log(LW_LOG_WARNING,
           "Partition %d of %s has offsets %" PRId64 " to %" PRId64 ", not %" PRId64
           ". Reading it from the start.",
           at->partition, at->topic, at->first_offset, at->end_offset, source->at);
    return at->first_offset;
}

static bool plan(struct lw_reader *reader, rd_kafka_t *admin,
                 const struct lw_reader_source *sources, size_t source_count,
                 struct lw_error *error)
{
    bool timed = false;
    for (size_t i = 0; i < source_count; i++) {
        if (!list_partitions(reader, admin, i, &sources[i], error))
            return false;
        timed = timed || sources[i].from == LW_FROM_TIME;
    }
    int64_t *firsts = look_up(reader, admin, RD_KAFKA_OFFSET_BEGINNING, NULL, error);
    int64_t *ends = firsts ? look_up(reader, admin, RD_KAFKA_OFFSET_END, NULL, error) : NULL;
    int64_t *times =
        ends && timed ? look_up(reader, admin, RD_KAFKA_OFFSET_END, sources, error) : ends;
    if (times == NULL)
        return false;
    for (size_t i = 0; i < reader->count; i++) {
        struct lw_reader_position *at = &reader->positions[i];
        at->first_offset = firsts[i];
        at->end_offset = ends[i];
        at->next_offset = starting_offset(&sources[at->source], at, times[i]);
        reader->behind += at->next_offset < at->end_offset;
    }
    return true;
}

static bool start(struct lw_reader *reader, const char *client_id, struct lw_error *error)
{
    const struct lw_settings *settings = reader->settings;
    rd_kafka_conf_t *conf = lw_kafka_conf_new(settings, RD_KAFKA_CONSUMER, client_id, error);
    if (conf == NULL)
        return false;
    /* Markers and aborted records never arrive, so only this shows that they were passed. */
    lw_kafka_conf_set(conf, "enable.partition.eof", "true");
    lw_kafka_conf_set(conf, "auto.commit.enable", "false");
    lw_kafka_conf_set(conf, "auto.offset.reset", "earliest");
    lw_kafka_conf_prefer(conf, settings, "enable.sparse.connections", "false");
    lw_kafka_conf_prefer(conf, settings, "fetch.wait.max.ms", "100");
    lw_kafka_conf_prefer(conf, settings, "fetch.error.backoff.ms", "100");
    lw_kafka_conf_prefer(conf, settings, "fetch.queue.backoff.ms", "10");
    /* The defaults fetch hundreds of megabytes ahead of whoever reads a long log. */
    lw_kafka_conf_prefer(conf, settings, "queued.min.messages", "20000");
    lw_kafka_conf_prefer(conf, settings, "fetch.max.bytes", "4194304");
    reader->kafka = lw_kafka_open(RD_KAFKA_CONSUMER, conf, error);
    if (reader->kafka == NULL)
        return false;
    reader->queue = rd_kafka_queue_new(reader->kafka);
    reader->topics = LW_ALLOC(&reader->arena, rd_kafka_topic_t *, reader->count);
    bool known = true;
    for (size_t i = 0; i < reader->count; i++) {
        const char *name = reader->positions[i].topic;
        reader->topics[i] = rd_kafka_topic_new(reader->kafka, name, NULL);
        LW_ASSERT(reader->topics[i] != NULL);
        /* With the leaders known, fetching starts now and not at the next scan of topics. */
        struct lw_topic_layout layout;
        known = known && ((i > 0 && reader->topics[i - 1] == reader->topics[i]) ||
                          lw_admin_require(reader->kafka, settings, name, &layout, error));
    }
    /* Only now, since each look-up would queue behind a fetch that waits for records. */
    for (size_t i = 0; i < reader->count; i++) {
        const struct lw_reader_position *at = &reader->positions[i];
        LW_ASSERT(rd_kafka_consume_start_queue(reader->topics[i], at->partition, at->next_offset,
                                               reader->queue) == 0);
    }
    return known;
}

struct lw_reader *lw_reader_open(const struct lw_settings *settings, const char *client_id,
                                 const struct lw_reader_source *sources, size_t source_count,
                                 struct lw_error *error)
{
    rd_kafka_t *admin = lw_admin_open(settings, client_id, error);
    if (admin == NULL)
        return NULL;
    struct lw_reader *reader = lw_calloc(1, sizeof *reader);
    reader->settings = settings;
    bool planned = plan(reader, admin, sources, source_count, error);
    rd_kafka_destroy(admin);
    if (planned && start(reader, client_id, error))
        return reader;
    lw_reader_close(reader);
    return NULL;
}

static struct lw_reader_position *position_of(struct lw_reader *reader,
                                              const rd_kafka_message_t *message)
{
    for (size_t i = 0; i < reader->count; i++) {
        if (reader->topics[i] == message->rkt &&
            reader->positions[i].partition == message->partition)
            return &reader->positions[i];
    }
    return NULL;
}

static void advance(struct lw_reader *reader, struct lw_reader_position *at, int64_t next_offset)
{
    reader->behind -= at->next_offset < at->end_offset;
    at->next_offset = next_offset;
    reader->behind += at->next_offset < at->end_offset;
}

static bool is_lasting(rd_kafka_resp_err_t code)
{
    return code == RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED ||
           code == RD_KAFKA_RESP_ERR__UNKNOWN_PARTITION ||
           code == RD_KAFKA_RESP_ERR__UNKNOWN_TOPIC || code == RD_KAFKA_RESP_ERR__BAD_MSG ||
           code == RD_KAFKA_RESP_ERR__BAD_COMPRESSION ||
           code == RD_KAFKA_RESP_ERR__NOT_IMPLEMENTED || code == RD_KAFKA_RESP_ERR__FATAL;
}

static enum lw_reader_status take_message(struct lw_reader *reader, struct lw_reader_record *record,
                                          struct lw_error *error)
{
    const rd_kafka_message_t *message = reader->message;
    struct lw_reader_position *at = position_of(reader, message);
    if (is_lasting(message->err)) {
        lw_kafka_fail(error, reader->settings, message->err, "read %s", at ? at->topic : "a topic");
        return LW_READER_FAILED;
    }
    if (at != NULL && message->err == RD_KAFKA_RESP_ERR__PARTITION_EOF)
        advance(reader, at, LW_MAX(at->next_offset, message->offset));
    if (at == NULL || message->err != RD_KAFKA_RESP_ERR_NO_ERROR)
        return LW_READER_IDLE;
    advance(reader, at, message->offset + 1);
    *record = (struct lw_reader_record){
        .source = at->source,
        .topic = at->topic,
        .partition = at->partition,
        .offset = message->offset,
        .timestamp_ms = rd_kafka_message_timestamp(message, NULL),
        .key = {message->key, message->key_len},
        .value = {message->payload, message->len},
    };
    return LW_READER_RECORD;
}

static void drop_message(struct lw_reader *reader)
{
    if (reader->message != NULL)
        rd_kafka_message_destroy(reader->message);
    reader->message = NULL;
}

enum lw_reader_status lw_reader_next(struct lw_reader *reader, int timeout_ms,
                                     struct lw_reader_record *record, struct lw_error *error)
{
    int64_t deadline_ms = lw_clock_monotonic_ms() + timeout_ms;
    bool was_behind = reader->behind > 0;
    for (;; timeout_ms = lw_clock_left_ms(deadline_ms)) {
        drop_message(reader);
        reader->message = rd_kafka_consume_queue(reader->queue, timeout_ms);
        if (reader->message == NULL) {
            (void)rd_kafka_poll(reader->kafka, 0);
            return LW_READER_IDLE;
        }
        enum lw_reader_status status = take_message(reader, record, error);
        if (status != LW_READER_IDLE || (was_behind && reader->behind == 0))
            return status;
    }
}

static void fail_silent(const struct lw_reader *reader, struct lw_error *error)
{
    const struct lw_reader_position *at = reader->positions;
    while (at->next_offset >= at->end_offset)
        at++;
    lw_kafka_fail(error, reader->settings, RD_KAFKA_RESP_ERR__TIMED_OUT,
                  "read partition %d of %s from offset %" PRId64 " to %" PRId64, at->partition,
                  at->topic, at->next_offset, at->end_offset);
}

enum lw_reader_status lw_reader_next_to_end(struct lw_reader *reader,
                                            struct lw_reader_record *record, struct lw_error *error)
{
    int64_t deadline_ms = lw_clock_monotonic_ms() + reader->settings->connect_timeout_ms +
                          reader->settings->transaction_timeout_ms + ABORT_SWEEP_MS;
    while (reader->behind > 0) {
        if (lw_clock_left_ms(deadline_ms) == 0) {
            fail_silent(reader, error);
            return LW_READER_FAILED;
        }
        enum lw_reader_status status = lw_reader_next(reader, POLL_MS, record, error);
        if (status == LW_READER_FAILED ||
            (status == LW_READER_RECORD &&
             record->offset < position_of(reader, reader->message)->end_offset))
            return status;
    }
    return LW_READER_IDLE;
}

const struct lw_reader_position *lw_reader_positions(const struct lw_reader *reader, size_t *count)
{
    *count = reader->count;
    return reader->positions;
}

void lw_reader_close(struct lw_reader *reader)
{
    if (reader == NULL)
        return;
    drop_message(reader);
    for (size_t i = 0; reader->topics != NULL && i < reader->count && reader->topics[i]; i++) {
        (void)rd_kafka_consume_stop(reader->topics[i], reader->positions[i].partition);
        rd_kafka_topic_destroy(reader->topics[i]);
    }
    if (reader->queue != NULL)
        rd_kafka_queue_destroy(reader->queue);
    if (reader->kafka != NULL)
        rd_kafka_destroy(reader->kafka);
    lw_arena_deinit(&reader->arena);
    free(reader);
}

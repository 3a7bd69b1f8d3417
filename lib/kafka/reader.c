/* Reads through librdkafka's simple consumer, the one that needs no group and so no group ACL. */
#include "kafka/reader.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/checked.h"
#include "base/clock.h"
#include "base/text.h"
#include "kafka/admin.h"
#include "kafka/reader_plan.h"

enum {
    POLL_MS = 100,
    REPLAN_EVERY_MS = 1000,
    /* A dead producer's transaction hides all after it until the broker's next sweep. */
    ABORT_SWEEP_MS = 10000,
};

struct lw_reader {
    struct lw_arena arena;
    const struct lw_settings *settings;
    struct lw_reader_plan plan;
    rd_kafka_t *kafka; /* NULL while it waits to plan again. */
    rd_kafka_queue_t *queue;
    rd_kafka_message_t *message; /* Lent to the caller. */
    rd_kafka_topic_t **topics;   /* For each position. */
    size_t behind;               /* How many positions are short of their end mark. */
    int64_t replan_at_ms;
    bool is_lasting;
};

static bool start(struct lw_reader *reader, struct lw_error *error)
{
    const char *client_id = reader->plan.client_id;
    const struct lw_settings *settings = reader->settings;
    rd_kafka_conf_t *conf = lw_kafka_conf_new(settings, RD_KAFKA_CONSUMER, client_id, error);
    if (conf == NULL)
        return false;
    /* Markers and aborted records never arrive, so only this shows that they were passed. */
    lw_kafka_conf_set(conf, "enable.partition.eof", "true");
    lw_kafka_conf_set(conf, "auto.commit.enable", "false");
    lw_kafka_conf_set(conf, "bootstrap.servers", reader->plan.brokers);
    lw_kafka_conf_prefer(conf, settings, "enable.sparse.connections", "false");
    /* A partition that starts just after a fetch has gone out waits until that fetch times out. */
    lw_kafka_conf_prefer(conf, settings, "fetch.wait.max.ms", reader->is_lasting ? "100" : "10");
    lw_kafka_conf_prefer(conf, settings, "fetch.error.backoff.ms", "100");
    lw_kafka_conf_prefer(conf, settings, "fetch.queue.backoff.ms", "2");
    /* The defaults fetch hundreds of megabytes ahead of whoever reads a long log. */
    lw_kafka_conf_prefer(conf, settings, "queued.min.messages", "10000");
    lw_kafka_conf_prefer(conf, settings, "max.partition.fetch.bytes", "131072");
    lw_kafka_conf_prefer(conf, settings, "fetch.max.bytes", "4194304");
    reader->kafka = lw_kafka_open(RD_KAFKA_CONSUMER, conf, error);
    if (reader->kafka == NULL)
        return false;
    reader->queue = rd_kafka_queue_new(reader->kafka);
    reader->behind = 0;
    bool known = true;
    for (size_t i = 0; i < reader->plan.count; i++) {
        const char *name = reader->plan.positions[i].topic;
        reader->topics[i] = rd_kafka_topic_new(reader->kafka, name, NULL);
        LW_ASSERT(reader->topics[i] != NULL);
        /* With the leaders known, fetching starts now and not at the next scan of topics. */
        struct lw_topic_layout layout;
        known = known && ((i > 0 && reader->topics[i - 1] == reader->topics[i]) ||
                          lw_admin_require(reader->kafka, settings, name, &layout, error));
    }
    /* Only now, since each look-up would queue behind a fetch that waits for records. */
    for (size_t i = 0; i < reader->plan.count; i++) {
        const struct lw_reader_position *at = &reader->plan.positions[i];
        reader->behind += at->next_offset < at->end_offset;
        LW_ASSERT(rd_kafka_consume_start_queue(reader->topics[i], at->partition, at->next_offset,
                                               reader->queue) == 0);
    }
    return known;
}

static void drop_message(struct lw_reader *reader)
{
    if (reader->message != NULL)
        rd_kafka_message_destroy(reader->message);
    reader->message = NULL;
}

static void stop(struct lw_reader *reader)
{
    if (reader->kafka == NULL)
        return;
    drop_message(reader);
    for (size_t i = 0; i < reader->plan.count; i++) {
        (void)rd_kafka_consume_stop(reader->topics[i], reader->plan.positions[i].partition);
        rd_kafka_topic_destroy(reader->topics[i]);
    }
    rd_kafka_queue_destroy(reader->queue);
    rd_kafka_destroy(reader->kafka);
    reader->kafka = NULL;
}

struct lw_reader *lw_reader_open_for(enum lw_reader_use use, const struct lw_settings *settings,
                                     const char *client_id, const struct lw_reader_source *sources,
                                     size_t source_count, struct lw_error *error)
{
    struct lw_reader *reader = lw_calloc(1, sizeof *reader);
    reader->is_lasting = use == LW_READER_LASTING;
    reader->settings = settings;
    reader->plan = (struct lw_reader_plan){.arena = &reader->arena,
                                           .settings = settings,
                                           .client_id = lw_text_copy(&reader->arena, client_id)};
    if (lw_reader_plan_make(&reader->plan, sources, source_count, error)) {
        reader->topics = LW_ALLOC(&reader->arena, rd_kafka_topic_t *, reader->plan.count);
        if (start(reader, error))
            return reader;
    }
    lw_reader_close(reader);
    return NULL;
}

struct lw_reader *lw_reader_open(const struct lw_settings *settings, const char *client_id,
                                 const struct lw_reader_source *sources, size_t source_count,
                                 struct lw_error *error)
{
    return lw_reader_open_for(LW_READER_BRIEF, settings, client_id, sources, source_count, error);
}

static struct lw_reader_position *position_of(struct lw_reader *reader,
                                              const rd_kafka_message_t *message)
{
    for (size_t i = 0; i < reader->plan.count; i++) {
        if (reader->topics[i] == message->rkt &&
            reader->plan.positions[i].partition == message->partition)
            return &reader->plan.positions[i];
    }
    return NULL;
}

static void advance(struct lw_reader *reader, struct lw_reader_position *at, int64_t next_offset,
                    int64_t previous_ms)
{
    at->previous_ms = previous_ms;
    reader->behind -= at->next_offset < at->end_offset;
    at->next_offset = next_offset;
    reader->behind += at->next_offset < at->end_offset;
}

static bool is_permanent(rd_kafka_resp_err_t code)
{
    return code == RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED ||
           code == RD_KAFKA_RESP_ERR__UNKNOWN_PARTITION ||
           code == RD_KAFKA_RESP_ERR__UNKNOWN_TOPIC || code == RD_KAFKA_RESP_ERR__BAD_MSG ||
           code == RD_KAFKA_RESP_ERR__BAD_COMPRESSION ||
           code == RD_KAFKA_RESP_ERR__NOT_IMPLEMENTED || code == RD_KAFKA_RESP_ERR__FATAL;
}

static bool has_lost_its_place(const struct lw_reader *reader, const struct lw_reader_position *at,
                               rd_kafka_resp_err_t code)
{
    bool is_gone = code == RD_KAFKA_RESP_ERR__UNKNOWN_PARTITION ||
                   code == RD_KAFKA_RESP_ERR__UNKNOWN_TOPIC ||
                   code == RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART;
    return code == RD_KAFKA_RESP_ERR__AUTO_OFFSET_RESET ||
           code == RD_KAFKA_RESP_ERR_OFFSET_OUT_OF_RANGE ||
           code == RD_KAFKA_RESP_ERR__LOG_TRUNCATION ||
           (is_gone && reader->plan.sources[at->source].survives_recreation);
}

static enum lw_reader_status take_message(struct lw_reader *reader, struct lw_reader_record *record,
                                          struct lw_error *error)
{
    const rd_kafka_message_t *message = reader->message;
    struct lw_reader_position *at = position_of(reader, message);
    if (at != NULL && has_lost_its_place(reader, at, message->err)) {
        stop(reader);
        return LW_READER_IDLE;
    }
    if (is_permanent(message->err) && (at == NULL || !reader->plan.sources[at->source].optional)) {
        lw_kafka_fail(error, reader->settings, message->err, "read %s", at ? at->topic : "a topic");
        return LW_READER_FAILED;
    }
    if (at != NULL && message->err == RD_KAFKA_RESP_ERR__PARTITION_EOF &&
        message->offset > at->next_offset)
        advance(reader, at, message->offset, 0);
    if (at == NULL || message->err != RD_KAFKA_RESP_ERR_NO_ERROR)
        return LW_READER_IDLE;
    advance(reader, at, message->offset + 1, rd_kafka_message_timestamp(message, NULL));
    *record = (struct lw_reader_record){
        .source = at->source,
        .topic = at->topic,
        .partition = at->partition,
        .offset = message->offset,
        .timestamp_ms = at->previous_ms,
        .key = {message->key, message->key_len},
        .value = {message->payload, message->len},
    };
    return LW_READER_RECORD;
}

/* Reads anew, from where the true leaders say that the positions are. */
static enum lw_reader_status resume(struct lw_reader *reader, int timeout_ms,
                                    struct lw_error *error)
{
    if (lw_clock_left_ms(reader->replan_at_ms) > 0) {
        lw_clock_sleep_ms(LW_MIN(timeout_ms, lw_clock_left_ms(reader->replan_at_ms)));
        return LW_READER_IDLE;
    }
    enum lw_reader_replan outcome = lw_reader_plan_again(&reader->plan, error);
    reader->replan_at_ms = lw_clock_monotonic_ms() + REPLAN_EVERY_MS;
    if (outcome == LW_REPLAN_REFUSED)
        return LW_READER_FAILED;
    if (outcome == LW_REPLAN_DONE && start(reader, error)) {
        lw_log_recovered("replan", "Reading again.");
    } else {
        stop(reader);
        lw_log_outage("replan", LW_LOG_WARNING, "Reading waits. %s", error->text);
    }
    return LW_READER_IDLE;
}

enum lw_reader_status lw_reader_next(struct lw_reader *reader, int timeout_ms,
                                     struct lw_reader_record *record, struct lw_error *error)
{
    int64_t deadline_ms = lw_clock_monotonic_ms() + timeout_ms;
    bool was_behind = reader->behind > 0;
    for (;; timeout_ms = lw_clock_left_ms(deadline_ms)) {
        if (reader->kafka == NULL)
            return resume(reader, timeout_ms, error);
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

void lw_reader_pass_markers(struct lw_reader *reader)
{
    if (reader->kafka == NULL)
        return;
    struct lw_reader_position *positions = reader->plan.positions;
    rd_kafka_topic_partition_list_t *list =
        rd_kafka_topic_partition_list_new((int)reader->plan.count);
    for (size_t i = 0; i < reader->plan.count; i++)
        rd_kafka_topic_partition_list_add(list, positions[i].topic, positions[i].partition);
    if (rd_kafka_position(reader->kafka, list) == RD_KAFKA_RESP_ERR_NO_ERROR)
        for (size_t i = 0; i < reader->plan.count; i++)
            if (list->elems[i].offset > positions[i].next_offset)
                advance(reader, &positions[i], list->elems[i].offset, 0);
    rd_kafka_topic_partition_list_destroy(list);
}

static void fail_silent(const struct lw_reader *reader, struct lw_error *error)
{
    const struct lw_reader_position *at = reader->plan.positions;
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
    *count = reader->plan.count;
    return reader->plan.positions;
}

void lw_reader_close(struct lw_reader *reader)
{
    if (reader == NULL)
        return;
    stop(reader);
    lw_arena_deinit(&reader->arena);
    free(reader);
}

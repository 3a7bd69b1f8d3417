/* A transport over Kafka. It reads only the partitions that hold this server's results. */
#include <stdlib.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/text.h"
#include "base/topic.h"
#include "client/real.h"
#include "decision/decision.h"
#include "game/contracts.h"
#include "kafka/admin.h"
#include "kafka/reader.h"
#include "kafka/writer.h"

enum {
    /* Below librdkafka's own limits, at which a send would wait. */
    QUEUED_MAX_RECORDS = 50000,
    QUEUED_MAX_BYTES = 64 * 1024 * 1024,
    LOOK_AGAIN_MS = 10000,
    SOURCES_MAX = 2 * LW_CONTRACT_COUNT,
};

/* The results of the workers that were found at one time, or all workers' answers. */
struct feed {
    struct lw_reader *reader;
    struct lw_reader_source sources[SOURCES_MAX];
    const struct lw_contract *workers[SOURCES_MAX];
    size_t count;
};

struct lw_client_kafka {
    struct lw_arena arena;
    const struct lw_settings *settings;
    const char *server_id;
    struct lw_writer *writer;
    const char *command_topics[LW_CONTRACT_COUNT], *result_topics[LW_CONTRACT_COUNT];
    bool is_read[LW_CONTRACT_COUNT];
    struct feed feeds[LW_CONTRACT_COUNT];
    size_t feed_count;
    struct feed answers; /* Its reader is NULL if the cluster gives us none. */
    bool has_unread;     /* Kafka took a command for a worker whose results are not read. */
    int64_t look_again_ms;
    uint32_t mailbox_recreations;
    size_t queued_records, queued_bytes;
};

struct lw_client_kafka *lw_client_kafka_open(const struct lw_settings *settings)
{
    struct lw_client_kafka *kafka = lw_calloc(1, sizeof *kafka);
    kafka->settings = settings;
    return kafka;
}

void lw_client_kafka_close(struct lw_client_kafka *kafka)
{
    if (kafka == NULL)
        return;
    lw_writer_close(kafka->writer);
    for (size_t i = 0; i < kafka->feed_count; i++)
        lw_reader_close(kafka->feeds[i].reader);
    lw_reader_close(kafka->answers.reader);
    lw_arena_deinit(&kafka->arena);
    free(kafka);
}

static void add_source(struct feed *feed, const struct lw_contract *worker, const char *topic,
                       int32_t partition)
{
    feed->workers[feed->count] = worker;
    feed->sources[feed->count++] = (struct lw_reader_source){.topic = topic,
                                                             .partitions = LW_PARTITIONS_ONE,
                                                             .partition = partition,
                                                             .from = LW_FROM_END,
                                                             .survives_recreation = true};
}

/* A network may run without some workers, but not without the mailbox. */
static bool plan_worker(const struct lw_client_kafka *kafka, struct feed *feed, rd_kafka_t *admin,
                        size_t index, struct lw_error *error)
{
    const struct lw_contract *worker = lw_contracts[index];
    const char *topic = kafka->result_topics[index];
    bool is_mailbox = worker == &lw_mailbox_contract;
    struct lw_topic_layout layout;
    if (!(is_mailbox ? lw_admin_require : lw_admin_layout)(admin, kafka->settings, topic, &layout,
                                                           error))
        return false;
    if (layout.partitions == 0)
        return true;
    int32_t ours = lw_topic_partition(lw_text_bytes(kafka->server_id), layout.partitions);
    int32_t everyones = lw_topic_partition(lw_text_bytes(LW_ALL_SERVERS), layout.partitions);
    add_source(feed, worker, topic, ours);
    if (everyones != ours && !is_mailbox)
        add_source(feed, worker, topic, everyones);
    return true;
}

static size_t index_of(const struct lw_contract *worker)
{
    size_t index = 0;
    while (lw_contracts[index] != worker)
        index++;
    return index;
}

/* Starts to read the results of each worker that has topics and is not read yet. */
static bool add_feed(struct lw_client_kafka *kafka, struct lw_error *error)
{
    struct feed *feed = &kafka->feeds[kafka->feed_count];
    feed->count = 0;
    rd_kafka_t *admin = lw_admin_open(kafka->settings, "lootworks-client", error);
    bool planned = admin != NULL;
    for (size_t i = 0; i < LW_CONTRACT_COUNT && planned; i++)
        planned = kafka->is_read[i] || plan_worker(kafka, feed, admin, i, error);
    if (admin != NULL)
        rd_kafka_destroy(admin);
    if (!planned || feed->count == 0)
        return planned;
    feed->reader = lw_reader_open_for(LW_READER_LASTING, kafka->settings, "lootworks-client",
                                      feed->sources, feed->count, error);
    if (feed->reader == NULL)
        return false;
    kafka->feed_count++;
    for (size_t i = 0; i < feed->count; i++)
        kafka->is_read[index_of(feed->workers[i])] = true;
    return true;
}

static void stop_reading_answers(struct lw_client_kafka *kafka, const char *cause)
{
    lw_log(LW_LOG_INFO, "Reads wait for a transaction until the next start. %s", cause);
    lw_reader_close(kafka->answers.reader);
    kafka->answers.reader = NULL;
}

static void read_answers(struct lw_client_kafka *kafka)
{
    struct feed *feed = &kafka->answers;
    for (size_t i = 0; i < LW_CONTRACT_COUNT; i++) {
        feed->workers[feed->count] = lw_contracts[i];
        feed->sources[feed->count++] = (struct lw_reader_source){
            .topic = lw_topic_name(&kafka->arena, kafka->settings->prefix, lw_contracts[i]->name,
                                   LW_TOPIC_ANSWERS),
            .partitions = LW_PARTITIONS_OF_KEY,
            .key = kafka->server_id,
            .from = LW_FROM_END,
            .optional = true};
    }
    struct lw_error error = {"The cluster has no answer topics that this user may read."};
    feed->reader = lw_reader_open_for(LW_READER_LASTING, kafka->settings, "lootworks-client",
                                      feed->sources, feed->count, &error);
    size_t count = 0;
    if (feed->reader != NULL)
        (void)lw_reader_positions(feed->reader, &count);
    if (count == 0)
        stop_reading_answers(kafka, error.text);
}

static bool reads_answers(void *context, const struct lw_contract *worker)
{
    const struct feed *feed = &((struct lw_client_kafka *)context)->answers;
    size_t count = 0;
    const struct lw_reader_position *positions =
        feed->reader != NULL ? lw_reader_positions(feed->reader, &count) : NULL;
    for (size_t i = 0; i < count; i++)
        if (feed->workers[positions[i].source] == worker)
            return true;
    return false;
}

/* The tag is the record's size. */
static void on_report(void *context, const struct lw_writer_report *report)
{
    struct lw_client_kafka *kafka = context;
    kafka->queued_records--;
    kafka->queued_bytes -= (uintptr_t)report->tag;
    if (report->failure != NULL)
        lw_log_outage("client-send", LW_LOG_WARNING,
                      "A command did not reach %s: %s. Requests are sent again; events are not.",
                      report->topic, report->failure);
    for (size_t i = 0; i < LW_CONTRACT_COUNT && report->failure == NULL; i++)
        kafka->has_unread |=
            !kafka->is_read[i] && lw_text_equal(report->topic, kafka->command_topics[i]);
}

static bool start(void *context, const char *server_id, struct lw_client_position *position,
                  struct lw_error *error)
{
    struct lw_client_kafka *kafka = context;
    LW_ASSERT(kafka->feed_count == 0 && position->offset < 0);
    kafka->server_id = lw_text_copy(&kafka->arena, server_id);
    for (size_t i = 0; i < LW_CONTRACT_COUNT; i++) {
        const char *prefix = kafka->settings->prefix, *worker = lw_contracts[i]->name;
        kafka->command_topics[i] = lw_topic_name(&kafka->arena, prefix, worker, LW_TOPIC_COMMANDS);
        kafka->result_topics[i] = lw_topic_name(&kafka->arena, prefix, worker, LW_TOPIC_RESULTS);
    }
    if (!add_feed(kafka, error))
        return false;
    read_answers(kafka);

    struct lw_writer_options options = {.client_id = "lootworks-client",
                                        .sends_at_once = true,
                                        .on_report = on_report,
                                        .context = kafka};
    kafka->writer = lw_writer_open(kafka->settings, &options, error);
    if (kafka->writer == NULL)
        return false;
    /* A topic that is missing is logged when a command for it is lost. */
    struct lw_error missing;
    for (size_t i = 0; i < LW_CONTRACT_COUNT; i++)
        (void)lw_writer_prepare(kafka->writer, kafka->command_topics[i], &missing);
    return true;
}

static bool send_command(void *context, const struct lw_contract *worker, const char *subject,
                         struct lw_bytes command)
{
    struct lw_client_kafka *kafka = context;
    if (kafka->queued_records >= QUEUED_MAX_RECORDS || kafka->queued_bytes >= QUEUED_MAX_BYTES)
        return false;
    int32_t named = lw_topic_named_partition(lw_text_bytes(subject));
    struct lw_writer_record record = {
        .topic = kafka->command_topics[index_of(worker)],
        .key = lw_text_bytes(subject),
        .value = command,
        .tag = (void *)(uintptr_t)command.size,
        .to_partition = named >= 0,
        .partition = named,
    };
    kafka->queued_records++;
    kafka->queued_bytes += command.size;
    /* One that Kafka refuses counts as lost, so that it does not hold up other workers'. */
    struct lw_error error;
    if (!lw_writer_send(kafka->writer, &record, &error))
        on_report(kafka, &(struct lw_writer_report){
                             .tag = record.tag, .topic = record.topic, .failure = error.text});
    return true;
}

/* This waits for Kafka, but only just after Kafka has taken a command for a worker that is new. */
static void read_new_workers(struct lw_client_kafka *kafka)
{
    if (!kafka->has_unread || lw_clock_monotonic_ms() < kafka->look_again_ms)
        return;
    struct lw_error error;
    if (!add_feed(kafka, &error))
        lw_log_outage("client-receive", LW_LOG_ERROR, "%s", error.text);
    kafka->has_unread = false;
    kafka->look_again_ms = lw_clock_monotonic_ms() + LOOK_AGAIN_MS;
}

static enum lw_reader_status read_feed(const struct feed *feed, struct lw_client_record *record,
                                       struct lw_error *error)
{
    struct lw_reader_record read;
    enum lw_reader_status status = lw_reader_next(feed->reader, 0, &read, error);
    if (status == LW_READER_RECORD)
        *record = (struct lw_client_record){feed->workers[read.source], read.key, read.value,
                                            read.partition, read.offset};
    return status;
}

static bool receive(void *context, struct lw_client_record *record)
{
    struct lw_client_kafka *kafka = context;
    lw_writer_poll(kafka->writer, 0);
    read_new_workers(kafka);
    size_t count;
    LW_ASSERT(kafka->feeds[0].workers[0] == &lw_mailbox_contract);
    uint32_t recreations = lw_reader_positions(kafka->feeds[0].reader, &count)[0].recreations;
    if (recreations != kafka->mailbox_recreations) {
        kafka->mailbox_recreations = recreations;
        *record = (struct lw_client_record){.worker = &lw_mailbox_contract, .offset = -1};
        return true;
    }
    struct lw_error error;
    for (const struct feed *feed = kafka->feeds; feed < kafka->feeds + kafka->feed_count; feed++) {
        enum lw_reader_status status = read_feed(feed, record, &error);
        if (status == LW_READER_FAILED)
            lw_log_outage("client-receive", LW_LOG_ERROR, "%s", error.text);
        if (status == LW_READER_RECORD)
            return true;
    }
    if (kafka->answers.reader == NULL)
        return false;
    enum lw_reader_status status = read_feed(&kafka->answers, record, &error);
    if (status == LW_READER_FAILED)
        stop_reading_answers(kafka, error.text);
    return status == LW_READER_RECORD;
}

struct lw_client_transport lw_client_kafka_transport(struct lw_client_kafka *kafka)
{
    return (struct lw_client_transport){kafka, start, send_command, receive, reads_answers};
}

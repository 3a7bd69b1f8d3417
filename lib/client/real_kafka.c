/* A transport over Kafka. It reads only the partitions that hold this server's results. */
#include <stdlib.h>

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
    SOURCES_MAX = 2 * LW_CONTRACT_COUNT,
};

struct lw_client_kafka {
    struct lw_arena arena;
    const struct lw_settings *settings;
    struct lw_reader *reader;
    struct lw_writer *writer;
    const char *command_topics[LW_CONTRACT_COUNT];
    struct lw_reader_source sources[SOURCES_MAX]; /* The mailbox's is the first. */
    const struct lw_contract *source_workers[SOURCES_MAX];
    size_t source_count;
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
    lw_reader_close(kafka->reader);
    lw_arena_deinit(&kafka->arena);
    free(kafka);
}

static void add_source(struct lw_client_kafka *kafka, const struct lw_contract *worker,
                       const char *topic, int32_t partition)
{
    kafka->source_workers[kafka->source_count] = worker;
    kafka->sources[kafka->source_count++] =
        (struct lw_reader_source){.topic = topic,
                                  .partitions = LW_PARTITIONS_ONE,
                                  .partition = partition,
                                  .from = LW_FROM_END};
}

/* A network may run without some workers, but not without the mailbox. */
static bool plan_worker(struct lw_client_kafka *kafka, rd_kafka_t *admin,
                        const struct lw_contract *worker, const char *server_id,
                        struct lw_error *error)
{
    const struct lw_settings *settings = kafka->settings;
    const char *topic =
        lw_topic_name(&kafka->arena, settings->prefix, worker->name, LW_TOPIC_RESULTS);
    bool is_mailbox = worker == &lw_mailbox_contract;
    struct lw_topic_layout layout;
    if (!(is_mailbox ? lw_admin_require : lw_admin_layout)(admin, settings, topic, &layout, error))
        return false;
    if (layout.partitions == 0)
        return true;
    int32_t ours = lw_topic_partition(lw_text_bytes(server_id), layout.partitions);
    int32_t everyones = lw_topic_partition(lw_text_bytes(LW_ALL_SERVERS), layout.partitions);
    add_source(kafka, worker, topic, ours);
    if (everyones != ours && !is_mailbox)
        add_source(kafka, worker, topic, everyones);
    return true;
}

static bool plan(struct lw_client_kafka *kafka, const char *server_id, struct lw_error *error)
{
    LW_ASSERT(lw_contracts[0] == &lw_mailbox_contract);
    rd_kafka_t *admin = lw_admin_open(kafka->settings, "lootworks-client", error);
    bool planned = admin != NULL;
    for (size_t i = 0; i < LW_CONTRACT_COUNT && planned; i++) {
        kafka->command_topics[i] = lw_topic_name(&kafka->arena, kafka->settings->prefix,
                                                 lw_contracts[i]->name, LW_TOPIC_COMMANDS);
        planned = plan_worker(kafka, admin, lw_contracts[i], server_id, error);
    }
    if (admin != NULL)
        rd_kafka_destroy(admin);
    return planned;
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
}

static bool start(void *context, const char *server_id, struct lw_client_position *position,
                  struct lw_error *error)
{
    struct lw_client_kafka *kafka = context;
    LW_ASSERT(kafka->source_count == 0);
    if (!plan(kafka, server_id, error))
        return false;
    struct lw_reader_source *mailbox = &kafka->sources[0];
    if (position->offset >= 0 && position->partition == mailbox->partition) {
        mailbox->from = LW_FROM_OFFSET;
        mailbox->at = position->offset;
    }
    kafka->reader = lw_reader_open(kafka->settings, "lootworks-client", kafka->sources,
                                   kafka->source_count, error);
    if (kafka->reader == NULL)
        return false;
    size_t count;
    *position = (struct lw_client_position){
        mailbox->partition, lw_reader_positions(kafka->reader, &count)[0].next_offset};

    struct lw_writer_options options = {
        .client_id = "lootworks-client", .on_report = on_report, .context = kafka};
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
    size_t index = 0;
    while (lw_contracts[index] != worker)
        index++;
    int32_t named = lw_topic_named_partition(lw_text_bytes(subject));
    struct lw_writer_record record = {
        .topic = kafka->command_topics[index],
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

static bool receive(void *context, struct lw_client_record *record)
{
    struct lw_client_kafka *kafka = context;
    lw_writer_poll(kafka->writer, 0);
    struct lw_reader_record read;
    struct lw_error error;
    enum lw_reader_status status = lw_reader_next(kafka->reader, 0, &read, &error);
    if (status == LW_READER_FAILED)
        lw_log_outage("client-receive", LW_LOG_ERROR, "%s", error.text);
    if (status != LW_READER_RECORD)
        return false;
    *record = (struct lw_client_record){kafka->source_workers[read.source], read.key, read.value,
                                        read.partition, read.offset};
    return true;
}

struct lw_client_transport lw_client_kafka_transport(struct lw_client_kafka *kafka)
{
    return (struct lw_client_transport){kafka, start, send_command, receive};
}

/* An idempotent producer that accounts for every record it accepts. */
#include "kafka/writer.h"

#include <stdlib.h>

#include "base/checked.h"
#include "base/clock.h"
#include "kafka/admin.h"

enum {
    POLL_MS = 100,
    HASTEN_TRIES = 50,
    TRANSACTION_TIMEOUT_MS = 5 * 60 * 1000,
};

struct lw_writer {
    const struct lw_settings *settings;
    struct lw_writer_options options;
    rd_kafka_t *kafka;
    bool reached_broker;
    bool failed; /* Since the last flush. */
    struct lw_error first_failure;
};

static void on_delivery(rd_kafka_t *kafka, const rd_kafka_message_t *message, void *context)
{
    struct lw_writer *writer = context;
    struct lw_writer_report report = {
        .tag = message->_private,
        .topic = rd_kafka_topic_name(message->rkt),
        .partition = message->partition,
        .offset = message->offset,
        .timestamp_ms = rd_kafka_message_timestamp(message, NULL),
    };
    struct lw_error error;
    if (message->err != RD_KAFKA_RESP_ERR_NO_ERROR) {
        /* A fatal error purges the queue, and "purged" would not say why. */
        rd_kafka_resp_err_t fatal = rd_kafka_fatal_error(kafka, error.text, sizeof error.text);
        lw_kafka_fail(&error, writer->settings,
                      fatal != RD_KAFKA_RESP_ERR_NO_ERROR ? fatal : message->err, "write to %s",
                      report.topic);
        report.failure = error.text;
        if (!writer->failed)
            writer->first_failure = error;
        writer->failed = true;
    }
    if (writer->options.on_report != NULL)
        writer->options.on_report(writer->options.context, &report);
}

static rd_kafka_t *open_producer(struct lw_writer *writer, struct lw_error *error)
{
    const struct lw_settings *settings = writer->settings;
    rd_kafka_conf_t *conf =
        lw_kafka_conf_new(settings, RD_KAFKA_PRODUCER, writer->options.client_id, error);
    if (conf == NULL)
        return NULL;
    int64_t timeout_ms = writer->options.delivery_timeout_ms;
    timeout_ms = timeout_ms > 0 ? timeout_ms : settings->connect_timeout_ms;
    lw_kafka_conf_set_number(conf, "message.timeout.ms", timeout_ms);
    if (writer->options.transactional_id != NULL) {
        lw_kafka_conf_set(conf, "transactional.id", writer->options.transactional_id);
        lw_kafka_conf_set_number(conf, "transaction.timeout.ms",
                                 LW_MAX(timeout_ms, (int64_t)TRANSACTION_TIMEOUT_MS));
    }
    lw_kafka_conf_prefer(conf, settings, "linger.ms", writer->options.sends_at_once ? "0" : "1");
    /* Otherwise the producer's id is only asked for half a second after the start. */
    lw_kafka_conf_prefer(conf, settings, "enable.sparse.connections", "false");
    rd_kafka_conf_set_dr_msg_cb(conf, on_delivery);
    rd_kafka_conf_set_opaque(conf, writer);
    return lw_kafka_open(RD_KAFKA_PRODUCER, conf, error);
}

/* Takes the failure, which may be NULL. If there is none, it begins the next transaction. */
static bool begin_after(struct lw_writer *writer, rd_kafka_error_t *failure, const char *action,
                        struct lw_error *error)
{
    if (failure == NULL)
        failure = rd_kafka_begin_transaction(writer->kafka);
    if (failure == NULL)
        return true;
    lw_kafka_fail(error, writer->settings, rd_kafka_error_code(failure), "%s as %s", action,
                  writer->options.transactional_id);
    rd_kafka_error_destroy(failure);
    return false;
}

static bool start_transactions(struct lw_writer *writer, struct lw_error *error)
{
    /* A new cluster first has to create its transaction log. */
    int wait_ms = (int)(3 * writer->settings->connect_timeout_ms);
    return begin_after(writer, rd_kafka_init_transactions(writer->kafka, wait_ms),
                       "start a transaction", error);
}

struct lw_writer *lw_writer_open(const struct lw_settings *settings,
                                 const struct lw_writer_options *options, struct lw_error *error)
{
    struct lw_writer *writer = lw_calloc(1, sizeof *writer);
    writer->settings = settings;
    writer->options = *options;
    writer->options.client_id = lw_strdup(options->client_id ? options->client_id : "lootworks");
    writer->kafka = open_producer(writer, error);
    if (writer->kafka != NULL &&
        (options->transactional_id == NULL || start_transactions(writer, error)))
        return writer;
    lw_writer_close(writer);
    return NULL;
}

/*
 * librdkafka asks for the producer's id when metadata arrives while a real broker is connected, and
 * otherwise only every half second. The first metadata comes over the bootstrap connection, so this
 * asks again until a real broker answers.
 */
static void hasten_producer_id(struct lw_writer *writer)
{
    for (int tries = 0; !writer->reached_broker && tries < HASTEN_TRIES; tries++) {
        const struct rd_kafka_metadata *metadata;
        if (rd_kafka_metadata(writer->kafka, 0, NULL, &metadata, POLL_MS) !=
            RD_KAFKA_RESP_ERR_NO_ERROR)
            return;
        writer->reached_broker = metadata->orig_broker_id >= 0;
        rd_kafka_metadata_destroy(metadata);
        if (!writer->reached_broker)
            lw_clock_sleep_ms(2);
    }
}

bool lw_writer_prepare(struct lw_writer *writer, const char *topic, struct lw_error *error)
{
    struct lw_topic_layout layout;
    if (!lw_admin_require(writer->kafka, writer->settings, topic, &layout, error))
        return false;
    hasten_producer_id(writer);
    return true;
}

static rd_kafka_resp_err_t produce(struct lw_writer *writer, const struct lw_writer_record *record)
{
    int32_t partition = record->to_partition ? record->partition : RD_KAFKA_PARTITION_UA;
    return rd_kafka_producev(
        writer->kafka, RD_KAFKA_V_TOPIC(record->topic), RD_KAFKA_V_PARTITION(partition),
        RD_KAFKA_V_KEY(record->key.data, record->key.size),
        RD_KAFKA_V_VALUE((void *)record->value.data, record->value.size),
        RD_KAFKA_V_TIMESTAMP(record->timestamp_ms), RD_KAFKA_V_MSGFLAGS(RD_KAFKA_MSG_F_COPY),
        RD_KAFKA_V_OPAQUE(record->tag), RD_KAFKA_V_END);
}

/* After a fatal error a producer refuses everything, and a game server must outlive that. */
static bool replace_producer(struct lw_writer *writer, struct lw_error *error)
{
    rd_kafka_t *fresh = open_producer(writer, error);
    if (fresh == NULL)
        return false;
    rd_kafka_t *broken = writer->kafka;
    writer->kafka = fresh;
    (void)rd_kafka_purge(broken, RD_KAFKA_PURGE_F_QUEUE | RD_KAFKA_PURGE_F_INFLIGHT);
    (void)rd_kafka_flush(broken, (int)writer->settings->connect_timeout_ms);
    rd_kafka_destroy(broken);
    return true;
}

bool lw_writer_send(struct lw_writer *writer, const struct lw_writer_record *record,
                    struct lw_error *error)
{
    rd_kafka_resp_err_t code;
    /* The queue drains at the latest when its records time out. */
    while ((code = produce(writer, record)) == RD_KAFKA_RESP_ERR__QUEUE_FULL &&
           rd_kafka_outq_len(writer->kafka) > 0)
        lw_writer_poll(writer, POLL_MS);
    if (code == RD_KAFKA_RESP_ERR__FATAL && writer->options.transactional_id == NULL) {
        if (!replace_producer(writer, error))
            return false;
        code = produce(writer, record);
    }
    return code == RD_KAFKA_RESP_ERR_NO_ERROR ||
           lw_kafka_fail(error, writer->settings, code, "write to %s", record->topic);
}

void lw_writer_poll(struct lw_writer *writer, int timeout_ms)
{
    (void)rd_kafka_poll(writer->kafka, timeout_ms);
}

bool lw_writer_flush(struct lw_writer *writer, struct lw_error *error)
{
    while (rd_kafka_outq_len(writer->kafka) > 0)
        (void)rd_kafka_flush(writer->kafka, POLL_MS);
    if (!writer->failed)
        return true;
    *error = writer->first_failure;
    writer->failed = false;
    return false;
}

bool lw_writer_commit(struct lw_writer *writer, struct lw_error *error)
{
    return lw_writer_flush(writer, error) &&
           begin_after(writer, rd_kafka_commit_transaction(writer->kafka, -1),
                       "commit a transaction", error);
}

void lw_writer_close(struct lw_writer *writer)
{
    if (writer == NULL)
        return;
    if (writer->kafka != NULL) {
        writer->options.on_report = NULL;
        (void)rd_kafka_purge(writer->kafka, RD_KAFKA_PURGE_F_QUEUE | RD_KAFKA_PURGE_F_INFLIGHT);
        (void)rd_kafka_poll(writer->kafka, 0);
        rd_kafka_destroy(writer->kafka);
    }
    free((char *)writer->options.client_id);
    free(writer);
}

/*
 * A producer is never reused after an error. Its successor has the same transactional id, so Kafka
 * ends what it left open and refuses whatever of it is still in the network.
 */
#include "kafka/broker_producer.h"

#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/text.h"
#include "kafka/admin.h"
#include "kafka/tuning.h"

enum {
    /* Short enough that the loop goes on serving the group and the health pages. */
    START_WAIT_MS = 2000
};

struct lw_producer_topic {
    enum lw_topic_kind kind;
    const char *worker;
    rd_kafka_topic_t *handle;
};

static void on_delivery(rd_kafka_t *kafka, const rd_kafka_message_t *message, void *opaque)
{
    (void)kafka;
    struct lw_producer *producer = opaque;
    struct lw_position *position = message->_private;
    if (message->err != RD_KAFKA_RESP_ERR_NO_ERROR)
        producer->undelivered = message->err;
    else if (position != NULL)
        position->state_offset = message->offset;
}

static int on_close_socket(int socket, void *opaque)
{
    struct lw_producer *producer = opaque;
    atomic_fetch_add(&producer->closed_sockets, 1);
    return close(socket);
}

static bool open_handle(struct lw_producer *producer, struct lw_error *error)
{
    const struct lw_settings *settings = producer->settings;
    rd_kafka_conf_t *conf =
        lw_kafka_conf_new(settings, RD_KAFKA_PRODUCER, settings->instance, error);
    if (conf == NULL)
        return false;
    lw_kafka_conf_set(conf, "transactional.id",
                      lw_text_format(&producer->arena, "%s.%s.%s", settings->prefix,
                                     producer->worker, settings->instance));
    lw_kafka_conf_set_number(conf, "transaction.timeout.ms", settings->transaction_timeout_ms);
    lw_kafka_tune_producer(conf, settings);
    rd_kafka_conf_set_opaque(conf, producer);
    rd_kafka_conf_set_dr_msg_cb(conf, on_delivery);
    rd_kafka_conf_set_closesocket_cb(conf, on_close_socket);
    producer->kafka = lw_kafka_open(RD_KAFKA_PRODUCER, conf, error);
    return producer->kafka != NULL;
}

void lw_producer_stop(struct lw_producer *producer)
{
    for (size_t i = 0; i < producer->topic_count; i++)
        rd_kafka_topic_destroy(producer->topics[i].handle);
    if (producer->kafka != NULL)
        rd_kafka_destroy(producer->kafka);
    lw_arena_deinit(&producer->arena);
    producer->kafka = NULL;
    producer->topics = NULL;
    producer->topic_count = 0;
    producer->ready = false;
}

/* Takes the failure, which may be NULL. */
static bool passed(const struct lw_producer *producer, rd_kafka_error_t *failure,
                   const char *action, struct lw_error *error)
{
    if (failure == NULL)
        return true;
    rd_kafka_resp_err_t code = rd_kafka_error_code(failure);
    if (code == RD_KAFKA_RESP_ERR__FENCED)
        lw_error_set(error,
                     "Kafka refused to %s: it took too long, or another process of this worker is "
                     "also named '%s' (see the setting 'instance')",
                     action, producer->settings->instance);
    else if (code == RD_KAFKA_RESP_ERR__TIMED_OUT)
        lw_kafka_fail(error, producer->settings, code, "%s", action);
    else
        lw_error_set(error, "Kafka at %s: cannot %s: %s", producer->settings->brokers, action,
                     rd_kafka_error_string(failure));
    rd_kafka_error_destroy(failure);
    return false;
}

bool lw_producer_start(struct lw_producer *producer, struct lw_error *error)
{
    if (producer->ready)
        return true;
    if (producer->kafka == NULL && !open_handle(producer, error))
        return false;
    rd_kafka_error_t *failure = rd_kafka_init_transactions(producer->kafka, START_WAIT_MS);
    bool hopeless = failure != NULL && !rd_kafka_error_is_retriable(failure);
    producer->ready = passed(producer, failure, "start transactions", error);
    rd_kafka_poll(producer->kafka, 0);
    if (hopeless)
        lw_producer_stop(producer);
    return producer->ready;
}

/* Asks for a new topic's layout at once, which librdkafka before 2.10.1 leaves for a second. */
static rd_kafka_topic_t *topic_of(struct lw_producer *producer, const struct lw_output *output,
                                  struct lw_error *error)
{
    for (size_t i = 0; i < producer->topic_count; i++) {
        const struct lw_producer_topic *topic = &producer->topics[i];
        if (topic->kind == output->topic &&
            (topic->worker == output->worker || lw_text_equal(topic->worker, output->worker)))
            return topic->handle;
    }
    const char *name =
        lw_topic_name(&producer->arena, producer->settings->prefix, output->worker, output->topic);
    rd_kafka_topic_t *handle = rd_kafka_topic_new(producer->kafka, name, NULL);
    if (handle == NULL) {
        lw_kafka_fail(error, producer->settings, rd_kafka_last_error(), "write to %s", name);
        return NULL;
    }
    /* A worker's name is static. */
    LW_APPEND(&producer->arena, producer->topics, producer->topic_count,
              {output->topic, output->worker, handle});
    struct lw_topic_layout layout;
    return lw_admin_require(producer->kafka, producer->settings, name, &layout, error) ? handle
                                                                                       : NULL;
}

static bool send_offsets(struct lw_producer *producer,
                         const rd_kafka_consumer_group_metadata_t *fence,
                         const struct lw_position *positions, size_t count, struct lw_error *error)
{
    LW_ASSERT(count > 0); /* An empty list would not be fenced. */
    rd_kafka_topic_partition_list_t *offsets = rd_kafka_topic_partition_list_new((int)count);
    for (size_t i = 0; i < count; i++) {
        LW_ASSERT(positions[i].input_offset >= 0); /* Nor would such an offset. */
        rd_kafka_topic_partition_list_add(offsets, producer->commands_topic, positions[i].partition)
            ->offset = positions[i].input_offset;
    }
    rd_kafka_error_t *failure = rd_kafka_send_offsets_to_transaction(
        producer->kafka, offsets, fence, (int)producer->settings->transaction_timeout_ms);
    rd_kafka_topic_partition_list_destroy(offsets);
    return passed(producer, failure, "record the batch's offsets", error);
}

static struct lw_position *position_of(const struct lw_output *output,
                                       struct lw_position *positions, size_t count)
{
    for (size_t i = 0; i < count && output->topic == LW_TOPIC_STATE; i++)
        if (positions[i].partition == output->partition)
            return &positions[i];
    return NULL;
}

/* Values are not copied: the caller keeps them until the commit has ended, or the producer. */
static bool send_records(struct lw_producer *producer, struct lw_outputs outputs,
                         struct lw_position *positions, size_t count, struct lw_error *error)
{
    for (const struct lw_output *output = outputs.items; output < outputs.items + outputs.count;
         output++) {
        rd_kafka_topic_t *topic = topic_of(producer, output, error);
        if (topic == NULL)
            return false;
        int32_t partition =
            output->partition == LW_BY_KEY ? RD_KAFKA_PARTITION_UA : output->partition;
        if (rd_kafka_produce(topic, partition, 0, (void *)output->value.data, output->value.size,
                             output->key.data, output->key.size,
                             position_of(output, positions, count)) != 0)
            return lw_kafka_fail(error, producer->settings, rd_kafka_last_error(), "write to %s",
                                 rd_kafka_topic_name(topic));
    }
    return true;
}

static bool all_delivered(const struct lw_producer *producer, const struct lw_position *positions,
                          size_t count, struct lw_error *error)
{
    if (producer->undelivered != RD_KAFKA_RESP_ERR_NO_ERROR)
        return lw_kafka_fail(error, producer->settings, producer->undelivered, "write the batch");
    for (size_t i = 0; i < count; i++)
        if (positions[i].state_offset < 0)
            return lw_error_set(error, "Kafka did not say where it put partition %d's state",
                                positions[i].partition);
    return true;
}

bool lw_producer_commit(struct lw_producer *producer,
                        const rd_kafka_consumer_group_metadata_t *fence, struct lw_outputs outputs,
                        struct lw_position *positions, size_t count, struct lw_error *error)
{
    if (!lw_producer_start(producer, error))
        return false;
    unsigned closed_sockets = atomic_load(&producer->closed_sockets);
    producer->undelivered = RD_KAFKA_RESP_ERR_NO_ERROR;
    rd_kafka_t *kafka = producer->kafka;
    int timeout_ms = (int)producer->settings->transaction_timeout_ms;
    /* Offsets go first: a record would meet the last transaction's markers, and back off 20 ms. */
    bool committed =
        passed(producer, rd_kafka_begin_transaction(kafka), "begin a transaction", error) &&
        send_offsets(producer, fence, positions, count, error) &&
        send_records(producer, outputs, positions, count, error) &&
        passed(producer, rd_kafka_commit_transaction(kafka, timeout_ms), "commit the batch",
               error) &&
        all_delivered(producer, positions, count, error);
    /*
     * A request is only ever sent twice over a new connection. The first copy of such a commit
     * could still arrive, and end the next transaction half-way (KAFKA-17754), unless the epoch
     * moves on.
     */
    if (!committed || atomic_load(&producer->closed_sockets) != closed_sockets)
        lw_producer_stop(producer);
    return committed;
}

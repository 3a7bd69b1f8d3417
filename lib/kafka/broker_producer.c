/*
 * A producer is never reused after an error. Its replacement has the same transactional id, so
 * Kafka ends the old producer's open transaction and rejects its requests that are still in flight.
 *
 * A commit that has been sent must not end that way. A coordinator that dies with the commit in its
 * own log alone, and restarts before Kafka has replaced it, commits the partitions that it reaches.
 * If its successor then aborts the rest, the transaction is torn. So a commit is repeated for the
 * whole time-out, which outlasts a fail-over, and the steps before it get only half of that.
 */
#include "kafka/broker_producer.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/checked.h"
#include "base/clock.h"
#include "base/log.h"
#include "base/text.h"
#include "kafka/admin.h"
#include "kafka/timed_call.h"
#include "kafka/tuning.h"

enum {
    /* Short enough that the loop goes on serving the group and the health pages. */
    START_WAIT_MS = 2000,
    /* Past its own time-out, so that librdkafka's error comes first where it has one. */
    OFFSETS_GRACE_MS = 1000,
    OFFSETS_HASTY_MS = 1000,
    PATIENCE_MIN_MS = 10000,
    RUN_MAX_RECORDS = 128,
};

struct topic {
    enum lw_topic_kind kind;
    const char *worker;
    rd_kafka_topic_t *handle;
    /* Records for one partition, or all by key, which librdkafka takes more cheaply together. */
    rd_kafka_message_t *run;
    int run_count;
    int32_t run_partition;
};

/* It borrows nothing, since a call that is stuck may keep it past the producer's end. */
struct lw_producer_handle {
    rd_kafka_t *kafka;
    bool ready;
    struct lw_arena arena;
    struct topic *topics;
    size_t topic_count;
    rd_kafka_resp_err_t undelivered;
    atomic_uint closed_sockets;
    unsigned closed_at_last_offsets; /* That count, when the last call with offsets began. */
};

/* For the steps before the commit. A time-out that is too short for a fail-over is not shared. */
static int patience_ms(const struct lw_settings *settings)
{
    int64_t timeout_ms = settings->transaction_timeout_ms;
    return (int)LW_MIN(timeout_ms, LW_MAX(timeout_ms / 2, (int64_t)PATIENCE_MIN_MS));
}

static void on_delivery(rd_kafka_t *kafka, const rd_kafka_message_t *message, void *opaque)
{
    (void)kafka;
    struct lw_producer_handle *handle = opaque;
    struct lw_position *position = message->_private;
    if (message->err != RD_KAFKA_RESP_ERR_NO_ERROR) {
        handle->undelivered = message->err;
    } else if (position != NULL && message->key_len == strlen(LW_TICK_KEY) &&
               memcmp(message->key, LW_TICK_KEY, message->key_len) == 0) {
        position->tick_offset = message->offset;
        position->tick_at_ms = rd_kafka_message_timestamp(message, NULL);
    } else if (position != NULL) {
        if (position->state_offset < 0)
            position->first_state_offset = message->offset;
        position->state_offset = message->offset;
    }
}

static int on_close_socket(int socket, void *opaque)
{
    struct lw_producer_handle *handle = opaque;
    atomic_fetch_add(&handle->closed_sockets, 1);
    return close(socket);
}

static void close_handle(struct lw_producer_handle *handle)
{
    for (size_t i = 0; i < handle->topic_count; i++)
        rd_kafka_topic_destroy(handle->topics[i].handle);
    if (handle->kafka != NULL)
        rd_kafka_destroy(handle->kafka);
    lw_arena_deinit(&handle->arena);
    free(handle);
}

static struct lw_producer_handle *open_handle(const struct lw_producer *producer,
                                              struct lw_error *error)
{
    const struct lw_settings *settings = producer->settings;
    rd_kafka_conf_t *conf =
        lw_kafka_conf_new(settings, RD_KAFKA_PRODUCER, settings->instance, error);
    if (conf == NULL)
        return NULL;
    struct lw_producer_handle *handle = lw_calloc(1, sizeof *handle);
    lw_kafka_conf_set(conf, "transactional.id",
                      lw_text_format(&handle->arena, "%s.%s.%s", settings->prefix, producer->worker,
                                     settings->instance));
    lw_kafka_conf_set_number(conf, "transaction.timeout.ms", settings->transaction_timeout_ms);
    /* Before the steps give up, so that a request to a silent broker is tried on its successor. */
    lw_kafka_conf_prefer(
        conf, settings, "socket.timeout.ms",
        lw_text_format(&handle->arena, "%d", LW_MIN(patience_ms(settings), PATIENCE_MIN_MS) - 100));
    lw_kafka_tune_producer(conf, settings);
    rd_kafka_conf_set_opaque(conf, handle);
    rd_kafka_conf_set_dr_msg_cb(conf, on_delivery);
    rd_kafka_conf_set_closesocket_cb(conf, on_close_socket);
    handle->kafka = lw_kafka_open(RD_KAFKA_PRODUCER, conf, error);
    if (handle->kafka != NULL)
        return handle;
    close_handle(handle);
    return NULL;
}

void lw_producer_stop(struct lw_producer *producer)
{
    if (producer->handle != NULL)
        close_handle(producer->handle);
    producer->handle = NULL;
}

void lw_producer_serve(struct lw_producer *producer)
{
    if (producer->handle != NULL)
        rd_kafka_poll(producer->handle->kafka, 0);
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
    if (producer->handle == NULL && (producer->handle = open_handle(producer, error)) == NULL)
        return false;
    struct lw_producer_handle *handle = producer->handle;
    if (handle->ready)
        return true;
    rd_kafka_error_t *failure = rd_kafka_init_transactions(handle->kafka, START_WAIT_MS);
    bool hopeless = failure != NULL && !rd_kafka_error_is_retriable(failure);
    bool ready = handle->ready = passed(producer, failure, "start transactions", error);
    lw_producer_serve(producer);
    if (hopeless)
        lw_producer_stop(producer);
    return ready;
}

/* Looks a new topic up at once, so that a missing one fails the batch with its name. */
static struct topic *topic_of(struct lw_producer *producer, const struct lw_output *output,
                              struct lw_error *error)
{
    struct lw_producer_handle *handle = producer->handle;
    for (size_t i = 0; i < handle->topic_count; i++) {
        struct topic *known = &handle->topics[i];
        if (known->kind == output->topic &&
            (known->worker == output->worker || lw_text_equal(known->worker, output->worker)))
            return known;
    }
    const char *name =
        lw_topic_name(&handle->arena, producer->settings->prefix, output->worker, output->topic);
    rd_kafka_topic_t *topic = rd_kafka_topic_new(handle->kafka, name, NULL);
    if (topic == NULL) {
        lw_kafka_fail(error, producer->settings, rd_kafka_last_error(), "write to %s", name);
        return NULL;
    }
    /* A worker's name is static. */
    LW_APPEND(&handle->arena, handle->topics, handle->topic_count,
              {output->topic, output->worker, topic,
               .run = LW_ALLOC(&handle->arena, rd_kafka_message_t, RUN_MAX_RECORDS)});
    struct lw_topic_layout layout;
    return lw_admin_require(handle->kafka, producer->settings, name, &layout, error)
               ? &handle->topics[handle->topic_count - 1]
               : NULL;
}

/* It owns all but the handle, and that too once it is left behind. */
struct offsets_call {
    struct lw_producer_handle *handle;
    rd_kafka_topic_partition_list_t *offsets;
    rd_kafka_consumer_group_metadata_t *fence;
    int timeout_ms;
    bool is_patient; /* The last call timed out, and Kafka may merely be slow. */
    rd_kafka_error_t *failure;
};

static void call_with_offsets(void *context)
{
    struct offsets_call *call = context;
    call->failure = rd_kafka_send_offsets_to_transaction(call->handle->kafka, call->offsets,
                                                         call->fence, call->timeout_ms);
    rd_kafka_topic_partition_list_destroy(call->offsets);
    rd_kafka_consumer_group_metadata_destroy(call->fence);
}

static void end_late_call(void *context)
{
    struct offsets_call *call = context;
    if (call->failure != NULL)
        rd_kafka_error_destroy(call->failure);
    close_handle(call->handle);
    free(call);
}

static rd_kafka_consumer_group_metadata_t *
copy_fence(const rd_kafka_consumer_group_metadata_t *fence)
{
    void *bytes;
    size_t size;
    rd_kafka_consumer_group_metadata_t *copy;
    LW_ASSERT(rd_kafka_consumer_group_metadata_write(fence, &bytes, &size) == NULL);
    LW_ASSERT(rd_kafka_consumer_group_metadata_read(&copy, bytes, size) == NULL);
    rd_kafka_mem_free(NULL, bytes);
    return copy;
}

/*
 * While the group's coordinator is away, librdkafka waits for it whatever the time-out. It looks
 * for a successor only when some broker comes or goes, and a dead one does neither. So after a lost
 * connection the wait is short, and a new producer looks again.
 */
static bool give_up_on_offsets(void *context, int64_t waited_ms)
{
    const struct offsets_call *call = context;
    bool lost_a_connection =
        atomic_load(&call->handle->closed_sockets) != call->handle->closed_at_last_offsets;
    return waited_ms >= (lost_a_connection && !call->is_patient
                             ? OFFSETS_HASTY_MS
                             : call->timeout_ms + OFFSETS_GRACE_MS);
}

static bool send_offsets(struct lw_producer *producer,
                         const rd_kafka_consumer_group_metadata_t *fence,
                         const struct lw_position *positions, size_t count, struct lw_error *error)
{
    static const char ACTION[] = "record the batch's offsets";
    LW_ASSERT(count > 0); /* An empty list would not be fenced. */
    rd_kafka_topic_partition_list_t *offsets = rd_kafka_topic_partition_list_new((int)count);
    for (size_t i = 0; i < count; i++) {
        LW_ASSERT(positions[i].input_offset >= 0); /* Nor would such an offset. */
        rd_kafka_topic_partition_t *entry = rd_kafka_topic_partition_list_add(
            offsets, producer->commands_topic, positions[i].partition);
        entry->offset = positions[i].input_offset;
        entry->metadata = rd_kafka_mem_malloc(NULL, LW_LINEAGE_DIGITS + 1);
        entry->metadata_size = LW_LINEAGE_DIGITS;
        (void)snprintf(entry->metadata, LW_LINEAGE_DIGITS + 1, "%016" PRIx64, positions[i].lineage);
    }
    struct offsets_call *call = lw_calloc(1, sizeof *call);
    *call = (struct offsets_call){producer->handle, offsets, copy_fence(fence),
                                  patience_ms(producer->settings),
                                  .is_patient = producer->offsets_timed_out};
    unsigned closed_sockets = atomic_load(&producer->handle->closed_sockets);
    producer->offsets_timed_out =
        !lw_timed_call_run(call_with_offsets, end_late_call, call, give_up_on_offsets);
    if (producer->offsets_timed_out) {
        producer->handle = NULL;
        lw_kafka_fail(error, producer->settings, RD_KAFKA_RESP_ERR__TIMED_OUT, ACTION);
        return false;
    }
    producer->handle->closed_at_last_offsets = closed_sockets;
    rd_kafka_error_t *failure = call->failure;
    free(call);
    return passed(producer, failure, ACTION, error);
}

static struct lw_position *position_of(const struct lw_output *output,
                                       struct lw_position *positions, size_t count)
{
    bool is_tick = output->topic == LW_TOPIC_COMMANDS && output->value.size == 0;
    for (size_t i = 0; i < count && (output->topic == LW_TOPIC_STATE || is_tick); i++)
        if (positions[i].partition == output->partition)
            return &positions[i];
    return NULL;
}

/* Values are not copied: the caller keeps them until the commit has ended, or the producer. */
static bool send_run(const struct lw_producer *producer, struct topic *topic,
                     struct lw_error *error)
{
    int count = topic->run_count;
    topic->run_count = 0;
    if (count == 0 ||
        rd_kafka_produce_batch(topic->handle, topic->run_partition, 0, topic->run, count) == count)
        return true;
    const rd_kafka_message_t *refused = topic->run;
    while (refused->err == RD_KAFKA_RESP_ERR_NO_ERROR)
        refused++;
    return lw_kafka_fail(error, producer->settings, refused->err, "write to %s",
                         rd_kafka_topic_name(topic->handle));
}

static bool send_records(struct lw_producer *producer, struct lw_outputs outputs,
                         struct lw_position *positions, size_t count, struct lw_error *error)
{
    for (const struct lw_output *output = outputs.items; output < outputs.items + outputs.count;
         output++) {
        struct topic *topic = topic_of(producer, output, error);
        if (topic == NULL)
            return false;
        int32_t partition =
            output->partition == LW_BY_KEY ? RD_KAFKA_PARTITION_UA : output->partition;
        if ((partition != topic->run_partition || topic->run_count == RUN_MAX_RECORDS) &&
            !send_run(producer, topic, error))
            return false;
        topic->run_partition = partition;
        __builtin_prefetch(output->key.data); /* Another core wrote it, and librdkafka copies it. */
        topic->run[topic->run_count++] = (rd_kafka_message_t){
            .payload = (void *)output->value.data,
            .len = output->value.size,
            .key = (void *)output->key.data,
            .key_len = output->key.size,
            ._private = position_of(output, positions, count),
        };
    }
    for (size_t i = 0; i < producer->handle->topic_count; i++)
        if (!send_run(producer, &producer->handle->topics[i], error))
            return false;
    return true;
}

/* The commit would flush too, but too late to take the records back if they are out of place. */
static bool all_in_place(const struct lw_producer *producer, const struct lw_position *positions,
                         size_t count, int64_t deadline_ms, struct lw_error *error)
{
    rd_kafka_resp_err_t code =
        rd_kafka_flush(producer->handle->kafka, lw_clock_left_ms(deadline_ms));
    if (producer->handle->undelivered != RD_KAFKA_RESP_ERR_NO_ERROR)
        code = producer->handle->undelivered;
    if (code != RD_KAFKA_RESP_ERR_NO_ERROR)
        return lw_kafka_fail(error, producer->settings, code, "write the batch");
    for (size_t i = 0; i < count; i++) {
        if (positions[i].state_offset < 0)
            return lw_error_set(error, "Kafka did not say where it put partition %d's state",
                                positions[i].partition);
        if (!lw_position_follows(&positions[i], error))
            return false;
    }
    return true;
}

bool lw_producer_commit(struct lw_producer *producer,
                        const rd_kafka_consumer_group_metadata_t *fence, struct lw_outputs outputs,
                        struct lw_position *positions, size_t count, struct lw_error *error)
{
    if (!lw_producer_start(producer, error))
        return false;
    struct lw_producer_handle *handle = producer->handle;
    unsigned closed_sockets = atomic_load(&handle->closed_sockets);
    rd_kafka_t *kafka = handle->kafka;
    int timeout_ms = (int)producer->settings->transaction_timeout_ms;
    int64_t written_by_ms = lw_clock_monotonic_ms() + patience_ms(producer->settings);
    /* Offsets go first: a record would meet the last transaction's markers, and back off 20 ms. */
    bool committed =
        passed(producer, rd_kafka_begin_transaction(kafka), "begin a transaction", error) &&
        send_offsets(producer, fence, positions, count, error) &&
        send_records(producer, outputs, positions, count, error) &&
        all_in_place(producer, positions, count, written_by_ms, error) &&
        passed(producer, rd_kafka_commit_transaction(kafka, timeout_ms), "commit the batch", error);
    /*
     * A request is only ever sent twice over a new connection. The first copy of such a commit
     * could still arrive, and end the next transaction half-way (KAFKA-17754), unless the epoch
     * moves on.
     */
    if (!committed || atomic_load(&handle->closed_sockets) != closed_sockets)
        lw_producer_stop(producer);
    return committed;
}

void lw_producer_end_dangling(struct lw_producer *producer,
                              const rd_kafka_consumer_group_metadata_t *fence, int32_t partition)
{
    struct lw_error error;
    struct lw_position position = {.partition = partition};
    if (lw_producer_start(producer, &error) &&
        passed(producer, rd_kafka_begin_transaction(producer->handle->kafka), "begin", &error) &&
        send_offsets(producer, fence, &position, 1, &error))
        (void)passed(producer,
                     rd_kafka_abort_transaction(producer->handle->kafka,
                                                (int)producer->settings->transaction_timeout_ms),
                     "abort", &error);
    lw_producer_stop(producer);
}

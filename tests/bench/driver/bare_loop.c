/*
 * bare-loop like= states-per-mille= compression=
 *
 * The limit: librdkafka's exactly-once loop with a worker's tuning and batch size. For each block
 * break it writes a result, an audit event and a state record, as many as the worker does. They are
 * copies of what a worker wrote under the prefix `like`, so they compress as the worker's do. It
 * decodes nothing, decides nothing and has no Redis. It runs until it is killed.
 */
#include <stdlib.h>

#include "kafka/tuning.h"
#include "tests/bench/driver/driver.h"

enum {
    /* Far more than lz4's window of 64 kB holds, so that it never sees a copy repeat. */
    COPIES = 8192,
    /* As in the workers: librdkafka takes records more cheaply together. */
    RUN_MAX_RECORDS = 128,
};

struct copy {
    struct lw_bytes key, value;
};

struct output {
    rd_kafka_topic_t *topic;
    struct copy *copies;
    size_t written;
    rd_kafka_message_t run[RUN_MAX_RECORDS];
    int run_count;
    int32_t run_partition;
};

struct loop {
    rd_kafka_t *consumer;
    rd_kafka_t *producer;
    struct output result, audit, state;
    int64_t states_per_mille;
    int64_t states_owed;
};

/* Without a callback, a commit polls for its records' fate, and takes ten times as long. */
static void on_delivery(rd_kafka_t *kafka, const rd_kafka_message_t *message, void *opaque)
{
    (void)kafka, (void)opaque;
    if (message->err != RD_KAFKA_RESP_ERR_NO_ERROR)
        fail("Kafka did not take a record: %s", rd_kafka_err2str(message->err));
}

static void on_rebalance(rd_kafka_t *kafka, rd_kafka_resp_err_t code,
                         rd_kafka_topic_partition_list_t *partitions, void *opaque)
{
    (void)opaque;
    if (code != RD_KAFKA_RESP_ERR__ASSIGN_PARTITIONS)
        fail("the bare loop has lost its partitions");
    for (int i = 0; i < partitions->cnt; i++)
        partitions->elems[i].offset = 0;
    rd_kafka_assign(kafka, partitions);
    (void)fputs("Assigned.\n", stderr);
}

static rd_kafka_t *open_handle(struct driver *driver, rd_kafka_type_t type)
{
    const struct lw_settings *settings = &driver->settings;
    const char *id = lw_text_format(&driver->arena, "%s.fragments", settings->prefix);
    rd_kafka_conf_t *conf = lw_kafka_conf_new(settings, type, "bare", &driver->error);
    require(driver, conf != NULL);
    if (type == RD_KAFKA_CONSUMER) {
        lw_kafka_conf_set(conf, "group.id", id);
        lw_kafka_tune_reader(conf, settings);
        rd_kafka_conf_set_rebalance_cb(conf, on_rebalance);
    } else {
        lw_kafka_conf_set(conf, "transactional.id", id);
        lw_kafka_tune_producer(conf, settings);
        lw_kafka_conf_set(conf, "compression.type", option(driver, "compression"));
        rd_kafka_conf_set_dr_msg_cb(conf, on_delivery);
    }
    rd_kafka_t *kafka = lw_kafka_open(type, conf, &driver->error);
    require(driver, kafka != NULL);
    return kafka;
}

static struct output open_output(struct driver *driver, rd_kafka_t *producer,
                                 enum lw_topic_kind kind)
{
    const struct lw_contract *worker = &lw_fragments_contract;
    struct output output = {
        .topic = rd_kafka_topic_new(producer, topic(driver, worker, kind), NULL),
        .copies = LW_ALLOC(&driver->arena, struct copy, COPIES),
    };
    LW_ASSERT(output.topic != NULL);
    const char *model = lw_topic_name(&driver->arena, option(driver, "like"), worker->name, kind);
    struct scan scan = scan_open(driver, model);
    for (size_t i = 0; i < COPIES; i++) {
        if (!scan_next(&scan))
            fail("%s has fewer than %d records to copy", model, COPIES);
        output.copies[i] = (struct copy){lw_arena_copy_bytes(&driver->arena, scan.record.key),
                                         lw_arena_copy_bytes(&driver->arena, scan.record.value)};
    }
    lw_reader_close(scan.reader);
    return output;
}

static void hand_over(struct output *output)
{
    int count = output->run_count;
    if (count > 0 && rd_kafka_produce_batch(output->topic, output->run_partition, 0, output->run,
                                            count) != count)
        fail("cannot write to %s", rd_kafka_topic_name(output->topic));
    output->run_count = 0;
}

static void put(struct output *output, int32_t partition)
{
    if (partition != output->run_partition || output->run_count == RUN_MAX_RECORDS)
        hand_over(output);
    const struct copy *copy = &output->copies[output->written++ % COPIES];
    output->run_partition = partition;
    output->run[output->run_count++] = (rd_kafka_message_t){
        .payload = (void *)copy->value.data,
        .len = copy->value.size,
        .key = (void *)copy->key.data,
        .key_len = copy->key.size,
    };
}

static void answer(struct loop *loop, const rd_kafka_message_t *command)
{
    put(&loop->result, RD_KAFKA_PARTITION_UA);
    put(&loop->audit, RD_KAFKA_PARTITION_UA);
    for (loop->states_owed += loop->states_per_mille; loop->states_owed >= 1000;
         loop->states_owed -= 1000)
        put(&loop->state, command->partition);
}

static void transact(struct loop *loop, rd_kafka_message_t **batch, size_t count,
                     rd_kafka_topic_partition_list_t *offsets)
{
    for (size_t i = 0; i < count; i++) {
        if (batch[i]->err != RD_KAFKA_RESP_ERR_NO_ERROR)
            fail("cannot read: %s", rd_kafka_message_errstr(batch[i]));
        offsets->elems[batch[i]->partition].offset = batch[i]->offset + 1;
    }
    rd_kafka_consumer_group_metadata_t *fence = rd_kafka_consumer_group_metadata(loop->consumer);
    require_kafka(rd_kafka_begin_transaction(loop->producer));
    require_kafka(rd_kafka_send_offsets_to_transaction(loop->producer, offsets, fence, STUCK_MS));
    rd_kafka_consumer_group_metadata_destroy(fence);
    for (size_t i = 0; i < count; i++) {
        answer(loop, batch[i]);
        rd_kafka_message_destroy(batch[i]);
    }
    hand_over(&loop->result);
    hand_over(&loop->audit);
    hand_over(&loop->state);
    require_kafka(rd_kafka_commit_transaction(loop->producer, STUCK_MS));
}

void run_bare_loop(struct driver *driver)
{
    struct loop loop = {
        .consumer = open_handle(driver, RD_KAFKA_CONSUMER),
        .producer = open_handle(driver, RD_KAFKA_PRODUCER),
        .states_per_mille = number(driver, "states-per-mille"),
    };
    loop.result = open_output(driver, loop.producer, LW_TOPIC_RESULTS);
    loop.audit = open_output(driver, loop.producer, LW_TOPIC_AUDIT);
    loop.state = open_output(driver, loop.producer, LW_TOPIC_STATE);
    require_kafka(rd_kafka_init_transactions(loop.producer, STUCK_MS));

    rd_kafka_topic_partition_list_t *offsets =
        lw_admin_partitions(topic(driver, &lw_fragments_contract, LW_TOPIC_COMMANDS),
                            (int32_t)driver->settings.partitions, RD_KAFKA_OFFSET_INVALID);
    rd_kafka_topic_partition_list_t *topics = rd_kafka_topic_partition_list_new(1);
    rd_kafka_topic_partition_list_add(topics, offsets->elems[0].topic, RD_KAFKA_PARTITION_UA);
    rd_kafka_poll_set_consumer(loop.consumer);
    rd_kafka_subscribe(loop.consumer, topics);

    rd_kafka_queue_t *fetched = rd_kafka_queue_get_consumer(loop.consumer);
    size_t most = (size_t)driver->settings.batch_size;
    rd_kafka_message_t **batch = LW_ALLOC(&driver->arena, rd_kafka_message_t *, most);
    for (;;) {
        batch[0] = rd_kafka_consumer_poll(loop.consumer, 100);
        if (batch[0] == NULL)
            continue;
        /* As in the workers: only a call for one record waits. */
        ssize_t more = rd_kafka_consume_batch_queue(fetched, 0, batch + 1, most - 1);
        LW_ASSERT(more >= 0);
        transact(&loop, batch, 1 + (size_t)more, offsets);
        for (int i = 0; i < offsets->cnt; i++)
            offsets->elems[i].offset = RD_KAFKA_OFFSET_INVALID;
    }
}

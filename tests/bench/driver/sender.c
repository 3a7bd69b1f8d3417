/* A producer like a game server's: Java's default batch size and linger, and lz4. */
#include "tests/bench/driver/driver.h"

static void on_delivery(rd_kafka_t *kafka, const rd_kafka_message_t *message, void *opaque)
{
    (void)kafka;
    struct sender *sender = opaque;
    if (message->err != RD_KAFKA_RESP_ERR_NO_ERROR)
        fail("Kafka did not take a command: %s", rd_kafka_err2str(message->err));
    sender->ends[message->partition] = message->offset + 1;
}

struct sender *sender_open(struct driver *driver, bool transactional)
{
    struct sender *sender = LW_ALLOC(&driver->arena, struct sender, 1);
    sender->driver = driver;
    sender->partition_count = (int32_t)driver->settings.partitions;
    sender->ends = LW_ALLOC(&driver->arena, int64_t, (size_t)sender->partition_count);
    rd_kafka_conf_t *conf =
        lw_kafka_conf_new(&driver->settings, RD_KAFKA_PRODUCER, "bench", &driver->error);
    require(driver, conf != NULL);
    lw_kafka_conf_set(conf, "batch.size", "16384");
    lw_kafka_conf_set(conf, "linger.ms", "5");
    lw_kafka_conf_set(conf, "compression.type", "lz4");
    lw_kafka_conf_set(conf, "enable.sparse.connections", "false");
    if (transactional) {
        lw_kafka_conf_set(conf, "transactional.id",
                          lw_text_format(&driver->arena, "%s.bench", driver->settings.prefix));
        lw_kafka_conf_set(conf, "transaction.timeout.ms", "300000");
    }
    rd_kafka_conf_set_dr_msg_cb(conf, on_delivery);
    rd_kafka_conf_set_opaque(conf, sender);
    sender->kafka = lw_kafka_open(RD_KAFKA_PRODUCER, conf, &driver->error);
    require(driver, sender->kafka != NULL);
    return sender;
}

static rd_kafka_topic_t **topic_of(struct sender *sender, const struct lw_contract *worker)
{
    size_t i = 0;
    while (lw_contracts[i] != worker)
        i++;
    return &sender->topics[i];
}

void sender_prepare(struct sender *sender, const struct lw_contract *worker)
{
    struct driver *driver = sender->driver;
    const char *name = topic(driver, worker, LW_TOPIC_COMMANDS);
    *topic_of(sender, worker) = rd_kafka_topic_new(sender->kafka, name, NULL);
    struct lw_topic_layout layout;
    require(driver,
            lw_admin_require(sender->kafka, &driver->settings, name, &layout, &driver->error));
    LW_ASSERT(layout.partitions == sender->partition_count);
}

void sender_send(struct sender *sender, const struct lw_contract *worker, const Header *header,
                 const void *body)
{
    struct lw_bytes value = lw_command_pack(&sender->driver->scratch, worker, header, NULL, body);
    while (rd_kafka_produce(*topic_of(sender, worker), RD_KAFKA_PARTITION_UA, RD_KAFKA_MSG_F_COPY,
                            (void *)value.data, value.size, header->subject,
                            strlen(header->subject), NULL) != 0) {
        if (rd_kafka_last_error() != RD_KAFKA_RESP_ERR__QUEUE_FULL)
            fail("cannot send a command: %s", rd_kafka_err2str(rd_kafka_last_error()));
        rd_kafka_poll(sender->kafka, 10);
    }
    rd_kafka_poll(sender->kafka, 0);
}

int64_t sender_play(struct sender *sender, const struct workload *workload, int64_t n,
                    int64_t players)
{
    struct lw_arena *scratch = &sender->driver->scratch;
    lw_arena_reset(scratch);
    int64_t player = workload_player(workload, n, players);
    Header *header = player_header(scratch, player);
    void *body = workload->command(scratch, n, player, header);
    sender_send(sender, workload->worker, header, body);
    return player;
}

void sender_flush(struct sender *sender)
{
    if (rd_kafka_flush(sender->kafka, STUCK_MS) != RD_KAFKA_RESP_ERR_NO_ERROR)
        fail("Kafka did not take the commands in time");
}

void sender_close(struct sender *sender)
{
    sender_flush(sender);
    for (size_t i = 0; i < LW_CONTRACT_COUNT; i++)
        if (sender->topics[i] != NULL)
            rd_kafka_topic_destroy(sender->topics[i]);
    rd_kafka_destroy(sender->kafka);
}

/* The values, each with its reason. tests/bench measures them. */
#include "kafka/tuning.h"

enum {
    /* A quarter of the prefetch queue's two limits. */
    ROUSE_EVERY_RECORDS = 1250,
    ROUSE_EVERY_BYTES = 1024 * 1024,
    QUEUE_BACKOFF_VERSION = 0x02020000,
};

void lw_kafka_tune_reader(rd_kafka_conf_t *conf, const struct lw_settings *settings)
{
    /* A partition that is newly followed waits for the fetch in flight. */
    lw_kafka_conf_prefer(conf, settings, "fetch.wait.max.ms", "50");
    lw_kafka_conf_prefer(conf, settings, "fetch.error.backoff.ms", "50");
    lw_kafka_conf_prefer(conf, settings, "fetch.queue.backoff.ms", "5");
    /* These bound what is fetched ahead, and so the memory that a backlog takes. */
    lw_kafka_conf_prefer(conf, settings, "queued.min.messages", "5000");
    lw_kafka_conf_prefer(conf, settings, "queued.max.messages.kbytes", "4096");
    lw_kafka_conf_prefer(conf, settings, "max.partition.fetch.bytes", "65536");
    lw_kafka_conf_prefer(conf, settings, "fetch.max.bytes", "4194304");
    lw_kafka_conf_prefer(conf, settings, "check.crcs", "true");
}

void lw_kafka_tune_producer(rd_kafka_conf_t *conf, const struct lw_settings *settings)
{
    /* The commit flushes, so lingering only keeps a partition's records in one request. */
    lw_kafka_conf_prefer(conf, settings, "linger.ms", "100");
    /* A transaction that follows another at once waits this long for the last one's markers. */
    lw_kafka_conf_prefer(conf, settings, "retry.backoff.ms", "1");
    lw_kafka_conf_prefer(conf, settings, "queue.buffering.max.messages", "10000000");
}

/*
 * Before librdkafka 2.2, a thread that finds the queue full sleeps for a second, however soon there
 * is room again. Any request to its broker wakes it, so the answer is not waited for.
 */
static void rouse_fetchers(rd_kafka_t *reader)
{
    rd_kafka_topic_partition_list_t *partitions;
    if (rd_kafka_assignment(reader, &partitions) != RD_KAFKA_RESP_ERR_NO_ERROR)
        return;
    for (int i = 0; i < partitions->cnt; i++)
        partitions->elems[i].offset = RD_KAFKA_OFFSET_END;
    if (partitions->cnt > 0)
        (void)rd_kafka_offsets_for_times(reader, partitions, 0);
    rd_kafka_topic_partition_list_destroy(partitions);
}

rd_kafka_message_t *lw_kafka_take(struct lw_kafka_intake *intake, int wait_ms)
{
    if (intake->records >= ROUSE_EVERY_RECORDS || intake->bytes >= ROUSE_EVERY_BYTES) {
        intake->records = intake->bytes = 0;
        if (rd_kafka_version() < QUEUE_BACKOFF_VERSION)
            rouse_fetchers(intake->reader);
    }
    rd_kafka_message_t *message = rd_kafka_consumer_poll(intake->reader, wait_ms);
    if (message != NULL) {
        intake->records++;
        intake->bytes += message->len;
    }
    return message;
}

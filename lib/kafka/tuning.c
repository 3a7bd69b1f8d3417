/* The values, each with its reason. tests/bench measures them. */
#include "kafka/tuning.h"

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
    /*
     * A call that waits for the group's coordinator looks for it again only when a connection opens
     * or closes. Connecting to every broker makes a broker's return such an event.
     */
    lw_kafka_conf_prefer(conf, settings, "enable.sparse.connections", "false");
    lw_kafka_conf_prefer(conf, settings, "queue.buffering.max.messages", "10000000");
}

/* How a worker tunes librdkafka. The pass-through overrides each, and no promise rests on any. */
#pragma once

#include "kafka/conf.h"

void lw_kafka_tune_reader(rd_kafka_conf_t *conf, const struct lw_settings *settings);
void lw_kafka_tune_producer(rd_kafka_conf_t *conf, const struct lw_settings *settings);

/* A reader with that tuning, and what has been taken from it since it was last roused. */
struct lw_kafka_intake {
    rd_kafka_t *reader;
    size_t records;
    size_t bytes;
};

/* rd_kafka_consumer_poll, but a backlog never waits for the fetching to resume. */
rd_kafka_message_t *lw_kafka_take(struct lw_kafka_intake *intake, int wait_ms);

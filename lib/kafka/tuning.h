/* How a worker tunes librdkafka. The pass-through overrides each, and no promise rests on any. */
#pragma once

#include "kafka/conf.h"

void lw_kafka_tune_reader(rd_kafka_conf_t *conf, const struct lw_settings *settings);
void lw_kafka_tune_producer(rd_kafka_conf_t *conf, const struct lw_settings *settings);

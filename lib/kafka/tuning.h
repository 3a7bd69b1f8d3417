/*
 * A worker's librdkafka tuning. The user's pass-through settings override each value, and no
 * guarantee depends on any of them.
 */
#pragma once

#include "kafka/conf.h"

void lw_kafka_tune_reader(rd_kafka_conf_t *conf, const struct lw_settings *settings);
void lw_kafka_tune_producer(rd_kafka_conf_t *conf, const struct lw_settings *settings);

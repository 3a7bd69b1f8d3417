/* OAUTHBEARER with a token from a file, which another program keeps fresh. */
#pragma once

#include <librdkafka/rdkafka.h>

/* Our own property, among those that pass through to librdkafka. */
#define LW_KAFKA_TOKEN_FILE "sasl.oauthbearer.token.file"

/* Makes a handle with this configuration read its token from that file, again and again. */
void lw_kafka_token_configure(rd_kafka_conf_t *conf, const char *path);

/* Call it on every new handle. It does nothing unless the handle was configured as above. */
void lw_kafka_token_start(rd_kafka_t *kafka);

/* librdkafka handles from our settings, with their logs routed to ours. */
#pragma once

#include <librdkafka/rdkafka.h>

#include "base/error.h"
#include "settings/settings.h"

_Static_assert(RD_KAFKA_VERSION >= 0x020a00ff, "Lootworks needs librdkafka 2.10 or newer.");

/*
 * Has the brokers, `client_id`, the user's pass-through, and what every handle of that type needs:
 *
 *   producer  idempotent, acks=all, murmur2_random, records up to 4 MB, no topic auto-creation
 *   consumer  read_committed, no automatic commit or offset store, auto.offset.reset=error
 *
 * Only log_cb is taken: the opaque and the other callbacks are the caller's. NULL on failure.
 */
rd_kafka_conf_t *lw_kafka_conf_new(const struct lw_settings *settings, rd_kafka_type_t type,
                                   const char *client_id, struct lw_error *error);

/*
 * Sets a property that we require, overriding the user's pass-through settings. librdkafka must
 * accept the name and the value.
 */
void lw_kafka_conf_set(rd_kafka_conf_t *conf, const char *name, const char *value);
void lw_kafka_conf_set_number(rd_kafka_conf_t *conf, const char *name, int64_t value);

/* Sets our default for a tuning property, unless the user's pass-through settings have it. */
void lw_kafka_conf_prefer(rd_kafka_conf_t *conf, const struct lw_settings *settings,
                          const char *name, const char *value);

/* Takes the conf, even on failure. NULL means bad settings, such as an unreadable certificate. */
rd_kafka_t *lw_kafka_open(rd_kafka_type_t type, rd_kafka_conf_t *conf, struct lw_error *error);

/* Whether librdkafka accepts the pass-through. It connects to no broker. */
bool lw_kafka_conf_check(const struct lw_settings *settings, struct lw_error *error);

/* Remembers why a connection failed, for lw_kafka_fail. Any thread may call it. */
void lw_kafka_note_failure(const char *cause);

/*
 * Sets "Kafka at BROKERS: cannot ACTION: CAUSE" and returns false. Where the code only says that no
 * broker answered, the cause is the last failure of a connection: refused, TLS, SASL.
 */
bool lw_kafka_fail(struct lw_error *error, const struct lw_settings *settings,
                   rd_kafka_resp_err_t code, const char *action, ...) LW_PRINTF(4, 5);

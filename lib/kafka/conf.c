/* Builds librdkafka's configuration, and turns its logs and error codes into sentences. */
#include "kafka/conf.h"

#include <inttypes.h>
#include <pthread.h>
#include <syslog.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/text.h"
#include "kafka/token.h"
#include "kafka/topics.h"

enum {
    CAUSE_FRESH_MS = 60000,
};

/*
 * A call that reaches no broker only says "transport failure". The reason is logged from another
 * thread, by a callback whose opaque is the handle's owner's, so it is kept for the process.
 */
static struct {
    pthread_mutex_t lock;
    struct lw_error cause;
    int64_t at_ms;
} last_failure = {.lock = PTHREAD_MUTEX_INITIALIZER};

void lw_kafka_note_failure(const char *cause)
{
    pthread_mutex_lock(&last_failure.lock);
    lw_error_set(&last_failure.cause, "%s", cause);
    last_failure.at_ms = lw_clock_monotonic_ms();
    pthread_mutex_unlock(&last_failure.lock);
}

static void on_log(const rd_kafka_t *kafka, int level, const char *facility, const char *line)
{
    (void)kafka;
    const char *thread_end = lw_text_starts_with(line, "[thrd:") ? strstr(line, "]: ") : NULL;
    const char *message = thread_end != NULL ? thread_end + 3 : line;
    bool failure = lw_text_equal(facility, "FAIL") && level <= LOG_WARNING;
    if (failure || (lw_text_equal(facility, "OIDC") && level <= LOG_ERR))
        lw_kafka_note_failure(message);
    /* One pass-through serves producers and consumers, and each warns of the other's keys. */
    if (level > LOG_WARNING || lw_text_equal(facility, "CONFWARN")) {
        lw_log(LW_LOG_DEBUG, "Kafka: %s: %s", facility, message);
        return;
    }
    /* With no error callback, each failure of a connection comes again as an ERROR. */
    char name[64];
    (void)snprintf(name, sizeof name, "librdkafka %s", failure ? "ERROR" : facility);
    lw_log_outage(name, LW_LOG_WARNING, "Kafka: %s", message);
}

void lw_kafka_conf_set(rd_kafka_conf_t *conf, const char *name, const char *value)
{
    struct lw_error error;
    bool accepted =
        rd_kafka_conf_set(conf, name, value, error.text, sizeof error.text) == RD_KAFKA_CONF_OK;
    if (!accepted)
        lw_log(LW_LOG_ERROR, "librdkafka: %s", error.text);
    LW_ASSERT(accepted);
}

void lw_kafka_conf_set_number(rd_kafka_conf_t *conf, const char *name, int64_t value)
{
    char text[24];
    (void)snprintf(text, sizeof text, "%" PRId64, value);
    lw_kafka_conf_set(conf, name, text);
}

static const char *passed_through(const struct lw_settings *settings, const char *name)
{
    for (size_t i = 0; i < settings->kafka_property_count; i++) {
        if (lw_text_equal(settings->kafka_properties[i].name, name))
            return settings->kafka_properties[i].value;
    }
    return NULL;
}

void lw_kafka_conf_prefer(rd_kafka_conf_t *conf, const struct lw_settings *settings,
                          const char *name, const char *value)
{
    if (passed_through(settings, name) == NULL)
        lw_kafka_conf_set(conf, name, value);
}

static bool pass_through(rd_kafka_conf_t *conf, const struct lw_settings *settings,
                         struct lw_error *error)
{
    for (size_t i = 0; i < settings->kafka_property_count; i++) {
        const struct lw_kafka_property *property = &settings->kafka_properties[i];
        if (lw_text_equal(property->name, LW_KAFKA_TOKEN_FILE))
            lw_kafka_token_configure(conf, property->value);
        else if (rd_kafka_conf_set(conf, property->name, property->value, error->text,
                                   sizeof error->text) != RD_KAFKA_CONF_OK)
            return lw_error_set(error, "librdkafka.%s: %s.", property->name, error->text);
    }
    return true;
}

/* By itself librdkafka would ignore a certificate or a password, and connect in plain text. */
static const char *implied_protocol(const struct lw_settings *settings)
{
    const char *protocol = "PLAINTEXT";
    for (size_t i = 0; i < settings->kafka_property_count; i++) {
        const char *name = settings->kafka_properties[i].name;
        if (lw_text_starts_with(name, "sasl."))
            return "SASL_SSL";
        if (lw_text_starts_with(name, "ssl."))
            protocol = "SSL";
    }
    return protocol;
}

rd_kafka_conf_t *lw_kafka_conf_new(const struct lw_settings *settings, rd_kafka_type_t type,
                                   const char *client_id, struct lw_error *error)
{
    rd_kafka_conf_t *conf = rd_kafka_conf_new();
    rd_kafka_conf_set_log_cb(conf, on_log);
    lw_kafka_conf_set(conf, "socket.nagle.disable", "true");
    lw_kafka_conf_set(conf, "socket.keepalive.enable", "true");
    /* Load balancers in front of hosted brokers drop idle connections silently, from 4 minutes. */
    lw_kafka_conf_set(conf, "connections.max.idle.ms", "180000");
    lw_kafka_conf_set(conf, "reconnect.backoff.max.ms", "1000");
    /* A leader that is frozen or cut off sends no error, so only asking shows that it was replaced.
     * By default that is every five minutes. What was learnt must still outlast an outage. */
    lw_kafka_conf_set(conf, "topic.metadata.refresh.interval.ms", "3000");
    lw_kafka_conf_set(conf, "metadata.max.age.ms", "900000");
    lw_kafka_conf_set(conf, "security.protocol", implied_protocol(settings));
    /* zstd is smaller, but the shaded Java jars cannot read it. */
    if (type == RD_KAFKA_PRODUCER)
        lw_kafka_conf_set(conf, "compression.type", "lz4");
    if (!pass_through(conf, settings, error)) {
        rd_kafka_conf_destroy(conf);
        return NULL;
    }
    lw_kafka_conf_set(conf, "bootstrap.servers", settings->brokers);
    lw_kafka_conf_set(conf, "client.id", client_id != NULL ? client_id : "lootworks");
    lw_kafka_conf_set(conf, "allow.auto.create.topics", "false");
    lw_kafka_conf_set_number(conf, "message.max.bytes", LW_TOPIC_RECORD_MAX_BYTES);
    if (type == RD_KAFKA_PRODUCER) {
        lw_kafka_conf_set(conf, "enable.idempotence", "true");
        lw_kafka_conf_set(conf, "acks", "all");
        lw_kafka_conf_set(conf, "partitioner", "murmur2_random");
    } else {
        lw_kafka_conf_set(conf, "isolation.level", "read_committed");
        lw_kafka_conf_set(conf, "enable.auto.commit", "false");
        lw_kafka_conf_set(conf, "enable.auto.offset.store", "false");
        lw_kafka_conf_set(conf, "auto.offset.reset", "error");
    }
    return conf;
}

rd_kafka_t *lw_kafka_open(rd_kafka_type_t type, rd_kafka_conf_t *conf, struct lw_error *error)
{
    rd_kafka_t *kafka = rd_kafka_new(type, conf, error->text, sizeof error->text);
    if (kafka == NULL) {
        rd_kafka_conf_destroy(conf);
        lw_error_set(error, "librdkafka refuses its settings: %s.", error->text);
    } else {
        lw_kafka_token_start(kafka);
    }
    return kafka;
}

bool lw_kafka_conf_check(const struct lw_settings *settings, struct lw_error *error)
{
    static const rd_kafka_type_t TYPES[] = {RD_KAFKA_PRODUCER, RD_KAFKA_CONSUMER};
    for (size_t i = 0; i < LW_COUNT(TYPES) && settings->kafka_property_count > 0; i++) {
        rd_kafka_conf_t *conf = lw_kafka_conf_new(settings, TYPES[i], NULL, error);
        if (conf == NULL)
            return false;
        lw_kafka_conf_set(conf, "bootstrap.servers", NULL);
        rd_kafka_t *kafka = lw_kafka_open(TYPES[i], conf, error);
        if (kafka == NULL)
            return false;
        rd_kafka_destroy(kafka);
    }
    return true;
}

static bool means_no_answer(rd_kafka_resp_err_t code)
{
    return code == RD_KAFKA_RESP_ERR__TRANSPORT || code == RD_KAFKA_RESP_ERR__TIMED_OUT ||
           code == RD_KAFKA_RESP_ERR__MSG_TIMED_OUT ||
           code == RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN ||
           code == RD_KAFKA_RESP_ERR__TIMED_OUT_QUEUE || code == RD_KAFKA_RESP_ERR__RESOLVE ||
           code == RD_KAFKA_RESP_ERR__SSL || code == RD_KAFKA_RESP_ERR__AUTHENTICATION;
}

bool lw_kafka_fail(struct lw_error *error, const struct lw_settings *settings,
                   rd_kafka_resp_err_t code, const char *action, ...)
{
    struct lw_error what;
    va_list arguments;
    va_start(arguments, action);
    (void)vsnprintf(what.text, sizeof what.text, action, arguments);
    va_end(arguments);

    struct lw_error cause;
    lw_error_set(&cause, "%s", rd_kafka_err2str(code));
    pthread_mutex_lock(&last_failure.lock);
    if (means_no_answer(code) && last_failure.at_ms != 0 &&
        lw_clock_monotonic_ms() - last_failure.at_ms < CAUSE_FRESH_MS)
        cause = last_failure.cause;
    pthread_mutex_unlock(&last_failure.lock);
    return lw_error_set(error, "Kafka at %s: cannot %s: %s", settings->brokers, what.text,
                        cause.text);
}

/* The token is opaque to us. The broker tells librdkafka when to authenticate again. */
#include "kafka/token.h"

#include "base/clock.h"
#include "kafka/conf.h"
#include "settings/secrets.h"

/* librdkafka passes this property's value to the callback, and hides it from its logs. */
#define PATH_PROPERTY "sasl.oauthbearer.config"

enum {
    /* librdkafka asks for a new token after four fifths of this. */
    ASSUMED_LIFE_MS = 10000,
};

static void read_token(rd_kafka_t *kafka, const char *path, void *opaque)
{
    (void)opaque;
    struct lw_arena arena = {0};
    struct lw_error error;
    const char *token = lw_secret_read(&arena, path, &error);
    bool accepted = token != NULL;
    if (accepted && rd_kafka_oauthbearer_set_token(
                        kafka, token, lw_clock_wall_ms() + ASSUMED_LIFE_MS, "lootworks", NULL, 0,
                        error.text, sizeof error.text) != RD_KAFKA_RESP_ERR_NO_ERROR)
        accepted = lw_error_set(&error, "'%s' does not hold a bearer token.", path);
    if (!accepted) {
        lw_error_set(&error, "librdkafka." LW_KAFKA_TOKEN_FILE ": %s", error.text);
        lw_kafka_note_failure(error.text);
        (void)rd_kafka_oauthbearer_set_token_failure(kafka, error.text);
    }
    lw_arena_deinit(&arena);
}

void lw_kafka_token_configure(rd_kafka_conf_t *conf, const char *path)
{
    lw_kafka_conf_set(conf, PATH_PROPERTY, path);
    rd_kafka_conf_set_oauthbearer_token_refresh_cb(conf, read_token);
    rd_kafka_conf_enable_sasl_queue(conf, 1);
}

/* Most handles are never polled, so the callback must run on librdkafka's own thread. */
void lw_kafka_token_start(rd_kafka_t *kafka)
{
    rd_kafka_error_t *no_sasl_queue = rd_kafka_sasl_background_callbacks_enable(kafka);
    if (no_sasl_queue != NULL)
        rd_kafka_error_destroy(no_sasl_queue);
}

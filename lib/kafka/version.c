/* librdkafka gives a broker's ApiVersions only in its debug log, so this reads them from there. */
#include "kafka/version.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/text.h"
#include "kafka/conf.h"

enum api {
    PRODUCE = 0,
    FETCH = 1,
    LIST_OFFSETS = 2,
    TXN_OFFSET_COMMIT = 28,
};

enum {
    FENCING_VERSION =
        3, /* Of TxnOffsetCommit, which from then on carries the group's generation. */
};

/* The first request version of each release, newest first. */
static const struct {
    enum api api;
    int version;
    const char *name;
} RELEASES[] = {
    {LIST_OFFSETS, 11, "4.2 or newer"},
    {FETCH, 18, "4.1"},
    {PRODUCE, 12, "4.0"},
    {FETCH, 17, "3.9"},
    {PRODUCE, 11, "3.8"},
    {FETCH, 16, "3.7"},
    {FETCH, 15, "3.5 or 3.6"},
    {FETCH, 13, "3.1 to 3.4"},
    {LIST_OFFSETS, 7, "3.0"},
    {TXN_OFFSET_COMMIT, FENCING_VERSION, "2.5 to 2.8"},
};

struct lw_kafka_release lw_kafka_release_of(const struct lw_kafka_apis *apis)
{
    struct lw_kafka_release release = {"2.4 or older",
                                       apis->newest[TXN_OFFSET_COMMIT] >= FENCING_VERSION};
    for (size_t i = LW_COUNT(RELEASES); i-- > 0;)
        if (apis->newest[RELEASES[i].api] >= RELEASES[i].version)
            release.name = RELEASES[i].name;
    return release;
}

struct listener {
    pthread_mutex_t lock; /* Each broker logs from its own thread. */
    struct lw_kafka_apis apis;
};

/* A line ends with "ApiKey Fetch (1) Versions 4..18". */
static void on_log(const rd_kafka_t *kafka, int level, const char *facility, const char *line)
{
    (void)level;
    const char *versions = strstr(line, ") Versions ");
    const char *newest = versions != NULL ? strstr(versions, "..") : NULL;
    const char *key = strrchr(line, '(');
    if (!lw_text_equal(facility, "APIVERSION") || newest == NULL || key == NULL)
        return;
    long api = strtol(key + 1, NULL, 10);
    int version = (int)strtol(newest + 2, NULL, 10);
    if (api < 0 || api >= LW_KAFKA_API_COUNT)
        return;
    struct listener *listener = rd_kafka_opaque(kafka);
    pthread_mutex_lock(&listener->lock);
    int *known = &listener->apis.newest[api];
    if (*known == 0 || version < *known)
        *known = version;
    pthread_mutex_unlock(&listener->lock);
}

bool lw_kafka_release(const struct lw_settings *settings, struct lw_kafka_release *release,
                      struct lw_error *error)
{
    rd_kafka_conf_t *conf = lw_kafka_conf_new(settings, RD_KAFKA_CONSUMER, "lootworks-cli", error);
    if (conf == NULL)
        return false;
    struct listener listener = {.lock = PTHREAD_MUTEX_INITIALIZER};
    lw_kafka_conf_set(conf, "debug", "feature");
    lw_kafka_conf_set(conf, "enable.sparse.connections", "false");
    rd_kafka_conf_set_opaque(conf, &listener);
    rd_kafka_conf_set_log_cb(conf, on_log);
    rd_kafka_t *kafka = lw_kafka_open(RD_KAFKA_CONSUMER, conf, error);
    if (kafka == NULL)
        return false;
    const rd_kafka_metadata_t *metadata;
    rd_kafka_resp_err_t code =
        rd_kafka_metadata(kafka, 0, NULL, &metadata, (int)settings->connect_timeout_ms);
    if (code == RD_KAFKA_RESP_ERR_NO_ERROR)
        rd_kafka_metadata_destroy(metadata);
    rd_kafka_destroy(kafka);
    *release = lw_kafka_release_of(&listener.apis);
    if (code != RD_KAFKA_RESP_ERR_NO_ERROR)
        return lw_kafka_fail(error, settings, code, "ask for the brokers' version");
    return listener.apis.newest[FETCH] > 0 ||
           lw_error_set(error, "librdkafka did not report the brokers' version.");
}

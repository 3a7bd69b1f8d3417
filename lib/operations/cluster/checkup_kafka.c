/* The doctor's checks of Kafka: the library, the brokers' limits, the topics and the clock. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/checked.h"
#include "base/clock.h"
#include "base/words.h"
#include "decision/record.h"
#include "kafka/topics.h"
#include "kafka/version.h"
#include "kafka/writer.h"
#include "operations/cluster/checkup.h"
#include "operations/cluster/topic_history.h"

static bool check_library(struct checkup *checkup)
{
    struct lw_error error;
    if (!lw_kafka_conf_check(checkup->settings, &error)) {
        checkup_report(checkup, CHECKUP_FAULT, "versions",
                       "`lootworks config show` says where that setting comes from.", "%s",
                       error.text);
        return false;
    }
    checkup_report(checkup, CHECKUP_FINE, "versions", NULL, "librdkafka %s, hiredis %d.%d.%d.",
                   rd_kafka_version_str(), HIREDIS_MAJOR, HIREDIS_MINOR, HIREDIS_PATCH);
    return true;
}

/* A broker's limit, which our own value must not pass. A key that is not reported passes. */
static void check_limit(struct checkup *checkup, const struct lw_map *config, const char *key,
                        bool is_least, const char *ours, int64_t value)
{
    const char *text = lw_map_get(config, key);
    if (text == NULL)
        return;
    int64_t limit = strtoll(text, NULL, 10);
    if (is_least ? value < limit : value > limit)
        checkup_report(checkup, CHECKUP_FAULT, "kafka",
                       "Change one of them: until then, no worker can commit.",
                       "The brokers have %s=%s, and %s is %" PRId64 ".", key, text, ours, value);
}

static void check_limits(struct checkup *checkup, const struct lw_brokers *brokers)
{
    const struct lw_settings *settings = checkup->settings;
    const struct lw_map *config = &brokers->config;
    check_limit(checkup, config, "group.min.session.timeout.ms", true, "session-timeout-ms",
                settings->session_timeout_ms);
    check_limit(checkup, config, "group.max.session.timeout.ms", false, "session-timeout-ms",
                settings->session_timeout_ms);
    check_limit(checkup, config, "transaction.max.timeout.ms", false, "transaction-timeout-ms",
                settings->transaction_timeout_ms);
    static const char *const factors[] = {"offsets.topic.replication.factor",
                                          "transaction.state.log.replication.factor"};
    for (size_t i = 0; i < LW_COUNT(factors); i++) {
        const char *text = lw_map_get(config, factors[i]);
        if (text != NULL && strtoll(text, NULL, 10) > brokers->count)
            checkup_report(checkup, CHECKUP_FAULT, "kafka",
                           "Start the missing brokers, or on a smaller cluster lower that setting.",
                           "The brokers have %s=%s, with %s alive.", factors[i], text,
                           words_count(checkup->arena, (uint64_t)brokers->count, "broker"));
    }
}

static void check_release(struct checkup *checkup)
{
    struct lw_kafka_release release;
    struct lw_error error;
    if (!lw_kafka_release(checkup->settings, &release, &error))
        checkup_report(checkup, CHECKUP_WARNING, "versions", NULL, "%s", error.text);
    else if (release.can_fence)
        checkup_report(checkup, CHECKUP_FINE, "versions", NULL,
                       "Kafka %s, going by the requests that the brokers take.", release.name);
    else
        checkup_report(checkup, CHECKUP_FAULT, "versions", "Use Kafka 3.0 or newer.",
                       "The brokers lack the transactions of Kafka 2.5, so they cannot stop a "
                       "worker that has lost its partitions from paying twice.");
}

static void check_verification(struct checkup *checkup)
{
    static const char *const UNSAFE[][2] = {{"enable.ssl.certificate.verification", "false"},
                                            {"ssl.endpoint.identification.algorithm", "none"}};
    const struct lw_settings *settings = checkup->settings;
    for (size_t i = 0; i < settings->kafka_property_count; i++) {
        const struct lw_kafka_property *property = &settings->kafka_properties[i];
        for (size_t j = 0; j < LW_COUNT(UNSAFE); j++)
            if (lw_text_equal(property->name, UNSAFE[j][0]) &&
                strcasecmp(property->value, UNSAFE[j][1]) == 0)
                checkup_report(checkup, CHECKUP_WARNING, "kafka", "Remove that setting.",
                               "With librdkafka.%s=%s, another server can pose as a broker.",
                               property->name, property->value);
    }
}

static void check_brokers(struct checkup *checkup)
{
    struct lw_brokers brokers;
    struct lw_error error;
    if (!lw_admin_brokers(checkup->arena, checkup->kafka, checkup->settings, &brokers, &error)) {
        checkup_report(checkup, CHECKUP_FAULT, "kafka", NULL, "%s", error.text);
        return;
    }
    bool few = brokers.count < LW_TOPIC_SAFE_REPLICAS;
    checkup_report(checkup, few ? CHECKUP_WARNING : CHECKUP_FINE, "kafka",
                   few ? "Kafka holds the only record. In production, run three brokers." : NULL,
                   "%s at %s, in cluster %s.%s",
                   words_count(checkup->arena, (uint64_t)brokers.count, "broker"),
                   checkup->settings->brokers, checkup->cluster_id,
                   brokers.config.count == 0 ? " We may not read their settings." : "");
    check_limits(checkup, &brokers);
}

/* True if all of that worker's topics are the ones that it began with. */
static bool check_history(struct checkup *checkup, const char *worker)
{
    struct history history;
    struct lw_error error;
    if (!history_read(checkup->arena, checkup->kafka, checkup->settings, worker, &history,
                      &error)) {
        checkup_report(checkup, CHECKUP_FAULT, "topics", CHECKUP_MEND_ACLS, "%s", error.text);
        return false;
    }
    bool same = true;
    for (enum lw_topic_kind kind = LW_TOPIC_COMMANDS; kind <= LW_TOPIC_STATE; kind++) {
        if (history.fates[kind] == HISTORY_SAME)
            continue;
        same = false;
        checkup_report(checkup, CHECKUP_FAULT, "topics",
                       history_mend(checkup->arena, &history, kind), "%s",
                       history_loss(checkup->arena, &history, kind));
    }
    return same;
}

static void sum_up_topics(struct checkup *checkup, const struct lw_topics *topics)
{
    int32_t fewest = LW_TOPIC_SAFE_REPLICAS;
    for (size_t i = 0; i < topics->count; i++)
        fewest = LW_MIN(fewest, topics->topics[i].replicas);
    if (fewest == LW_TOPIC_SAFE_REPLICAS)
        checkup_report(checkup, CHECKUP_FINE, "topics", NULL, "All %zu are set up to lose nothing.",
                       topics->count);
    else
        checkup_report(checkup, CHECKUP_WARNING, "topics",
                       "That suits a trial. In production, give each topic three replicas.",
                       "All %zu work, but with %s a record can be lost with one broker's disk.",
                       topics->count, words_count(checkup->arena, (uint64_t)fewest, "replica"));
}

/* One finding for each setting, however many topics lack it. */
static void report_reliances(struct checkup *checkup, const struct lw_topics *topics)
{
    struct lw_arena *arena = checkup->arena;
    struct lw_map counts = {0};
    for (size_t i = 0; i < topics->count; i++) {
        for (size_t j = 0; j < topics->topics[i].reliance_count; j++) {
            const struct lw_topic_reliance *reliance = &topics->topics[i].reliances[j];
            const char *finding = lw_text_format(
                arena, "The promise that %s rests on Kafka's provider: %s is %s", reliance->promise,
                reliance->key,
                reliance->value == NULL
                    ? "not reported"
                    : lw_text_format(arena, "only the brokers' default of %s", reliance->value));
            size_t *count = lw_map_get(&counts, finding);
            if (count == NULL)
                lw_map_put(arena, &counts, finding, count = LW_ALLOC(arena, size_t, 1));
            ++*count;
        }
    }
    for (size_t i = 0; i < counts.count; i++)
        checkup_report(checkup, CHECKUP_WARNING, "topics",
                       "Set it on the topics if the provider allows that. Otherwise confirm that "
                       "the provider guarantees it.",
                       "%s for %s.", counts.entries[i].key,
                       words_count(arena, *(size_t *)counts.entries[i].value, "topic"));
}

static void check_topics(struct checkup *checkup)
{
    struct lw_topics topics;
    struct lw_error error;
    if (!lw_topics_check(checkup->arena, checkup->settings, checkup->workers.items,
                         checkup->workers.count, &topics, &error)) {
        checkup_report(checkup, CHECKUP_FAULT, "topics", CHECKUP_MEND_ACLS, "%s", error.text);
        return;
    }
    size_t missing = 0;
    const char *first_missing = NULL;
    for (size_t i = 0; i < topics.count; i++) {
        const struct lw_topic_status *topic = &topics.topics[i];
        if (topic->health == LW_TOPIC_MISSING && missing++ == 0)
            first_missing = topic->name;
        if (topic->health == LW_TOPIC_RISKY || topic->health == LW_TOPIC_UNSAFE)
            checkup_report(checkup,
                           topic->health == LW_TOPIC_RISKY && !topic->too_few_replicas
                               ? CHECKUP_WARNING
                               : CHECKUP_FAULT,
                           "topics", NULL, "%s", topic->problem);
    }
    if (missing > 0)
        checkup_report(checkup, CHECKUP_FAULT, "topics",
                       "Check the prefix, or run `lootworks topics create`.",
                       "Missing: %zu of %zu, such as %s.", missing, topics.count, first_missing);
    report_reliances(checkup, &topics);
    checkup->has_topics = topics.worst->health <= LW_TOPIC_RISKY;
    bool same = true;
    for (size_t i = 0; checkup->has_topics && i < checkup->workers.count; i++)
        same &= check_history(checkup, checkup->workers.items[i]);
    if (same && topics.worst->health == LW_TOPIC_FINE)
        sum_up_topics(checkup, &topics);
}

struct probe {
    int64_t sent_at_ms;
    int64_t ahead_ms; /* The worst so far, beyond what the round trip explains. */
};

static void on_probe(void *context, const struct lw_writer_report *report)
{
    struct probe *probe = context;
    int64_t now_ms = lw_clock_wall_ms();
    int64_t at_ms = report->timestamp_ms;
    int64_t ahead_ms = at_ms > now_ms              ? at_ms - now_ms
                       : at_ms < probe->sent_at_ms ? at_ms - probe->sent_at_ms
                                                   : 0;
    if (report->failure == NULL && llabs(ahead_ms) > llabs(probe->ahead_ms))
        probe->ahead_ms = ahead_ms;
}

/* A broker tells its time only by stamping a record. A tick is the one that asks nothing. */
static void check_clocks(struct checkup *checkup)
{
    const struct lw_settings *settings = checkup->settings;
    const char *topic = lw_topic_name(checkup->arena, settings->prefix, checkup->workers.items[0],
                                      LW_TOPIC_COMMANDS);
    struct probe probe = {0};
    struct lw_writer_options options = {
        .client_id = checkup->call->session->client_id, .on_report = on_probe, .context = &probe};
    struct lw_error error;
    struct lw_topic_layout layout = {0};
    struct lw_writer *writer = lw_writer_open(settings, &options, &error);
    bool ok = writer != NULL && lw_writer_prepare(writer, topic, &error) &&
              lw_admin_require(checkup->kafka, settings, topic, &layout, &error);
    struct lw_writer_record tick = {topic, lw_text_bytes(LW_TICK_KEY), lw_text_bytes(""),
                                    .to_partition = true};
    for (; ok && tick.partition < layout.partitions; tick.partition++) {
        probe.sent_at_ms = lw_clock_wall_ms();
        ok = lw_writer_send(writer, &tick, &error) && lw_writer_flush(writer, &error);
    }
    lw_writer_close(writer);
    if (!ok)
        checkup_report(checkup, CHECKUP_FAULT, "kafka", CHECKUP_MEND_ACLS, "%s", error.text);
    else if (checkup_clock(checkup, "a broker", probe.ahead_ms))
        checkup_report(checkup, CHECKUP_FINE, "clocks", NULL,
                       "The brokers' clocks agree with this machine's.");
}

void checkup_kafka(struct checkup *checkup)
{
    if (!check_library(checkup))
        return;
    struct lw_error error;
    checkup->cluster_id = lw_admin_cluster_id(checkup->arena, checkup->settings, &error);
    if (checkup->cluster_id != NULL)
        checkup->kafka =
            lw_admin_open(checkup->settings, checkup->call->session->client_id, &error);
    if (checkup->kafka == NULL) {
        checkup_report(checkup, CHECKUP_FAULT, "kafka",
                       "Check that Kafka runs, that `brokers` names it, and that "
                       "librdkafka.security.protocol and the credentials suit that listener.",
                       "%s", error.text);
        return;
    }
    check_release(checkup);
    check_verification(checkup);
    check_brokers(checkup);
    check_topics(checkup);
    if (checkup->has_topics)
        check_clocks(checkup);
}

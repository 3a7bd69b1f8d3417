/* The configuration that each kind of topic is made with, and what may differ from it. */
#include "kafka/topic_rules.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/checked.h"
#include "base/text.h"

#define PARTED                                                                                 \
    "so players would be parted from their rows. See \"Changing the partition count\" in the " \
    "operations manual."

enum {
    DAY_MS = 24 * 60 * 60 * 1000,
    PARTITIONS_PER_OUTPUT = 4,
};

enum comparison {
    EQUAL,
    AT_LEAST, /* Where -1 is no limit. */
};

struct rule {
    const char *key;
    enum comparison comparison;
    const char *value;
    enum lw_topic_health breach;
    const char *harm;
};

struct rules {
    struct lw_arena *arena;
    struct rule *items;
    size_t count;
};

static void equal(struct rules *rules, const char *key, const char *value,
                  enum lw_topic_health breach, const char *harm)
{
    LW_APPEND(rules->arena, rules->items, rules->count,
              (struct rule){key, EQUAL, value, breach, harm});
}

static void at_least(struct rules *rules, const char *key, int64_t least,
                     enum lw_topic_health breach, const char *harm)
{
    const char *value = lw_text_format(rules->arena, "%" PRId64, least);
    LW_APPEND(rules->arena, rules->items, rules->count,
              (struct rule){key, AT_LEAST, value, breach, harm});
}

static void add_retention(struct rules *rules, const struct lw_settings *settings,
                          enum lw_topic_kind kind)
{
    int64_t days = kind == LW_TOPIC_RESULTS ? settings->results_retention_days
                                            : settings->audit_retention_days;
    if (kind == LW_TOPIC_COMMANDS)
        equal(rules, "retention.ms", "-1", LW_TOPIC_RISKY,
              "commands expire unread while their worker is down, and it deletes old ones itself");
    else
        at_least(rules, "retention.ms", days * DAY_MS, LW_TOPIC_RISKY,
                 "records go sooner than the settings say");
}

static struct rules rules_of(struct lw_arena *arena, const struct lw_settings *settings,
                             enum lw_topic_kind kind, int32_t replicas)
{
    struct rules rules = {.arena = arena};
    if (kind == LW_TOPIC_STATE) {
        equal(&rules, "cleanup.policy", "compact", LW_TOPIC_UNSAFE,
              "a state topic that is not only compacted deletes idle players' rows");
        at_least(&rules, "delete.retention.ms", LW_TOPIC_TOMBSTONE_RETENTION_MS, LW_TOPIC_UNSAFE,
                 "a Redis that is catching up would miss deletions and pay again");
    } else {
        equal(&rules, "cleanup.policy", "delete", LW_TOPIC_UNSAFE,
              "compaction keeps only the last record of each key");
        add_retention(&rules, settings, kind);
        equal(&rules, "retention.bytes", "-1", LW_TOPIC_RISKY,
              "a busy day can push out records before their time");
    }
    if (kind == LW_TOPIC_COMMANDS)
        equal(&rules, "message.timestamp.type", "LogAppendTime", LW_TOPIC_UNSAFE,
              "a sender's clock would move a worker's time");
    at_least(&rules, "max.message.bytes",
             kind == LW_TOPIC_COMMANDS ? LW_TOPIC_COMMANDS_MAX_BYTES : LW_TOPIC_RECORD_MAX_BYTES,
             LW_TOPIC_UNSAFE, "one large record would stop its writer for good");
    equal(&rules, "unclean.leader.election.enable", "false",
          replicas > 1 ? LW_TOPIC_UNSAFE : LW_TOPIC_RISKY,
          "a replica that is behind could lead, and drop committed records");
    at_least(&rules, "min.insync.replicas", replicas >= 3 ? 2 : 1, LW_TOPIC_RISKY,
             "a committed record may be on one broker alone");
    return rules;
}

/*
 * librdkafka writes each partition of a transaction in a request of its own, and the broker takes
 * them in turn. An instance writes only its own state partitions, but all of these.
 */
int32_t lw_topic_rules_partitions(const struct lw_settings *settings, enum lw_topic_kind kind)
{
    if (kind == LW_TOPIC_DEAD_LETTERS)
        return 1;
    if (kind == LW_TOPIC_COMMANDS || kind == LW_TOPIC_STATE)
        return (int32_t)settings->partitions;
    int64_t given =
        kind == LW_TOPIC_RESULTS ? settings->results_partitions : settings->audit_partitions;
    int64_t share = (settings->partitions + PARTITIONS_PER_OUTPUT - 1) / PARTITIONS_PER_OUTPUT;
    return (int32_t)(given > 0 ? given : share);
}

/*
 * The brokers that are alive may be the first of several to start. Their setting for Kafka's own
 * topics says how many there will be: it is three unless somebody has lowered it for a small
 * cluster.
 */
int32_t lw_topic_rules_replicas(const struct lw_settings *settings,
                                const struct lw_brokers *brokers)
{
    static const char *const FACTORS[] = {"transaction.state.log.replication.factor",
                                          "offsets.topic.replication.factor"};
    if (settings->replication > 0)
        return (int32_t)settings->replication;
    long long planned = brokers->count;
    for (size_t i = 0; i < LW_COUNT(FACTORS); i++) {
        const char *factor = lw_map_get(&brokers->config, FACTORS[i]);
        long long replicas = factor != NULL ? strtoll(factor, NULL, 10) : LW_TOPIC_SAFE_REPLICAS;
        planned = LW_MAX(planned, replicas);
    }
    return (int32_t)LW_MIN(planned, (long long)LW_TOPIC_SAFE_REPLICAS);
}

void lw_topic_rules_replicated(struct lw_arena *arena, int32_t wanted,
                               struct lw_topic_status *topic)
{
    topic->too_few_replicas = topic->partitions > 0 && topic->replicas < wanted;
    if (!topic->too_few_replicas || topic->health > LW_TOPIC_RISKY)
        return;
    topic->health = LW_TOPIC_RISKY;
    topic->problem = lw_text_format(
        arena,
        "%s has %d of the %d replicas that it should have, so a broker's disk can take its records "
        "along. Add them with `kafka-reassign-partitions.sh`.",
        topic->name, topic->replicas, wanted);
}

struct lw_map lw_topic_rules_config(struct lw_arena *arena, const struct lw_settings *settings,
                                    enum lw_topic_kind kind, int32_t replicas)
{
    struct rules rules = rules_of(arena, settings, kind, replicas);
    struct lw_map config = {0};
    for (size_t i = 0; i < rules.count; i++)
        lw_map_put(arena, &config, rules.items[i].key, rules.items[i].value);
    /* Otherwise a quiet topic is never compacted, and keeps what was erased. */
    if (kind == LW_TOPIC_STATE)
        lw_map_put(arena, &config, "max.compaction.lag.ms",
                   lw_text_format(arena, "%d", LW_TOPIC_TOMBSTONE_RETENTION_MS));
    return config;
}

static bool holds(const struct rule *rule, const char *actual)
{
    if (rule->comparison == EQUAL)
        return lw_text_equal(actual, rule->value);
    long long number = strtoll(actual, NULL, 10);
    return number == -1 || number >= strtoll(rule->value, NULL, 10);
}

void lw_topic_rules_judge(struct lw_arena *arena, const struct lw_settings *settings,
                          enum lw_topic_kind kind, const struct lw_map *config,
                          struct lw_topic_status *topic)
{
    struct rules rules = rules_of(arena, settings, kind, topic->replicas);
    for (size_t i = 0; i < rules.count; i++) {
        const struct rule *rule = &rules.items[i];
        const char *actual = lw_map_get(config, rule->key);
        /* Hosted brokers leave out some keys, so that one is doubted and not refused. */
        enum lw_topic_health health = actual == NULL        ? LW_TOPIC_RISKY
                                      : holds(rule, actual) ? LW_TOPIC_FINE
                                                            : rule->breach;
        if (health <= topic->health)
            continue;
        topic->health = health;
        topic->problem = lw_text_format(
            arena,
            "%s has %s=%s: %s. Mend it with `kafka-configs.sh --bootstrap-server %s --alter "
            "--topic %s --add-config %s=%s`.",
            topic->name, rule->key, actual != NULL ? actual : "(not reported)", rule->harm,
            settings->brokers, topic->name, rule->key, rule->value);
    }
}

void lw_topic_rules_pair(struct lw_arena *arena, const struct lw_topic_status *commands,
                         struct lw_topic_status *state)
{
    if (commands->partitions == 0 || state->partitions == 0 ||
        commands->partitions == state->partitions)
        return;
    state->health = LW_TOPIC_UNSAFE;
    state->problem =
        lw_text_format(arena, "%s has %d partitions and %s has %d, " PARTED, state->name,
                       state->partitions, commands->name, commands->partitions);
}

void lw_topic_rules_recorded(struct lw_arena *arena, int32_t recorded,
                             struct lw_topic_status *state)
{
    if (recorded == state->partitions)
        return;
    state->health = LW_TOPIC_UNSAFE;
    state->problem =
        lw_text_format(arena, "%s has %d partitions and its rows were written for %d, " PARTED,
                       state->name, state->partitions, recorded);
}

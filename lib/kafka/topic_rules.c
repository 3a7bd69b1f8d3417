/* The configuration that each kind of topic is made with, and what may differ from it. */
#include "kafka/topic_rules.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/checked.h"
#include "base/text.h"

#define PARTED                                                                               \
    "so commands would miss their players' rows. Run `lootworks topics grow` to finish the " \
    "change, or see \"Changing the partition count\" in the operations manual."

enum {
    HOUR_MS = 60 * 60 * 1000,
    DAY_MS = 24 * HOUR_MS,
    WEEK_MS = 7 * DAY_MS,
    PARTITIONS_PER_OUTPUT = 4,
};

struct rule {
    const char *key;
    const char *value; /* What a new topic gets. */
    int64_t least;     /* If set, any value from this up will do, and so will -1 for no limit. */
    enum lw_topic_health breach;
    const char *harm;    /* What a breach does. */
    const char *promise; /* What the setting is there for. NULL if any value keeps every promise. */
    bool is_replication; /* A broker that replicates in its own way does not report it. */
};

struct rules {
    struct lw_arena *arena;
    struct rule *items;
    size_t count;
};

static void add(struct rules *rules, struct rule rule)
{
    if (rule.value == NULL)
        rule.value = lw_text_format(rules->arena, "%" PRId64, rule.least);
    LW_APPEND(rules->arena, rules->items, rules->count, rule);
}

static void add_state_rules(struct rules *rules)
{
    const char *week = lw_text_format(rules->arena, "%d", WEEK_MS);
    add(rules,
        (struct rule){"cleanup.policy", "compact", .breach = LW_TOPIC_UNSAFE,
                      .harm = "a state topic that is not only compacted deletes idle players' rows",
                      .promise = "idle players keep their rows"});
    add(rules,
        (struct rule){"delete.retention.ms", week, LW_TOPIC_TOMBSTONE_RETENTION_MS, LW_TOPIC_UNSAFE,
                      "a Redis that is catching up would miss deletions and pay again",
                      .promise = "a Redis that is catching up pays nothing again"});
    /* Otherwise a quiet topic is never compacted. */
    add(rules, (struct rule){"max.compaction.lag.ms", week, .breach = LW_TOPIC_FINE,
                             .promise = "erased rows leave the brokers' disks"});
}

static void add_log_rules(struct rules *rules, const struct lw_settings *settings,
                          enum lw_topic_kind kind)
{
    static const char KEPT[] = "records are kept for as long as the settings say";
    int64_t days = kind == LW_TOPIC_RESULTS ? settings->results_retention_days
                                            : settings->audit_retention_days;
    add(rules, (struct rule){"cleanup.policy", "delete", .breach = LW_TOPIC_UNSAFE,
                             .harm = "compaction keeps only the last record of each key",
                             .promise = KEPT});
    if (kind == LW_TOPIC_COMMANDS) {
        add(rules, (struct rule){"retention.ms", "-1", .breach = LW_TOPIC_RISKY,
                                 .harm = "commands expire unread while their worker is down, and "
                                         "it deletes old ones itself",
                                 .promise = KEPT});
        add(rules,
            (struct rule){"message.timestamp.type", "LogAppendTime", .breach = LW_TOPIC_UNSAFE,
                          .harm = "a sender's clock would move a worker's time",
                          .promise = "no sender's clock moves a worker's time"});
    } else if (kind == LW_TOPIC_CONFIG) {
        add(rules, (struct rule){"retention.ms", "-1", .breach = LW_TOPIC_UNSAFE,
                                 .harm = "the config in force would expire", .promise = KEPT});
    } else {
        add(rules, (struct rule){"retention.ms", NULL, days * DAY_MS, LW_TOPIC_RISKY,
                                 "records go sooner than the settings say", .promise = KEPT});
    }
    add(rules, (struct rule){"retention.bytes", "-1", .breach = LW_TOPIC_RISKY,
                             .harm = "a busy day can push out records before their time",
                             .promise = KEPT});
}

/* An answer is of use for seconds, and its loss costs only a second try. */
static void add_answer_rules(struct rules *rules)
{
    const char *hour = lw_text_format(rules->arena, "%d", HOUR_MS);
    add(rules, (struct rule){"cleanup.policy", "delete", .breach = LW_TOPIC_FINE});
    add(rules, (struct rule){"retention.ms", hour, .breach = LW_TOPIC_FINE});
    add(rules, (struct rule){"segment.ms", hour, .breach = LW_TOPIC_FINE});
    add(rules, (struct rule){"max.message.bytes", NULL, LW_TOPIC_RECORD_MAX_BYTES, LW_TOPIC_RISKY,
                             .harm = "a large answer is lost, and its read is sent again"});
}

static struct rules rules_of(struct lw_arena *arena, const struct lw_settings *settings,
                             enum lw_topic_kind kind, int32_t replicas)
{
    struct rules rules = {.arena = arena};
    if (kind == LW_TOPIC_ANSWERS) {
        add_answer_rules(&rules);
        return rules;
    }
    if (kind == LW_TOPIC_STATE)
        add_state_rules(&rules);
    else
        add_log_rules(&rules, settings, kind);
    add(&rules, (struct rule){"max.message.bytes", NULL,
                              kind == LW_TOPIC_COMMANDS ? LW_TOPIC_COMMANDS_MAX_BYTES
                                                        : LW_TOPIC_RECORD_MAX_BYTES,
                              LW_TOPIC_UNSAFE, "one large record would stop its writer for good",
                              .promise = "no large record stops a worker"});
    add(&rules, (struct rule){"unclean.leader.election.enable", "false", 0,
                              replicas > 1 ? LW_TOPIC_UNSAFE : LW_TOPIC_RISKY,
                              "a replica that is behind could lead, and drop committed records",
                              "committed records survive a change of leader", true});
    add(&rules, (struct rule){
                    "min.insync.replicas", NULL, replicas >= 3 ? 2 : 1, LW_TOPIC_RISKY,
                    "a committed record may be on one broker alone",
                    replicas >= 3 ? "committed records survive the loss of a broker" : NULL, true});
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
    if (kind == LW_TOPIC_CONFIG)
        return 2;
    if (kind == LW_TOPIC_COMMANDS || kind == LW_TOPIC_STATE)
        return (int32_t)settings->partitions;
    int64_t given =
        kind == LW_TOPIC_AUDIT ? settings->audit_partitions : settings->results_partitions;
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
    return config;
}

static bool holds(const struct rule *rule, const char *actual)
{
    if (rule->least == 0)
        return lw_text_equal(actual, rule->value);
    long long number = strtoll(actual, NULL, 10);
    return number == -1 || number >= rule->least;
}

void lw_topic_rules_judge(struct lw_arena *arena, const struct lw_settings *settings,
                          enum lw_topic_kind kind, const struct lw_map *config,
                          struct lw_topic_status *topic)
{
    struct rules rules = rules_of(arena, settings, kind, topic->replicas);
    for (size_t i = 0; i < rules.count; i++) {
        const struct rule *rule = &rules.items[i];
        const char *actual = lw_map_get(config, rule->key);
        enum lw_topic_health health = rule->breach;
        if (actual != NULL ? holds(rule, actual) : rule->is_replication)
            health = LW_TOPIC_FINE;
        else if (actual == NULL) /* Hosted brokers leave out some keys, so it may well be right. */
            health = LW_MIN(health, (enum lw_topic_health)LW_TOPIC_RISKY);
        if (health <= topic->health)
            continue;
        topic->health = health;
        topic->problem = lw_text_format(
            arena,
            "%s has %s=%s: %s. Mend it with `kafka-configs.sh --bootstrap-server %s --alter "
            "--topic %s --add-config %s=%s`, or if that is refused, ask Kafka's provider.",
            topic->name, rule->key, actual != NULL ? actual : "(not reported)", rule->harm,
            settings->brokers, topic->name, rule->key, rule->value);
    }
}

void lw_topic_rules_reliances(struct lw_arena *arena, const struct lw_settings *settings,
                              enum lw_topic_kind kind, const struct lw_map *config,
                              const struct lw_map *own, struct lw_topic_status *topic)
{
    struct rules rules = rules_of(arena, settings, kind, topic->replicas);
    for (const struct rule *rule = rules.items; rule < rules.items + rules.count; rule++) {
        const char *actual = lw_map_get(config, rule->key);
        bool is_breach = actual != NULL && rule->breach != LW_TOPIC_FINE && !holds(rule, actual);
        if (rule->promise != NULL && !is_breach && lw_map_get(own, rule->key) == NULL)
            LW_APPEND(
                arena, topic->reliances, topic->reliance_count,
                {rule->key, actual != NULL ? lw_text_copy(arena, actual) : NULL, rule->promise});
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

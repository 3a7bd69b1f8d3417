/* Creates the cluster's topics, and reads back what the brokers have. */
#include "kafka/topics.h"

#include "base/checked.h"
#include "base/clock.h"
#include "base/text.h"
#include "kafka/admin.h"
#include "kafka/recorded.h"
#include "kafka/topic_policy.h"
#include "kafka/topic_rules.h"

enum {
    TOPICS_PER_WORKER = LW_TOPIC_ANSWERS + 1,
    BROKER_POLL_MS = 500,
    LEADER_POLL_MS = 50,
};

struct survey {
    struct lw_arena *arena;
    const struct lw_settings *settings;
    rd_kafka_t *kafka;
    struct lw_topics *out;
    struct lw_error *error;
    int32_t replicas; /* Of a new topic. */
    bool all_led;
    bool of_config;                             /* It surveys the config topic alone. */
    struct lw_map configs[LW_TOPIC_CONFIG + 1]; /* Of a new topic, by its kind. */
    size_t on_trial; /* The topic that the policy is being asked about. */
};

static enum lw_topic_kind kind_at(const struct survey *s, size_t index)
{
    if (index + 1 < s->out->count)
        return (enum lw_topic_kind)(index % TOPICS_PER_WORKER);
    return s->of_config ? LW_TOPIC_CONFIG : LW_TOPIC_DEAD_LETTERS;
}

static struct lw_topic_status *topic_named(struct lw_topics *topics, const char *name)
{
    for (size_t i = 0; i < topics->count; i++) {
        if (lw_text_equal(topics->topics[i].name, name))
            return &topics->topics[i];
    }
    return NULL;
}

static bool read_layouts(struct survey *s)
{
    s->all_led = true;
    for (size_t i = 0; i < s->out->count; i++) {
        struct lw_topic_status *topic = &s->out->topics[i];
        struct lw_topic_layout layout;
        bool found = lw_admin_layout(s->kafka, s->settings, topic->name, &layout, s->error);
        topic->denied = layout.denied && kind_at(s, i) == LW_TOPIC_ANSWERS;
        if (!found && !topic->denied)
            return false;
        topic->partitions = layout.partitions;
        topic->replicas = layout.replicas;
        s->all_led = s->all_led && (layout.led || topic->denied);
    }
    return true;
}

/* Nothing depends on an answer topic but speed, and an upgraded cluster has none at first. */
static void lack_answers(struct survey *s, struct lw_topic_status *topic)
{
    topic->health = LW_TOPIC_RISKY;
    topic->problem = lw_text_format(
        s->arena, "The topic %s is %s, so reads are slower than they could be. %s", topic->name,
        topic->denied ? "closed to this user" : "missing",
        topic->denied ? "Apply `lootworks topics acls` again, then run `lootworks topics create`."
                      : "Run `lootworks topics create`.");
}

static bool judge_resource(struct survey *s, const rd_kafka_ConfigResource_t *resource)
{
    const char *name = rd_kafka_ConfigResource_name(resource);
    struct lw_topic_status *topic = topic_named(s->out, name);
    rd_kafka_resp_err_t code = rd_kafka_ConfigResource_error(resource);
    if (code == RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED && topic != NULL &&
        kind_at(s, (size_t)(topic - s->out->topics)) == LW_TOPIC_ANSWERS) {
        topic->denied = true;
        lack_answers(s, topic);
        return true;
    }
    if (code != RD_KAFKA_RESP_ERR_NO_ERROR || topic == NULL)
        return lw_kafka_fail(s->error, s->settings, code, "read the configuration of %s", name);
    size_t count;
    const rd_kafka_ConfigEntry_t **entries = rd_kafka_ConfigResource_configs(resource, &count);
    struct lw_map config = {0}, own = {0};
    for (size_t i = 0; i < count; i++) {
        const char *key = rd_kafka_ConfigEntry_name(entries[i]);
        lw_map_put(s->arena, &config, key, rd_kafka_ConfigEntry_value(entries[i]));
        if (rd_kafka_ConfigEntry_source(entries[i]) == RD_KAFKA_CONFIG_SOURCE_DYNAMIC_TOPIC_CONFIG)
            lw_map_put(s->arena, &own, key, key);
    }
    enum lw_topic_kind kind = kind_at(s, (size_t)(topic - s->out->topics));
    lw_topic_rules_judge(s->arena, s->settings, kind, &config, topic);
    lw_topic_rules_reliances(s->arena, s->settings, kind, &config, &own, topic);
    if (kind == LW_TOPIC_STATE)
        lw_topic_rules_pair(s->arena, topic - LW_TOPIC_STATE, topic);
    return true;
}

static bool judge_configs(struct survey *s, rd_kafka_ConfigResource_t **asked, size_t count)
{
    struct lw_admin_request request;
    lw_admin_begin(&request, s->kafka, s->settings);
    rd_kafka_DescribeConfigs(s->kafka, asked, count, request.options, request.queue);
    bool ok = lw_admin_wait(&request, s->settings, "read the topics' configuration", s->error);
    if (ok) {
        const rd_kafka_ConfigResource_t **answers = rd_kafka_DescribeConfigs_result_resources(
            rd_kafka_event_DescribeConfigs_result(request.answer), &count);
        for (size_t i = 0; i < count && ok; i++)
            ok = judge_resource(s, answers[i]);
    }
    lw_admin_end(&request);
    return ok;
}

/* Where the brokers' settings are closed to us, those that are alive are all that we know of. */
static bool judge_replicas(struct survey *s)
{
    int32_t most = LW_MAX((int32_t)s->settings->replication, (int32_t)LW_TOPIC_SAFE_REPLICAS);
    bool in_doubt = false;
    for (size_t i = 0; i < s->out->count; i++)
        in_doubt |= s->out->topics[i].partitions > 0 && s->out->topics[i].replicas < most;
    if (!in_doubt)
        return true;
    struct lw_brokers brokers;
    if (!lw_admin_brokers(s->arena, s->kafka, s->settings, &brokers, s->error))
        return false;
    int32_t wanted = lw_topic_rules_replicas(s->settings, &brokers);
    if (brokers.config.count == 0)
        wanted = LW_MIN(wanted, brokers.count);
    for (size_t i = 0; i < s->out->count; i++)
        lw_topic_rules_replicated(s->arena, wanted, &s->out->topics[i]);
    return true;
}

static bool judge(struct survey *s)
{
    rd_kafka_ConfigResource_t **asked = NULL;
    size_t count = 0;
    for (size_t i = 0; i < s->out->count; i++) {
        struct lw_topic_status *topic = &s->out->topics[i];
        if (topic->partitions > 0) {
            LW_APPEND(s->arena, asked, count,
                      rd_kafka_ConfigResource_new(RD_KAFKA_RESOURCE_TOPIC, topic->name));
            continue;
        }
        if (kind_at(s, i) == LW_TOPIC_ANSWERS && (topic - LW_TOPIC_ANSWERS)->partitions > 0) {
            lack_answers(s, topic);
            continue;
        }
        topic->health = LW_TOPIC_MISSING;
        topic->problem = lw_text_format(
            s->arena, "The topic %s is missing. Run `lootworks topics create`.", topic->name);
    }
    bool ok = count == 0 || (judge_configs(s, asked, count) && judge_replicas(s));
    rd_kafka_ConfigResource_destroy_array(asked, count);
    for (size_t i = 0; i < s->out->count; i++) {
        if (s->out->topics[i].health > s->out->worst->health)
            s->out->worst = &s->out->topics[i];
    }
    return ok;
}

/*
 * A command topic and its state topic must agree, whichever of them exists. An answer topic follows
 * its result topic, because the CLI chooses one reply address for both.
 */
static int32_t partitions_for(const struct survey *s, size_t index)
{
    enum lw_topic_kind kind = kind_at(s, index);
    int32_t partner = 0;
    if (kind == LW_TOPIC_COMMANDS)
        partner = s->out->topics[index + LW_TOPIC_STATE].partitions;
    if (kind == LW_TOPIC_STATE)
        partner = s->out->topics[index - LW_TOPIC_STATE].partitions;
    if (kind == LW_TOPIC_ANSWERS)
        partner = s->out->topics[index - LW_TOPIC_ANSWERS + LW_TOPIC_RESULTS].partitions;
    return partner > 0 ? partner : lw_topic_rules_partitions(s->settings, kind);
}

static rd_kafka_NewTopic_t *describe_new(struct survey *s, size_t index,
                                         const struct lw_map *config)
{
    rd_kafka_NewTopic_t *topic =
        rd_kafka_NewTopic_new(s->out->topics[index].name, partitions_for(s, index), s->replicas,
                              s->error->text, sizeof s->error->text);
    LW_ASSERT(topic != NULL);
    for (size_t i = 0; i < config->count; i++)
        (void)rd_kafka_NewTopic_set_config(topic, config->entries[i].key, config->entries[i].value);
    return topic;
}

static enum lw_policy_answer take_result(struct survey *s, const rd_kafka_topic_result_t *result,
                                         bool is_trial)
{
    const char *name = rd_kafka_topic_result_name(result);
    struct lw_topic_status *topic = topic_named(s->out, name);
    rd_kafka_resp_err_t code = rd_kafka_topic_result_error(result);
    if (code == RD_KAFKA_RESP_ERR_NO_ERROR && topic != NULL && !is_trial)
        topic->created = true;
    if (code == RD_KAFKA_RESP_ERR_NO_ERROR || code == RD_KAFKA_RESP_ERR_TOPIC_ALREADY_EXISTS)
        return LW_POLICY_ALLOWS;
    const char *cause = rd_kafka_topic_result_error_string(result);
    lw_error_set(s->error, "Kafka at %s: cannot create %s: %s", s->settings->brokers, name,
                 cause != NULL ? cause : rd_kafka_err2str(code));
    bool by_policy = code == RD_KAFKA_RESP_ERR_POLICY_VIOLATION ||
                     code == RD_KAFKA_RESP_ERR_INVALID_CONFIG ||
                     code == RD_KAFKA_RESP_ERR_INVALID_REQUEST;
    return by_policy ? LW_POLICY_REFUSES : LW_POLICY_FAILED;
}

/* Takes the topics, and returns the worst answer. A trial creates nothing. */
static enum lw_policy_answer request_topics(struct survey *s, rd_kafka_NewTopic_t **topics,
                                            size_t count, bool is_trial)
{
    struct lw_admin_request request;
    lw_admin_begin(&request, s->kafka, s->settings);
    (void)rd_kafka_AdminOptions_set_validate_only(request.options, is_trial, s->error->text,
                                                  sizeof s->error->text);
    rd_kafka_CreateTopics(s->kafka, topics, count, request.options, request.queue);
    rd_kafka_NewTopic_destroy_array(topics, count);
    enum lw_policy_answer worst = LW_POLICY_FAILED;
    if (lw_admin_wait(&request, s->settings, "create topics", s->error)) {
        const rd_kafka_topic_result_t **results = rd_kafka_CreateTopics_result_topics(
            rd_kafka_event_CreateTopics_result(request.answer), &count);
        worst = LW_POLICY_ALLOWS;
        for (size_t i = 0; i < count && worst != LW_POLICY_FAILED; i++) {
            enum lw_policy_answer answer = take_result(s, results[i], is_trial);
            worst = LW_MAX(worst, answer);
        }
    }
    lw_admin_end(&request);
    return worst;
}

static enum lw_policy_answer ask_policy(void *context, const struct lw_map *config,
                                        struct lw_error *error)
{
    struct survey *s = context;
    LW_ASSERT(error == s->error);
    rd_kafka_NewTopic_t *topic = describe_new(s, s->on_trial, config);
    return request_topics(s, &topic, 1, true);
}

static bool await_brokers(struct survey *s)
{
    int64_t deadline_ms = lw_clock_monotonic_ms() + s->settings->connect_timeout_ms;
    struct lw_brokers brokers;
    while (lw_admin_brokers(s->arena, s->kafka, s->settings, &brokers, s->error)) {
        s->replicas = lw_topic_rules_replicas(s->settings, &brokers);
        if (brokers.count >= s->replicas)
            return true;
        if (lw_clock_left_ms(deadline_ms) == 0)
            return lw_error_set(s->error,
                                "Kafka at %s: a topic needs %d replicas, and the brokers that are "
                                "alive number %d. Start the others. If there are no others, give "
                                "--topics-replication %d.",
                                s->settings->brokers, s->replicas, brokers.count, brokers.count);
        lw_clock_sleep_ms(BROKER_POLL_MS);
    }
    return false;
}

static bool is_missing(const struct survey *s, size_t index)
{
    const struct lw_topic_status *topic = &s->out->topics[index];
    return topic->partitions == 0 && !topic->created && !topic->denied;
}

static enum lw_policy_answer request_missing(struct survey *s)
{
    rd_kafka_NewTopic_t **missing = NULL;
    size_t count = 0;
    for (size_t i = 0; i < s->out->count; i++)
        if (is_missing(s, i))
            LW_APPEND(s->arena, missing, count, describe_new(s, i, &s->configs[kind_at(s, i)]));
    return request_topics(s, missing, count, false);
}

/* The first missing topic of each kind stands for the rest. */
static bool fit_policy(struct survey *s)
{
    bool fitted[LW_TOPIC_CONFIG + 1] = {0};
    for (size_t i = 0; i < s->out->count; i++) {
        enum lw_topic_kind kind = kind_at(s, i);
        if (!is_missing(s, i) || fitted[kind])
            continue;
        fitted[kind] = true;
        s->on_trial = i;
        if (!lw_topic_policy_fit(s->arena, &s->configs[kind], ask_policy, s, s->error))
            return false;
    }
    return true;
}

static bool create_missing(struct survey *s)
{
    bool any = false;
    for (size_t i = 0; i < s->out->count; i++)
        any |= is_missing(s, i);
    if (!any)
        return true;
    if (!await_brokers(s))
        return false;
    for (enum lw_topic_kind kind = LW_TOPIC_COMMANDS; kind <= LW_TOPIC_CONFIG; kind++)
        s->configs[kind] = lw_topic_rules_config(s->arena, s->settings, kind, s->replicas);
    enum lw_policy_answer answer = request_missing(s);
    if (answer == LW_POLICY_REFUSES && fit_policy(s))
        answer = request_missing(s);
    return answer == LW_POLICY_ALLOWS;
}

static bool wait_for_leaders(struct survey *s)
{
    int64_t deadline_ms = lw_clock_monotonic_ms() + 3 * s->settings->connect_timeout_ms;
    while (read_layouts(s)) {
        if (s->all_led)
            return true;
        if (lw_clock_left_ms(deadline_ms) == 0)
            return lw_kafka_fail(s->error, s->settings, RD_KAFKA_RESP_ERR_LEADER_NOT_AVAILABLE,
                                 "use the topics yet");
        /* A topic that was being deleted seemed to exist, and is gone by now. */
        if (!create_missing(s))
            return false;
        lw_clock_sleep_ms(LEADER_POLL_MS);
    }
    return false;
}

static bool judge_recorded(struct survey *s)
{
    for (size_t i = LW_TOPIC_STATE; i < s->out->count; i += TOPICS_PER_WORKER) {
        struct lw_topic_status *state = &s->out->topics[i];
        int32_t recorded;
        if (state->health > LW_TOPIC_RISKY)
            continue;
        if (!lw_recorded_partitions(s->kafka, s->settings, state->name, state->partitions,
                                    &recorded, s->error))
            return false;
        lw_topic_rules_recorded(s->arena, recorded, state);
        if (state->health > s->out->worst->health)
            s->out->worst = state;
    }
    return true;
}

static bool run_survey(struct survey *s, const char *const *workers, size_t worker_count,
                       bool create)
{
    struct lw_topics *out = s->out;
    out->count = worker_count * TOPICS_PER_WORKER + 1;
    out->topics = LW_ALLOC(s->arena, struct lw_topic_status, out->count);
    out->worst = out->topics;
    for (size_t i = 0; i < out->count; i++) {
        const char *worker = i + 1 < out->count ? workers[i / TOPICS_PER_WORKER] : "";
        out->topics[i].name = lw_topic_name(s->arena, s->settings->prefix, worker, kind_at(s, i));
    }
    s->kafka = lw_admin_open(s->settings, "lootworks-topics", s->error);
    if (s->kafka == NULL)
        return false;
    bool ok = read_layouts(s) && (!create || (create_missing(s) && wait_for_leaders(s))) &&
              judge(s) && (create || judge_recorded(s));
    rd_kafka_destroy(s->kafka);
    return ok;
}

bool lw_topics_check(struct lw_arena *arena, const struct lw_settings *settings,
                     const char *const *workers, size_t worker_count, struct lw_topics *out,
                     struct lw_error *error)
{
    struct survey s = {.arena = arena, .settings = settings, .out = out, .error = error};
    return run_survey(&s, workers, worker_count, false);
}

bool lw_topics_create(struct lw_arena *arena, const struct lw_settings *settings,
                      const char *const *workers, size_t worker_count, struct lw_topics *out,
                      struct lw_error *error)
{
    struct survey s = {.arena = arena, .settings = settings, .out = out, .error = error};
    return run_survey(&s, workers, worker_count, true);
}

bool lw_topics_config(struct lw_arena *arena, const struct lw_settings *settings, bool create,
                      struct lw_topics *out, struct lw_error *error)
{
    struct survey s = {
        .arena = arena, .settings = settings, .out = out, .error = error, .of_config = true};
    return run_survey(&s, NULL, 0, create);
}

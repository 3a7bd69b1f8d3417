/* A worker's life: prepare, wait for Kafka, step until it is told to stop, and hand over. */
#include "process/process.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/checked.h"
#include "base/clock.h"
#include "base/text.h"
#include "kafka/admin.h"
#include "kafka/broker.h"
#include "kafka/timed_call.h"
#include "kafka/topics.h"
#include "process/flags.h"
#include "process/http.h"
#include "process/metrics.h"
#include "process/signals.h"
#include "process/steward.h"
#include "redis/store.h"
#include "redis/tls.h"
#include "runtime/runtime.h"
#include "settings/secrets.h"

enum {
    STEP_WAIT_MS = 100,
    PUBLISH_EVERY_MS = 250,
    KAFKA_RETRY_MS = 500,
    CONFIG_NAP_MS = 10,
    CONFIG_CHECK_MS = 5000,
    PATIENCE_BASE_MS = 30000,
};

struct process {
    const struct lw_worker *worker;
    const char *name;
    int64_t started_at_ms;
    struct lw_arena arena;
    struct lw_settings settings;
    struct lw_dice_keys dice;
    struct lw_error error;

    struct lw_health *health;
    struct lw_http *http;
    struct lw_reloader *reloader;
    const struct lw_game_config *config;
    struct lw_follower *follower;
    uint64_t checked_rebalances; /* How many there had been at the last check of the config. */
    struct lw_steward *steward;

    const char *cluster_id;
    int32_t partition_count;
    int32_t audit_partitions;
    struct lw_broker *broker;
    struct lw_store *store;
    struct lw_runtime *runtime;
};

static const struct lw_dice_key *dice_key(const struct process *p)
{
    return &p->dice.keys[p->dice.current];
}

static enum lw_config_origin config_origin(const struct process *p)
{
    if (p->config->is_pushed)
        return LW_CONFIG_PUSHED;
    return p->config->change_id[0] != '\0' || lw_text_equal(p->settings.config_source, "folder")
               ? LW_CONFIG_CHOSEN_FOLDER
               : LW_CONFIG_DEFAULT_FOLDER;
}

static void take_config(struct process *p)
{
    const struct lw_game_config *fresh = lw_reloader_take(p->reloader);
    if (fresh == NULL)
        return;
    p->config = fresh;
    if (p->runtime != NULL)
        lw_runtime_set_config(p->runtime, fresh->config, fresh->version, fresh->realms);
}

static void publish(struct process *p, const struct lw_stats *stats)
{
    struct lw_config_state config = lw_reloader_state(p->reloader);
    struct lw_metrics_source source = {
        .worker = p->worker,
        .stats = stats,
        .config_version = config.version,
        .dice_id = dice_key(p)->id,
        .config_errors = config.errors,
        .reload_refused = config.refused,
        .started_at_ms = p->started_at_ms,
    };
    lw_http_set_metrics(p->http, lw_metrics_page(&source));
    uint64_t commands = 0;
    for (size_t i = 0; i < stats->outcome_count; i++)
        commands += stats->outcomes[i].count;
    lw_steward_count(p->steward, commands);
    lw_health_beat(p->health, stats->not_ready);
}

/* Longer than any run of time-outs that an outage can put into one turn of the loop. */
static int64_t patience_ms(const struct lw_settings *settings)
{
    return PATIENCE_BASE_MS +
           5 * LW_MAX(settings->connect_timeout_ms,
                      LW_MAX(settings->transaction_timeout_ms, settings->redis.timeout_ms));
}

/* Everything that needs no server. */
static bool prepare(struct process *p, const struct lw_settings_input *input)
{
    const struct lw_settings *settings = &p->settings;
    if (!lw_settings_load(&p->settings, input, &p->error))
        return false;
    struct lw_log_options log =
        lw_settings_log(settings, lw_text_format(&p->arena, "lootworks-%s", p->name));
    lw_log_configure(&log);
    lw_signals_start(settings->shutdown_timeout_ms);
    if (!lw_secret_dice_current(settings, &p->dice, &p->error) ||
        !lw_kafka_conf_check(settings, &p->error) ||
        !lw_redis_tls_check(&settings->redis, &p->error))
        return false;
    p->health = lw_health_new(patience_ms(settings));
    p->http = lw_http_start(settings->http_listen, p->name, p->health, &p->error);
    if (p->http == NULL)
        return false;

    const char *http = lw_http_address(p->http);
    lw_log(LW_LOG_INFO, "Starting %s %s as instance %s of %s. HTTP: %s.", log.program, LW_VERSION,
           settings->instance, settings->prefix, *http != '\0' ? http : "off");
    p->reloader = lw_reloader_new(p->worker, settings->config);
    take_config(p);
    p->follower = lw_follower_start(p->worker, settings, p->reloader);
    p->steward = lw_steward_start(&(struct lw_steward_options){
        settings, p->name, http, dice_key(p), p->health, p->reloader, p->follower});
    return true;
}

/* A Kafka that does not answer counts as missing. Anything worse than risky sets the error. */
static enum lw_topic_health survey(struct process *p, struct lw_arena *scratch)
{
    struct lw_topics topics;
    if (!lw_topics_check(scratch, &p->settings, &p->name, 1, &topics, &p->error))
        return LW_TOPIC_MISSING;
    if (topics.worst->health > LW_TOPIC_RISKY) {
        lw_error_set(&p->error, "%s", topics.worst->problem);
        return topics.worst->health;
    }
    p->partition_count = topics.topics[LW_TOPIC_COMMANDS].partitions;
    p->audit_partitions = topics.topics[LW_TOPIC_AUDIT].partitions;
    p->cluster_id = lw_admin_cluster_id(&p->arena, &p->settings, &p->error);
    if (p->cluster_id == NULL)
        return LW_TOPIC_MISSING;
    for (size_t i = 0; i < topics.count; i++) {
        if (topics.topics[i].problem != NULL)
            lw_log(LW_LOG_WARNING, "%s", topics.topics[i].problem);
    }
    return topics.worst->health;
}

/* Waits for as long as it takes. False if the topics would lose data. */
static bool await_topics(struct process *p)
{
    publish(p, &(struct lw_stats){.not_ready = "Waiting for Kafka."});
    for (;;) {
        struct lw_arena scratch = {0};
        enum lw_topic_health health = survey(p, &scratch);
        lw_arena_deinit(&scratch);
        if (health == LW_TOPIC_UNSAFE)
            return false;
        if (health != LW_TOPIC_MISSING)
            break;
        lw_log_outage("start", LW_LOG_WARNING, "Waiting to start. %s", p->error.text);
        take_config(p);
        publish(p, &(struct lw_stats){.not_ready = p->error.text});
        lw_clock_sleep_ms(KAFKA_RETRY_MS);
    }
    lw_log_recovered("start", "Kafka has the topics now.");
    return true;
}

/* Waits until it is known whether a pushed config is in force, and that one is loaded. */
static bool await_config(struct process *p)
{
    struct lw_error trouble;
    int64_t publish_at_ms = 0;
    while (!lw_follower_status(p->follower, &trouble)) {
        if (lw_clock_left_ms(publish_at_ms) == 0) {
            const char *reason = *trouble.text != '\0' ? trouble.text : "Reading the config topic.";
            publish(p, &(struct lw_stats){.not_ready = reason});
            publish_at_ms = lw_clock_monotonic_ms() + PUBLISH_EVERY_MS;
        }
        lw_clock_sleep_ms(CONFIG_NAP_MS);
    }
    take_config(p);
    /* A new cluster would start with everything shared, which no reload can undo. */
    return p->config->realms == NULL || !p->config->realms->broken ||
           lw_error_set(&p->error,
                        LW_REALMS_FILE " has an error, which the log names. Correct it first.");
}

static bool open_runtime(struct process *p)
{
    const struct lw_settings *settings = &p->settings;
    /* From here on, leaving without a word would hold up the group for a session's time-out. */
    lw_signals_defer_stop();
    p->broker = lw_broker_open(settings, p->name, p->partition_count, &p->error);
    if (p->broker == NULL)
        return false;
    p->store = lw_store_open(settings, p->name, p->cluster_id);
    struct lw_engine engine = {
        .worker = p->worker,
        .commands_topic = lw_topic_name(&p->arena, settings->prefix, p->name, LW_TOPIC_COMMANDS),
        .audit_partitions = p->audit_partitions,
        .config = p->config->config,
        .config_version = p->config->version,
        .dice_key = dice_key(p),
        .seal_keys = &p->dice,
        .realms = p->config->realms,
    };
    p->runtime = lw_runtime_new(&(struct lw_runtime_options){
        .engine = engine,
        .broker = p->broker,
        .store = p->store,
        .time = &lw_real_time,
        .partition_count = p->partition_count,
        .batch_size = (size_t)settings->batch_size,
        .cache_bytes = (size_t)settings->cache_bytes,
        .transaction_timeout_ms = settings->transaction_timeout_ms,
    });
    return true;
}

/*
 * A push does not wait for an instance that is out of the consumer group. Such an instance needs a
 * new assignment before it decides anything, so that is when it looks for a push that it missed.
 */
static void check_config_after_rebalance(struct process *p)
{
    uint64_t rebalances = lw_runtime_rebalances(p->runtime);
    if (rebalances != p->checked_rebalances)
        lw_follower_check(p->follower, CONFIG_CHECK_MS);
    p->checked_rebalances = rebalances;
}

static bool serve(struct process *p)
{
    int64_t publish_at_ms = 0;
    while (!lw_signals_stop_asked()) {
        check_config_after_rebalance(p);
        take_config(p);
        lw_runtime_set_config_origin(p->runtime, config_origin(p));
        if (!lw_runtime_step(p->runtime, STEP_WAIT_MS, &p->error))
            return false;
        if (lw_clock_left_ms(publish_at_ms) > 0)
            continue;
        publish(p, lw_runtime_stats(p->runtime));
        publish_at_ms = lw_clock_monotonic_ms() + PUBLISH_EVERY_MS;
    }
    return true;
}

static void finish(struct process *p)
{
    if (p->health != NULL)
        lw_health_beat(p->health, "Stopping.");
    if (p->runtime != NULL) {
        lw_runtime_settle(p->runtime);
        lw_runtime_free(p->runtime);
        lw_broker_close(p->broker);
        lw_store_close(p->store);
    }
    lw_steward_stop(p->steward);
    lw_follower_stop(p->follower);
    lw_reloader_free(p->reloader);
    lw_http_stop(p->http);
    lw_health_free(p->health);
    lw_settings_deinit(&p->settings);
    lw_arena_deinit(&p->arena);
}

static const char *help_of(struct process *p)
{
    return lw_text_format(
        &p->arena,
        "%s\n\n"
        "Run as many as the topic has partitions. SIGHUP reloads the config of all, and\n"
        "SIGTERM hands the partitions over and exits with 0. A set-up that is wrong or\n"
        "would lose data exits with 78.\n\n"
        "Examples:\n"
        "  lootworks-%s --config /etc/lootworks\n"
        "  lootworks-%s --brokers kafka:9092 --redis-address redis:6379 --dice-file dice\n",
        p->worker->summary, p->name, p->name);
}

int lw_process_main(const struct lw_worker *worker, int argc, char **argv)
{
    struct process p = {
        .worker = worker, .name = worker->contract->name, .started_at_ms = lw_clock_wall_ms()};
    struct lw_settings_input input = {.environment = environ};
    int status;
    if (lw_flags_parse(&p.arena, p.name, help_of(&p), argc, argv, &input, &status) &&
        !(prepare(&p, &input) && await_topics(&p) && await_config(&p) && open_runtime(&p) &&
          serve(&p))) {
        lw_log(LW_LOG_ERROR, "%s", p.error.text);
        status = LW_EXIT_BAD_SETTINGS;
        if (p.runtime != NULL)
            lw_signals_give_up(status);
    }
    finish(&p);
    /* A producer that is stuck still uses the libraries that `exit` would take down. */
    if (lw_timed_calls_abandoned() > 0)
        _exit(status);
    return status;
}

/* Polls the config topic, loads the version in force, and says why if it cannot. */
#include "process/follower.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#include "base/clock.h"
#include "base/log.h"
#include "fleet/roster.h"
#include "kafka/admin.h"
#include "kafka/config_log.h"

enum {
    PREPARED_POLL_MS = 50,
    STARTING_POLL_MS = 500,
    PUSHED_POLL_MS = 1000,
    /* Redis announces a first push sooner. In between, such an instance keeps no connection. */
    FOLDER_POLL_MS = 60000,
};

struct lw_follower {
    const struct lw_worker *worker;
    const struct lw_settings *settings;
    struct lw_reloader *reloader;
    bool has_thread;
    pthread_t thread;

    /* Only the thread uses these. */
    rd_kafka_t *kafka;
    struct lw_arena arena;
    struct lw_config_log log;
    bool follows_log; /* The reloader has the config that `log` calls for. */
    char applied_id[LW_CONFIG_CHANGE_ID_MAX_BYTES + 1];
    bool is_pushed; /* The last config that it applied came from the topic. */

    pthread_mutex_t lock; /* For the rest. */
    pthread_cond_t changed;
    bool stopping;
    bool has_config;
    uint64_t checks_asked;
    uint64_t checks_done;
    struct lw_error trouble;
    struct lw_game_config *prepared;
    int64_t watch_until_ms;
};

static bool needs_push(const struct lw_follower *follower)
{
    return lw_text_equal(follower->settings->config_source, "pushed");
}

/* Call it with the lock. Returns false once the deadline has passed. */
static bool wait_until(struct lw_follower *follower, int64_t deadline_ms)
{
    struct timespec deadline = {deadline_ms / 1000, deadline_ms % 1000 * 1000000};
    return pthread_cond_clockwait(&follower->changed, &follower->lock, CLOCK_MONOTONIC,
                                  &deadline) == 0;
}

static struct lw_game_config *download(const struct lw_follower *follower, const char *version,
                                       int64_t files_offset, struct lw_error *error)
{
    struct lw_arena files = {0};
    const struct lw_snapshot *snapshot =
        lw_config_log_download(&files, follower->settings, version, files_offset, error);
    struct lw_game_config *config =
        snapshot != NULL ? lw_game_config_of_snapshot(follower->worker, snapshot) : NULL;
    lw_arena_deinit(&files);
    return config;
}

/* The config that a change calls for. It is the prepared one, unless this instance missed that. */
static struct lw_game_config *config_of(struct lw_follower *follower, const ConfigChange *change,
                                        struct lw_error *error)
{
    bool to_folder = change->version[0] == '\0';
    pthread_mutex_lock(&follower->lock);
    struct lw_game_config *config = follower->prepared;
    bool fits = config != NULL &&
                (to_folder ? !config->is_pushed
                           : config->is_pushed && lw_text_equal(config->version, change->version));
    if (fits) {
        follower->prepared = NULL;
        follower->watch_until_ms = 0;
    }
    pthread_mutex_unlock(&follower->lock);
    if (fits)
        return config;
    return to_folder ? lw_game_config_read(follower->worker, follower->settings->config)
                     : download(follower, change->version, change->files_offset, error);
}

static bool apply(struct lw_follower *follower, const ConfigChange *change, struct lw_error *error)
{
    if (lw_text_equal(change->id, follower->applied_id))
        return true;
    struct lw_game_config *config = config_of(follower, change, error);
    if (config == NULL)
        return false;
    config->change_id = lw_text_copy(&config->arena, change->id);
    follower->is_pushed = config->is_pushed;
    (void)snprintf(follower->applied_id, sizeof follower->applied_id, "%s", change->id);
    lw_reloader_replace(follower->reloader, config, change->actor);
    return true;
}

/*
 * With no change in the topic the folder applies, unless Redis remembers a push. Then the topic was
 * lost or is hidden, and the folder may be stale or absent.
 */
static bool may_use_folder(struct lw_follower *follower, struct lw_error *error)
{
    const struct lw_settings *settings = follower->settings;
    const char *name = follower->worker->contract->name;
    const char *change_id = follower->applied_id;
    if (!follower->is_pushed) {
        struct lw_fleet fleet = roster_open_fleet(&follower->arena, settings, name);
        bool answered = lw_fleet_read_pushed(&fleet, &change_id, error);
        lw_redis_close(fleet.redis);
        if (!answered)
            return false;
    }
    if (*change_id == '\0' && !needs_push(follower))
        return true;
    if (follower->log.denial != NULL)
        return lw_error_set(error, "%s. Apply `lootworks topics acls %s`.", follower->log.denial,
                            name);
    if (*change_id != '\0')
        return lw_error_set(error, LW_CONFIG_LOST, settings->prefix);
    return lw_error_set(error, "Waiting for the first `lootworks config push`.");
}

static void disconnect(struct lw_follower *follower)
{
    if (follower->kafka != NULL)
        rd_kafka_destroy(follower->kafka);
    follower->kafka = NULL;
}

static bool follow(struct lw_follower *follower, bool is_watching, struct lw_error *error)
{
    const struct lw_settings *settings = follower->settings;
    if (follower->kafka == NULL)
        follower->kafka = lw_admin_open(settings, "lootworks-config", error);
    if (follower->kafka == NULL)
        return false;
    if (follower->follows_log && follower->log.count > 0 &&
        lw_config_log_is_current(follower->kafka, settings, &follower->log))
        return true;
    lw_arena_reset(&follower->arena);
    if (!lw_config_log_read(&follower->arena, follower->kafka, settings, &follower->log, error)) {
        disconnect(follower);
        return false;
    }
    const ConfigChange *change = lw_config_log_last(&follower->log);
    /* While it waits for the first push, it need not ask Redis twenty times a second. */
    if (change == NULL)
        return (is_watching && follower->follows_log && !follower->is_pushed) ||
               may_use_folder(follower, error);
    if (change->version[0] == '\0' && needs_push(follower))
        return lw_error_set(error, "The network reads its config folders, but this instance has "
                                   "`config-source: pushed`.");
    return apply(follower, change, error);
}

/* Call it with the lock. */
static int poll_ms(const struct lw_follower *follower)
{
    if (lw_clock_left_ms(follower->watch_until_ms) > 0)
        return PREPARED_POLL_MS;
    if (!follower->has_config)
        return STARTING_POLL_MS;
    return follower->is_pushed || !follower->follows_log ? PUSHED_POLL_MS : FOLDER_POLL_MS;
}

static void check_topic(struct lw_follower *follower, uint64_t number, bool is_watching)
{
    struct lw_error error;
    follower->follows_log = follow(follower, is_watching, &error);
    if (follower->follows_log)
        lw_log_recovered("config", "This instance has the config that is in force.");
    else
        lw_log_outage("config", LW_LOG_WARNING, "Cannot tell which config is in force. %s",
                      error.text);
    const char *denial = follower->log.denial != NULL ? follower->log.denial : "";

    pthread_mutex_lock(&follower->lock);
    lw_error_set(&follower->trouble, "%s", follower->follows_log ? denial : error.text);
    follower->has_config |= follower->follows_log;
    follower->checks_done = number;
    pthread_cond_broadcast(&follower->changed);
    struct lw_game_config *expired = NULL;
    if (lw_clock_left_ms(follower->watch_until_ms) == 0) {
        expired = follower->prepared;
        follower->prepared = NULL;
    }
    bool is_idle = poll_ms(follower) == FOLDER_POLL_MS;
    pthread_mutex_unlock(&follower->lock);
    lw_game_config_free(expired);
    if (is_idle)
        disconnect(follower);
}

static void *run(void *context)
{
    struct lw_follower *follower = context;
    pthread_mutex_lock(&follower->lock);
    while (!follower->stopping) {
        uint64_t number = follower->checks_asked;
        bool is_watching = poll_ms(follower) == PREPARED_POLL_MS;
        pthread_mutex_unlock(&follower->lock);
        check_topic(follower, number, is_watching);
        pthread_mutex_lock(&follower->lock);
        int64_t due_ms = lw_clock_monotonic_ms() + poll_ms(follower);
        while (!follower->stopping && follower->checks_asked == number &&
               wait_until(follower, due_ms))
            continue;
    }
    pthread_mutex_unlock(&follower->lock);
    disconnect(follower);
    return NULL;
}

struct lw_follower *lw_follower_start(const struct lw_worker *worker,
                                      const struct lw_settings *settings,
                                      struct lw_reloader *reloader)
{
    struct lw_follower *follower = lw_calloc(1, sizeof *follower);
    follower->worker = worker;
    follower->settings = settings;
    follower->reloader = reloader;
    follower->has_thread = !lw_text_equal(settings->config_source, "folder");
    follower->has_config = !follower->has_thread;
    pthread_mutex_init(&follower->lock, NULL);
    pthread_cond_init(&follower->changed, NULL);
    if (follower->has_thread)
        LW_ASSERT(pthread_create(&follower->thread, NULL, run, follower) == 0);
    return follower;
}

void lw_follower_stop(struct lw_follower *follower)
{
    if (follower == NULL)
        return;
    pthread_mutex_lock(&follower->lock);
    follower->stopping = true;
    pthread_cond_broadcast(&follower->changed);
    pthread_mutex_unlock(&follower->lock);
    if (follower->has_thread)
        (void)pthread_join(follower->thread, NULL);
    lw_game_config_free(follower->prepared);
    lw_arena_deinit(&follower->arena);
    pthread_cond_destroy(&follower->changed);
    pthread_mutex_destroy(&follower->lock);
    free(follower);
}

bool lw_follower_status(struct lw_follower *follower, struct lw_error *trouble)
{
    pthread_mutex_lock(&follower->lock);
    *trouble = follower->trouble;
    bool has_config = follower->has_config;
    pthread_mutex_unlock(&follower->lock);
    return has_config;
}

void lw_follower_check(struct lw_follower *follower, int wait_ms)
{
    int64_t deadline_ms = lw_clock_monotonic_ms() + wait_ms;
    pthread_mutex_lock(&follower->lock);
    uint64_t number = ++follower->checks_asked;
    pthread_cond_broadcast(&follower->changed);
    while (follower->has_thread && follower->checks_done < number &&
           wait_until(follower, deadline_ms))
        continue;
    pthread_mutex_unlock(&follower->lock);
}

/* The pusher counted errors with its own release and memory, and this instance may find more. */
static struct lw_game_config *load_ordered(struct lw_follower *follower,
                                           const struct lw_reload_order *order,
                                           struct lw_error *error)
{
    bool to_folder = order->version[0] == '\0';
    if (!follower->has_thread || (to_folder && needs_push(follower))) {
        lw_error_set(error, "It has `config-source: %s`.", follower->settings->config_source);
        return NULL;
    }
    if (to_folder)
        return lw_reloader_read_folder(follower->reloader, error);
    struct lw_game_config *config = download(follower, order->version, order->files_offset, error);
    if (config == NULL || (int64_t)config->report->errors.count <= order->error_count)
        return config;
    lw_error_set(error, "%s", lw_finding_format(&config->arena, &config->report->errors.items[0]));
    lw_game_config_free(config);
    return NULL;
}

struct lw_reload_reply lw_follower_prepare(struct lw_follower *follower, struct lw_arena *arena,
                                           const struct lw_reload_order *order)
{
    struct lw_error error;
    const char *previous = lw_text_copy(arena, lw_reloader_state(follower->reloader).version);
    struct lw_game_config *config = load_ordered(follower, order, &error);
    if (config == NULL) {
        lw_log(LW_LOG_ERROR, "Refused the config from %s: %s", order->actor, error.text);
        return (struct lw_reload_reply){
            .previous = previous, .version = previous, .refusal = lw_text_copy(arena, error.text)};
    }
    struct lw_reload_reply reply = {.previous = previous,
                                    .version = lw_text_copy(arena, config->version),
                                    .refusal = "",
                                    .held = true};
    pthread_mutex_lock(&follower->lock);
    struct lw_game_config *replaced = follower->prepared;
    follower->prepared = config;
    follower->watch_until_ms = lw_clock_monotonic_ms() + order->hold_ms;
    pthread_mutex_unlock(&follower->lock);
    lw_game_config_free(replaced);
    lw_follower_check(follower, 0);
    return reply;
}

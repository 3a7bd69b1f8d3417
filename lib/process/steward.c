/* Handles SIGHUPs and reload orders, and refreshes this instance's status record in Redis. */
#include "process/steward.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/clock.h"
#include "fleet/roster.h"
#include "process/hang_up.h"
#include "process/reload_orders.h"
#include "process/signals.h"

enum {
    NAP_MS = 20,
    /* Waking is most of what an idle worker costs. */
    READY_NAP_MS = 100,
    RATE_BEATS = 10,
};

struct tally {
    int64_t at_ms;
    uint64_t commands;
};

struct lw_steward {
    struct lw_steward_options options;
    pthread_t thread;
    atomic_bool stopping;
    _Atomic uint64_t commands;

    pthread_mutex_t turn; /* For the rest, which a sudden exit needs too. */
    bool reachable;       /* Redis answered at the last beat. */
    int64_t beat_at_ms;
    struct lw_arena arena;
    struct lw_fleet fleet;
    struct lw_reload_orders orders;
    struct lw_hang_up hang_up;
    struct tally tallies[RATE_BEATS]; /* A ring, whose oldest is at `beats`. */
    size_t beats;
    enum lw_condition shown;       /* On the last card. */
    struct lw_config_state config; /* Likewise. */
    uint64_t marker_hash;          /* Of the key "pushed" at the last beat. */
    bool was_pushed;               /* A pushed config was in use then. */
};

static double measure_rate(struct lw_steward *steward)
{
    struct tally *oldest = &steward->tallies[steward->beats++ % RATE_BEATS];
    struct tally now = {lw_clock_monotonic_ms(), steward->commands};
    double elapsed_s = (double)(now.at_ms - oldest->at_ms) / 1000;
    double rate = elapsed_s > 0 ? (double)(now.commands - oldest->commands) / elapsed_s : 0;
    *oldest = now;
    return rate;
}

static bool show_card(struct lw_steward *steward, struct lw_error *error)
{
    const struct lw_steward_options *options = &steward->options;
    struct lw_error not_ready;
    steward->shown = lw_health_read(options->health, &not_ready);
    struct lw_error config_trouble;
    (void)lw_follower_status(options->follower, &config_trouble);
    steward->config = lw_reloader_state(options->reloader);
    struct lw_card card = {
        .instance = options->settings->instance,
        .version = LW_VERSION,
        .config_version = steward->config.version,
        .config_source = options->settings->config_source,
        .config_change = steward->config.change_id,
        .config_trouble = config_trouble.text,
        .dice_id = options->dice_key->id,
        .dice_check = lw_fleet_dice_check(&steward->arena, options->dice_key),
        .http = options->http,
        .not_ready = not_ready.text,
        .rate = measure_rate(steward),
        .clock_ms = lw_clock_wall_ms(),
    };
    return lw_fleet_show(&steward->fleet, &card, error);
}

/* Wakes the follower when Redis announces a change, and repairs the key after Redis has lost it. */
static bool keep_marker(struct lw_steward *steward, struct lw_error *error)
{
    const char *marker;
    if (!lw_fleet_read_pushed(&steward->fleet, &marker, error))
        return false;
    uint64_t hash = *marker != '\0' ? lw_map_hash(lw_text_bytes(marker)) : 0;
    if (hash != steward->marker_hash)
        lw_follower_check(steward->options.follower, 0);
    steward->marker_hash = hash;
    struct lw_config_state config = lw_reloader_state(steward->options.reloader);
    bool is_wrong = config.is_pushed ? *marker == '\0' : steward->was_pushed;
    if (is_wrong &&
        !lw_fleet_write_pushed(&steward->fleet, config.is_pushed ? config.change_id : "", error))
        return false;
    steward->was_pushed = config.is_pushed;
    return true;
}

static bool is_card_stale(struct lw_steward *steward)
{
    struct lw_error ignored;
    return lw_health_read(steward->options.health, &ignored) != steward->shown ||
           !lw_text_equal(lw_reloader_state(steward->options.reloader).change_id,
                          steward->config.change_id);
}

static void take_turn(struct lw_steward *steward)
{
    struct lw_error error;
    lw_arena_reset(&steward->arena);
    /* Instances switch within a nap of each other, and not within a beat. */
    bool awaits_verdict = lw_reload_orders_pending(&steward->orders);
    /* Until this instance has a card, a reload may not know of it. */
    if (steward->reachable)
        lw_hang_up_poll(&steward->hang_up);
    bool is_urgent = steward->reachable && (awaits_verdict || is_card_stale(steward));
    if (!is_urgent && lw_clock_left_ms(steward->beat_at_ms) > 0)
        return;
    steward->reachable = lw_reload_orders_take(&steward->orders, &error) &&
                         keep_marker(steward, &error) && show_card(steward, &error) &&
                         lw_reload_orders_report(&steward->orders, &error);
    steward->beat_at_ms = lw_clock_monotonic_ms() + LW_FLEET_BEAT_MS;
    if (steward->reachable)
        lw_log_recovered("fleet", "`lootworks status` and `reload` reach this instance again.");
    else
        lw_log_outage("fleet", LW_LOG_WARNING,
                      "`lootworks status` and `reload` cannot reach this instance: %s", error.text);
}

static void *run(void *context)
{
    struct lw_steward *steward = context;
    while (!steward->stopping) {
        pthread_mutex_lock(&steward->turn);
        take_turn(steward);
        bool is_calm = steward->reachable && steward->shown == LW_READY &&
                       !lw_reload_orders_pending(&steward->orders);
        pthread_mutex_unlock(&steward->turn);
        lw_clock_sleep_ms(is_calm ? READY_NAP_MS : NAP_MS);
    }
    return NULL;
}

/* Otherwise `status`, `doctor` and `reload` would count this instance until its card expired. */
static void withdraw_card(void *context)
{
    struct lw_steward *steward = context;
    struct lw_error error;
    pthread_mutex_lock(&steward->turn);
    if (steward->reachable)
        (void)lw_fleet_leave(&steward->fleet, steward->options.settings->instance, &error);
    steward->reachable = false;
    steward->beat_at_ms = INT64_MAX;
    pthread_mutex_unlock(&steward->turn);
}

struct lw_steward *lw_steward_start(const struct lw_steward_options *options)
{
    struct lw_steward *steward = lw_calloc(1, sizeof *steward);
    steward->options = *options;
    steward->fleet = roster_open_fleet(&steward->arena, options->settings, options->worker);
    steward->orders = (struct lw_reload_orders){.reloader = options->reloader,
                                                .follower = options->follower,
                                                .fleet = &steward->fleet,
                                                .instance = options->settings->instance};
    steward->hang_up = (struct lw_hang_up){
        .settings = options->settings, .worker = options->worker, .reloader = options->reloader};
    for (size_t i = 0; i < RATE_BEATS; i++)
        steward->tallies[i].at_ms = lw_clock_monotonic_ms();
    pthread_mutex_init(&steward->turn, NULL);
    lw_signals_set_farewell(withdraw_card, steward);
    LW_ASSERT(pthread_create(&steward->thread, NULL, run, steward) == 0);
    return steward;
}

void lw_steward_count(struct lw_steward *steward, uint64_t commands)
{
    steward->commands = commands;
}

void lw_steward_stop(struct lw_steward *steward)
{
    if (steward == NULL)
        return;
    steward->stopping = true;
    (void)pthread_join(steward->thread, NULL);
    withdraw_card(steward);
    lw_hang_up_stop(&steward->hang_up);
    lw_signals_set_farewell(NULL, NULL);
    pthread_mutex_destroy(&steward->turn);
    lw_redis_close(steward->fleet.redis);
    lw_arena_deinit(&steward->orders.arena);
    lw_arena_deinit(&steward->arena);
    free(steward);
}

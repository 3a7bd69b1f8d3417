/* Waits for the turn, runs the reload, and logs why it was refused. */
#include "process/hang_up.h"

#include <inttypes.h>

#include <sodium.h>

#include "base/clock.h"
#include "base/log.h"
#include "fleet/reload.h"
#include "fleet/roster.h"
#include "process/signals.h"

#define ACTOR "SIGHUP"

enum {
    NAP_MS = 100,
    STEP_TIMEOUT_MS = 30000,
    /* The turn of an instance that died ends after the config that it had others hold. */
    TURN_LIFE_MS = 2 * STEP_TIMEOUT_MS,
};

/* It waits through an outage of Redis too. False if the process is stopping. */
static bool await_turn(struct lw_hang_up *hang_up, struct lw_fleet fleet, const char *id)
{
    struct lw_arena scratch = {0};
    fleet.arena = &scratch;
    bool taken = false;
    struct lw_error ignored;
    while (!hang_up->stopping &&
           !(lw_fleet_take_turn(&fleet, id, TURN_LIFE_MS, &taken, &ignored) && taken)) {
        lw_arena_reset(&scratch);
        lw_clock_sleep_ms(NAP_MS);
    }
    lw_arena_deinit(&scratch);
    return taken;
}

static void reload_all(struct lw_hang_up *hang_up, struct lw_arena *arena, const char *id)
{
    struct lw_error error;
    struct lw_reload_plan plan = {
        .arena = arena,
        .settings = hang_up->settings,
        .kafka = lw_admin_open(hang_up->settings, "lootworks-reload", &error),
        .workers = {&hang_up->worker, 1},
        .order = {.id = id, .actor = ACTOR},
        .timeout_ms = STEP_TIMEOUT_MS,
        .stopping = &hang_up->stopping,
    };
    if (plan.kafka == NULL) {
        lw_reloader_refuse(hang_up->reloader, ACTOR, error.text);
        return;
    }
    struct lw_reloaded result = {0};
    lw_reload_run(&plan, &result);
    rd_kafka_destroy(plan.kafka);
    for (size_t i = 0; i < result.problems.count; i++) {
        if (result.verdict == LW_RELOAD_APPLY)
            lw_log(LW_LOG_WARNING, "%s", result.problems.items[i]);
        else
            lw_reloader_refuse(hang_up->reloader, ACTOR, result.problems.items[i]);
    }
}

static void *run(void *context)
{
    struct lw_hang_up *hang_up = context;
    struct lw_arena arena = {0};
    uint64_t number;
    randombytes_buf(&number, sizeof number);
    const char *id = lw_text_format(&arena, "sighup-%016" PRIx64, number);
    struct lw_fleet fleet = roster_open_fleet(&arena, hang_up->settings, hang_up->worker);
    if (await_turn(hang_up, fleet, id)) {
        reload_all(hang_up, &arena, id);
        struct lw_error ignored;
        (void)lw_fleet_end_turn(&fleet, &ignored);
    }
    lw_redis_close(fleet.redis);
    lw_arena_deinit(&arena);
    hang_up->finished = true;
    return NULL;
}

static void join(struct lw_hang_up *hang_up)
{
    if (hang_up->has_thread)
        (void)pthread_join(hang_up->thread, NULL);
    hang_up->has_thread = false;
    hang_up->finished = false;
}

void lw_hang_up_poll(struct lw_hang_up *hang_up)
{
    if (hang_up->finished)
        join(hang_up);
    if (hang_up->has_thread || !lw_signals_take_reload())
        return;
    LW_ASSERT(pthread_create(&hang_up->thread, NULL, run, hang_up) == 0);
    hang_up->has_thread = true;
}

void lw_hang_up_stop(struct lw_hang_up *hang_up)
{
    hang_up->stopping = true;
    join(hang_up);
}

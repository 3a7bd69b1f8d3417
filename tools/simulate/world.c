/* Creates the simulated world, runs its ticks, and moves a run through its phases. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/checked.h"
#include "tools/simulate/state.h"

enum {
    BEDROCK_ONE_IN = 10,
    DOWN_MIN_MS = 200,
    DOWN_MAX_MS = 2000,
};

static void add_servers(struct sim_world *world)
{
    struct lw_arena *arena = &world->arena;
    size_t count = world->options.servers, realms = world->options.realms;
    LW_ASSERT(realms > 0);
    world->realms = LW_ALLOC(arena, const char *, realms);
    for (size_t i = 0; i < realms; i++)
        world->realms[i] = world->options.realm_names != NULL ? world->options.realm_names[i]
                           : realms == 1                      ? ""
                                         : lw_text_format(arena, "realm-%zu", i + 1);
    world->servers = LW_ALLOC(arena, struct sim_server, count + 1);
    for (size_t i = 0; i <= count; i++)
        world->servers[i] = (struct sim_server){
            .world = world,
            .index = i,
            .id = i < count ? lw_text_format(arena, "sim-%s-%zu", world->run_tag, i + 1)
                            : lw_text_format(arena, "sim-%s-console", world->run_tag),
            .realm = i < count ? i % realms : 0,
        };
    if (world->options.shares_a_server_id && count > 1)
        world->servers[1].id = world->servers[0].id;
}

static void add_people(struct sim_world *world)
{
    struct lw_arena *arena = &world->arena;
    world->people = LW_ALLOC(arena, struct sim_person, world->options.players);
    for (size_t i = 0; i < world->options.players; i++) {
        struct sim_person *person = &world->people[i];
        const char *prefix = i % BEDROCK_ONE_IN == BEDROCK_ONE_IN - 1 ? "." : "";
        person->player = (struct sim_player){
            .index = i,
            .id = lw_text_format(arena, "%s-0000-4000-8000-%012zu", world->run_tag, i + 1),
            .name = lw_text_format(arena, "%sP%s_%zu", prefix, world->run_tag, i + 1),
        };
        person->inventories = LW_ALLOC(arena, struct sim_inventory, world->options.realms);
        person->actions_left = world->options.actions;
        lw_map_put(arena, &world->people_by_id, person->player.id, person);
    }
}

static void add_parts(struct sim_world *world)
{
    const struct sim_play *const *plays = world->options.plays;
    while (plays[world->part_count] != NULL)
        world->part_count++;
    LW_ASSERT(world->part_count > 0);
    world->parts = LW_ALLOC(&world->arena, struct sim_part, world->part_count);
    world->tallies = LW_ALLOC(&world->arena, struct sim_tally, world->part_count);
    for (size_t i = 0; i < world->part_count; i++) {
        world->parts[i] = (struct sim_part){.play = plays[i], .tally = &world->tallies[i]};
        world->tallies[i].worker = sim_play_name(plays[i]);
    }
}

struct sim_world *sim_world_open(const struct sim_options *options)
{
    LW_ASSERT(options->servers >= 1 && options->servers <= SIM_SERVERS_MAX);
    LW_ASSERT(options->players >= 1 && options->players <= SIM_PLAYERS_MAX);
    struct sim_world *world = lw_calloc(1, sizeof *world);
    world->options = *options;
    world->options.realms = LW_MAX(LW_MIN(options->realms, options->servers), 1);
    world->options.plays = options->plays != NULL ? options->plays : sim_plays;
    world->random = options->seed;
    world->run_tag = lw_text_format(&world->arena, "%08" PRIx32, options->run);
    world->progress.actions_planned = (int64_t)options->players * options->actions;
    TAILQ_INIT(&world->timers);
    TAILQ_INIT(&world->open_cases);
    add_servers(world);
    add_people(world);
    add_parts(world);
    return world;
}

void sim_world_close(struct sim_world *world)
{
    if (world == NULL)
        return;
    for (size_t i = 0; i <= world->options.servers; i++)
        sim_server_stop(&world->servers[i]);
    for (size_t i = 0; i < world->options.players; i++) {
        for (size_t realm = 0; realm < world->options.realms; realm++) {
            struct sim_inventory *inventory = &world->people[i].inventories[realm];
            lw_client_memory_deinit(&inventory->live_evidence);
            lw_client_memory_deinit(&inventory->captured_evidence);
            lw_client_memory_deinit(&inventory->saved_evidence);
        }
    }
    lw_arena_deinit(&world->scratch);
    lw_arena_deinit(&world->arena);
    free(world);
}

static const char *waiting_for_servers(struct sim_world *world, struct lw_arena *arena)
{
    size_t unsettled = 0;
    for (size_t i = 0; i <= world->options.servers; i++) {
        const struct sim_server *server = &world->servers[i];
        if (*server->trouble.text != '\0')
            return lw_text_format(arena, "%s: %s", server->id, server->trouble.text);
        if (server->client == NULL)
            return lw_text_format(arena, "%s to start", server->id);
        unsettled += lw_client_unsettled(server->client);
    }
    return unsettled > 0 ? lw_text_format(arena, "answers to %zu commands", unsettled) : NULL;
}

static const char *waiting_for_plays(struct sim_world *world, struct lw_arena *arena)
{
    const struct sim_part *busy = NULL;
    if (!TAILQ_EMPTY(&world->timers))
        busy = TAILQ_FIRST(&world->timers)->part;
    for (size_t i = 0; i < world->part_count && world->plays_started && busy == NULL; i++) {
        struct sim_part *part = world->current = &world->parts[i];
        if (part->play->busy != NULL && part->play->busy(world, part->state))
            busy = part;
    }
    world->current = NULL;
    return busy != NULL ? lw_text_format(arena, "the %s play to finish", busy->tally->worker)
                        : NULL;
}

static const char *waiting_for_books(const struct sim_world *world, struct lw_arena *arena)
{
    const struct sim_books *books = &world->books;
    int64_t cases = world->progress.cases_opened - world->progress.cases_resolved;
    if (books->behind > 0)
        return lw_text_format(arena, "the audit events of %zu subjects", books->behind);
    if (books->in_transit > 0)
        return lw_text_format(arena, "%zu commands between workers", books->in_transit);
    if (cases > 0)
        return lw_text_format(arena, "%" PRId64 " open cases", cases);
    if (books->open_deliveries > 0)
        return lw_text_format(arena, "%zu deliveries", books->open_deliveries);
    if (books->stakes_in_doubt > 0)
        return lw_text_format(arena, "%zu stakes in doubt", books->stakes_in_doubt);
    return NULL;
}

static const char *waiting_for_the_close(const struct sim_world *world)
{
    if (world->books.checked < world->books.balances.count)
        return "the workers' balances";
    for (size_t i = 0; i < world->options.players; i++)
        if (world->people[i].host != NULL)
            return "the last saves";
    return NULL;
}

const char *sim_waiting_for(struct sim_world *world, struct lw_arena *arena)
{
    if (world->progress.phase == SIM_SETTLED)
        return NULL;
    const char *what = waiting_for_servers(world, arena);
    if (what == NULL && !sim_is_ending(world))
        what = "the players' actions";
    if (what == NULL)
        what = waiting_for_plays(world, arena);
    if (what == NULL)
        what = waiting_for_books(world, arena);
    if (what == NULL && world->closing)
        what = waiting_for_the_close(world);
    return what;
}

static void step_start(struct sim_world *world)
{
    if (waiting_for_servers(world, &world->scratch) != NULL)
        return;
    if (world->plays_started) {
        world->progress.phase = SIM_PLAYING;
        for (size_t i = 0; i < world->options.players; i++)
            world->people[i].next_ms =
                world->now_ms + sim_between_ms(world, 0, world->options.pause_ms);
        return;
    }
    for (size_t i = 0; i < world->part_count; i++) {
        world->current = &world->parts[i];
        world->parts[i].state = world->current->play->start(world);
    }
    world->current = NULL;
    world->plays_started = true;
}

static void run_timers(struct sim_world *world)
{
    for (struct sim_timer *timer = TAILQ_FIRST(&world->timers), *next; timer != NULL;
         timer = next) {
        next = TAILQ_NEXT(timer, in_world);
        if (timer->at_ms > world->now_ms)
            continue;
        TAILQ_REMOVE(&world->timers, timer, in_world);
        world->current = timer->part;
        timer->later(world, timer->part->state, timer->context);
    }
    world->current = NULL;
}

static void step_play(struct sim_world *world)
{
    for (size_t i = 0; i < world->options.players; i++)
        sim_person_step(world, &world->people[i]);
    for (size_t i = 0; i < world->part_count; i++) {
        world->current = &world->parts[i];
        if (world->current->play->step != NULL)
            world->current->play->step(world, world->current->state);
    }
    world->current = NULL;
    sim_operator_step(world);
}

static void crash_when_due(struct sim_world *world)
{
    const struct sim_progress *progress = &world->progress;
    int64_t spacing = progress->actions_planned / (world->options.crashes + INT64_C(1));
    if (world->crashes_done == world->options.crashes ||
        progress->actions < spacing * (world->crashes_done + 1))
        return;
    size_t server = sim_random(world, (uint32_t)world->options.servers);
    if (world->servers[server].client == NULL)
        return;
    world->crashes_done++;
    sim_world_crash(world, server, sim_between_ms(world, DOWN_MIN_MS, DOWN_MAX_MS));
}

static void step_settling(struct sim_world *world)
{
    /* A late notice can give a play more to do, for which it needs its players back. */
    if (waiting_for_plays(world, &world->scratch) != NULL)
        world->closing = false;
    if (world->closing)
        sim_ledgers_ask(world);
    if (sim_waiting_for(world, &world->scratch) != NULL)
        return;
    if (world->closing)
        world->progress.phase = SIM_SETTLED;
    world->closing = true;
}

void sim_world_step(struct sim_world *world, int64_t now_ms)
{
    struct sim_progress *progress = &world->progress;
    if (progress->phase == SIM_SETTLED)
        return;
    world->now_ms = now_ms;
    run_timers(world);
    if (progress->phase != SIM_STARTING)
        step_play(world);
    for (size_t i = 0; i <= world->options.servers; i++)
        sim_server_step(&world->servers[i]);

    if (progress->phase == SIM_STARTING)
        step_start(world);
    else if (progress->phase == SIM_PLAYING)
        crash_when_due(world);
    else
        step_settling(world);
    if (progress->phase == SIM_PLAYING &&
        (world->winding_down || progress->actions == progress->actions_planned))
        progress->phase = SIM_SETTLING;
    lw_arena_reset(&world->scratch);
}

void sim_world_wind_down(struct sim_world *world)
{
    world->winding_down = true;
}

struct sim_progress sim_world_progress(const struct sim_world *world)
{
    return world->progress;
}

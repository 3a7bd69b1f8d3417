/* The small services of play.h: chance, time, ids and tallies. */
#include <inttypes.h>

#include "base/checked.h"
#include "base/random.h"
#include "game/player.h"
#include "tools/simulate/state.h"

struct lw_arena *sim_arena(struct sim_world *world)
{
    return &world->arena;
}

struct lw_arena *sim_scratch(struct sim_world *world)
{
    return &world->scratch;
}

int64_t sim_now_ms(const struct sim_world *world)
{
    return world->now_ms;
}

uint32_t sim_random(struct sim_world *world, uint32_t below)
{
    LW_ASSERT(below > 0);
    return (uint32_t)(lw_random_next(&world->random) % below);
}

bool sim_chance(struct sim_world *world, double chance)
{
    return (double)(lw_random_next(&world->random) >> 11) * 0x1p-53 < chance;
}

int64_t sim_between_ms(struct sim_world *world, int64_t least_ms, int64_t most_ms)
{
    return least_ms +
           (int64_t)(lw_random_next(&world->random) % (uint64_t)(most_ms - least_ms + 1));
}

const char *sim_fresh_id(struct sim_world *world, const char *kind)
{
    return lw_text_format(&world->arena, "%s-%s-%" PRIu64, kind, world->run_tag,
                          ++world->fresh_ids);
}

/* Every player of a run is found by the map. The tag alone could be part of any UUID. */
bool sim_is_ours(const struct sim_world *world, const char *subject)
{
    if (lw_player_is_id(subject))
        return lw_map_get(&world->people_by_id, subject) != NULL;
    return strstr(subject, world->run_tag) != NULL;
}

bool sim_is_alone(const struct sim_world *world)
{
    return world->options.is_alone;
}

bool sim_is_ending(const struct sim_world *world)
{
    return world->progress.phase >= SIM_SETTLING;
}

size_t sim_player_count(const struct sim_world *world)
{
    return world->options.players;
}

struct sim_player *sim_player_at(struct sim_world *world, size_t index)
{
    LW_ASSERT(index < world->options.players);
    return &world->people[index].player;
}

struct sim_player *sim_player_with_id(struct sim_world *world, const char *id)
{
    return lw_map_get(&world->people_by_id, id);
}

const char *sim_server_id(const struct sim_server *server)
{
    return server->id;
}

void sim_after(struct sim_world *world, int64_t delay_ms, sim_later *later, void *context)
{
    struct sim_timer *timer = LW_ALLOC(&world->arena, struct sim_timer, 1);
    *timer = (struct sim_timer){.at_ms = world->now_ms + (delay_ms > 0 ? delay_ms : 1),
                                .part = world->current,
                                .later = later,
                                .context = context};
    TAILQ_INSERT_TAIL(&world->timers, timer, in_world);
}

void *sim_entry(struct sim_world *world, struct lw_map *map, const char *key, size_t size)
{
    void *value = lw_map_get(map, key);
    if (value == NULL)
        lw_map_put(&world->arena, map, key, value = lw_arena_alloc(&world->arena, 1, size));
    return value;
}

void sim_count(struct sim_world *world, const char *what, int64_t amount)
{
    int64_t *count = sim_entry(world, &world->current->tally->counts, what, sizeof *count);
    *count = lw_saturating_add(*count, amount);
}

void sim_name(struct sim_world *world, const char *list, const char *name)
{
    struct lw_map *names = sim_entry(world, &world->current->tally->names, list, sizeof *names);
    lw_map_put(&world->arena, names, name, names);
}

void sim_problem(struct sim_world *world, const char *format, ...)
{
    if (world->problem_total++ >= SIM_PROBLEMS_MAX)
        return;
    va_list arguments;
    va_start(arguments, format);
    const char *problem = lw_text_vformat(&world->arena, format, arguments);
    va_end(arguments);
    LW_APPEND(&world->arena, world->problems, world->problem_count, problem);
    sim_trace(world, "problem: %s", problem);
}

void sim_trace(struct sim_world *world, const char *format, ...)
{
    const struct sim_host *host = &world->options.host;
    if (host->trace == NULL)
        return;
    va_list arguments;
    va_start(arguments, format);
    host->trace(host->context, lw_text_vformat(&world->scratch, format, arguments));
    va_end(arguments);
}

const char *sim_server_realm(const struct sim_server *server)
{
    return server->world->realms[server->realm];
}

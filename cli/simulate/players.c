/*
 * A player's life: joins, actions, saves and quits. A save is captured in one tick and lands in a
 * later one, and no server loads a player before the last one's save has landed.
 */
#include <inttypes.h>

#include "cli/simulate/state.h"

enum {
    AUTOSAVE_MS = 10000,
    SAVE_MAX_MS = 100,
    HOP_MAX_MS = 200,
    RETRY_MS = 250,
    /* Players wait while their server has this much unsettled, so a slow cluster slows the play. */
    BACKLOG_MAX = 500,
};

static const double hop_chance = 0.06, quit_chance = 0.02; /* After an action. */

const char *sim_handover_key(struct sim_world *world, const char *delivery_id, uint64_t handover)
{
    return lw_text_format(&world->scratch, "%s#%" PRIu64, delivery_id, handover);
}

void sim_note_change(struct sim_world *world, struct sim_person *person, const char *key)
{
    if (lw_map_get(&world->changes, key) != NULL) {
        sim_problem(world, "%s changed %s's inventory twice for %s.", person->host->id,
                    person->player.name, key);
        return;
    }
    struct sim_change *change = sim_entry(world, &world->changes, key, sizeof *change);
    change->next = person->unsaved;
    person->unsaved = change;
}

static void settle_changes(struct sim_change **list, enum sim_fate fate)
{
    for (; *list != NULL; *list = (*list)->next)
        (*list)->fate = fate;
}

static void capture(struct sim_world *world, struct sim_person *person)
{
    struct lw_error error;
    if (!lw_client_saving(person->host->client, &person->mark, &error))
        return;
    const struct lw_map *holdings = &sim_inventory_now(person)->holdings;
    for (size_t i = 0; i < holdings->count; i++) {
        struct sim_holding *holding = holdings->entries[i].value;
        holding->captured = holding->live;
    }
    person->captured = person->unsaved;
    person->unsaved = NULL;
    person->is_last_save = person->player.server == NULL;
    person->lands_at_ms = world->now_ms + sim_between_ms(world, 1, SAVE_MAX_MS);
    person->capture_at_ms = world->now_ms + sim_between_ms(world, AUTOSAVE_MS / 2, AUTOSAVE_MS);
}

static void land(struct sim_world *world, struct sim_person *person)
{
    const struct lw_map *holdings = &sim_inventory_now(person)->holdings;
    for (size_t i = 0; i < holdings->count; i++) {
        struct sim_holding *holding = holdings->entries[i].value;
        holding->saved = holding->captured;
    }
    settle_changes(&person->captured, SIM_SAVED);
    person->lands_at_ms = 0;
    world->progress.saves++;
}

static void step_save(struct sim_world *world, struct sim_person *person)
{
    if (person->lands_at_ms == 0 && person->capture_at_ms <= world->now_ms)
        capture(world, person);
    if (person->lands_at_ms == 0 || person->lands_at_ms > world->now_ms)
        return;
    land(world, person);
    lw_client_saved(person->host->client, person->player.id, person->mark);
    if (person->is_last_save)
        person->host = NULL;
}

void sim_person_crash(struct sim_world *world, struct sim_person *person)
{
    /* The disk may have had the save, though the game never heard so. */
    if (person->lands_at_ms != 0 && sim_chance(world, 0.5))
        land(world, person);
    const struct lw_map *holdings = &sim_inventory_now(person)->holdings;
    for (size_t i = 0; i < holdings->count; i++) {
        struct sim_holding *holding = holdings->entries[i].value;
        holding->live = holding->captured = holding->saved;
    }
    settle_changes(&person->captured, SIM_UNDONE);
    settle_changes(&person->unsaved, SIM_UNDONE);
    world->progress.online -= person->player.server != NULL;
    person->host = person->player.server = NULL;
    person->lands_at_ms = 0;
    person->next_ms = world->now_ms + sim_between_ms(world, 100, 1000);
}

static void leave(struct sim_world *world, struct sim_person *person, int64_t away_ms)
{
    if (person->player.server == NULL)
        return;
    sim_trace(world, "%s leaves %s", person->player.name, person->host->id);
    lw_client_quit(person->host->client, person->player.id);
    person->player.server = NULL;
    person->capture_at_ms = 0;
    person->next_ms = world->now_ms + away_ms;
    world->progress.online--;
}

void sim_quit(struct sim_world *world, struct sim_player *player)
{
    leave(world, sim_person_of(player), sim_between_ms(world, 0, HOP_MAX_MS));
}

/* The count of realms if nothing is owed. */
static size_t realm_that_owes(const struct sim_world *world, const struct sim_person *person)
{
    size_t realm = 0;
    while (realm < world->options.realms && person->inventories[realm].open_deliveries == 0)
        realm++;
    return realm;
}

/* At the end players go to collect what is owed to them, and then stay away. NULL for none. */
static struct sim_server *choose_server(struct sim_world *world, const struct sim_person *person)
{
    size_t realms = world->options.realms, servers = world->options.servers;
    size_t realm = realm_that_owes(world, person);
    if (!sim_is_ending(world) || realm == realms)
        return world->closing ? NULL : &world->servers[sim_random(world, (uint32_t)servers)];
    size_t in_realm = (servers - realm + realms - 1) / realms;
    return &world->servers[realm + realms * sim_random(world, (uint32_t)in_realm)];
}

static void join(struct sim_world *world, struct sim_person *person)
{
    struct sim_server *server = choose_server(world, person);
    person->next_ms = world->now_ms + RETRY_MS;
    if (server == NULL || server->client == NULL)
        return;
    struct lw_error error;
    LW_ASSERT(lw_client_join(server->client, person->player.id, person->player.name, &error));
    sim_trace(world, "%s joins %s", person->player.name, server->id);
    person->host = person->player.server = server;
    person->capture_at_ms = world->now_ms + sim_between_ms(world, AUTOSAVE_MS / 2, AUTOSAVE_MS);
    person->next_ms = world->now_ms + sim_between_ms(world, 0, world->options.pause_ms);
    world->progress.online++;
    world->progress.joins++;
}

static struct sim_part *choose_part(struct sim_world *world)
{
    uint32_t total = 0;
    for (size_t i = 0; i < world->part_count; i++)
        total += world->parts[i].play->weight;
    uint32_t pick = sim_random(world, total);
    struct sim_part *part = world->parts;
    for (; pick >= part->play->weight; part++)
        pick -= part->play->weight;
    return part;
}

static void act(struct sim_world *world, struct sim_person *person)
{
    int64_t pause_ms = world->options.pause_ms;
    person->next_ms = world->now_ms + sim_between_ms(world, 0, 2 * pause_ms);
    if (lw_client_unsettled(person->host->client) >= BACKLOG_MAX)
        return;
    person->actions_left--;
    world->progress.actions++;
    world->current = choose_part(world);
    world->current->play->act(world, world->current->state, &person->player);
    world->current = NULL;

    if (sim_chance(world, hop_chance))
        sim_quit(world, &person->player);
    else if (sim_chance(world, quit_chance))
        leave(world, person, sim_between_ms(world, pause_ms, 4 * pause_ms));
}

static bool is_done_here(const struct sim_world *world, const struct sim_person *person)
{
    return sim_inventory_now(person)->open_deliveries == 0 &&
           (world->closing || realm_that_owes(world, person) < world->options.realms);
}

void sim_person_step(struct sim_world *world, struct sim_person *person)
{
    if (person->host != NULL)
        step_save(world, person);
    if (person->next_ms > world->now_ms)
        return;
    if (person->host == NULL)
        join(world, person);
    else if (person->player.server == NULL)
        return;
    else if (!sim_is_ending(world) && person->actions_left > 0)
        act(world, person);
    else if (sim_is_ending(world) && is_done_here(world, person))
        leave(world, person, 0);
}

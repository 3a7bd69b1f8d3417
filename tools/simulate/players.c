/*
 * A player's life: joins, actions, saves and quits. A save is captured in one tick and lands in a
 * later one. The servers of a realm share their saves, as with inventory sync, and none loads a
 * player before the last one's save has landed or failed.
 */
#include <inttypes.h>

#include "game/goods.h"
#include "tools/simulate/state.h"

enum {
    AUTOSAVE_MS = 10000,
    SAVE_MAX_MS = 100,
    HOP_MAX_MS = 200,
    RETRY_MS = 250,
    /* Players wait while their server has this much unsettled, so a slow cluster slows the play. */
    BACKLOG_MAX = 500,
};

static const double hop_chance = 0.06, quit_chance = 0.02;             /* After an action. */
static const double failed_save_chance = 0.1, rollback_chance = 0.005; /* Of a save; of a tick. */

const char *sim_handover_key(struct sim_world *world, const char *delivery_id, uint64_t handover)
{
    return lw_text_format(&world->scratch, "%s#%" PRIu64, delivery_id, handover);
}

struct sim_change *sim_note_change(struct sim_world *world, struct sim_person *person,
                                   const char *key)
{
    struct sim_change *change = lw_map_get(&world->changes, key);
    if (change != NULL) {
        sim_problem(world, "%s changed %s's inventory twice for %s.", person->host->id,
                    person->player.name, key);
        return change;
    }
    change = sim_entry(world, &world->changes, key, sizeof *change);
    change->next = person->unsaved;
    person->unsaved = change;
    return change;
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
    struct sim_inventory *inventory = sim_inventory_now(person);
    sim_evidence_set(&inventory->captured_evidence, sim_evidence_bytes(&inventory->live_evidence));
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
    struct sim_inventory *inventory = sim_inventory_now(person);
    sim_evidence_set(&inventory->saved_evidence, sim_evidence_bytes(&inventory->captured_evidence));
    settle_changes(&person->captured, SIM_SAVED);
    person->lands_at_ms = 0;
    world->progress.saves++;
}

/* Back to the last save, but for what no save holds. */
static void undo(struct sim_world *world, struct sim_person *person)
{
    struct sim_inventory *inventory = sim_inventory_now(person);
    for (size_t i = 0; i < inventory->holdings.count; i++) {
        struct sim_holding *holding = inventory->holdings.entries[i].value;
        if (world->options.has_outside_goods && !lw_good_is_in_save(holding->good))
            holding->saved = holding->live;
        holding->live = holding->captured = holding->saved;
    }
    settle_changes(&person->captured, SIM_UNDONE);
    settle_changes(&person->unsaved, SIM_UNDONE);
    person->lands_at_ms = 0;
}

static bool save_goes_wrong(struct sim_world *world, double chance)
{
    return world->options.saves_go_wrong && !sim_is_ending(world) && sim_chance(world, chance);
}

/* What it captured is unsaved again. */
static void fail_save(struct sim_world *world, struct sim_person *person)
{
    sim_trace(world, "%s fails to save %s", person->host->id, person->player.name);
    struct sim_change **end = &person->unsaved;
    while (*end != NULL)
        end = &(*end)->next;
    *end = person->captured;
    person->captured = NULL;
    person->lands_at_ms = 0;
    if (person->is_last_save)
        undo(world, person);
}

static void step_save(struct sim_world *world, struct sim_person *person)
{
    if (person->lands_at_ms == 0 && person->capture_at_ms <= world->now_ms)
        capture(world, person);
    if (person->lands_at_ms == 0 || person->lands_at_ms > world->now_ms)
        return;
    bool fails = save_goes_wrong(world, failed_save_chance);
    (fails ? fail_save : land)(world, person);
    if (!world->options.keeps_no_evidence)
        lw_client_prove(person->host->client, person->player.id,
                        sim_evidence_bytes(&sim_inventory_now(person)->saved_evidence));
    else if (!fails)
        lw_client_saved(person->host->client, person->player.id, person->mark);
    if (person->is_last_save)
        person->host = NULL;
}

void sim_person_crash(struct sim_world *world, struct sim_person *person)
{
    /* The disk may have had the save, though the game never heard so. */
    if (person->lands_at_ms != 0 && sim_chance(world, 0.5))
        land(world, person);
    undo(world, person);
    world->progress.online -= person->player.server != NULL;
    person->host = person->player.server = NULL;
    person->next_ms = world->now_ms + sim_between_ms(world, 100, 1000);
}

static void load(struct sim_world *world, struct sim_person *person)
{
    struct lw_client *client = person->host->client;
    const struct sim_player *player = &person->player;
    struct lw_bytes evidence = sim_evidence_bytes(&sim_inventory_now(person)->saved_evidence);
    struct lw_error error;
    LW_ASSERT(world->options.keeps_no_evidence
                  ? lw_client_join(client, player->id, player->name, &error)
                  : lw_client_join_with(client, player->id, player->name, evidence, &error));
    person->joined_at_ms = world->now_ms;
}

/* An inventory-sync plugin puts the last save in place of the live data, perhaps mid-save. */
static void roll_back(struct sim_world *world, struct sim_person *person)
{
    sim_trace(world, "%s rolls %s back", person->host->id, person->player.name);
    if (person->lands_at_ms != 0 && sim_chance(world, 0.5))
        land(world, person);
    undo(world, person);
    load(world, person);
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
    while (realm < world->options.realms && person->inventories[realm].open_deliveries +
                                                    person->inventories[realm].stakes_in_doubt ==
                                                0)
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
    sim_trace(world, "%s joins %s", person->player.name, server->id);
    person->host = person->player.server = server;
    load(world, person);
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
    /* A copy of a running server's journal can put a stake of this very visit in doubt. */
    if (sim_inventory_now(person)->stakes_in_doubt > 0)
        return world->now_ms - person->joined_at_ms > AUTOSAVE_MS * 3;
    return sim_inventory_now(person)->open_deliveries == 0 &&
           (world->closing || realm_that_owes(world, person) < world->options.realms);
}

void sim_person_step(struct sim_world *world, struct sim_person *person)
{
    if (person->host != NULL)
        step_save(world, person);
    if (person->host != NULL && person->player.server != NULL &&
        save_goes_wrong(world, rollback_chance))
        roll_back(world, person);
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

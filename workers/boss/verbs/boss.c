/* `boss`: the bosses that can spawn, and the encounters of the whole network. */
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/words.h"
#include "cli/ask.h"
#include "cli/show/grid.h"
#include "workers/boss/config.h"

#define ANY_SUBJECT "cli"
#define JSON_FLAGS (LW_JSON_DEFAULTS | LW_JSON_PROTO_NAMES)

static const char *const state_names[] = {
    [ENCOUNTER_STATE_ALIVE] = "alive",       [ENCOUNTER_STATE_SWITCHING] = "switching",
    [ENCOUNTER_STATE_UNLOADED] = "unloaded", [ENCOUNTER_STATE_RESPAWNING] = "respawning",
    [ENCOUNTER_STATE_OVER] = "over",
};

/* Returns the result's body, or NULL if there is none to show. */
static const void *ask(struct cli_call *call, const char *subject, const void *body)
{
    struct lw_request request = {.worker = "boss", .subject = subject, .body = body};
    return cli_ask(call, &request) ? request.result : NULL;
}

static const char *state_of(const EncounterStatus *status)
{
    bool known = status->state > 0 && (size_t)status->state < LW_COUNT(state_names);
    return known ? state_names[status->state] : "unknown";
}

static const char *phase_of(struct lw_arena *arena, const EncounterStatus *status)
{
    return lw_text_format(arena, "%" PRIu32 " of %" PRIu32, status->phase, status->phase_count);
}

static const char *health_of(struct lw_arena *arena, const EncounterStatus *status)
{
    return lw_text_format(arena, "%s of %s", words_number(arena, status->health),
                          words_number(arena, status->max_health));
}

static void print_status(struct cli_call *call, const char *id, const EncounterStatus *status)
{
    cli_put(call, "encounter", lw_json_string(id));
    cli_print(call, "%s is %s: %s at level %" PRIu32 ", phase %s, health %s, host %s.\n", id,
              state_of(status), status->boss, status->level, phase_of(call->arena, status),
              health_of(call->arena, status), status->host[0] != '\0' ? status->host : "none");
}

static bool show_update(struct cli_call *call, const char *id, const EncounterUpdate *update)
{
    if (update == NULL)
        return false;
    cli_put_message(call, update);
    print_status(call, id, update->status);
    return true;
}

static struct grid grid_of(struct cli_call *call, const char *headings)
{
    struct grid grid = {.arena = call->arena};
    size_t count;
    char **names = lw_text_split(call->arena, headings, ' ', &count);
    for (size_t i = 0; i < count; i++)
        grid_column(&grid, names[i], false);
    return grid;
}

/* The JSON holds the list from the start, so that it is freed however the verb ends. */
static json_t *put_list(struct cli_call *call, const char *key)
{
    json_t *list = json_array();
    cli_put(call, key, list);
    return list;
}

static const char *kind_of(const BossSummary *boss)
{
    if (boss->later_phase && boss->phase_count == 1)
        return "later phase";
    if (boss->instanced)
        return "instanced";
    return boss->regional ? "regional" : "";
}

static bool list_bosses(struct cli_call *call)
{
    json_t *json = put_list(call, "bosses");
    struct grid grid = grid_of(call, "File Phases Level Kind");
    ListBosses *query = LW_NEW(call->arena, ListBosses);
    do {
        const BossList *page = ask(call, ANY_SUBJECT, query);
        if (page == NULL)
            return false;
        for (size_t i = 0; i < page->n_bosses; i++) {
            const BossSummary *boss = page->bosses[i];
            json_array_append_new(json, lw_json_from_message(boss, JSON_FLAGS));
            grid_cell(&grid, boss->file);
            grid_cell(&grid, words_integer(call->arena, boss->phase_count));
            grid_cell(&grid, boss->dynamic_level ? "dynamic" : "fixed");
            grid_cell(&grid, kind_of(boss));
        }
        query->after = page->next;
    } while (query->after[0] != '\0');
    if (grid.cell_count == 0)
        cli_print(call, "No boss can spawn. 'lootworks check' tells why.\n");
    else
        grid_print(call, &grid);
    return true;
}

static bool list_encounters(struct cli_call *call)
{
    json_t *json = put_list(call, "encounters");
    struct grid grid = grid_of(call, "Encounter Boss State Phase Health Damagers Host");
    ListEncounters *query = LW_NEW(call->arena, ListEncounters);
    bool partial = false;
    do {
        const EncounterList *page = ask(call, ANY_SUBJECT, query);
        if (page == NULL)
            return false;
        for (size_t i = 0; i < page->n_encounters; i++) {
            const EncounterStatus *status = page->encounters[i]->status;
            json_array_append_new(json, lw_json_from_message(page->encounters[i], JSON_FLAGS));
            grid_cell(&grid, page->encounters[i]->id);
            grid_cell(&grid, status->boss);
            grid_cell(&grid, state_of(status));
            grid_cell(&grid, phase_of(call->arena, status));
            grid_cell(&grid, health_of(call->arena, status));
            grid_cell(&grid, words_integer(call->arena, (int64_t)status->damager_count));
            grid_cell(&grid, status->host);
        }
        partial |= page->partial;
        query->after = page->next;
    } while (query->after[0] != '\0');
    cli_put(call, "partial", json_boolean(partial));
    if (partial)
        cli_note(call, "A partition is being restored, and its encounters are left out.");
    if (grid.cell_count == 0)
        cli_print(call, "No encounter is under way.\n");
    else
        grid_print(call, &grid);
    return true;
}

static int by_falling_damage(const void *a, const void *b)
{
    const BossDamager *first = *(const BossDamager *const *)a;
    const BossDamager *second = *(const BossDamager *const *)b;
    if (first->damage != second->damage)
        return first->damage < second->damage ? 1 : -1;
    return strcmp(first->player, second->player);
}

static bool show(struct cli_call *call)
{
    const char *id = cli_text(call, "ENCOUNTER");
    GetEncounter *query = LW_NEW(call->arena, GetEncounter);
    EncounterDetails whole;
    BossDamager **damagers = NULL;
    size_t count = 0;
    do {
        const EncounterDetails *page = ask(call, id, query);
        if (page == NULL)
            return false;
        for (size_t i = 0; i < page->n_damagers; i++)
            LW_APPEND(call->arena, damagers, count, page->damagers[i]);
        whole = *page;
        query->after = page->next;
    } while (query->after[0] != '\0');
    if (count > 0)
        qsort(damagers, count, sizeof(*damagers), by_falling_damage);
    /* Once the boss is dead, only the top of the table is left. */
    whole.damagers = count > 0 ? damagers : whole.status->top_damagers;
    whole.n_damagers = count > 0 ? count : whole.status->n_top_damagers;
    cli_put_message(call, &whole);
    print_status(call, id, whole.status);

    struct grid grid = grid_of(call, "Damager Damage");
    for (size_t i = 0; i < whole.n_damagers; i++) {
        grid_cell(&grid, whole.damagers[i]->player_name);
        grid_cell(&grid, words_number(call->arena, whole.damagers[i]->damage));
    }
    if (whole.n_damagers > 0)
        grid_print(call, &grid);
    return true;
}

static bool read_location(struct cli_call *call, SpawnBoss *command)
{
    size_t count;
    char **parts = lw_text_split(call->arena, cli_text(call, "--at"), ',', &count);
    BossLocation *location = command->location = LW_NEW(call->arena, BossLocation);
    double *numbers[] = {&location->x, &location->y, &location->z};
    location->world = parts[0];
    bool valid = count == 1 + LW_COUNT(numbers);
    for (size_t i = 0; valid && i < LW_COUNT(numbers); i++) {
        char *end;
        *numbers[i] = strtod(parts[i + 1], &end);
        valid = end != parts[i + 1] && *end == '\0' && isfinite(*numbers[i]);
    }
    return valid || cli_usage_error(call, "--at takes WORLD,X,Y,Z, as in world,0,64,0.");
}

static bool spawn(struct cli_call *call)
{
    SpawnBoss *command = LW_NEW(call->arena, SpawnBoss);
    command->boss = LW_BORROW(cli_text(call, "BOSS"));
    command->host = cli_has(call, "--host") ? LW_BORROW(cli_text(call, "--host")) : "";
    command->difficulty_id =
        cli_has(call, "--difficulty") ? LW_BORROW(cli_text(call, "--difficulty")) : "";
    int64_t level = 0;
    if (!cli_integer(call, "--level", 1, BOSS_LEVEL_MAX, &level) ||
        (cli_has(call, "--at") && !read_location(call, command)))
        return false;
    command->level = (uint32_t)level;
    const char *id = cli_text(call, "ENCOUNTER");
    return show_update(call, id, ask(call, id, command));
}

static bool hit(struct cli_call *call)
{
    const char *id = cli_text(call, "ENCOUNTER");
    BossHit *blow = LW_NEW(call->arena, BossHit);
    blow->player_name = LW_BORROW(cli_text(call, "PLAYER"));
    const char *player;
    if (!cli_number(call, "DAMAGE", 0, DBL_MAX, &blow->damage) ||
        !lw_player_find(call->op, blow->player_name, &player))
        return false;
    blow->player = LW_BORROW(player);

    struct lw_request look = {.worker = "boss",
                              .subject = id,
                              .body = LW_NEW(call->arena, GetEncounter),
                              .fresh_id = true};
    if (!cli_ask(call, &look))
        return false;
    blow->body = ((const EncounterDetails *)look.result)->status->body;
    HitBoss *batch = LW_NEW(call->arena, HitBoss);
    LW_APPEND(call->arena, batch->hits, batch->n_hits, blow);
    return show_update(call, id, ask(call, id, batch));
}

static bool kill_boss(struct cli_call *call)
{
    const char *id = cli_text(call, "ENCOUNTER");
    KillBoss *command = LW_NEW(call->arena, KillBoss);
    command->for_good = cli_has(call, "--for-good");
    return show_update(call, id, ask(call, id, command));
}

CLI_TOPIC(boss, "Bosses",
          {
              .words = "boss list",
              .flags = {{"--realm", "REALM",
                         "leave out the bosses that are limited to other realms"}},
              .summary = "List the bosses that can spawn",
              .examples = {"boss list"},
              .reach = CLI_ASKS,
              .run = list_bosses,
          },
          {
              .words = "boss encounters",
              .summary = "List the encounters that are not over",
              .examples = {"boss encounters"},
              .reach = CLI_ASKS,
              .run = list_encounters,
          },
          {
              .words = "boss show",
              .arguments = "ENCOUNTER",
              .summary = "Show an encounter and its damage table",
              .examples = {"boss show raid-1"},
              .reach = CLI_ASKS,
              .run = show,
          },
          {
              .words = "boss spawn",
              .arguments = "BOSS ENCOUNTER",
              .summary = "Start an encounter under a new id",
              .help = "Without --host, the command line is the host. That is for trying a boss "
                      "out: the encounter is abandoned unless it is hit within the lease, which is "
                      "30 seconds by default.",
              .flags = {{"--host", "SERVER", "the game server that spawns the body"},
                        {"--at", "WORLD,X,Y,Z", "where it spawns"},
                        {"--level", "N", "the level, for a boss whose level is dynamic"},
                        {"--difficulty", "ID", "the dungeon difficulty, for its loot"}},
              .examples = {"boss spawn ember_king raid-1 --host survival-1 --at world,0,64,0"},
              .reach = CLI_DELIVERS,
              .run = spawn,
          },
          {
              .words = "boss hit",
              .arguments = "ENCOUNTER DAMAGE PLAYER",
              .summary = "Deal damage in a player's name, which earns that player loot",
              .examples = {"boss hit raid-1 250 Notch"},
              .reach = CLI_DELIVERS,
              .run = hit,
          },
          {
              .words = "boss kill",
              .arguments = "ENCOUNTER",
              .summary = "Remove a boss, with no loot and no death commands",
              .flags = {{"--for-good", NULL, "a regional boss does not respawn"}},
              .examples = {"boss kill raid-1"},
              .reach = CLI_CHANGES,
              .run = kill_boss,
          });

/* Fills the placeholders of announcements and console commands. */
#include <inttypes.h>

#include "decision/roll.h"
#include "workers/boss/encounter.h"

enum {
    PLAYERS_NAMED_MAX = 20,
};

static const char *const damager_tokens[TOP_DAMAGERS][2] = {
    {"$damager1name", "$damager1damage"},
    {"$damager2name", "$damager2damage"},
    {"$damager3name", "$damager3damage"},
};

struct tokens {
    struct lw_token *items;
    size_t count;
};

static void add(struct lw_arena *arena, struct tokens *tokens, const char *name, const char *value)
{
    LW_APPEND(arena, tokens->items, tokens->count, {name, value});
}

/* At most two decimals, and no zeros at their end. */
static const char *decimal(struct lw_arena *arena, double value)
{
    char *text = lw_text_format(arena, "%.2f", value);
    char *end = text + strlen(text);
    while (end[-1] == '0')
        end--;
    end[end[-1] == '.' ? -1 : 0] = '\0';
    return text;
}

static struct tokens tokens_of(const struct encounter *encounter, const EncounterPhaseRow *phase)
{
    struct lw_arena *arena = encounter->arena;
    const EncounterStatus *status = encounter->status;
    struct tokens tokens = {0};
    add(arena, &tokens, "$level", lw_text_format(arena, "%" PRIu32, phase->body->level));
    add(arena, &tokens, "$name", phase->body->name);
    const BossLocation *location = encounter->row->location;
    if (location != NULL) {
        add(arena, &tokens, "$locationWorldName", location->world);
        add(arena, &tokens, "$locationX", decimal(arena, location->x));
        add(arena, &tokens, "$locationY", decimal(arena, location->y));
        add(arena, &tokens, "$locationZ", decimal(arena, location->z));
    }
    for (size_t i = 0; i < status->n_top_damagers && i < TOP_DAMAGERS; i++) {
        add(arena, &tokens, damager_tokens[i][0], status->top_damagers[i]->player_name);
        add(arena, &tokens, damager_tokens[i][1], decimal(arena, status->top_damagers[i]->damage));
    }
    return tokens;
}

/* A line about a second damager is left out if there was only one. */
static bool lacks_a_value(const struct encounter *encounter, const char *line)
{
    for (size_t i = encounter->status->n_top_damagers; i < TOP_DAMAGERS; i++)
        if (strstr(line, damager_tokens[i][0]) != NULL ||
            strstr(line, damager_tokens[i][1]) != NULL)
            return true;
    return encounter->row->location == NULL && strstr(line, "$location") != NULL;
}

static const char *list_players(const struct encounter *encounter)
{
    struct lw_arena *arena = encounter->arena;
    if (encounter->status->damager_count == 0)
        return "";
    struct lw_page page =
        lw_rows_list(encounter->decision, damage_table_prefix(arena, encounter->row->table), "",
                     PLAYERS_NAMED_MAX);
    const char *list = "";
    for (size_t i = 0; i < page.count; i++) {
        const EncounterDamagerRow *line =
            LW_UNPACK(arena, EncounterDamagerRow, page.entries[i].value);
        list = lw_text_format(arena, "%s%s%s", list, i > 0 ? ", " : "", line->damager->player_name);
    }
    uint64_t unnamed = encounter->status->damager_count - page.count;
    return unnamed > 0 ? lw_text_format(arena, "%s (+%" PRIu64 ")", list, unnamed) : list;
}

void line_announce(struct encounter *encounter, const EncounterPhaseRow *phase,
                   char *const *messages, size_t count)
{
    if (phase->announcement_priority == 0)
        return;
    struct lw_arena *arena = encounter->arena;
    EncounterUpdate *update = encounter->update;
    update->announcement_priority = phase->announcement_priority;
    struct tokens tokens = tokens_of(encounter, phase);
    add(arena, &tokens, PLAYERS_TOKEN, list_players(encounter));
    for (size_t i = 0; i < count; i++) {
        if (lacks_a_value(encounter, messages[i]))
            continue;
        const char *line = lw_text_fill(arena, messages[i], tokens.items, tokens.count);
        LW_APPEND(arena, update->announcements, update->n_announcements,
                  lw_text_clip(arena, line, BOSS_LINE_MAX_BYTES));
    }
}

char *line_of_command(const struct encounter *encounter, const EncounterPhaseRow *phase,
                      const BossCommandTemplate *command)
{
    if (lacks_a_value(encounter, command->text) ||
        (command->chance < 1 && !lw_roll_chance(encounter->decision, "command", command->chance)))
        return NULL;
    struct tokens tokens = tokens_of(encounter, phase);
    char *line = lw_text_fill(encounter->arena, command->text, tokens.items, tokens.count);
    /* Half a command could do harm, so a long one is dropped and not cut. */
    bool runs =
        *line != '\0' && strlen(line) <= FILLED_LINE_MAX_BYTES && !lw_text_has_control(line);
    lw_audit_fact(encounter->decision, runs ? "command" : "command_dropped", "%s", line);
    return runs ? line : NULL;
}

/* Fills the placeholders of announcements and console commands. */
#include <inttypes.h>

#include "decision/roll.h"
#include "workers/boss/encounter.h"

enum {
    PLAYERS_NAMED_MAX = 20,
    NOTES_MAX = 200,
    NOTE_MAX_BYTES = 400,
};

/* The plugin fills the first with a display name, which only a server has. */
static const struct {
    const char *shown_name, *name, *damage;
} damager_tokens[TOP_DAMAGERS] = {
    {"$damager1name", "$damager1Name", "$damager1damage"},
    {"$damager2name", "$damager2Name", "$damager2damage"},
    {"$damager3name", "$damager3Name", "$damager3damage"},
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
        add(arena, &tokens, damager_tokens[i].shown_name, status->top_damagers[i]->player_name);
        add(arena, &tokens, damager_tokens[i].name, status->top_damagers[i]->player_name);
        add(arena, &tokens, damager_tokens[i].damage,
            decimal(arena, status->top_damagers[i]->damage));
    }
    return tokens;
}

static bool names_damager(const char *line, size_t rank)
{
    return strstr(line, damager_tokens[rank].shown_name) != NULL ||
           strstr(line, damager_tokens[rank].name) != NULL;
}

const BossDamager *line_sole_damager(const struct encounter *encounter, const char *command)
{
    const BossDamager *named = NULL;
    size_t count = 0;
    for (size_t i = 0; i < encounter->status->n_top_damagers && i < TOP_DAMAGERS; i++) {
        if (names_damager(command, i)) {
            named = encounter->status->top_damagers[i];
            count++;
        }
    }
    return count == 1 ? named : NULL;
}

/* A line about a second damager is left out if there was only one. */
static bool lacks_a_value(const struct encounter *encounter, const char *line)
{
    for (size_t i = encounter->status->n_top_damagers; i < TOP_DAMAGERS; i++)
        if (names_damager(line, i) || strstr(line, damager_tokens[i].damage) != NULL)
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

static struct lw_texts fill_messages(const struct encounter *encounter,
                                     const EncounterPhaseRow *phase, char *const *messages,
                                     size_t count)
{
    struct lw_arena *arena = encounter->arena;
    struct tokens tokens = tokens_of(encounter, phase);
    const char *players = list_players(encounter);
    add(arena, &tokens, PLAYERS_TOKEN, players);
    add(arena, &tokens, PLAYER_NAMES_TOKEN, players);
    struct lw_texts lines = {0};
    for (size_t i = 0; i < count; i++) {
        if (lacks_a_value(encounter, messages[i]))
            continue;
        const char *line = lw_text_fill(arena, messages[i], tokens.items, tokens.count);
        LW_APPEND(arena, lines.items, lines.count, lw_text_clip(arena, line, BOSS_LINE_MAX_BYTES));
    }
    return lines;
}

void line_announce(struct encounter *encounter, const EncounterPhaseRow *phase,
                   char *const *messages, size_t count)
{
    if (phase->announcement_priority == 0)
        return;
    struct lw_texts lines = fill_messages(encounter, phase, messages, count);
    encounter->update->announcement_priority = phase->announcement_priority;
    encounter->update->announcements = lines.items;
    encounter->update->n_announcements = lines.count;
}

static void add_damager_notes(struct encounter *encounter, const char *message)
{
    struct lw_arena *arena = encounter->arena;
    struct lw_page page = lw_rows_list(
        encounter->decision, damage_table_prefix(arena, encounter->row->table), "", NOTES_MAX);
    for (size_t i = 0; i < page.count; i++) {
        const BossDamager *damager =
            LW_UNPACK(arena, EncounterDamagerRow, page.entries[i].value)->damager;
        const struct lw_token damage = {"$playerDamage", decimal(arena, damager->damage)};
        BossDamagerNote *note = LW_NEW(arena, BossDamagerNote);
        note->player = damager->player;
        note->text = lw_text_clip(arena, lw_text_fill(arena, message, &damage, 1), NOTE_MAX_BYTES);
        LW_APPEND(arena, encounter->update->damager_notes, encounter->update->n_damager_notes,
                  note);
    }
}

void line_announce_death(struct encounter *encounter, const EncounterPhaseRow *phase)
{
    EncounterUpdate *update = encounter->update;
    line_announce(encounter, phase, phase->death_messages, phase->n_death_messages);
    if (phase->announcement_priority == 0 && phase->n_death_messages > 0) {
        struct lw_texts lines =
            fill_messages(encounter, phase, phase->death_messages, phase->n_death_messages);
        update->damager_lines = lines.items;
        update->n_damager_lines = lines.count;
    }
    if (update->n_damager_lines > 0 || phase->participation_message[0] != '\0')
        add_damager_notes(encounter, phase->participation_message);
}

char *line_of_command(const struct encounter *encounter, const EncounterPhaseRow *phase,
                      const BossCommandTemplate *command)
{
    bool rolls = command->chance < 1 && !command->rolls_for_each;
    if (lacks_a_value(encounter, command->text) ||
        (rolls && !lw_roll_chance(encounter->decision, "command", command->chance)))
        return NULL;
    struct tokens tokens = tokens_of(encounter, phase);
    char *line = lw_text_fill(encounter->arena, command->text, tokens.items, tokens.count);
    /* Half a command could do harm, so a long one is dropped and not cut. */
    bool runs =
        *line != '\0' && strlen(line) <= FILLED_LINE_MAX_BYTES && !lw_text_has_control(line);
    lw_audit_fact(encounter->decision, runs ? "command" : "command_dropped", "%s", line);
    return runs ? line : NULL;
}

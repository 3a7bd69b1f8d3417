/* Reads `phases`. One bad entry stops the boss from spawning, and the error names that entry. */
#include <math.h>

#include "workers/boss/reading.h"

enum {
    ENTRY_SHOWN_MAX_BYTES = 300,
    ENCOUNTER_MAX_BYTES = 16 * 1024 * 1024, /* A spawn stores it in one transaction. */
};

static const char *entry_text(struct lw_arena *arena, const struct lw_yaml *entry)
{
    /* A space after the colon of "king.yml: 0.5" makes it a map. */
    if (entry->kind == LW_YAML_MAP && entry->count == 1)
        return lw_text_format(arena, "%s:%s", entry->items[0]->key, entry->items[0]->text);
    return lw_text_trim(arena, entry->text);
}

static const char *read_fraction(struct lw_arena *arena, const struct lw_yaml *entry,
                                 const char *text, double *fraction)
{
    *fraction = lw_yaml_fraction(lw_yaml_part(entry, text), "", NAN);
    if (*fraction < 1)
        return NULL;
    return lw_text_format(arena,
                          "Its fraction must be at least 0 and below 1, as in 0.60, not '%s'.",
                          lw_text_clip(arena, text, ENTRY_SHOWN_MAX_BYTES));
}

/* NULL, or a sentence on what is wrong. */
static const char *read_entry(const struct boss_reader *reader, const struct lw_yaml *entry,
                              const char *text, struct boss_phase *phase)
{
    struct lw_arena *arena = reader->arena;
    const char *colon = strrchr(text, ':');
    if (colon == NULL)
        return "Write it as filename:healthFraction, as in phase_2.yml:0.60.";
    const char *name = lw_text_trim(arena, lw_arena_copy(arena, text, (size_t)(colon - text)));
    phase->file = boss_find(arena, reader->config, name);
    if (phase->file == reader->file)
        return "Phase 1 must not list itself.";
    if (phase->file == NULL || phase->file->fault != NULL)
        return boss_why_not(arena, reader->config, name);
    return read_fraction(arena, entry, colon + 1, &phase->fraction);
}

/* By falling fraction, and among equals in the order of the file. */
static void insert(struct lw_arena *arena, struct boss_file *boss, struct boss_phase phase)
{
    LW_APPEND(arena, boss->phases, boss->phase_count, phase);
    for (size_t i = boss->phase_count - 1; boss->phases[i - 1].fraction < phase.fraction; i--) {
        boss->phases[i] = boss->phases[i - 1];
        boss->phases[i - 1] = phase;
    }
}

static void break_chain(const struct boss_reader *reader, struct lw_place place, const char *fault)
{
    lw_report_error(reader->report, place, "%s", fault);
    if (reader->file->chain_fault == NULL)
        reader->file->chain_fault = fault;
}

static void add_entry(const struct boss_reader *reader, const struct lw_yaml *entry)
{
    const char *text = entry_text(reader->arena, entry);
    struct boss_phase phase = {0};
    const char *fault = read_entry(reader, entry, text, &phase);
    if (fault == NULL && reader->file->phase_count == BOSS_PHASES_MAX)
        fault = lw_text_format(reader->arena, "A boss has at most %d phases.", BOSS_PHASES_MAX);
    if (fault != NULL) {
        break_chain(reader, entry->place,
                    lw_text_format(reader->arena, "The phase '%s' is invalid. %s",
                                   lw_text_clip(reader->arena, text, ENTRY_SHOWN_MAX_BYTES),
                                   fault));
        return;
    }
    if (phase.fraction == 0)
        lw_yaml_warn(entry, "The phase '%s' starts with no health, so its first hit kills it.",
                     text);
    insert(reader->arena, reader->file, phase);
}

/* A later phase that extends phase 1 inherits the list that it is in, and has no use for it. */
static bool is_inherited_by_a_member(const struct boss_reader *reader, const struct lw_yaml *list)
{
    if (lw_yaml_get(reader->source->document->root, "phases") != NULL)
        return false;
    LW_YAML_EACH (entry, list) {
        const char *text = entry_text(reader->arena, entry);
        const char *name = lw_arena_copy(reader->arena, text, strcspn(text, ":"));
        if (boss_find(reader->arena, reader->config, name) == reader->file)
            return true;
    }
    return false;
}

static void warn_of_health_cap(const struct boss_reader *reader, const struct lw_yaml *list)
{
    const struct boss_file *boss = reader->file;
    BossPhaseSummary **numbers = boss_phase_numbers(reader->arena, reader->config, boss, 1);
    size_t capped = 0;
    for (size_t i = 0; i < boss->phase_count; i++)
        capped += numbers[i]->max_health >= reader->config->health_cap;
    if (capped > 1)
        lw_yaml_warn(list,
                     "%zu of these %zu phases reach the health cap, so each of them has a max "
                     "health of %g, whatever its level and healthMultiplier. The cap is "
                     "maxHealth in boss.yml.",
                     capped, boss->phase_count, reader->config->health_cap);
}

static void warn_of_lost_loot(const struct boss_reader *reader, const struct lw_yaml *list)
{
    const struct boss_file *boss = reader->file;
    const struct boss_file *last = boss->phases[boss->phase_count - 1].file;
    for (size_t i = 0; last->loot_count == 0 && i < boss->phase_count; i++) {
        if (boss->phases[i].file->loot_count == 0)
            continue;
        lw_yaml_warn(list,
                     "The loot of %s never drops in this chain. Only the last phase dies, and %s "
                     "has none.",
                     boss->phases[i].file->name, last->name);
        return;
    }
}

static void check_size(const struct boss_reader *reader)
{
    size_t bytes = 0;
    for (size_t i = 0; i < reader->file->phase_count; i++)
        bytes += reader->file->phases[i].file->stored_bytes;
    if (bytes > ENCOUNTER_MAX_BYTES)
        break_chain(reader, reader->file->place,
                    lw_text_format(reader->arena,
                                   "Its phases and their blocks take %zu bytes, and the limit is "
                                   "%d.",
                                   bytes, ENCOUNTER_MAX_BYTES));
}

void boss_read_phases(const struct boss_reader *reader)
{
    struct boss_file *boss = reader->file;
    LW_APPEND(reader->arena, boss->phases, boss->phase_count, {boss, 1});
    const struct lw_yaml *node = boss_source_get(reader->source, "phases");
    const struct lw_yaml *list = lw_yaml_list(node, "");
    if (list == NULL && lw_yaml_error_count(node) > 0)
        boss->chain_fault = "Its 'phases' is not a list.";
    if (is_inherited_by_a_member(reader, list))
        list = NULL;
    LW_YAML_EACH (entry, list)
        add_entry(reader, entry);
    check_size(reader);
    if (list != NULL && boss->chain_fault == NULL) {
        warn_of_health_cap(reader, list);
        warn_of_lost_loot(reader, list);
    }
}

/* Loads the settings and every boss file, and finds bosses by name. */
#include <stdlib.h>

#include "workers/boss/drops.h"
#include "workers/boss/reading.h"

#define SETTINGS_FILE "boss.yml"
#define COMBAT_FILE "EliteMobs/MobCombatSettings.yml"
#define BOSSES_FOLDER "EliteMobs/custombosses"
#define DAY_MS (24 * 60 * 60 * 1000LL)

enum {
    ANCESTORS_MAX = 32,
    FILE_NAME_MAX_BYTES = 255,
};

const char *boss_key(struct lw_arena *arena, const char *name)
{
    char *key = lw_text_caseless(arena, lw_text_trim(arena, name));
    if (lw_text_ends_with(key, ".yml") || lw_text_ends_with(key, ".yaml"))
        *strrchr(key, '.') = '\0';
    return key;
}

struct boss_file *boss_find(struct lw_arena *arena, const struct boss_config *config,
                            const char *name)
{
    return lw_map_get(&config->files, boss_key(arena, name));
}

const char *boss_why_not(struct lw_arena *arena, const struct boss_config *config, const char *name)
{
    const struct boss_file *file = boss_find(arena, config, name);
    if (file != NULL && file->fault != NULL)
        return lw_text_format(arena, "%s cannot be used. %s", file->name, file->fault);
    if (file != NULL && file->chain_fault != NULL)
        return lw_text_format(arena, "%s cannot spawn. %s", file->name, file->chain_fault);
    if (file != NULL && config->settings_broken)
        return lw_text_format(arena, "%s cannot spawn, because " SETTINGS_FILE " has an error.",
                              file->name);
    if (file != NULL)
        return NULL;

    struct lw_suggestion near = {.unknown = boss_key(arena, name)};
    for (size_t i = 0; i < config->files.count; i++)
        lw_suggest_offer(&near, config->files.entries[i].key);
    if (near.best != NULL)
        near.best = ((const struct boss_file *)lw_map_get(&config->files, near.best))->name;
    return lw_text_format(arena, "No boss file is called '%s'%s",
                          lw_text_clip(arena, name, FILE_NAME_MAX_BYTES),
                          lw_suggest_ending(arena, &near));
}

static void read_settings(struct lw_loader *loader, struct boss_config *config)
{
    const struct lw_yaml *root = lw_loader_read(loader, SETTINGS_FILE);
    config->health_cap = lw_yaml_number(root, "maxHealth", 2048, 1, 1e300);
    config->deliver_player_commands = lw_yaml_bool(root, "deliverPlayerCommands", true);
    /* A key that is misspelt may be one of these two. */
    lw_yaml_refuse_unknown(root, "serverLeaseSeconds keepUnloadedDays");
    config->settings_broken =
        root == NULL ? lw_loader_has(loader, SETTINGS_FILE) : lw_yaml_error_count(root) > 0;
    if (config->settings_broken)
        lw_report_warn(loader->report, (struct lw_place){SETTINGS_FILE, 0},
                       "No boss spawns until the error in this file is fixed.");
    config->lease_ms = lw_yaml_int(root, "serverLeaseSeconds", 30, 1, 3600) * 1000;
    config->unloaded_kept_ms = lw_yaml_int(root, "keepUnloadedDays", 30, 1, 3650) * DAY_MS;

    const struct lw_yaml *combat = lw_yaml_lenient(lw_loader_read(loader, COMBAT_FILE));
    /* A full heal wipes the damage table, so it never happens on a guess. */
    bool is_broken = combat == NULL && lw_loader_has(loader, COMBAT_FILE);
    config->regenerates = lw_yaml_bool(combat, "regenerateCustomBossHealthOnCombatEnd", !is_broken);
    config->normalizes_regional = lw_yaml_bool(combat, "normalizeRegionalBosses", true);
    config->death_commands =
        boss_read_commands(loader->arena, lw_yaml_get(combat, "commandsOnEliteMobDeath"),
                           &config->death_command_count);
    config->death_messages = lw_yaml_bool(combat, "doCustomEliteMobsDeathMessages", true);
    const struct lw_yaml *participation = lw_yaml_get(combat, "bossKillParticipationMessage");
    config->participation_message = participation != NULL
                                        ? boss_read_text(participation, BOSS_LINE_MAX_BYTES)
                                        : "&eYou dealt &2$playerDamage&e damage.";
}

static bool special_loot_fits(struct lw_loader *loader, const struct lw_item_table *table)
{
    size_t weight = 0;
    for (size_t i = 0; i < table->count; i++) {
        struct boss_loot_entry entry = {
            .drop = LW_NEW(loader->arena, BossDrop), .custom_item = table->items[i], .amount = 1};
        weight += drop_weight(drop_of_entry(loader->arena, &entry, BOSS_LEVEL_MAX));
    }
    if (weight > DROPS_MAX_BYTES)
        lw_report_error(loader->report, (struct lw_place){LW_SPECIAL_ITEMS_FILE, 0},
                        "Bosses drop no special loot, because its items take %zu bytes, and the "
                        "limit is %d.",
                        weight, DROPS_MAX_BYTES);
    return weight <= DROPS_MAX_BYTES;
}

static const char *why_unusable(const struct lw_document *document)
{
    if (document->root == NULL)
        return "It is not valid YAML.";
    if (document->root->count == 0)
        return "It is empty.";
    /* As in the plugin, a value that is not a boolean disables the file. */
    const struct lw_yaml *enabled = lw_yaml_lenient(lw_yaml_get(document->root, "isEnabled"));
    return enabled == NULL || lw_yaml_bool(enabled, "", false) ? NULL : "It is disabled.";
}

/* Of two files with one name, the first that is enabled wins. */
static void add_source(struct lw_loader *loader, struct lw_map *sources,
                       const struct lw_document *document)
{
    struct lw_place place = {document->path, 0};
    if (!lw_text_is_utf8(lw_text_bytes(document->name))) {
        lw_report_warn(loader->report, place, "This file is ignored: its name is not UTF-8.");
        return;
    }
    const char *key = boss_key(loader->arena, document->name);
    const char *fault = why_unusable(document);
    if (document->root != NULL && document->root->count == 0)
        lw_report_warn(loader->report, place, "This file is empty, so it defines no boss.");
    const struct boss_source *first = lw_map_get(sources, key);
    if (first != NULL && fault != NULL)
        return;
    if (first != NULL && first->file->fault == NULL) {
        lw_report_warn(loader->report, place, "This file is ignored, because %s has the same name.",
                       first->document->path);
        return;
    }
    struct boss_source *source = LW_ALLOC(loader->arena, struct boss_source, 1);
    source->document = document;
    source->file = LW_ALLOC(loader->arena, struct boss_file, 1);
    *source->file = (struct boss_file){.name = document->name, .place = place, .fault = fault};
    lw_map_put(loader->arena, sources, key, source);
}

/* Sets `parent` along the line of ancestors, which may be disabled but must be readable. */
static void link_ancestors(const struct boss_reader *reader, const struct lw_map *sources,
                           struct boss_source *source)
{
    struct lw_place place = lw_yaml_at(source->document->root, "extends")->place;
    for (int depth = 0; depth <= ANCESTORS_MAX; depth++) {
        const struct lw_yaml *node = lw_yaml_get(source->document->root, "extends");
        const char *name = lw_yaml_word(node, "", NULL);
        if (name == NULL && lw_yaml_error_count(node) > 0)
            boss_reader_fail(reader, place, "'extends' must name one file.");
        if (name == NULL)
            return;
        struct boss_source *parent = lw_map_get(sources, boss_key(reader->arena, name));
        if (parent == NULL || parent->document->root == NULL) {
            boss_reader_fail(reader, place, "It extends a file that is missing or broken. %s",
                             boss_why_not(reader->arena, reader->config, name));
            return;
        }
        if (parent == reader->source) {
            boss_reader_fail(reader, place, "It extends itself, by way of %s.", source->file->name);
            return;
        }
        source->parent = parent;
        source = parent;
    }
    boss_reader_fail(reader, place, "'extends' leads into a cycle, or through more than %d files.",
                     ANCESTORS_MAX);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp((*(const struct boss_file *const *)a)->name,
                  (*(const struct boss_file *const *)b)->name);
}

static void note_later_phases(struct lw_loader *loader, struct boss_config *config,
                              const struct boss_file *boss)
{
    for (size_t i = 1; i < boss->phase_count; i++) {
        struct boss_file *later = boss_find(loader->arena, config, boss->phases[i].file->name);
        later->later_phase = true;
        if (later->phase_count > 1)
            lw_report_warn(loader->report, later->place,
                           "Its 'phases' has no effect while it is a phase of %s. Only phase 1 "
                           "decides the chain.",
                           boss->name);
    }
}

static void list_bosses(struct lw_loader *loader, struct boss_config *config)
{
    for (size_t i = 0; i < config->files.count; i++) {
        const char *key = config->files.entries[i].key;
        const struct boss_file *boss = config->files.entries[i].value;
        if (boss->fault != NULL || boss->chain_fault != NULL)
            continue;
        LW_APPEND(loader->arena, config->all, config->count, boss);
        lw_report_count(loader->report, "bosses", key);
        if (boss->phase_count > 1)
            lw_report_count(loader->report, "phase_chains", key);
        note_later_phases(loader, config, boss);
    }
    if (config->count > 0)
        qsort(config->all, config->count, sizeof(*config->all), compare_names);
}

static void read_bosses(struct lw_loader *loader, struct boss_config *config)
{
    struct lw_map sources = {0};
    struct lw_documents documents = lw_loader_read_all(loader, BOSSES_FOLDER);
    for (size_t i = 0; i < documents.count; i++)
        add_source(loader, &sources, &documents.items[i]);

    struct boss_reader *readers = LW_ALLOC(loader->arena, struct boss_reader, sources.count);
    for (size_t i = 0; i < sources.count; i++) {
        const struct boss_source *source = sources.entries[i].value;
        lw_map_put(loader->arena, &config->files, sources.entries[i].key, source->file);
        readers[i] = (struct boss_reader){loader->arena, loader->report, config,
                                          source,        source->file,   loader};
    }
    for (size_t i = 0; i < sources.count; i++) {
        if (readers[i].file->fault == NULL)
            link_ancestors(&readers[i], &sources, sources.entries[i].value);
        if (readers[i].file->fault == NULL)
            boss_read_file(&readers[i]);
        config->limits_realms |= readers[i].file->realms.count > 0;
    }
    for (size_t i = 0; i < sources.count; i++)
        if (readers[i].file->fault == NULL)
            boss_read_phases(&readers[i]);
}

const void *boss_config_load(struct lw_loader *loader)
{
    struct boss_config *config = LW_ALLOC(loader->arena, struct boss_config, 1);
    config->report = loader->report;
    read_settings(loader, config);
    config->catalog = lw_catalog_load(loader);
    class_settings_read(loader, config->catalog, &config->class_loot);
    const struct lw_special_loot *special = &config->catalog->special;
    config->special_loot =
        special->enabled && special->table.count > 0 && special_loot_fits(loader, &special->table);
    read_bosses(loader, config);
    if (!config->settings_broken)
        list_bosses(loader, config);
    return config;
}

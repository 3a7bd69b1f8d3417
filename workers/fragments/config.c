/* Reads yRankup's two files. A bad entry disables only itself. */
#include "workers/fragments/config.h"

#define SOURCES_FILE "yRankup/fragments.yml"
#define SETTINGS_FILE "yRankup/config.yml"

static const double amount_max = 9e15; /* Its thousandths fit in 63 bits. */
static const double bonus_max_percent = 1e6;
static const double always_percent = 100;

const char *const source_words[SOURCE_KINDS] = {"block", "mob"};

static const struct section {
    const char *key;
    const char *name_key;
    const char *noun;
    const char *example;
    const char *count_name;
} sections[SOURCE_KINDS] = {
    [SOURCE_BLOCK] = {"blocks", "material", "block", "STONE or LOG:0", "fragment_blocks"},
    [SOURCE_ENTITY] = {"entities", "entity", "entity", "PIG", "fragment_entities"},
};

static const char *read_name(struct lw_arena *arena, enum source_kind kind,
                             const struct lw_yaml *entry)
{
    const struct section *section = &sections[kind];
    enum lw_mc_kind named = (enum lw_mc_kind)kind;
    const char *text = lw_yaml_word(entry, section->name_key, NULL);
    const struct lw_yaml *node = lw_yaml_at(entry, section->name_key);
    if (text == NULL) {
        struct lw_mc_name by_key = lw_mc_name_read(arena, named, entry->key);
        if (by_key.fit == LW_MC_KNOWN)
            lw_yaml_warn(node, "'%s' has no '%s', so it is taken for %s.", entry->key,
                         section->name_key, by_key.name);
        else if (lw_yaml_error_count(node) == 0)
            lw_yaml_error(node, "'%s' needs '%s', such as %s.", entry->key, section->name_key,
                          section->example);
        return by_key.name;
    }

    /* The plugin runs with a mod's block, which a hybrid server names without a namespace. */
    struct lw_mc_name name = lw_mc_name_read(arena, named, text);
    if (name.fit != LW_MC_UNKNOWN || lw_mc_nearest(named, name.name).best != NULL)
        return lw_mc_yaml_name(node, named, text);
    lw_yaml_warn(node, "Minecraft %s has no %s '%s', so it pays only on a server that has.",
                 lw_mc_version, section->noun, name.name);
    return name.name;
}

static struct source *read_source(struct lw_loader *loader, enum source_kind kind,
                                  const struct lw_yaml *entry)
{
    struct lw_arena *arena = loader->arena;
    if (entry->kind != LW_YAML_MAP) {
        lw_yaml_error(entry, "'%s' needs '%s', 'chance' and 'amount' under it.", entry->key,
                      sections[kind].name_key);
        return NULL;
    }
    struct source *source = LW_ALLOC(arena, struct source, 1);
    source->line = entry->place.line;
    source->name = read_name(arena, kind, entry);
    source->chance_percent = lw_yaml_percent(entry, "chance", always_percent);
    source->amount = lw_yaml_number(lw_yaml_require(entry, "amount"), "", 0, 0, amount_max);
    source->exact_amount = millionths_of(source->amount);
    source->realms = lw_realm_limit_read(loader, entry);
    /* The plugin ignores keys that it does not know, but this slip would pay in every realm. */
    if (lw_yaml_get(entry, "realm") != NULL)
        lw_yaml_error(lw_yaml_at(entry, "realm"), "Write 'realms', with a list of names.");
    lw_yaml_warn_unknown(entry, "");
    if (source->name == NULL || lw_yaml_error_count(entry) > 0)
        return NULL;
    if (lw_yaml_get(entry, "chance") == NULL)
        lw_yaml_warn(entry, "'%s' has no 'chance', so it always pays.", entry->key);
    source->legacy_names = lw_mc_old_names(arena, (enum lw_mc_kind)kind, source->name);
    source->roll_purpose = lw_text_format(arena, "%s:%s", source_words[kind], source->name);
    return source;
}

static void read_sources(struct lw_loader *loader, enum source_kind kind,
                         const struct lw_yaml *root, struct fragments_config *config)
{
    struct lw_map *sources = &config->sources[kind];
    const struct lw_yaml *section = lw_yaml_get(root, sections[kind].key);
    if (section != NULL && section->kind == LW_YAML_LIST && section->count == 0)
        return;
    LW_YAML_EACH (entry, lw_yaml_map(section, "")) {
        struct source *source = read_source(loader, kind, entry);
        if (source == NULL || config->stopped[kind])
            continue;
        const struct source *earlier = lw_map_get(sources, source->name);
        if (earlier == NULL && sources->count == SOURCES_MAX) {
            lw_yaml_error(entry, "There are more than %d %s.", SOURCES_MAX, sections[kind].key);
            return;
        }
        if (source->realms.count > 0)
            source->hidden = earlier;
        /* Old files list a lit block beside its unlit twin, which needs no warning. */
        if (earlier != NULL && source->hidden == NULL &&
            (earlier->chance_percent != source->chance_percent ||
             earlier->exact_amount != source->exact_amount))
            lw_yaml_warn(entry, "'%s' is %s, as is the entry at line %d. The last one counts.",
                         entry->key, source->name, earlier->line);
        lw_map_put(loader->arena, sources, source->name, source);
        lw_report_count(loader->report, sections[kind].count_name, source->name);
    }
}

static bool wins_over(const struct bonus *a, const struct bonus *b)
{
    return a->order != b->order ? a->order > b->order : a->percent > b->percent;
}

static void add_bonus(struct lw_arena *arena, struct fragments_config *config, struct bonus bonus)
{
    LW_APPEND(arena, config->bonuses, config->bonus_count, bonus);
    size_t at = config->bonus_count - 1;
    for (; at > 0 && wins_over(&bonus, &config->bonuses[at - 1]); at--)
        config->bonuses[at] = config->bonuses[at - 1];
    config->bonuses[at] = bonus;
}

/* A bonus may pass 100, and people write it with or without its sign. */
static double read_bonus_percent(struct lw_arena *arena, const struct lw_yaml *entry)
{
    const struct lw_yaml *node = lw_yaml_require(entry, "bonus");
    if (node != NULL) {
        char *text = lw_text_trim(arena, node->text);
        if (lw_text_ends_with(text, "%")) {
            text[strlen(text) - 1] = '\0';
            node = lw_yaml_part(node, text);
        }
    }
    return lw_yaml_number(node, "", 0, 0, bonus_max_percent);
}

/* False if the section itself cannot be read. */
static bool read_bonuses(struct lw_arena *arena, const struct lw_yaml *root,
                         struct fragments_config *config)
{
    const struct lw_yaml *section = lw_yaml_get(root, "bonus");
    if (section != NULL && section->kind == LW_YAML_LIST && section->count == 0)
        return true;
    const struct lw_yaml *entries = lw_yaml_map(section, "");
    if (entries == NULL)
        return lw_yaml_error_count(section) == 0;
    LW_YAML_EACH (entry, entries) {
        if (entry->kind != LW_YAML_MAP) {
            lw_yaml_error(entry, "'%s' needs 'order', 'permission' and 'bonus' under it.",
                          entry->key);
            continue;
        }
        struct bonus bonus = {.name = lw_text_clip(arena, entry->key, SOURCE_NAME_MAX_BYTES)};
        bonus.permission = lw_yaml_word(lw_yaml_require(entry, "permission"), "", "");
        bonus.order = lw_yaml_int(entry, "order", 0, INT32_MIN, INT32_MAX);
        bonus.percent = read_bonus_percent(arena, entry);
        bonus.exact_percent = millionths_of(bonus.percent);
        lw_yaml_warn_misspelt(entry, "");
        if (strlen(bonus.permission) > SOURCE_NAME_MAX_BYTES)
            lw_yaml_error(entry, "The permission is longer than %d bytes.", SOURCE_NAME_MAX_BYTES);
        if (config->bonus_count == BONUSES_MAX)
            lw_yaml_error(entry, "There are more than %d bonuses.", BONUSES_MAX);
        if (lw_yaml_error_count(entry) > 0)
            continue;
        if (bonus.permission[0] == '\0')
            lw_yaml_warn(entry, "'%s' has an empty permission, so nobody gets it.", entry->key);
        else
            add_bonus(arena, config, bonus);
    }
    return true;
}

static void read_blacklist(const struct lw_yaml *fragment, struct lw_arena *arena,
                           struct lw_texts *worlds)
{
    LW_YAML_EACH (entry, lw_yaml_list(fragment, "world-blacklist")) {
        const char *world = lw_yaml_word(entry, "", NULL);
        if (world == NULL)
            continue;
        if (worlds->count == BLACKLIST_MAX_WORLDS || strlen(world) > SOURCE_NAME_MAX_BYTES)
            lw_yaml_error(entry, "The blacklist takes %d worlds, with names of up to %d bytes.",
                          BLACKLIST_MAX_WORLDS, SOURCE_NAME_MAX_BYTES);
        else
            LW_APPEND(arena, worlds->items, worlds->count, LW_BORROW(world));
    }
}

static void read_stacks(struct lw_arena *arena, const struct lw_yaml *fragment,
                        struct fragments_config *config)
{
    static const char *const meanings[] = {"stack", "single"};
    bool inverted = lw_yaml_choice(fragment, "unit-means", 0, meanings, LW_COUNT(meanings)) == 1;
    bool shift_unit = lw_yaml_bool(fragment, "shift-unit", true);
    bool no_shift_unit = lw_yaml_bool(fragment, "no-shift-unit", false);

    const char *metadata = lw_yaml_text(fragment, "metadata", "ySpawners-MobStacked");
    config->stack_metadata =
        lw_text_clip(arena, lw_text_trim(arena, metadata), SOURCE_NAME_MAX_BYTES);
    bool has_stacks = config->stack_metadata[0] != '\0';
    config->sneaking_pays_stack = has_stacks && shift_unit != inverted;
    config->standing_pays_stack = has_stacks && no_shift_unit != inverted;
}

/* A default in place of an unreadable setting would pay what its author did not mean to. */
static void read_settings(struct lw_loader *loader, struct fragments_config *config)
{
    const struct lw_yaml *root = lw_loader_read(loader, SETTINGS_FILE);
    const struct lw_yaml *section = lw_yaml_get(root, "fragment");
    const struct lw_yaml *fragment = lw_yaml_map(section, "");
    read_blacklist(fragment, loader->arena, &config->world_blacklist);
    size_t errors = lw_yaml_error_count(section);
    bool stops_all = !read_bonuses(loader->arena, root, config) || errors > 0 ||
                     (root == NULL && lw_loader_has(loader, SETTINGS_FILE));

    config->placed_blocks_pay = lw_yaml_bool(fragment, "pay-placed-blocks", false);
    config->stopped[SOURCE_BLOCK] = stops_all || lw_yaml_error_count(section) > errors;
    errors = lw_yaml_error_count(section);
    read_stacks(loader->arena, fragment, config);
    config->stopped[SOURCE_ENTITY] = stops_all || lw_yaml_error_count(section) > errors;

    for (enum source_kind kind = 0; kind < SOURCE_KINDS; kind++)
        if (config->stopped[kind])
            lw_report_warn(loader->report, (struct lw_place){SETTINGS_FILE, 0},
                           "No %s pays fragments until the error in this file is mended.",
                           source_words[kind]);
    /* The rest of this file is about ranks and heads, which stay with the plugin. */
    lw_yaml_warn_misspelt(fragment, "");
    lw_yaml_warn_misspelt(root, "");
}

const void *fragments_load(struct lw_loader *loader)
{
    struct fragments_config *config = LW_ALLOC(loader->arena, struct fragments_config, 1);
    read_settings(loader, config);

    const struct lw_yaml *sources = lw_loader_read(loader, SOURCES_FILE);
    if (sources != NULL) {
        for (enum source_kind kind = 0; kind < SOURCE_KINDS; kind++)
            read_sources(loader, kind, sources, config);
        lw_yaml_warn_unknown(sources, "");
    } else if (!lw_loader_has(loader, SOURCES_FILE)) {
        lw_report_warn(loader->report, (struct lw_place){SOURCES_FILE, 0},
                       "The file is absent, so no block or mob pays fragments.");
    }
    return config;
}

/* Reads enchantments/ over the defaults, and finds an enchantment by any of its names. */
#include "elitemobs/enchantments.h"

#include "elitemobs/enchantment_defaults.h"
#include "elitemobs/fields.h"
#include "minecraft/names.h"

#define ELITEMOBS "elitemobs"

enum {
    CONFLICTS_MAX = 128
};

struct reader {
    struct lw_arena *arena;
    struct lw_report *report;
    struct lw_enchantments *all;
    struct lw_map files; /* The document that defines each enchantment, by its name. */
};

static const char *const marker_names[] = {
    [LW_MARKER_BOOK] = "enchanted_source", [LW_MARKER_REPAIR] = "repair",
    [LW_MARKER_UNBIND] = "unbind",         [LW_MARKER_LUCKY] = "lucky_source",
    [LW_MARKER_SOULBIND] = "soulbind",
};

enum lw_marker lw_enchantment_marker(const char *name)
{
    for (enum lw_marker marker = LW_MARKER_BOOK; marker <= LW_MARKER_SOULBIND; marker++)
        if (lw_text_equal_any_case(name, marker_names[marker]))
            return marker;
    return LW_MARKER_NONE;
}

/* In lower case and without vanilla's namespace. It points into `buffer`, and is "" if too long. */
static const char *key_of(const char *name, char buffer[LW_ENCHANTMENT_NAME_MAX_BYTES + 1])
{
    size_t size = strlen(name);
    if (size > LW_ENCHANTMENT_NAME_MAX_BYTES)
        return "";
    for (size_t i = 0; i < size; i++)
        buffer[i] = (char)(name[i] >= 'A' && name[i] <= 'Z' ? name[i] - 'A' + 'a' : name[i]);
    buffer[size] = '\0';
    return lw_text_starts_with(buffer, "minecraft:") ? buffer + strlen("minecraft:") : buffer;
}

const struct lw_enchantment *lw_enchantment_find(const struct lw_enchantments *enchantments,
                                                 const char *name)
{
    char buffer[LW_ENCHANTMENT_NAME_MAX_BYTES + 1];
    return lw_map_get(&enchantments->by_name, key_of(name, buffer));
}

bool lw_enchantment_is_old_name(const struct lw_enchantment *enchantment, const char *name)
{
    char buffer[LW_ENCHANTMENT_NAME_MAX_BYTES + 1];
    return !lw_text_equal(enchantment->name, key_of(name, buffer));
}

static struct lw_enchantment *add(struct reader *reader, const char *name, const char *alias,
                                  uint32_t max_level)
{
    struct lw_enchantment *enchantment = LW_ALLOC(reader->arena, struct lw_enchantment, 1);
    *enchantment = (struct lw_enchantment){.name = name, .enabled = true, .max_level = max_level};
    lw_map_put(reader->arena, &reader->all->by_name, name, enchantment);
    if (alias != NULL)
        lw_map_put(reader->arena, &reader->all->by_name, alias, enchantment);
    return enchantment;
}

static struct lw_enchantment *add_effect(struct reader *reader, const char *provider,
                                         const char *stem, uint32_t max_level)
{
    const char *name = lw_text_format(reader->arena, "%s:%s", provider, stem);
    const char *alias = lw_text_equal(provider, ELITEMOBS) ? stem : NULL;
    struct lw_enchantment *effect = add(reader, name, alias, max_level);
    effect->provider = provider;
    return effect;
}

static void add_defaults(struct reader *reader)
{
    for (const struct lw_native_default *row = lw_native_defaults; row->name != NULL; row++) {
        struct lw_texts old = lw_mc_old_names(reader->arena, LW_MC_ENCHANTMENT, row->name);
        add(reader, row->name, old.count > 0 ? old.items[0] : NULL, row->max_level);
    }
    for (const struct lw_effect_default *row = lw_effect_defaults; row->stem != NULL; row++) {
        struct lw_enchantment *effect = add_effect(reader, ELITEMOBS, row->stem, row->max_level);
        effect->slots = row->slots;
        if (row->conflict != NULL)
            LW_APPEND(reader->arena, effect->conflicts.items, effect->conflicts.count,
                      (char *)row->conflict);
    }
}

/* The enchantment that a file is about. A name that is not yet known makes a new custom effect. */
static struct lw_enchantment *subject_of(struct reader *reader, const struct lw_document *file)
{
    const char *stem = lw_text_lower(reader->arena, lw_text_trim(reader->arena, file->stem));
    const char *provider =
        lw_text_lower(reader->arena, lw_yaml_word(file->root, "provider", ELITEMOBS));
    const char *name = lw_text_format(reader->arena, "%s:%s", provider, stem);
    struct lw_enchantment *known =
        lw_map_get(&reader->all->by_name, lw_text_equal(provider, ELITEMOBS) ? stem : name);
    if (known != NULL)
        return known;
    if (lw_field_is_effect_name(name))
        return add_effect(reader, provider, stem, 1);
    lw_report_warn(reader->report, (struct lw_place){file->path, 0},
                   "This file is ignored: an enchantment's file name and provider take only "
                   "letters, digits, '_' and '-'.");
    return NULL;
}

/* A server that was upgraded has both damage_all.yml and sharpness.yml, and reads the second. */
static void choose_file(struct reader *reader, const struct lw_document *file)
{
    const struct lw_enchantment *enchantment = subject_of(reader, file);
    if (enchantment == NULL)
        return;
    bool old = enchantment->provider == NULL && lw_enchantment_is_old_name(enchantment, file->stem);
    if (old)
        lw_report_summary(reader->report, (struct lw_place){file->path, 0},
                          LW_OLDER_FORMAT_WARNING);

    const struct lw_document *rival = lw_map_get(&reader->files, enchantment->name);
    if (rival != NULL && lw_text_equal_any_case(rival->stem, file->stem))
        lw_report_warn(reader->report, (struct lw_place){file->path, 0},
                       "This file is ignored, because %s has the same name.", rival->path);
    else if (rival == NULL || !old)
        lw_map_put(reader->arena, &reader->files, enchantment->name, file);
}

/* maxLevelV2 limits only generated loot. A file that has it is older than custom effects' maxLevel.
 */
static uint32_t read_max_level(const struct lw_enchantment *enchantment, const struct lw_yaml *root)
{
    const struct lw_yaml *level = lw_yaml_get(root, "maxEnchantmentLevel");
    const struct lw_yaml *plain = lw_yaml_get(root, "maxLevel");
    bool is_current_effect =
        enchantment->provider != NULL && lw_yaml_get(root, "maxLevelV2") == NULL;
    if (plain != NULL && (level == NULL || is_current_effect))
        level = plain;
    return lw_yaml_u32(level, "", enchantment->max_level, 0, INT32_MAX);
}

static unsigned read_set(const struct lw_yaml *root, const char *key, unsigned fallback,
                         const char *const *names, size_t count)
{
    if (lw_yaml_get(root, key) == NULL)
        return fallback;
    unsigned set = 0;
    LW_YAML_EACH (entry, lw_yaml_list(root, key)) {
        int member = lw_yaml_choice(entry, "", -1, names, count);
        /* A name that is not known must not leave the set empty, which would allow everything. */
        set |= LW_BIT(member >= 0 ? (size_t)member : count);
    }
    return set;
}

static struct lw_texts read_conflicts(struct reader *reader, const struct lw_yaml *list)
{
    struct lw_texts names = {0};
    LW_YAML_EACH (entry, list) {
        const char *name = lw_yaml_word(entry, "", "");
        const struct lw_enchantment *other = lw_enchantment_find(reader->all, name);
        if (other == NULL)
            lw_yaml_warn(entry, "No enchantment is called '%s'%s", name,
                         lw_suggest_key(reader->arena, name, &reader->all->by_name));
        else if (names.count == CONFLICTS_MAX)
            lw_yaml_warn(list, "Only the first %d conflicts count.", CONFLICTS_MAX);
        else
            LW_APPEND(reader->arena, names.items, names.count, (char *)other->name);
    }
    return names;
}

static void read_file(struct reader *reader, struct lw_enchantment *enchantment,
                      const struct lw_yaml *root)
{
    enchantment->enabled = root != NULL && lw_field_enabled(root);
    if (!enchantment->enabled)
        return;
    lw_yaml_lenient(root);
    enchantment->max_level = read_max_level(enchantment, root);
    if (enchantment->provider != NULL) {
        enchantment->slots =
            read_set(root, "validSlots", enchantment->slots, lw_slot_names, LW_SLOT_COUNT);
        enchantment->gear = read_set(root, "itemTypes", 0, lw_gear_names, LW_GEAR_COUNT);
        if (lw_yaml_get(root, "conflicts") != NULL)
            enchantment->conflicts = read_conflicts(reader, lw_yaml_list(root, "conflicts"));
    }
    lw_yaml_warn_misspelt(root, "name value maxLevelV2 isEnabledForProcedurallyGeneratedItems");
}

struct lw_enchantments lw_enchantments_load(struct lw_loader *loader)
{
    struct lw_enchantments all = {.soulbind_enabled = true};
    struct reader reader = {.arena = loader->arena, .report = loader->report, .all = &all};
    add_defaults(&reader);

    /* Every name first, because a file's conflicts may name a later file. */
    struct lw_documents files = lw_loader_read_all(loader, "EliteMobs/enchantments");
    for (size_t i = 0; i < files.count; i++) {
        enum lw_marker marker = lw_enchantment_marker(files.items[i].stem);
        if (marker == LW_MARKER_SOULBIND)
            all.soulbind_enabled = lw_field_enabled(files.items[i].root);
        else if (marker == LW_MARKER_NONE)
            choose_file(&reader, &files.items[i]);
    }
    for (size_t i = 0; i < reader.files.count; i++) {
        const struct lw_document *file = reader.files.entries[i].value;
        read_file(&reader, lw_map_get(&all.by_name, reader.files.entries[i].key), file->root);
    }
    return all;
}

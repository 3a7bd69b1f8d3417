/*
 * Reads a custom item. EliteMobs tolerates a bad field, so every fault is only a warning, except in
 * a consumable.
 */
#include "elitemobs/item_file.h"

#include "base/checked.h"
#include "base/message.h"
#include "elitemobs/fields.h"
#include "elitemobs/item_components.h"
#include "game/goods.h"
#include "minecraft/names.h"

#define DEFAULT_MATERIAL "WOODEN_SWORD"
#define DROP_WEIGHT_MAX 1e12

enum {
    PERMISSION_MAX_BYTES = 256,
};

struct reader {
    struct lw_arena *arena;
    struct lw_report *report;
    const struct lw_enchantments *enchantments;
    const struct lw_yaml *root;
    struct lw_custom_item *item;
    bool valid;
};

static const char *const type_names[] = {
    [LW_ITEM_TYPE_CUSTOM] = "custom",
    [LW_ITEM_TYPE_UNIQUE] = "unique",
    [LW_ITEM_TYPE_DROPPABLE] = "droppable",
    [LW_ITEM_TYPE_CLASS_LOOT] = "class_loot",
};

static const char *const scalability_names[] = {
    [LW_SCALABLE] = "scalable",
    [LW_LIMITED] = "limited",
    [LW_FIXED] = "fixed",
};

static const char *const consumable_names[] = {
    [LW_CONSUMABLE_UNBIND] = "unbind",
    [LW_CONSUMABLE_REPAIR_SCRAP] = "repair_scrap",
    [LW_CONSUMABLE_LUCKY_TICKET] = "lucky_ticket",
};

/* Keys that only the server acts on. */
static const char server_keys[] = "equipmentModelID scriptedItem fmmItemModel "
                                  "proceduralEnchantments showSource";

static void read_consumable(struct reader *reader)
{
    const struct lw_yaml *map = lw_yaml_map(reader->root, "consumable");
    if (map == NULL)
        return;
    struct lw_custom_item *item = reader->item;
    item->consumable = (enum lw_consumable)lw_yaml_choice(
        lw_yaml_require(map, "type"), "", 0, consumable_names, LW_COUNT(consumable_names));
    const struct lw_yaml *tier = lw_yaml_get(map, "tier");
    if (item->consumable == LW_CONSUMABLE_REPAIR_SCRAP)
        item->tier = lw_yaml_u32(lw_yaml_require(map, "tier"), "", 0, 1, LW_SCRAP_TIER_MAX);
    else if (item->consumable != LW_CONSUMABLE_NONE && tier != NULL)
        lw_yaml_error(tier, "Only repair_scrap takes a 'tier'; remove it.");
    lw_yaml_warn_unknown(map, "");
}

/* The plugin makes a wooden sword of an item whose material it does not know. */
static const char *read_material(struct reader *reader)
{
    const struct lw_yaml *place = lw_yaml_at(reader->root, "material");
    const char *written = lw_yaml_word(reader->root, "material", NULL);
    if (written == NULL) {
        lw_yaml_warn(place, "The item has no 'material', so it is a " DEFAULT_MATERIAL ".");
        return DEFAULT_MATERIAL;
    }
    const char *material =
        lw_mc_yaml_plugin_name(place, LW_MC_MATERIAL, written, "the item is a " DEFAULT_MATERIAL);
    return material != NULL ? material : DEFAULT_MATERIAL;
}

static void read_texts(struct reader *reader)
{
    struct lw_custom_item *item = reader->item;
    item->name = lw_yaml_text(reader->root, "name", "");
    item->lore = lw_yaml_texts(reader->root, "lore");
    size_t size = strlen(item->name);
    size_t kept = 0;
    for (; kept < item->lore.count && kept < LW_CUSTOM_ITEM_LORE_MAX_LINES; kept++) {
        size += strlen(item->lore.items[kept]);
        if (size > LW_CUSTOM_ITEM_TEXT_MAX_BYTES)
            break;
    }
    if (kept < item->lore.count || size > LW_CUSTOM_ITEM_TEXT_MAX_BYTES)
        lw_yaml_warn(lw_yaml_at(reader->root, "lore"),
                     "The name and the lore are cut to %d bytes and %d lines.",
                     LW_CUSTOM_ITEM_TEXT_MAX_BYTES, LW_CUSTOM_ITEM_LORE_MAX_LINES);
    item->lore.count = kept;
    item->name = lw_text_clip(reader->arena, item->name, LW_CUSTOM_ITEM_TEXT_MAX_BYTES);
}

static void mark_consumable(struct reader *reader, const struct lw_yaml *entry,
                            enum lw_consumable kind, uint32_t tier)
{
    struct lw_custom_item *item = reader->item;
    if (item->consumable != LW_CONSUMABLE_NONE) {
        if (item->consumable != kind || item->tier != tier)
            lw_yaml_warn(entry, "The item is already a consumable of type %s, so '%s' is ignored.",
                         consumable_names[item->consumable], entry->text);
        return;
    }
    if (tier > LW_SCRAP_TIER_MAX) {
        lw_yaml_warn(entry, "Scrap has a tier of 1 to %d, so '%s' disables the item.",
                     LW_SCRAP_TIER_MAX, entry->text);
        reader->valid = false;
    }
    item->consumable = kind;
    item->tier = tier;
}

static void read_marker(struct reader *reader, const struct lw_yaml *entry, enum lw_marker marker,
                        uint32_t level)
{
    struct lw_custom_item *item = reader->item;
    lw_report_summary(reader->report, entry->place, LW_OLDER_FORMAT_WARNING);
    if (marker == LW_MARKER_REPAIR)
        mark_consumable(reader, entry, LW_CONSUMABLE_REPAIR_SCRAP, level);
    else if (marker == LW_MARKER_UNBIND)
        mark_consumable(reader, entry, LW_CONSUMABLE_UNBIND, 0);
    else if (marker == LW_MARKER_LUCKY)
        mark_consumable(reader, entry, LW_CONSUMABLE_LUCKY_TICKET, 0);
    else if (marker == LW_MARKER_BOOK && lw_text_equal(item->material, "BOOK"))
        item->is_book = true;
    else if (marker == LW_MARKER_BOOK && !item->is_book)
        lw_yaml_warn(entry, "Only a BOOK or an ENCHANTED_BOOK can be a book, and this is a %s.",
                     item->material);
}

/* The modern name, or NULL. Another plugin's effect needs no file to be on an item. */
static const char *resolve(struct reader *reader, const struct lw_yaml *entry, const char *name)
{
    const struct lw_enchantment *known = lw_enchantment_find(reader->enchantments, name);
    if (known != NULL) {
        if (lw_enchantment_is_old_name(known, name))
            lw_report_summary(reader->report, entry->place, LW_OLDER_FORMAT_WARNING);
        return known->name;
    }
    const char *lower = lw_text_lower(reader->arena, name);
    if (lw_field_is_effect_name(lower) && !lw_text_starts_with(lower, "elitemobs:") &&
        !lw_text_starts_with(lower, "minecraft:")) {
        lw_report_summary(reader->report, entry->place,
                          "No file in enchantments/ defines '%s', so an item that has it cannot "
                          "be enchanted further.",
                          lower);
        return lower;
    }
    const char *ending = lw_suggest_key(reader->arena, name, &reader->enchantments->by_name);
    const char *message = lw_text_format(
        reader->arena, "No enchantment is called '%s', so the entry is ignored%s", name, ending);
    if (lw_text_ends_with(ending, "?"))
        lw_yaml_flag(entry, message);
    else
        lw_yaml_warn(entry, "%s", message);
    return NULL;
}

static void put_enchantment(struct reader *reader, const struct lw_yaml *entry, const char *name,
                            uint32_t level)
{
    struct lw_custom_item *item = reader->item;
    for (size_t i = 0; i < item->enchantment_count; i++) {
        if (!lw_text_equal(item->enchantments[i]->name, name))
            continue;
        if (item->enchantments[i]->level != level)
            lw_yaml_warn(entry, "The item lists %s twice; the level here is used.", name);
        item->enchantments[i]->level = level;
        return;
    }
    if (item->enchantment_count == LW_ITEM_ENCHANTMENTS_MAX) {
        lw_yaml_warn(entry->parent, "Only the first %d enchantments count.",
                     LW_ITEM_ENCHANTMENTS_MAX);
        return;
    }
    Enchantment *enchantment = LW_NEW(reader->arena, Enchantment);
    enchantment->name = LW_BORROW(name);
    enchantment->level = level;
    LW_APPEND(reader->arena, item->enchantments, item->enchantment_count, enchantment);
}

/* "NAME,LEVEL". Level 0 is how older files switch an entry off. */
static void read_enchantment(struct reader *reader, const struct lw_yaml *entry)
{
    const char *text = lw_yaml_word(entry, "", NULL);
    if (text == NULL)
        return;
    size_t count = 0;
    char **parts = lw_text_split(reader->arena, text, ',', &count);
    const char *name = lw_text_trim(reader->arena, parts[0]);
    enum lw_marker marker = lw_enchantment_marker(name);
    if (marker == LW_MARKER_NONE)
        name = resolve(reader, entry, name);
    if (name == NULL)
        return;

    uint32_t level = 1;
    bool has_level = count > 1 && *lw_text_trim(reader->arena, parts[1]) != '\0';
    if (has_level)
        level = lw_yaml_u32(lw_yaml_part(entry, parts[1]), "", 1, 0, LW_ENCHANTMENT_LEVEL_MAX);
    if (!has_level || count > 2)
        lw_yaml_warn(entry, "'%s' is not of the form NAME,LEVEL; it is read as level %u.", text,
                     level);
    if (level > 0 && marker != LW_MARKER_NONE)
        read_marker(reader, entry, marker, level);
    else if (level > 0)
        put_enchantment(reader, entry, name, level);
}

static void read_drop_rules(struct reader *reader)
{
    const struct lw_yaml *root = reader->root;
    struct lw_custom_item *item = reader->item;
    item->level = (uint32_t)LW_MAX(0, lw_yaml_int(root, "level", 0, -1, LW_CUSTOM_ITEM_LEVEL_MAX));
    item->type = (enum lw_item_type)lw_yaml_choice(root, "itemType", LW_ITEM_TYPE_CUSTOM,
                                                   type_names, LW_COUNT(type_names));
    item->scalability = (enum lw_scalability)lw_yaml_choice(
        root, "scalability", LW_SCALABLE, scalability_names, LW_COUNT(scalability_names));
    item->permission =
        lw_text_clip(reader->arena, lw_yaml_word(root, "permission", ""), PERMISSION_MAX_BYTES);
    item->soulbound =
        lw_yaml_bool(root, "soulbound", true) && reader->enchantments->soulbind_enabled;

    /* In the plugin, an item with a weight of its own never scales. */
    item->drop_weight = 1;
    if (!lw_text_equal_any_case(lw_yaml_word(root, "dropWeight", "dynamic"), "dynamic")) {
        item->drop_weight = lw_yaml_number(root, "dropWeight", 1, 0, DROP_WEIGHT_MAX);
        item->scalability = LW_FIXED;
    }
}

static enum lw_gear read_magic_weapon(const struct lw_yaml *root)
{
    static const char *const names[] = {"WANDS", "STAVES"};
    int index = lw_yaml_choice(root, "weaponType", -1, names, LW_COUNT(names));
    if (index < 0)
        return LW_GEAR_OTHER;
    return index == 0 ? LW_GEAR_WAND : LW_GEAR_STAFF;
}

static void warn_of_useless_book(const struct reader *reader)
{
    const struct lw_custom_item *item = reader->item;
    const struct lw_yaml *place = lw_yaml_at(reader->root, "enchantments");
    if (item->enchantment_count == 0)
        lw_yaml_warn(place, "This book holds no enchantment, so the enchanter refuses it.");
    for (size_t i = 0; i < item->enchantment_count; i++) {
        const Enchantment *held = item->enchantments[i];
        const struct lw_enchantment *known = lw_enchantment_find(reader->enchantments, held->name);
        if (known != NULL && !known->enabled)
            lw_yaml_warn(place, "The enchanter refuses this book, because %s is disabled.",
                         held->name);
        else if (known != NULL && held->level > known->max_level)
            lw_yaml_warn(place, "The enchanter refuses this book, because %s stops at level %u.",
                         held->name, known->max_level);
    }
}

/* The enchanter checks all that an item would have, and not only what the book adds. */
static void warn_of_final_gear(const struct reader *reader)
{
    const struct lw_custom_item *item = reader->item;
    struct lw_place place = lw_yaml_at(reader->root, "enchantments")->place;
    for (size_t i = 0; i < item->enchantment_count; i++) {
        const Enchantment *held = item->enchantments[i];
        const struct lw_enchantment *known = lw_enchantment_find(reader->enchantments, held->name);
        if (known != NULL && (!known->enabled || held->level > known->max_level))
            lw_report_summary(reader->report, place,
                              "This item has an enchantment that is disabled or above its highest "
                              "level, so it cannot be enchanted further.");
    }
}

struct lw_custom_item *lw_item_file_read(struct lw_loader *loader,
                                         const struct lw_enchantments *enchantments,
                                         const struct lw_document *file, bool shows_models)
{
    const struct lw_yaml *root = file->root;
    if (root == NULL || !lw_field_enabled(root))
        return NULL;
    struct lw_place place = {file->path, 0};
    if (root->count == 0) {
        lw_report_warn(loader->report, place, "The file is empty, so it defines no item.");
        return NULL;
    }

    struct lw_custom_item *item = LW_ALLOC(loader->arena, struct lw_custom_item, 1);
    struct reader reader = {loader->arena, loader->report, enchantments, root, item, true};
    item->id = file->name;
    item->place = place;
    read_consumable(&reader);

    lw_yaml_lenient(root);
    item->material = read_material(&reader);
    item->written_material =
        lw_bukkit_name(loader->arena, lw_yaml_word(root, "material", item->material));
    item->is_book = lw_text_equal(item->material, "ENCHANTED_BOOK");
    item->magic_weapon = read_magic_weapon(root);
    item->class_family = lw_yaml_word(root, "classLootFamily", "");
    read_texts(&reader);
    read_drop_rules(&reader);
    item->components = lw_item_components(root, shows_models);
    LW_YAML_EACH (entry, lw_yaml_list(root, "enchantments"))
        read_enchantment(&reader, entry);
    item->is_book = item->is_book && item->consumable == LW_CONSUMABLE_NONE;
    if (item->is_book)
        warn_of_useless_book(&reader);
    else if (lw_gear_has_durability(item->material))
        warn_of_final_gear(&reader);
    lw_yaml_warn_unknown(root, server_keys);
    return reader.valid && lw_yaml_error_count(root) == 0 ? item : NULL;
}

/*
 * The items of an EliteMobs folder, in the current format or the older one. All of it lives in the
 * loader's arena.
 */
#pragma once

#include "elitemobs/enchantments.h"
#include "proto/goods.h"

#define LW_SPECIAL_ITEMS_FILE "EliteMobs/SpecialItemSystems.yml"

enum {
    LW_CATALOG_ITEMS_MAX = 20000,
    LW_CUSTOM_ITEM_LEVEL_MAX = 1000000,
    LW_CUSTOM_ITEM_TEXT_MAX_BYTES = 8192, /* Its name and its lore together. */
    LW_CUSTOM_ITEM_LORE_MAX_LINES = 256,
    LW_SCRAP_TIER_MAX = 5,
};

enum lw_item_type {
    LW_ITEM_TYPE_CUSTOM,    /* In random drops and in shops. */
    LW_ITEM_TYPE_UNIQUE,    /* Only from a loot table that names it. */
    LW_ITEM_TYPE_DROPPABLE, /* In random drops, but not in shops. */
    LW_ITEM_TYPE_CLASS_LOOT,
};

enum lw_scalability {
    LW_SCALABLE, /* Takes the level of the drop. */
    LW_LIMITED,  /* The same, up to its own. */
    LW_FIXED,
};

enum lw_consumable {
    LW_CONSUMABLE_NONE,
    LW_CONSUMABLE_UNBIND,
    LW_CONSUMABLE_REPAIR_SCRAP,
    LW_CONSUMABLE_LUCKY_TICKET,
};

struct lw_custom_item {
    const char *id; /* Its file's name: "elite_scrap_tiny.yml". */
    struct lw_place place;
    const char *material;
    const char *written_material; /* It differs on a server that has an older name for it. */
    const char *name;
    struct lw_texts lore;
    const char *components;     /* Its model and potion effects, as SNBT. */
    Enchantment **enchantments; /* Under their modern names. */
    size_t enchantment_count;
    uint32_t level;
    enum lw_scalability scalability;
    enum lw_item_type type;
    double drop_weight;
    const char *permission; /* That a player needs for it to drop, or "". */
    bool soulbound;
    bool is_book;
    enum lw_gear magic_weapon; /* LW_GEAR_WAND, LW_GEAR_STAFF or LW_GEAR_OTHER. */
    const char *class_family;  /* `classLootFamily` as written, or "". */
    enum lw_consumable consumable;
    uint32_t tier; /* Of scrap. */
};

/* Items to draw one from. */
struct lw_item_table {
    const struct lw_custom_item **items;
    double *weights; /* Each above 0. */
    size_t count;
};

/* Adds the item to the table, unless its weight is 0. */
void lw_item_table_add(struct lw_arena *arena, struct lw_item_table *table,
                       const struct lw_custom_item *item, double weight);

/* The books and tickets that any boss may drop, from SpecialItemSystems.yml. */
struct lw_special_loot {
    bool enabled;
    double boss_chance; /* For a health multiplier above 1. */
    double normal_chance;
    struct lw_item_table table;
};

struct lw_catalog {
    struct lw_map items;   /* The enabled and valid ones, sorted by path. Use lw_catalog_item. */
    struct lw_map defined; /* The place of every item file, enabled or not. */
    struct lw_enchantments enchantments;
    struct lw_special_loot special;
};

/* Never NULL. Reports what is wrong, and counts "items", "books" and "scrap". */
const struct lw_catalog *lw_catalog_load(struct lw_loader *loader);

/* Finds an enabled, valid item by its file name, in any letter case, with or without ".yml". */
const struct lw_custom_item *lw_catalog_item(const struct lw_catalog *catalog, const char *name);

/* A sentence on why lw_catalog_item found nothing: disabled, or absent with a "did you mean". */
const char *lw_catalog_why_missing(struct lw_arena *arena, const struct lw_catalog *catalog,
                                   const char *name, bool suggests);

/*
 * Returns the enabled definition that an item names, if the materials match. The item's display
 * name and lore are ignored, since players can forge them.
 */
const struct lw_custom_item *lw_catalog_definition(const struct lw_catalog *catalog,
                                                   const Item *item);

/* The item's definition if it is that kind of consumable, or else NULL. */
const struct lw_custom_item *lw_catalog_consumable(const struct lw_catalog *catalog,
                                                   const Item *item, enum lw_consumable kind);

/* Any ENCHANTED_BOOK, or a BOOK that a file of the older format defines as one. */
bool lw_catalog_is_book(const struct lw_catalog *catalog, const Item *item);

/* Loads the catalog, and recognises its items. */
#include "elitemobs/catalog.h"

#include "elitemobs/item_components.h"
#include "elitemobs/item_file.h"

#define SPECIAL_WEIGHT_MAX 1e12

enum {
    KEY_MAX_BYTES = 255 /* The longest name that a file can have. */
};

/* A file's stem in lower case, or "" for a name that is too long. */
static const char *key_of(const char *name, char key[KEY_MAX_BYTES + 1])
{
    if (strlen(name) > KEY_MAX_BYTES || !lw_text_caseless_into(key, KEY_MAX_BYTES + 1, name))
        return "";
    if (lw_text_ends_with(key, ".yml") || lw_text_ends_with(key, ".yaml"))
        *strrchr(key, '.') = '\0';
    return key;
}

const struct lw_custom_item *lw_catalog_item(const struct lw_catalog *catalog, const char *name)
{
    char key[KEY_MAX_BYTES + 1];
    return lw_map_get(&catalog->items, key_of(name, key));
}

const char *lw_catalog_why_missing(struct lw_arena *arena, const struct lw_catalog *catalog,
                                   const char *name, bool suggests)
{
    char buffer[KEY_MAX_BYTES + 1];
    const char *key = key_of(name, buffer);
    name = lw_text_clip(arena, name, KEY_MAX_BYTES);
    if (lw_map_get(&catalog->defined, key) != NULL)
        return lw_text_format(arena, "The item '%s' is disabled or invalid.", name);

    struct lw_suggestion near = {.unknown = key};
    for (size_t i = 0; suggests && i < catalog->items.count; i++)
        lw_suggest_offer(&near, catalog->items.entries[i].key);
    if (near.best != NULL && lw_text_ends_with(name, ".yml"))
        near.best = lw_catalog_item(catalog, near.best)->id;
    return lw_text_format(arena, "No item is called '%s'%s", name, lw_suggest_ending(arena, &near));
}

const struct lw_custom_item *lw_catalog_definition(const struct lw_catalog *catalog,
                                                   const Item *item)
{
    const struct lw_custom_item *definition = lw_catalog_item(catalog, item->custom_item_id);
    if (definition == NULL ||
        !(lw_text_equal_any_case(definition->material, item->material) ||
          lw_text_equal_any_case(definition->written_material, item->material)))
        return NULL;
    return definition;
}

const struct lw_custom_item *lw_catalog_consumable(const struct lw_catalog *catalog,
                                                   const Item *item, enum lw_consumable kind)
{
    const struct lw_custom_item *definition = lw_catalog_definition(catalog, item);
    return definition != NULL && definition->consumable == kind ? definition : NULL;
}

bool lw_catalog_is_book(const struct lw_catalog *catalog, const Item *item)
{
    const struct lw_custom_item *definition = lw_catalog_definition(catalog, item);
    return definition != NULL ? definition->is_book
                              : lw_text_equal_any_case(item->material, "ENCHANTED_BOOK");
}

static void add_item(struct lw_loader *loader, struct lw_catalog *catalog,
                     const struct lw_document *file, bool shows_models)
{
    char buffer[KEY_MAX_BYTES + 1];
    const char *key = key_of(file->name, buffer);
    struct lw_place *place = LW_ALLOC(loader->arena, struct lw_place, 1);
    place->file = file->path;
    if (*key == '\0' || !lw_text_is_utf8(lw_text_bytes(file->name))) {
        lw_report_warn(loader->report, *place,
                       "This file is ignored, because its name is not UTF-8 or is too long.");
        return;
    }
    lw_map_put(loader->arena, &catalog->defined, key, place);

    const struct lw_custom_item *item =
        lw_item_file_read(loader, &catalog->enchantments, file, shows_models);
    if (item == NULL)
        return;
    const struct lw_custom_item *first = lw_map_get(&catalog->items, key);
    if (first != NULL) {
        lw_report_warn(loader->report, *place,
                       "This file is ignored, because %s has the same name.", first->place.file);
        return;
    }
    if (catalog->items.count == LW_CATALOG_ITEMS_MAX) {
        lw_report_error(loader->report, *place, "This item is past the limit of %d.",
                        LW_CATALOG_ITEMS_MAX);
        return;
    }
    lw_map_put(loader->arena, &catalog->items, key, item);
    lw_report_count(loader->report, "items", key);
    if (item->is_book)
        lw_report_count(loader->report, "books", key);
    if (item->consumable == LW_CONSUMABLE_REPAIR_SCRAP)
        lw_report_count(loader->report, "scrap", key);
}

void lw_item_table_add(struct lw_arena *arena, struct lw_item_table *table,
                       const struct lw_custom_item *item, double weight)
{
    if (weight <= 0)
        return;
    size_t count = table->count;
    LW_APPEND(arena, table->items, count, item);
    LW_APPEND(arena, table->weights, table->count, weight);
}

static struct lw_item_table read_special_table(struct lw_arena *arena,
                                               const struct lw_catalog *catalog,
                                               const struct lw_yaml *weights)
{
    struct lw_item_table table = {0};
    LW_YAML_EACH (entry, weights) {
        const struct lw_custom_item *item = lw_catalog_item(catalog, entry->key);
        double weight = lw_yaml_number(entry, "", 0, 0, SPECIAL_WEIGHT_MAX);
        if (item != NULL && table.count < LW_CATALOG_ITEMS_MAX)
            lw_item_table_add(arena, &table, item, weight);
        else if (item == NULL && weight > 0)
            lw_yaml_warn(
                entry, "%s It is left out of the special loot.",
                lw_catalog_why_missing(arena, catalog, entry->key, lw_yaml_may_search(entry)));
    }
    return table;
}

static struct lw_item_table books_and_tickets(struct lw_arena *arena,
                                              const struct lw_catalog *catalog)
{
    struct lw_item_table table = {0};
    for (size_t i = 0; i < catalog->items.count; i++) {
        const struct lw_custom_item *item = catalog->items.entries[i].value;
        if (item->is_book || item->consumable == LW_CONSUMABLE_LUCKY_TICKET)
            lw_item_table_add(arena, &table, item, 1);
    }
    return table;
}

static struct lw_special_loot read_special_loot(struct lw_loader *loader,
                                                const struct lw_catalog *catalog)
{
    const struct lw_yaml *root = lw_yaml_lenient(lw_loader_read(loader, LW_SPECIAL_ITEMS_FILE));
    if (root == NULL && lw_loader_has(loader, LW_SPECIAL_ITEMS_FILE))
        return (struct lw_special_loot){0};
    const struct lw_yaml *weights = lw_yaml_map(root, "enchantedBookWeightedDropChance");
    return (struct lw_special_loot){
        .enabled = lw_yaml_bool(root, "dropSpecialLoot", true),
        .boss_chance = lw_yaml_fraction(root, "bossChanceToDrop", 0.1),
        .normal_chance = lw_yaml_fraction(root, "normalChanceToDrop", 0.01),
        .table = weights != NULL ? read_special_table(loader->arena, catalog, weights)
                                 : books_and_tickets(loader->arena, catalog),
    };
}

const struct lw_catalog *lw_catalog_load(struct lw_loader *loader)
{
    /* `check` runs three workers' loaders, and each of them needs it. */
    struct lw_catalog *catalog = lw_map_get(&loader->shared, "catalog");
    if (catalog != NULL)
        return catalog;
    catalog = LW_ALLOC(loader->arena, struct lw_catalog, 1);
    lw_map_put(loader->arena, &loader->shared, "catalog", catalog);
    catalog->enchantments = lw_enchantments_load(loader);
    struct lw_documents files = lw_loader_read_all(loader, "EliteMobs/customitems");
    bool shows_models = lw_item_models_are_shown(loader);
    for (size_t i = 0; i < files.count; i++)
        add_item(loader, catalog, &files.items[i], shows_models);
    catalog->special = read_special_loot(loader, catalog);
    return catalog;
}

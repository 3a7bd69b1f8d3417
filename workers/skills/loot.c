/* Reads the weighted list that NetFishing draws from. */
#include "game/goods.h"
#include "minecraft/names.h"
#include "workers/skills/skill.h"

enum {
    LOOT_MAX_ENTRIES = 100,
    ENCHANTMENTS_MAX = 16,
    ENCHANTMENT_MAX_LEVEL = 255,
};

static void read_enchantments(struct lw_arena *arena, const struct lw_yaml *map, Item *item)
{
    LW_YAML_EACH (entry, map) {
        if (item->n_enchantments == ENCHANTMENTS_MAX) {
            lw_yaml_error(entry, "An item takes at most %d enchantments.", ENCHANTMENTS_MAX);
            return;
        }
        const char *name = lw_mc_yaml_name(entry, LW_MC_ENCHANTMENT, entry->key);
        if (name == NULL)
            continue;
        Enchantment *enchantment = LW_NEW(arena, Enchantment);
        enchantment->name = LW_BORROW(name);
        enchantment->level = lw_yaml_u32(entry, "", 1, 1, ENCHANTMENT_MAX_LEVEL);
        LW_APPEND(arena, item->enchantments, item->n_enchantments, enchantment);
    }
}

static Item *read_item(struct lw_arena *arena, const struct lw_yaml *entry)
{
    const struct lw_yaml *node = lw_yaml_require(entry, "Item");
    const char *material = lw_mc_yaml_name(node, LW_MC_ITEM, lw_yaml_word(node, "", ""));
    Item *item = lw_item_new(arena, material != NULL ? material : "",
                             lw_yaml_u32(entry, "Amount", 1, 1, LW_ITEM_MAX_AMOUNT));
    read_enchantments(arena, lw_yaml_map(entry, "Enchantments"), item);
    return item;
}

void skill_loot_read(struct lw_arena *arena, const struct lw_yaml *list, struct skill_loot *loot)
{
    if (list == NULL)
        return;
    if (list->count > LOOT_MAX_ENTRIES) {
        lw_yaml_error(list, "'Loot' takes at most %d entries.", LOOT_MAX_ENTRIES);
        return;
    }
    Item **items = LW_ALLOC(arena, Item *, list->count);
    const char **labels = LW_ALLOC(arena, const char *, list->count);
    double *chances = LW_ALLOC(arena, double, list->count);
    double total = 0;
    for (size_t i = 0; i < list->count; i++) {
        items[i] = read_item(arena, list->items[i]);
        labels[i] = items[i]->material;
        chances[i] = lw_yaml_number(list->items[i], "Weight", 1, 0, SKILL_VALUE_MAX);
        total += chances[i];
        lw_yaml_refuse_unknown(list->items[i], "");
    }
    if (total <= 0) {
        lw_yaml_error(list, "'Loot' needs an entry with a weight above 0.");
        return;
    }
    for (size_t i = 0; i < list->count; i++)
        chances[i] /= total;
    *loot = (struct skill_loot){items, {labels, chances, list->count}};
}

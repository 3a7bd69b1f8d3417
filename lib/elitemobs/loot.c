/* Making the catalog's items, and drawing them at random. */
#include "elitemobs/loot.h"

#include "base/checked.h"
#include "decision/roll.h"
#include "game/goods.h"
#include "game/player.h"

enum {
    /* A larger table is audited with its chances alone, to bound the event. */
    LABELLED_ITEMS_MAX = 256
};

static uint32_t level_of(const struct lw_custom_item *definition, uint32_t drop_level)
{
    if (definition->scalability == LW_FIXED)
        return definition->level;
    if (definition->scalability == LW_LIMITED && definition->level > 0)
        return LW_MIN(drop_level, definition->level);
    return drop_level;
}

Item *lw_loot_make(struct lw_arena *arena, const struct lw_custom_item *definition, uint32_t level,
                   uint32_t amount, const char *player)
{
    Item *item = lw_item_new(arena, definition->material, amount);
    item->elite = true;
    item->custom_item_id = LW_BORROW(definition->id);
    item->level = level_of(definition, level);
    item->name = LW_BORROW(definition->name);
    item->lore = definition->lore.items;
    item->n_lore = definition->lore.count;
    item->components = LW_BORROW(definition->components);
    item->enchantments = definition->enchantments;
    item->n_enchantments = definition->enchantment_count;
    if (lw_gear_has_durability(definition->material))
        item->durability = LW_NEW(arena, Durability);
    if (definition->soulbound)
        item->owner = LW_BORROW(player);
    return item;
}

void lw_loot_stamp(struct lw_decision *decision, Item *item)
{
    /* Whatever stacks goes without, or no two would stack. */
    if (item->amount == 1 && item->durability != NULL)
        item->serial = LW_BORROW(lw_reference(decision));
}

Item *lw_loot_describe(struct lw_arena *arena, const Item *item)
{
    Item *described = lw_item_with_amount(arena, item, item->amount);
    described->blob = (ProtobufCBinaryData){0};
    return described;
}

bool lw_loot_permitted(const struct lw_custom_item *definition, char *const *permissions,
                       size_t permission_count)
{
    return *definition->permission == '\0' ||
           lw_player_has_permission(permissions, permission_count, definition->permission);
}

bool lw_loot_in_pool(const struct lw_custom_item *definition, bool for_shop)
{
    return definition->type == LW_ITEM_TYPE_CUSTOM ||
           (definition->type == LW_ITEM_TYPE_DROPPABLE && !for_shop);
}

struct lw_item_table lw_loot_pool(struct lw_arena *arena, const struct lw_catalog *catalog,
                                  bool for_shop)
{
    struct lw_item_table pool = {0};
    for (size_t i = 0; i < catalog->items.count; i++) {
        const struct lw_custom_item *item = catalog->items.entries[i].value;
        if (lw_loot_in_pool(item, for_shop))
            lw_item_table_add(arena, &pool, item, item->drop_weight);
    }
    return pool;
}

double *lw_loot_chances(struct lw_arena *arena, const struct lw_item_table *table)
{
    double total = 0;
    for (size_t i = 0; i < table->count; i++)
        total += table->weights[i];
    double *chances = LW_ALLOC(arena, double, table->count);
    for (size_t i = 0; i < table->count; i++)
        chances[i] = table->weights[i] / total;
    return chances;
}

const struct lw_custom_item *lw_loot_draw(struct lw_decision *decision, const char *purpose,
                                          const struct lw_item_table *table)
{
    const char **labels = LW_ALLOC(decision->arena, const char *, table->count);
    for (size_t i = 0; i < table->count; i++)
        labels[i] = table->items[i]->id;
    struct lw_odds odds = {table->count <= LABELLED_ITEMS_MAX ? labels : NULL,
                           lw_loot_chances(decision->arena, table), table->count};
    return table->items[lw_roll_pick(decision, purpose, odds)];
}

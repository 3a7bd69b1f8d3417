/* The custom items, for shops, quests and random drops. */
#include "elitemobs/loot.h"
#include "game/stake.h"
#include "workers/workshop/rules.h"

enum {
    PAGE_MAX_ITEMS = 32
};

static const struct lw_catalog *catalog_of(const struct lw_decision *decision)
{
    return ((const struct workshop_config *)decision->config)->catalog;
}

static bool passes(const struct lw_custom_item *item, CustomItemFilter filter)
{
    switch (filter) {
    case CUSTOM_ITEM_FILTER_DROPS:
        return lw_loot_in_pool(item, false);
    case CUSTOM_ITEM_FILTER_SHOP:
        return lw_loot_in_pool(item, true);
    case CUSTOM_ITEM_FILTER_BOOKS:
        return item->is_book;
    case CUSTOM_ITEM_FILTER_CONSUMABLES:
        return item->consumable != LW_CONSUMABLE_NONE;
    default:
        return true;
    }
}

static CustomItemEntry *entry_of(struct lw_arena *arena, const struct lw_custom_item *item,
                                 uint32_t level)
{
    static const CustomItemRole roles[] = {
        [LW_CONSUMABLE_NONE] = CUSTOM_ITEM_ROLE_UNSPECIFIED,
        [LW_CONSUMABLE_UNBIND] = CUSTOM_ITEM_ROLE_UNBIND_SCROLL,
        [LW_CONSUMABLE_REPAIR_SCRAP] = CUSTOM_ITEM_ROLE_REPAIR_SCRAP,
        [LW_CONSUMABLE_LUCKY_TICKET] = CUSTOM_ITEM_ROLE_LUCKY_TICKET,
    };
    CustomItemEntry *entry = LW_NEW(arena, CustomItemEntry);
    entry->item = lw_loot_make(arena, item, level, 1, "");
    entry->role = item->is_book ? CUSTOM_ITEM_ROLE_BOOK : roles[item->consumable];
    entry->tier = item->tier;
    entry->soulbound = item->soulbound;
    entry->permission = LW_BORROW(item->permission);
    entry->drop_weight = item->drop_weight;
    return entry;
}

static lw_verdict check_level(struct lw_decision *decision, uint32_t level)
{
    if (level <= LW_CUSTOM_ITEM_LEVEL_MAX)
        return REFUSAL_NONE;
    return lw_refuse(decision, REFUSAL_BAD_FIELD, "The level is %u, and the highest is %d.", level,
                     LW_CUSTOM_ITEM_LEVEL_MAX);
}

lw_verdict catalog_list(struct lw_decision *decision)
{
    const ListCustomItems *list = LW_COMMAND(decision, ListCustomItems);
    LW_TRY(check_level(decision, list->level));
    const struct lw_map *items = &catalog_of(decision)->items;
    CustomItemPage *page = LW_REPLY(decision, CustomItemPage);
    for (size_t i = 0; i < items->count; i++) {
        const struct lw_custom_item *item = items->entries[i].value;
        if (!passes(item, list->filter))
            continue;
        if (page->total >= list->start && page->n_entries < PAGE_MAX_ITEMS)
            LW_APPEND(decision->arena, page->entries, page->n_entries,
                      entry_of(decision->arena, item, list->level));
        page->total++;
    }
    if (list->start + page->n_entries < page->total)
        page->next = list->start + (uint32_t)page->n_entries;
    return REFUSAL_NONE;
}

static void deliver(struct lw_decision *decision, const struct lw_custom_item *definition,
                    uint32_t level, uint32_t amount)
{
    Item *item = lw_loot_make(decision->arena, definition, level, amount, decision->subject);
    lw_loot_stamp(decision, item);
    lw_deliver(decision, lw_good_item(decision->arena, item));
    LW_REPLY(decision, WorkshopItem)->item = item;
}

lw_verdict catalog_give(struct lw_decision *decision)
{
    const GiveCustomItem *give = LW_COMMAND(decision, GiveCustomItem);
    LW_TRY(check_level(decision, give->level));
    if (give->amount < 1 || give->amount > LW_ITEM_MAX_AMOUNT)
        return lw_refuse(decision, REFUSAL_BAD_AMOUNT, "The amount is %u, and must be 1 to %d.",
                         give->amount, LW_ITEM_MAX_AMOUNT);
    const struct lw_catalog *catalog = catalog_of(decision);
    const struct lw_custom_item *definition = lw_catalog_item(catalog, give->custom_item_id);
    if (definition == NULL)
        return lw_refuse(
            decision, REFUSAL_UNKNOWN_ITEM, "%s",
            lw_catalog_why_missing(decision->arena, catalog, give->custom_item_id, true));
    deliver(decision, definition, give->level, give->amount);
    return REFUSAL_NONE;
}

lw_verdict catalog_draw(struct lw_decision *decision)
{
    const DrawCustomItem *draw = LW_COMMAND(decision, DrawCustomItem);
    LW_TRY(check_level(decision, draw->level));
    struct lw_item_table all = lw_loot_pool(decision->arena, catalog_of(decision), draw->shop_only);
    struct lw_item_table pool = {0};
    for (size_t i = 0; i < all.count; i++)
        if (lw_loot_permitted(all.items[i], draw->permissions, draw->n_permissions))
            lw_item_table_add(decision->arena, &pool, all.items[i], all.weights[i]);
    if (pool.count == 0)
        return REFUSAL_EMPTY_POOL;
    const char *purpose = draw->shop_only ? "pool:shop" : "pool:drops";
    deliver(decision, lw_loot_draw(decision, purpose, &pool), draw->level, 1);
    return REFUSAL_NONE;
}

/* Making the catalog's items, and drawing them at random. */
#pragma once

#include "decision/decision.h"
#include "elitemobs/catalog.h"

/*
 * A new stack of 1 to LW_ITEM_MAX_AMOUNT that borrows from the catalog. `level` is that of the
 * drop. If the item is soulbound, it is bound to `player`, which may be "" for nobody.
 */
Item *lw_loot_make(struct lw_arena *arena, const struct lw_custom_item *definition, uint32_t level,
                   uint32_t amount, const char *player);

/* Gives a new piece of gear a serial number, so that a duplicate can be detected. */
void lw_loot_stamp(struct lw_decision *decision, Item *item);

/* Returns a copy without the blob, for use in a result. Only a delivery carries the real item. */
Item *lw_loot_describe(struct lw_arena *arena, const Item *item);

/* Whether a player with these permission nodes may get the item as a drop. */
bool lw_loot_permitted(const struct lw_custom_item *definition, char *const *permissions,
                       size_t permission_count);

/* The random pool: every `itemType: custom` item, and outside shops the `droppable` ones too. */
bool lw_loot_in_pool(const struct lw_custom_item *definition, bool for_shop);

/* That pool by drop weight, for a player who has every permission. */
struct lw_item_table lw_loot_pool(struct lw_arena *arena, const struct lw_catalog *catalog,
                                  bool for_shop);

/* Each item's chance in a draw. */
double *lw_loot_chances(struct lw_arena *arena, const struct lw_item_table *table);

/* Draws an item by weight, with one audited roll. The table must not be empty. */
const struct lw_custom_item *lw_loot_draw(struct lw_decision *decision, const char *purpose,
                                          const struct lw_item_table *table);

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

/* Gives one new piece of gear a serial, by which a copy of it would show. */
void lw_loot_stamp(struct lw_decision *decision, Item *item);

/* A copy without the blob, for a result: it describes the item and never carries it. */
Item *lw_loot_describe(struct lw_arena *arena, const Item *item);

/* Whether a player with these nodes may get the item as a drop. */
bool lw_loot_permitted(const struct lw_custom_item *definition, char *const *permissions,
                       size_t permission_count);

/* The random pool: every `itemType: custom` item, and outside shops the `droppable` ones too. */
bool lw_loot_in_pool(const struct lw_custom_item *definition, bool for_shop);

/* That pool by drop weight, for a player who has every permission. */
struct lw_item_table lw_loot_pool(struct lw_arena *arena, const struct lw_catalog *catalog,
                                  bool for_shop);

/* Each item's chance in a draw. */
double *lw_loot_chances(struct lw_arena *arena, const struct lw_item_table *table);

/* One audited roll, by weight. The table is not empty. */
const struct lw_custom_item *lw_loot_draw(struct lw_decision *decision, const char *purpose,
                                          const struct lw_item_table *table);

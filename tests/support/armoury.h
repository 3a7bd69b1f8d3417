/* Items and stakes in few words, and deliveries as text, for the suites about EliteMobs items. */
#pragma once

#include "tests/support/testbed.h"

/* An undamaged piece of Elite gear. Enchantments: "sharpness 3, mending 1". */
Item *armoury_item(struct lw_arena *arena, const char *material, const char *enchantments);

/* A vanilla enchanted book. */
Item *armoury_book(struct lw_arena *arena, const char *enchantments);

/* An item that names a file of customitems/. */
Item *armoury_custom(struct lw_arena *arena, const char *id, const char *material);

/* The items up to the first NULL. */
#define ARMOURY_STAKE(arena, ...) armoury_stake((arena), (Item *const[]){__VA_ARGS__, NULL})
Stake *armoury_stake(struct lw_arena *arena, Item *const *items);

/* "sharpness 3, mending 1" */
const char *armoury_levels(struct lw_arena *arena, Enchantment *const *enchantments, size_t count);

/* What was last sent to PLAYER's mailbox: "BOW (power 2); 15 elite_scrap_tiny.yml; 40 money". */
const char *armoury_delivered(struct testbed *bed);

/* One good of that, which must be an item. */
Item *armoury_delivered_item(const struct testbed *bed, size_t position);

/* A path under $LW_SHARED, which holds other people's files. Skips the test where it is unset. */
const char *armoury_shared(struct lw_arena *arena, const char *path);

/* Making items and goods. Each result is in the arena, and borrows what it was given. */
#pragma once

#include "base/message.h"
#include "proto/goods.h"

enum {
    LW_ITEM_MAX_AMOUNT = 10000,
    LW_STAKE_MAX_ITEMS = 64,
};

/* A material or an entity as Bukkit spells it: "minecraft:iron_ore" gives "IRON_ORE". */
char *lw_bukkit_name(struct lw_arena *arena, const char *text);

Item *lw_item_new(struct lw_arena *arena, const char *material, uint32_t amount);

/* The same item in another amount. It shares the original's lists. */
Item *lw_item_with_amount(struct lw_arena *arena, const Item *item, uint32_t amount);

/* A deep copy of one unit, with the revision raised, for a rule to change. */
Item *lw_item_next_revision(struct lw_arena *arena, const Item *item);

Good *lw_good_item(struct lw_arena *arena, const Item *item);
Good *lw_good_xp(struct lw_arena *arena, int64_t points);
Good *lw_good_money(struct lw_arena *arena, int64_t money);
Good *lw_good_console_command(struct lw_arena *arena, const char *command);
Good *lw_good_player_command(struct lw_arena *arena, const char *command);
Good *lw_good_trigger(struct lw_arena *arena, const char *trigger);

/* Returns the good's item, or NULL if the good is NULL or of another kind. */
const Item *lw_good_as_item(const Good *good);

/* An item's amount, the points, the money, or 1 for a command or a trigger. */
int64_t lw_good_units(const Good *good);

/* The stake's items, then its XP and its money if it has any. */
Good **lw_goods_of_stake(struct lw_arena *arena, const Stake *stake, size_t *count);

/* Builds a stake from goods. Leaves out kinds that a stake cannot hold. */
Stake *lw_stake_of_goods(struct lw_arena *arena, Good *const *goods, size_t count);

/* Whether the good is stored in the player's save file, as items and XP are. */
bool lw_good_is_in_save(const Good *good);

/* Returns why no server could give this good, or NULL if it is valid. */
const char *lw_good_fault(const Good *good);

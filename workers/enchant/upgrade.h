/* What a book would make of an item, and whether that is allowed. Private to the worker. */
#pragma once

#include "workers/enchant/rules.h"

/* What is in the enchanter's menu. */
struct inputs {
    const Item *item;
    const Item *book;   /* May be NULL in a quote. */
    const Item *ticket; /* May be NULL. */
    struct lw_texts providers;
    MagicWeapon magic_weapon;
};

struct upgrade {
    uint32_t weight; /* Before the attempt. At most ENCHANT_WEIGHT_MAX. */
    /* The fields below describe the item after a success. They are empty if there is no book. */
    uint64_t upgraded_weight;
    Enchantment **enchantments;
    size_t enchantment_count;
    struct lw_texts effects; /* The custom ones among them. */
};

/* Plans the upgrade, and refuses one that is invalid whatever the player pays. */
lw_verdict upgrade_plan(struct lw_decision *decision, const struct inputs *inputs,
                        struct upgrade *upgrade);

/* Returns the first custom effect that the server has no provider for, or NULL. */
const char *upgrade_unprovided(struct lw_texts effects, struct lw_texts providers);

/* One unit of the item's next revision, with these enchantments in place of its own. */
Item *upgrade_apply(struct lw_arena *arena, const Item *item, Enchantment **enchantments,
                    size_t count);

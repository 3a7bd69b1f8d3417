/* The shape of the tables that generate.py writes. Other code reads them through names.h. */
#pragma once

#include "minecraft/names.h"

enum {
    LW_MC_DATA_VALUES = 16
};

struct lw_mc_renamed {
    const char *old_name;
    const char *name;
};

struct lw_mc_table {
    const char *const *names; /* In strcmp's order. */
    size_t count;
    const struct lw_mc_renamed *renamed;
    size_t renamed_count;
};

#define LW_MC_TABLE(kind)                                              \
    {                                                                  \
        kind, LW_COUNT(kind), renamed_##kind, LW_COUNT(renamed_##kind) \
    }

extern const struct lw_mc_table lw_mc_items, lw_mc_blocks, lw_mc_entities, lw_mc_enchantments,
    lw_mc_effects;
extern const uint8_t lw_mc_stack_sizes[]; /* In the order of lw_mc_items. */

/* An id of Minecraft 1.12 and before. */
struct lw_mc_legacy {
    unsigned id;
    const char *bukkit_name;
    const char *game_name;
    /*
     * The current name for each data value, separated by spaces, with "-" for none. NULL if the id
     * was not a block, or not an item. If there is only one name, it applies to every data value.
     */
    const char *blocks;
    const char *items;
};

extern const struct lw_mc_legacy lw_mc_legacy[];
extern const size_t lw_mc_legacy_count;

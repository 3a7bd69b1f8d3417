/* Native enchantments and custom effects: their names, old and new, and their limits. */
#pragma once

#include "elitemobs/gear.h"
#include "files/loader.h"

enum {
    LW_ENCHANTMENT_NAME_MAX_BYTES = 128,
    LW_ENCHANTMENT_LEVEL_MAX = 1000000,
    LW_ITEM_ENCHANTMENTS_MAX = 128,
};

/* The one warning for every file in the older format, which is given with lw_report_summary. */
#define LW_OLDER_FORMAT_WARNING                                                                   \
    "Items and enchantments in the format of older EliteMobs versions are read with the meaning " \
    "that they had there."

struct lw_enchantment {
    const char *name;     /* "sharpness", "elitemobs:earthquake" */
    const char *provider; /* The plugin that runs a custom effect. NULL for a native one. */
    bool enabled;
    uint32_t max_level;
    unsigned slots; /* Sets of LW_BIT. An empty one allows all. */
    unsigned gear;
    struct lw_texts conflicts;
};

struct lw_enchantments {
    struct lw_map by_name; /* Old names and bare ones too, in lower case. */
    bool soulbind_enabled;
};

/* Older versions marked an item's role with an enchantment that has no effect and no weight. */
enum lw_marker {
    LW_MARKER_NONE,
    LW_MARKER_BOOK,
    LW_MARKER_REPAIR,
    LW_MARKER_UNBIND,
    LW_MARKER_LUCKY,
    LW_MARKER_SOULBIND,
};

/* Loads the built-in enchantments, then overrides them with the files in enchantments/. */
struct lw_enchantments lw_enchantments_load(struct lw_loader *loader);

/* Finds it by any of its names, in any case: "DAMAGE_ALL", "minecraft:sharpness". Or NULL. */
const struct lw_enchantment *lw_enchantment_find(const struct lw_enchantments *enchantments,
                                                 const char *name);

/* Whether the name by which it was found is one that only older versions use. */
bool lw_enchantment_is_old_name(const struct lw_enchantment *enchantment, const char *name);

enum lw_marker lw_enchantment_marker(const char *name);

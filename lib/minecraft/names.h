/*
 * The game's names, and the many ways to write each, brought to one: today's name, in upper case
 * for materials and entities and in lower case for enchantments and effects.
 *
 *     "diamond sword", "minecraft:diamond_sword", "276"    DIAMOND_SWORD
 *     "WOOL:14", "LEGACY_MELON", "DAMAGE_ALL"              RED_WOOL, MELON_SLICE, sharpness
 *     "mymod:ruby", "unchecked:poplar_log"                 MYMOD:RUBY, POPLAR_LOG
 */
#pragma once

#include "files/yaml.h"

/* A prefix that skips checking, for a name that the tables lack, such as one from a newer game. */
#define LW_MC_UNCHECKED "unchecked:"

enum {
    LW_MC_NAME_MAX_BYTES = 200
};

/* The version of Minecraft that the tables are from. */
extern const char lw_mc_version[];

enum lw_mc_kind {
    LW_MC_BLOCK,
    LW_MC_ENTITY,
    LW_MC_ITEM,     /* What an inventory can hold, and AIR. */
    LW_MC_MATERIAL, /* An item or a block. */
    LW_MC_ENCHANTMENT,
    LW_MC_EFFECT,
};

enum lw_mc_fit {
    LW_MC_KNOWN,
    LW_MC_FOREIGN,    /* In another namespace, or marked as unchecked. */
    LW_MC_UNKNOWN,    /* Well formed, but not in the tables. */
    LW_MC_NO_VARIANT, /* Its id or its data value names nothing. */
    LW_MC_MALFORMED,
};

struct lw_mc_name {
    enum lw_mc_fit fit;
    const char *name; /* Static or in the arena. NULL if malformed or of no variant. */
};

struct lw_mc_name lw_mc_name_read(struct lw_arena *arena, enum lw_mc_kind kind, const char *text);

struct lw_suggestion lw_mc_nearest(enum lw_mc_kind kind, const char *name);

/* Returns the names that older servers use for it. Only blocks have names like "NAME:DATA". */
struct lw_texts lw_mc_old_names(struct lw_arena *arena, enum lw_mc_kind kind, const char *name);

/* Returns the item's maximum stack size, given its current name. Returns 0 for an unknown item. */
uint32_t lw_mc_stack_size(const char *item);

/*
 * Returns the current name for `text`, which is the node's key or value or a part of either. For an
 * unknown name, reports an error at the node with a suggestion, and returns NULL. If the node is
 * NULL, returns NULL and reports nothing.
 */
const char *lw_mc_yaml_name(const struct lw_yaml *node, enum lw_mc_kind kind, const char *text);

/*
 * Like lw_mc_yaml_name, for another plugin's file, which still loads. `outcome` says what that
 * plugin does with an unknown name, such as "the entry is ignored". A likely misspelling is an
 * error, and any other unknown name is a warning.
 */
const char *lw_mc_yaml_plugin_name(const struct lw_yaml *node, enum lw_mc_kind kind,
                                   const char *text, const char *outcome);

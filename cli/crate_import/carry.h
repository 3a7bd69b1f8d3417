/* What both plugins' readers do with items, commands and lore. */
#pragma once

#include "cli/crate_import/import.h"

/* One warning for all files: "Not carried: <what>." */
void carry_not(struct importer *importer, const struct lw_yaml *node, const char *what);

/* A setting that has no counterpart here. */
struct uncarried {
    const char *path;
    const char *what;
};

/* Warns of each one that is in use: not false, 0, -1, empty or "none". */
void carry_none_of(struct importer *importer, const struct lw_yaml *node,
                   const struct uncarried *settings, size_t count);
bool carry_is_in_use(const struct lw_yaml *node, const char *path);

/* Today's name for "276", "35:14", "GOLD_SWORD" or "minecraft:stone". NULL if there is none. */
const char *carry_material(struct lw_arena *arena, const char *text);

/* False if the name is not of one of the game's own enchantments, or the level is no number. */
bool carry_enchantment(struct importer *importer, Item *item, const char *name, const char *level);

/* carry_data.c. Each bool is false if the value cannot be carried. */

/* Sets the material, from text that may end in ":damage" and "#custom model data". */
bool carry_type(struct importer *importer, Item *item, const char *text);
/* The value is SNBT. A component that the item has stays as it is. */
void carry_component(struct importer *importer, Item *item, const char *name, const char *value);

enum carry_number {
    CARRY_DAMAGE,
    CARRY_REPAIR_COST,
    CARRY_MODEL,
    CARRY_DYE,
};

bool carry_number(struct importer *importer, Item *item, enum carry_number which, const char *text);
bool carry_potion(struct importer *importer, Item *item, const char *potion);
bool carry_trim(struct importer *importer, Item *item, const char *pattern, const char *material);
/* A player's name, or a texture in Base64. */
bool carry_skin(struct importer *importer, Item *item, const char *skin);

/* Has the reward give the item. For NULL, reports the cause and marks the crate incomplete. */
void carry_item(struct importer *importer, const struct lw_yaml *node, const Item *item,
                const char *cause, struct imported_crate *crate, struct imported_reward *reward);

void carry_commands(struct importer *importer, const struct lw_yaml *list,
                    struct imported_reward *reward);

/* With the plugins' tokens for keys and openings as ours, and without lines that state a chance. */
struct lw_texts carry_lore(struct importer *importer, const struct lw_yaml *node, const char *path);

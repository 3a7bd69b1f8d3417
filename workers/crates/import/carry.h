/* What both plugins' readers do with items, commands and lore. */
#pragma once

#include "workers/crates/import/import.h"

#define CARRY_CONSOLE_MARK "[console]" /* Before a command of ExcellentCrates 4, in any case. */
#define CARRY_WEIGHT_MAX 1e12

/*
 * Disables the imported crate, and reports an error that says why. The format is a sentence with no
 * full stop.
 */
void carry_switch_off(struct importer *importer, const struct lw_yaml *node,
                      struct imported_crate *crate, const char *format, ...) LW_PRINTF(4, 5);

/* The same for a cost or a limit that has no counterpart here. The reward may be NULL. */
void carry_bar(struct importer *importer, const struct lw_yaml *node, struct imported_crate *crate,
               const struct imported_reward *reward, const char *what);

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
/* As carry_bar, for each one that is in use. */
void carry_bars(struct importer *importer, const struct lw_yaml *node, struct imported_crate *crate,
                const struct imported_reward *reward, const struct uncarried *bars, size_t count);
bool carry_is_in_use(const struct lw_yaml *node, const char *path);

/* Whether some players cannot win one of the crate's rewards, at some time. */
bool carry_has_limits(const struct imported_crate *crate);

/* Getters that read as the plugins do. */

/* NULL, with a warning, for a lone value, which Bukkit takes for an empty list. */
const struct lw_yaml *carry_list(const struct lw_yaml *node);
/* A list of permission nodes, less the empty ones. */
struct lw_texts carry_permissions(struct lw_arena *arena, const struct lw_yaml *node,
                                  const char *path);
/* For text that is only shown, so that a fault in it is a warning. */
const char *carry_text(const struct lw_yaml *node, const char *path, const char *fallback);
/* 0 for one that is absent or below zero. */
double carry_weight(const struct lw_yaml *node, const char *path);
/* -1 if the text is not all digits. */
long carry_whole_number(const char *text);

/* Replaces each %name% that the table has in lower case, in whatever case the text has it. */
char *carry_tokens(struct lw_arena *arena, const char *text, const struct lw_token *tokens,
                   size_t count);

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
    CARRY_FLIGHT, /* Of a rocket with no stars. */
};

bool carry_number(struct importer *importer, Item *item, enum carry_number which, const char *text);
bool carry_potion(struct importer *importer, Item *item, const char *potion);
bool carry_trim(struct importer *importer, Item *item, const char *pattern, const char *material);
/* A player's name, or a texture in Base64. */
bool carry_skin(struct importer *importer, Item *item, const char *skin);

/* Has the reward give the item. For NULL, reports the cause and switches the crate off. */
void carry_item(struct importer *importer, const struct lw_yaml *node, const Item *item,
                const char *cause, struct imported_crate *crate, struct imported_reward *reward);

/*
 * carry_commands.c. Each list may be NULL. Call the second function after all rewards have been
 * read.
 */
void carry_commands(struct importer *importer, const struct lw_yaml *list,
                    struct imported_crate *crate, struct imported_reward *reward);
void carry_opening_commands(struct importer *importer, const struct lw_yaml *list,
                            struct imported_crate *crate);

/*
 * Reads lore, converting the plugins' tokens for keys and openings to ours, and dropping lines that
 * state a chance.
 */
struct lw_texts carry_lore(struct importer *importer, const struct lw_yaml *node, const char *path);

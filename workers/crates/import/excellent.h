/* What the readers of ExcellentCrates' versions share. */
#pragma once

#include "workers/crates/import/stack.h"

/* excellent.c */

/* Versions 4 and 5 have binary NBT. Later ones have a map, with SNBT or another plugin's item id.
 */
struct stack excellent_read_item(struct importer *importer, const struct lw_yaml *node);

/* Has the reward show the preview, where it has no name or lore of its own. */
void excellent_show(struct imported_reward *reward, const struct stack *preview);

/* Has the reward give each item of a list or a map, which may be NULL. */
void excellent_give_items(struct importer *importer, const struct lw_yaml *items,
                          struct imported_crate *crate, struct imported_reward *reward);

/* excellent_terms.c, for versions 4 to 6. */

/* What an opening costs, how often a player may open it, and how many rewards it draws. */
void excellent_read_terms(struct importer *importer, const struct lw_yaml *root,
                          struct imported_crate *crate);

/* Who can win the reward, and how often. */
void excellent_read_limits(struct importer *importer, const struct lw_yaml *node,
                           struct imported_reward *reward);

/* A limit for the whole server. An amount below 0 is none, and a cooldown below 0 never ends. */
void excellent_set_global_limit(struct importer *importer, const struct lw_yaml *node,
                                struct imported_reward *reward, int64_t amount, int64_t cooldown);

/* Has the crate need the plugin's own permission node. */
void excellent_require_permission(struct importer *importer, struct imported_crate *crate);

/*
 * The length in seconds that replaces a cooldown which ends at midnight: 24 hours, so that it never
 * ends sooner than the plugin's.
 */
int64_t excellent_daily_cooldown(struct importer *importer, const struct lw_yaml *node);

/* A skill's price and effect at each level, for both the rules and `explain`. */
#pragma once

#include "workers/skills/config.h"

enum {
    SKILL_PRICE_MAX_POINTS = INT32_MAX /* The game counts a player's XP in an int. */
};

/* By fixed name or alias, in any letter case. NULL if there is none; it may be disabled. */
const struct skill *skill_named(struct lw_arena *arena, const struct skills_config *config,
                                const char *word);
const struct skill_group *skill_group_named(const struct skills_config *config, const char *word);

/* Returns the error message for an unknown skill name, with a suggestion. */
const char *skill_unknown(struct lw_arena *arena, const struct skills_config *config,
                          const char *word);
const char *skill_group_unknown(struct lw_arena *arena, const char *word);

/* The XP points from this level to the next. */
int64_t skill_price(const struct skill *skill, uint32_t level);

/* In these functions, levels start at 1, and the skill must have the setting. */
double skill_setting(const struct skill *skill, const char *name, uint32_t level);
int64_t skill_cooldown_ms(const struct skill *skill, uint32_t level);
char *skill_describe(struct lw_arena *arena, const struct skill *skill, uint32_t level);
SkillEffect *skill_effect(struct lw_arena *arena, const struct skill *skill, uint32_t level);

/* How to use it, with the command that activates it filled in. */
char *skill_usage(struct lw_arena *arena, const struct skills_config *config,
                  const struct skill *skill);

/* "WarCry" gives "War Cry". The name is not empty. */
const char *skill_spaced(struct lw_arena *arena, const char *name);

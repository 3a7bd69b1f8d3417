/* One use of a skill, and the outcome functions that book.c assigns to some skills. */
#pragma once

#include "workers/skills/learner.h"

struct skill_use {
    struct lw_decision *decision;
    const struct skill *skill;
    uint32_t level;
    const SkillScene *scene; /* Never NULL, and its numbers are not negative. */
    Item *const *drops;      /* Of a rolled skill: those that may be copied. */
    size_t drop_count;

    SkillUsed *used; /* For an outcome to fill. */
    Item **items;    /* For an outcome to append to. The mailbox delivers them. */
    size_t item_count;
};

static inline double skill_use_setting(const struct skill_use *use, const char *name)
{
    return skill_setting(use->skill, name, use->level);
}

bool skill_scene_has(const SkillScene *scene, SkillCondition condition);

/* patterns.c. Fills the use's drops with those of the roll that may be copied. */
lw_verdict skill_take_patterns(struct skill_use *use, const RollSkillDrops *roll);

/* outcomes.c */
skill_outcome skill_needs_low_health, skill_needs_range, skill_heals, skill_purifies,
    skill_resurrects, skill_extends_potion;

/* drops.c */
skill_outcome skill_copies_drops, skill_scales_drops, skill_returns_ingredient, skill_draws_loot;

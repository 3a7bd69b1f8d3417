/* The fixed facts about each skill, which config cannot change: its names, trigger and target. */
#pragma once

#include "decision/decision.h"
#include "proto/skills.h"

enum {
    SKILL_GROUP_COUNT = 7,
    SKILLS_PER_GROUP = 5,
    SKILL_COUNT = SKILL_GROUP_COUNT * SKILLS_PER_GROUP,
    SKILL_CONDITIONS_MAX = 2,
};

struct skill_use;

/* A skill's own logic, which runs once its conditions hold. */
typedef lw_verdict skill_outcome(struct skill_use *use);

struct skill_nature {
    const char *name;
    SkillMode mode;
    SkillTrigger trigger;
    SkillTarget target;
    SkillCondition conditions[SKILL_CONDITIONS_MAX]; /* Up to the first that is unspecified. */
    skill_outcome *outcome;                          /* Optional. */
    bool has_loot;
};

struct skill_group_nature {
    const char *name;
    struct skill_nature skills[SKILLS_PER_GROUP];
};

extern const struct skill_group_nature skill_book[SKILL_GROUP_COUNT];

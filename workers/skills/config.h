/* The skills' prices, numbers and texts: the built-in skills.yml, overridden by the user's. */
#pragma once

#include "decision/roll.h"
#include "files/loader.h"
#include "workers/skills/book.h"
#include "workers/skills/curve.h"

enum {
    SKILL_DRAWS_MAX = 64
};

struct skill_setting {
    const char *name;
    struct skill_curve curve;
};

struct skill_loot {
    Item **items;
    struct lw_odds odds;
};

struct skill {
    const struct skill_nature *nature;
    const struct skill_group *group;
    const char *name;
    bool enabled; /* Its group is too. */
    const char *display_name;
    const char *icon;
    const char *description; /* With a token for each setting. */
    const char *usage;
    uint32_t max_level;
    double base_price;
    double multiply_by_level;
    struct skill_setting *settings;
    size_t setting_count;
    struct skill_curve cooldown_seconds;
    struct lw_texts aliases;    /* In lower case. */
    struct lw_texts applies_to; /* In upper case, without "minecraft:". */
    struct skill_loot loot;
};

struct skill_group {
    const char *name;
    bool enabled;
    const char *display_name;
    const char *icon;
    const char *description;
    const char *permission; /* "" if anyone may select it. */
    struct skill *skills;   /* SKILLS_PER_GROUP of them. */
};

struct skills_config {
    struct skill_group groups[SKILL_GROUP_COUNT];
    struct skill skills[SKILL_COUNT];
    struct lw_map skills_by_word; /* By name and by alias, in lower case. */
    struct lw_texts commands;
    struct lw_texts menu_commands;
    struct lw_map menu_texts; /* By their key under Menu. */
};

const void *skills_load(struct lw_loader *loader);

/* loot.c. Leaves the loot alone if the list is NULL. */
void skill_loot_read(struct lw_arena *arena, const struct lw_yaml *list, struct skill_loot *loot);

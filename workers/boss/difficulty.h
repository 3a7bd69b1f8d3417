/* A dungeon's three difficulties, which files and servers name in several ways. */
#pragma once

#include "files/yaml.h"

enum boss_tier {
    BOSS_TIER_NORMAL,
    BOSS_TIER_HARD,
    BOSS_TIER_MYTHIC,
    BOSS_TIER_COUNT, /* Also stands for a difficulty that is none of the three. */
};

extern const char *const boss_tier_names[BOSS_TIER_COUNT];

/* Where the difficulties are called easy, medium and hard, "hard" is the third. */
bool difficulty_is_easy_or_medium(const char *name);
enum boss_tier difficulty_tier(const char *name, bool hard_is_third);

/* Whether an entry with this filter drops at that difficulty. True if either is empty. */
bool difficulty_passes(struct lw_texts filter, const char *difficulty, bool hard_is_third);

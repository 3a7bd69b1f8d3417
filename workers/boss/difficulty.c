/* A dungeon's three difficulties. */
#include "workers/boss/difficulty.h"

const char *const boss_tier_names[BOSS_TIER_COUNT] = {"NORMAL", "HARD", "MYTHIC"};

bool difficulty_is_easy_or_medium(const char *name)
{
    return lw_text_equal_any_case(name, "easy") || lw_text_equal_any_case(name, "medium");
}

enum boss_tier difficulty_tier(const char *name, bool hard_is_third)
{
    static const char *const names[BOSS_TIER_COUNT][3] = {
        {"0", "normal", "easy"},
        {"1", "hard", "medium"},
        {"2", "mythic", "mythic"},
    };
    if (hard_is_third && lw_text_equal_any_case(name, "hard"))
        return BOSS_TIER_MYTHIC;
    for (enum boss_tier tier = 0; tier < BOSS_TIER_COUNT; tier++)
        for (size_t i = 0; i < LW_COUNT(names[tier]); i++)
            if (lw_text_equal_any_case(name, names[tier][i]))
                return tier;
    return BOSS_TIER_COUNT;
}

bool difficulty_passes(struct lw_texts filter, const char *difficulty, bool hard_is_third)
{
    enum boss_tier tier = difficulty_tier(difficulty, hard_is_third);
    bool passes = filter.count == 0 || *difficulty == '\0';
    for (size_t i = 0; i < filter.count; i++)
        passes |= tier == BOSS_TIER_COUNT ? lw_text_equal_any_case(filter.items[i], difficulty)
                                          : tier == difficulty_tier(filter.items[i], hard_is_third);
    return passes;
}

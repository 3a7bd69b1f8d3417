/* A boss's levels, its health, and the level in its name. */
#include <math.h>

#include "workers/boss/config.h"

#define BASE_HEALTH 2.1875
#define LEVELS_PER_DOUBLING 5.0

double boss_max_health(uint32_t level, double multiplier, double cap)
{
    double of_level = fmin(cap, BASE_HEALTH * pow(2, level / LEVELS_PER_DOUBLING));
    return fmin(cap, fmax(1, of_level * multiplier));
}

BossPhaseSummary **boss_phase_numbers(struct lw_arena *arena, const struct boss_config *config,
                                      const struct boss_file *boss, uint32_t level)
{
    BossPhaseSummary **phases = LW_ALLOC(arena, BossPhaseSummary *, boss->phase_count);
    for (size_t i = 0; i < boss->phase_count; i++) {
        const struct boss_file *file = boss->phases[i].file;
        if (file->level != BOSS_LEVEL_DYNAMIC)
            level = file->level;
        phases[i] = LW_NEW(arena, BossPhaseSummary);
        phases[i]->file = LW_BORROW(file->name);
        phases[i]->fraction = boss->phases[i].fraction;
        phases[i]->level = level;
        phases[i]->max_health = boss_max_health(level, file->health_multiplier, config->health_cap);
    }
    return phases;
}

const char *boss_fill_name(struct lw_arena *arena, const char *name, uint32_t level)
{
    static const struct {
        const char *token, *before, *after;
    } badges[] = {
        {"$level", "", ""},
        {"$normalLevel", "&2[&a", "&2]&f"},
        {"$minibossLevel", "&6〖&e", "&6〗&f"},
        {"$bossLevel", "&4『&c", "&4』&f"},
        {"$eventBossLevel", "&4「&c", "&4」&f"},
        {"$reinforcementLevel", "&8〔&7", "&8〕&f"},
    };
    struct lw_token tokens[LW_COUNT(badges)];
    for (size_t i = 0; i < LW_COUNT(badges); i++) {
        tokens[i].name = badges[i].token;
        tokens[i].value =
            level == BOSS_LEVEL_DYNAMIC
                ? ""
                : lw_text_format(arena, "%s%u%s", badges[i].before, level, badges[i].after);
    }
    return lw_text_fill(arena, name, tokens, LW_COUNT(tokens));
}

BossSummary *boss_summary(struct lw_arena *arena, const struct boss_file *boss)
{
    BossSummary *summary = LW_NEW(arena, BossSummary);
    summary->file = LW_BORROW(boss->name);
    summary->phase_count = (uint32_t)boss->phase_count;
    summary->dynamic_level = boss->level == BOSS_LEVEL_DYNAMIC;
    summary->regional = boss->regional;
    summary->instanced = boss->instanced;
    summary->later_phase = boss->later_phase;
    return summary;
}

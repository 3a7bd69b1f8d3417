/* A boss's levels and health. */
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
    bool known = level != BOSS_LEVEL_DYNAMIC;
    const char *number = known ? lw_text_format(arena, "%u", level) : "";
    const char *badge = known ? lw_text_format(arena, "[%s]", number) : "";
    const struct lw_token tokens[] = {
        {"$level", number},    {"$normalLevel", badge},    {"$minibossLevel", badge},
        {"$bossLevel", badge}, {"$eventBossLevel", badge}, {"$reinforcementLevel", badge},
    };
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

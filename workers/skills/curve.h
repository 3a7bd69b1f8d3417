/* A number that depends on a skill's level. */
#pragma once

#include "files/yaml.h"

enum {
    SKILL_LEVEL_MAX = 1000,
    SKILL_VALUE_MAX = 1000000,
};

/* base + per_level * level, or else a list by level, within min and max. */
struct skill_curve {
    double base;
    double per_level;
    double min;
    double max;
    double *by_level; /* Its last entry serves all higher levels. */
    size_t by_level_count;
    bool is_switch;
};

/*
 * Overrides the curve from a node, which may be NULL. A number or a list replaces the curve. A
 * section changes only the keys that it has.
 */
void skill_curve_read(struct lw_arena *arena, const struct lw_yaml *node, double ceiling,
                      struct skill_curve *curve);

/* Rounds to six decimals, so that 1.5 + 3 * 0.02 gives 1.56. Levels start at 1. */
double skill_curve_at(const struct skill_curve *curve, uint32_t level);

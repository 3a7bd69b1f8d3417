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
 * Lays a node, which may be NULL, over the curve. A number or a list replaces it; a section changes
 * only the keys that it has.
 */
void skill_curve_read(struct lw_arena *arena, const struct lw_yaml *node, double ceiling,
                      struct skill_curve *curve);

/* To six decimals, so that 1.5 + 3 * 0.02 is the double nearest to 1.56. The level is from 1. */
double skill_curve_at(const struct skill_curve *curve, uint32_t level);

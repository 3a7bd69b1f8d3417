/* Reads the three ways to write a skill's number, and works it out for a level. */
#include "workers/skills/curve.h"

#include "base/checked.h"

static const double millionths_per_unit = 1e6;

static void read_list(struct lw_arena *arena, const struct lw_yaml *list, double ceiling,
                      struct skill_curve *curve)
{
    if (list->count == 0 || list->count > SKILL_LEVEL_MAX) {
        lw_yaml_error(list, "'%s' needs 1 to %d values, one for each level.", list->key,
                      SKILL_LEVEL_MAX);
        return;
    }
    *curve = (struct skill_curve){.max = ceiling};
    LW_YAML_EACH (item, list)
        LW_APPEND(arena, curve->by_level, curve->by_level_count,
                  lw_yaml_number(lw_yaml_require(item, ""), "", 0, 0, ceiling));
}

static void read_section(const struct lw_yaml *map, double ceiling, struct skill_curve *curve)
{
    if (lw_yaml_get(map, "Base") != NULL || lw_yaml_get(map, "PerLevel") != NULL)
        curve->by_level_count = 0;
    curve->base = lw_yaml_number(map, "Base", curve->base, -SKILL_VALUE_MAX, SKILL_VALUE_MAX);
    curve->per_level = lw_yaml_number(map, "PerLevel", curve->per_level, -ceiling, ceiling);
    curve->min = lw_yaml_number(map, "Min", curve->min, 0, ceiling);
    curve->max = lw_yaml_number(map, "Max", curve->max, 0, ceiling);
    if (curve->min > curve->max)
        lw_yaml_error(map, "'%s' has a 'Min' of %g, which is above its 'Max' of %g.", map->key,
                      curve->min, curve->max);
    lw_yaml_refuse_unknown(map, "");
}

void skill_curve_read(struct lw_arena *arena, const struct lw_yaml *node, double ceiling,
                      struct skill_curve *curve)
{
    if (node == NULL)
        return;
    if (curve->is_switch)
        curve->base = lw_yaml_bool(node, "", curve->base != 0) ? 1 : 0;
    else if (node->kind == LW_YAML_LIST)
        read_list(arena, node, ceiling, curve);
    else if (node->kind == LW_YAML_MAP)
        read_section(node, ceiling, curve);
    else
        *curve = (struct skill_curve){
            .base = lw_yaml_number(lw_yaml_require(node, ""), "", 0, 0, ceiling), .max = ceiling};
}

double skill_curve_at(const struct skill_curve *curve, uint32_t level)
{
    LW_ASSERT(level > 0);
    double value = curve->by_level_count > 0
                       ? curve->by_level[LW_MIN(level, curve->by_level_count) - 1]
                       : curve->base + curve->per_level * level;
    value = LW_MAX(curve->min, LW_MIN(value, curve->max));
    return round(value * millionths_per_unit) / millionths_per_unit;
}

/* The game's three formulas for the points in a level, and their sums. */
#include "workers/skills/experience.h"

#include <math.h>

static int64_t points_to_next(int64_t level)
{
    if (level <= 15)
        return 2 * level + 7;
    return level <= 30 ? 5 * level - 38 : 9 * level - 158;
}

static int64_t points_below(int64_t level)
{
    if (level <= 16)
        return level * level + 6 * level;
    if (level <= 31)
        return (5 * level * level - 81 * level) / 2 + 360;
    return (9 * level * level - 325 * level) / 2 + 2220;
}

bool experience_is_valid(struct experience experience)
{
    return experience.level <= EXPERIENCE_MAX_LEVEL && experience.bar >= 0 && experience.bar <= 1;
}

int64_t experience_points(struct experience experience)
{
    double next = (double)points_to_next(experience.level);
    return points_below(experience.level) + llround((double)experience.bar * next);
}

struct experience experience_of_points(int64_t points)
{
    uint32_t level = 0;
    for (uint32_t above = EXPERIENCE_MAX_LEVEL + 1; above - level > 1;) {
        uint32_t middle = level + (above - level) / 2;
        if (points_below(middle) <= points)
            level = middle;
        else
            above = middle;
    }
    double bar = (double)(points - points_below(level)) / (double)points_to_next(level);
    return (struct experience){level, (float)fmin(bar, 1)};
}

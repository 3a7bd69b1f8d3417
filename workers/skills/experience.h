/* Converts Minecraft XP between whole points and what the screen shows: a level and a bar. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    /* Up to this level, the bar's 32-bit float is precise enough to give exact points. */
    EXPERIENCE_MAX_LEVEL = 1000000
};

struct experience {
    uint32_t level;
    float bar; /* From 0 to 1, both included. */
};

bool experience_is_valid(struct experience experience);

/*
 * Returns the points for a valid level and bar. Rounds, since the float for 7/23 is just below it.
 */
int64_t experience_points(struct experience experience);

/* Returns the level and bar for points, which must not be negative. Clamps at the highest level. */
struct experience experience_of_points(int64_t points);

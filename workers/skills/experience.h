/* Minecraft's XP: between what the screen shows, a level and a bar, and whole points. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    /* Up to here, a 32-bit float bar can tell every point of a level apart. */
    EXPERIENCE_MAX_LEVEL = 1000000
};

struct experience {
    uint32_t level;
    float bar; /* From 0 to 1, both included. */
};

bool experience_is_valid(struct experience experience);

/* Rounds the bar's share, since the float nearest to 7/23 is below it. It must be valid. */
int64_t experience_points(struct experience experience);

/* The inverse. The points are not negative, and any past the highest level give its full bar. */
struct experience experience_of_points(int64_t points);

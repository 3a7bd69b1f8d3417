/* Figures and names as people read them. Each result is in the arena. */
#pragma once

#include "base/checked.h"
#include "base/text.h"

/* "1,234,567" */
const char *words_integer(struct lw_arena *arena, lw_sum value);

/* "1,234.5", to six significant digits or to the unit. */
const char *words_number(struct lw_arena *arena, double value);

/* "12.5%". It never rounds a chance above 0 to "0%", or one below 1 to "100%". */
const char *words_chance(struct lw_arena *arena, double chance);

/* "1 error", "2 errors" */
const char *words_count(struct lw_arena *arena, uint64_t count, const char *noun);

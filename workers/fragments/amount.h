/* Amounts of fragments: exact arithmetic on them, and their decimal text. */
#pragma once

#include <stdbool.h>

#include "base/arena.h"

enum {
    THOUSANDTHS_PER_FRAGMENT = 1000
};

/* A number from the config, to six decimal places. Doubles would round 0.0015 the wrong way. */
__extension__ typedef unsigned __int128 millionths;

/* The value is from 0 to 2^63. */
millionths millionths_of(double value);

/* amount * units * (1 + bonus / 100) * boost / 1,000,000, rounded half up. False if too large. */
bool fragments_reward(millionths amount, uint64_t units, millionths bonus_percent, uint32_t boost,
                      int64_t *thousandths);

/* "12.5", with no more decimals than it needs. The amount is not negative. */
char *fragments_format(struct lw_arena *arena, int64_t thousandths);

/* Reads digits with at most three decimals. False if it is anything else, or too large. */
bool fragments_parse(const char *text, int64_t *thousandths);

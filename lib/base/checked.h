/* Arithmetic on amounts that reports overflow instead of wrapping. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#define LW_MIN(a, b) ((a) < (b) ? (a) : (b))
#define LW_MAX(a, b) ((a) > (b) ? (a) : (b))

/* Each returns false on overflow, and then *result is unspecified. */

static inline bool lw_checked_add(int64_t a, int64_t b, int64_t *result)
{
    return !__builtin_add_overflow(a, b, result);
}

static inline bool lw_checked_sub(int64_t a, int64_t b, int64_t *result)
{
    return !__builtin_sub_overflow(a, b, result);
}

static inline bool lw_checked_mul(int64_t a, int64_t b, int64_t *result)
{
    return !__builtin_mul_overflow(a, b, result);
}

/* Rounds half up, as Java's Math.round does. Returns false for NaN or on overflow. */
static inline bool lw_checked_round(double value, int64_t *result)
{
    double below = floor(value);
    double rounded = value - below >= 0.5 ? below + 1 : below;
    if (!(rounded >= -0x1p63 && rounded < 0x1p63))
        return false;
    *result = (int64_t)rounded;
    return true;
}

/* Clamps on overflow. Use it for times, where the largest value works as "never". */
static inline int64_t lw_saturating_add(int64_t a, int64_t b)
{
    int64_t sum;
    if (lw_checked_add(a, b, &sum))
        return sum;
    return b > 0 ? INT64_MAX : INT64_MIN;
}

/* Holds the sum of any number of 64-bit amounts that a log or a file can have. */
__extension__ typedef __int128 lw_sum;

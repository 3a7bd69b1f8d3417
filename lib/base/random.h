/* Numbers that replay from a seed, for simulations. Rules never use them: see dice.h. */
#pragma once

#include <stdint.h>

/* SplitMix64. Any value will do for a first state. */
static inline uint64_t lw_random_next(uint64_t *state)
{
    uint64_t word = *state += UINT64_C(0x9e3779b97f4a7c15);
    word = (word ^ (word >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    word = (word ^ (word >> 27)) * UINT64_C(0x94d049bb133111eb);
    return word ^ (word >> 31);
}

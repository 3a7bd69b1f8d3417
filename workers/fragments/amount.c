/* Amounts of fragments: exact arithmetic on them, and their decimal text. */
#include "workers/fragments/amount.h"

#include <math.h>

#include "base/decimal.h"

enum {
    MILLION = 1000000,
    PERCENT = 100,
};

millionths millionths_of(double value)
{
    double whole = floor(value);
    return (millionths)(uint64_t)whole * MILLION + (uint64_t)llround((value - whole) * MILLION);
}

bool fragments_reward(millionths amount, uint64_t units, millionths bonus_percent, uint32_t boost,
                      int64_t *thousandths)
{
    const millionths no_bonus = (millionths)PERCENT * MILLION;
    const millionths one_thousandth = no_bonus * MILLION * (MILLION / THOUSANDTHS_PER_FRAGMENT);
    millionths product = 0;
    if (__builtin_mul_overflow(amount, units, &product) ||
        __builtin_mul_overflow(product, (no_bonus + bonus_percent) * boost, &product) ||
        __builtin_add_overflow(product, one_thousandth / 2, &product))
        return false;
    millionths rounded = product / one_thousandth;
    *thousandths = (int64_t)rounded;
    return rounded <= INT64_MAX;
}

char *fragments_format(struct lw_arena *arena, int64_t thousandths)
{
    return lw_decimal_format(arena, thousandths, THOUSANDTHS_PER_FRAGMENT, false);
}

bool fragments_parse(const char *text, int64_t *thousandths)
{
    return lw_decimal_parse(text, THOUSANDTHS_PER_FRAGMENT, thousandths, NULL) == LW_DECIMAL_OK;
}

/* Amounts of fragments: exact arithmetic on them, and their decimal text. */
#include "workers/fragments/amount.h"

#include <inttypes.h>

#include "base/checked.h"
#include "base/text.h"

enum {
    MILLION = 1000000,
    PERCENT = 100,
    DECIMAL = 10,
    DECIMALS_MAX = 3,
};

millionths millionths_of(double value)
{
    double whole = floor(value);
    return (millionths)(uint64_t)whole * MILLION + (uint64_t)llround((value - whole) * MILLION);
}

bool fragments_reward(millionths amount, uint64_t units, millionths bonus_percent,
                      int64_t *thousandths)
{
    const millionths no_bonus = (millionths)PERCENT * MILLION;
    const millionths one_thousandth = no_bonus * (MILLION / THOUSANDTHS_PER_FRAGMENT);
    millionths product = 0;
    if (__builtin_mul_overflow(amount, units, &product) ||
        __builtin_mul_overflow(product, no_bonus + bonus_percent, &product) ||
        __builtin_add_overflow(product, one_thousandth / 2, &product))
        return false;
    millionths rounded = product / one_thousandth;
    *thousandths = (int64_t)rounded;
    return rounded <= INT64_MAX;
}

char *fragments_format(struct lw_arena *arena, int64_t thousandths)
{
    char *text =
        lw_text_format(arena, "%" PRId64 ".%03" PRId64, thousandths / THOUSANDTHS_PER_FRAGMENT,
                       thousandths % THOUSANDTHS_PER_FRAGMENT);
    char *last = text + strlen(text) - 1;
    while (*last == '0')
        *last-- = '\0';
    if (*last == '.')
        *last = '\0';
    return text;
}

bool fragments_parse(const char *text, int64_t *thousandths)
{
    size_t whole = strspn(text, "0123456789");
    const char *fraction = text[whole] == '.' ? text + whole + 1 : text + whole;
    size_t decimals = strspn(fraction, "0123456789");
    if (whole + decimals == 0 || decimals > DECIMALS_MAX || fraction[decimals] != '\0')
        return false;

    *thousandths = 0;
    for (size_t i = 0; i < whole + DECIMALS_MAX; i++) {
        int digit = 0;
        if (i < whole + decimals)
            digit = (i < whole ? text[i] : fraction[i - whole]) - '0';
        if (!lw_checked_mul(*thousandths, DECIMAL, thousandths) ||
            !lw_checked_add(*thousandths, digit, thousandths))
            return false;
    }
    return true;
}

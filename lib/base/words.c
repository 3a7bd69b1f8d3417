/* Figures and names as people read them. */
#include "base/words.h"

#include <inttypes.h>
#include <math.h>

#include "base/checked.h"

enum {
    NUMBER_DIGITS = 6,
    CHANCE_DIGITS = 4,
    DECIMALS_MAX = 15,
};

static const char *group_digits(struct lw_arena *arena, const char *number)
{
    size_t sign = number[0] == '-';
    size_t end = sign + strspn(number + sign, "0123456789");
    char *grouped = LW_ALLOC(arena, char, 2 * strlen(number) + 1);
    size_t used = 0;
    for (size_t i = 0; number[i] != '\0'; i++) {
        if (i > sign && i < end && (end - i) % 3 == 0)
            grouped[used++] = ',';
        grouped[used++] = number[i];
    }
    return grouped;
}

const char *words_integer(struct lw_arena *arena, lw_sum value)
{
    /* printf stops at 64 bits, so a larger number is written in parts of 18 digits. */
    const int64_t part = INT64_C(1000000000000000000);
    const char *low = "";
    for (; value / part != 0; value /= part)
        low = lw_text_format(arena, "%018jd%s", imaxabs((int64_t)(value % part)), low);
    return group_digits(arena, lw_text_format(arena, "%" PRId64 "%s", (int64_t)value, low));
}

/* The decimals that show so many significant digits of the value. */
static int decimals_for(double value, int digits)
{
    return value != 0 ? LW_MAX(digits - 1 - (int)floor(log10(fabs(value))), 0) : 0;
}

static const char *with_decimals(struct lw_arena *arena, double value, int decimals)
{
    if (decimals > DECIMALS_MAX && fabs(value) < 1)
        return lw_text_format(arena, "%.3g", value);
    char *text = lw_text_format(arena, "%.*f", LW_MIN(decimals, DECIMALS_MAX), value);
    size_t end = strlen(text);
    while (decimals > 0 && text[end - 1] == '0')
        end--;
    text[end - (text[end - 1] == '.')] = '\0';
    return group_digits(arena, text);
}

const char *words_number(struct lw_arena *arena, double value)
{
    if (!isfinite(value))
        return lw_text_format(arena, "%g", value);
    return with_decimals(arena, value, decimals_for(value, NUMBER_DIGITS));
}

const char *words_chance(struct lw_arena *arena, double chance)
{
    double percent = chance * 100;
    if (!isfinite(percent))
        return words_number(arena, percent);
    int decimals = decimals_for(percent, CHANCE_DIGITS);
    /* A sum of chances that falls short of 1 only by rounding is a certainty. */
    if (percent < 100 - 1e-10)
        decimals = LW_MAX(decimals, decimals_for(100 - percent, 1));
    return lw_text_format(arena, "%s%%", with_decimals(arena, percent, decimals));
}

const char *words_count(struct lw_arena *arena, uint64_t count, const char *noun)
{
    return lw_text_format(arena, "%s %s%s", words_integer(arena, (int64_t)count), noun,
                          count == 1 ? "" : "s");
}

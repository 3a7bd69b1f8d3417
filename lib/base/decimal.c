/* Reads and writes decimal amounts, without floating point. */
#include "base/decimal.h"

#include "base/text.h"

#define DIGITS "0123456789"

enum {
    GROUP_DIGITS = 3,
    SUM_MAX_CHARACTERS = 64,
};

enum lw_decimal_fault lw_decimal_parse(const char *text, int64_t unit, int64_t *amount,
                                       int64_t *dropped)
{
    size_t digits = strspn(text, DIGITS);
    const char *fraction = text + digits + (text[digits] == '.');
    size_t decimals = strspn(fraction, DIGITS);
    if (digits + decimals == 0 || fraction[decimals] != '\0')
        return LW_DECIMAL_MALFORMED;

    *amount = 0;
    for (size_t i = 0; i < digits; i++)
        if (!lw_checked_mul(*amount, 10, amount) || !lw_checked_add(*amount, text[i] - '0', amount))
            return LW_DECIMAL_TOO_LARGE;
    if (!lw_checked_mul(*amount, unit, amount))
        return LW_DECIMAL_TOO_LARGE;
    for (int64_t place = unit / 10; place > 0 && *fraction != '\0'; fraction++, place /= 10)
        if (!lw_checked_add(*amount, place * (*fraction - '0'), amount))
            return LW_DECIMAL_TOO_LARGE;

    if (dropped == NULL)
        return fraction[strspn(fraction, "0")] == '\0' ? LW_DECIMAL_OK : LW_DECIMAL_TOO_PRECISE;
    for (int64_t place = LW_DECIMAL_DROPPED_PARTS / 10; *fraction != '\0'; fraction++, place /= 10)
        *dropped += place * (*fraction - '0');
    return LW_DECIMAL_OK;
}

char *lw_decimal_format(struct lw_arena *arena, lw_sum amount, int64_t unit, bool grouped)
{
    char buffer[SUM_MAX_CHARACTERS] = {0};
    char *const end = buffer + sizeof buffer - 1;
    char *at = end;
    lw_sum rest = amount < 0 ? -amount : amount;
    for (; unit > 1; unit /= 10, rest /= 10)
        if (at != end || rest % 10 != 0)
            *--at = DIGITS[rest % 10];
    if (at != end)
        *--at = '.';
    for (size_t digits = 0; digits == 0 || rest > 0; digits++, rest /= 10) {
        if (grouped && digits > 0 && digits % GROUP_DIGITS == 0)
            *--at = ',';
        *--at = DIGITS[rest % 10];
    }
    if (amount < 0)
        *--at = '-';
    return lw_text_copy(arena, at);
}

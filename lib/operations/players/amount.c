/* Reading and writing amounts. */
#include "operations/players/amount.h"

#define DIGITS "0123456789"

enum {
    GROUP_DIGITS = 3,
    SHOWN_MAX_BYTES = 40,
    SUM_MAX_CHARACTERS = 64,
};

/* Spaces and apostrophes only ever part groups of digits. Each becomes one space. */
static char *plain(struct lw_arena *arena, const char *text)
{
    static const struct lw_token spaces[] = {
        {"\xC2\xA0", " "},     {"\xE2\x80\xAF", " "}, {"\xE2\x80\x89", " "},
        {"\xE2\x80\x99", " "}, {"\xA0", " "},         {"'", " "},
    };
    return lw_text_fill(arena, text + (*text == '+'), spaces, LW_COUNT(spaces));
}

/* The decimal mark, 0 if there is none, or '?' for "1.234" and "1,234", which may be either. */
static char decimal_mark(const char *text, int64_t unit, struct amount_style style)
{
    if (style.decimal != '\0')
        return style.decimal;
    const char *first = strpbrk(text, ".,"), *last = first;
    if (first == NULL)
        return '\0';
    while (strpbrk(last + 1, ".,") != NULL)
        last = strpbrk(last + 1, ".,");
    if (last != first && *last == *first)
        return '\0';
    bool may_group = last == first && strlen(last + 1) == GROUP_DIGITS && first > text &&
                     first - text <= GROUP_DIGITS && text[0] != '0';
    if (may_group && !(unit > 1 && *last == '.' && style.comma_parted))
        return '?';
    return *last;
}

/* Groups have three digits. India's lakhs have two, in all but the last. */
static bool is_well_grouped(const char *whole)
{
    size_t digits = strspn(whole, DIGITS);
    char mark = whole[digits];
    if (mark == '\0')
        return true;
    if (digits == 0 || digits > GROUP_DIGITS || whole[0] == '0')
        return false;
    for (whole += digits; *whole == mark; whole += digits) {
        digits = strspn(++whole, DIGITS);
        if (digits != GROUP_DIGITS && !(digits == 2 && mark == ',' && whole[digits] == mark))
            return false;
    }
    return *whole == '\0';
}

/* NULL, or the end of a sentence about the value. */
static const char *add_up(const char *whole, const char *fraction, int64_t unit, int64_t *amount,
                          int64_t *rounded_away)
{
    static const char too_large[] = "is more than a balance can hold.";
    *amount = 0;
    for (; *whole != '\0'; whole++)
        if (strchr(DIGITS, *whole) != NULL &&
            !(lw_checked_mul(*amount, 10, amount) && lw_checked_add(*amount, *whole - '0', amount)))
            return too_large;
    if (!lw_checked_mul(*amount, unit, amount))
        return too_large;
    for (int64_t place = unit / 10; place > 0 && *fraction != '\0'; fraction++, place /= 10)
        if (!lw_checked_add(*amount, place * (*fraction - '0'), amount))
            return too_large;
    if (rounded_away == NULL && fraction[strspn(fraction, "0")] != '\0')
        return unit == 1 ? "is not a whole number." : "has more decimals than this ledger keeps.";
    for (int64_t place = AMOUNT_ROUNDING_PARTS / 10; rounded_away != NULL && *fraction != '\0';
         fraction++, place /= 10)
        *rounded_away += place * (*fraction - '0');
    return NULL;
}

static const char *fault_of(struct lw_arena *arena, const char *written, int64_t unit,
                            struct amount_style style, int64_t *amount)
{
    char *whole = plain(arena, written);
    const char *odd = whole + strspn(whole, DIGITS "., ");
    bool has_digit = strpbrk(whole, DIGITS) != NULL;
    if (has_digit && whole[0] == '-')
        return "is negative, and no balance can be.";
    if (has_digit && odd > whole && (*odd == 'e' || *odd == 'E'))
        return "has an exponent, so digits may be lost. Format the column as plain numbers.";
    if (!has_digit || *odd != '\0')
        return "is not a number.";
    char mark = decimal_mark(whole, unit, style);
    if (mark == '?')
        return "may have decimals or thousands. Say which with --decimal point or --decimal comma.";
    char *point = mark != '\0' ? strchr(whole, mark) : NULL;
    const char *fraction = point != NULL ? point + 1 : "";
    if (point != NULL)
        *point = '\0';
    if (!is_well_grouped(whole) || fraction[strspn(fraction, DIGITS)] != '\0')
        return "has a separator in the wrong place.";
    return add_up(whole, fraction, unit, amount, style.rounded_away);
}

const char *amount_parse(struct lw_arena *arena, const char *text, int64_t unit,
                         struct amount_style style, int64_t *amount)
{
    if (*text == '\0')
        return "The value is empty. Write 0 for none.";
    const char *fault = fault_of(arena, text, unit, style, amount);
    return fault == NULL ? NULL
                         : lw_text_format(arena, "The value '%s' %s",
                                          lw_text_clip(arena, text, SHOWN_MAX_BYTES), fault);
}

const char *amount_format(struct lw_arena *arena, lw_sum amount, int64_t unit, bool grouped)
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

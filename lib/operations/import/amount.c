/* Reading and writing amounts. */
#include "operations/import/amount.h"

#define DIGITS "0123456789"

enum {
    GROUP_DIGITS = 3,
    SHOWN_MAX_BYTES = 40,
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

/* Returns the digits alone, with a point before the fraction. */
static const char *ungrouped(struct lw_arena *arena, const char *whole, const char *fraction)
{
    static const struct lw_token separators[] = {{" ", ""}, {",", ""}, {".", ""}};
    return lw_text_format(arena, "%s.%s",
                          lw_text_fill(arena, whole, separators, LW_COUNT(separators)), fraction);
}

/* Returns NULL, or the end of a sentence about the value. */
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
    enum lw_decimal_fault fault =
        lw_decimal_parse(ungrouped(arena, whole, fraction), unit, amount, style.rounded_away);
    if (fault == LW_DECIMAL_TOO_PRECISE)
        return unit == 1 ? "is not a whole number." : "has more decimals than this ledger keeps.";
    return fault == LW_DECIMAL_OK ? NULL : "is more than a balance can hold.";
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

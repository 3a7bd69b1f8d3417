/* The getters for numbers. An ambiguous spelling is always reported. */
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "files/yaml_internal.h"

#define DIGITS "0123456789"

enum {
    NUMBER_MAX_BYTES = 400
};

enum unit {
    UNIT_PLAIN,
    UNIT_FRACTION,
    UNIT_PERCENT
};

struct number {
    const struct lw_yaml *node;
    const char *text; /* Without spaces at the ends, underscores or a percent sign. */
    bool has_percent;
    double value;
    bool is_integer; /* Then `integer` is exact, which `value` may not be. */
    int64_t integer;
};

static bool refuse(const struct number *number, const char *cause)
{
    lw_yaml_error(number->node, "%s is '%s', %s.", lw_yaml_name(number->node),
                  lw_yaml_excerpt(number->node), cause);
    return false;
}

static const char *unsigned_part(const char *text)
{
    return text + (*text == '-' || *text == '+');
}

static bool parse_integer(struct number *number, int base)
{
    char *end;
    errno = 0;
    number->integer = strtoll(number->text, &end, base);
    number->value = (double)number->integer;
    number->is_integer = errno == 0 && *end == '\0';
    return number->is_integer;
}

/* YAML 1.1, and so Bukkit, takes an unquoted 010 for octal. */
static void apply_octal(struct number *number)
{
    const char *digits = unsigned_part(number->text);
    int64_t decimal = number->integer;
    if (number->node->quoted || number->has_percent || digits[0] != '0' ||
        !lw_text_is_made_of(digits, "01234567") || !parse_integer(number, 8) ||
        number->integer == decimal)
        return;
    lw_yaml_warn(number->node,
                 "%s is '%s', which YAML reads as octal, so as %" PRId64 ". For %" PRId64
                 ", remove the leading zero.",
                 lw_yaml_name(number->node), number->text, number->integer, decimal);
}

static bool explain_not_a_number(const struct number *number)
{
    const char *digits = unsigned_part(number->text);
    if (strchr(digits, ',') != NULL && lw_text_is_made_of(digits, DIGITS ",. "))
        return refuse(number, "and a comma may mark decimals or thousands. Write decimals with a "
                              "point (0.5), and thousands with no separator (1000)");
    if (strpbrk(digits, DIGITS) != NULL &&
        lw_text_is_made_of(digits, DIGITS ". '\xC2\xA0\xE2\x80\xAF"))
        return refuse(number, "which is not a number. Write thousands with no separator");
    return refuse(number, "which is not a number");
}

static bool parse(struct number *number)
{
    const char *digits = unsigned_part(number->text);
    if (lw_text_starts_with(digits, "0x") && lw_text_is_made_of(digits + 2, DIGITS "abcdefABCDEF"))
        return parse_integer(number, 16) || refuse(number, "which is too large");
    if (lw_text_is_made_of(digits, DIGITS) && parse_integer(number, 10)) {
        apply_octal(number);
        return true;
    }
    char *end;
    number->value = strtod(number->text, &end);
    if (!lw_text_is_made_of(digits, DIGITS ".eE+-") || *end != '\0')
        return explain_not_a_number(number);
    return isfinite(number->value) || refuse(number, "which is too large");
}

/* False if there is no value, or if it is not a number, which is reported. */
static bool read_number(const struct lw_yaml *node, const char *path, enum unit unit,
                        struct number *number)
{
    *number = (struct number){.node = lw_yaml_scalar(node, path, "a number")};
    const char *word = lw_yaml_word(number->node, "", NULL);
    if (word == NULL)
        return false;
    if (strlen(word) > NUMBER_MAX_BYTES)
        return refuse(number, "which is not a number");

    struct lw_arena *arena = lw_yaml_arena(number->node);
    char *text = lw_text_copy(arena, word);
    size_t size = 0;
    for (const char *c = word; *c != '\0'; c++) {
        if (*c != '_' || c == word)
            text[size++] = *c;
    }
    number->has_percent = text[size - 1] == '%';
    text[size - number->has_percent] = '\0';
    number->text = lw_yaml_trim(arena, text);
    if (!parse(number))
        return false;
    if (number->has_percent && unit == UNIT_PLAIN)
        return refuse(number, "but it takes a plain number, with no percent sign");
    return true;
}

static bool refuse_range(const struct number *number, bool too_small, const char *bound)
{
    return refuse(number, lw_text_format(lw_yaml_arena(number->node), "but it must be at %s %s",
                                         too_small ? "least" : "most", bound));
}

static bool in_range(const struct number *number, double min, double max)
{
    if (number->value >= min && number->value <= max)
        return true;
    bool too_small = number->value < min;
    return refuse_range(
        number, too_small,
        lw_text_format(lw_yaml_arena(number->node), "%.15g", too_small ? min : max));
}

double lw_yaml_number(const struct lw_yaml *node, const char *path, double fallback, double min,
                      double max)
{
    struct number number;
    bool ok = read_number(node, path, UNIT_PLAIN, &number) && in_range(&number, min, max);
    return ok ? number.value : fallback;
}

double lw_yaml_percent(const struct lw_yaml *node, const char *path, double fallback)
{
    struct number number;
    bool ok = read_number(node, path, UNIT_PERCENT, &number) && in_range(&number, 0, 100);
    return ok ? number.value : fallback;
}

double lw_yaml_fraction(const struct lw_yaml *node, const char *path, double fallback)
{
    struct number number;
    if (!read_number(node, path, UNIT_FRACTION, &number))
        return fallback;
    if (number.has_percent || (number.value > 1 && number.value <= 100)) {
        refuse(&number, lw_text_format(lw_yaml_arena(number.node),
                                       "but it is a fraction from 0 to 1, not a percentage. For "
                                       "%g%%, write %g",
                                       number.value, number.value / 100));
        return fallback;
    }
    return in_range(&number, 0, 1) ? number.value : fallback;
}

/* "1.000" is one to some and a thousand to others. */
static bool looks_like_thousands(const char *text)
{
    const char *digits = unsigned_part(text);
    size_t whole = strspn(digits, DIGITS);
    return whole >= 1 && whole <= 3 && digits[0] != '0' && digits[whole] == '.' &&
           strlen(digits + whole + 1) == 3 && lw_text_is_made_of(digits + whole + 1, DIGITS);
}

static bool make_whole(struct number *number)
{
    if (number->is_integer)
        return true;
    if (looks_like_thousands(number->text))
        return refuse(number, "and the point may mark decimals or thousands. Write a whole number "
                              "with no separator");
    if (!(fabs(number->value) < 0x1p63))
        return refuse(number, "which is too large");
    number->integer = (int64_t)number->value;
    if ((double)number->integer == number->value)
        return true;
    if (!lw_yaml_is_lenient(number->node))
        return refuse(number, "but it must be a whole number");
    refuse(number, "but it must be a whole number, so its decimals are dropped");
    return true;
}

int64_t lw_yaml_int(const struct lw_yaml *node, const char *path, int64_t fallback, int64_t min,
                    int64_t max)
{
    struct number number;
    if (!read_number(node, path, UNIT_PLAIN, &number) || !make_whole(&number))
        return fallback;
    if (number.integer >= min && number.integer <= max)
        return number.integer;
    bool too_small = number.integer < min;
    refuse_range(&number, too_small,
                 lw_text_format(lw_yaml_arena(number.node), "%" PRId64, too_small ? min : max));
    return fallback;
}

uint32_t lw_yaml_u32(const struct lw_yaml *node, const char *path, uint32_t fallback, uint32_t min,
                     uint32_t max)
{
    return (uint32_t)lw_yaml_int(node, path, fallback, min, max);
}

/* Figures and names as people read them. */
#include "cli/show/words.h"

#include <ctype.h>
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

static size_t hex_colour_size(const char *text)
{
    return text[0] == '#' && strspn(text + 1, "0123456789abcdefABCDEF") >= 6 ? 7 : 0;
}

/* Only the tags that style text, so that a name such as "<Admin> sword" keeps its brackets. */
static size_t tag_size(const char *text)
{
    static const char names[] =
        " black dark_blue dark_green dark_aqua dark_red dark_purple gold gray grey dark_gray"
        " dark_grey blue green aqua red light_purple yellow white color colour c g gradient"
        " rainbow r reset bold b italic i em underlined u strikethrough st obfuscated obf ";
    const char *name = text + 1 + strspn(text + 1, "/!");
    size_t size = strcspn(name, "<>");
    size_t name_size = strcspn(name, ":<>");
    char padded[24] = " ";
    if (name[size] != '>' || name_size == 0 || name_size + 3 > sizeof(padded))
        return 0;
    for (size_t i = 0; i < name_size; i++)
        padded[i + 1] = (char)tolower((unsigned char)name[i]);
    padded[name_size + 1] = ' ';
    bool known = strstr(names, padded) != NULL || hex_colour_size(name) == name_size;
    return known ? (size_t)(name - text) + size + 1 : 0;
}

static size_t code_size(const char *text)
{
    if (text[0] == '<')
        return tag_size(text);
    size_t mark = text[0] == '&' ? 1 : lw_text_starts_with(text, "§") ? 2 : 0;
    if (mark == 0 || text[mark] == '\0')
        return 0;
    if (hex_colour_size(text + mark) != 0)
        return mark + hex_colour_size(text + mark);
    return strchr("0123456789abcdefklmnorx", tolower((unsigned char)text[mark])) ? mark + 1 : 0;
}

const char *words_plain(struct lw_arena *arena, const char *text)
{
    char *plain = LW_ALLOC(arena, char, strlen(text) + 1);
    for (size_t used = 0; *text != '\0';) {
        size_t skipped = code_size(text);
        if (skipped == 0)
            plain[used++] = *text++;
        text += skipped;
    }
    return lw_text_trim(arena, plain);
}

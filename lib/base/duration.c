/* Parses and formats lengths of time. */
#include "base/duration.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

#include "base/checked.h"
#include "base/zone.h"

enum {
    DIGITS_MAX = 8
};

static const struct {
    const char *names[3]; /* The last two may take an "s". */
    int64_t ms;
} units[] = {
    {{"w", "wk", "week"}, 7 * LW_DAY_MS}, {{"d", "day", "day"}, LW_DAY_MS},
    {{"h", "hr", "hour"}, LW_HOUR_MS},    {{"m", "min", "minute"}, LW_MINUTE_MS},
    {{"s", "sec", "second"}, 1000},
};

static int64_t unit_ms(const char *word, size_t length)
{
    length -= length > 2 && tolower((unsigned char)word[length - 1]) == 's';
    for (size_t i = 0; i < LW_COUNT(units); i++)
        for (size_t j = 0; j < LW_COUNT(units[i].names); j++)
            if (strlen(units[i].names[j]) == length &&
                strncasecmp(units[i].names[j], word, length) == 0)
                return units[i].ms;
    return 0;
}

bool lw_duration_parse(const char *text, int64_t *ms)
{
    *ms = 0;
    text += strspn(text, " ");
    do {
        size_t digits = strspn(text, "0123456789"), letters = 0;
        const char *word = text + digits + strspn(text + digits, " ");
        while (isalpha((unsigned char)word[letters]))
            letters++;
        int64_t unit = unit_ms(word, letters);
        if (digits == 0 || digits > DIGITS_MAX || unit == 0)
            return false;
        *ms = lw_saturating_add(*ms, strtoll(text, NULL, 10) * unit);
        text = word + letters + strspn(word + letters, " ,");
    } while (*text != '\0');
    return true;
}

char *lw_duration_text(struct lw_arena *arena, int64_t ms)
{
    ms = lw_saturating_add(LW_MAX(ms, 0), 999) / 1000 * 1000;
    size_t i = 1;
    while (i + 1 < LW_COUNT(units) && ms < units[i].ms)
        i++;
    char *text = lw_text_format(arena, "%" PRId64 "%s", ms / units[i].ms, units[i].names[0]);
    return i + 1 == LW_COUNT(units)
               ? text
               : lw_text_format(arena, "%s %" PRId64 "%s", text, ms % units[i].ms / units[i + 1].ms,
                                units[i + 1].names[0]);
}

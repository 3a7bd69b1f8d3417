/* Moments as people write and read them. */
#include "base/times.h"

#include <ctype.h>
#include <stdlib.h>
#include <time.h>

#include "base/checked.h"

#define MINUTE_MS INT64_C(60000)
#define DAY_MS (24 * 60 * MINUTE_MS)
#define YEAR_9999_END_MS INT64_C(253402300799999)

static int64_t clamped(int64_t ms)
{
    return LW_MIN(LW_MAX(ms, 0), YEAR_9999_END_MS);
}

const char *times_format(struct lw_arena *arena, const char *format, int64_t ms)
{
    time_t seconds = clamped(ms) / 1000;
    struct tm parts;
    char text[64];
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    size_t size = strftime(text, sizeof(text), format, gmtime_r(&seconds, &parts));
#pragma GCC diagnostic pop
    return lw_arena_copy(arena, text, size);
}

const char *times_iso(struct lw_arena *arena, int64_t ms)
{
    return lw_text_format(arena, "%s.%03dZ", times_format(arena, "%Y-%m-%dT%H:%M:%S", ms),
                          (int)(clamped(ms) % 1000));
}

static bool parse_age(const char *text, int64_t now_ms, int64_t *ms)
{
    static const char units[] = "smhdw";
    static const int64_t unit_ms[] = {1000, MINUTE_MS, 60 * MINUTE_MS, DAY_MS, 7 * DAY_MS};
    size_t digits = strspn(text, "0123456789");
    if (digits == 0 || digits > 7 || strlen(text) != digits + 1 || !strchr(units, text[digits]))
        return false;
    *ms = now_ms - strtoll(text, NULL, 10) * unit_ms[strchr(units, text[digits]) - units];
    return true;
}

/* ":30", ":30.25" or nothing. */
static const char *parse_seconds(const char *text, struct tm *parts, int64_t *fraction_ms)
{
    if (*text != ':')
        return text;
    text = strptime(text, ":%S", parts);
    if (text == NULL || *text != '.')
        return text;
    for (int64_t place = 100; isdigit((unsigned char)*++text); place /= 10)
        *fraction_ms += (*text - '0') * place;
    return text;
}

bool times_parse(const char *text, int64_t now_ms, bool ends, int64_t *ms)
{
    if (parse_age(text, now_ms, ms))
        return true;
    struct tm parts = {0};
    /* strptime would read 01-02-03 as a day in the year 1. */
    const char *rest = strspn(text, "0123456789") == 4 ? strptime(text, "%Y-%m-%d", &parts) : NULL;
    int64_t extra_ms = rest != NULL && *rest == '\0' && ends ? DAY_MS : 0;
    if (rest != NULL && (*rest == 'T' || *rest == ' ')) {
        rest = strptime(rest + 1, "%H:%M", &parts);
        rest = rest != NULL ? parse_seconds(rest, &parts, &extra_ms) : NULL;
        rest = rest != NULL && *rest != '\0' ? strptime(rest, "%z", &parts) : rest;
    }
    if (rest == NULL || *rest != '\0')
        return false;
    int day = parts.tm_mday;
    int64_t offset_s = parts.tm_gmtoff;
    *ms = (timegm(&parts) - offset_s) * 1000 + extra_ms;
    return parts.tm_mday == day; /* timegm moves 30 February into March. */
}

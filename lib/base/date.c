/* Dates and times of day, on strptime. */
#include "base/date.h"

#include <ctype.h>
#include <time.h>

#include "base/message.h"

enum {
    TEXT_MAX_BYTES = 100,
    YEAR_MIN = 1970 - 1900, /* As struct tm counts. This also refuses a year of two digits. */
};

/* Where several match, the first wins. A space matches any amount of white space, or none. */
static const char *const DAY_FORMATS[] = {
    "%Y-%m-%d",  "%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%d %B %Y",
    "%d. %B %Y", "%d-%B-%Y", "%B %d %Y", "%Y %B %d", "%Y%m%d",
};
static const char *const DAY_FIRST_FORMATS[] = {"%d/%m/%Y", "%d-%m-%Y"};
static const char *const MONTH_FIRST_FORMATS[] = {"%m/%d/%Y", "%m-%d-%Y"};
static const char *const TIME_FORMATS[] = {
    "%I:%M:%S %p", "%I:%M %p", "%I.%M %p", "%I %p", "%H:%M:%S", "%H:%M",
    "%H.%M",       "%Hh%M",    "%Hh",      "%HH%M", "%HH",
};

/* A match may not end inside a number or a word: "12:00 America/Lima" has no "am". */
static const char *match(const char *text, const char *format, struct tm *parts)
{
    *parts = (struct tm){0};
    const char *rest = strptime(text, format, parts);
    if (rest == NULL || isdigit((unsigned char)rest[0]))
        return NULL;
    return isalpha((unsigned char)rest[-1]) && isalpha((unsigned char)rest[0]) ? NULL : rest;
}

static const char *after_word(const char *text, const char *word)
{
    return strncasecmp(text, word, strlen(word)) == 0 ? text + strlen(word) : NULL;
}

const char *lw_date_read_time(const char *text, int64_t *since_midnight_ms)
{
    static const struct {
        const char *word;
        int64_t hours;
    } NAMED[] = {{"24:00:00", 24}, {"24:00", 24}, {"noon", 12}, {"midnight", 0}};
    const char *rest = NULL;
    text += strspn(text, " ");
    for (size_t i = 0; i < LW_COUNT(NAMED); i++) {
        *since_midnight_ms = NAMED[i].hours * LW_HOUR_MS;
        if ((rest = after_word(text, NAMED[i].word)) != NULL)
            return rest;
    }
    struct tm parts;
    for (size_t i = 0; i < LW_COUNT(TIME_FORMATS) && rest == NULL; i++)
        rest = match(text, TIME_FORMATS[i], &parts);
    if (rest == NULL)
        return NULL;
    *since_midnight_ms = ((parts.tm_hour * 60 + parts.tm_min) * 60 + parts.tm_sec) * INT64_C(1000);
    if (rest[0] == '.' && isdigit((unsigned char)rest[1]))
        for (int64_t place = 100; isdigit((unsigned char)*++rest); place /= 10)
            *since_midnight_ms += (*rest - '0') * place;
    return rest;
}

/* Returns what follows the day, or NULL if no format gives a day that exists. */
static const char *read_day(const char *text, const char *const *formats, size_t count,
                            int64_t *local_ms)
{
    for (size_t i = 0; i < count; i++) {
        struct tm parts;
        const char *rest = match(text, formats[i], &parts);
        int day = parts.tm_mday;
        if (rest == NULL || parts.tm_year < YEAR_MIN)
            continue;
        *local_ms = timegm(&parts) * INT64_C(1000);
        return parts.tm_mday == day ? rest : NULL; /* timegm moves 30 February into March. */
    }
    return NULL;
}

char *lw_date_plain_text(struct lw_arena *arena, const char *text)
{
    static const struct lw_token SIGNS[] = {
        {"\u00a0", " "}, {"\u202f", " "}, {"\u2009", " "}, {"\t", " "},    {"\u2011", "-"},
        {"\u2013", "-"}, {"\u2014", "-"}, {"\u2212", "-"}, {"a.m.", "am"}, {"p.m.", "pm"},
    };
    return lw_text_trim(arena, lw_text_fill(arena, text, SIGNS, LW_COUNT(SIGNS)));
}

/* Blanks what carries no meaning: commas, brackets, and the "st" of "1st". */
static char *tidied(struct lw_arena *arena, const char *text)
{
    static const char *const ORDINALS[] = {"st", "nd", "rd", "th"};
    char *copy = lw_date_plain_text(arena, text);
    for (char *at = copy; *at != '\0'; at++) {
        if (strchr(",[]()", *at) != NULL)
            *at = ' ';
        for (size_t i = 0; isdigit((unsigned char)*at) && i < LW_COUNT(ORDINALS); i++)
            if (after_word(at + 1, ORDINALS[i]) != NULL)
                at[1] = at[2] = ' ';
    }
    return lw_text_trim(arena, copy);
}

/* Sets *rest to what follows the day, or leaves it NULL. Returns false if the day is ambiguous. */
static bool read_any_day(const char *text, int64_t *local_ms, const char **rest)
{
    *rest = read_day(text, DAY_FORMATS, LW_COUNT(DAY_FORMATS), local_ms);
    if (*rest != NULL)
        return true;
    int64_t other_ms = 0;
    *rest = read_day(text, DAY_FIRST_FORMATS, LW_COUNT(DAY_FIRST_FORMATS), local_ms);
    const char *other =
        read_day(text, MONTH_FIRST_FORMATS, LW_COUNT(MONTH_FIRST_FORMATS), &other_ms);
    if (*rest != NULL)
        return other == NULL || other_ms == *local_ms;
    *rest = other;
    *local_ms = other_ms;
    return true;
}

static const char *read_text(struct lw_arena *arena, const char *text, const struct lw_zone *zone,
                             struct lw_date *date)
{
    static const char *const NO_DATE =
        "Write a date such as 2027-03-01T18:00Z or 2027-03-01 18:00.";
    struct tm named;
    const char *after_weekday = match(text, "%A", &named);
    int64_t day_ms = 0, time_ms = 0;
    const char *rest;
    if (!read_any_day(after_weekday != NULL ? after_weekday : text, &day_ms, &rest))
        return "It could be day/month or month/day. Write the year first, as in 2027-03-01.";
    if (rest == NULL)
        return NO_DATE;
    if (after_weekday != NULL && (day_ms / LW_DAY_MS + 4) % 7 != named.tm_wday)
        return "That date falls on another day of the week.";

    rest += strspn(rest, " ");
    const char *time = after_word(rest, "at ") != NULL ? rest + 3 : rest + strspn(rest, "Tt");
    const char *after_time = lw_date_read_time(time, &time_ms);
    const char *zone_name = lw_text_trim(arena, after_time != NULL ? after_time : rest);
    date->has_zone = zone_name[0] != '\0';
    if (date->has_zone && !isalpha((unsigned char)zone_name[0]) &&
        (after_time == NULL || strchr("+-", zone_name[0]) == NULL))
        return NO_DATE;
    const char *fault = date->has_zone ? lw_zone_find(arena, zone_name, &zone) : NULL;
    date->utc_ms = lw_zone_utc_ms(zone, day_ms + (after_time != NULL ? time_ms : 0));
    date->end_ms = after_time != NULL ? date->utc_ms : lw_zone_utc_ms(zone, day_ms + LW_DAY_MS);
    return fault;
}

const char *lw_date_parse(struct lw_arena *arena, const char *text, const struct lw_zone *zone,
                          struct lw_date *date)
{
    *date = (struct lw_date){0};
    const char *fault = strlen(text) > TEXT_MAX_BYTES
                            ? "It is too long."
                            : read_text(arena, tidied(arena, text), zone, date);
    return fault == NULL ? NULL
                         : lw_text_format(arena, "Cannot read the date '%s'. %s",
                                          lw_text_clip(arena, text, TEXT_MAX_BYTES), fault);
}

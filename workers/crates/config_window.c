/* Reads when a crate or a reward is available. */
#include <ctype.h>
#include <stdlib.h>
#include <time.h>

#include "base/checked.h"
#include "base/message.h"
#include "files/yaml_dates.h"
#include "workers/crates/window.h"

enum {
    WEEKLY_ENTRIES_MAX = 32,
    SPANS_MAX = 56, /* Eight a day. All of them fit in one fact of an audit event. */
    ENTRY_MAX_BYTES = 200,
};

struct spans {
    struct lw_arena *arena;
    struct weekly_span *items;
    size_t count;
};

/* Each of these readers moves *text past what it finds, and leaves it alone if it finds nothing. */

static bool take_word(const char **text, const char *word)
{
    const char *at = *text + strspn(*text, " ");
    size_t size = strlen(word);
    if (strncasecmp(at, word, size) != 0 ||
        (isalpha((unsigned char)word[0]) && isalpha((unsigned char)at[size])))
        return false;
    *text = at + size;
    return true;
}

static bool take_dash(const char **text)
{
    return take_word(text, "-") || take_word(text, "to") || take_word(text, "until");
}

/* Monday is 0. "Tues" and "Saturdays" count too. */
static bool take_day(const char **text, int *day)
{
    struct tm parts = {0};
    const char *rest = strptime(*text, " %A", &parts);
    if (rest == NULL)
        return false;
    if (!take_word(&rest, "s") && !take_word(&rest, "rs") && isalpha((unsigned char)*rest))
        return false;
    *day = (parts.tm_wday + 6) % 7;
    *text = rest;
    return true;
}

static bool take_time(const char **text, int64_t *ms)
{
    const char *rest = lw_date_read_time(*text, ms);
    *text = rest != NULL ? rest : *text;
    return rest != NULL;
}

/* "Sat", "Mon-Fri", "Sat, Sun", "weekends" or "daily", as one bit for each day. 0 for none. */
static unsigned take_days(const char **text)
{
    static const struct {
        const char *word;
        unsigned days;
    } NAMED[] = {{"daily", 0x7f},
                 {"every day", 0x7f},
                 {"weekdays", 0x1f},
                 {"weekends", 0x60},
                 {"weekend", 0x60}};
    unsigned days = 0, before;
    do {
        before = days;
        for (size_t i = 0; i < LW_COUNT(NAMED); i++)
            days |= take_word(text, NAMED[i].word) ? NAMED[i].days : 0;
        int day, last;
        if (!take_day(text, &day))
            continue;
        const char *rest = *text;
        if (take_dash(&rest) && take_day(&rest, &last))
            for (*text = rest; day != last; day = (day + 1) % 7)
                days |= 1U << day;
        days |= 1U << day;
    } while (days != before && (take_word(text, ",") || take_word(text, "and") || **text == ' '));
    return days;
}

static void add_span(struct spans *spans, int64_t start_ms, int64_t length_ms)
{
    start_ms %= WEEK_MS;
    LW_APPEND(spans->arena, spans->items, spans->count, {start_ms, start_ms + length_ms});
}

/* "Fri 18:00 - Sun 22:00" */
static bool read_long_span(const char *text, struct spans *spans)
{
    int first, last;
    int64_t from_ms, to_ms;
    if (!take_day(&text, &first) || !take_time(&text, &from_ms) || !take_dash(&text) ||
        !take_day(&text, &last) || !take_time(&text, &to_ms) || text[0] != '\0')
        return false;
    from_ms += first * LW_DAY_MS;
    int64_t length_ms = last * LW_DAY_MS + to_ms - from_ms;
    add_span(spans, from_ms, length_ms > 0 ? length_ms : LW_MAX(length_ms + WEEK_MS, 1));
    return true;
}

/* "Sat-Sun", "Mon-Fri 18:00-20:00" or "22:00-02:00". Hours that pass midnight end the next day. */
static bool read_daily_spans(const char *text, struct spans *spans)
{
    unsigned days = take_days(&text);
    int64_t from_ms = 0, to_ms = LW_DAY_MS;
    take_word(&text, "from");
    bool has_hours = text[0] != '\0';
    if (has_hours ? !take_time(&text, &from_ms) || !take_dash(&text) || !take_time(&text, &to_ms) ||
                        text[0] != '\0'
                  : days == 0)
        return false;
    int64_t length_ms = to_ms > from_ms ? to_ms - from_ms : LW_MAX(to_ms + LW_DAY_MS - from_ms, 1);
    for (int day = 0; day < 7; day++)
        if (days == 0 || (days >> day & 1) != 0)
            add_span(spans, day * LW_DAY_MS + from_ms, length_ms);
    return true;
}

/* An entry is a text, or a map of `days`, `from` and `to` that says the same. */
static const char *entry_text(struct lw_arena *arena, const struct lw_yaml *entry)
{
    if (entry->kind != LW_YAML_MAP)
        return lw_yaml_word(entry, "", "");
    struct lw_texts days = lw_yaml_texts(entry, "days");
    const char *text = lw_text_format(
        arena, "%s %s - %s", lw_text_join(arena, (const char *const *)days.items, days.count, ","),
        lw_yaml_word(entry, "from", "00:00"), lw_yaml_word(entry, "to", "24:00"));
    lw_yaml_refuse_unknown(entry, "");
    return text;
}

static void read_entry(const struct lw_yaml *entry, struct spans *spans)
{
    const char *text = lw_date_plain_text(spans->arena, entry_text(spans->arena, entry));
    if (strlen(text) > ENTRY_MAX_BYTES ||
        (!read_long_span(text, spans) && !read_daily_spans(text, spans)))
        lw_yaml_error(entry, "Write weekly hours as 'Sat-Sun', 'Mon-Fri 18:00-20:00' or "
                             "'Fri 18:00 - Sun 22:00', and their zone in 'timeZone'.");
}

static int by_start(const void *a, const void *b)
{
    int64_t left = ((const struct weekly_span *)a)->start_ms;
    int64_t right = ((const struct weekly_span *)b)->start_ms;
    return (left > right) - (left < right);
}

/* Joins spans that touch, across Sunday night too. Spans that cover the whole week leave none. */
static void join(struct spans *spans)
{
    qsort(spans->items, spans->count, sizeof *spans->items, by_start);
    struct weekly_span *last = spans->items;
    for (size_t i = 1; i < spans->count; i++) {
        if (spans->items[i].start_ms <= last->end_ms)
            last->end_ms = LW_MAX(last->end_ms, spans->items[i].end_ms);
        else
            *++last = spans->items[i];
    }
    for (; spans->items < last && spans->items->start_ms + WEEK_MS <= last->end_ms; spans->items++)
        last->end_ms = LW_MAX(last->end_ms, spans->items->end_ms + WEEK_MS);
    spans->count = last->end_ms - last->start_ms < WEEK_MS ? (size_t)(last - spans->items) + 1 : 0;
}

static struct spans read_weekly(const struct lw_yaml *weekly)
{
    struct spans spans = {.arena = lw_yaml_arena(weekly)};
    if (weekly->kind != LW_YAML_LIST)
        read_entry(weekly, &spans);
    else if (weekly->count < 1 || weekly->count > WEEKLY_ENTRIES_MAX)
        lw_yaml_error(weekly, "'weekly' must have 1 to %d entries.", WEEKLY_ENTRIES_MAX);
    else
        LW_YAML_EACH (entry, weekly)
            read_entry(entry, &spans);
    if (spans.count > 0)
        join(&spans);
    if (spans.count > SPANS_MAX)
        lw_yaml_error(weekly, "'weekly' may open at most %d times a week.", SPANS_MAX);
    return spans;
}

static void warn_of_utc(const struct lw_yaml *value, const struct lw_yaml *root)
{
    if (lw_yaml_get(root, "timeZone") == NULL)
        lw_yaml_warn(value, "'%s' names no time zone, so it is in UTC. Set the crate's 'timeZone'.",
                     value->key);
}

/* A closing date with no time includes that whole day. 0 if there is no date. */
static int64_t read_limit(const struct lw_yaml *node, const struct lw_yaml *root, const char *key,
                          const struct lw_zone *zone, bool closes)
{
    struct lw_date date;
    if (!lw_yaml_date(node, key, zone, &date))
        return 0;
    if (!date.has_zone)
        warn_of_utc(lw_yaml_at(node, key), root);
    return LW_MAX(closes ? date.end_ms : date.utc_ms, 1);
}

struct crate_window crate_read_window(const struct lw_yaml *node, const struct lw_yaml *root,
                                      const struct lw_zone *zone)
{
    struct crate_window window = {.zone = zone};
    window.opens_at_ms = read_limit(node, root, "opensAt", zone, false);
    window.closes_at_ms = read_limit(node, root, "closesAt", zone, true);
    if (window.closes_at_ms != 0 && window.closes_at_ms <= window.opens_at_ms)
        lw_yaml_error(lw_yaml_at(node, "closesAt"), "'closesAt' must be after 'opensAt'.");
    const struct lw_yaml *weekly = lw_yaml_get(node, "weekly");
    if (weekly != NULL) {
        struct spans spans = read_weekly(weekly);
        window.spans = spans.items;
        window.span_count = spans.count;
        warn_of_utc(weekly, root);
    }
    return window;
}

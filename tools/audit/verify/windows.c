/*
 * A crate was opened, and a reward drawn, only inside its window. Each fact "window" has the terms:
 *
 *     <judged at> <opens at> <closes at> <zone> <start-end,... or -> <what it is for>
 *
 * Times are milliseconds since 1970, with 0 for none, and a judged time of 0 is the event's own.
 * Spans are seconds since Monday 00:00. The rules convert spans to UTC, whereas this check
 * converts the judged time to local time.
 */
#include <stdlib.h>

#include "base/checked.h"
#include "base/zone.h"
#include "tools/audit/verify/checks.h"

enum {
    JUDGED_AT,
    OPENS_AT,
    CLOSES_AT,
    ZONE,
    SPANS,
    OWNER,
    WEEK_SECONDS = 7 * 24 * 60 * 60,
    THURSDAY_SECONDS = 3 * 24 * 60 * 60, /* 1970 began on a Thursday. */
};

static bool is_in_a_span(const char *spans, int64_t local_ms)
{
    int64_t second = (local_ms / 1000 + THURSDAY_SECONDS) % WEEK_SECONDS;
    for (char *at = (char *)spans;; at++) {
        int64_t start = strtoll(at, &at, 10);
        int64_t end = *at == '-' ? strtoll(at + 1, &at, 10) : 0;
        if ((second >= start && second < end) || second + WEEK_SECONDS < end)
            return true;
        if (*at != ',')
            return false;
    }
}

/* Returns false if this machine does not know the zone. */
static bool find_zone(struct lw_verifier *verifier, const char *name, const struct lw_zone **zone)
{
    *zone = lw_map_get(&verifier->zones, name);
    if (*zone != NULL)
        return true;
    bool found = lw_zone_find(&verifier->scratch, name, zone) == NULL;
    if (*zone != NULL)
        lw_map_put(&verifier->arena, &verifier->zones, name, *zone);
    return found;
}

static bool is_in_weekly_hours(struct lw_verifier *verifier, char *const *terms, int64_t at_ms)
{
    const struct lw_zone *zone;
    if (lw_text_equal(terms[SPANS], "-"))
        return true;
    if (!find_zone(verifier, terms[ZONE], &zone)) {
        verifier->windows_without_zone++;
        return true;
    }
    /* A span that has begun stays open when the clocks go back to before its start. */
    int64_t lately_ms = LW_MAX(at_ms, 2 * LW_HOUR_MS) - 2 * LW_HOUR_MS;
    int64_t unchanged_ms = lw_saturating_add(lw_zone_local_ms(zone, lately_ms), 2 * LW_HOUR_MS);
    int64_t local_ms = lw_zone_local_ms(zone, at_ms);
    return is_in_a_span(terms[SPANS], local_ms) ||
           (unchanged_ms > local_ms && is_in_a_span(terms[SPANS], unchanged_ms));
}

static void check_window(struct lw_verifier *verifier, const char *text)
{
    size_t count;
    char **terms = lw_text_split(&verifier->scratch, text, ' ', &count);
    if (count <= OWNER) {
        violate(verifier, "window", "The fact 'window' is malformed.");
        return;
    }
    int64_t at_ms = strtoll(terms[JUDGED_AT], NULL, 10);
    int64_t closes_at_ms = strtoll(terms[CLOSES_AT], NULL, 10);
    at_ms = at_ms != 0 ? at_ms : verifier->event->decided_at_ms;
    if (at_ms < strtoll(terms[OPENS_AT], NULL, 10) ||
        (closes_at_ms != 0 && at_ms >= closes_at_ms) || !is_in_weekly_hours(verifier, terms, at_ms))
        violate(verifier, "window", "The %s is closed at %s.",
                lw_text_join(&verifier->scratch, (const char *const *)terms + OWNER, count - OWNER,
                             " "),
                lw_zone_format(&verifier->scratch, NULL, at_ms));
}

void check_windows(struct lw_verifier *verifier)
{
    const AuditEvent *event = verifier->event;
    if (event->refusal != NULL || !lw_text_equal(event->worker, "crates"))
        return;
    for (size_t i = 0; i < event->n_facts; i++)
        if (lw_text_equal(event->facts[i]->name, "window"))
            check_window(verifier, event->facts[i]->value);
}

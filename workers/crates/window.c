/* Whether a window is open, and how it is put in words. */
#include "workers/crates/window.h"

#include <inttypes.h>

#include "base/checked.h"
#include "base/message.h"

#define FIRST_MONDAY_MS (4 * LW_DAY_MS)

struct period {
    int64_t start_ms;
    int64_t end_ms;
};

/* The weekly span, in UTC, that holds the moment or else comes next. */
static struct period next_span(const struct crate_window *window, int64_t from_ms)
{
    int64_t local_ms = lw_zone_local_ms(window->zone, from_ms);
    int64_t monday_ms = local_ms - (local_ms - FIRST_MONDAY_MS) % WEEK_MS;
    for (int64_t week_ms = monday_ms - WEEK_MS;; week_ms += WEEK_MS) {
        for (size_t i = 0; i < window->span_count; i++) {
            const struct weekly_span *span = &window->spans[i];
            if (week_ms + span->end_ms < local_ms)
                continue;
            struct period period = {lw_zone_utc_ms(window->zone, week_ms + span->start_ms),
                                    lw_zone_utc_ms(window->zone, week_ms + span->end_ms)};
            /* A span is empty in the week in which the clocks skip all of it. */
            if (period.end_ms > LW_MAX(from_ms, period.start_ms))
                return period;
        }
    }
}

struct window_state crate_window_at(const struct crate_window *window, int64_t now_ms)
{
    struct period open = {LW_MAX(now_ms, window->opens_at_ms),
                          window->closes_at_ms != 0 ? window->closes_at_ms : INT64_MAX};
    if (window->span_count > 0 && open.start_ms < open.end_ms) {
        struct period span = next_span(window, open.start_ms);
        open =
            (struct period){LW_MAX(open.start_ms, span.start_ms), LW_MIN(open.end_ms, span.end_ms)};
    }
    if (open.start_ms >= open.end_ms)
        return (struct window_state){.closed = true};
    if (open.start_ms > now_ms)
        return (struct window_state){.closed = true, .opens_at_ms = open.start_ms};
    return (struct window_state){.closes_at_ms = open.end_ms != INT64_MAX ? open.end_ms : 0};
}

static const char *weekly_time(struct lw_arena *arena, int64_t ms)
{
    static const char *const DAYS[] = {"Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"};
    return lw_text_format(arena, "%s %02d:%02d", DAYS[ms / LW_DAY_MS % 7],
                          (int)(ms / LW_HOUR_MS % 24), (int)(ms / LW_MINUTE_MS % 60));
}

const char *crate_window_describe(struct lw_arena *arena, const struct crate_window *window)
{
    const struct lw_zone *zone = window->zone;
    const char **parts = NULL;
    size_t count = 0;
    if (window->opens_at_ms != 0)
        LW_APPEND(
            arena, parts, count,
            lw_text_format(arena, "from %s", lw_zone_format(arena, zone, window->opens_at_ms)));
    if (window->closes_at_ms != 0)
        LW_APPEND(
            arena, parts, count,
            lw_text_format(arena, "until %s", lw_zone_format(arena, zone, window->closes_at_ms)));
    for (size_t i = 0; i < window->span_count; i++)
        LW_APPEND(arena, parts, count,
                  lw_text_format(arena, "%s to %s %s",
                                 weekly_time(arena, window->spans[i].start_ms),
                                 weekly_time(arena, window->spans[i].end_ms), lw_zone_name(zone)));
    return lw_text_join(arena, parts, count, ", ");
}

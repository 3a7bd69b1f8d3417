/* When a crate or a reward is available: between two dates, and in weekly hours of a time zone. */
#pragma once

#include "base/zone.h"
#include "files/yaml.h"

#define WEEK_MS (7 * LW_DAY_MS)

/* In local time since Monday 00:00. It starts within the week, and may end in the next. */
struct weekly_span {
    int64_t start_ms;
    int64_t end_ms;
};

/* A zeroed struct is always open. */
struct crate_window {
    int64_t opens_at_ms;  /* The first moment at which it is open, or 0. */
    int64_t closes_at_ms; /* The first moment at which it is closed again, or 0. */
    const struct lw_zone *zone;
    const struct weekly_span *spans; /* In order, and none touches another. */
    size_t span_count;
};

/* As in CrateStats: only the time of the next change is set, and 0 means never. */
struct window_state {
    bool closed;
    int64_t opens_at_ms;
    int64_t closes_at_ms;
};

struct window_state crate_window_at(const struct crate_window *window, int64_t now_ms);

static inline bool crate_window_is_set(const struct crate_window *window)
{
    return window->opens_at_ms != 0 || window->closes_at_ms != 0 || window->span_count > 0;
}

/* "from 2027-03-01 18:00 UTC, Fri 18:00 to Sun 22:00 UTC". Empty if it is always open. */
const char *crate_window_describe(struct lw_arena *arena, const struct crate_window *window);

/* Reads `opensAt`, `closesAt` and `weekly` of a crate or a reward, in the `timeZone` of the file.
 */
struct crate_window crate_read_window(const struct lw_yaml *node, const struct lw_yaml *root,
                                      const struct lw_zone *zone);

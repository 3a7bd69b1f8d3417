/* Each clock is stored as its offset from the monotonic clock, which never jumps. */
#include "runtime/clock.h"

#include <stdlib.h>

#include "base/checked.h"

enum {
    /* Less than this is drift, or the time that a call takes. */
    TOLERANCE_MS = 2000,
    PROBATION_MS = 5 * 60 * 1000,
    /* The engine lets a broker take a partition's time this far past our own. */
    BROKER_ALLOWANCE_MS = 60 * 1000,
    READING_LIFE_MS = 60 * 1000,
    /* A command that took longer from its sender to the broker may be a resend. */
    TRANSIT_MAX_MS = 5000,
};

int64_t lw_clock_watch_leap(struct lw_clock_watch *watch, struct lw_moment now, int64_t reached_ms)
{
    int64_t origin_ms = now.wall_ms - now.monotonic_ms;
    if (llabs(origin_ms - watch->claimed_origin_ms) > TOLERANCE_MS) {
        watch->claimed_origin_ms = origin_ms;
        watch->claimed_at_ms = now.monotonic_ms;
    }
    int64_t leap_ms = origin_ms - watch->origin_ms;
    bool was_behind =
        leap_ms > 0 && reached_ms > now.wall_ms - leap_ms + BROKER_ALLOWANCE_MS + TOLERANCE_MS;
    if (watch->origin_ms == 0 || llabs(leap_ms) <= TOLERANCE_MS || was_behind ||
        now.monotonic_ms - watch->claimed_at_ms >= PROBATION_MS)
        watch->origin_ms = origin_ms;
    /* A broker that jumped with us would otherwise still have its allowance. */
    return origin_ms > watch->origin_ms ? origin_ms - watch->origin_ms + BROKER_ALLOWANCE_MS : 0;
}

bool lw_clock_watch_wants_tick(const struct lw_clock_watch *watch, struct lw_moment now,
                               int64_t appended_at_ms)
{
    return now.wall_ms - appended_at_ms > TOLERANCE_MS &&
           (watch->broker_origin_ms == 0 ||
            now.monotonic_ms - watch->broker_read_at_ms > READING_LIFE_MS);
}

void lw_clock_watch_tick(struct lw_clock_watch *watch, int64_t sent_ms, int64_t appended_at_ms)
{
    watch->broker_origin_ms = appended_at_ms - sent_ms;
    watch->broker_read_at_ms = sent_ms;
}

/* The last two are when the broker and we think that the command arrived. */
static void hear_sender(struct lw_clock_watch *watch, int64_t issued_at_ms, int64_t brokers_ms,
                        int64_t ours_ms)
{
    if (issued_at_ms <= 0 || issued_at_ms > INT64_MAX / 2)
        return;
    int64_t from_broker_ms = llabs(issued_at_ms - brokers_ms);
    int64_t from_us_ms = llabs(issued_at_ms - ours_ms);
    if (LW_MIN(from_broker_ms, from_us_ms) <= TRANSIT_MAX_MS)
        watch->senders = from_broker_ms < from_us_ms ? LW_SENDERS_WITH_BROKER : LW_SENDERS_WITH_US;
}

int64_t lw_clock_watch_lead(struct lw_clock_watch *watch, struct lw_moment now,
                            int64_t appended_at_ms, int64_t issued_at_ms)
{
    if (watch->broker_origin_ms == 0)
        return 0;
    watch->broker_origin_ms = LW_MAX(watch->broker_origin_ms, appended_at_ms - now.monotonic_ms);
    int64_t lead_ms = now.wall_ms - now.monotonic_ms - watch->broker_origin_ms;
    if (lead_ms <= TOLERANCE_MS)
        return 0;
    hear_sender(watch, issued_at_ms, appended_at_ms, appended_at_ms + lead_ms);
    return watch->senders == LW_SENDERS_WITH_BROKER ? lead_ms : 0;
}

int64_t lw_clock_watch_restraint(struct lw_clock_watch *watch, struct lw_moment now,
                                 int64_t appended_at_ms, int64_t issued_at_ms)
{
    if (appended_at_ms - now.wall_ms <= TOLERANCE_MS)
        return 0;
    hear_sender(watch, issued_at_ms, appended_at_ms, now.wall_ms);
    return watch->senders == LW_SENDERS_WITH_US ? BROKER_ALLOWANCE_MS : 0;
}

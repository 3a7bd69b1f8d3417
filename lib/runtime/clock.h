/*
 * How far this machine's wall clock can be trusted. The monotonic clock shows when it jumps, and a
 * tick's append time shows how far it is from the broker's.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A zeroed struct has read no clock yet. */
struct lw_clock_watch {
    int64_t origin_ms;         /* The trusted offset of the wall clock from the monotonic clock. */
    int64_t claimed_origin_ms; /* The offset as measured, stable since `claimed_at_ms`. */
    int64_t claimed_at_ms;

    int64_t broker_origin_ms; /* An upper bound on the broker's offset from the monotonic clock. */
    int64_t broker_read_at_ms;
    enum {
        LW_SENDERS_UNHEARD,
        LW_SENDERS_WITH_BROKER,
        LW_SENDERS_WITH_US
    } senders;
};

struct lw_moment {
    int64_t wall_ms;
    int64_t monotonic_ms;
};

/*
 * Returns how much to subtract from the wall clock while a forward jump is not yet trusted, or 0. A
 * jump is trusted once it has lasted, or at once if the partition's time, `reached_ms`, shows that
 * it corrected a slow clock.
 */
int64_t lw_clock_watch_leap(struct lw_clock_watch *watch, struct lw_moment now, int64_t reached_ms);

/* Whether to send a tick, to learn if a command is really old or our clock is ahead. */
bool lw_clock_watch_wants_tick(const struct lw_clock_watch *watch, struct lw_moment now,
                               int64_t appended_at_ms);
/* Records the broker's clock from a tick. `sent_ms` is on the monotonic clock. */
void lw_clock_watch_tick(struct lw_clock_watch *watch, int64_t sent_ms, int64_t appended_at_ms);

/*
 * Returns how far our wall clock is ahead. If it disagrees with the broker's, the senders' clocks
 * decide which is right. Pass 0 for `issued_at_ms` if the command has no usable time.
 */
int64_t lw_clock_watch_lead(struct lw_clock_watch *watch, struct lw_moment now,
                            int64_t appended_at_ms, int64_t issued_at_ms);

/* Returns the correction that stops a fast broker clock from moving time past ours, or 0. */
int64_t lw_clock_watch_restraint(struct lw_clock_watch *watch, struct lw_moment now,
                                 int64_t appended_at_ms, int64_t issued_at_ms);

/*
 * How far this machine's wall clock can be trusted. The monotonic clock shows when it jumps, and a
 * tick's append time shows how far it is from the broker's.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A zeroed struct has read no clock yet. */
struct lw_clock_watch {
    int64_t origin_ms; /* The wall clock less the monotonic one, as far as it is believed. */
    int64_t claimed_origin_ms; /* The same, as it has been since `claimed_at_ms`. */
    int64_t claimed_at_ms;

    int64_t broker_origin_ms; /* The most that the broker's clock is past the monotonic one. */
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
 * What to take off the wall clock while a jump forward is not yet believed, or 0. A jump is
 * believed once it has lasted, or at once if `reached_ms`, a partition's time, shows that it mended
 * a clock that was behind.
 */
int64_t lw_clock_watch_leap(struct lw_clock_watch *watch, struct lw_moment now, int64_t reached_ms);

/* Whether a tick must tell if a command that looks old has waited, or our clock is ahead. */
bool lw_clock_watch_wants_tick(const struct lw_clock_watch *watch, struct lw_moment now,
                               int64_t appended_at_ms);
/* `sent_ms` is on the monotonic clock. */
void lw_clock_watch_tick(struct lw_clock_watch *watch, int64_t sent_ms, int64_t appended_at_ms);

/*
 * How far the wall clock is ahead, for a command with those times. Where our clock and the broker's
 * differ, the senders' clocks decide which is right. `issued_at_ms` is 0 if it tells nothing.
 */
int64_t lw_clock_watch_lead(struct lw_clock_watch *watch, struct lw_moment now,
                            int64_t appended_at_ms, int64_t issued_at_ms);

/* The other way round: what keeps a broker that is ahead from moving time past our clock, or 0. */
int64_t lw_clock_watch_restraint(struct lw_clock_watch *watch, struct lw_moment now,
                                 int64_t appended_at_ms, int64_t issued_at_ms);

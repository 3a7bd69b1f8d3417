/* The machine's clocks, through POSIX. */
#include "base/clock.h"

#include <limits.h>
#include <time.h>

#include "base/assert.h"
#include "base/checked.h"

static int64_t read_us(clockid_t clock)
{
    struct timespec now;
    LW_ASSERT(clock_gettime(clock, &now) == 0);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

int64_t lw_clock_wall_ms(void)
{
    return read_us(CLOCK_REALTIME) / 1000;
}

int64_t lw_clock_monotonic_ms(void)
{
    return read_us(CLOCK_MONOTONIC) / 1000;
}

int64_t lw_clock_monotonic_us(void)
{
    return read_us(CLOCK_MONOTONIC);
}

int lw_clock_left_ms(int64_t deadline_ms)
{
    int64_t left_ms = deadline_ms - lw_clock_monotonic_ms();
    return left_ms <= 0 ? 0 : (int)LW_MIN(left_ms, INT_MAX);
}

void lw_clock_sleep_ms(int64_t duration_ms)
{
    struct timespec duration = {duration_ms / 1000, duration_ms % 1000 * 1000000};
    (void)nanosleep(&duration, NULL);
}

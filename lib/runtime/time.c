/* The real clocks, behind the runtime's seam. */
#include <sodium.h>

#include "base/clock.h"
#include "runtime/runtime.h"

static int64_t wall_ms(struct lw_time *time)
{
    (void)time;
    return lw_clock_wall_ms();
}

static int64_t monotonic_us(struct lw_time *time)
{
    (void)time;
    return lw_clock_monotonic_us();
}

static uint64_t random_word(struct lw_time *time)
{
    (void)time;
    uint64_t word;
    randombytes_buf(&word, sizeof(word));
    return word;
}

struct lw_time lw_real_time = {wall_ms, monotonic_us, random_word};

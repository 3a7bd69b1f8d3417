/* The machine's clocks. Rules never read them: their time comes from records. */
#pragma once

#include <stdint.h>

/* Milliseconds since 1970. This clock can jump forwards or backwards. */
int64_t lw_clock_wall_ms(void);

/* A clock that never goes back, for deadlines and durations. Its zero point is arbitrary. */
int64_t lw_clock_monotonic_ms(void);
int64_t lw_clock_monotonic_us(void);

/* Returns the time until a monotonic deadline, or 0 if it has passed. */
int lw_clock_left_ms(int64_t deadline_ms);

/* Returns early if a signal arrives. */
void lw_clock_sleep_ms(int64_t duration_ms);

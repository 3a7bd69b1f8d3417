/* The machine's clocks. Rules never read them: their time comes from records. */
#pragma once

#include <stdint.h>

/* Since 1970. It can jump either way. */
int64_t lw_clock_wall_ms(void);

/* Since an arbitrary moment, never going back: for deadlines and durations. */
int64_t lw_clock_monotonic_ms(void);
int64_t lw_clock_monotonic_us(void);

/* What is left until a monotonic deadline, from 0 up, as the int that libraries take. */
int lw_clock_left_ms(int64_t deadline_ms);

/* Returns early if a signal arrives. */
void lw_clock_sleep_ms(int64_t duration_ms);

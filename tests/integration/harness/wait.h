/* Waiting for a condition, and failing a test from a helper. */
#pragma once

#include "base/clock.h"
#include "base/text.h"
#include "tests/support/test.h"

enum {
    PATIENCE_MS = 90000,
    PROBE_EVERY_MS = 50,
};

/* Evaluates the condition again and again until it holds. */
#define EVENTUALLY(condition)                                                      \
    for (int64_t give_up_ms = lw_clock_monotonic_ms() + PATIENCE_MS; !(condition); \
         lw_clock_sleep_ms(PROBE_EVERY_MS))                                        \
        if (lw_clock_left_ms(give_up_ms) == 0)                                     \
    harness_fail("%s:%d: it never became so: %s", __FILE__, __LINE__, #condition)

/* Prints the end of each child's output too. */
_Noreturn void harness_fail(const char *format, ...) LW_PRINTF(1, 2);

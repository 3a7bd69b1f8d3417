/* Invariants. They stay on in release builds, and never test what a sender controls. */
#pragma once

_Noreturn void lw_assert_failed(const char *condition, const char *file, int line);

#define LW_ASSERT(condition) \
    ((condition) ? (void)0 : lw_assert_failed(#condition, __FILE__, __LINE__))

#define LW_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define LW_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

/* cmocka, with the headers that it needs first. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

/* Declares a test. Its name states the rule that it checks. */
#define TEST(name) static void name(void **state __attribute__((unused)))

/* Unlike cmocka's own assertions, this one tells the compiler that a failure does not return. */
#define require(condition)                      \
    do {                                        \
        if (!(condition)) {                     \
            fail_msg("not so: %s", #condition); \
            __builtin_unreachable();            \
        }                                       \
    } while (0)

#define assert_contains(text, part) assert_contains_at((text), (part), __FILE__, __LINE__)

static inline void assert_contains_at(const char *text, const char *part, const char *file,
                                      int line)
{
    if (text != NULL && strstr(text, part) != NULL)
        return;
    print_error("\"%s\" does not contain \"%s\"\n", text != NULL ? text : "(null)", part);
    _fail(file, line);
}

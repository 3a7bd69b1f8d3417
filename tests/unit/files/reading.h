/* One report for the test that is running, and shorthands to fill and inspect it. */
#pragma once

#include "files/loader.h"
#include "tests/support/test.h"

extern struct lw_arena arena;
extern struct lw_report report;

/* Each starts a fresh report. */
const struct lw_yaml *parse(const char *text);
const struct lw_yaml *parse_bytes(const void *data, size_t size);

/* All of them, formatted, one to a line. */
const char *lines_of(struct lw_findings findings);

#define assert_no_findings()                                \
    do {                                                    \
        assert_string_equal(lines_of(report.errors), "");   \
        assert_string_equal(lines_of(report.warnings), ""); \
    } while (0)

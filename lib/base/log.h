/* The process's log, on standard error: text on a terminal, JSON lines otherwise. Thread-safe. */
#pragma once

#include <stdio.h>

#include "base/assert.h"

enum lw_log_level {
    LW_LOG_DEBUG,
    LW_LOG_INFO,
    LW_LOG_WARNING,
    LW_LOG_ERROR,
    LW_LOG_OFF,
};

enum lw_log_format {
    LW_LOG_AUTO,
    LW_LOG_TEXT,
    LW_LOG_JSON,
};

enum {
    LW_LOG_REPEAT_MS = 30000,
};

struct lw_log_options {
    enum lw_log_level level; /* The lowest that is written. */
    enum lw_log_format format;
    const char *program; /* Copied. Names the writer in each JSON line. */
    FILE *stream;        /* Borrowed. NULL is standard error. */
};

/* The defaults are LW_LOG_INFO and LW_LOG_AUTO. Calling this also forgets every open outage. */
void lw_log_configure(const struct lw_log_options *options);

/* One line. Control characters and invalid UTF-8 are escaped, so outside text is safe to pass. */
void lw_log(enum lw_log_level level, const char *format, ...) LW_PRINTF(2, 3);

/*
 * Logs a problem that repeats, with a rate limit for each name, such as "redis". The first line is
 * written at once. After that, one line is written every LW_LOG_REPEAT_MS, with a count of those
 * skipped.
 */
void lw_log_outage(const char *name, enum lw_log_level level, const char *format, ...)
    LW_PRINTF(3, 4);

/* Writes the line only if an outage of that name is open, and closes it. */
void lw_log_recovered(const char *name, const char *format, ...) LW_PRINTF(2, 3);

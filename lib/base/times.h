/* Moments as people write and read them. All are in UTC unless they say otherwise. */
#pragma once

#include "base/text.h"

#define TIMES_FORMS \
    "2026-03-01, 2026-03-01T18:30, 2026-03-01T18:30:00-03:00, or an age: 90m, 12h, 7d"

/* "2026-03-01T18:30:00.000Z" */
const char *times_iso(struct lw_arena *arena, int64_t ms);

/* By strftime. */
const char *times_format(struct lw_arena *arena, const char *format, int64_t ms);

/* One of TIMES_FORMS. A date alone is the start of that day, or its end if `ends`. */
bool times_parse(const char *text, int64_t now_ms, bool ends, int64_t *ms);

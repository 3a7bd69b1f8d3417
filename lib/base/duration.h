/* Lengths of time, as people type and read them. */
#pragma once

#include "base/text.h"

#define LW_DURATION_FORMS "90s, 30m, 2h, 1h30m, 3d or '2 days'"

/* Reads one of LW_DURATION_FORMS, in any letter case. Returns false for any other text. */
bool lw_duration_parse(const char *text, int64_t *ms);

/* The two largest units: "2d 3h", "5m 10s", "45s". Rounded up to a second. */
char *lw_duration_text(struct lw_arena *arena, int64_t ms);

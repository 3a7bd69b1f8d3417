/* One currency's amounts by reason. Reasons are free text, so there can be any number of them. */
#pragma once

#include "tools/audit/report/timeline.h"

enum {
    /* Past this many, the smaller half counts as "others", which keeps memory bounded. */
    REASONS_MAX = 200000
};

/* Zeroed, it is empty. */
struct reasons {
    struct lw_arena arena;
    struct lw_map amounts; /* struct amounts, by reason. */
    struct amounts others;
    bool overflowed; /* If set, a reason's early, small amounts may be in `others`. */
};

void reasons_add(struct reasons *reasons, const char *reason, int64_t delta);

/* The map's entries in that arena, the largest first. */
struct lw_map_entry *reasons_ranked(struct lw_arena *arena, const struct reasons *reasons);

void reasons_deinit(struct reasons *reasons);

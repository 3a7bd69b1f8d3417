/* Amounts in and out over time, in as many bars as a chart can show, whatever the span. */
#pragma once

#include "base/checked.h"
#include "base/map.h"

enum {
    TIMELINE_BARS_MAX = 92
};

struct amounts {
    lw_sum in; /* Both are positive. */
    lw_sum out;
};

struct series {
    struct amounts bars[TIMELINE_BARS_MAX]; /* A ring: see timeline_bar. */
};

/* Zeroed, it is empty. Its bars widen as events further apart come, in any order. */
struct timeline {
    size_t level;
    int64_t first_ms; /* Both 0 while it is empty. */
    int64_t last_ms;
    struct lw_map series; /* By name. */
};

/* Extends the timeline to include that time. */
void timeline_reach(struct timeline *timeline, int64_t at_ms);
void timeline_add(struct lw_arena *arena, struct timeline *timeline, const char *name,
                  int64_t at_ms, int64_t delta);

size_t timeline_bar_count(const struct timeline *timeline);
int64_t timeline_bar_ms(const struct timeline *timeline);
const char *timeline_bar_name(const struct timeline *timeline); /* "15 minutes" */
int64_t timeline_bar_start_ms(const struct timeline *timeline, size_t bar);
struct amounts timeline_bar(const struct timeline *timeline, const struct series *series,
                            size_t bar);

void amounts_add(struct amounts *amounts, lw_sum delta);
void amounts_merge(struct amounts *amounts, struct amounts more);

/* Charts, as inline SVG that takes its colours from the page. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "tools/audit/report/timeline.h"

/* Sources rise from the axis and sinks hang from it, on one scale. Amounts are divided by `unit`.
 */
void chart_flows(FILE *out, struct lw_arena *arena, const struct timeline *timeline,
                 const char *name, double unit);

/* A dot in a band, for a table's cell. At -1 and 1 the dot is on the band's edges. */
void chart_deviation(FILE *out, double deviation, bool is_alarming);

/* A bar for a table's cell, from 0 to 1. */
void chart_share(FILE *out, double share);

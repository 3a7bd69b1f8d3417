/* Counts requests by endpoint and status, and their durations, for Prometheus. Thread-safe. */
#pragma once

#include "tools/desk/routes.h"

struct desk_metrics *desk_metrics_new(void);
void desk_metrics_free(struct desk_metrics *metrics);

/* The route is NULL for a request that has none. */
void desk_metrics_count(struct desk_metrics *metrics, const struct desk_route *route,
                        unsigned status, int64_t duration_us);

/* In Prometheus's text format. The caller frees it. */
char *desk_metrics_page(struct desk_metrics *metrics);

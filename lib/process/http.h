/* /healthz, /readyz and /metrics, served from another thread with the main loop's latest data. */
#pragma once

#include "process/health.h"

struct lw_http;

/*
 * `listen` is HOST:PORT, or "off" for a server that nobody can reach. It borrows the worker's name
 * and the health. NULL on failure.
 */
struct lw_http *lw_http_start(const char *listen, const char *worker, struct lw_health *health,
                              struct lw_error *error);

/* Where it listens, with the port that it got. Empty if it is off. */
const char *lw_http_address(const struct lw_http *http);

/* Replaces the metrics page. It takes ownership of `page`, which came from malloc. */
void lw_http_set_metrics(struct lw_http *http, char *page);

/* NULL is allowed. */
void lw_http_stop(struct lw_http *http);

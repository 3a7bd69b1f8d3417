/* /healthz, /readyz and /metrics, served from another thread with what the loop last told it. */
#pragma once

#include <stdint.h>

#include "base/error.h"

struct lw_http;

/*
 * `listen` is HOST:PORT, or "off" for a server that nobody can reach. The loop counts as dead once
 * it has been silent for patience_ms. NULL on failure.
 */
struct lw_http *lw_http_start(const char *listen, int64_t patience_ms, struct lw_error *error);

/* Where it listens, with the port that it got. Empty if it is off. */
const char *lw_http_address(const struct lw_http *http);

/* The loop is alive, and ready unless there is a reason. The reason is copied. */
void lw_http_beat(struct lw_http *http, const char *not_ready);

/* Takes the page, which came from malloc. */
void lw_http_set_metrics(struct lw_http *http, char *page);

/* Takes NULL. */
void lw_http_stop(struct lw_http *http);

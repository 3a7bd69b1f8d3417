/* Whether the main loop is alive and ready, for other threads to report. Thread-safe. */
#pragma once

#include <stdint.h>

#include "base/error.h"

enum lw_condition {
    LW_READY,
    LW_NOT_READY,
    LW_STUCK, /* The loop has been silent for longer than the patience. */
};

struct lw_health;

__attribute__((returns_nonnull)) struct lw_health *lw_health_new(int64_t patience_ms);

/* NULL is allowed. */
void lw_health_free(struct lw_health *health);

/*
 * Records a heartbeat. `not_ready` is NULL if the worker is ready, or else the reason, which is
 * copied.
 */
void lw_health_beat(struct lw_health *health, const char *not_ready);

/* The reason is empty if it is ready. */
enum lw_condition lw_health_read(struct lw_health *health, struct lw_error *reason);

/* A worker's metrics, in Prometheus's text format. */
#pragma once

#include "runtime/stats.h"

struct lw_metrics_source {
    const struct lw_worker *worker;
    const struct lw_stats *stats;
    const char *config_version;
    const char *dice_id;
    size_t config_errors;
    bool reload_refused; /* The last one was. */
    int64_t started_at_ms;
};

/* Every metric except lootworks_ready. The caller frees the page. */
__attribute__((returns_nonnull)) char *lw_metrics_page(const struct lw_metrics_source *source);

/* The lines of lootworks_ready. */
const char *lw_metrics_ready(struct lw_arena *arena, const char *worker, bool ready);

/* Each worker's instances, partitions, lag, rate and config version. */
#pragma once

#include "fleet/roster.h"
#include "operations/call.h"

struct lw_instance_status {
    const char *name;
    const char *trouble; /* NULL if it is ready. */
    bool has_card;       /* False if Redis has not heard from it lately. */
    int64_t lag;         /* In records. */
    /* Each is zeroed if it is unknown. */
    struct lw_census_member member;
    struct lw_card card;
};

struct lw_worker_status {
    const char *name;
    int32_t partitions;
    int64_t lag;
    double rate; /* Commands a second. */
    bool rebalancing;
    bool configs_differ;
    struct lw_instance_status *instances;
    size_t instance_count;
};

struct lw_status {
    struct lw_worker_status *workers;
    size_t worker_count;
    struct lw_names problems; /* Sentences. None means that all is well. */
};

/*
 * With no names, it reports on every worker. An outage is listed in `problems`, and does not fail
 * the call.
 */
bool lw_status(struct lw_call *call, struct lw_names workers, struct lw_status *status);

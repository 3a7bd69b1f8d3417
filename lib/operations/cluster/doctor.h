/* Checks Kafka, Redis, topics, clocks and workers, and says how to mend what is wrong. */
#pragma once

#include "operations/call.h"

enum checkup_level {
    CHECKUP_FINE,
    CHECKUP_WARNING,
    CHECKUP_FAULT,
};

struct lw_doctor_finding {
    enum checkup_level level;
    const char *level_name; /* "ok", "warning" or "fault" */
    const char *check;      /* What was checked: "kafka", "topics", a worker's name. */
    const char *message;
    const char *mend; /* What to do, or NULL. */
};

struct lw_doctor_request {
    struct lw_names workers; /* None means all. */
    /* Optional. Gets each finding at once, with the call's context. */
    void (*on_finding)(void *context, const struct lw_doctor_finding *finding);
};

struct lw_doctor_report {
    struct lw_doctor_finding *findings;
    size_t count;
    size_t counts[CHECKUP_FAULT + 1]; /* By level. */
};

/*
 * A problem in the cluster is reported as a finding, and does not fail the call. It takes a few
 * tenths of a second.
 */
bool lw_doctor(struct lw_call *call, struct lw_doctor_request request,
               struct lw_doctor_report *report);

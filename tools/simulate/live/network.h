/* The simulated network, on real Kafka and in real time. */
#pragma once

#include "cli/call.h"
#include "tools/simulate/world.h"

struct network_run {
    struct sim_options options; /* Less the host. */
    const char *journals;       /* A folder, or NULL to keep them in memory. */
    int64_t timeout_ms;
    bool traces;
};

/* Plays, shows progress, and prints the summary. False unless all settled and nothing is wrong. */
bool network_play(struct cli_call *call, const struct network_run *run);

/* For people, and in the JSON. */
void network_summarize(struct cli_call *call, const struct sim_options *options,
                       const struct sim_report *report, int64_t took_ms);

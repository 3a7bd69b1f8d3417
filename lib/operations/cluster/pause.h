/* Pauses and resumes workers. A paused worker refuses new requests, and settles the open ones. */
#pragma once

#include "operations/call.h"

struct lw_paused_worker {
    const char *name;
    bool was_paused;
};

/* After a failure, it lists the workers that were switched before it. */
struct lw_paused {
    struct lw_paused_worker *workers;
    size_t count;
};

/*
 * With no names, it switches every worker that has a pause. Once it returns, no later request can
 * miss the change. Players see the call's reason. To pause one crate, use
 * lw_crate_pause.
 */
bool lw_pause(struct lw_call *call, struct lw_names workers, bool paused, struct lw_paused *result);

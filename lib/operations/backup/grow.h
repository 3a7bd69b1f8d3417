/* Adds partitions to the workers' command and state topics, and moves the rows to match. */
#pragma once

#include "operations/workers.h"

struct lw_grown {
    const char *worker;
    int32_t before;    /* Its partition count. The wanted one if there was nothing to do. */
    uint64_t rows;     /* That this run moved. */
    uint64_t commands; /* Undecided ones, likewise. */
};

/*
 * Grows each of these workers to `count` partitions, which must be a multiple of what it has. Every
 * worker of the cluster must be stopped, and game servers may go on sending. If it is interrupted,
 * a repeat finishes it. Returns one entry for each worker, or NULL on failure.
 */
struct lw_grown *lw_grow(struct lw_call *call, struct lw_names workers, int32_t count);

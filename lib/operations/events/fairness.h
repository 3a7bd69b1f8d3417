/* The public side of the dice: commitments and revealed keys. None of this needs the secret. */
#pragma once

#include "operations/ask.h"
#include "proto/fairness.h"

struct lw_fairness {
    DicePeriod **periods; /* By day, then by worker. */
    size_t count;
    struct lw_names delays; /* A sentence for each worker that holds back an ended period's key. */
};

/*
 * Those workers' periods, or every worker's if the list is empty, from that day to tomorrow. The
 * day counts from 1970, and 0 is yesterday. If a worker does not answer, it fails, and still lists
 * the other workers' periods.
 */
bool lw_fairness_read(struct lw_call *call, struct lw_names workers, uint32_t first_day,
                      struct lw_fairness *fairness);

/* Ends the running period at those workers, so that its key can be revealed. Then reads as above.
 */
bool lw_fairness_rotate(struct lw_call *call, struct lw_names workers,
                        struct lw_fairness *fairness);

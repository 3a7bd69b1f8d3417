/*
 * How much background work one tick may do. Players' commands wait behind it, and one batch may
 * have a tick for every partition, so the partitions share one allowance.
 */
#pragma once

#include "base/checked.h"
#include "decision/engine.h"

enum {
    LW_BACKGROUND_DECISIONS_PER_BATCH = 400,
    LW_BACKGROUND_DECISIONS_MIN = 25,
    /* Dropping a receipt runs no rule and emits no event, so this many cost as much as a decision.
     */
    LW_BACKGROUND_RECEIPTS_PER_DECISION = 4,
};

/* How many wake-ups one of this partition's ticks may run, or how many subjects it may sweep. */
static inline size_t lw_background_decisions(const struct lw_shard *shard)
{
    int32_t share = LW_BACKGROUND_DECISIONS_PER_BATCH / LW_MAX(shard->progress.partition_count, 1);
    return (size_t)LW_MAX(share, (int32_t)LW_BACKGROUND_DECISIONS_MIN);
}

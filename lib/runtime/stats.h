/* The runtime's counters and current state, for metrics and the readiness page. */
#pragma once

#include "decision/engine.h"

enum {
    LW_HISTOGRAM_BOUNDS = 12
};

/* Upper bounds, in microseconds. */
extern const int64_t lw_histogram_bounds_us[LW_HISTOGRAM_BOUNDS];

struct lw_histogram {
    uint64_t buckets[LW_HISTOGRAM_BOUNDS + 1]; /* Not cumulative. The last has no bound. */
    uint64_t count;
    int64_t sum_us;
};

struct lw_outcome_count {
    struct lw_outcome outcome;
    uint64_t count;
};

struct lw_partition_stats {
    bool owned;
    bool serving;  /* It is restored. */
    int64_t lag;   /* Commands still to read, transaction markers included. */
    int64_t *rows; /* For each of the worker's row kinds that has a gauge, how many there are. */
};

struct lw_stats {
    const char *not_ready; /* NULL, or a sentence on why commands are not being answered. */
    struct lw_outcome_count *outcomes; /* Committed ones, and fast reads. */
    size_t outcome_count;
    uint64_t dead_letters;
    uint64_t fast_reads; /* Answered outside a transaction. */
    uint64_t batches;
    uint64_t dropped_batches; /* Aborted, or of unknown outcome. */
    uint64_t cache_hits;
    uint64_t cache_misses;
    size_t cache_bytes;
    uint64_t catch_ups; /* Restores that found Redis whole, and at most behind. */
    uint64_t rebuilds;  /* Restores from the start of the state topic. */
    uint64_t restored_rows;
    uint64_t rebalances;
    struct lw_histogram batch_time; /* From its first record to its commit. */
    struct lw_histogram commit_time;
    struct lw_partition_stats *partitions;
    int32_t partition_count;
};

void lw_histogram_add(struct lw_histogram *histogram, int64_t us);

/*
 * Chooses a consistent cut: one progress record ("step") in each state partition, such that no
 * partition has decided a command that was sent after the sender's own chosen step. It does no I/O.
 *
 * Such a cut exists for every instant: the transactions that had committed by then. So the backward
 * search from the chosen steps stops at the first steps at the latest, provided that every
 * transaction up to each partition's first step committed before any step after the chosen ones was
 * written.
 */
#pragma once

#include <stdbool.h>

#include "base/arena.h"

/* One progress record. */
struct cut_step {
    int64_t offset; /* In the state partition. -1 stands for a partition that has none yet. */
    int64_t input_offset;
    uint64_t stream; /* With `position`: the last command that the partition had sent. */
    uint64_t position;
};

/* A command from a worker, in the partition that receives it. */
struct cut_arrival {
    int64_t offset;
    uint64_t stream;
    uint64_t position;
};

struct cut_partition {
    struct cut_step *steps; /* At least one. They reach past the sending of every arrival. */
    size_t step_count;
    size_t chosen;                /* Start with the latest step that may be chosen. */
    struct cut_arrival *arrivals; /* In order, from the first step's input offset. */
    size_t arrival_count;
};

struct cut {
    struct lw_arena *arena;
    struct cut_partition *partitions;
    size_t count;
    struct cut_step *limits; /* For each stream that goes on after the cut: where it is cut. */
    size_t limit_count;
};

/* Moves each `chosen` back as far as it must. False if no choice of these steps is consistent. */
bool cut_choose(struct cut *cut);

/* Whether a worker sent that command after the cut. */
bool cut_excludes(const struct cut *cut, uint64_t stream, uint64_t position);

/* Checks that this release of the worker understands a row from the state topic. */
#pragma once

#include "decision/worker.h"
#include "proto/state.h"

/*
 * Returns NULL, or the problem as the end of a sentence about the row. A NULL row is a tombstone.
 */
const char *lw_stored_fault(struct lw_arena *arena, const struct lw_worker *worker, const char *key,
                            const Row *row);

/* Whether a row from the state topic is one that this release of a worker can have written. */
#pragma once

#include "decision/worker.h"
#include "proto/state.h"

/* NULL, or what is wrong, as the end of a sentence about the row. A NULL row is a tombstone. */
const char *lw_stored_fault(struct lw_arena *arena, const struct lw_worker *worker, const char *key,
                            const Row *row);

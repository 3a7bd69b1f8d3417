/* Commands that are in the partition which their subject had before `lootworks topics grow`. */
#pragma once

#include "decision/engine.h"

/* Whether the key's partition was split off the one that holds this record. */
bool lw_growth_moved(const Progress *progress, const struct lw_record *record);

/*
 * A sender may use the old partition count for minutes. This sends such a command on to its
 * subject's partition, unless the growth has copied it there. Returns false for any other input.
 */
bool lw_growth_forward(const struct lw_engine *engine, struct lw_batch *batch,
                       const Progress *progress, const struct lw_input *input);

/*
 * A cluster recognises its own exports by a hash of their rows, whatever the order, format or file
 * name. Importing one would double every balance.
 */
#pragma once

#include "operations/call.h"
#include "proto/state.h"

/* The hash of a file's rows is the sum of these. `player` is a UUID or a name's subject. */
uint64_t exported_row_hash(struct lw_arena *scratch, const char *player, const Balance *balance);

/*
 * Every worker with a row in the export keeps the record, so any of them can be asked. Recording
 * needs no running worker.
 */
bool exported_record(struct lw_call *call, const char *worker, uint64_t rows_hash);
bool exported_look_up(struct lw_call *call, const char *worker, uint64_t rows_hash,
                      bool *is_export);

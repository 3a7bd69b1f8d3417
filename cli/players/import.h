/*
 * An import goes over its rows three times, and only the last changes anything:
 *
 *     read the file, look up names, sort by worker and player
 *     send each player's rows as a dry run, which finds what only a worker's config can tell
 *     send them
 */
#pragma once

#include "cli/admin/admin.h"
#include "cli/admin/sorter.h"
#include "cli/players/amount.h"

/* Of one ledger and id. */
struct import_total {
    const struct lw_ledger *ledger;
    const char *id;
    uint64_t rows;
    uint64_t rows_changed;
    amount_sum in_file;
    amount_sum moved;
    amount_sum shortfall;
};

struct import {
    struct cli_call *call;
    const char *path;
    const char *source;
    char decimal;
    struct sorter *rows; /* By "<worker> <uuid> <ledger> <id in lower case>\t<line>". */
    uint64_t row_count;
    uint64_t bad_count;
    json_t *errors;
    struct lw_map totals;
};

/* A sorted row's value: this, then the id as it was written. */
struct import_row {
    int64_t line;
    int64_t amount;
};

/* Names a bad row, on standard error and in the JSON. */
void import_reject(struct import *import, int64_t line, const char *message);

/* Each is false, and reported, if it could not go through all the rows. Bad ones are counted. */
bool import_read(struct import *import, FILE *in);
bool import_send(struct import *import, bool dry_run);

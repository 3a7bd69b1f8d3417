/* Loads players' balances from a CSV file, and writes them to one. */
#pragma once

#include <stdio.h>

#include "base/checked.h"
#include "base/map.h"
#include "operations/call.h"

enum {
    IMPORT_ERRORS_SHOWN_MAX = 100, /* Past this many, workers are asked about no further row. */
    IMPORT_ERRORS_KEPT_MAX = 1000,
};

struct lw_import_request {
    FILE *in;
    const char *path;   /* For messages, and to recognise the file when it comes again. */
    const char *source; /* Files of different sources add up. "" is none. */
    char decimal;       /* '.' or ',' if the user said which. */
    bool corrects;      /* The file replaces another that had no source. */
    bool adds;          /* Import it even if it is an export of this cluster. */
};

struct import_error {
    int64_t line;
    const char *message;
};

/* Of one ledger and id. */
struct import_total {
    const struct lw_ledger *ledger;
    const char *id;
    uint64_t rows;
    uint64_t rows_changed;
    lw_sum in_file;
    lw_sum moved;
    lw_sum shortfall;
    lw_sum waiting;
};

/* The row counts and the errors are also set after a failure. */
struct lw_imported {
    uint64_t row_count;
    uint64_t bad_count;
    struct import_error *errors; /* The first ones. */
    size_t error_count;
    bool own_export;  /* The file is an export of this cluster, so nothing was changed. */
    bool interrupted; /* Some rows are in. A repeat finishes it. */
    bool has_totals;  /* Every row was sent, or checked in a dry run. */

    struct lw_map totals;       /* By "<ledger> <id>": a struct import_total. */
    uint64_t rows_waiting;      /* That now wait for a name's first join. */
    struct lw_map rounded_away; /* By ledger: an lw_sum, in AMOUNT_ROUNDING_PARTS. */
};

/* Checks the whole file first. One bad row stops it all. The call's realm is every row's. */
bool lw_import_players(struct lw_call *call, const struct lw_import_request *request,
                       struct lw_imported *imported);

struct lw_exported {
    uint64_t rows;
    uint64_t debts; /* Which an export leaves out. */
};

/*
 * Reads the state topics, so no worker need run. If `out` is NULL, it only counts. With the call's
 * realm it writes that realm's balances and the shared ones. With none it writes all, and adds the
 * column `realm` if any is separate.
 */
bool lw_export_players(struct lw_call *call, FILE *out, struct lw_exported *exported);

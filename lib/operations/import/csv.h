/* Reads a table of players' balances as spreadsheets save it, one row at a time. */
#pragma once

#include <stdio.h>

#include "base/error.h"
#include "base/text.h"
#include "files/encoding.h"

enum csv_column {
    CSV_PLAYER,
    CSV_LEDGER,
    CSV_ID,
    CSV_VALUE,
    CSV_REALM, /* Optional, and last here. */
    CSV_COLUMN_COUNT
};

/* Start with {.in = file}. */
struct csv {
    FILE *in;
    char separator;
    int64_t line;                        /* Where the latest row starts. */
    const char *cells[CSV_COLUMN_COUNT]; /* Of that row, trimmed. Borrowed until the next. */
    struct lw_error error;

    struct lw_arena arena;
    struct lw_decoder decoder;
    int64_t lines_read;
    char *text;
    size_t length;
    size_t positions[CSV_COLUMN_COUNT];
    size_t width;
};

enum csv_status {
    CSV_ROW,
    CSV_BAD_ROW, /* `error` says why, and reading may go on. */
    CSV_END,
    CSV_FAILED, /* `error` says why. */
};

/* Finds the header, and with it the separator. False sets `error`. */
bool csv_begin(struct csv *csv);

/* Skips empty rows, and the header where it comes again. */
enum csv_status csv_next(struct csv *csv);

/* Leaves the file open. */
void csv_end(struct csv *csv);

/* Text in columns, for a terminal. */
#pragma once

#include "cli/call.h"

/* Start with {.arena = arena}, add the columns, then the cells row by row. Text is borrowed. */
struct grid {
    struct lw_arena *arena;
    struct grid_column {
        const char *heading;
        bool right_aligned;
    } * columns;
    size_t column_count;
    const char **cells;
    size_t cell_count;
};

void grid_column(struct grid *grid, const char *heading, bool right_aligned);
void grid_cell(struct grid *grid, const char *text);

/* Indented, under its headings if it has any. */
void grid_print(struct cli_call *call, const struct grid *grid);

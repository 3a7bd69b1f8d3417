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

/* A grid with these headings. One that starts with '>' is right-aligned. */
#define GRID(arena, ...) grid_with((arena), (const char *const[]){__VA_ARGS__, NULL})
#define GRID_ROW(grid, ...) grid_row((grid), (const char *const[]){__VA_ARGS__, NULL})
struct grid grid_with(struct lw_arena *arena, const char *const *headings);
void grid_row(struct grid *grid, const char *const *cells);

void grid_column(struct grid *grid, const char *heading, bool right_aligned);
void grid_cell(struct grid *grid, const char *text);

/* Indented, under its headings if it has any. */
void grid_print(struct cli_call *call, const struct grid *grid);

/* A sheet of chances and prices, as text and as JSON. */
#pragma once

#include "cli/call.h"
#include "cli/show/grid.h"
#include "decision/sheet.h"

/* Prints the tables, and puts them in the JSON as "tables". */
void cli_show_sheet(struct cli_call *call, const struct lw_sheet *sheet);

/* The table as people read it: its labels, then a column for each of its own. */
struct grid sheet_grid(struct lw_arena *arena, const struct lw_sheet_table *table);

/* Both take NULL, for a cell that is left out. */
const char *sheet_cell_text(struct lw_arena *arena, const struct lw_sheet_cell *cell);
json_t *sheet_cell_json(const struct lw_sheet_cell *cell);

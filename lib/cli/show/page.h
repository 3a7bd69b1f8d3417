/* One self-contained HTML page: no script, and nothing fetched. */
#pragma once

#include "cli/show/grid.h"

/*
 * As fprintf, but every %s is escaped, so that text from outside can never become markup. It also
 * takes %d and %f, which has two decimals, and %%.
 */
void page_write(FILE *out, const char *markup, ...) LW_PRINTF(2, 3);

void page_begin(FILE *out, const char *title);
void page_end(FILE *out);

/* The first column heads the rows. */
void page_table(FILE *out, const struct grid *grid);

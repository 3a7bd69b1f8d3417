/* Text in columns, for a terminal. */
#include "cli/show/grid.h"

#include <utf8proc.h>

#include "base/checked.h"
#include "base/letters.h"
#include "base/visible.h"

enum {
    PADDED_WIDTH_MAX = 48 /* One longer cell pushes its own row, and not the whole column. */
};

void grid_column(struct grid *grid, const char *heading, bool right_aligned)
{
    struct grid_column column = {heading, right_aligned};
    LW_APPEND(grid->arena, grid->columns, grid->column_count, column);
}

void grid_cell(struct grid *grid, const char *text)
{
    LW_APPEND(grid->arena, grid->cells, grid->cell_count, lw_visible(grid->arena, text));
}

struct grid grid_with(struct lw_arena *arena, const char *const *headings)
{
    struct grid grid = {.arena = arena};
    for (; *headings != NULL; headings++)
        grid_column(&grid, *headings + (**headings == '>'), **headings == '>');
    return grid;
}

void grid_row(struct grid *grid, const char *const *cells)
{
    for (; *cells != NULL; cells++)
        grid_cell(grid, *cells);
}

static int width_of(const char *text)
{
    int width = 0;
    while (*text != '\0' && width < PADDED_WIDTH_MAX)
        width += utf8proc_charwidth(lw_letters_next(&text));
    return LW_MIN(width, PADDED_WIDTH_MAX);
}

static void print_row(struct cli_call *call, const struct grid *grid, const char *const *cells,
                      const int *widths)
{
    int owed = 0;
    for (size_t i = 0; i < grid->column_count; i++) {
        int padding = widths[i] - width_of(cells[i]);
        owed += 2 + (grid->columns[i].right_aligned ? padding : 0);
        if (cells[i][0] != '\0') {
            cli_print(call, "%*s%s", owed, "", cells[i]);
            owed = 0;
        }
        owed += grid->columns[i].right_aligned ? 0 : padding;
    }
    cli_print(call, "\n");
}

void grid_print(struct cli_call *call, const struct grid *grid)
{
    size_t count = grid->column_count;
    if (grid->cell_count == 0)
        return;
    LW_ASSERT(count > 0 && grid->cell_count % count == 0);
    int *widths = LW_ALLOC(grid->arena, int, count);
    const char **headings = LW_ALLOC(grid->arena, const char *, count);
    bool has_headings = false;
    for (size_t i = 0; i < count; i++) {
        headings[i] = grid->columns[i].heading;
        widths[i] = width_of(headings[i]);
        has_headings |= widths[i] > 0;
    }
    for (size_t i = 0; i < grid->cell_count; i++)
        widths[i % count] = LW_MAX(widths[i % count], width_of(grid->cells[i]));
    if (has_headings)
        print_row(call, grid, headings, widths);
    for (size_t i = 0; i < grid->cell_count; i += count)
        print_row(call, grid, &grid->cells[i], widths);
}

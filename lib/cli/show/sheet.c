/* A sheet of chances and prices, as text and as JSON. */
#include "cli/show/sheet.h"

#include <math.h>

#include "base/words.h"
#include "game/colours.h"

const char *sheet_cell_text(struct lw_arena *arena, const struct lw_sheet_cell *cell)
{
    if (cell == NULL)
        return "";
    switch (cell->kind) {
    case LW_CELL_CHANCE:
        return words_chance(arena, cell->number);
    case LW_CELL_PRICE:
        return lw_text_format(arena, "%s%s%s", words_integer(arena, cell->price),
                              cell->text[0] != '\0' ? " " : "", cell->text);
    case LW_CELL_NUMBER:
        return words_number(arena, cell->number);
    default:
        return lw_without_colours(arena, cell->text);
    }
}

json_t *sheet_cell_json(const struct lw_sheet_cell *cell)
{
    if (cell == NULL || !isfinite(cell->number))
        return json_null();
    if (cell->kind == LW_CELL_TEXT)
        return lw_json_string(cell->text);
    return cell->kind == LW_CELL_PRICE ? json_integer(cell->price) : json_real(cell->number);
}

struct grid sheet_grid(struct lw_arena *arena, const struct lw_sheet_table *table)
{
    struct grid grid = {.arena = arena};
    const struct lw_map *columns = &table->columns;
    grid_column(&grid, table->heading.rows, false);
    for (size_t i = 0; i < columns->count; i++) {
        const struct lw_sheet_cell *first = columns->entries[i].value;
        grid_column(&grid, columns->entries[i].key, first->kind != LW_CELL_TEXT);
    }
    for (size_t r = 0; r < table->rows.count; r++) {
        const struct lw_sheet_row *row = table->rows.entries[r].value;
        grid_cell(&grid, lw_without_colours(arena, row->label));
        for (size_t i = 0; i < columns->count; i++)
            grid_cell(&grid,
                      sheet_cell_text(arena, lw_map_get(&row->cells, columns->entries[i].key)));
    }
    return grid;
}

static json_t *row_json(const char *id, const struct lw_sheet_row *row)
{
    json_t *cells = json_object();
    for (size_t i = 0; i < row->cells.count; i++)
        json_object_set_new(cells, row->cells.entries[i].key,
                            sheet_cell_json(row->cells.entries[i].value));
    return json_pack("{s:o, s:o, s:o}", "id", lw_json_string(id), "label",
                     lw_json_string(row->label), "cells", cells);
}

static json_t *table_json(const struct lw_sheet_table *table)
{
    json_t *notes = json_array();
    for (size_t i = 0; i < table->note_count; i++)
        json_array_append_new(notes, lw_json_string(table->notes[i]));
    json_t *rows = json_array();
    for (size_t i = 0; i < table->rows.count; i++)
        json_array_append_new(rows,
                              row_json(table->rows.entries[i].key, table->rows.entries[i].value));
    return json_pack("{s:o, s:o, s:o, s:o, s:o}", "section", lw_json_string(table->heading.section),
                     "id", lw_json_string(table->heading.id), "title",
                     lw_json_string(table->heading.title), "notes", notes, "rows", rows);
}

static void print_table(struct cli_call *call, const struct lw_sheet_table *table)
{
    const struct lw_sheet_heading *heading = &table->heading;
    const char *title = lw_without_colours(call->arena, heading->title);
    cli_print(call, "%s: %s", heading->section, title);
    if (!lw_text_equal_any_case(title, heading->id))
        cli_print(call, " (%s)", heading->id);
    cli_print(call, "\n");
    for (size_t i = 0; i < table->note_count; i++)
        cli_print(call, "  %s\n", lw_without_colours(call->arena, table->notes[i]));
    if (table->note_count > 0 && table->rows.count > 0)
        cli_print(call, "\n");
    struct grid grid = sheet_grid(call->arena, table);
    grid_print(call, &grid);
}

void cli_show_sheet(struct cli_call *call, const struct lw_sheet *sheet)
{
    json_t *tables = json_array();
    cli_put(call, "tables", tables);
    for (size_t i = 0; i < sheet->tables.count; i++) {
        if (i > 0)
            cli_print(call, "\n");
        print_table(call, sheet->tables.entries[i].value);
        json_array_append_new(tables, table_json(sheet->tables.entries[i].value));
    }
}

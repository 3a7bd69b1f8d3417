/* What differs between two sheets, cell by cell. */
#include <math.h>

#include "base/words.h"
#include "game/colours.h"
#include "tools/cli/survey/survey.h"

/* Adding the same weights in another order moves a chance by less than this part of it. */
#define ROUNDING 1e-12

struct comparison {
    struct cli_call *call;
    json_t *changes;
    const struct lw_sheet_heading *heading;
    const char *row_id;
    const char *row_label;
    struct grid grid;
};

/* The entries of `after`, then those that only `before` has. */
static struct lw_map either(struct lw_arena *arena, const struct lw_map *before,
                            const struct lw_map *after)
{
    struct lw_map all = {0};
    for (size_t i = 0; i < after->count; i++)
        lw_map_put(arena, &all, after->entries[i].key, after->entries[i].value);
    for (size_t i = 0; i < before->count; i++)
        if (lw_map_get(&all, before->entries[i].key) == NULL)
            lw_map_put(arena, &all, before->entries[i].key, before->entries[i].value);
    return all;
}

static bool is_same(const struct lw_sheet_cell *a, const struct lw_sheet_cell *b)
{
    return a != NULL && b != NULL && a->kind == b->kind && a->price == b->price &&
           (a->number == b->number || fabs(a->number - b->number) <= ROUNDING * fabs(a->number)) &&
           lw_text_equal(a->text, b->text);
}

static const char *exact_text(struct lw_arena *arena, const struct lw_sheet_cell *cell)
{
    if (cell->kind == LW_CELL_CHANCE)
        return lw_text_format(arena, "%.13g%%", cell->number * 100);
    return cell->kind == LW_CELL_NUMBER ? lw_text_format(arena, "%.13g", cell->number) : cell->text;
}

static void add_change(struct comparison *comparison, const char *column,
                       const struct lw_sheet_cell *before, const struct lw_sheet_cell *after)
{
    struct lw_arena *arena = comparison->call->arena;
    const char *old = before != NULL ? sheet_cell_text(arena, before) : "(none)";
    const char *new = after != NULL ? sheet_cell_text(arena, after) : "(none)";
    bool look_alike = before != NULL && after != NULL && lw_text_equal(old, new);
    grid_cell(&comparison->grid, lw_without_colours(arena, comparison->row_label));
    grid_cell(&comparison->grid, column);
    grid_cell(&comparison->grid, look_alike ? exact_text(arena, before) : old);
    grid_cell(&comparison->grid, look_alike ? exact_text(arena, after) : new);
    json_array_append_new(comparison->changes,
                          json_pack("{s:o, s:o, s:o, s:o, s:o, s:o}", "section",
                                    lw_json_string(comparison->heading->section), "table",
                                    lw_json_string(comparison->heading->id), "row",
                                    lw_json_string(comparison->row_id), "column",
                                    lw_json_string(column), "old", sheet_cell_json(before), "new",
                                    sheet_cell_json(after)));
}

static void compare_rows(struct comparison *comparison, const struct lw_sheet_row *before,
                         const struct lw_sheet_row *after)
{
    static const struct lw_sheet_row none;
    before = before != NULL ? before : &none;
    after = after != NULL ? after : &none;
    struct lw_map columns = either(comparison->call->arena, &before->cells, &after->cells);
    for (size_t i = 0; i < columns.count; i++) {
        const char *column = columns.entries[i].key;
        const struct lw_sheet_cell *old = lw_map_get(&before->cells, column);
        const struct lw_sheet_cell *new = lw_map_get(&after->cells, column);
        if (!is_same(old, new))
            add_change(comparison, column, old, new);
    }
}

static void compare_tables(struct comparison *comparison, const struct lw_sheet_table *before,
                           const struct lw_sheet_table *after)
{
    static const struct lw_sheet_table none;
    struct cli_call *call = comparison->call;
    const char *fate = before == NULL ? ", new" : after == NULL ? ", gone" : "";
    before = before != NULL ? before : &none;
    after = after != NULL ? after : &none;
    comparison->grid = (struct grid){.arena = call->arena};
    grid_column(&comparison->grid, comparison->heading->rows, false);
    grid_column(&comparison->grid, "", false);
    grid_column(&comparison->grid, "Old", true);
    grid_column(&comparison->grid, "New", true);

    struct lw_map rows = either(call->arena, &before->rows, &after->rows);
    for (size_t i = 0; i < rows.count; i++) {
        comparison->row_id = rows.entries[i].key;
        comparison->row_label = ((const struct lw_sheet_row *)rows.entries[i].value)->label;
        compare_rows(comparison, lw_map_get(&before->rows, comparison->row_id),
                     lw_map_get(&after->rows, comparison->row_id));
    }
    if (comparison->grid.cell_count > 0)
        cli_print(call, "\n%s: %s%s\n", comparison->heading->section, comparison->heading->id,
                  fate);
    grid_print(call, &comparison->grid);
}

void survey_show_changes(struct cli_call *call, const struct lw_sheet *before,
                         const struct lw_sheet *after)
{
    struct comparison comparison = {.call = call, .changes = json_array()};
    cli_put(call, "changes", comparison.changes);
    struct lw_map tables = either(call->arena, &before->tables, &after->tables);
    for (size_t i = 0; i < tables.count; i++) {
        const char *key = tables.entries[i].key;
        comparison.heading = &((const struct lw_sheet_table *)tables.entries[i].value)->heading;
        compare_tables(&comparison, lw_map_get(&before->tables, key),
                       lw_map_get(&after->tables, key));
    }
    cli_print(call, "\n%s to chances and prices.\n",
              words_count(call->arena, json_array_size(comparison.changes), "change"));
}

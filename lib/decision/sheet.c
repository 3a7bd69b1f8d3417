/* A config's chances and prices, as tables. */
#include "decision/sheet.h"

static const char *free_id(struct lw_arena *arena, const struct lw_map *map, const char *id)
{
    const char *candidate = id;
    for (size_t n = 2; lw_map_get(map, candidate) != NULL; n++)
        candidate = lw_text_format(arena, "%s (%zu)", id, n);
    return candidate;
}

static const char *copy_or(struct lw_arena *arena, const char *text, const char *fallback)
{
    return lw_text_copy(arena, text != NULL && text[0] != '\0' ? text : fallback);
}

void lw_sheet_table(struct lw_sheet *sheet, struct lw_sheet_heading heading)
{
    struct lw_arena *arena = sheet->arena;
    const char *key = lw_text_format(arena, "%s\n%s", heading.section, heading.id);
    key = free_id(arena, &sheet->tables, key);
    sheet->row = NULL;
    sheet->table = LW_ALLOC(arena, struct lw_sheet_table, 1);
    sheet->table->heading = (struct lw_sheet_heading){
        .section = lw_text_copy(arena, heading.section),
        .id = key + strlen(heading.section) + 1,
        .title = copy_or(arena, heading.title, heading.id),
        .rows = copy_or(arena, heading.rows, ""),
        .unpublished = heading.unpublished,
    };
    lw_map_put(arena, &sheet->tables, key, sheet->table);
}

void lw_sheet_note(struct lw_sheet *sheet, const char *format, ...)
{
    LW_ASSERT(sheet->table != NULL);
    va_list arguments;
    va_start(arguments, format);
    const char *note = lw_text_vformat(sheet->arena, format, arguments);
    va_end(arguments);
    LW_APPEND(sheet->arena, sheet->table->notes, sheet->table->note_count, note);
}

void lw_sheet_row(struct lw_sheet *sheet, const char *id, const char *label)
{
    LW_ASSERT(sheet->table != NULL);
    struct lw_map *rows = &sheet->table->rows;
    sheet->row = LW_ALLOC(sheet->arena, struct lw_sheet_row, 1);
    sheet->row->label = copy_or(sheet->arena, label, id);
    lw_map_put(sheet->arena, rows, free_id(sheet->arena, rows, id), sheet->row);
}

static void put(struct lw_sheet *sheet, const char *column, struct lw_sheet_cell cell)
{
    LW_ASSERT(sheet->row != NULL);
    cell.text = copy_or(sheet->arena, cell.text, "");
    const struct lw_sheet_cell *kept = lw_arena_copy(sheet->arena, &cell, sizeof(cell));
    lw_map_put(sheet->arena, &sheet->row->cells, column, kept);
    if (lw_map_get(&sheet->table->columns, column) == NULL)
        lw_map_put(sheet->arena, &sheet->table->columns, column, kept);
}

void lw_sheet_chance(struct lw_sheet *sheet, const char *column, double chance)
{
    put(sheet, column, (struct lw_sheet_cell){.kind = LW_CELL_CHANCE, .number = chance});
}

void lw_sheet_price(struct lw_sheet *sheet, const char *column, int64_t price, const char *unit)
{
    put(sheet, column, (struct lw_sheet_cell){.kind = LW_CELL_PRICE, .price = price, .text = unit});
}

void lw_sheet_number(struct lw_sheet *sheet, const char *column, double number)
{
    put(sheet, column, (struct lw_sheet_cell){.kind = LW_CELL_NUMBER, .number = number});
}

void lw_sheet_text(struct lw_sheet *sheet, const char *column, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = lw_text_vformat(sheet->arena, format, arguments);
    va_end(arguments);
    put(sheet, column, (struct lw_sheet_cell){.kind = LW_CELL_TEXT, .text = text});
}

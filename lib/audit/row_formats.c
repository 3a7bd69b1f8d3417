/* A flat row as a line of JSON or of CSV. */
#include "audit/rows.h"
#include "base/json.h"
#include "game/spreadsheet.h"

static void write_csv(FILE *out, const struct row *row)
{
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        struct row_cell cell = row->cells[i];
        if (cell.is_number)
            fputs(cell.text, out);
        else if (cell.text != NULL && cell.text[0] != '\0')
            lw_csv_write_text(out, cell.text);
        fputc(i + 1 < COLUMN_COUNT ? ',' : '\n', out);
    }
}

static void write_json(FILE *out, const struct row *row)
{
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        struct row_cell cell = row->cells[i];
        if (cell.text == NULL || cell.text[0] == '\0')
            continue;
        fputs(i == 0 ? "{\"" : ",\"", out);
        fputs(row_columns[i], out);
        fputs("\":", out);
        if (cell.is_number)
            fputs(cell.text, out);
        else
            lw_json_write_string(out, cell.text);
    }
    fputs("}\n", out);
}

void rows_write(const struct row_writer *writer, const struct row *row)
{
    (writer->csv ? write_csv : write_json)(writer->out, row);
}

void rows_write_header(const struct row_writer *writer)
{
    if (!writer->csv)
        return;
    /* Without a byte order mark, Excel reads UTF-8 as the system's code page. */
    fputs("\xEF\xBB\xBF", writer->out);
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        fprintf(writer->out, "%s%c", row_columns[i], i + 1 < COLUMN_COUNT ? ',' : '\n');
}

/* RFC 4180 quoting, with any of four separators. */
#include "operations/import/csv.h"

#include <errno.h>
#include <stdlib.h>

enum {
    ROW_MAX_BYTES = 64 * 1024,
    TITLE_MAX_LINES = 100,
};

#define ABSENT SIZE_MAX
#define ZIP_SIGNATURE "PK\x03\x04"

static const char *const column_names[CSV_COLUMN_COUNT] = {"player", "ledger", "id", "value",
                                                           "realm"};

struct cells {
    char **items;
    size_t count;
    bool unclosed;
};

static void append(struct csv *csv, int byte)
{
    csv->text[csv->length++] = (char)byte;
    csv->text[csv->length] = '\0';
}

static enum csv_status fail(struct csv *csv, const char *why)
{
    lw_error_set(&csv->error, "%s", why);
    return CSV_FAILED;
}

/* Adds a line to the text, without its end. */
static enum csv_status read_line(struct csv *csv)
{
    int byte = lw_decoder_next(&csv->decoder);
    bool ended = byte == EOF;
    for (; byte >= 0 && byte != '\n' && csv->length < ROW_MAX_BYTES;
         byte = lw_decoder_next(&csv->decoder))
        append(csv, byte);
    if (byte == LW_NOT_TEXT)
        return fail(csv, lw_text_starts_with(csv->text, ZIP_SIGNATURE)
                             ? "This is a workbook. Save the sheet as CSV."
                             : LW_NOT_TEXT_MESSAGE);
    if (csv->length >= ROW_MAX_BYTES)
        return fail(csv, "The row is longer than 64 KiB. Is a quote not closed?");
    csv->lines_read += !ended;
    if (ferror(csv->in))
        return fail(csv, strerror(errno));
    return ended ? CSV_END : CSV_ROW;
}

static enum csv_status start_row(struct csv *csv)
{
    lw_arena_reset(&csv->arena);
    csv->length = 0;
    csv->text[0] = '\0';
    csv->line = csv->lines_read + 1;
    return read_line(csv);
}

static size_t blank_at(const char *text)
{
    static const char *const blanks[] = {" ", "\t", "\n", "\xC2\xA0"};
    for (size_t i = 0; (*text <= ' ' || *text > '~') && i < LW_COUNT(blanks); i++)
        if (lw_text_starts_with(text, blanks[i]))
            return strlen(blanks[i]);
    return 0;
}

static char *trim(char *cell)
{
    while (blank_at(cell) > 0)
        cell += blank_at(cell);
    char *end = cell;
    for (char *at = cell; *at != '\0';) {
        size_t blank = blank_at(at);
        at += blank > 0 ? blank : 1;
        end = blank > 0 ? end : at;
    }
    *end = '\0';
    return cell;
}

/* Copies what is between the quotes. Returns what follows them, or NULL if they do not close. */
static const char *unquote(const char *at, char **out)
{
    for (at++; *at != '"' || *++at == '"'; at++) {
        if (*at == '\0')
            return NULL;
        *(*out)++ = *at;
    }
    return at;
}

static struct cells split(struct csv *csv, char separator)
{
    struct cells cells = {0};
    char *out = LW_ALLOC(&csv->arena, char, csv->length + 1);
    for (const char *at = csv->text;; at++) {
        char *cell = out;
        while (*at != separator && blank_at(at) > 0)
            at += blank_at(at);
        if (*at == '"' && (at = unquote(at, &out)) == NULL)
            return (struct cells){.unclosed = true};
        while (*at != separator && *at != '\0')
            *out++ = *at++;
        *out++ = '\0';
        LW_APPEND(&csv->arena, cells.items, cells.count, trim(cell));
        if (*at == '\0')
            return cells;
    }
}

/* Returns how many required columns the cells name, and sets *twice to one that they repeat. */
static size_t find_columns(struct cells cells, size_t *positions, const char **twice)
{
    size_t found = 0;
    for (size_t column = 0; column < CSV_COLUMN_COUNT; column++) {
        positions[column] = ABSENT;
        for (size_t i = 0; i < cells.count; i++) {
            if (!lw_text_equal_any_case(cells.items[i], column_names[column]))
                continue;
            if (positions[column] != ABSENT)
                *twice = column_names[column];
            positions[column] = i;
        }
        found += positions[column] != ABSENT && column != CSV_REALM;
    }
    return found;
}

static bool take_header(struct csv *csv, struct cells cells, const char *twice)
{
    csv->width = cells.count;
    if (twice != NULL)
        return lw_error_set(&csv->error, "The header has two columns called '%s'.", twice);
    for (size_t column = 0; column < CSV_REALM; column++)
        if (csv->positions[column] == ABSENT)
            return lw_error_set(&csv->error, "The header has no column called '%s'.",
                                column_names[column]);
    return true;
}

bool csv_begin(struct csv *csv)
{
    csv->text = lw_calloc(ROW_MAX_BYTES + 8, 1);
    lw_decoder_init(&csv->decoder, csv->in);
    enum csv_status status = CSV_ROW;
    while (csv->lines_read < TITLE_MAX_LINES && (status = start_row(csv)) == CSV_ROW) {
        for (const char *separator = ",;\t|"; *separator != '\0'; separator++) {
            const char *twice = NULL;
            struct cells cells = split(csv, *separator);
            csv->separator = *separator;
            if (find_columns(cells, csv->positions, &twice) >= CSV_REALM - 1)
                return take_header(csv, cells, twice);
        }
    }
    if (status == CSV_FAILED)
        return false;
    csv->line = 1;
    return lw_error_set(&csv->error,
                        "None of the first %d lines is a header with the columns player, ledger, "
                        "id and value.",
                        TITLE_MAX_LINES);
}

/* A quoted cell may hold line ends. Only a line with a quote can close it. */
static enum csv_status read_cells(struct csv *csv, struct cells *cells)
{
    enum csv_status status = start_row(csv);
    while (status == CSV_ROW && (*cells = split(csv, csv->separator)).unclosed) {
        lw_arena_reset(&csv->arena);
        size_t seen = csv->length;
        while (status == CSV_ROW && strchr(csv->text + seen, '"') == NULL) {
            append(csv, '\n');
            seen = csv->length;
            status = read_line(csv);
        }
        if (status == CSV_END)
            return fail(csv, "A quote opens in this row and never closes.");
    }
    return status;
}

static size_t filled_width(struct cells cells)
{
    while (cells.count > 0 && cells.items[cells.count - 1][0] == '\0')
        cells.count--;
    return cells.count;
}

enum csv_status csv_next(struct csv *csv)
{
    struct cells cells = {0};
    enum csv_status status;
    while ((status = read_cells(csv, &cells)) == CSV_ROW) {
        size_t as_header = 0;
        for (size_t column = 0; column < CSV_COLUMN_COUNT; column++) {
            size_t at = csv->positions[column];
            const char *cell = at < cells.count ? cells.items[at] : "";
            /* An apostrophe tells a spreadsheet that the rest is text. */
            csv->cells[column] = cell + (*cell == '\'');
            as_header += column != CSV_REALM && lw_text_equal_any_case(cell, column_names[column]);
        }
        if (filled_width(cells) > csv->width) {
            lw_error_set(&csv->error,
                         "The row has %zu cells, and the header has %zu. A value with a '%c' in "
                         "it needs quotes.",
                         filled_width(cells), csv->width, csv->separator);
            return CSV_BAD_ROW;
        }
        if (filled_width(cells) > 0 && as_header < CSV_REALM)
            break;
    }
    return status;
}

void csv_end(struct csv *csv)
{
    lw_decoder_deinit(&csv->decoder);
    free(csv->text);
    lw_arena_deinit(&csv->arena);
}

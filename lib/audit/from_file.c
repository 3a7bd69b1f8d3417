/* Reads events back from the `record` column of an export, or from the lines of `tail`. */
#include <errno.h>
#include <stdlib.h>

#include <sodium.h>

#include "audit/rows.h"
#include "audit/sources.h"
#include "base/json.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

struct audit_file {
    FILE *stream;
    char *line;
    size_t capacity;
    size_t line_number;
    enum {
        UNKNOWN,
        JSON_LINES,
        CSV
    } format;
    bool in_quotes; /* A CSV row goes on in the next line. */
    bool has_rows;
    bool has_events;
};

void audit_file_open(struct audit_log *log)
{
    log->start_expired = true;
    log->file = lw_calloc(1, sizeof(*log->file));
    log->file->stream = fopen(log->query.file, "r");
    if (log->file->stream == NULL)
        audit_log_fail(log, "Cannot read %s: %s.", log->query.file, strerror(errno));
    else if (log->query.will_read_again && ftello(log->file->stream) < 0)
        audit_log_fail(log,
                       "%s is a pipe, and this must read it more than once. Save it to a file.",
                       log->query.file);
}

static const AuditEvent *reject_line(struct audit_log *log, const char *cause)
{
    audit_log_reject(log, "%s:%zu: %s", log->query.file, log->file->line_number, cause);
    return NULL;
}

static const AuditEvent *decode_record(struct audit_log *log, const char *text)
{
    size_t size = strlen(text);
    uint8_t *data = LW_ALLOC(&log->arena, uint8_t, size);
    const AuditEvent *event = NULL;
    if (sodium_base642bin(data, size, text, size, "\"", &size, NULL,
                          sodium_base64_VARIANT_ORIGINAL) == 0)
        event = LW_UNPACK(&log->arena, AuditEvent, ((struct lw_bytes){data, size}));
    return event != NULL ? event : reject_line(log, "This row's record is cut short or changed.");
}

static const AuditEvent *read_json(struct audit_log *log, const char *line)
{
    /* Most rows have no record, and parsing them would take most of the time. */
    if (strstr(line, "\"entry\":") != NULL && strstr(line, "\"record\":") == NULL &&
        lw_text_ends_with(line, "}"))
        return NULL;
    json_t *row = json_loads(line, 0, NULL);
    if (!json_is_object(row)) {
        json_decref(row);
        return reject_line(log, "This line is not a whole JSON object.");
    }
    const AuditEvent *event = NULL;
    const char *record = json_string_value(json_object_get(row, "record"));
    const char *error = NULL;
    if (record != NULL)
        event = decode_record(log, record);
    else if (json_object_get(row, "entry") == NULL)
        event = lw_json_to_message(&log->arena, LW_DESCRIPTOR(AuditEvent), row, &error);
    json_decref(row);
    return error != NULL ? reject_line(log, error) : event;
}

/* The record is the last column, and base64 has no comma, quote or line end. */
static const AuditEvent *read_csv(struct audit_log *log, const char *line)
{
    for (const char *at = line; (at = strchr(at, '"')) != NULL; at++)
        log->file->in_quotes = !log->file->in_quotes;
    if (log->file->in_quotes)
        return NULL;
    const char *comma = strrchr(line, ',');
    if (comma == NULL)
        return reject_line(log, "This line is not a whole row.");
    return comma[1 + strspn(comma + 1, "\"")] != '\0' ? decode_record(log, comma + 1) : NULL;
}

static bool is_csv_header(struct lw_arena *arena, const char *line)
{
    const char *last = strrchr(line, ',');
    return last != NULL && lw_text_starts_with(line + (line[0] == '"'), row_columns[0]) &&
           (lw_text_equal(last + 1, row_columns[COLUMN_RECORD]) ||
            lw_text_equal(last + 1, lw_text_format(arena, "\"%s\"", row_columns[COLUMN_RECORD])));
}

static void report_end(struct audit_log *log)
{
    const struct audit_file *file = log->file;
    if (ferror(file->stream))
        audit_log_fail(log, "Cannot read %s: %s.", log->query.file, strerror(errno));
    else if (file->in_quotes)
        reject_line(log, "The file ends inside a quoted value.");
    else if (file->has_rows && !file->has_events)
        audit_log_fail(log, "%s has no `event` rows to read. Export it without --entry.",
                       log->query.file);
}

bool audit_file_next(struct audit_log *log, const AuditEvent **event)
{
    struct audit_file *file = log->file;
    if (getline(&file->line, &file->capacity, file->stream) < 0) {
        report_end(log);
        return false;
    }
    const char *line = lw_text_trim(&log->arena, file->line);
    if (file->line_number++ == 0 && lw_text_starts_with(line, BYTE_ORDER_MARK))
        line += strlen(BYTE_ORDER_MARK);
    if (line[0] == '\0')
        return true;
    if (file->format == UNKNOWN && line[0] != '{') {
        file->format = CSV;
        if (!is_csv_header(&log->arena, line))
            audit_log_fail(log,
                           "%s is not as `lootworks audit export` writes it: JSON lines, or CSV "
                           "with commas under its own header, in UTF-8 and not compressed.",
                           log->query.file);
        return true;
    }
    if (file->format == UNKNOWN)
        file->format = JSON_LINES;
    *event = file->format == CSV ? read_csv(log, line) : read_json(log, line);
    file->has_rows = true;
    file->has_events |= *event != NULL;
    return true;
}

void audit_file_close(struct audit_file *file)
{
    if (file == NULL)
        return;
    if (file->stream != NULL)
        fclose(file->stream);
    free(file->line);
    free(file);
}

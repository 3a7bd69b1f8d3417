/* From the file to sorted rows. */
#include <inttypes.h>

#include "cli/audit/event.h"
#include "cli/players/csv.h"
#include "cli/players/import.h"
#include "cli/show/words.h"
#include "decision/input.h"
#include "game/name.h"
#include "proto/mailbox.h"

enum {
    ERRORS_IN_JSON_MAX = 1000,
    NAMED_ROWS_MAX = 2000,
    SHOWN_MAX_BYTES = 60,
};

struct entry {
    struct import_row row;
    const char *player; /* As written. */
    const char *worker;
    const char *ledger;
    const char *id;
    size_t look_up; /* Its name's place among the requests. */
};

/* Rows that wait for their names to be looked up together. */
struct named {
    struct lw_arena arena;
    struct entry *entries;
    size_t count;
    struct cli_request *requests;
    size_t request_count;
};

void import_reject(struct import *import, int64_t line, const char *message)
{
    cli_note(import->call, "%s:%" PRId64 ": %s", import->path, line, message);
    if (import->bad_count++ < ERRORS_IN_JSON_MAX)
        json_array_append_new(import->errors,
                              json_pack("{s:o, s:I, s:o}", "file", lw_json_string(import->path),
                                        "line", (json_int_t)line, "message",
                                        lw_json_string(message)));
}

static void keep(struct import *import, struct lw_arena *arena, const struct entry *entry,
                 const char *uuid)
{
    size_t size = sizeof entry->row + strlen(entry->id);
    uint8_t *value = LW_ALLOC(arena, uint8_t, size);
    memcpy(value, &entry->row, sizeof entry->row);
    memcpy(value + sizeof entry->row, entry->id, size - sizeof entry->row);
    sorter_add(import->rows,
               lw_text_format(arena, "%s %s %s %s\t%019" PRId64, entry->worker, uuid, entry->ledger,
                              lw_text_caseless(arena, entry->id), entry->row.line),
               (struct lw_bytes){value, size});
}

static void set_aside(struct named *named, struct entry entry, const char *subject)
{
    struct lw_arena *arena = &named->arena;
    if (named->count == 0 ||
        !lw_text_equal(named->requests[named->request_count - 1].subject, subject))
        LW_APPEND(arena, named->requests, named->request_count,
                  {.worker = "mailbox",
                   .subject = lw_text_copy(arena, subject),
                   .body = LW_NEW(arena, LookUpName)});
    entry.player = lw_text_copy(arena, entry.player);
    entry.id = lw_text_copy(arena, entry.id);
    entry.look_up = named->request_count - 1;
    LW_APPEND(arena, named->entries, named->count, entry);
}

static bool look_up(struct import *import, struct named *named)
{
    struct lw_arena *arena = &named->arena;
    bool ok = named->count == 0 ||
              admin_ask_all(import->call, arena, named->requests, named->request_count);
    for (size_t i = 0; ok && i < named->count; i++) {
        const struct entry *entry = &named->entries[i];
        const NameOwner *owner = named->requests[entry->look_up].result;
        if (owner != NULL)
            keep(import, arena, entry, owner->player);
        else
            import_reject(import, entry->row.line,
                          lw_text_format(arena, "No player has joined as '%s'. Give the UUID.",
                                         entry->player));
    }
    lw_arena_deinit(arena);
    *named = (struct named){0};
    return ok;
}

/* NULL, or what is wrong with the row, but for its player. */
static const char *parse(const struct import *import, struct csv *csv, struct entry *entry)
{
    const struct lw_worker *worker;
    const struct lw_ledger *ledger = admin_ledger(csv->cells[CSV_LEDGER], &worker);
    if (ledger == NULL)
        return admin_unknown_ledger(&csv->arena, csv->cells[CSV_LEDGER]);
    entry->worker = worker->contract->name;
    entry->ledger = ledger->name;
    if (strlen(entry->id) > LW_HEADER_TEXT_MAX_BYTES || lw_text_has_control(entry->id) ||
        !lw_text_is_utf8(lw_text_bytes(entry->id)))
        return "The id is longer than 200 bytes, or is not plain text in UTF-8.";
    struct amount_style style = {import->decimal, csv->separator == ','};
    return amount_parse(&csv->arena, csv->cells[CSV_VALUE], event_ledger_unit(ledger->name), style,
                        &entry->row.amount);
}

static void take_row(struct import *import, struct csv *csv, struct named *named)
{
    struct lw_arena *arena = &csv->arena;
    struct entry entry = {
        .row.line = csv->line, .player = csv->cells[CSV_PLAYER], .id = csv->cells[CSV_ID]};
    const char *uuid = cli_uuid(arena, entry.player);
    const char *name = uuid == NULL ? lw_name_subject(arena, entry.player) : NULL;
    const char *fault =
        uuid == NULL && name == NULL
            ? lw_text_format(arena, "The player '%s' is neither a UUID nor a player's name.",
                             lw_text_clip(arena, entry.player, SHOWN_MAX_BYTES))
            : parse(import, csv, &entry);
    if (fault != NULL)
        import_reject(import, csv->line, fault);
    else if (uuid != NULL)
        keep(import, arena, &entry, uuid);
    else
        set_aside(named, entry, name);
}

bool import_read(struct import *import, FILE *in)
{
    struct csv csv = {.in = in};
    struct named named = {0};
    enum csv_status status = csv_begin(&csv) ? CSV_ROW : CSV_FAILED;
    bool ok = true;
    int64_t next_ms = 0;
    while (ok && status < CSV_END && (status = csv_next(&csv)) < CSV_END) {
        import->row_count++;
        if (status == CSV_ROW)
            take_row(import, &csv, &named);
        else
            import_reject(import, csv.line, csv.error.text);
        if (named.count == NAMED_ROWS_MAX)
            ok = look_up(import, &named);
        if (admin_progress_due(&next_ms))
            cli_note(import->call, "Read %s.", words_count(&csv.arena, import->row_count, "row"));
    }
    ok = ok && look_up(import, &named);
    if (status == CSV_FAILED) {
        import_reject(import, csv.line, csv.error.text);
        ok = cli_fail(import->call, "%s cannot be read. Nothing was changed.", import->path);
    }
    csv_end(&csv);
    return ok;
}

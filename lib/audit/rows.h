/* An audit event as flat rows: one for the event, and one for each entry in its lists. */
#pragma once

#include <stdio.h>

#include "audit/log.h"

/* docs/audit.md describes each. The record stays last, where the reader of CSV looks for it. */
enum row_column {
    COLUMN_TIME,
    COLUMN_WORKER,
    COLUMN_SUBJECT,
    COLUMN_SEQUENCE,
    COLUMN_ENTRY,
    COLUMN_PLAYER,
    COLUMN_COMMAND,
    COLUMN_OUTCOME,
    COLUMN_REFUSAL,
    COLUMN_REQUEST_ID,
    COLUMN_SERVER_ID,
    COLUMN_REALM,
    COLUMN_ACTOR,
    COLUMN_ORIGIN,
    COLUMN_CONFIG_VERSION,
    COLUMN_FACT,
    COLUMN_TEXT,
    COLUMN_LEDGER,
    COLUMN_LEDGER_ID,
    COLUMN_DELTA,
    COLUMN_BALANCE,
    COLUMN_REASON,
    COLUMN_PURPOSE,
    COLUMN_LABEL,
    COLUMN_CHANCE,
    COLUMN_THROWS,
    COLUMN_HITS,
    COLUMN_FLOW,
    COLUMN_GOOD,
    COLUMN_AMOUNT,
    COLUMN_ITEM_ID,
    COLUMN_SERIAL,
    COLUMN_REVISION,
    COLUMN_SENT_TO,
    COLUMN_SENT_ID,
    COLUMN_STEP,
    COLUMN_DELIVERY_ID,
    COLUMN_HANDOVER,
    COLUMN_CASE_ID,
    COLUMN_RECORD,
    COLUMN_COUNT
};

enum row_entry {
    ENTRY_EVENT,
    ENTRY_FACT,
    ENTRY_MOVEMENT,
    ENTRY_ODDS,
    ENTRY_GOOD,
    ENTRY_SENT,
    ENTRY_DELIVERY,
    ENTRY_CASE,
    ENTRY_COUNT
};

extern const char *const row_columns[COLUMN_COUNT];
extern const char *const row_entries[ENTRY_COUNT];

struct row {
    struct row_cell {
        const char *text; /* NULL or empty if the row has none. */
        bool is_number;
    } cells[COLUMN_COUNT];
};

struct row_writer {
    FILE *out;
    bool csv;
    unsigned entries;   /* A bit for each kind to write. */
    const char *player; /* If set, rows about other players are left out. */
    const char *realm;  /* If set, so are the movements of other realms' balances. */
    uint64_t count;     /* Written so far. */
    const struct lw_known_tables *tables; /* Of the log that is being read. May be NULL. */
    struct lw_arena misses_arena;
    struct lw_map misses; /* Private: what rows_flush will write, by day and realm. */
};

void rows_write_event(struct row_writer *writer, struct lw_arena *arena, const AuditEvent *event);

/*
 * A roll on a long table gets rows only for the outcomes that came up. This writes the sums of its
 * other outcomes, and frees them. Call it after the last event, and before each checkpoint.
 */
void rows_flush(struct row_writer *writer);

/* Writes the header and the rows of all of a query's events. It sets the writer's filters. */
bool audit_rows_export(const struct audit_query *query, struct row_writer *writer,
                       struct lw_error *error);

/* In row_formats.c. Only CSV has a header. */
void rows_write_header(const struct row_writer *writer);
void rows_write(const struct row_writer *writer, const struct row *row);

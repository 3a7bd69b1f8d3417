/* The index keeps long tables of odds apart from its events, which a query reads in isolation. */
#include "audit/index.h"

void index_tables_save(struct index *index, struct lw_known_tables *known, struct lw_arena *scratch,
                       const AuditEvent *event)
{
    for (size_t i = 0; i < event->n_rolls; i++) {
        const TableDraw *draw = event->rolls[i]->table_draw;
        if (draw == NULL || draw->table == NULL ||
            !lw_known_tables_add(known, scratch, draw->table_id, draw->table))
            continue;
        SQL_RUN(&index->sql,
                "INSERT INTO odds_tables VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE"
                " SET at_ms = max(at_ms, ?2)",
                SQL_BLOB(lw_message_bytes(draw->table_id)), SQL_INT(event->decided_at_ms),
                SQL_BLOB(lw_message_pack(scratch, draw->table)));
    }
}

void index_tables_load(struct index *index, struct lw_known_tables *known, struct lw_arena *scratch,
                       const AuditEvent *event)
{
    for (size_t i = 0; i < event->n_rolls; i++) {
        const TableDraw *draw = event->rolls[i]->table_draw;
        if (draw == NULL || lw_known_tables_find(known, event->rolls[i]) != NULL)
            continue;
        sqlite3_stmt *row = SQL_QUERY(&index->sql, "SELECT copy FROM odds_tables WHERE id = ?",
                                      SQL_BLOB(lw_message_bytes(draw->table_id)));
        if (!sql_next(&index->sql, row))
            continue;
        const uint8_t *copy = sqlite3_column_blob(row, 0);
        const OddsTable *table = LW_UNPACK(
            scratch, OddsTable, ((struct lw_bytes){copy, (size_t)sqlite3_column_bytes(row, 0)}));
        if (table == NULL || !lw_known_tables_add(known, scratch, draw->table_id, table))
            sql_check(&index->sql, SQLITE_CORRUPT);
        sqlite3_reset(row);
    }
}

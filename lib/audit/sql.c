/* One SQLite connection. */
#include "audit/sql.h"

#include "base/text.h"

bool sql_check(struct sql *sql, int code)
{
    if (sql->failed || code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE)
        return !sql->failed;
    sql->failed = true;
    /* Our statements are fixed, so SQLITE_ERROR means that a table is missing or changed. */
    sql->damaged = code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR ||
                   code == SQLITE_CONSTRAINT;
    bool is_latest = sql->db != NULL && sqlite3_errcode(sql->db) == code;
    return lw_error_set(&sql->error, "%s.",
                        is_latest ? sqlite3_errmsg(sql->db) : sqlite3_errstr(code));
}

void sql_open(struct sql *sql, const char *path)
{
    *sql = (struct sql){0};
    sql_check(sql,
              sqlite3_open_v2(path, &sql->db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL));
}

void sql_close(struct sql *sql)
{
    for (size_t i = 0; i < sql->statement_count; i++)
        sqlite3_finalize(sql->statements[i].prepared);
    sqlite3_close(sql->db);
    *sql = (struct sql){0};
}

void sql_execute(struct sql *sql, const char *text)
{
    if (!sql->failed)
        sql_check(sql, sqlite3_exec(sql->db, text, NULL, NULL, NULL));
}

static sqlite3_stmt *prepare(struct sql *sql, const char *text)
{
    for (size_t i = 0; i < sql->statement_count; i++)
        if (sql->statements[i].text == text)
            return sql->statements[i].prepared;
    LW_ASSERT(sql->statement_count < SQL_STATEMENTS_MAX);
    sqlite3_stmt *prepared = NULL;
    if (sql_check(sql, sqlite3_prepare_v2(sql->db, text, -1, &prepared, NULL)))
        sql->statements[sql->statement_count++] = (struct sql_statement){text, prepared};
    return prepared;
}

static int bind(sqlite3_stmt *query, int place, const struct sql_value *value)
{
    switch (value->type) {
    case SQLITE_INTEGER:
        return sqlite3_bind_int64(query, place, value->integer);
    case SQLITE_FLOAT:
        return sqlite3_bind_double(query, place, value->real);
    case SQLITE_TEXT:
        return sqlite3_bind_text(query, place, (const char *)value->bytes.data,
                                 (int)value->bytes.size, SQLITE_STATIC);
    default:
        return sqlite3_bind_blob(query, place, value->bytes.data, (int)value->bytes.size,
                                 SQLITE_STATIC);
    }
}

sqlite3_stmt *sql_query(struct sql *sql, const char *text, const struct sql_value *values)
{
    sqlite3_stmt *query = sql->failed ? NULL : prepare(sql, text);
    if (query == NULL)
        return NULL;
    sqlite3_reset(query);
    for (int i = 0; values != NULL && values[i].type != 0; i++)
        sql_check(sql, bind(query, i + 1, &values[i]));
    return query;
}

bool sql_next(struct sql *sql, sqlite3_stmt *query)
{
    if (sql->failed)
        return false;
    int code = sqlite3_step(query);
    return sql_check(sql, code) && code == SQLITE_ROW;
}

int64_t sql_first_integer(struct sql *sql, sqlite3_stmt *query, int64_t absent)
{
    bool found = sql_next(sql, query) && sqlite3_column_type(query, 0) != SQLITE_NULL;
    int64_t value = found ? sqlite3_column_int64(query, 0) : absent;
    sqlite3_reset(query);
    return value;
}

const char *sql_text(struct lw_arena *arena, sqlite3_stmt *query, int column)
{
    const unsigned char *text = sqlite3_column_text(query, column);
    return text != NULL ? lw_text_copy(arena, (const char *)text) : "";
}

bool sql_commit(struct sql *sql)
{
    /* A query that was left before its last row would keep the transaction's snapshot open. */
    for (size_t i = 0; i < sql->statement_count; i++)
        sqlite3_reset(sql->statements[i].prepared);
    sql_execute(sql, "COMMIT");
    if (sql->failed && sql->db != NULL && !sqlite3_get_autocommit(sql->db))
        sqlite3_exec(sql->db, "ROLLBACK", NULL, NULL, NULL);
    return !sql->failed;
}

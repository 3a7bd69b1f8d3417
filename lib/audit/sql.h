/*
 * One SQLite connection, for one thread at a time. The first failure sticks: later calls do nothing
 * and queries have no rows, so a caller checks `failed` once, before it trusts or commits its work.
 */
#pragma once

#include <sqlite3.h>

#include "base/arena.h"
#include "base/error.h"

enum {
    SQL_STATEMENTS_MAX = 64
};

/* A zeroed struct is a closed connection. */
struct sql {
    sqlite3 *db;
    bool failed;
    bool damaged; /* The failure is in the file's content, so a new file would mend it. */
    struct lw_error error;
    struct sql_statement {
        const char *text;
        sqlite3_stmt *prepared;
    } statements[SQL_STATEMENTS_MAX];
    size_t statement_count;
};

struct sql_value {
    int type;
    int64_t integer;
    double real;
    struct lw_bytes bytes;
};

/* Text and bytes are borrowed until the statement's last row. */
#define SQL_INT(value) ((struct sql_value){.type = SQLITE_INTEGER, .integer = (value)})
#define SQL_REAL(value) ((struct sql_value){.type = SQLITE_FLOAT, .real = (value)})
#define SQL_TEXT(value) ((struct sql_value){.type = SQLITE_TEXT, .bytes = lw_text_bytes(value)})
#define SQL_BLOB(value) ((struct sql_value){.type = SQLITE_BLOB, .bytes = (value)})

/* The text must be a literal: the statement is prepared once, and kept under the text's address. */
#define SQL_QUERY(sql, text, ...) sql_query((sql), (text), (struct sql_value[]){__VA_ARGS__, {0}})
#define SQL_RUN(sql, text, ...) (void)sql_next((sql), SQL_QUERY((sql), (text), __VA_ARGS__))

void sql_open(struct sql *sql, const char *path);
void sql_close(struct sql *sql);

/* Runs statements that take no values. */
void sql_execute(struct sql *sql, const char *text);

/* The values end with a zeroed one, or are NULL. Step through the rows with sql_next. */
sqlite3_stmt *sql_query(struct sql *sql, const char *text, const struct sql_value *values);
bool sql_next(struct sql *sql, sqlite3_stmt *query);

/* The first column of the query's first row, or `absent` if it has no row or that is NULL. */
int64_t sql_first_integer(struct sql *sql, sqlite3_stmt *query, int64_t absent);

/* A copy of a column of the current row. Never NULL. */
const char *sql_text(struct lw_arena *arena, sqlite3_stmt *query, int column);

/* Commits, or rolls back after a failure. Returns whether it committed. */
bool sql_commit(struct sql *sql);

/* Records a failure, unless the code is one of SQLite's for success. Returns !sql->failed. */
bool sql_check(struct sql *sql, int code);

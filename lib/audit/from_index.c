/* Reads a query's events from the index. Whatever goes wrong there, a scan can still answer. */
#include <stdlib.h>

#include "audit/snapshot.h"
#include "audit/sources.h"

enum {
    TRIES_MAX = 2
};

struct audit_matches {
    struct snapshot snapshot;
    struct index_matches found;
    size_t next;
};

/* Within a partition, this is the order of the log. */
static int in_order_of_indexing(const void *left, const void *right)
{
    const struct index_match *a = left, *b = right;
    return (a->event > b->event) - (a->event < b->event);
}

/* False if an erasure has removed postings that the query needs. */
static bool find(struct audit_log *log, struct audit_matches *matches)
{
    struct index *index = &matches->snapshot.index;
    int64_t *keys;
    size_t count = snapshot_keys(&matches->snapshot, &log->lasting, &log->query, &keys);
    for (size_t i = 0; i < count && !log->query.omits_erased; i++)
        if (index_erased_at_ms(index, keys[i]) != INT64_MIN)
            return false;
    struct index_matches found =
        index_find(index, &log->lasting, keys, count, snapshot_range(&log->query));
    if (found.count > 1)
        qsort(found.items, found.count, sizeof(*found.items), in_order_of_indexing);
    /* Damage must show before the first event is handed out, while starting again is possible. */
    for (size_t i = 0; i < found.count; i++) {
        index_load(index, &log->arena, found.items[i].event);
        lw_arena_reset(&log->arena);
    }
    matches->found = found;
    return true;
}

/* The records that a scan would have met and reported. */
static struct audit_names find_rejects(struct audit_log *log, struct sql *sql)
{
    struct audit_names messages = {0};
    sqlite3_stmt *row = SQL_QUERY(
        sql,
        "SELECT topic, partition, (SELECT count(*) FROM sources other WHERE other.topic = "
        "own.topic),"
        " message FROM rejects JOIN sources own ON own.id = source WHERE at_ms >= ?",
        SQL_INT(log->query.from_ms > 0 ? log->query.from_ms - AUDIT_CLOCK_SLACK_MS : INT64_MIN));
    while (sql_next(sql, row)) {
        /* "<prefix>.<worker>.audit" */
        size_t count;
        char **parts = lw_text_split(&log->arena, sql_text(&log->arena, row, 0), '.', &count);
        const char *worker = parts[count > 1 ? count - 2 : 0];
        if (audit_query_takes_worker(&log->query, worker) &&
            audit_query_needs_partition(&log->query, worker, sqlite3_column_int(row, 1),
                                        sqlite3_column_int(row, 2)))
            LW_APPEND(&log->lasting, messages.items, messages.count,
                      sql_text(&log->lasting, row, 3));
    }
    return messages;
}

bool audit_index_open(struct audit_log *log)
{
    const struct audit_query *query = &log->query;
    bool has_key = query->ids != NULL || query->player != NULL ||
                   (query->actor != NULL && query->actor[0] != '\0') || query->crate != NULL;
    if (query->scans || !has_key || !store_has_index(query->store))
        return false;
    struct audit_matches *matches = LW_ALLOC(&log->lasting, struct audit_matches, 1);
    struct lw_error error;
    for (int tries = 0; tries < TRIES_MAX; tries++) {
        enum indexer_result result = snapshot_open(&matches->snapshot, query->store,
                                                   query->skips_refresh, &query->listener, &error);
        if (result == INDEXER_NO_KAFKA) {
            audit_log_fail(log, "%s", error.text);
            return true;
        }
        if (result == INDEXER_UNUSABLE)
            break;
        struct sql *sql = &matches->snapshot.index.sql;
        bool is_whole = find(log, matches);
        struct audit_names rejects = find_rejects(log, sql);
        if (is_whole && !sql->failed) {
            for (size_t i = 0; i < rejects.count; i++)
                audit_log_reject(log, "%s", rejects.items[i]);
            log->matches = matches;
            return true;
        }
        if (snapshot_close(&matches->snapshot, &error))
            return false;
    }
    log->index_trouble = lw_text_copy(&log->lasting, error.text);
    return false;
}

bool audit_index_next(struct audit_log *log, const AuditEvent **event)
{
    struct audit_matches *matches = log->matches;
    if (matches->next == matches->found.count)
        return false;
    *event = snapshot_event(&matches->snapshot, &log->arena,
                            matches->found.items[matches->next++].event, log->query.omits_erased);
    if (*event != NULL)
        index_tables_load(&matches->snapshot.index, &log->tables, &log->arena, *event);
    return true;
}

void audit_index_close(struct audit_log *log)
{
    if (log->matches != NULL && !snapshot_close(&log->matches->snapshot, &log->error))
        log->failed = true;
}

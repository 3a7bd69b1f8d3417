/* Looks up postings and events in the index. */
#include <stdlib.h>

#include "audit/index.h"
#include "game/player.h"

static int newest_first(const void *left, const void *right)
{
    const struct index_match *a = left, *b = right;
    if (a->at_ms != b->at_ms)
        return a->at_ms > b->at_ms ? -1 : 1;
    return (a->event < b->event) - (a->event > b->event);
}

static void sort_and_cut(struct index_matches *matches, size_t limit)
{
    if (matches->count > 1)
        qsort(matches->items, matches->count, sizeof(*matches->items), newest_first);
    size_t kept = 0;
    for (size_t i = 0; i < matches->count && (limit == 0 || kept < limit); i++)
        if (kept == 0 || matches->items[i].event != matches->items[kept - 1].event)
            matches->items[kept++] = matches->items[i];
    matches->count = kept;
}

struct index_matches index_find(struct index *index, struct lw_arena *arena, const int64_t *keys,
                                size_t key_count, struct index_range range)
{
    struct sql *sql = &index->sql;
    struct index_matches matches = {0};
    int64_t first = sql_first_integer(sql, sql_query(sql, "SELECT min(id) FROM events", NULL),
                                      index->next_event);
    for (int64_t epoch = index->next_event >> INDEX_EPOCH_BITS;
         epoch >= first >> INDEX_EPOCH_BITS && !sql->failed; epoch--) {
        for (size_t i = 0; i < key_count; i++) {
            sqlite3_stmt *rows = SQL_QUERY(
                sql,
                "SELECT at_ms, event FROM postings WHERE epoch = ? AND key = ? AND at_ms >= ?"
                " AND (at_ms, event) < (?, ?) ORDER BY at_ms DESC, event DESC",
                SQL_INT(epoch), SQL_INT(keys[i]), SQL_INT(range.from_ms),
                SQL_INT(range.before.at_ms), SQL_INT(range.before.event));
            for (size_t n = 0; (range.limit == 0 || n < range.limit) && sql_next(sql, rows); n++)
                LW_APPEND(arena, matches.items, matches.count,
                          {sqlite3_column_int64(rows, 0), sqlite3_column_int64(rows, 1)});
        }
    }
    sort_and_cut(&matches, range.limit);
    return matches;
}

struct index_record index_load(struct index *index, struct lw_arena *arena, int64_t event)
{
    struct sql *sql = &index->sql;
    struct index_record record = {.state = INDEX_RECORD_GONE};
    sqlite3_stmt *row =
        SQL_QUERY(sql,
                  "SELECT topic, partition, offset, copy FROM events JOIN sources"
                  " ON sources.id = source WHERE events.id = ? AND offset >= first_offset",
                  SQL_INT(event));
    if (!sql_next(sql, row))
        return record;
    const uint8_t *copy = sqlite3_column_blob(row, 3);
    size_t size = (size_t)sqlite3_column_bytes(row, 3);
    int64_t checksum = -1;
    if (size >= INDEX_CHECKSUM_BYTES) {
        memcpy(&checksum, copy, INDEX_CHECKSUM_BYTES);
        record.bytes = (struct lw_bytes){copy + INDEX_CHECKSUM_BYTES, size - INDEX_CHECKSUM_BYTES};
    }
    record.topic = sql_text(arena, row, 0);
    record.partition = sqlite3_column_int(row, 1);
    record.offset = sqlite3_column_int64(row, 2);
    if (checksum == INDEX_MARK_ERASED)
        record.state = INDEX_RECORD_ERASED;
    else if (checksum == INDEX_MARK_MENTION)
        record.state = INDEX_RECORD_MENTION;
    else if (checksum == index_checksum(index, record.offset, record.bytes))
        record.state = INDEX_RECORD_KEPT;
    else
        sql_check(sql, SQLITE_CORRUPT);
    return record;
}

int64_t index_erased_at_ms(struct index *index, int64_t key)
{
    struct sql *sql = &index->sql;
    return sql_first_integer(
        sql, SQL_QUERY(sql, "SELECT at_ms FROM erased WHERE key = ?", SQL_INT(key)), INT64_MIN);
}

int64_t index_mark(const AuditEvent *event, bool is_subject_erased)
{
    /* The mailbox's other subjects are names and orders, and each belongs to the player in it. */
    bool is_record = lw_text_equal(event->worker, "mailbox") && !lw_player_is_id(event->subject);
    return is_subject_erased || is_record ? INDEX_MARK_ERASED : INDEX_MARK_MENTION;
}

bool index_erasure_covers(int64_t erased_at_ms, const AuditEvent *event)
{
    return erased_at_ms != INT64_MIN &&
           (event->decided_at_ms <= erased_at_ms || lw_text_equal(event->command, "forget_name") ||
            lw_text_equal(event->command, "erase_subject"));
}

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

enum posting_column {
    EPOCH,
    KEY,
    AT_MS,
    EVENT,
    SEAL,
};

/* False at the end, and if the row is damaged. */
static bool next_posting(struct index *index, sqlite3_stmt *rows, int64_t *posting)
{
    if (!sql_next(&index->sql, rows))
        return false;
    for (int column = 0; column < SEAL; column++)
        posting[column] = sqlite3_column_int64(rows, column);
    return sqlite3_column_int64(rows, SEAL) == index_seal(index, posting, SEAL) ||
           sql_check(&index->sql, SQLITE_CORRUPT);
}

/*
 * A damaged row may hide from a search, or send it the wrong way. Either way the search ends next
 * to that row, so this also checks the seals of the rows on both sides of the range.
 */
static void find_in_epoch(struct index *index, struct lw_arena *arena, int64_t epoch, int64_t key,
                          struct index_range range, struct index_matches *matches)
{
    const struct sql_value top[] = {SQL_INT(epoch),
                                    SQL_INT(key),
                                    SQL_INT(range.before.at_ms),
                                    SQL_INT(range.before.event),
                                    {0}};
    int64_t posting[SEAL];
    next_posting(index,
                 sql_query(&index->sql,
                           "SELECT * FROM postings WHERE (epoch, key, at_ms, event) >= (?, ?, ?, ?)"
                           " ORDER BY epoch, key, at_ms, event",
                           top),
                 posting);
    sqlite3_stmt *rows =
        sql_query(&index->sql,
                  "SELECT * FROM postings WHERE (epoch, key, at_ms, event) < (?, ?, ?, ?)"
                  " ORDER BY epoch DESC, key DESC, at_ms DESC, event DESC",
                  top);
    for (size_t n = 0; (range.limit == 0 || n < range.limit) && next_posting(index, rows, posting);
         n++) {
        if (posting[EPOCH] != epoch || posting[KEY] != key || posting[AT_MS] < range.from_ms)
            break;
        LW_APPEND(arena, matches->items, matches->count, {posting[AT_MS], posting[EVENT]});
    }
}

int64_t index_first_event(struct index *index)
{
    return sql_first_integer(
        &index->sql, sql_query(&index->sql, "SELECT min(id) FROM events", NULL), index->next_event);
}

struct index_matches index_find(struct index *index, struct lw_arena *arena, const int64_t *keys,
                                size_t key_count, struct index_range range)
{
    struct index_matches matches = {0};
    int64_t first = index_first_event(index);
    for (int64_t epoch = index->next_event >> INDEX_EPOCH_BITS;
         epoch >= first >> INDEX_EPOCH_BITS && !index->sql.failed; epoch--)
        for (size_t i = 0; i < key_count; i++)
            find_in_epoch(index, arena, epoch, keys[i], range, &matches);
    sort_and_cut(&matches, range.limit);
    return matches;
}

struct index_record index_load(struct index *index, struct lw_arena *arena, int64_t event)
{
    struct sql *sql = &index->sql;
    struct index_record record = {.state = INDEX_RECORD_GONE};
    sqlite3_stmt *row =
        SQL_QUERY(sql,
                  "SELECT topic, partition, offset, copy, first_offset FROM events JOIN sources"
                  " ON sources.id = source WHERE events.id = ?",
                  SQL_INT(event));
    if (!sql_next(sql, row)) {
        if (event >= index_first_event(index)) /* Only the oldest rows are ever deleted. */
            sql_check(sql, SQLITE_CORRUPT);
        return record;
    }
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
    if (record.offset < sqlite3_column_int64(row, 4))
        record.state = INDEX_RECORD_GONE;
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

/* Takes erased players and expired events out of the index. */
#include "audit/index_write.h"
#include "base/message.h"
#include "game/name.h"

/* An UPDATE could leave the old bytes in a page's unused space. A blob is written where it lies. */
static void overwrite(struct index *index, int64_t event, int64_t mark)
{
    static const uint8_t zeros[4096];
    struct sql *sql = &index->sql;
    sqlite3_blob *blob = NULL;
    if (sql->failed ||
        !sql_check(sql, sqlite3_blob_open(sql->db, "main", "events", "copy", event, 1, &blob)))
        return;
    int size = sqlite3_blob_bytes(blob);
    for (int at = 0; at < size; at += (int)sizeof(zeros))
        sql_check(sql, sqlite3_blob_write(blob, zeros, LW_MIN(size - at, (int)sizeof(zeros)), at));
    sql_check(sql, sqlite3_blob_write(blob, &mark, INDEX_CHECKSUM_BYTES, 0));
    sql_check(sql, sqlite3_blob_close(blob));
}

static void drop_posting(struct index *index, int64_t key, struct index_match match)
{
    SQL_RUN(&index->sql,
            "DELETE FROM postings WHERE epoch = ? AND key = ? AND at_ms = ? AND event = ?",
            SQL_INT(match.event >> INDEX_EPOCH_BITS), SQL_INT(key), SQL_INT(match.at_ms),
            SQL_INT(match.event));
}

static void erase_event(struct index *index, struct lw_arena *scratch, int64_t key, int64_t at_ms,
                        struct index_match match)
{
    struct index_record record = index_load(index, scratch, match.event);
    const AuditEvent *event =
        record.state == INDEX_RECORD_KEPT ? LW_UNPACK(scratch, AuditEvent, record.bytes) : NULL;
    if (event != NULL ? !index_erasure_covers(at_ms, event) : match.at_ms > at_ms)
        return;
    drop_posting(index, key, match);
    if (event == NULL)
        return;
    const char *player, *name = event_recorded_name(event, &player);
    if (name != NULL) {
        drop_posting(index, index_key(index, INDEX_KEY_NAME_OF_PLAYER, player), match);
        drop_posting(index, index_key(index, INDEX_KEY_NAME_START, index_name_start(scratch, name)),
                     match);
    }
    bool is_subject = index_key(index, INDEX_KEY_ID, event->subject) == key;
    overwrite(index, match.event, index_mark(event, is_subject));
}

static void erase_key(struct index *index, int64_t key, int64_t at_ms)
{
    struct lw_arena arena = {0}, scratch = {0};
    at_ms = LW_MAX(at_ms, index_erased_at_ms(index, key));
    SQL_RUN(&index->sql, "REPLACE INTO erased VALUES (?, ?)", SQL_INT(key), SQL_INT(at_ms));
    sql_execute(&index->sql, "UPDATE state SET must_scrub = must_scrub + 1");
    struct index_matches matches = index_find(index, &arena, &key, 1, INDEX_ALL);
    for (size_t i = 0; i < matches.count; i++) {
        int64_t day = matches.items[i].at_ms / INDEX_DAY_MS;
        if (day <= at_ms / INDEX_DAY_MS &&
            (i == 0 || day != matches.items[i - 1].at_ms / INDEX_DAY_MS))
            figures_forget(index, key, day);
        erase_event(index, &scratch, key, at_ms, matches.items[i]);
        lw_arena_reset(&scratch);
    }
    lw_arena_deinit(&scratch);
    lw_arena_deinit(&arena);
}

void index_erase(struct index *index, const char *subject, int64_t at_ms)
{
    erase_key(index, index_key(index, INDEX_KEY_ID, subject), at_ms);
    /* A game server may give the player's name as the actor, even of a boss's event. */
    struct lw_arena arena = {0};
    const char *name = lw_name_of_subject(&arena, subject);
    if (name != NULL)
        erase_key(index, index_key(index, INDEX_KEY_ACTOR, name), at_ms);
    lw_arena_deinit(&arena);
}

/* `must_scrub` counts the changes that need it, so that one by another process is not missed. */
void index_scrub(struct index *index)
{
    struct sql *sql = &index->sql;
    int64_t due = sql_first_integer(sql, sql_query(sql, "SELECT must_scrub FROM state", NULL), 0);
    /* If another connection holds either step up, the next refresh tries again. */
    if (due == 0 || sqlite3_wal_checkpoint_v2(sql->db, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL,
                                              NULL) != SQLITE_OK)
        return;
    char *done =
        sqlite3_mprintf("UPDATE state SET must_scrub = 0 WHERE must_scrub = %lld", (long long)due);
    sqlite3_exec(sql->db, done, NULL, NULL, NULL);
    sqlite3_free(done);
}

/* Rows are deleted only from the table's start, so that SQLite moves none of the later ones. */
static void delete_oldest(struct index *index)
{
    struct sql *sql = &index->sql;
    int64_t first = sql_first_integer(
        sql,
        sql_query(sql,
                  "SELECT events.id FROM events CROSS JOIN sources ON sources.id = source"
                  " WHERE offset >= first_offset ORDER BY events.id LIMIT 1",
                  NULL),
        index->next_event);
    SQL_RUN(sql, "DELETE FROM events WHERE id < ?", SQL_INT(first));
    SQL_RUN(sql, "DELETE FROM postings WHERE epoch < ?", SQL_INT(first >> INDEX_EPOCH_BITS));
}

/* Overwrites the source's expired events that lie among other sources' live ones. */
static void sweep(struct index *index, struct index_source *source)
{
    struct sql *sql = &index->sql;
    for (;;) {
        sqlite3_stmt *row = SQL_QUERY(
            sql, "SELECT id, offset, at_ms FROM events WHERE id > ? AND source = ? ORDER BY id",
            SQL_INT(source->swept_event), SQL_INT(source->id));
        if (!sql_next(sql, row)) {
            source->swept_event = index->next_event - 1;
            source->first_at_ms = 0;
            return;
        }
        int64_t event = sqlite3_column_int64(row, 0);
        if (sqlite3_column_int64(row, 1) >= source->first_offset) {
            source->swept_event = event - 1;
            source->first_at_ms = sqlite3_column_int64(row, 2);
            return;
        }
        overwrite(index, event, INDEX_MARK_ERASED);
        source->swept_event = event;
    }
}

void index_expire(struct index *index, struct index_sources sources)
{
    delete_oldest(index);
    int64_t oldest_ms = INT64_MAX;
    for (struct index_source *source = sources.items; source < sources.items + sources.count;
         source++) {
        if (source->first_offset > 0)
            sweep(index, source);
        if (source->first_at_ms != 0)
            oldest_ms = LW_MIN(oldest_ms, source->first_at_ms);
        SQL_RUN(&index->sql, "DELETE FROM rejects WHERE source = ? AND offset < ?",
                SQL_INT(source->id), SQL_INT(source->first_offset));
    }
    figures_expire(index, oldest_ms);
    /* An erasure is remembered while the log has events that it covers, and a day longer. */
    SQL_RUN(&index->sql, "DELETE FROM erased WHERE at_ms < ? - ?", SQL_INT(oldest_ms),
            SQL_INT(INDEX_DAY_MS));
    sql_execute(&index->sql, "UPDATE state SET must_scrub = must_scrub + 1");
}

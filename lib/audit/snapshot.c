/* Reads the index on a connection of its own, so that queries wait for no writer. */
#include "audit/snapshot.h"

#include "audit/sources.h"
#include "base/message.h"
#include "kafka/reader.h"

enum {
    TRIES_MAX = 3,
    /* Reading on through this many records costs about as much as opening a reader. */
    FETCH_SKIP_MAX_RECORDS = 20000,
};

enum indexer_result snapshot_open(struct snapshot *snapshot, struct audit_store *store,
                                  bool skips_refresh, const struct audit_listener *listener,
                                  struct lw_error *error)
{
    *snapshot = (struct snapshot){.store = store};
    struct index *index = &snapshot->index;
    for (int tries = 0; tries < TRIES_MAX; tries++) {
        struct store_file file;
        enum indexer_result result =
            store_refresh(store, skips_refresh && tries == 0, listener, &file, error);
        if (result != INDEXER_LEVEL)
            return result;
        sql_open(&index->sql, file.path);
        sqlite3_busy_timeout(index->sql.db, (int)store_settings(store)->connect_timeout_ms);
        sql_execute(&index->sql, "PRAGMA temp_store = MEMORY");
        index_begin(index, false);
        /* With another salt, someone has emptied the file since, and it may not be level yet. */
        if (!index->sql.failed && memcmp(index->salt, file.salt, INDEX_SALT_BYTES) == 0)
            return INDEXER_LEVEL;
        if (index->sql.damaged)
            store_report_damage(store, file.salt);
        lw_error_set(error, "The audit index cannot be used. %s",
                     index->sql.failed ? index->sql.error.text : "It keeps being replaced.");
        sql_close(&index->sql);
    }
    return INDEXER_UNUSABLE;
}

static bool is_close_ahead(const struct lw_reader *reader, const struct index_record *record)
{
    size_t count;
    const struct lw_reader_position *at = lw_reader_positions(reader, &count);
    return lw_text_equal(at->topic, record->topic) && at->partition == record->partition &&
           at->next_offset <= record->offset &&
           record->offset < at->next_offset + FETCH_SKIP_MAX_RECORDS;
}

static const AuditEvent *fetch(struct snapshot *snapshot, struct lw_arena *arena,
                               const struct index_record *wanted)
{
    if (snapshot->reader == NULL || !is_close_ahead(snapshot->reader, wanted)) {
        struct lw_reader_source source = {.topic = wanted->topic,
                                          .partitions = LW_PARTITIONS_ONE,
                                          .partition = wanted->partition,
                                          .from = LW_FROM_OFFSET,
                                          .at = wanted->offset};
        lw_reader_close(snapshot->reader);
        snapshot->reader = lw_reader_open(store_settings(snapshot->store), AUDIT_CLIENT_ID, &source,
                                          1, &snapshot->fetch_error);
    }
    struct lw_reader_record record = {.offset = -1};
    enum lw_reader_status status = snapshot->reader != NULL ? LW_READER_RECORD : LW_READER_FAILED;
    while (status == LW_READER_RECORD && record.offset < wanted->offset)
        status = lw_reader_next_to_end(snapshot->reader, &record, &snapshot->fetch_error);
    snapshot->fetch_failed = status == LW_READER_FAILED;
    return status == LW_READER_RECORD && record.offset == wanted->offset
               ? LW_UNPACK(arena, AuditEvent, record.value)
               : NULL;
}

const AuditEvent *snapshot_event(struct snapshot *snapshot, struct lw_arena *arena, int64_t event,
                                 bool omits_erased)
{
    struct index *index = &snapshot->index;
    struct index_record record = index_load(index, arena, event);
    if (record.state == INDEX_RECORD_KEPT)
        return LW_UNPACK(arena, AuditEvent, record.bytes);
    if (record.state == INDEX_RECORD_GONE || snapshot->fetch_failed ||
        (omits_erased && record.state == INDEX_RECORD_ERASED))
        return NULL;
    const AuditEvent *fetched = fetch(snapshot, arena, &record);
    if (fetched == NULL || !omits_erased)
        return fetched;
    /* Its own subject may have been erased after someone else's erasure removed the copy. */
    int64_t erased_at_ms =
        index_erased_at_ms(index, index_key(index, INDEX_KEY_ID, fetched->subject));
    return index_erasure_covers(erased_at_ms, fetched) ? NULL : fetched;
}

size_t snapshot_keys(const struct snapshot *snapshot, struct lw_arena *arena,
                     const struct audit_query *query, int64_t **keys)
{
    const struct index *index = &snapshot->index;
    size_t count = 0;
    *keys = NULL;
    if (query->ids != NULL) {
        for (size_t i = 0; i < query->ids->count; i++)
            LW_APPEND(arena, *keys, count,
                      index_key(index, INDEX_KEY_ID, query->ids->entries[i].key));
    } else if (query->player != NULL) {
        LW_APPEND(arena, *keys, count, index_key(index, INDEX_KEY_ID, query->player));
    } else if (query->actor != NULL) {
        LW_APPEND(arena, *keys, count, index_key(index, INDEX_KEY_ACTOR, query->actor));
    } else if (query->crate != NULL) {
        LW_APPEND(arena, *keys, count, index_key(index, INDEX_KEY_CRATE, query->crate));
    }
    return count;
}

struct index_range snapshot_range(const struct audit_query *query)
{
    struct index_range range = INDEX_ALL;
    if (query->from_ms != 0)
        range.from_ms = query->from_ms;
    if (query->to_ms != 0)
        range.before = (struct index_match){query->to_ms, 0};
    return range;
}

bool snapshot_close(struct snapshot *snapshot, struct lw_error *error)
{
    struct sql *sql = &snapshot->index.sql;
    bool fine = !sql->failed && !snapshot->fetch_failed;
    if (sql->damaged)
        store_report_damage(snapshot->store, snapshot->index.salt);
    if (sql->failed)
        lw_error_set(error, "The audit index cannot be used. %s", sql->error.text);
    else if (snapshot->fetch_failed)
        *error = snapshot->fetch_error;
    lw_reader_close(snapshot->reader);
    sql_close(sql);
    return fine;
}

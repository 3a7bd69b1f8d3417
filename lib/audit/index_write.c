/* Adds events to the index. */
#include "audit/index_write.h"

#include <stdlib.h>

struct index_posting {
    int64_t key;
    int64_t at_ms;
    int64_t event;
};

static int64_t seal_of(const struct index *index, const struct index_source *source)
{
    const int64_t columns[] = {source->id,          source->first_offset, source->next_offset,
                               source->last_offset, source->first_at_ms,  source->swept_event};
    return index_seal(index, columns, LW_COUNT(columns));
}

struct index_sources index_sources_load(struct index *index, struct lw_arena *arena)
{
    struct index_sources sources = {0};
    sqlite3_stmt *row = sql_query(&index->sql, "SELECT * FROM sources ORDER BY id", NULL);
    while (sql_next(&index->sql, row)) {
        struct index_source source = {sqlite3_column_int64(row, 0), sql_text(arena, row, 1),
                                      sqlite3_column_int(row, 2),   sqlite3_column_int64(row, 3),
                                      sqlite3_column_int64(row, 4), sqlite3_column_int64(row, 5),
                                      sqlite3_column_int64(row, 6), sqlite3_column_int64(row, 7),
                                      sqlite3_column_int64(row, 8)};
        if (sqlite3_column_int64(row, 9) != seal_of(index, &source) ||
            source.id != (int64_t)sources.count)
            sql_check(&index->sql, SQLITE_CORRUPT);
        LW_APPEND(arena, sources.items, sources.count, source);
    }
    return sources;
}

void index_source_save(struct index *index, const struct index_source *source)
{
    SQL_RUN(&index->sql, "REPLACE INTO sources VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            SQL_INT(source->id), SQL_TEXT(source->topic), SQL_INT(source->partition),
            SQL_INT(source->first_offset), SQL_INT(source->next_offset),
            SQL_INT(source->last_offset), SQL_INT(source->last_checksum),
            SQL_INT(source->first_at_ms), SQL_INT(source->swept_event),
            SQL_INT(seal_of(index, source)));
}

/* The keys of the event that is being added. */
struct keys {
    struct index *index;
    struct lw_arena *arena;
    const AuditEvent *event;
    int64_t *items;
    size_t count;
    int64_t *erased; /* Of those whom it mentions, and whose erasure covers it. */
    size_t erased_count;
};

static void add_key(struct keys *keys, enum index_key_kind kind, const char *text)
{
    LW_APPEND(keys->arena, keys->items, keys->count, index_key(keys->index, kind, text));
}

static void add_id(void *keys, const char *id)
{
    add_key(keys, INDEX_KEY_ID, id);
}

static void add_crate(void *keys, const char *crate)
{
    add_key(keys, INDEX_KEY_CRATE, crate);
}

static bool has(const int64_t *keys, size_t count, int64_t key)
{
    for (size_t i = 0; i < count; i++)
        if (keys[i] == key)
            return true;
    return false;
}

static int ascending(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

static void drop_repeats(struct keys *keys)
{
    if (keys->count > 1)
        qsort(keys->items, keys->count, sizeof(*keys->items), ascending);
    size_t kept = 0;
    for (size_t i = 0; i < keys->count; i++)
        if (kept == 0 || keys->items[i] != keys->items[kept - 1])
            keys->items[kept++] = keys->items[i];
    keys->count = kept;
}

/* Partitions are read in no order, so an event may come after the erasure that covers it. */
static void gather_keys(struct keys *keys, struct lw_bytes record, bool has_erasures)
{
    const AuditEvent *event = keys->event;
    index_visit_people(keys->arena, event, record, add_id, keys);
    if (event->actor[0] != '\0')
        add_key(keys, INDEX_KEY_ACTOR, event->actor);
    drop_repeats(keys);
    for (size_t i = 0; has_erasures && i < keys->count; i++)
        if (index_erasure_covers(index_erased_at_ms(keys->index, keys->items[i]), event))
            LW_APPEND(keys->arena, keys->erased, keys->erased_count, keys->items[i]);
    event_visit_ids(event, add_id, keys);
    event_visit_crates(event, add_crate, keys);
    const char *player, *name = event_recorded_name(event, &player);
    if (name != NULL && keys->erased_count == 0) {
        add_key(keys, INDEX_KEY_NAME_START, index_name_start(keys->arena, name));
        add_key(keys, INDEX_KEY_NAME_OF_PLAYER, player);
    }
    drop_repeats(keys);
}

static struct lw_bytes copy_of(struct lw_arena *arena, int64_t checksum, struct lw_bytes record)
{
    uint8_t *copy = lw_arena_take(arena, INDEX_CHECKSUM_BYTES + record.size);
    memcpy(copy, &checksum, INDEX_CHECKSUM_BYTES);
    if (record.size > 0)
        memcpy(copy + INDEX_CHECKSUM_BYTES, record.data, record.size);
    return (struct lw_bytes){copy, INDEX_CHECKSUM_BYTES + record.size};
}

void index_batch_add(struct index_batch *batch, struct lw_arena *scratch,
                     struct index_source *source, const AuditEvent *event, struct lw_bytes record)
{
    struct index *index = batch->index;
    struct sql *sql = &index->sql;
    if (batch->event_count++ == 0)
        batch->has_erasures =
            sql_first_integer(sql, sql_query(sql, "SELECT 1 FROM erased LIMIT 1", NULL), 0) != 0;
    batch->bytes += record.size;
    if (lw_text_equal(event->command, "erase_subject") && lw_text_equal(event->outcome, "erased")) {
        index_batch_flush(batch);
        index_erase(index, event->subject, event->decided_at_ms);
        batch->has_erasures = true;
    }
    struct keys keys = {.index = index, .arena = scratch, .event = event};
    gather_keys(&keys, record, batch->has_erasures);

    int64_t id = index->next_event++, at_ms = event->decided_at_ms;
    bool is_erased =
        has(keys.erased, keys.erased_count, index_key(index, INDEX_KEY_ID, event->subject));
    struct lw_bytes copy =
        keys.erased_count > 0 ? copy_of(scratch, index_mark(event, is_erased), (struct lw_bytes){0})
                              : copy_of(scratch, source->last_checksum, record);
    SQL_RUN(sql, "INSERT INTO events VALUES (?, ?, ?, ?, ?)", SQL_INT(id), SQL_INT(source->id),
            SQL_INT(source->last_offset), SQL_INT(at_ms), SQL_BLOB(copy));
    for (size_t i = 0; i < keys.count; i++)
        if (!has(keys.erased, keys.erased_count, keys.items[i]))
            LW_APPEND(&batch->arena, batch->postings, batch->posting_count,
                      {keys.items[i], at_ms, id});
    if (source->first_at_ms == 0)
        source->first_at_ms = at_ms;
    figures_add(&batch->figures, index, scratch, id, event, !is_erased);
}

static int in_table_order(const void *left, const void *right)
{
    const struct index_posting *a = left, *b = right;
    if (a->event >> INDEX_EPOCH_BITS == b->event >> INDEX_EPOCH_BITS && a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return (a->event > b->event) - (a->event < b->event);
}

void index_batch_flush(struct index_batch *batch)
{
    struct index *index = batch->index;
    /* In the table's order, each page is written once. */
    if (batch->posting_count > 1)
        qsort(batch->postings, batch->posting_count, sizeof(*batch->postings), in_table_order);
    for (size_t i = 0; i < batch->posting_count; i++) {
        const struct index_posting *posting = &batch->postings[i];
        const int64_t row[] = {posting->event >> INDEX_EPOCH_BITS, posting->key, posting->at_ms,
                               posting->event};
        SQL_RUN(&index->sql, "INSERT INTO postings VALUES (?, ?, ?, ?, ?)", SQL_INT(row[0]),
                SQL_INT(row[1]), SQL_INT(row[2]), SQL_INT(row[3]),
                SQL_INT(index_seal(index, row, LW_COUNT(row))));
    }
    if (batch->event_count > 0)
        SQL_RUN(&index->sql, "UPDATE state SET next_event = ?", SQL_INT(index->next_event));
    figures_flush(&batch->figures, index);
    lw_arena_deinit(&batch->arena);
    batch->postings = NULL;
    batch->posting_count = 0;
}

/*
 * Checks the records of a state partition and writes them to Redis.
 *
 * A row's index members depend on its earlier value, which has to be read from Redis first. Heads
 * are the exception during a rebuild: they are written as they come, with no read and no index
 * members, and head_index.c indexes them later. Redis applies each write while the next is built.
 */
#include <sodium.h>

#include "base/checked.h"
#include "base/log.h"
#include "base/text.h"
#include "decision/stored.h"
#include "runtime/instance.h"
#include "runtime/progress.h"

enum {
    ROWS_PER_READ = 128,
    WRITE_MAX_BYTES = 4 * 1024 * 1024,
};

/* One write, while it is being built. */
struct replay {
    size_t next;             /* Among the partition's records. */
    struct lw_write reached; /* Only its mark and its progress record are used. */
    struct lw_map heads;     /* The last record of each head that bypasses the table. */
    struct lw_arena scratch; /* For checking one such head. */
};

/* Releases that do not seal their commands leave an odd owner, and later owners keep that bit. */
struct lw_mark lw_replay_next_mark(const struct lw_runtime *runtime,
                                   const struct lw_partition *partition)
{
    struct lw_mark mark = partition->mark;
    mark.owner = (runtime->options.time->random(runtime->options.time) | 1) << 1 | (mark.owner & 1);
    return mark;
}

static void give_up(struct lw_partition *partition, const char *why)
{
    if (!partition->must_rebuild)
        lw_log(LW_LOG_INFO, "Partition %d of the state topic %s.", partition->number, why);
    partition->must_rebuild = true;
}

/* Tells this record from the one that another log has at its offset. Never 0. */
static uint64_t digest_of(const struct lw_record *record)
{
    uint64_t words[crypto_generichash_BYTES_MIN / sizeof(uint64_t)];
    crypto_generichash_state state;
    crypto_generichash_init(&state, NULL, 0, sizeof words);
    crypto_generichash_update(&state, record->key.data, record->key.size);
    crypto_generichash_update(&state, record->value.data, record->value.size);
    crypto_generichash_final(&state, (uint8_t *)words, sizeof words);
    return (words[0] ^ (uint64_t)record->appended_at_ms) | 1;
}

static bool stop_at(struct lw_runtime *runtime, const struct lw_record *record, const char *why)
{
    lw_error_set(&runtime->error, "Partition %d of the state topic, at offset %lld, %s",
                 record->partition, (long long)record->offset, why);
    return lw_runtime_ok(runtime, LW_IO_FATAL);
}

static const char NOT_OURS[] = "has a record that no worker wrote. Only workers may write there.";

/* NULL is a tombstone. */
static bool read_row(struct lw_runtime *runtime, struct lw_arena *arena,
                     const struct lw_record *record, const Row **row)
{
    *row = NULL;
    if (record->key.data == NULL || strlen((const char *)record->key.data) != record->key.size)
        return stop_at(runtime, record, NOT_OURS);
    if (record->value.data == NULL)
        return true;
    *row = LW_UNPACK(arena, Row, record->value);
    if (*row == NULL || (*row)->format == 0)
        return stop_at(runtime, record, NOT_OURS);
    if ((*row)->format > LW_ROW_FORMAT)
        return stop_at(runtime, record,
                       lw_text_format(&runtime->work,
                                      "has format %u, and this release reads up to %d. Run the "
                                      "release that wrote it, or a later one.",
                                      (*row)->format, LW_ROW_FORMAT));
    return true;
}

static bool check_row(struct lw_runtime *runtime, struct lw_arena *arena,
                      const struct lw_record *record, const Row *row)
{
    const char *key = (const char *)record->key.data;
    const char *fault = lw_stored_fault(arena, runtime->options.engine.worker, key, row);
    return fault == NULL ||
           stop_at(runtime, record,
                   lw_text_format(arena, "has the row '%.200s', which %s.", key, fault));
}

static bool take_progress(struct lw_runtime *runtime, struct lw_partition *partition,
                          const struct lw_record *record, struct lw_write *next)
{
    const Progress *progress = lw_progress_unpack(&runtime->work, record->value);
    struct lw_mark *mark = &next->mark;
    if (progress == NULL || progress->input_offset < 0 || progress->now_ms < 0 ||
        progress->now_ms > INT64_MAX / 2)
        return stop_at(runtime, record, NOT_OURS);
    if (mark->whole && progress->lineage != mark->lineage)
        give_up(partition, "is not the log that Redis copied");
    partition->has_progress = partition->had_progress = true;
    next->progress = record->value;
    partition->shard.progress = *progress;
    partition->shard.progress.base.n_unknown_fields = 0; /* They would outlive the arena. */
    mark->lineage = progress->lineage;
    mark->offset = record->offset;
    return true;
}

/* Through a table, which finds what each row had in the indexes before. */
static bool put_rows(struct lw_table *table, const char *const *keys, const Row *const *rows,
                     size_t count)
{
    jmp_buf escape;
    table->escape = &escape;
    if (setjmp(escape) != 0) {
        table->escape = NULL;
        return false;
    }
    lw_table_load(table, keys, count);
    for (size_t i = 0; i < count; i++)
        lw_table_put(table, keys[i], rows[i]);
    table->escape = NULL;
    return true;
}

/* Takes some of the next records. Those that need their earlier values share one read. */
static bool put_some(struct lw_runtime *runtime, struct lw_partition *partition,
                     struct replay *replay)
{
    const char *keys[ROWS_PER_READ];
    const Row *rows[ROWS_PER_READ];
    size_t count = 0;
    while (replay->next < partition->record_count && count < ROWS_PER_READ) {
        const struct lw_record *record = &partition->records[replay->next++];
        const char *key = (const char *)record->key.data;
        bool is_progress = key != NULL && lw_text_equal(key, LW_PROGRESS_KEY);
        bool is_blind = !partition->mark.whole && key != NULL && strchr(key, '/') != NULL &&
                        lw_table_key_is_head(key);
        lw_arena_reset(&replay->scratch);
        struct lw_arena *arena = is_blind ? &replay->scratch : &runtime->work;
        if (!read_row(runtime, arena, record, &rows[count]) ||
            (is_progress ? !take_progress(runtime, partition, record, &replay->reached)
                         : !check_row(runtime, arena, record, rows[count])))
            return false;
        runtime->stats.restored_rows += !is_progress;
        if (is_blind)
            lw_map_put(&runtime->work, &replay->heads, key, record);
        else if (!is_progress)
            keys[count++] = key;
    }
    return put_rows(&partition->shard.table, keys, rows, count);
}

/* The changes in the partition's table, and the heads that bypass it. */
static struct lw_write write_of(const struct lw_partition *partition, const struct lw_map *heads)
{
    const struct lw_table *table = &partition->shard.table;
    struct lw_write write = {
        .partition = partition->number,
        .expected = partition->mark,
        .changes = LW_ALLOC(table->arena, struct lw_change, table->written_count + heads->count),
    };
    for (size_t i = 0; i < table->written_count; i++) {
        const struct lw_slot *slot = table->written[i];
        if (slot->after == slot->before)
            continue;
        struct lw_change *change = &write.changes[write.change_count++];
        change->key = slot->key;
        if (slot->after != NULL)
            change->value = lw_message_pack(table->arena, slot->after);
        lw_index_diff(table->arena, slot->key, slot->before, slot->after, &write.gained,
                      &write.lost);
    }
    for (size_t i = 0; i < heads->count; i++) {
        const struct lw_record *record = heads->entries[i].value;
        write.changes[write.change_count++] =
            (struct lw_change){heads->entries[i].key, record->value};
    }
    return write;
}

/*
 * If Kafka removed a tombstone after its row had been read, Redis now has a row too many. Reading
 * the topic again mends that. A surplus that survives it has another cause, and is only reported.
 */
static bool check_row_count(struct lw_runtime *runtime, struct lw_partition *partition)
{
    struct lw_store *store = runtime->options.store;
    int64_t *expected = &partition->shard.progress.row_count;
    int64_t found;
    if (!lw_runtime_ok(runtime,
                       store->count_rows(store, partition->number, &found, &runtime->error)) ||
        !lw_copy_check(runtime, partition))
        return false;
    bool differs = *expected > 0 && found != *expected;
    partition->recounting = differs && found > *expected && !partition->recounting;
    if (partition->recounting)
        give_up(partition, "has fewer rows than Redis, so a tombstone expired before it was read");
    else if (differs)
        lw_log(LW_LOG_WARNING,
               "Partition %d of the state topic has %lld rows, and its last owner counted %lld.",
               partition->number, (long long)found, (long long)*expected);
    *expected = found;
    return true;
}

/* One write. It is bounded by what it reads, since a tombstone is small and its row may not be. */
static bool write_some(struct lw_runtime *runtime, struct lw_partition *partition,
                       struct replay *replay)
{
    lw_arena_reset(&runtime->work);
    lw_copy_open_table(runtime, partition);
    /* Every write has a new owner. Otherwise Redis could lose one unseen. */
    replay->reached = (struct lw_write){.mark = lw_replay_next_mark(runtime, partition)};
    replay->heads = (struct lw_map){0};
    while (replay->next < partition->record_count && runtime->work.used_bytes < WRITE_MAX_BYTES)
        if (!put_some(runtime, partition, replay))
            return false;
    bool at_end =
        replay->next == partition->record_count && partition->read_offset >= partition->state_end;
    /* The log that the mark came from has a progress record at the mark, or after it. */
    if (at_end && partition->from_mark && !partition->has_progress)
        give_up(partition, "is not the log that Redis copied");
    if (partition->must_rebuild)
        return true;

    struct lw_write write = write_of(partition, &replay->heads);
    write.progress = replay->reached.progress;
    struct lw_mark mark = replay->reached.mark;
    if (at_end) {
        mark = (struct lw_mark){mark.owner,    mark.lineage,
                                mark.offset,   lw_runtime_wall_ms(runtime),
                                .whole = true, .heads_pending = mark.heads_pending || !mark.whole};
    } else if (!mark.whole) {
        mark.last_offset = partition->records[replay->next - 1].offset;
        mark.last_digest = digest_of(&partition->records[replay->next - 1]);
    }
    write.mark = mark;
    if (!lw_copy_write(runtime, &write, 1, true))
        return false;
    partition->replayed = at_end;
    return !at_end || !partition->has_progress || check_row_count(runtime, partition);
}

/*
 * Reading resumes at the last record that Redis has. If that is gone, compaction may have removed
 * later tombstones too. The mark's age does not rule this out, because Kafka times tombstones by
 * the broker's clock, which may have jumped.
 */
static void find_mark(struct lw_partition *partition)
{
    if (!partition->from_mark || partition->mark_found || partition->record_count == 0)
        return;
    const struct lw_record *first = &partition->records[0];
    struct lw_mark mark = partition->mark;
    partition->mark_found =
        mark.whole ? first->offset == mark.offset
                   : first->offset == mark.last_offset && digest_of(first) == mark.last_digest;
    if (!partition->mark_found)
        give_up(partition, "no longer has the record that Redis last copied");
}

bool lw_replay(struct lw_runtime *runtime, struct lw_partition *partition)
{
    find_mark(partition);
    struct replay replay = {0};
    bool written = true;
    while (written && !partition->must_rebuild) {
        written = write_some(runtime, partition, &replay);
        if (replay.next == partition->record_count)
            break;
    }
    lw_arena_deinit(&replay.scratch);
    return written;
}

/*
 * Reads and writes a partition's copy in Redis. The copy is trusted only while it has the mark that
 * this process last wrote. Reads show the unsaved changes too.
 */
#include "base/checked.h"
#include "decision/overlay.h"
#include "runtime/instance.h"

enum {
    MARK_RENEWAL_MS = 60 * 60 * 1000
};

static bool require_mark(struct lw_runtime *runtime, int32_t partition, struct lw_mark found)
{
    if (lw_mark_equal(found, runtime->partitions[partition].mark))
        return true;
    lw_error_set(&runtime->error, "Redis %s partition %d",
                 found.owner == 0 ? "has lost"
                                  : "was rolled back, or another instance has written, in",
                 partition);
    return lw_runtime_ok(runtime, LW_IO_FAILED);
}

/* A look at another's partition may fail, and the batch goes on. */
static bool accept(struct lw_runtime *runtime, enum lw_io io, int32_t partition, bool exact,
                   struct lw_mark found)
{
    if (!exact)
        return io == LW_IO_OK && found.whole;
    return lw_runtime_ok(runtime, io) && require_mark(runtime, partition, found);
}

static bool read_stored(struct lw_runtime *runtime, int32_t partition, bool exact,
                        const char *const *keys, size_t count, struct lw_bytes *values)
{
    struct lw_store *store = runtime->options.store;
    struct lw_mark found = {0};
    enum lw_io io =
        store->read(store, &runtime->work, partition, keys, count, values, &found, &runtime->error);
    return accept(runtime, io, partition, exact, found);
}

static bool read_rows(struct lw_source *source, int32_t partition, bool exact,
                      const char *const *keys, size_t count, struct lw_bytes *values)
{
    struct lw_runtime *runtime = (struct lw_runtime *)source;
    if (runtime->partitions[partition].phase != LW_SERVING)
        return read_stored(runtime, partition, exact, keys, count, values);

    struct lw_arena *arena = &runtime->work;
    const char **missing = LW_ALLOC(arena, const char *, count);
    size_t *places = LW_ALLOC(arena, size_t, count);
    size_t missing_count = 0;
    struct lw_cache_key *hashed = LW_ALLOC(arena, struct lw_cache_key, count);
    for (size_t i = 0; i < count; i++)
        hashed[i] = lw_cache_key(runtime->cache, keys[i]);
    lw_cache_prefetch(runtime->cache, hashed, count);
    for (size_t i = 0; i < count; i++) {
        const struct lw_cached *cached = lw_cache_find(runtime->cache, hashed[i]);
        if (cached == NULL) {
            places[missing_count] = i;
            missing[missing_count++] = keys[i];
        } else {
            values[i] = lw_arena_copy_bytes(arena, lw_cached_value(cached));
            __builtin_prefetch(cached->pin);
        }
    }
    runtime->stats.cache_hits += count - missing_count;
    runtime->stats.cache_misses += missing_count;
    if (missing_count == 0)
        return true;

    struct lw_bytes *stored = LW_ALLOC(arena, struct lw_bytes, missing_count);
    if (!read_stored(runtime, partition, exact, missing, missing_count, stored))
        return false;
    for (size_t i = 0; i < missing_count; i++) {
        values[places[i]] = stored[i];
        if (exact)
            (void)lw_cache_put(runtime->cache, hashed[places[i]], stored[i]);
    }
    return true;
}

static bool read_range(struct lw_source *source, int32_t partition, bool exact,
                       struct lw_range range, struct lw_members *members)
{
    struct lw_runtime *runtime = (struct lw_runtime *)source;
    struct lw_store *store = runtime->options.store;
    struct lw_mark found = {0};
    struct lw_overlay changes = {.range = range};
    lw_save_note_range(runtime,
                       lw_unsaved_overlay(runtime->unsaved, &runtime->work, partition, &changes));
    enum lw_io io = store->range(store, &runtime->work, partition, lw_overlay_needs(&changes),
                                 members, &found, &runtime->error);
    if (!accept(runtime, io, partition, exact, found) ||
        (found.heads_pending && !lw_head_index_allows(runtime, partition, exact, range)))
        return false;
    if (changes.count > 0)
        *members = lw_overlay_apply(&runtime->work, &changes, *members);
    return true;
}

const struct lw_source lw_copy_source = {read_rows, read_range};

void lw_copy_open_table(struct lw_runtime *runtime, struct lw_partition *partition)
{
    partition->shard.table = (struct lw_table){
        .arena = &runtime->work, .source = &runtime->source, .partition = partition->number};
}

bool lw_copy_write(struct lw_runtime *runtime, const struct lw_write *writes, size_t count,
                   bool may_go_on)
{
    struct lw_store *store = runtime->options.store;
    /* Even if it fails: Redis then refuses any later write, unless it has taken this one. */
    for (const struct lw_write *write = writes; write < writes + count; write++)
        runtime->partitions[write->partition].mark = write->mark;
    return lw_runtime_ok(
        runtime, (may_go_on ? store->send : store->write)(store, writes, count, &runtime->error));
}

bool lw_copy_check(struct lw_runtime *runtime, struct lw_partition *partition)
{
    struct lw_members first = {0};
    if (!read_range(&runtime->source, partition->number, true, lw_range_of_wake_ups(1), &first))
        return false;
    partition->shard.next_wake_ms =
        first.count > 0 ? lw_index_parse(&runtime->work, first.items[0]).number : INT64_MAX;
    return true;
}

static bool count_gauges(struct lw_runtime *runtime, const struct lw_partition *partition)
{
    const struct lw_worker *worker = runtime->options.engine.worker;
    struct lw_store *store = runtime->options.store;
    int64_t *rows = runtime->stats.partitions[partition->number].rows;
    for (size_t i = 0; i < worker->row_kind_count; i++) {
        if (worker->row_kinds[i].gauge == NULL)
            continue;
        struct lw_range all = lw_range_of_index(&runtime->work, worker->row_kinds[i].name, NULL, 0);
        if (!lw_runtime_ok(runtime,
                           store->count(store, partition->number, all, &rows[i], &runtime->error)))
            return false;
    }
    return true;
}

bool lw_copy_tend(struct lw_runtime *runtime, struct lw_partition *partition)
{
    if (!lw_copy_check(runtime, partition) || !count_gauges(runtime, partition))
        return false;
    int64_t wall_ms = lw_runtime_wall_ms(runtime);
    if (wall_ms - partition->mark.at_ms < MARK_RENEWAL_MS)
        return true;
    struct lw_write renewal = {
        .partition = partition->number, .expected = partition->mark, .mark = partition->mark};
    renewal.mark.at_ms = wall_ms;
    return lw_copy_write(runtime, &renewal, 1, false);
}

/* The runtime's seam to Redis, on a store that can be wiped, rolled back and partly evicted. */
#include "base/checked.h"
#include "decision/progress_record.h"
#include "tests/sim/lab.h"

void lab_copy_clear(struct lab_copy *copy)
{
    sorted_clear(&copy->rows);
    sorted_clear(&copy->members);
    *copy = (struct lab_copy){0};
}

static void overwrite(struct lab_copy *to, const struct lab_copy *from)
{
    lab_copy_clear(to);
    *to = (struct lab_copy){from->mark, sorted_copy(&from->rows), sorted_copy(&from->members),
                            from->members_evicted, from->progress};
}

void lab_redis_wipe(struct lab *lab)
{
    for (size_t i = 0; i < lab->worker_count * LAB_PARTITIONS; i++)
        lab_copy_clear(&lab->workers[i / LAB_PARTITIONS].copies[i % LAB_PARTITIONS]);
}

void lab_redis_snapshot(struct lab *lab)
{
    for (size_t i = 0; i < lab->worker_count * LAB_PARTITIONS; i++) {
        struct lab_worker *worker = &lab->workers[i / LAB_PARTITIONS];
        overwrite(&worker->snapshots[i % LAB_PARTITIONS], &worker->copies[i % LAB_PARTITIONS]);
    }
}

void lab_redis_roll_back(struct lab *lab)
{
    for (size_t i = 0; i < lab->worker_count * LAB_PARTITIONS; i++) {
        struct lab_worker *worker = &lab->workers[i / LAB_PARTITIONS];
        overwrite(&worker->copies[i % LAB_PARTITIONS], &worker->snapshots[i % LAB_PARTITIONS]);
    }
}

/* The worker's copies, or NULL if the call fails. */
static struct lab_copy *reach(struct lw_store *store, const char *point, struct lw_error *error)
{
    struct lab_node *node = LAB_NODE_OF(store, store);
    bool reached =
        lab_point(node, point, error) &&
        (node->lab->now_ms >= node->lab->redis_back_ms || lw_error_set(error, "Redis is away"));
    return reached ? node->worker->copies : NULL;
}

static enum lw_io read_rows(struct lw_store *store, struct lw_arena *arena, int32_t partition,
                            const char *const *keys, size_t count, struct lw_bytes *values,
                            struct lw_mark *mark, struct lw_error *error)
{
    const struct lab_copy *copies = reach(store, "before reading rows", error);
    if (copies == NULL)
        return LW_IO_FAILED;
    *mark = copies[partition].mark;
    for (size_t i = 0; i < count; i++)
        values[i] = lw_text_equal(keys[i], LW_PROGRESS_KEY)
                        ? copies[partition].progress
                        : lw_arena_copy_bytes(
                              arena, sorted_get(&copies[partition].rows, lw_text_bytes(keys[i])));
    struct lab *lab = LAB_NODE_OF(store, store)->lab;
    lab->most_arena_bytes = LW_MAX(lab->most_arena_bytes, arena->used_bytes);
    return LW_IO_OK;
}

static enum lw_io read_range(struct lw_store *store, struct lw_arena *arena, int32_t partition,
                             struct lw_range range, struct lw_members *members,
                             struct lw_mark *mark, struct lw_error *error)
{
    const struct lab_copy *copies = reach(store, "before reading an index", error);
    if (copies == NULL)
        return LW_IO_FAILED;
    *mark = copies[partition].members_evicted ? (struct lw_mark){0} : copies[partition].mark;
    *members = sorted_range(&copies[partition].members, arena, range);
    return LW_IO_OK;
}

static enum lw_io count_range(struct lw_store *store, int32_t partition, struct lw_range range,
                              int64_t *count, struct lw_error *error)
{
    const struct lab_copy *copies = reach(store, "before counting an index", error);
    if (copies == NULL)
        return LW_IO_FAILED;
    struct lw_arena scratch = {0};
    range.limit = SIZE_MAX;
    *count = (int64_t)sorted_range(&copies[partition].members, &scratch, range).count;
    lw_arena_deinit(&scratch);
    return LW_IO_OK;
}

static enum lw_io write_all(struct lw_store *store, const struct lw_write *writes, size_t count,
                            struct lw_error *error)
{
    /* As on a Redis Cluster, each partition is checked and written in a transaction of its own. */
    for (const struct lw_write *write = writes; write < writes + count; write++) {
        struct lab_copy *copies =
            reach(store, write == writes ? "before writing to Redis" : "between two slots", error);
        if (copies == NULL)
            return LW_IO_FAILED;
        struct lab_copy *copy = &copies[write->partition];
        if (!write->clear && !lw_mark_equal(copy->mark, write->expected)) {
            lab_node_trace(LAB_NODE_OF(store, store), "finds another mark in partition %d",
                           write->partition);
            lw_error_set(error, "another mark");
            return LW_IO_FAILED;
        }
        if (write->clear)
            lab_copy_clear(copy);
        sorted_mark(&copy->members, write->lost, false);
        sorted_mark(&copy->members, write->gained, true);
        for (size_t i = 0; i < write->change_count; i++)
            sorted_put(&copy->rows, lw_text_bytes(write->changes[i].key), write->changes[i].value);
        copy->mark = write->mark;
        if (write->progress.data != NULL)
            copy->progress =
                lw_arena_copy_bytes(&LAB_NODE_OF(store, store)->lab->arena, write->progress);
    }
    return reach(store, "after writing to Redis", error) != NULL ? LW_IO_OK : LW_IO_FAILED;
}

/* The caller is never told of a failure, which is the worst that the real store may do. */
static enum lw_io send_all(struct lw_store *store, const struct lw_write *writes, size_t count,
                           struct lw_error *error)
{
    (void)write_all(store, writes, count, error);
    return LW_IO_OK;
}

static enum lw_io count_rows(struct lw_store *store, int32_t partition, int64_t *count,
                             struct lw_error *error)
{
    const struct lab_copy *copies = reach(store, "before counting rows", error);
    if (copies == NULL)
        return LW_IO_FAILED;
    *count = (int64_t)copies[partition].rows.count;
    return LW_IO_OK;
}

/* As in Redis, the cursor walks the buckets of a hash table, so rows come in no useful order. */
static enum lw_io scan_rows(struct lw_store *store, struct lw_arena *arena, int32_t partition,
                            struct lw_scan *scan, struct lw_error *error)
{
    const struct lab_copy *copies = reach(store, "before scanning rows", error);
    if (copies == NULL)
        return LW_IO_FAILED;
    const struct sorted *rows = &copies[partition].rows;
    uint64_t end = scan->cursor + 1 + UINT8_MAX * scan->page_rows / LW_MAX(rows->count, (size_t)1);
    scan->rows = NULL;
    scan->row_count = 0;
    for (size_t i = 0; i < rows->count; i++) {
        const struct sorted_entry *row = &rows->entries[i];
        uint8_t bucket = 0;
        for (size_t at = 0; at < row->key.size; at++)
            bucket = (uint8_t)(bucket * 31 + row->key.data[at]);
        if (bucket >= scan->cursor && bucket < end)
            LW_APPEND(arena, scan->rows, scan->row_count,
                      {lw_text_copy(arena, (const char *)row->key.data),
                       lw_arena_copy_bytes(arena, row->value)});
    }
    scan->done = end > UINT8_MAX;
    scan->cursor = scan->done ? 0 : end;
    return LW_IO_OK;
}

const struct lw_store lab_store = {read_rows, read_range, count_range, write_all,
                                   send_all,  count_rows, scan_rows};

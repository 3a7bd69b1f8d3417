/*
 * Adds the heads to a rebuilt partition's index, a page at a time, while the partition serves.
 *
 * A sorted set costs Redis several times as much as a hash, and few commands need the heads in it:
 * leaderboards, the list of debtors, a season's sweep and a change of realms. Until it is complete,
 * every listing across partitions says that it is partial, and the last two make the partition
 * wait.
 *
 * Each page is read from Redis and indexed under the same mark, so it never adds a score that a
 * batch has replaced. A batch indexes what it changes as usual, and doing so twice is harmless.
 */
#include "base/checked.h"
#include "base/log.h"
#include "runtime/instance.h"

enum {
    /* A page holds up the next batch for a few milliseconds. */
    PAGE_MAX_ROWS = 512,
    /* A restore that has read something this recently goes first, since players wait for it. */
    RESTORE_BUSY_US = 200 * 1000,
};

bool lw_head_index_extend(struct lw_runtime *runtime, struct lw_partition *partition)
{
    if (!partition->mark.heads_pending)
        return true;
    struct lw_store *store = runtime->options.store;
    struct lw_arena *arena = &runtime->work;
    struct lw_scan *scan = &partition->head_scan;
    scan->heads_only = true;
    scan->page_rows = LW_MIN(runtime->options.batch_size, (size_t)PAGE_MAX_ROWS);
    bool is_first_page = scan->cursor == 0;
    if (!lw_runtime_ok(runtime,
                       store->scan(store, arena, partition->number, scan, &runtime->error)))
        return false;

    struct lw_write write = {.partition = partition->number,
                             .expected = partition->mark,
                             .mark = lw_replay_next_mark(runtime, partition)};
    write.mark.heads_pending = !scan->done;
    for (const struct lw_change *row = scan->rows; row < scan->rows + scan->row_count; row++)
        if (lw_table_key_is_head(row->key))
            lw_index_diff(arena, row->key, NULL, LW_UNPACK(arena, Row, row->value), &write.gained,
                          &write.lost);
    if (!lw_copy_write(runtime, &write, 1, false))
        return false;
    partition->shard.heads_pending = !scan->done;
    partition->heads_first &= !scan->done;
    if (scan->done && !is_first_page)
        lw_log(LW_LOG_INFO, "The index of partition %d is complete.", partition->number);
    return true;
}

struct lw_partition *lw_head_index_due(const struct lw_runtime *runtime)
{
    struct lw_partition *due = NULL;
    bool restore_is_busy = false;
    LW_EACH_PARTITION (runtime, partition) {
        bool restoring = partition->phase == LW_RESTORING;
        if (restoring && partition->replayed)
            return partition;
        restore_is_busy |=
            restoring && lw_runtime_now_us(runtime) - partition->advanced_us < RESTORE_BUSY_US;
        if (partition->phase == LW_SERVING && partition->mark.heads_pending)
            due = partition;
    }
    return restore_is_busy ? NULL : due;
}

bool lw_head_index_allows(struct lw_runtime *runtime, int32_t partition, bool exact,
                          struct lw_range range)
{
    if (!exact || !lw_range_is_of_all_rows(range))
        return exact;
    runtime->partitions[partition].heads_first = true;
    lw_error_set(&runtime->error,
                 "Partition %d must list its players, so it waits until its index is complete",
                 partition);
    return lw_runtime_ok(runtime, LW_IO_FAILED);
}

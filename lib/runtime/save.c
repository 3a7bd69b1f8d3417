/*
 * Writes committed rows to Redis. An instance that keeps up writes each batch at once. One that is
 * behind lets them wait, so that a busy row costs Redis one write in seconds. They are safe in the
 * state topic meanwhile, and the next owner reads them from there if this one crashes.
 */
#include "base/checked.h"
#include "runtime/instance.h"

enum {
    WAIT_MAX_US = 5 * 1000 * 1000,
    /* Redis serves nobody else during one write, which takes about 3 µs a row. */
    WRITE_ROWS = 1024,
    WRITE_BYTES = 2 * 1024 * 1024,
    /* A range that takes more work than this, in members, costs more than waiting saves. */
    RANGE_WORK_MAX = 8192,
    HURRIED_BATCH_ROWS = 2048,
};

void lw_save_note_range(struct lw_runtime *runtime, size_t work)
{
    if (work <= RANGE_WORK_MAX || !runtime->batch_is_open)
        return;
    runtime->hurry_until_us = lw_runtime_now_us(runtime) + WAIT_MAX_US;
    runtime->met_slow_range = true;
}

static bool is_hurried(const struct lw_runtime *runtime)
{
    return lw_runtime_now_us(runtime) < runtime->hurry_until_us;
}

bool lw_save_wants_batch_ended(const struct lw_runtime *runtime)
{
    return runtime->met_slow_range ||
           (lw_unsaved_open_rows(runtime->unsaved) >= HURRIED_BATCH_ROWS && is_hurried(runtime));
}

static bool may_wait(const struct lw_runtime *runtime)
{
    if (runtime->options.engine.worker->needs_fresh_copies || is_hurried(runtime))
        return false;
    int64_t lag = 0;
    LW_EACH_PARTITION (runtime, partition)
        if (partition->held_up == NULL)
            lag += lw_partition_lag(runtime, partition);
    return lag > (int64_t)runtime->options.batch_size;
}

static bool is_crowded(const struct lw_runtime *runtime)
{
    size_t bytes = lw_cache_pinned_bytes(runtime->cache) + lw_unsaved_bytes(runtime->unsaved);
    return bytes > runtime->options.cache_bytes / 16 * 15;
}

int64_t lw_save_patience_us(const struct lw_runtime *runtime)
{
    int64_t oldest_us = lw_unsaved_oldest_us(runtime->unsaved);
    if (oldest_us == INT64_MAX)
        return INT64_MAX;
    return may_wait(runtime) ? oldest_us + WAIT_MAX_US - lw_runtime_now_us(runtime) : 0;
}

/* The stretches that committed before `all_before_us`, and later ones for up to `extra_rows`. */
struct plan {
    int64_t all_before_us;
    size_t extra_rows;
};

static bool has_more(const struct lw_runtime *runtime, const struct plan *plan)
{
    int64_t oldest_us = lw_unsaved_oldest_us(runtime->unsaved);
    return oldest_us != INT64_MAX &&
           (oldest_us <= plan->all_before_us || plan->extra_rows > 0 || is_crowded(runtime));
}

static bool write_some(struct lw_runtime *runtime, struct plan *plan)
{
    struct lw_arena *arena = &runtime->work;
    lw_arena_reset(arena);
    struct lw_write *writes =
        LW_ALLOC(arena, struct lw_write, (size_t)runtime->options.partition_count);
    LW_EACH_PARTITION (runtime, partition)
        writes[partition->number] = (struct lw_write){
            .partition = partition->number, .expected = partition->mark, .mark = partition->mark};
    size_t rows = 0;
    while (rows < WRITE_ROWS && arena->used_bytes < WRITE_BYTES && has_more(runtime, plan)) {
        size_t popped = lw_unsaved_pop(runtime->unsaved, arena, writes);
        rows += popped;
        plan->extra_rows -= LW_MIN(plan->extra_rows, popped);
    }
    size_t count = 0;
    for (int32_t i = 0; i < runtime->options.partition_count; i++) {
        if (writes[i].progress.data == NULL)
            continue;
        /* Neighbours in a sorted set share their path through it, which halves Redis's work. */
        lw_index_sort(writes[i].lost);
        lw_index_sort(writes[i].gained);
        writes[count++] = writes[i];
    }
    /* If Redis does not take a write that nobody waits for, the next call finds the old mark. */
    return lw_copy_write(runtime, writes, count, runtime->is_committing || has_more(runtime, plan));
}

static bool follow(struct lw_runtime *runtime, struct plan plan)
{
    while (has_more(runtime, &plan)) {
        if (!write_some(runtime, &plan))
            return false;
        runtime->back_off_us = 0;
    }
    lw_cache_trim(runtime->cache, lw_unsaved_bytes(runtime->unsaved));
    return true;
}

bool lw_save_due(struct lw_runtime *runtime)
{
    struct plan plan = {lw_runtime_now_us(runtime) - WAIT_MAX_US, 0};
    /* More than the last batch added, so that what a backlog has left shrinks. */
    if (!may_wait(runtime))
        plan.extra_rows = runtime->newly_committed_rows + WRITE_ROWS;
    if (is_hurried(runtime))
        plan.all_before_us = INT64_MAX;
    runtime->newly_committed_rows = 0;
    runtime->met_slow_range = false;
    return follow(runtime, plan);
}

void lw_save_and_forget(struct lw_runtime *runtime)
{
    enum lw_io io = runtime->io;
    struct lw_error error = runtime->error;
    lw_unsaved_roll_back(runtime->unsaved);
    (void)follow(runtime, (struct plan){INT64_MAX, 0});
    lw_unsaved_clear(runtime->unsaved);
    runtime->io = io;
    runtime->error = error;
}

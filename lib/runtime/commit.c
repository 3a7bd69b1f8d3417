/*
 * Takes a batch through Kafka. One commit is under way at most. Meanwhile earlier batches go to
 * Redis, and the next one is decided, from rows that may never commit. That is safe because a batch
 * is sealed only once the one before it has committed, and any failure drops both.
 */
#include "base/checked.h"
#include "runtime/instance.h"
#include "runtime/progress.h"

enum {
    BATCH_MAX_BYTES = 6 * 1024 * 1024,
    HALVINGS_MAX = 9,
    HALVINGS_PER_FAILURE = 3,
};

size_t lw_commit_max_bytes(const struct lw_runtime *runtime)
{
    return (size_t)BATCH_MAX_BYTES >> runtime->batch_halvings;
}

/*
 * On a slow link or under a quota, a batch that outlasted its transaction would do so for ever. But
 * an outage times a commit out too, and a small limit would then let the backlog grow, because a
 * busy broker takes nearly as long over a small batch as over a large one. So size gets the blame
 * only if the batch was large, or if it is the second in a row.
 */
static void fit_batches(struct lw_runtime *runtime, bool committed, int64_t took_us)
{
    int64_t timeout_us = runtime->options.transaction_timeout_ms * 1000;
    bool was_slow = took_us >= timeout_us / 2;
    bool was_large = lw_transaction_bytes(&runtime->sealed) > lw_commit_max_bytes(runtime) / 4;
    if (!committed && was_slow && (was_large || runtime->commit_timed_out))
        runtime->batch_halvings =
            LW_MIN(runtime->batch_halvings + HALVINGS_PER_FAILURE, (unsigned)HALVINGS_MAX);
    else if (committed && took_us < timeout_us / 4 && runtime->batch_halvings > 0)
        runtime->batch_halvings--;
    runtime->commit_timed_out = !committed && (was_slow || runtime->commit_timed_out);
}

static void add_state(void *context, int32_t partition, struct lw_bytes key, struct lw_bytes value)
{
    struct lw_runtime *runtime = context;
    lw_transaction_add(&runtime->open,
                       (struct lw_output){LW_TOPIC_STATE,
                                          runtime->options.engine.worker->contract->name, partition,
                                          key, value});
}

static void add_row(void *context, int32_t partition, struct lw_bytes key, struct lw_bytes value)
{
    ((struct lw_runtime *)context)->partitions[partition].rest_us = 0;
    add_state(context, partition, key, value);
}

/* Each partition's progress record comes after its rows. */
static void seal(struct lw_runtime *runtime)
{
    struct lw_transaction *open = &runtime->open;
    size_t most = (size_t)runtime->options.partition_count;
    lw_transaction_end_slice(runtime);
    lw_unsaved_each_change(runtime->unsaved, add_row, runtime);
    open->positions = LW_ALLOC(&open->arena, struct lw_position, most);
    struct lw_bytes *records = LW_ALLOC(&runtime->work, struct lw_bytes, most);
    LW_EACH_PARTITION (runtime, partition) {
        if (!partition->in_batch)
            continue;
        partition->in_batch = partition->must_commit = false;
        const Progress *progress = &partition->shard.progress;
        records[open->position_count] = lw_progress_pack(&runtime->work, progress);
        add_state(runtime, partition->number, lw_text_bytes(LW_PROGRESS_KEY),
                  records[open->position_count]);
        open->positions[open->position_count++] =
            (struct lw_position){partition->number,    progress->input_offset,   progress->lineage,
                                 partition->state_end, .first_state_offset = -1, .state_offset = -1,
                                 .tick_offset = -1};
    }
    open->rows = lw_unsaved_open_rows(runtime->unsaved);
    open->wall_ms = runtime->batch.wall_ms;
    lw_unsaved_seal(runtime->unsaved, open->positions, records, open->position_count);
    lw_transaction_deinit(&runtime->sealed);
    runtime->sealed = *open;
    *open = (struct lw_transaction){0};
    runtime->batch_is_open = false;
}

bool lw_commit_begin(struct lw_runtime *runtime)
{
    LW_ASSERT(!runtime->is_committing);
    seal(runtime);
    struct lw_transaction *sealed = &runtime->sealed;
    if (sealed->position_count > 0) {
        struct lw_broker *broker = runtime->options.broker;
        sealed->sent_us = lw_runtime_now_us(runtime);
        broker->begin_commit(broker, sealed->outputs, sealed->positions, sealed->position_count);
        runtime->is_committing = true;
    }
    return lw_save_due(runtime);
}

static void note_position(struct lw_runtime *runtime, const struct lw_position *position,
                          int64_t sent_us)
{
    struct lw_partition *partition = &runtime->partitions[position->partition];
    partition->state_end = position->state_offset + 1;
    partition->has_progress = partition->had_progress = true;
    partition->has_committed = true;
    runtime->fenced_us = sent_us;
    if (position->tick_offset < 0)
        return;
    lw_clock_watch_tick(&runtime->clock, sent_us / 1000, position->tick_at_ms);
    if (position->tick_offset >= position->input_offset)
        return;
    partition->proven_end = position->tick_offset;
    partition->proven_at_ms = position->tick_at_ms;
}

bool lw_commit_end(struct lw_runtime *runtime)
{
    if (!runtime->is_committing)
        return true;
    const struct lw_transaction *sealed = &runtime->sealed;
    struct lw_broker *broker = runtime->options.broker;
    struct lw_error second;
    bool committed = lw_runtime_ok(
        runtime, broker->end_commit(broker, runtime->io == LW_IO_OK ? &runtime->error : &second));
    runtime->is_committing = false;
    int64_t ended_us = lw_runtime_now_us(runtime);
    fit_batches(runtime, committed, ended_us - sealed->sent_us);
    if (!committed) {
        runtime->stats.dropped_batches++;
        return false;
    }
    lw_unsaved_commit(runtime->unsaved, sealed->positions, sealed->wall_ms, ended_us);
    runtime->newly_committed_rows += sealed->rows;
    lw_histogram_add(&runtime->stats.commit_time, ended_us - sealed->sent_us);
    lw_histogram_add(&runtime->stats.batch_time, ended_us - sealed->opened_us);
    lw_stats_count(runtime, sealed);
    for (size_t i = 0; i < sealed->position_count; i++) {
        runtime->partitions[sealed->positions[i].partition].committed_us = ended_us;
        note_position(runtime, &sealed->positions[i], sealed->sent_us);
    }
    lw_identity_note_outputs(runtime, sealed->outputs);
    lw_transaction_deinit(&runtime->sealed);
    return true;
}

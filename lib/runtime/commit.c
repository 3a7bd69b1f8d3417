/*
 * Takes a batch through Kafka and into Redis. One commit is under way at most. Meanwhile the batch
 * before it goes to Redis, and the one after it is decided, from rows that may never commit. That
 * is safe because a batch is sealed only once the one before it has committed, and any failure
 * drops both.
 */
#include "base/checked.h"
#include "runtime/instance.h"
#include "runtime/progress.h"

enum {
    BATCH_MAX_BYTES = 8 * 1024 * 1024,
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
    bool was_large = runtime->sealed.bytes > lw_commit_max_bytes(runtime) / 4;
    if (!committed && was_slow && (was_large || runtime->commit_timed_out))
        runtime->batch_halvings =
            LW_MIN(runtime->batch_halvings + HALVINGS_PER_FAILURE, (unsigned)HALVINGS_MAX);
    else if (committed && took_us < timeout_us / 4 && runtime->batch_halvings > 0)
        runtime->batch_halvings--;
    runtime->commit_timed_out = !committed && (was_slow || runtime->commit_timed_out);
}

static void add_state(struct lw_runtime *runtime, struct lw_partition *partition,
                      struct lw_sealed *sealed)
{
    partition->in_batch = partition->must_commit = false;
    const Progress *progress = &partition->shard.progress;
    struct lw_write *write = &sealed->writes[sealed->count];
    *write = lw_copy_changes(partition);
    for (size_t i = 0; i < write->change_count; i++)
        lw_runtime_emit(runtime, LW_TOPIC_STATE, partition->number, write->changes[i].key,
                        write->changes[i].value);
    write->progress = lw_progress_pack(&runtime->work, progress);
    lw_runtime_emit(runtime, LW_TOPIC_STATE, partition->number, LW_PROGRESS_KEY, write->progress);
    if (write->change_count > 0)
        partition->rest_us = 0;
    sealed->positions[sealed->count++] = (struct lw_position){
        partition->number,        progress->input_offset, progress->lineage, partition->state_end,
        .first_state_offset = -1, .state_offset = -1,     .tick_offset = -1};
}

static struct lw_sealed seal(struct lw_runtime *runtime)
{
    size_t most = (size_t)runtime->options.partition_count;
    struct lw_sealed sealed = {
        .stage = LW_COMMITTING,
        .writes = LW_ALLOC(&runtime->work, struct lw_write, most),
        .positions = LW_ALLOC(&runtime->work, struct lw_position, most),
        .opened_us = runtime->batch_opened_us,
    };
    LW_EACH_PARTITION (runtime, partition)
        if (partition->in_batch)
            add_state(runtime, partition, &sealed);
    sealed.batch = runtime->batch;
    sealed.bytes = runtime->work.used_bytes;
    runtime->batch_is_open = false;
    return sealed;
}

static void forget_sealed(struct lw_runtime *runtime)
{
    runtime->sealed.stage = LW_NO_BATCH;
    LW_EACH_PARTITION (runtime, partition)
        partition->sealed_write = NULL;
}

bool lw_commit_begin(struct lw_runtime *runtime)
{
    LW_ASSERT(runtime->sealed.stage != LW_COMMITTING);
    struct lw_sealed next = seal(runtime);
    if (next.count == 0)
        return lw_commit_copy(runtime);
    struct lw_broker *broker = runtime->options.broker;
    next.sent_us = lw_runtime_now_us(runtime);
    broker->begin_commit(broker, next.batch.outputs, next.positions, next.count);
    bool copied = lw_commit_copy(runtime);

    runtime->sealed = next;
    lw_arena_swap(&runtime->work, &runtime->sealed_work);
    if (!copied) {
        /* Redis may lack the last batch, so it must not get this one. */
        (void)lw_commit_end(runtime);
        forget_sealed(runtime);
        return false;
    }
    for (size_t i = 0; i < next.count; i++) {
        struct lw_partition *partition = &runtime->partitions[next.writes[i].partition];
        partition->sealed_write = &next.writes[i];
        partition->sealed_slots = partition->shard.table.slots;
    }
    return true;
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
    if (position->tick_offset < position->input_offset)
        partition->proven_end = position->tick_offset;
}

bool lw_commit_end(struct lw_runtime *runtime)
{
    struct lw_sealed *sealed = &runtime->sealed;
    if (sealed->stage != LW_COMMITTING)
        return true;
    struct lw_broker *broker = runtime->options.broker;
    struct lw_error second;
    bool committed = lw_runtime_ok(
        runtime, broker->end_commit(broker, runtime->io == LW_IO_OK ? &runtime->error : &second));
    int64_t ended_us = lw_runtime_now_us(runtime);
    fit_batches(runtime, committed, ended_us - sealed->sent_us);
    if (!committed) {
        runtime->stats.dropped_batches++;
        forget_sealed(runtime);
        return false;
    }
    sealed->stage = LW_COMMITTED;
    lw_histogram_add(&runtime->stats.commit_time, ended_us - sealed->sent_us);
    lw_histogram_add(&runtime->stats.batch_time, ended_us - sealed->opened_us);
    lw_stats_count(runtime, &sealed->batch);
    for (size_t i = 0; i < sealed->count; i++) {
        runtime->partitions[sealed->positions[i].partition].committed_us = ended_us;
        note_position(runtime, &sealed->positions[i], sealed->sent_us);
    }
    lw_identity_note_outputs(runtime, sealed->batch.outputs);
    return true;
}

bool lw_commit_copy(struct lw_runtime *runtime)
{
    struct lw_sealed *sealed = &runtime->sealed;
    if (sealed->stage != LW_COMMITTED)
        return true;
    forget_sealed(runtime);
    for (size_t i = 0; i < sealed->count; i++) {
        struct lw_write *write = &sealed->writes[i];
        write->mark = write->expected = runtime->partitions[write->partition].mark;
        write->mark.lineage = sealed->positions[i].lineage;
        write->mark.offset = sealed->positions[i].state_offset;
        write->mark.at_ms = sealed->batch.wall_ms;
    }
    if (!lw_copy_write(runtime, sealed->writes, sealed->count))
        return false;
    runtime->back_off_us = 0;
    return true;
}

bool lw_commit_now(struct lw_runtime *runtime)
{
    return lw_commit_begin(runtime) && lw_commit_end(runtime) && lw_commit_copy(runtime);
}

/* Decides what a step has read, commits it to Kafka in one transaction, then copies it to Redis. */
#include "base/checked.h"
#include "base/log.h"
#include "base/text.h"
#include "runtime/instance.h"
#include "runtime/progress.h"

enum {
    /* A batch that has grown past this is committed, and the rest of the step starts another. */
    BATCH_MAX_BYTES = 8 * 1024 * 1024,
    HALVINGS_MAX = 9,
    HALVINGS_PER_FAILURE = 3,
    INPUTS_PER_READ = 256,
    TICK_GAP_MIN_MS = 50,
    TICK_GAP_MAX_MS = 1000,
    /* Transaction markers take offsets. If retention removed them, commands would seem lost. */
    SKIP_MARKERS_AFTER_US = 5 * 1000 * 1000,
    PATIENCE_MAX_MS = 60 * 1000,
};

static size_t max_bytes(const struct lw_runtime *runtime)
{
    return (size_t)BATCH_MAX_BYTES >> runtime->batch_halvings;
}

/*
 * On a slow link or under a quota, a batch that outlasted its transaction would do so for ever. An
 * outage looks the same, so any quick commit raises the limit again, or outages would add up.
 */
static void fit_batches(struct lw_runtime *runtime, bool committed, int64_t took_us)
{
    int64_t timeout_us = runtime->options.transaction_timeout_ms * 1000;
    if (!committed && took_us >= timeout_us / 2)
        runtime->batch_halvings =
            LW_MIN(runtime->batch_halvings + HALVINGS_PER_FAILURE, (unsigned)HALVINGS_MAX);
    else if (committed && took_us < timeout_us / 4 && runtime->batch_halvings > 0)
        runtime->batch_halvings--;
}

static void begin(struct lw_runtime *runtime)
{
    lw_arena_reset(&runtime->work);
    runtime->batch =
        (struct lw_batch){.arena = &runtime->work, .wall_ms = lw_runtime_wall_ms(runtime)};
    runtime->batch_began_us = lw_runtime_now_us(runtime);
}

static void include(struct lw_runtime *runtime, struct lw_partition *partition)
{
    if (!partition->in_batch)
        lw_copy_open_table(runtime, partition);
    partition->in_batch = true;
}

static void emit(struct lw_runtime *runtime, enum lw_topic_kind topic, int32_t partition,
                 const char *key, struct lw_bytes value)
{
    struct lw_outputs *outputs = &runtime->batch.outputs;
    LW_APPEND(&runtime->work, outputs->items, outputs->count,
              {topic, runtime->options.engine.worker->contract->name, partition, lw_text_bytes(key),
               value});
}

static bool commit(struct lw_runtime *runtime)
{
    struct lw_arena *arena = &runtime->work;
    size_t most = (size_t)runtime->options.partition_count;
    struct lw_write *writes = LW_ALLOC(arena, struct lw_write, most);
    struct lw_position *positions = LW_ALLOC(arena, struct lw_position, most);
    size_t count = 0;
    LW_EACH_PARTITION (runtime, partition) {
        if (!partition->in_batch)
            continue;
        partition->in_batch = false;
        const Progress *progress = &partition->shard.progress;
        struct lw_write write = writes[count] = lw_copy_changes(partition);
        for (size_t i = 0; i < write.change_count; i++)
            emit(runtime, LW_TOPIC_STATE, partition->number, write.changes[i].key,
                 write.changes[i].value);
        emit(runtime, LW_TOPIC_STATE, partition->number, LW_PROGRESS_KEY,
             lw_progress_pack(arena, progress));
        positions[count++] = (struct lw_position){partition->number, progress->input_offset, -1};
    }
    if (count == 0)
        return true;

    struct lw_broker *broker = runtime->options.broker;
    int64_t began_us = lw_runtime_now_us(runtime);
    bool committed = lw_runtime_ok(
        runtime, broker->commit(broker, runtime->batch.outputs, positions, count, &runtime->error));
    int64_t ended_us = lw_runtime_now_us(runtime);
    fit_batches(runtime, committed, ended_us - began_us);
    if (!committed) {
        runtime->stats.dropped_batches++;
        return false;
    }
    lw_histogram_add(&runtime->stats.commit_time, ended_us - began_us);
    lw_histogram_add(&runtime->stats.batch_time, ended_us - runtime->batch_began_us);
    lw_stats_count(runtime, &runtime->batch);

    for (size_t i = 0; i < count; i++) {
        struct lw_partition *partition = &runtime->partitions[positions[i].partition];
        partition->committed_us = ended_us;
        writes[i].mark.lineage = partition->shard.progress.lineage;
        writes[i].mark.offset = positions[i].state_offset;
        writes[i].mark.at_ms = runtime->batch.wall_ms;
    }
    if (!lw_copy_write(runtime, writes, count))
        return false;
    runtime->back_off_us = 0;
    return true;
}

/* If the broker's clock is behind ours, a tick wakes nothing, and the next must wait for it. */
static void pace_ticks(const struct lw_runtime *runtime, struct lw_partition *partition)
{
    int64_t early_ms = partition->shard.next_wake_ms - partition->shard.progress.now_ms;
    bool fruitless = partition->shard.next_wake_ms <= runtime->batch.wall_ms;
    int64_t gap_ms = early_ms <= 0 ? 0 : TICK_GAP_MIN_MS;
    if (early_ms > 0 && fruitless)
        gap_ms = LW_MAX(gap_ms, LW_MIN(early_ms, (int64_t)TICK_GAP_MAX_MS));
    partition->tick_sent = false;
    partition->next_tick_us = runtime->batch_began_us + gap_ms * 1000;
}

/* A sender that has seen more partitions than we have is not at fault. */
static bool partitions_still_hold(struct lw_runtime *runtime, const struct lw_input *const *inputs,
                                  size_t count)
{
    struct lw_broker *broker = runtime->options.broker;
    for (size_t i = 0; i < count; i++)
        if (inputs[i]->fault == REFUSAL_MISROUTED)
            return lw_runtime_ok(runtime, broker->check_partitions(broker, &runtime->error));
    return true;
}

/* Decides some of the records from `*next` on, and moves it past them. */
static bool decide_some(struct lw_runtime *runtime, struct lw_partition *partition, size_t *next)
{
    const struct lw_engine *engine = &runtime->options.engine;
    size_t count = LW_MIN(partition->record_count - *next, (size_t)INPUTS_PER_READ);
    struct lw_input *inputs = LW_ALLOC(&runtime->work, struct lw_input, count);
    const struct lw_input **list = LW_ALLOC(&runtime->work, const struct lw_input *, count);
    for (size_t i = 0; i < count; i++) {
        inputs[i] = lw_input_read(&runtime->work, engine->worker, runtime->options.partition_count,
                                  partition->records[*next + i]);
        list[i] = &inputs[i];
        if (runtime->work.used_bytes > max_bytes(runtime))
            count = i + 1;
    }
    include(runtime, partition);
    if (!partitions_still_hold(runtime, list, count) ||
        !lw_engine_prepare(&partition->shard, list, count))
        return false;
    size_t stop_at_bytes = runtime->work.used_bytes + max_bytes(runtime);
    for (size_t i = 0; i < count && runtime->work.used_bytes <= stop_at_bytes; i++, (*next)++) {
        if (!lw_engine_decide(engine, &runtime->batch, &partition->shard, &inputs[i]))
            return false;
        if (inputs[i].is_tick)
            pace_ticks(runtime, partition);
    }
    return true;
}

static bool decide_all(struct lw_runtime *runtime, struct lw_partition *partition)
{
    for (size_t next = 0; next < partition->record_count;) {
        if (runtime->work.used_bytes > max_bytes(runtime)) {
            if (!commit(runtime))
                return false;
            begin(runtime);
        }
        if (!decide_some(runtime, partition, &next))
            return false;
    }
    return true;
}

/*
 * Retention took commands that were never decided, or the log has become shorter than it was. What
 * a shorter log holds may have been decided already, so reading never goes back.
 */
static bool skip_lost_commands(struct lw_runtime *runtime, struct lw_partition *partition)
{
    struct lw_broker *broker = runtime->options.broker;
    size_t count = (size_t)runtime->options.partition_count;
    bool *wanted = LW_ALLOC(&runtime->work, bool, count);
    struct lw_bounds *all = LW_ALLOC(&runtime->work, struct lw_bounds, count);
    wanted[partition->number] = true;
    if (!lw_runtime_ok(runtime,
                       broker->bounds(broker, LW_TOPIC_COMMANDS, wanted, all, &runtime->error)))
        return false;

    struct lw_bounds log = all[partition->number];
    int64_t offset = partition->read_offset;
    int64_t nearest = LW_MIN(LW_MAX(offset, log.low), log.high);
    lw_partition_enter(runtime, partition, LW_TO_RESTORE, 0);
    lw_partition_enter(runtime, partition, LW_SERVING, nearest);
    if (nearest == offset)
        return true;
    const char *message = lw_text_format(
        &runtime->work,
        "Partition %d of %s was to be read from offset %lld, but holds %lld to %lld.",
        partition->number, runtime->options.engine.commands_topic, (long long)offset,
        (long long)log.low, (long long)log.high);
    lw_log(LW_LOG_ERROR, "%s Reading on from %lld.", message, (long long)nearest);
    struct lw_record gap = {.partition = partition->number, .offset = offset};
    lw_engine_dead_letter(&runtime->options.engine, &runtime->batch, &gap, REFUSAL_RECORDS_LOST,
                          message);
    include(runtime, partition);
    partition->shard.progress.input_offset = nearest;
    return true;
}

static int64_t until_tick_us(const struct lw_runtime *runtime, const struct lw_partition *partition)
{
    if (partition->tick_sent)
        return INT64_MAX;
    int64_t now_ms = LW_MAX(lw_runtime_wall_ms(runtime), partition->shard.progress.now_ms);
    int64_t wait_ms = LW_MIN(partition->shard.next_wake_ms, now_ms + PATIENCE_MAX_MS);
    wait_ms = LW_MAX(wait_ms, now_ms) - now_ms;
    return LW_MAX(wait_ms * 1000, partition->next_tick_us - lw_runtime_now_us(runtime));
}

static int64_t until_skip_us(const struct lw_runtime *runtime, const struct lw_partition *partition)
{
    if (partition->read_offset == partition->shard.progress.input_offset)
        return INT64_MAX;
    return partition->committed_us + SKIP_MARKERS_AFTER_US - lw_runtime_now_us(runtime);
}

int64_t lw_batch_patience_us(const struct lw_runtime *runtime, const struct lw_partition *partition)
{
    int64_t tick_us = until_tick_us(runtime, partition);
    int64_t skip_us = until_skip_us(runtime, partition);
    return LW_MIN(tick_us, skip_us);
}

static bool serve(struct lw_runtime *runtime, struct lw_partition *partition)
{
    /* A gap waits for the next step if records came before it, since it starts the reading anew. */
    if (partition->out_of_range && partition->record_count == 0)
        return skip_lost_commands(runtime, partition);
    if (!decide_all(runtime, partition))
        return false;
    if (until_tick_us(runtime, partition) <= 0) {
        include(runtime, partition);
        emit(runtime, LW_TOPIC_COMMANDS, partition->number, LW_TICK_KEY, lw_text_bytes(""));
        partition->tick_sent = true;
    }
    if (partition->in_batch || until_skip_us(runtime, partition) <= 0) {
        include(runtime, partition);
        partition->shard.progress.input_offset = partition->read_offset;
    }
    return true;
}

bool lw_batch_serve(struct lw_runtime *runtime)
{
    begin(runtime);
    LW_EACH_PARTITION (runtime, partition)
        if (partition->phase == LW_SERVING && !serve(runtime, partition))
            return false;
    return commit(runtime);
}

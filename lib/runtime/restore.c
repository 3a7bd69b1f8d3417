/*
 * Brings a partition's copy in Redis up to the end of its state topic. The order matters:
 *
 * 1. Read the mark, so that it cannot be ahead of the end that step 3 finds.
 * 2. Read the group's offsets. That waits out any transaction that has passed the fence.
 * 3. Find the end of the state partition. Nothing past it can commit but what we write.
 * 4. Put our own mark in place of the old one, which shuts an earlier owner out of Redis.
 * 5. Read on from the mark to that end, or from the start if the copy cannot be trusted (replay.c).
 *    A rebuild moves the mark as it goes, so any instance can resume it.
 *
 * A broker that is cut off reports an old end in step 3. witness.c notices that where it can, and
 * the first transaction always does (lw_position_follows).
 */
#include <stdlib.h>

#include "base/log.h"
#include "runtime/instance.h"

enum {
    /* An older copy may hold a row whose tombstone compaction has since removed. */
    MARK_MAX_AGE_MS = LW_TOPIC_TOMBSTONE_RETENTION_MS / 2,
    REREAD_AFTER_US = 1000 * 1000,
    /* Longer than a dead producer's transaction hides what follows it. */
    SILENCE_MAX_US = 30 * 1000 * 1000,
};

void lw_partition_enter(struct lw_runtime *runtime, struct lw_partition *partition,
                        enum lw_phase phase, int64_t offset)
{
    struct lw_broker *broker = runtime->options.broker;
    if (partition->phase >= LW_RESTORING)
        broker->unfollow(broker,
                         partition->phase == LW_SERVING ? LW_TOPIC_COMMANDS : LW_TOPIC_STATE,
                         partition->number);
    if (phase >= LW_RESTORING)
        broker->follow(broker, phase == LW_SERVING ? LW_TOPIC_COMMANDS : LW_TOPIC_STATE,
                       partition->number, offset);
    /* One that goes on serving from another offset keeps what it has decided in the open batch. */
    partition->in_batch &= phase == LW_SERVING;
    partition->phase = phase;
    partition->read_offset = offset;
    partition->records = NULL;
    partition->record_count = 0;
    partition->out_of_range = partition->tick_sent = false;
    partition->has_committed = false;
    partition->held_up = NULL;
    partition->next_tick_us = partition->reread_at_us = partition->commands_trusted_until_us = 0;
    partition->proven_end = -1;
    partition->advanced_us = lw_runtime_now_us(runtime);
}

void lw_partition_hold_up(struct lw_runtime *runtime, struct lw_partition *partition,
                          const char *reason)
{
    partition->held_up = reason;
    partition->reread_at_us = lw_runtime_now_us(runtime) + REREAD_AFTER_US;
}

void lw_partition_reread(struct lw_runtime *runtime, struct lw_partition *partition)
{
    struct lw_broker *broker = runtime->options.broker;
    enum lw_topic_kind topic = partition->phase == LW_SERVING ? LW_TOPIC_COMMANDS : LW_TOPIC_STATE;
    broker->unfollow(broker, topic, partition->number);
    broker->follow(broker, topic, partition->number, partition->read_offset);
    partition->reread_at_us = 0;
}

/* Where to read on from, for a whole copy or an interrupted rebuild. -1 if it cannot be trusted. */
static int64_t offset_to_resume(const struct lw_runtime *runtime,
                                const struct lw_partition *partition, struct lw_bounds state)
{
    struct lw_mark mark = partition->mark;
    int64_t offset = mark.whole ? mark.offset : mark.last_offset;
    bool trusted = (mark.whole || mark.last_digest != 0) && !partition->must_rebuild &&
                   offset >= state.low && offset < state.high &&
                   llabs(lw_runtime_wall_ms(runtime) - mark.at_ms) < MARK_MAX_AGE_MS;
    return trusted ? offset : -1;
}

static bool read_mark(struct lw_runtime *runtime, struct lw_partition *partition)
{
    struct lw_store *store = runtime->options.store;
    struct lw_members none;
    return lw_runtime_ok(runtime, store->range(store, &runtime->work, partition->number,
                                               lw_range_of_wake_ups(1), &none, &partition->mark,
                                               &runtime->error));
}

static bool finish(struct lw_runtime *runtime, struct lw_partition *partition)
{
    Progress *progress = &partition->shard.progress;
    if (!lw_witness_allow_serving(runtime, partition))
        return false;
    if (!partition->has_progress) {
        progress->input_offset = partition->first_input_offset;
        progress->partition_count = runtime->options.partition_count;
        progress->lineage = runtime->options.time->random(runtime->options.time) | 1;
        progress->heads_ranked = true;
        if ((partition->mark.owner & 1) == 0)
            progress->unsealed_until_ms = lw_runtime_wall_ms(runtime);
    }
    if (!lw_copy_tend(runtime, partition))
        return false;
    partition->committed_us = lw_runtime_now_us(runtime);
    partition->rest_us = 0;
    partition->must_commit = partition->must_tick = false;
    runtime->to_date[LW_TOPIC_RESULTS] = runtime->to_date[LW_TOPIC_AUDIT] = true;
    runtime->next_round_us = 0;
    lw_partition_enter(runtime, partition, LW_SERVING, progress->input_offset);
    return true;
}

static bool claim(struct lw_runtime *runtime, struct lw_partition *partition,
                  struct lw_bounds state)
{
    bool empty = state.low == state.high;
    int64_t offset = offset_to_resume(runtime, partition, state);
    struct lw_write write = {.partition = partition->number,
                             .clear = offset < 0,
                             .expected = partition->mark,
                             .mark = lw_replay_next_mark(runtime, partition)};
    if (write.clear && !lw_witness_allow_wipe(runtime, partition, state))
        return false;
    if (write.clear)
        write.mark = (struct lw_mark){.owner = write.mark.owner,
                                      .offset = -1,
                                      .at_ms = lw_runtime_wall_ms(runtime),
                                      .whole = empty};
    if (!lw_copy_write(runtime, &write, 1, false))
        return false;

    partition->shard = (struct lw_shard){.progress = *LW_NEW(&runtime->work, Progress)};
    partition->has_progress = partition->must_rebuild = partition->mark_found =
        partition->replayed = false;
    partition->from_mark = !write.clear;
    partition->head_scan = (struct lw_scan){0};
    partition->state_end = state.high;
    if (empty)
        return finish(runtime, partition);
    if (write.clear)
        lw_log(LW_LOG_INFO, "Rebuilding partition %d in Redis from the state topic.",
               partition->number);
    else if (!write.mark.whole)
        lw_log(LW_LOG_INFO, "Resuming the rebuild of partition %d at offset %lld of %lld.",
               partition->number, (long long)offset, (long long)state.high);
    runtime->stats.rebuilds += write.clear;
    runtime->stats.catch_ups += write.mark.whole;
    lw_partition_enter(runtime, partition, LW_RESTORING, write.clear ? state.low : offset);
    return true;
}

bool lw_restore_begin(struct lw_runtime *runtime)
{
    size_t count = (size_t)runtime->options.partition_count;
    bool *wanted = LW_ALLOC(&runtime->work, bool, count);
    bool any = false;
    LW_EACH_PARTITION (runtime, partition)
        any |= wanted[partition->number] = partition->phase == LW_TO_RESTORE;
    if (!any)
        return true;

    /* First, and even while Redis is away: our last transaction may be holding up every reader. */
    struct lw_broker *broker = runtime->options.broker;
    struct lw_error *error = &runtime->error;
    if (!lw_runtime_ok(runtime, broker->start_producer(broker, error)))
        return false;
    LW_EACH_PARTITION (runtime, partition)
        if (wanted[partition->number] && !read_mark(runtime, partition))
            return false;

    struct lw_committed *committed = LW_ALLOC(&runtime->work, struct lw_committed, count);
    struct lw_bounds *state = LW_ALLOC(&runtime->work, struct lw_bounds, count);
    struct lw_bounds *commands = LW_ALLOC(&runtime->work, struct lw_bounds, count);
    if (!lw_runtime_ok(runtime, broker->check_partitions(broker, error)) ||
        !lw_runtime_ok(runtime, broker->committed(broker, wanted, committed, error)) ||
        !lw_runtime_ok(runtime, broker->bounds(broker, LW_TOPIC_STATE, wanted, state, error)) ||
        !lw_runtime_ok(runtime, broker->bounds(broker, LW_TOPIC_COMMANDS, wanted, commands, error)))
        return false;
    for (size_t i = 0; i < count; i++) {
        struct lw_partition *partition = &runtime->partitions[i];
        if (!wanted[i])
            continue;
        partition->committed = committed[i];
        partition->first_input_offset = commands[i].low;
        if (!claim(runtime, partition, state[i]))
            return false;
    }
    return true;
}

bool lw_restore_apply(struct lw_runtime *runtime, struct lw_partition *partition)
{
    bool at_end = partition->read_offset >= partition->state_end;
    if (partition->record_count > 0 || partition->held_up != NULL)
        partition->advanced_us = lw_runtime_now_us(runtime);
    if (partition->out_of_range ||
        (!at_end && lw_runtime_now_us(runtime) - partition->advanced_us > SILENCE_MAX_US)) {
        lw_error_set(
            &runtime->error,
            "Kafka does not serve partition %d of the state topic from offset %lld to %lld",
            partition->number, (long long)partition->read_offset, (long long)partition->state_end);
        return lw_runtime_ok(runtime, LW_IO_FAILED);
    }
    if (partition->record_count == 0 && !at_end)
        return true;
    /* This instance has lost the partition, and would stop half-way through a transaction. */
    if (partition->record_count > 0 &&
        partition->records[partition->record_count - 1].offset >= partition->state_end) {
        lw_error_set(&runtime->error, "Another instance has written partition %d's state",
                     partition->number);
        return lw_runtime_ok(runtime, LW_IO_FAILED);
    }
    if (!partition->replayed && !lw_replay(runtime, partition))
        return false;
    if (partition->must_rebuild) {
        lw_partition_enter(runtime, partition, LW_TO_RESTORE, 0);
        return true;
    }
    if (!partition->replayed)
        return true;
    /* One page is all of a small partition, whose leaderboards are then complete from the start. */
    if (!lw_head_index_extend(runtime, partition))
        return false;
    return (partition->heads_first && partition->mark.heads_pending) || finish(runtime, partition);
}

/*
 * Brings a partition's copy in Redis up to the end of its state topic. The order matters:
 *
 * 1. Read the mark, so that it cannot be ahead of the end that step 3 finds.
 * 2. Read the group's offsets. That waits out any transaction that has passed the fence.
 * 3. Find the end of the state partition. Nothing past it can commit but what we write.
 * 4. Put our own mark in place of the old one, which shuts an earlier owner out of Redis.
 * 5. Read on from the mark to that end, or from the start if the copy cannot be trusted.
 *
 * A broker that is cut off reports an old end in step 3. witness.c notices that where it can, and
 * the first transaction always does (lw_position_follows).
 */
#include <stdlib.h>

#include "base/checked.h"
#include "base/log.h"
#include "base/text.h"
#include "decision/stored.h"
#include "runtime/instance.h"
#include "runtime/progress.h"

enum {
    /* An older copy may hold a row whose tombstone compaction has since removed. */
    MARK_MAX_AGE_MS = LW_TOPIC_TOMBSTONE_RETENTION_MS / 2,
    ROWS_PER_READ = 128,
    WRITE_MAX_BYTES = 4 * 1024 * 1024,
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
    partition->phase = phase;
    partition->read_offset = offset;
    partition->records = NULL;
    partition->record_count = 0;
    partition->out_of_range = partition->in_batch = partition->tick_sent = false;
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

static uint64_t random_but_not_zero(const struct lw_runtime *runtime)
{
    return runtime->options.time->random(runtime->options.time) | 1;
}

/* Releases that do not seal their commands leave an odd owner, and later owners keep that bit. */
static uint64_t next_owner(const struct lw_runtime *runtime, const struct lw_partition *partition)
{
    return random_but_not_zero(runtime) << 1 | (partition->mark.owner & 1);
}

static bool can_catch_up(const struct lw_runtime *runtime, const struct lw_partition *partition,
                         struct lw_bounds state)
{
    struct lw_mark mark = partition->mark;
    return mark.whole && !partition->must_rebuild && mark.offset >= state.low &&
           mark.offset < state.high &&
           llabs(lw_runtime_wall_ms(runtime) - mark.at_ms) < MARK_MAX_AGE_MS;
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
        progress->lineage = random_but_not_zero(runtime);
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
    struct lw_write write = {
        .partition = partition->number, .expected = partition->mark, .mark = partition->mark};
    write.clear = !can_catch_up(runtime, partition, state);
    if (write.clear && !lw_witness_allow_wipe(runtime, partition, state))
        return false;
    if (write.clear)
        write.mark =
            (struct lw_mark){.offset = -1, .at_ms = lw_runtime_wall_ms(runtime), .whole = empty};
    write.mark.owner = next_owner(runtime, partition);
    if (!lw_copy_write(runtime, &write, 1))
        return false;

    partition->shard = (struct lw_shard){.progress = *LW_NEW(&runtime->work, Progress)};
    partition->has_progress = partition->must_rebuild = false;
    partition->state_end = state.high;
    if (empty)
        return finish(runtime, partition);
    if (write.clear)
        lw_log(LW_LOG_INFO, "Rebuilding partition %d in Redis from the state topic.",
               partition->number);
    *(write.clear ? &runtime->stats.rebuilds : &runtime->stats.catch_ups) += 1;
    lw_partition_enter(runtime, partition, LW_RESTORING,
                       write.clear ? state.low : write.mark.offset);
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

static bool stop_at(struct lw_runtime *runtime, const struct lw_record *record, const char *why)
{
    lw_error_set(&runtime->error, "Partition %d of the state topic, at offset %lld, %s",
                 record->partition, (long long)record->offset, why);
    return lw_runtime_ok(runtime, LW_IO_FATAL);
}

static const char NOT_OURS[] = "has a record that no worker wrote. Only workers may write there.";

/* NULL is a tombstone. */
static bool read_row(struct lw_runtime *runtime, const struct lw_record *record, const Row **row)
{
    *row = NULL;
    if (record->key.data == NULL || strlen((const char *)record->key.data) != record->key.size)
        return stop_at(runtime, record, NOT_OURS);
    if (record->value.data == NULL)
        return true;
    *row = LW_UNPACK(&runtime->work, Row, record->value);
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

static bool check_row(struct lw_runtime *runtime, const struct lw_record *record, const Row *row)
{
    struct lw_arena *arena = &runtime->work;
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
    partition->must_rebuild |= mark->whole && progress->lineage != mark->lineage;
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

/* Puts some of the records from `*next` on in the partition's table, and moves it past them. */
static bool put_some(struct lw_runtime *runtime, struct lw_partition *partition, size_t *next,
                     struct lw_write *write)
{
    const char *keys[ROWS_PER_READ];
    const Row *rows[ROWS_PER_READ];
    size_t count = 0;
    for (; *next < partition->record_count && count < ROWS_PER_READ; (*next)++) {
        const struct lw_record *record = &partition->records[*next];
        if (!read_row(runtime, record, &rows[count]))
            return false;
        keys[count] = (const char *)record->key.data;
        bool is_progress = lw_text_equal(keys[count], LW_PROGRESS_KEY);
        if (is_progress ? !take_progress(runtime, partition, record, write)
                        : !check_row(runtime, record, rows[count]))
            return false;
        count += !is_progress;
    }
    runtime->stats.restored_rows += count;
    return put_rows(&partition->shard.table, keys, rows, count);
}

/* One write. It is bounded by what it reads, since a tombstone is small and its row may not be. */
static bool apply_some(struct lw_runtime *runtime, struct lw_partition *partition, size_t *next)
{
    lw_arena_reset(&runtime->work);
    lw_copy_open_table(runtime, partition);
    struct lw_write reached = {.mark = partition->mark};
    while (*next < partition->record_count && runtime->work.used_bytes < WRITE_MAX_BYTES)
        if (!put_some(runtime, partition, next, &reached))
            return false;
    bool at_end =
        *next == partition->record_count && partition->read_offset >= partition->state_end;
    /* A catch-up starts at a progress record. If it meets none of that lineage, this is another
     * log. */
    partition->must_rebuild |= at_end && reached.mark.whole && !partition->has_progress;
    if (partition->must_rebuild) {
        lw_log(LW_LOG_WARNING, "Partition %d of the state topic is not the log that Redis copied.",
               partition->number);
        lw_partition_enter(runtime, partition, LW_TO_RESTORE, 0);
        return true;
    }

    struct lw_write write = lw_copy_changes(partition);
    write.mark = reached.mark;
    write.progress = reached.progress;
    /* Only a progress record moves the rest of the mark, and Redis could lose this write unseen. */
    write.mark.owner = next_owner(runtime, partition);
    if (at_end) {
        write.mark.whole = true;
        write.mark.at_ms = lw_runtime_wall_ms(runtime);
    }
    return lw_copy_write(runtime, &write, 1) && (!at_end || finish(runtime, partition));
}

/*
 * A catch-up starts at the mark's progress record. If compaction has removed that, it may have
 * removed later tombstones too. The mark's age does not rule this out, because Kafka times
 * tombstones by the broker's clock, which may have jumped.
 */
static bool compaction_passed_mark(const struct lw_partition *partition)
{
    return partition->mark.whole && !partition->has_progress && partition->record_count > 0 &&
           partition->records[0].offset != partition->mark.offset;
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
    if (compaction_passed_mark(partition)) {
        lw_log(LW_LOG_INFO,
               "Partition %d of the state topic no longer has the record that Redis last copied.",
               partition->number);
        partition->must_rebuild = true;
        lw_partition_enter(runtime, partition, LW_TO_RESTORE, 0);
        return true;
    }
    size_t next = 0;
    do {
        if (!apply_some(runtime, partition, &next))
            return false;
    } while (next < partition->record_count); /* Leaving the phase empties the records. */
    return true;
}

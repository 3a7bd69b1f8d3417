/*
 * Answers a fast read (Header.fast_read) at once, outside any transaction.
 *
 * The read takes its turn in the command log, so all earlier commands have been decided. It runs on
 * a scratch copy of the partition, whose source refuses whatever an uncommitted batch has changed.
 * If the read meets such a row, or would change anything itself, the batch decides it like any
 * other command. So an answer never shows a row that may roll back, and never misses an earlier
 * write.
 *
 * No fence stops an answer. Instead each committed transaction, which the group has fenced, gives
 * the instance a short lease on answering.
 */
#include "decision/overlay.h"
#include "runtime/instance.h"

enum {
    LEASE_US = 3 * 1000 * 1000,
    RENEW_AFTER_US = 1000 * 1000,
    /* Reads whose offsets are not committed count as the group's lag, which autoscalers watch. */
    UNCOMMITTED_MAX_OFFSETS = 100,
};

struct committed_source {
    struct lw_source source; /* First, so that its callbacks can cast it. */
    struct lw_runtime *runtime;
    bool met_a_change;
};

static bool is_changed(const struct lw_map *slots, const char *key)
{
    const struct lw_slot *slot = lw_map_get(slots, key);
    return slot != NULL && slot->after != slot->before;
}

static bool read_rows(struct lw_source *source, int32_t number, bool exact, const char *const *keys,
                      size_t count, struct lw_bytes *values)
{
    struct committed_source *own = (struct committed_source *)source;
    struct lw_runtime *runtime = own->runtime;
    const struct lw_partition *partition = &runtime->partitions[number];
    for (size_t i = 0; i < count; i++)
        own->met_a_change |= (exact && is_changed(&partition->shard.table.slots, keys[i])) ||
                             lw_unsaved_row_may_roll_back(runtime->unsaved, keys[i]);
    return !own->met_a_change &&
           runtime->source.read(&runtime->source, number, exact, keys, count, values);
}

static bool read_range(struct lw_source *source, int32_t number, bool exact, struct lw_range range,
                       struct lw_members *members)
{
    struct committed_source *own = (struct committed_source *)source;
    struct lw_runtime *runtime = own->runtime;
    const struct lw_partition *partition = &runtime->partitions[number];
    const struct lw_table *open = &partition->shard.table;
    struct lw_overlay changes = {.range = range};
    for (size_t i = 0; exact && i < open->written_count; i++) {
        lw_slot_diff(&runtime->work, open->written[i]);
        lw_overlay_add(&runtime->work, &changes, open->written[i]->gained, open->written[i]->lost);
    }
    own->met_a_change |=
        changes.count > 0 || lw_unsaved_range_may_roll_back(runtime->unsaved, number, range);
    return !own->met_a_change &&
           runtime->source.range(&runtime->source, number, exact, range, members);
}

/*
 * Admin queries, and those about a whole partition, stay in the transaction. They read the progress
 * record, and tools rely on their result to show that all before them has committed.
 */
static bool is_fast_read(const struct lw_worker *worker, const struct lw_input *input)
{
    if (input->header == NULL || !input->header->fast_read || input->kind != LW_QUERY ||
        input->dead || input->internal || input->receipted || input->header->subject[0] == '$')
        return false;
    for (size_t i = 0; i < worker->command_count; i++)
        if (input->command == &worker->commands[i])
            return true;
    return false;
}

/* Until a restored partition has committed once, its rows may be from a stale broker's log. */
static bool may_answer(const struct lw_runtime *runtime, const struct lw_partition *partition)
{
    return partition->has_committed && !partition->shard.adoption.is_due &&
           lw_runtime_now_us(runtime) - runtime->fenced_us < LEASE_US;
}

static bool is_only_a_result(const struct lw_batch *batch, const struct lw_shard *shard)
{
    return shard->table.undo_count == 0 && batch->outputs.count == 1 &&
           batch->outputs.items[0].topic == LW_TOPIC_RESULTS;
}

static void plan_commit(const struct lw_runtime *runtime, struct lw_partition *partition)
{
    bool must_renew = !runtime->is_committing &&
                      lw_runtime_now_us(runtime) - runtime->fenced_us >= RENEW_AFTER_US;
    int64_t uncommitted = partition->read_offset - partition->shard.progress.input_offset;
    partition->must_commit |= must_renew || uncommitted > UNCOMMITTED_MAX_OFFSETS;
}

bool lw_reads_answer(struct lw_runtime *runtime, struct lw_partition *partition,
                     const struct lw_input *input, bool *answered)
{
    const struct lw_engine *engine = &runtime->options.engine;
    *answered = false;
    if (!is_fast_read(engine->worker, input) || !may_answer(runtime, partition))
        return true;

    struct committed_source source = {{read_rows, read_range}, runtime, false};
    struct lw_shard shard = partition->shard;
    shard.table = (struct lw_table){
        .arena = &runtime->work, .source = &source.source, .partition = partition->number};
    struct lw_batch batch = runtime->batch;
    batch.outputs = (struct lw_outputs){0};
    batch.outcomes = NULL;
    batch.outcome_count = 0;
    bool decided = lw_engine_decide(engine, &batch, &shard, input);
    if (runtime->io != LW_IO_OK)
        return false;

    /* The lease is checked again, since Redis may have taken long. */
    struct lw_broker *broker = runtime->options.broker;
    *answered = decided && !source.met_a_change && is_only_a_result(&batch, &shard) &&
                may_answer(runtime, partition) &&
                broker->answer(broker, batch.outputs.items[0].key, batch.outputs.items[0].value);
    if (*answered) {
        lw_stats_count_answer(runtime, batch.outcomes[0]);
        plan_commit(runtime, partition);
    }
    return true;
}

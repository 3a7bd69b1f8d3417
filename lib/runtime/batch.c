/* Fills the open batch: decides the commands that were read, and adds the ticks that are due. */
#include "base/checked.h"
#include "base/log.h"
#include "base/text.h"
#include "runtime/instance.h"
#include "runtime/progress.h"

enum {
    SLICE_INPUTS = 128,
    SLICE_BYTES = 2 * 1024 * 1024,
    TICK_GAP_MIN_MS = 50,
    TICK_GAP_MAX_MS = 1000,
    /* Transaction markers take offsets. If retention removed them, commands would seem lost. */
    SKIP_MARKERS_AFTER_US = 5 * 1000 * 1000,
    PATIENCE_MAX_MS = 60 * 1000,
};

/*
 * Kafka compacts or deletes only segments that a later append has closed, so on an idle partition
 * an erased row would stay for ever. It goes on writing, less and less often.
 */
static const int64_t REST_MIN_US = INT64_C(10) * 1000 * 1000;
static const int64_t REST_MAX_US = INT64_C(3600) * 1000 * 1000;

static int64_t rest_us(const struct lw_partition *partition)
{
    return LW_MAX(partition->rest_us, REST_MIN_US);
}

static struct lw_moment moment_of_batch(const struct lw_runtime *runtime)
{
    return (struct lw_moment){runtime->batch.wall_ms, runtime->batch_began_us / 1000};
}

static void read_clocks(struct lw_runtime *runtime)
{
    runtime->batch.wall_ms = lw_runtime_wall_ms(runtime);
    runtime->batch_began_us = lw_runtime_now_us(runtime);
    int64_t reached_ms = 0;
    LW_EACH_PARTITION (runtime, partition)
        if (partition->phase == LW_SERVING)
            reached_ms = LW_MAX(reached_ms, partition->shard.progress.now_ms);
    runtime->leap_ms = lw_clock_watch_leap(&runtime->clock, moment_of_batch(runtime), reached_ms);
}

/* Opens a batch unless one is open. */
static void begin(struct lw_runtime *runtime)
{
    if (!runtime->batch_is_open) {
        lw_arena_reset(&runtime->work);
        runtime->batch = (struct lw_batch){.arena = &runtime->work};
        lw_transaction_deinit(&runtime->open);
        runtime->open.opened_us = lw_runtime_now_us(runtime);
        runtime->batch_is_open = true;
    }
    read_clocks(runtime);
}

static size_t open_bytes(const struct lw_runtime *runtime)
{
    return lw_transaction_bytes(&runtime->open) + lw_unsaved_open_bytes(runtime->unsaved);
}

static bool is_full(const struct lw_runtime *runtime)
{
    return open_bytes(runtime) > lw_commit_max_bytes(runtime) || lw_save_wants_batch_ended(runtime);
}

static void include(struct lw_runtime *runtime, struct lw_partition *partition)
{
    if (!partition->in_batch)
        lw_copy_open_table(runtime, partition);
    partition->in_batch = true;
}

static void send_tick(struct lw_runtime *runtime, struct lw_partition *partition)
{
    include(runtime, partition);
    lw_runtime_emit(runtime, LW_TOPIC_COMMANDS, partition->number, LW_TICK_KEY, lw_text_bytes(""));
    partition->must_tick = false;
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

static bool is_acceptance(const struct lw_record *record)
{
    return record->value.size == strlen(LW_ACCEPT_VALUE) && record->key.data != NULL &&
           lw_text_equal((const char *)record->key.data, LW_TICK_KEY) &&
           lw_text_equal((const char *)record->value.data, LW_ACCEPT_VALUE);
}

static void judge_clocks(struct lw_runtime *runtime, const struct lw_input *input)
{
    struct lw_moment now = moment_of_batch(runtime);
    int64_t appended_at_ms = input->record.appended_at_ms;
    int64_t issued_at_ms =
        input->header != NULL && !input->internal ? input->header->issued_at_ms : 0;
    runtime->batch.lead_ms =
        lw_clock_watch_lead(&runtime->clock, now, appended_at_ms, issued_at_ms);
    runtime->batch.leap_ms =
        runtime->leap_ms > 0
            ? runtime->leap_ms
            : lw_clock_watch_restraint(&runtime->clock, now, appended_at_ms, issued_at_ms);
}

static bool decide_one(struct lw_runtime *runtime, struct lw_partition *partition,
                       struct lw_input *input)
{
    if (input->dead && is_acceptance(&input->record)) {
        lw_identity_accept(runtime, partition);
        *input = (struct lw_input){.record = input->record, .name = "", .is_tick = true};
    }
    judge_clocks(runtime, input);
    bool answered;
    if (!lw_reads_answer(runtime, partition, input, &answered))
        return false;
    if (answered)
        return true;
    if (!lw_engine_decide(&runtime->options.engine, &runtime->batch, &partition->shard, input))
        return false;
    if (input->is_tick)
        pace_ticks(runtime, partition);
    return true;
}

/* Decides a slice of the partition's first records, and takes them off its list. */
static bool decide_some(struct lw_runtime *runtime, struct lw_partition *partition)
{
    const struct lw_engine *engine = &runtime->options.engine;
    size_t count = LW_MIN(partition->record_count, (size_t)SLICE_INPUTS);
    size_t most_bytes = LW_MIN(lw_commit_max_bytes(runtime), (size_t)SLICE_BYTES);
    struct lw_input *inputs = LW_ALLOC(&runtime->work, struct lw_input, count);
    const struct lw_input **list = LW_ALLOC(&runtime->work, const struct lw_input *, count);
    for (size_t i = 0; i < count; i++) {
        inputs[i] = lw_input_read(&runtime->work, engine->worker, runtime->options.partition_count,
                                  partition->records[i]);
        list[i] = &inputs[i];
        if (runtime->work.used_bytes > most_bytes)
            count = i + 1;
    }
    include(runtime, partition);
    if (!partitions_still_hold(runtime, list, count) ||
        !lw_engine_prepare(&partition->shard, list, count))
        return false;
    size_t stop_at_bytes = runtime->work.used_bytes + most_bytes;
    size_t decided = 0;
    do {
        if (!decide_one(runtime, partition, &inputs[decided++]))
            return false;
    } while (decided < count && runtime->work.used_bytes <= stop_at_bytes &&
             !runtime->met_slow_range);
    partition->record_count -= decided;
    partition->records = partition->record_count > 0 ? partition->records + decided : NULL;
    lw_transaction_end_slice(runtime);
    return true;
}

/* If the config cannot be applied yet, the partition's records are read again later. */
static bool survey(struct lw_runtime *runtime, struct lw_partition *partition)
{
    const char *fault = lw_witness_config_fault(runtime, partition);
    bool must_wait = false;
    include(runtime, partition);
    if (fault == NULL && !lw_engine_survey(&runtime->options.engine, &partition->shard, &must_wait))
        return false;
    if (must_wait)
        fault = "realms.yml cannot be applied until every partition is restored";
    if (fault != NULL) {
        partition->read_offset = partition->records[0].offset;
        partition->records = NULL;
        partition->record_count = 0;
        partition->out_of_range = false;
        lw_partition_hold_up(runtime, partition, fault);
    }
    return true;
}

static bool decide_until_full(struct lw_runtime *runtime, struct lw_partition *partition)
{
    bool was_in_batch = partition->in_batch;
    int64_t input_offset = partition->shard.progress.input_offset;
    if (partition->record_count > 0 && !survey(runtime, partition))
        return false;
    while (partition->record_count > 0 && !is_full(runtime))
        if (!decide_some(runtime, partition))
            return false;
    /* Reads that were answered at once need no transaction. A later one commits their offsets. */
    if (!was_in_batch && partition->shard.progress.input_offset == input_offset)
        partition->in_batch = false;
    return true;
}

static bool commit_and_go_on(struct lw_runtime *runtime)
{
    bool saved = lw_commit_begin(runtime);
    if (!lw_commit_end(runtime) || !saved || !lw_save_due(runtime))
        return false;
    begin(runtime);
    return true;
}

static bool decide_all(struct lw_runtime *runtime, struct lw_partition *partition)
{
    while (partition->record_count > 0)
        if ((is_full(runtime) && !commit_and_go_on(runtime)) ||
            !decide_until_full(runtime, partition))
            return false;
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
    if (partition->proven_end >= 0)
        return 0;
    int64_t tick_us = until_tick_us(runtime, partition);
    int64_t skip_us = until_skip_us(runtime, partition);
    return LW_MIN(tick_us, skip_us);
}

static void stir_if_rested(const struct lw_runtime *runtime, struct lw_partition *partition)
{
    if (!partition->has_progress ||
        runtime->batch_began_us - partition->committed_us < rest_us(partition))
        return;
    partition->must_commit = true;
    partition->must_tick |= partition->rest_us == REST_MAX_US;
    partition->rest_us = LW_MIN(rest_us(partition) * 2, REST_MAX_US);
}

static void note_config_origin(const struct lw_runtime *runtime, struct lw_partition *partition)
{
    Progress *progress = &partition->shard.progress;
    bool is_pushed = runtime->config_origin == LW_CONFIG_PUSHED;
    if (runtime->config_origin == LW_CONFIG_DEFAULT_FOLDER ||
        progress->config_is_pushed == is_pushed)
        return;
    progress->config_is_pushed = is_pushed;
    partition->must_commit |= partition->has_progress;
}

static bool serve(struct lw_runtime *runtime, struct lw_partition *partition)
{
    if (!lw_gap_cross(runtime, partition) || !decide_all(runtime, partition))
        return false;
    stir_if_rested(runtime, partition);
    note_config_origin(runtime, partition);
    bool wake_up_due = until_tick_us(runtime, partition) <= 0;
    if (wake_up_due || partition->must_tick)
        send_tick(runtime, partition);
    partition->tick_sent |= wake_up_due;
    if (partition->in_batch || partition->must_commit ||
        (partition->has_progress && until_skip_us(runtime, partition) <= 0)) {
        include(runtime, partition);
        partition->shard.progress.input_offset = partition->read_offset;
    }
    return true;
}

static bool wants_clock_tick(struct lw_runtime *runtime, const struct lw_partition *partition)
{
    return partition->record_count > 0 &&
           lw_clock_watch_wants_tick(&runtime->clock, moment_of_batch(runtime),
                                     partition->records[0].appended_at_ms);
}

/*
 * Some batches need a transaction before them that decides nothing. A partition's first progress
 * record goes ahead of its first result, so that results without any show a lost state topic. The
 * other partitions take part, which proves that it is still their topic. And a tick reads the
 * broker's clock.
 */
static bool lead_in(struct lw_runtime *runtime)
{
    struct lw_partition *first_use = NULL;
    struct lw_partition *looks_old = NULL;
    bool any_progress = false;
    LW_EACH_PARTITION (runtime, partition) {
        if (partition->phase != LW_SERVING)
            continue;
        any_progress |= partition->has_progress;
        if (!partition->has_progress && (partition->record_count > 0 || partition->out_of_range ||
                                         until_skip_us(runtime, partition) <= 0))
            first_use = partition;
        if (wants_clock_tick(runtime, partition))
            looks_old = partition;
    }
    if (first_use == NULL && looks_old == NULL)
        return true;
    if (first_use != NULL && !any_progress && !lw_witness_allow_start(runtime, first_use->number))
        return false;
    LW_EACH_PARTITION (runtime, partition)
        if (partition->phase == LW_SERVING && first_use != NULL)
            include(runtime, partition);
    if (looks_old != NULL)
        send_tick(runtime, looks_old);
    return commit_and_go_on(runtime);
}

bool lw_batch_prepare(struct lw_runtime *runtime)
{
    begin(runtime);
    return lead_in(runtime) && lw_identity_check(runtime);
}

bool lw_batch_complete(struct lw_runtime *runtime)
{
    LW_EACH_PARTITION (runtime, partition)
        if (partition->phase == LW_SERVING && !serve(runtime, partition))
            return false;
    return true;
}

static bool has_records(const struct lw_runtime *runtime)
{
    LW_EACH_PARTITION (runtime, partition)
        if (partition->record_count > 0)
            return true;
    return false;
}

bool lw_batch_decide_ahead(struct lw_runtime *runtime, bool *wants_more)
{
    *wants_more = !has_records(runtime);
    if (*wants_more)
        return true;
    begin(runtime);
    LW_EACH_PARTITION (runtime, partition)
        if (wants_clock_tick(runtime, partition))
            return true;
    if (!lw_identity_check(runtime))
        return false;
    LW_EACH_PARTITION (runtime, partition)
        if (!decide_until_full(runtime, partition))
            return false;
    /* A margin, so that the next commands seldom need a transaction of their own. */
    *wants_more = open_bytes(runtime) < lw_commit_max_bytes(runtime) / 8 * 7 && !is_full(runtime) &&
                  !has_records(runtime);
    return true;
}

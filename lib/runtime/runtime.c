/* The loop's one step. After any failure it forgets all that it knew, and restores. */
#include <stdlib.h>

#include "base/checked.h"
#include "base/log.h"
#include "base/text.h"
#include "runtime/instance.h"

enum {
    INPUTS_MAX_BYTES = 4 * 1024 * 1024,
    /* A state record costs a fraction of a command. */
    STATE_RECORDS_PER_COMMAND = 8,
    /* While a commit is under way, commands are taken a few at a time, so that its end is seen
     * soon. */
    GATHER_COMMANDS = 256,
    COMMIT_WAIT_MS = 100,
    CHECK_EVERY_US = 2 * 1000 * 1000,
    BACK_OFF_MIN_US = 20 * 1000,
    BACK_OFF_MAX_US = 1000 * 1000,
    FIRST_TRIM_MS = 10 * 1000,
    TRIM_EVERY_MS = 60 * 60 * 1000,
    QUIET_US = 5 * 1000 * 1000,
};

struct lw_runtime *lw_runtime_new(const struct lw_runtime_options *options)
{
    LW_ASSERT(options->partition_count > 0 && options->batch_size > 0);
    size_t count = (size_t)options->partition_count;
    struct lw_runtime *runtime = lw_calloc(1, sizeof(*runtime));
    runtime->source = lw_copy_source;
    runtime->options = *options;
    runtime->next_trim_us = lw_runtime_now_us(runtime) + FIRST_TRIM_MS * INT64_C(1000);
    runtime->cache = lw_cache_new(options->cache_bytes);
    runtime->unsaved = lw_unsaved_new(runtime->cache, options->partition_count);
    runtime->partitions = LW_ALLOC(&runtime->lasting, struct lw_partition, count);
    runtime->stats.partitions = LW_ALLOC(&runtime->lasting, struct lw_partition_stats, count);
    runtime->stats.partition_count = options->partition_count;
    for (size_t i = 0; i < count; i++) {
        runtime->partitions[i].number = (int32_t)i;
        runtime->stats.partitions[i].rows =
            LW_ALLOC(&runtime->lasting, int64_t, options->engine.worker->row_kind_count);
    }
    return runtime;
}

void lw_runtime_free(struct lw_runtime *runtime)
{
    if (runtime == NULL)
        return;
    lw_unsaved_free(runtime->unsaved);
    lw_cache_free(runtime->cache);
    lw_arena_deinit(&runtime->inputs);
    lw_arena_deinit(&runtime->work);
    lw_transaction_deinit(&runtime->open);
    lw_transaction_deinit(&runtime->sealed);
    lw_arena_deinit(&runtime->lasting);
    free(runtime);
}

void lw_runtime_set_config(struct lw_runtime *runtime, const void *config, const char *version,
                           const struct lw_realms_file *realms)
{
    runtime->options.engine.realms = realms;
    runtime->options.engine.config = config;
    runtime->options.engine.config_version = version;
}

void lw_runtime_set_config_origin(struct lw_runtime *runtime, enum lw_config_origin origin)
{
    runtime->config_origin = origin;
}

/* What Redis does not take, the next restore reads from the state topic. */
void lw_runtime_settle(struct lw_runtime *runtime)
{
    const struct lw_assignment *assignment = &runtime->assignment;
    lw_save_and_forget(runtime);
    runtime->batch_is_open = false;
    LW_EACH_PARTITION (runtime, partition) {
        bool owned = assignment->joined && assignment->owned[partition->number];
        lw_partition_enter(runtime, partition, owned ? LW_TO_RESTORE : LW_NOT_OWNED, 0);
    }
}

static bool follow_the_group(struct lw_runtime *runtime)
{
    struct lw_broker *broker = runtime->options.broker;
    uint64_t known = runtime->assignment.number;
    if (!lw_runtime_ok(runtime, broker->assignment(broker, &runtime->assignment, &runtime->error)))
        return false;
    if (runtime->assignment.number == known)
        return true;
    lw_runtime_settle(runtime);
    if (runtime->assignment.joined) {
        int owned = 0;
        LW_EACH_PARTITION (runtime, partition)
            owned += partition->phase != LW_NOT_OWNED;
        runtime->stats.rebalances++;
        lw_log(LW_LOG_INFO, "Assigned %d of %d partitions.", owned,
               runtime->options.partition_count);
    }
    return true;
}

static int64_t patience_ms(const struct lw_runtime *runtime, int64_t most_ms)
{
    int64_t us = lw_head_index_due(runtime) != NULL ? 0 : most_ms * 1000;
    us = LW_MIN(us, lw_save_patience_us(runtime));
    LW_EACH_PARTITION (runtime, partition) {
        int64_t own_us = us;
        if (partition->phase == LW_TO_RESTORE)
            own_us = runtime->retry_at_us - lw_runtime_now_us(runtime);
        else if (partition->phase == LW_SERVING)
            own_us = partition->out_of_range ? 0 : lw_batch_patience_us(runtime, partition);
        us = LW_MIN(us, own_us);
    }
    return us > 0 ? (us + 999) / 1000 : 0;
}

/* A command or a row must never be skipped. Another replica may have it whole. */
static void hold_up(struct lw_runtime *runtime, struct lw_partition *partition)
{
    lw_log_outage("damage", LW_LOG_ERROR,
                  "Partition %d of the %s topic has a damaged record, at offset %lld or soon "
                  "after. It waits there, and tries again.",
                  partition->number, partition->phase == LW_SERVING ? "command" : "state",
                  (long long)partition->read_offset);
    lw_partition_hold_up(runtime, partition, "Kafka has a damaged record, which the log names");
}

static void take(struct lw_runtime *runtime, const struct lw_event *event)
{
    struct lw_partition *partition = &runtime->partitions[event->record.partition];
    enum lw_phase reader = event->topic == LW_TOPIC_STATE ? LW_RESTORING : LW_SERVING;
    if (partition->phase != reader || partition->reread_at_us != 0)
        return;
    if (event->kind == LW_EVENT_OUT_OF_RANGE) {
        partition->out_of_range = true;
    } else if (event->kind == LW_EVENT_DAMAGED) {
        hold_up(runtime, partition);
    } else if (event->record.offset >= partition->read_offset) {
        partition->held_up = NULL;
        partition->read_offset = event->record.offset + (event->kind == LW_EVENT_RECORD);
        if (event->kind == LW_EVENT_RECORD)
            LW_APPEND(&runtime->inputs, partition->records, partition->record_count, event->record);
    }
}

/*
 * Takes what has arrived, and waits only for the first: so a batch's size follows the load. Returns
 * whether it stopped with more to take.
 */
static bool gather(struct lw_runtime *runtime, int64_t wait_ms, size_t most_commands)
{
    struct lw_broker *broker = runtime->options.broker;
    if (!runtime->batch_is_open)
        runtime->batch_room = runtime->options.batch_size * STATE_RECORDS_PER_COMMAND;
    size_t stop_at = runtime->batch_room -
                     LW_MIN(runtime->batch_room, most_commands * STATE_RECORDS_PER_COMMAND);
    while (runtime->batch_room > stop_at && runtime->inputs.used_bytes < INPUTS_MAX_BYTES) {
        struct lw_event event = broker->poll(broker, &runtime->inputs, wait_ms);
        if (event.kind == LW_EVENT_NONE)
            return false;
        take(runtime, &event);
        wait_ms = 0;
        size_t worth = event.topic == LW_TOPIC_STATE ? 1 : STATE_RECORDS_PER_COMMAND;
        runtime->batch_room -= LW_MIN(runtime->batch_room, worth);
    }
    return true;
}

/* Anything else needs the work arena, or must see Kafka and Redis agree with what was decided. */
static bool only_commands_wait(const struct lw_runtime *runtime)
{
    LW_EACH_PARTITION (runtime, partition)
        if (partition->phase != LW_NOT_OWNED &&
            (partition->phase != LW_SERVING || !partition->has_progress ||
             partition->mark.heads_pending || partition->out_of_range ||
             partition->held_up != NULL || partition->proven_end >= 0))
            return false;
    return lw_runtime_now_us(runtime) < runtime->next_check_us;
}

static void forget_inputs(struct lw_runtime *runtime)
{
    LW_EACH_PARTITION (runtime, partition) {
        partition->records = NULL;
        partition->record_count = 0;
    }
    lw_arena_reset(&runtime->inputs);
}

/*
 * Fills the next batch until the commit ends, so that the next commit can follow it at once. In a
 * backlog it goes on until the batch is full, since each transaction has a fixed cost.
 */
static bool work_ahead(struct lw_runtime *runtime)
{
    struct lw_broker *broker = runtime->options.broker;
    size_t at_once = LW_MIN(runtime->options.batch_size / 4 + 1, (size_t)GATHER_COMMANDS);
    bool wants_more = runtime->is_committing && only_commands_wait(runtime);
    for (bool more_waits = false; wants_more;) {
        if (runtime->is_committing && broker->commit_is_done(broker) && !lw_commit_end(runtime))
            return false;
        if (!runtime->is_committing && !more_waits)
            return true;
        forget_inputs(runtime);
        more_waits = gather(runtime, runtime->is_committing ? COMMIT_WAIT_MS : 0, at_once);
        if (!lw_batch_decide_ahead(runtime, &wants_more))
            return false;
        wants_more &= runtime->batch_room > 0 && only_commands_wait(runtime);
    }
    return true;
}

/* A tick may show that the command log lost its tail. Then the next batch came from nowhere. */
static bool batch_ahead_holds(struct lw_runtime *runtime)
{
    LW_EACH_PARTITION (runtime, partition) {
        if (runtime->batch_is_open && partition->proven_end >= 0) {
            lw_error_set(&runtime->error, "Partition %d of the command topic has become shorter",
                         partition->number);
            return lw_runtime_ok(runtime, LW_IO_FAILED);
        }
    }
    return true;
}

static bool commit(struct lw_runtime *runtime)
{
    bool went_ahead = lw_commit_begin(runtime) && work_ahead(runtime);
    return lw_commit_end(runtime) && went_ahead && batch_ahead_holds(runtime) &&
           (runtime->batch_is_open || lw_save_due(runtime));
}

/* Kafka's own retention would also delete commands that are not yet decided, so that is off. */
static void trim_commands(struct lw_runtime *runtime)
{
    int64_t *decided = LW_ALLOC(&runtime->work, int64_t, (size_t)runtime->options.partition_count);
    bool any = false;
    LW_EACH_PARTITION (runtime, partition) {
        /* All that was decided is committed, but an offset from another log must not be applied to
         * this. */
        bool sure = partition->phase == LW_SERVING && partition->has_progress &&
                    lw_runtime_now_us(runtime) < partition->commands_trusted_until_us;
        decided[partition->number] = sure ? partition->shard.progress.input_offset : -1;
        any |= sure;
    }
    if (!any)
        return;
    runtime->next_trim_us = lw_runtime_now_us(runtime) + TRIM_EVERY_MS * INT64_C(1000);
    struct lw_broker *broker = runtime->options.broker;
    struct lw_error error;
    if (broker->trim(broker, decided, &error) != LW_IO_OK)
        lw_log(LW_LOG_WARNING, "Old commands stay in their topic for now. %s", error.text);
}

static bool tend(struct lw_runtime *runtime)
{
    int64_t now_us = lw_runtime_now_us(runtime);
    if (now_us < runtime->next_check_us)
        return true;
    runtime->next_check_us = now_us + CHECK_EVERY_US;
    /* A trim needs a round of identity checks while no batch is open, as in the next step. */
    if (now_us >= runtime->next_trim_us)
        runtime->next_round_us = 0;
    LW_EACH_PARTITION (runtime, partition)
        if (partition->phase == LW_SERVING && !lw_copy_tend(runtime, partition))
            return false;
    return true;
}

static bool work(struct lw_runtime *runtime, int64_t wait_ms)
{
    if (!follow_the_group(runtime))
        return false;
    if (lw_runtime_now_us(runtime) >= runtime->retry_at_us && !lw_restore_begin(runtime))
        return false;
    LW_EACH_PARTITION (runtime, partition)
        if (partition->reread_at_us != 0 && lw_runtime_now_us(runtime) >= partition->reread_at_us)
            lw_partition_reread(runtime, partition);
    bool may_trim = !runtime->batch_is_open;
    if (!runtime->batch_is_open)
        (void)gather(runtime, patience_ms(runtime, wait_ms), runtime->options.batch_size);
    may_trim &= lw_runtime_now_us(runtime) >= LW_MAX(runtime->next_round_us, runtime->next_trim_us);
    if (!lw_batch_prepare(runtime))
        return false;
    if (may_trim)
        trim_commands(runtime);
    if (!lw_batch_complete(runtime) || !commit(runtime))
        return false;
    if (runtime->batch_is_open)
        return true;
    LW_EACH_PARTITION (runtime, partition) {
        lw_arena_reset(&runtime->work);
        if (partition->phase == LW_RESTORING && !lw_restore_apply(runtime, partition))
            return false;
    }
    struct lw_partition *unindexed = lw_head_index_due(runtime);
    return (unindexed == NULL || lw_head_index_extend(runtime, unindexed)) && tend(runtime);
}

static void back_off(struct lw_runtime *runtime)
{
    lw_log_outage("runtime", LW_LOG_WARNING, "%s%s Restoring, and trying again.",
                  runtime->error.text, lw_text_ends_with(runtime->error.text, ".") ? "" : ".");
    runtime->troubled = true;
    runtime->trouble = runtime->error;
    lw_runtime_settle(runtime);
    runtime->retry_at_us = lw_runtime_now_us(runtime) + runtime->back_off_us;
    runtime->back_off_us =
        LW_MIN(runtime->back_off_us * 2 + BACK_OFF_MIN_US, (int64_t)BACK_OFF_MAX_US);
}

/* A fault that each batch meets again is one outage, so its end needs a commit or a quiet spell. */
static void note_recovery(struct lw_runtime *runtime)
{
    runtime->troubled = false;
    if (runtime->retry_at_us == 0 ||
        (runtime->back_off_us != 0 && lw_runtime_now_us(runtime) < runtime->retry_at_us + QUIET_US))
        return;
    runtime->retry_at_us = runtime->back_off_us = 0;
    lw_log_recovered("runtime", "Serving again.");
}

bool lw_runtime_step(struct lw_runtime *runtime, int64_t wait_ms, struct lw_error *error)
{
    runtime->io = LW_IO_OK;
    bool worked = work(runtime, wait_ms);
    LW_ASSERT(worked == (runtime->io == LW_IO_OK));
    if (runtime->io == LW_IO_FATAL)
        return lw_error_set(error, "%s", runtime->error.text);
    if (!worked)
        back_off(runtime);

    bool all_served = runtime->assignment.joined;
    LW_EACH_PARTITION (runtime, partition)
        all_served &= partition->phase == LW_SERVING || partition->phase == LW_NOT_OWNED;
    if (worked && all_served)
        note_recovery(runtime);
    if (runtime->batch_is_open)
        return true;
    forget_inputs(runtime);
    lw_arena_reset(&runtime->work);
    return true;
}

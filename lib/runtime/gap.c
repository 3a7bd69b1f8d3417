/* What a serving partition does when Kafka says that it lacks the next command. */
#include "base/log.h"
#include "base/text.h"
#include "runtime/instance.h"

static void skip_to(struct lw_runtime *runtime, struct lw_partition *partition, int64_t offset,
                    const char *why)
{
    int64_t wanted = partition->shard.progress.input_offset;
    const char *message = lw_text_format(
        &runtime->work, "Partition %d of %s was to be read from offset %lld, but %s %lld.",
        partition->number, runtime->options.engine.commands_topic, (long long)wanted, why,
        (long long)offset);
    lw_log(LW_LOG_ERROR, "%s Reading on from there.", message);
    struct lw_record gap = {.partition = partition->number, .offset = wanted};
    lw_engine_dead_letter(&runtime->options.engine, &runtime->batch, &gap, REFUSAL_RECORDS_LOST,
                          message);
    lw_partition_enter(runtime, partition, LW_SERVING, offset);
    partition->shard.progress.input_offset = offset;
    partition->must_commit = true;
}

/* Only a true leader takes a write, so the place of a tick proves where the log ends. */
static void doubt_the_end(struct lw_runtime *runtime, struct lw_partition *partition, int64_t end)
{
    lw_log_outage("short", LW_LOG_WARNING,
                  "A broker says that partition %d of %s ends at offset %lld, and it was read to "
                  "%lld. That broker may be cut off. The partition waits, and asks again.",
                  partition->number, runtime->options.engine.commands_topic, (long long)end,
                  (long long)partition->read_offset);
    partition->must_tick = true;
    lw_partition_hold_up(runtime, partition,
                         "A broker reports an old end of the command topic, which the log names");
}

bool lw_gap_cross(struct lw_runtime *runtime, struct lw_partition *partition)
{
    /* The topic is the same, and has lost its tail. What it holds may have been decided already. */
    if (partition->proven_end >= 0)
        skip_to(runtime, partition, partition->proven_end,
                "Kafka has lost every record from offset");
    /* A gap waits for the next step if records came before it, since it starts the reading anew. */
    if (!partition->out_of_range || partition->record_count > 0)
        return true;

    struct lw_broker *broker = runtime->options.broker;
    size_t count = (size_t)runtime->options.partition_count;
    bool *wanted = LW_ALLOC(&runtime->work, bool, count);
    struct lw_bounds *all = LW_ALLOC(&runtime->work, struct lw_bounds, count);
    wanted[partition->number] = true;
    if (!lw_runtime_ok(runtime,
                       broker->bounds(broker, LW_TOPIC_COMMANDS, wanted, all, &runtime->error)))
        return false;
    struct lw_bounds log = all[partition->number];
    partition->out_of_range = false;
    if (partition->read_offset < log.low)
        skip_to(runtime, partition, log.low, "begins at");
    else if (partition->read_offset > log.high)
        doubt_the_end(runtime, partition, log.high);
    else
        lw_partition_hold_up(runtime, partition, "The brokers disagree on the command topic's end");
    return true;
}

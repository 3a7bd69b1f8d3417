/*
 * A state partition that looks new or short may have been deleted, or a broker that is cut off may
 * be reporting a stale end offset. Serving from it would give wrong balances, and rebuilding Redis
 * from it would destroy the last copy. So the worker waits if any other source shows more state:
 * Redis's mark, the group's offset, this process's memory, or existing results and audit events.
 */
#include "base/text.h"
#include "runtime/instance.h"

static bool wait_for_rows(struct lw_runtime *runtime, int32_t partition, const char *evidence)
{
    lw_error_set(&runtime->error,
                 "Partition %d of the state topic lacks rows: %s. Either a broker is cut off and "
                 "reports an old end, or the topic was made again and its rows are lost. See "
                 "`lootworks doctor`.",
                 partition, evidence);
    return lw_runtime_ok(runtime, LW_IO_FAILED);
}

/* The group's offset and the progress record are written in one transaction. */
static bool agrees_with_group(struct lw_runtime *runtime, const struct lw_partition *partition,
                              const Progress *progress)
{
    struct lw_committed group = partition->committed;
    bool behind = progress == NULL
                      ? group.offset >= 0
                      : group.lineage == progress->lineage && group.offset > progress->input_offset;
    return !behind || wait_for_rows(runtime, partition->number,
                                    lw_text_format(&runtime->work,
                                                   "its commands were decided up to offset %lld",
                                                   (long long)group.offset));
}

static bool is_whole(struct lw_runtime *runtime, int32_t partition, const Progress *progress)
{
    if (progress == NULL || !progress->restoring)
        return true;
    struct lw_broker *broker = runtime->options.broker;
    struct lw_last_progress last = {0};
    if (!lw_runtime_ok(runtime, broker->last_progress(broker, &runtime->work, partition, &last,
                                                      &runtime->error)))
        return false;
    if (last.progress == NULL || !last.progress->restoring)
        return wait_for_rows(runtime, partition, "it ends in the middle of a restore");
    lw_error_set(&runtime->error,
                 "Partition %d of the state topic is only partly restored. Run `lootworks state "
                 "restore`, `state mend` or `topics grow` again, whichever was interrupted.",
                 partition);
    return lw_runtime_ok(runtime, LW_IO_FATAL);
}

/* Only the last progress record counts, since the topics may have grown after earlier ones. */
static bool has_our_count(struct lw_runtime *runtime, int32_t partition, const Progress *progress)
{
    if (progress == NULL || progress->partition_count == runtime->options.partition_count)
        return true;
    lw_error_set(&runtime->error,
                 "Partition %d of the state topic was written when the topics had %d partitions, "
                 "and they now have %d. See \"Changing the partition count\" in the operations "
                 "manual.",
                 partition, progress->partition_count, runtime->options.partition_count);
    return lw_runtime_ok(runtime, LW_IO_FATAL);
}

bool lw_witness_allow_wipe(struct lw_runtime *runtime, const struct lw_partition *partition,
                           struct lw_bounds state)
{
    if (!partition->mark.whole || partition->mark.lineage == 0)
        return true;
    struct lw_broker *broker = runtime->options.broker;
    struct lw_last_progress last = {0};
    if (state.high > 0 &&
        !lw_runtime_ok(runtime, broker->last_progress(broker, &runtime->work, partition->number,
                                                      &last, &runtime->error)))
        return false;
    if (last.progress == NULL || last.offset >= state.high)
        return wait_for_rows(runtime, partition->number, "Redis holds newer state than the topic");
    return is_whole(runtime, partition->number, last.progress) &&
           agrees_with_group(runtime, partition, last.progress);
}

bool lw_witness_allow_start(struct lw_runtime *runtime, int32_t partition)
{
    struct lw_broker *broker = runtime->options.broker;
    struct lw_error *error = &runtime->error;
    int32_t used = -1;
    for (enum lw_topic_kind kind = LW_TOPIC_RESULTS; kind <= LW_TOPIC_AUDIT && used < 0; kind++)
        if (!lw_runtime_ok(runtime, broker->find_used(broker, kind, true, &used, error)))
            return false;
    if (used < 0)
        return true;
    /* A progress record is committed before the first result or event is written. */
    struct lw_last_progress last = {0};
    return lw_runtime_ok(runtime, broker->last_progress(broker, &runtime->work, LW_ANY_PARTITION,
                                                        &last, error)) &&
           (last.progress != NULL ||
            wait_for_rows(runtime, partition, "the worker has written results or audit events"));
}

bool lw_witness_allow_serving(struct lw_runtime *runtime, const struct lw_partition *partition)
{
    const Progress *progress = partition->has_progress ? &partition->shard.progress : NULL;
    if (!is_whole(runtime, partition->number, progress) ||
        !has_our_count(runtime, partition->number, progress) ||
        !agrees_with_group(runtime, partition, progress))
        return false;
    if (progress != NULL)
        return true;
    if (partition->had_progress)
        return wait_for_rows(runtime, partition->number,
                             "this process has read state that is now missing");
    /* One partition may never have been used. The last of them to be restored asks for all. */
    LW_EACH_PARTITION (runtime, other)
        if (other != partition && other->phase != LW_NOT_OWNED &&
            (other->phase != LW_SERVING || other->has_progress))
            return true;
    return lw_witness_allow_start(runtime, partition->number);
}

const char *lw_witness_config_fault(const struct lw_runtime *runtime,
                                    const struct lw_partition *partition)
{
    bool is_lost = partition->phase == LW_SERVING && partition->shard.progress.config_is_pushed &&
                   runtime->config_origin == LW_CONFIG_DEFAULT_FOLDER;
    return is_lost
               ? "A config was pushed, but the config topic is missing or empty. Push it again, "
                 "or run `lootworks config rollback --to-folders`"
               : NULL;
}

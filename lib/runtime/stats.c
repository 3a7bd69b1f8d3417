/* Counts what was committed, and sums up how the instance stands. */
#include "base/checked.h"
#include "base/text.h"
#include "runtime/instance.h"

const int64_t lw_histogram_bounds_us[LW_HISTOGRAM_BOUNDS] = {
    1000, 2500, 5000, 10000, 25000, 50000, 100000, 250000, 500000, 1000000, 2500000, 10000000};

void lw_histogram_add(struct lw_histogram *histogram, int64_t us)
{
    size_t bucket = 0;
    while (bucket < LW_HISTOGRAM_BOUNDS && us > lw_histogram_bounds_us[bucket])
        bucket++;
    histogram->buckets[bucket]++;
    histogram->count++;
    histogram->sum_us += us;
}

static bool same(const char *a, const char *b)
{
    return a == b || lw_text_equal(a, b);
}

bool lw_outcome_equal(struct lw_outcome a, struct lw_outcome b)
{
    return a.ending == b.ending && same(a.command, b.command) && same(a.code, b.code);
}

static struct lw_outcome_count *counter_of(struct lw_runtime *runtime, struct lw_outcome outcome)
{
    struct lw_stats *stats = &runtime->stats;
    for (size_t i = 0; i < stats->outcome_count; i++)
        if (lw_outcome_equal(stats->outcomes[i].outcome, outcome))
            return &stats->outcomes[i];
    LW_APPEND(&runtime->lasting, stats->outcomes, stats->outcome_count, {outcome, 0});
    return &stats->outcomes[stats->outcome_count - 1];
}

void lw_stats_count(struct lw_runtime *runtime, const struct lw_transaction *committed)
{
    runtime->stats.batches++;
    for (size_t i = 0; i < committed->tally_count; i++)
        counter_of(runtime, committed->tallies[i].outcome)->count += committed->tallies[i].count;
    for (size_t i = 0; i < committed->outputs.count; i++)
        runtime->stats.dead_letters += committed->outputs.items[i].topic == LW_TOPIC_DEAD_LETTERS;
}

int64_t lw_partition_lag(const struct lw_runtime *runtime, const struct lw_partition *partition)
{
    struct lw_broker *broker = runtime->options.broker;
    if (partition->phase != LW_SERVING)
        return 0;
    int64_t end = broker->last_offset(broker, partition->number);
    return LW_MAX(end - partition->read_offset, (int64_t)0);
}

void lw_stats_count_answer(struct lw_runtime *runtime, struct lw_outcome outcome)
{
    runtime->stats.fast_reads++;
    counter_of(runtime, outcome)->count++;
}

uint64_t lw_runtime_rebalances(const struct lw_runtime *runtime)
{
    return runtime->stats.rebalances;
}

const struct lw_stats *lw_runtime_stats(struct lw_runtime *runtime)
{
    struct lw_stats *stats = &runtime->stats;
    stats->not_ready = runtime->assignment.joined ? NULL : "Waiting for Kafka to assign partitions";
    LW_EACH_PARTITION (runtime, partition) {
        struct lw_partition_stats *own = &stats->partitions[partition->number];
        own->owned = partition->phase != LW_NOT_OWNED;
        own->serving = partition->phase == LW_SERVING;
        own->lag = lw_partition_lag(runtime, partition);
        if (own->owned && !own->serving)
            stats->not_ready = "Restoring partitions from the state topic";
    }
    LW_EACH_PARTITION (runtime, partition) {
        const char *fault = lw_witness_config_fault(runtime, partition);
        if (fault != NULL || partition->held_up != NULL)
            stats->not_ready = fault != NULL ? fault : partition->held_up;
    }
    if (runtime->troubled)
        stats->not_ready = runtime->trouble.text;
    stats->cache_bytes = lw_cache_used_bytes(runtime->cache) + lw_unsaved_bytes(runtime->unsaved);
    return stats;
}

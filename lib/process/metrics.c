/* The table of metrics, and the page that it makes. */
#include "process/metrics.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "base/text.h"

struct page {
    FILE *out;
    struct lw_arena arena;
    const struct lw_metrics_source *source;
    const struct lw_stats *stats;
    const char *name; /* Of the metric that is being written. */
};

struct metric {
    const char *name;
    const char *type;
    const char *help;
    void (*write)(struct page *page, const void *field);
    size_t field; /* In struct lw_stats, for the writers that serve several metrics. */
};

static void begin(struct page *page, const char *name, const char *type, const char *help)
{
    page->name = name;
    (void)fprintf(page->out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

/* `,name="value"`, to follow the worker's label. */
static const char *label(struct page *page, const char *name, const char *value)
{
    static const struct lw_token escapes[] = {{"\\", "\\\\"}, {"\"", "\\\""}, {"\n", "\\n"}};
    return lw_text_format(&page->arena, ",%s=\"%s\"", name,
                          lw_text_fill(&page->arena, value, escapes, LW_COUNT(escapes)));
}

static void sample_of(struct page *page, const char *suffix, const char *labels, double value)
{
    (void)fprintf(page->out, "%s%s{worker=\"%s\"%s} %.15g\n", page->name, suffix,
                  page->source->worker->contract->name, labels, value);
}

static void sample(struct page *page, const char *labels, double value)
{
    sample_of(page, "", labels, value);
}

static void write_count(struct page *page, const void *field)
{
    sample(page, "", (double)*(const uint64_t *)field);
}

static void write_size(struct page *page, const void *field)
{
    sample(page, "", (double)*(const size_t *)field);
}

static void write_histogram(struct page *page, const void *field)
{
    const struct lw_histogram *histogram = field;
    uint64_t total = 0;
    for (size_t i = 0; i < LW_HISTOGRAM_BOUNDS; i++) {
        total += histogram->buckets[i];
        double bound_s = (double)lw_histogram_bounds_us[i] / 1e6;
        sample_of(page, "_bucket", lw_text_format(&page->arena, ",le=\"%g\"", bound_s),
                  (double)total);
    }
    sample_of(page, "_bucket", ",le=\"+Inf\"", (double)histogram->count);
    sample_of(page, "_sum", "", (double)histogram->sum_us / 1e6);
    sample_of(page, "_count", "", (double)histogram->count);
}

static void write_outcome(struct page *page, struct lw_outcome outcome, uint64_t count)
{
    static const char *const endings[] = {
        [LW_APPLIED] = "applied",
        [LW_REFUSED] = "refused",
        [LW_REPEATED] = "repeated",
        [LW_DEAD_LETTERED] = "dead_lettered",
    };
    sample(page,
           lw_text_format(&page->arena, "%s%s%s", label(page, "command", outcome.command),
                          label(page, "outcome", endings[outcome.ending]),
                          label(page, "code", outcome.code)),
           (double)count);
}

static bool was_applied(const struct lw_stats *stats, const char *command)
{
    for (size_t i = 0; i < stats->outcome_count; i++) {
        const struct lw_outcome *outcome = &stats->outcomes[i].outcome;
        if (outcome->ending == LW_APPLIED && lw_text_equal(outcome->command, command))
            return true;
    }
    return false;
}

static void write_commands(struct page *page, const void *field)
{
    (void)field;
    const struct lw_stats *stats = page->stats;
    for (size_t i = 0; i < stats->outcome_count; i++)
        write_outcome(page, stats->outcomes[i].outcome, stats->outcomes[i].count);
    /* Prometheus sees no increase in a series that is born above 0. */
    const struct lw_worker *worker = page->source->worker;
    for (size_t i = 0; i < worker->command_count; i++) {
        const char *command =
            lw_message_body_field(worker->contract->command, worker->commands[i].type)->name;
        if (!was_applied(stats, command))
            write_outcome(page, (struct lw_outcome){command, LW_APPLIED, ""}, 0);
    }
}

static void write_lag(struct page *page, const void *field)
{
    (void)field;
    for (int32_t i = 0; i < page->stats->partition_count; i++) {
        if (page->stats->partitions[i].owned)
            sample(page, lw_text_format(&page->arena, ",partition=\"%" PRId32 "\"", i),
                   (double)page->stats->partitions[i].lag);
    }
}

static void write_partitions(struct page *page, const void *field)
{
    (void)field;
    int serving = 0;
    int restoring = 0;
    for (int32_t i = 0; i < page->stats->partition_count; i++) {
        const struct lw_partition_stats *partition = &page->stats->partitions[i];
        serving += partition->owned && partition->serving;
        restoring += partition->owned && !partition->serving;
    }
    sample(page, label(page, "state", "serving"), serving);
    sample(page, label(page, "state", "restoring"), restoring);
}

static void write_topic_partitions(struct page *page, const void *field)
{
    (void)field;
    sample(page, "", page->stats->partition_count);
}

static void write_restores(struct page *page, const void *field)
{
    (void)field;
    sample(page, label(page, "kind", "catch_up"), (double)page->stats->catch_ups);
    sample(page, label(page, "kind", "rebuild"), (double)page->stats->rebuilds);
}

static void write_build(struct page *page, const void *field)
{
    (void)field;
    sample(page, label(page, "version", LW_VERSION), 1);
}

static void write_config(struct page *page, const void *field)
{
    (void)field;
    sample(page,
           lw_text_format(&page->arena, "%s%s",
                          label(page, "version", page->source->config_version),
                          label(page, "dice", page->source->dice_id)),
           1);
}

static void write_config_errors(struct page *page, const void *field)
{
    (void)field;
    sample(page, "", (double)page->source->config_errors);
}

static void write_reload_refused(struct page *page, const void *field)
{
    (void)field;
    sample(page, "", page->source->reload_refused);
}

static void write_cpu(struct page *page, const void *field)
{
    (void)field;
    struct timespec used;
    if (clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used) == 0)
        sample(page, "", (double)used.tv_sec + (double)used.tv_nsec / 1e9);
}

static void write_memory(struct page *page, const void *field)
{
    (void)field;
    FILE *file = fopen("/proc/self/statm", "re");
    if (file == NULL)
        return;
    char line[128];
    const char *resident = fgets(line, sizeof line, file) != NULL ? strchr(line, ' ') : NULL;
    if (resident != NULL)
        sample(page, "", strtod(resident, NULL) * (double)sysconf(_SC_PAGESIZE));
    (void)fclose(file);
}

static void write_start(struct page *page, const void *field)
{
    (void)field;
    sample(page, "", (double)page->source->started_at_ms / 1e3);
}

#define STAT(member) offsetof(struct lw_stats, member)

static const struct metric metrics[] = {
    {"lootworks_build_info", "gauge", "The program's version.", write_build, 0},
    {"lootworks_config_info", "gauge", "The config version and the dice secret's id.", write_config,
     0},
    {"lootworks_config_errors", "gauge", "Errors in the config that is in use.",
     write_config_errors, 0},
    {"lootworks_config_reload_refused", "gauge", "1 if the last reload was refused.",
     write_reload_refused, 0},
    {"lootworks_commands_total", "counter", "Committed commands and wake-ups, by how they ended.",
     write_commands, 0},
    {"lootworks_dead_letters_total", "counter", "Records sent to the dead-letter topic.",
     write_count, STAT(dead_letters)},
    {"lootworks_lag_records", "gauge", "Records still to read in a partition that it owns.",
     write_lag, 0},
    {"lootworks_partitions", "gauge", "Partitions that it owns.", write_partitions, 0},
    {"lootworks_topic_partitions", "gauge", "Partitions of the command topic.",
     write_topic_partitions, 0},
    {"lootworks_rebalances_total", "counter", "Changes of its assignment.", write_count,
     STAT(rebalances)},
    {"lootworks_batches_total", "counter", "Committed transactions.", write_count, STAT(batches)},
    {"lootworks_dropped_batches_total", "counter",
     "Transactions that aborted or whose outcome was unknown.", write_count, STAT(dropped_batches)},
    {"lootworks_fast_reads_total", "counter", "Reads answered outside a transaction.", write_count,
     STAT(fast_reads)},
    {"lootworks_batch_seconds", "histogram", "From a batch's first record to its commit.",
     write_histogram, STAT(batch_time)},
    {"lootworks_commit_seconds", "histogram", "The commit alone.", write_histogram,
     STAT(commit_time)},
    {"lootworks_cache_hits_total", "counter", "Rows found in memory.", write_count,
     STAT(cache_hits)},
    {"lootworks_cache_misses_total", "counter", "Rows asked of Redis.", write_count,
     STAT(cache_misses)},
    {"lootworks_cache_bytes", "gauge", "Memory that the cached rows take.", write_size,
     STAT(cache_bytes)},
    {"lootworks_restores_total", "counter", "Partitions restored, from the tail or from the start.",
     write_restores, 0},
    {"lootworks_restored_rows_total", "counter", "Rows copied from the state topic to Redis.",
     write_count, STAT(restored_rows)},
    {"process_cpu_seconds_total", "counter", "CPU time used.", write_cpu, 0},
    {"process_resident_memory_bytes", "gauge", "Resident memory.", write_memory, 0},
    {"process_start_time_seconds", "gauge", "When it started, since 1970.", write_start, 0},
};

/* lootworks_<worker>_<kind>_rows, over the partitions that this process serves. */
static void write_rows(struct page *page, size_t kind_index)
{
    const struct lw_worker *worker = page->source->worker;
    const struct lw_row_kind *kind = &worker->row_kinds[kind_index];
    char *name =
        lw_text_format(&page->arena, "lootworks_%s_%s_rows", worker->contract->name, kind->name);
    for (char *at = name; *at != '\0'; at++)
        *at = isalnum((unsigned char)*at) ? *at : '_';
    int64_t total = 0;
    for (int32_t i = 0; i < page->stats->partition_count; i++) {
        const struct lw_partition_stats *partition = &page->stats->partitions[i];
        if (partition->serving && partition->rows != NULL)
            total += partition->rows[kind_index];
    }
    begin(page, name, "gauge", kind->gauge);
    sample(page, "", (double)total);
}

char *lw_metrics_page(const struct lw_metrics_source *source)
{
    char *text = NULL;
    size_t size = 0;
    struct page page = {
        .out = open_memstream(&text, &size), .source = source, .stats = source->stats};
    LW_ASSERT(page.out != NULL);
    for (size_t i = 0; i < LW_COUNT(metrics); i++) {
        begin(&page, metrics[i].name, metrics[i].type, metrics[i].help);
        metrics[i].write(&page, (const char *)source->stats + metrics[i].field);
    }
    for (size_t i = 0; i < source->worker->row_kind_count; i++) {
        if (source->worker->row_kinds[i].gauge != NULL)
            write_rows(&page, i);
    }
    LW_ASSERT(fclose(page.out) == 0 && text != NULL);
    lw_arena_deinit(&page.arena);
    return text;
}

const char *lw_metrics_ready(struct lw_arena *arena, const char *worker, bool ready)
{
    return lw_text_format(arena,
                          "# HELP lootworks_ready 1 while /readyz answers 200.\n"
                          "# TYPE lootworks_ready gauge\n"
                          "lootworks_ready{worker=\"%s\"} %d\n",
                          worker, ready);
}

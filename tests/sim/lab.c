/* The cluster's rounds, its randomness and its trace. */
#include "tests/sim/lab.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/log.h"
#include "base/random.h"
#include "files/loader.h"

static const int64_t START_MS = 1767225600000; /* 2026-01-01, 00:00 UTC. */

struct lab *lab_open(uint64_t seed)
{
    lw_log_configure(&(struct lw_log_options){.level = LW_LOG_OFF});
    struct lab *lab = lw_calloc(1, sizeof(*lab));
    lab->random = seed;
    lab->began_ms = lab->now_ms = START_MS;
    lab->batch_size = 100;
    lab->cache_bytes = 65536;
    lab->partitions_told = LAB_PARTITIONS;
    const char *secret =
        lw_text_format(&lab->arena, "simulator secret %llu", (unsigned long long)seed);
    LW_ASSERT(lw_dice_keys_add(&lab->dice, "lab", lw_text_bytes(secret)) == NULL);
    return lab;
}

void lab_close(struct lab *lab)
{
    for (struct lab_worker *worker = lab->workers; worker < lab->workers + lab->worker_count;
         worker++) {
        for (size_t i = 0; i < LAB_NODES; i++)
            lw_runtime_free(worker->nodes[i].runtime);
        for (size_t i = 0; i < LAB_PARTITIONS; i++) {
            lab_copy_clear(&worker->copies[i]);
            lab_copy_clear(&worker->snapshots[i]);
        }
    }
    lw_arena_deinit(&lab->arena);
    free(lab);
}

void lab_configure(struct lab *lab, struct lab_worker *worker, const struct lw_folder *folder)
{
    struct lw_loader loader;
    lw_loader_init(&loader, &lab->arena, folder);
    if (lw_realms_file_load(&loader) != NULL)
        worker->engine.realms = lw_realms_file_load(&loader);
    worker->engine.config = worker->engine.worker->load(&loader);
    worker->engine.config_version = lw_loader_version(&loader);
    if (loader.report->errors.count > 0)
        lab_problem(lab, "%s", lw_finding_format(&lab->arena, &loader.report->errors.items[0]));
}

struct lab_worker *lab_add(struct lab *lab, const struct lw_worker *rules,
                           const struct lw_folder *folder)
{
    LW_ASSERT(lab->worker_count < LAB_WORKERS);
    struct lab_worker *worker = &lab->workers[lab->worker_count++];
    worker->engine = (struct lw_engine){.worker = rules,
                                        .commands_topic = "commands",
                                        .dice_key = &lab->dice.keys[0],
                                        .seal_keys = &lab->dice};
    lab_configure(lab, worker, folder);
    lab_expire_offsets(worker);
    for (size_t i = 0; i < LAB_NODES; i++)
        lab_node_init(lab, worker, &worker->nodes[i]);
    lab_node_start(&worker->nodes[0]);
    return worker;
}

struct lab_worker *lab_worker_named(struct lab *lab, const char *name)
{
    size_t i = 0;
    while (i < lab->worker_count &&
           !lw_text_equal(lab->workers[i].engine.worker->contract->name, name))
        i++;
    LW_ASSERT(i < lab->worker_count);
    return &lab->workers[i];
}

void lab_round(struct lab *lab)
{
    lab->now_ms += LAB_ROUND_MS;
    lab_kafka_tend(lab);
    if (lab->each_round != NULL)
        lab->each_round(lab->context);
    size_t count = lab->worker_count * LAB_NODES;
    size_t first = lab_random(lab, count);
    for (size_t i = first; i < first + count; i++)
        lab_node_step(&lab->workers[i % count / LAB_NODES].nodes[i % LAB_NODES]);
}

void lab_run(struct lab *lab, int64_t ms)
{
    for (int64_t until_ms = lab->now_ms + ms; lab->now_ms < until_ms;)
        lab_round(lab);
}

uint64_t lab_random(struct lab *lab, uint64_t bound)
{
    return lw_random_next(&lab->random) % bound;
}

void lab_trace(struct lab *lab, const char *format, ...)
{
    char *line = lab->trace[lab->trace_count++ % LAB_TRACE_LINES];
    int used = snprintf(line, sizeof lab->trace[0], "%9.2f  ",
                        (double)(lab->now_ms - lab->began_ms) / 1000);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line + used, sizeof lab->trace[0] - (size_t)used, format, arguments);
    va_end(arguments);
    if (lab->trace_aloud)
        (void)fprintf(stderr, "%s\n", line);
}

void lab_print_trace(const struct lab *lab)
{
    size_t first = lab->trace_count > LAB_TRACE_LINES ? lab->trace_count - LAB_TRACE_LINES : 0;
    for (size_t i = first; i < lab->trace_count; i++)
        (void)fprintf(stderr, "%s\n", lab->trace[i % LAB_TRACE_LINES]);
}

void lab_problem(struct lab *lab, const char *format, ...)
{
    struct lw_error sentence;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(sentence.text, sizeof sentence.text, format, arguments);
    va_end(arguments);
    if (lab->problem != NULL)
        return;
    lab->problem = lw_text_format(&lab->arena, "%s", sentence.text);
    lab_trace(lab, "PROBLEM: %s", lab->problem);
}

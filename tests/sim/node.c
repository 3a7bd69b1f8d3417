/* The life of an instance, and the faults that strike it inside a call. */
#include <stdarg.h>
#include <stdio.h>

#include "tests/sim/lab.h"

enum {
    STALLS_MAX = 3,
    DOWN_MAX_MS = 12000,
};

static int64_t wall_ms(struct lw_time *time)
{
    const struct lab_node *node = LAB_NODE_OF(time, time);
    return node->lab->now_ms + node->skew_ms;
}

static int64_t monotonic_us(struct lw_time *time)
{
    const struct lab *lab = LAB_NODE_OF(time, time)->lab;
    return (lab->now_ms - lab->began_ms + 1) * 1000;
}

static uint64_t random_word(struct lw_time *time)
{
    return lab_random(LAB_NODE_OF(time, time)->lab, UINT64_MAX);
}

void lab_node_init(struct lab *lab, struct lab_worker *worker, struct lab_node *node)
{
    *node = (struct lab_node){lab_broker, lab_store, {wall_ms, monotonic_us, random_word},
                              lab,        worker,    .assignment.owned = node->owned};
}

void lab_node_trace(const struct lab_node *node, const char *format, ...)
{
    char what[160];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    lab_trace(node->lab, "%s/%d %s", node->worker->engine.worker->contract->name,
              (int)(node - node->worker->nodes), what);
}

void lab_node_start(struct lab_node *node)
{
    LW_ASSERT(node->runtime == NULL);
    lab_group_leave(node);
    struct lab_node before = *node;
    lab_node_init(before.lab, before.worker, node);
    node->skew_ms = before.skew_ms;
    /* Under another name, it cannot end what its predecessor left open. */
    if (lab_random(node->lab, 2) == 0)
        node->transaction = before.transaction;
    node->runtime = lw_runtime_new(&(struct lw_runtime_options){
        node->worker->engine, &node->broker, &node->store, &node->time, LAB_PARTITIONS,
        node->lab->batch_size, node->lab->cache_bytes, LAB_TRANSACTION_MS});
    lab_node_trace(node, "starts");
}

static void bury(struct lab_node *node)
{
    lw_runtime_free(node->runtime);
    node->runtime = NULL;
}

void lab_node_crash(struct lab_node *node, int64_t down_ms)
{
    node->crashed = true;
    node->start_at_ms = down_ms > 0 ? node->lab->now_ms + down_ms : 0;
    if (!node->in_step)
        bury(node);
}

void lab_node_stop(struct lab_node *node)
{
    LW_ASSERT(!node->in_step);
    lab_node_trace(node, "stops");
    node->in_step = true;
    lw_runtime_settle(node->runtime);
    node->in_step = false;
    lab_group_leave(node);
    lab_node_crash(node, 0);
}

void lab_node_step(struct lab_node *node)
{
    if (node->runtime == NULL && node->start_at_ms != 0 && node->lab->now_ms >= node->start_at_ms)
        lab_node_start(node);
    if (node->runtime == NULL || node->in_step)
        return;
    const struct lw_engine *engine = &node->worker->engine;
    lw_runtime_set_config(node->runtime, engine->config, engine->config_version, engine->realms);
    node->in_step = true;
    if (!lw_runtime_step(node->runtime, 0, &node->fatal)) {
        lab_problem(node->lab, "%s", node->fatal.text);
        lab_node_crash(node, 0);
    }
    node->in_step = false;
    if (node->crashed)
        bury(node);
}

static enum lab_fault fault_here(struct lab *lab)
{
    if (++lab->points == lab->planned_point)
        return lab->planned;
    if (lab->faults_per_million == 0 || lab_random(lab, 1000000) >= lab->faults_per_million)
        return LAB_NO_FAULT;
    return (enum lab_fault)(1 + lab_random(lab, LAB_FAULT_KINDS - 1));
}

static void stall(struct lab *lab, int64_t ms)
{
    if (lab->stalls == STALLS_MAX)
        return;
    lab->stalls++;
    lab_run(lab, ms);
    lab->stalls--;
}

bool lab_point(struct lab_node *node, const char *name, struct lw_error *error)
{
    static const char *const WORDS[LAB_FAULT_KINDS] = {"",
                                                       "crashes",
                                                       "meets an error",
                                                       "stalls briefly",
                                                       "stalls past its session",
                                                       "has Redis wiped",
                                                       "has Redis rolled back"};
    struct lab *lab = node->lab;
    enum lab_fault fault = node->crashed ? LAB_NO_FAULT : fault_here(lab);
    if (fault != LAB_NO_FAULT) {
        lab->faults++;
        lab_node_trace(node, "%s %s", WORDS[fault], name);
    }
    if (fault == LAB_CRASH)
        lab_node_crash(node, 1 + (int64_t)lab_random(lab, DOWN_MAX_MS));
    else if (fault == LAB_SHORT_STALL)
        stall(lab, (int64_t)lab_random(lab, LAB_SESSION_MS / 4));
    else if (fault == LAB_LONG_STALL)
        stall(lab, LAB_SESSION_MS + (int64_t)lab_random(lab, LAB_TRANSACTION_MS));
    else if (fault == LAB_WIPE)
        lab_redis_wipe(lab);
    else if (fault == LAB_ROLL_BACK)
        lab_redis_roll_back(lab);
    if (fault == LAB_SHORT_STALL || fault == LAB_LONG_STALL)
        lab_node_trace(node, "wakes %s", name);
    return (!node->crashed && fault != LAB_ERROR) || lw_error_set(error, "a fault %s", name);
}

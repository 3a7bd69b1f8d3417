/* A consumer group with the eager protocol: all give up their partitions, then all get new ones. */
#include "tests/sim/lab.h"

enum {
    HEARTBEAT_MS = 500
};

static void begin_rebalance(struct lab_worker *worker)
{
    for (size_t i = 0; i < LAB_NODES && !worker->rebalancing; i++)
        worker->nodes[i].rejoined = false;
    worker->rebalancing = true;
}

void lab_group_leave(struct lab_node *node)
{
    if (node->member)
        begin_rebalance(node->worker);
    node->member = false;
}

void lab_group_tend(struct lab *lab, struct lab_worker *worker)
{
    bool all_rejoined = true;
    for (struct lab_node *node = worker->nodes; node < worker->nodes + LAB_NODES; node++) {
        if (node->member && lab->now_ms - node->heard_ms > LAB_SESSION_MS) {
            lab_node_trace(node, "is put out of the group");
            lab_group_leave(node);
            all_rejoined = false;
        }
        all_rejoined &= !node->member || node->rejoined;
    }
    if (worker->rebalancing && all_rejoined) {
        worker->rebalancing = false;
        worker->generation++;
    }
}

static void take_share(struct lab_node *node)
{
    const struct lab_worker *worker = node->worker;
    size_t members = 0;
    size_t rank = 0;
    for (const struct lab_node *other = worker->nodes; other < worker->nodes + LAB_NODES; other++) {
        members += other->member;
        rank += other->member && other < node;
    }
    LW_ASSERT(members > 0);
    for (size_t i = 0; i < LAB_PARTITIONS; i++)
        node->owned[i] = (i + worker->generation) % members == rank;
    node->generation = worker->generation;
    node->assignment.joined = true;
    node->assignment.number++;
    lab_node_trace(node, "is given [%s%s%s ] in generation %llu", node->owned[0] ? " 0" : "",
                   node->owned[1] ? " 1" : "", node->owned[2] ? " 2" : "",
                   (unsigned long long)node->generation);
}

static void heartbeat(struct lab_node *node)
{
    node->heard_ms = node->lab->now_ms;
    if (!node->member)
        begin_rebalance(node->worker);
    if (node->worker->rebalancing) {
        node->member = node->rejoined = true;
        node->assignment.number += node->assignment.joined;
        node->assignment.joined = false;
    } else if (!node->assignment.joined) {
        take_share(node);
    }
}

enum lw_io lab_group_serve(struct lw_broker *broker, struct lw_assignment *assignment,
                           struct lw_error *error)
{
    (void)error;
    struct lab_node *node = LAB_NODE_OF(broker, broker);
    struct lab *lab = node->lab;
    /* One that wakes from a stall does not learn at once what it has lost. */
    if (lab->now_ms > node->next_heartbeat_ms + HEARTBEAT_MS)
        node->next_heartbeat_ms = lab->now_ms + (int64_t)lab_random(lab, HEARTBEAT_MS);
    if (lab->now_ms >= lab->kafka_back_ms &&
        (lab->now_ms >= node->next_heartbeat_ms || !node->assignment.joined)) {
        node->next_heartbeat_ms = lab->now_ms + HEARTBEAT_MS;
        heartbeat(node);
    }
    *assignment = node->assignment;
    return LW_IO_OK;
}

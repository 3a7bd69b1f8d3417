/* Which node of a Redis Cluster serves which key. */
#pragma once

#include "redis/link.h"

enum {
    LW_SLOT_COUNT = 16384,
};

struct lw_slot_range {
    int first;
    int last;
    size_t node; /* The master that serves these slots, as an index of `nodes`. */
};

/* A zeroed one is empty. */
struct lw_slots {
    struct lw_arena arena;
    struct lw_slot_range *ranges;
    size_t range_count;
    const char **nodes; /* The address of each master and each replica. */
    size_t node_count;
};

/* The key's hash slot. Keys with the same text between their first braces share one. */
int lw_slot_of(const char *key);

/* Replaces the map with this reply to CLUSTER SLOTS, from the node at that address. */
void lw_slots_read(struct lw_slots *slots, const redisReply *reply, const char *address);

/* NULL if no node serves the slot. */
const struct lw_slot_range *lw_slots_find(const struct lw_slots *slots, int slot);

void lw_slots_deinit(struct lw_slots *slots);

/* Crates with stock, windows, costs and permissions, and an admin who restocks them. */
#pragma once

#include "proto/audit.h"
#include "tests/sim/lab.h"

struct lab_events {
    struct lab *lab; /* NULL in a run without these crates. */
    int64_t crowns_won;
    int64_t crowns_restocked;
    uint64_t commands;
};

/* Gives the crates worker these crates. Call it before the world asks what is configured. */
void lab_events_open(struct lab_events *events, struct lab *lab);

void lab_events_restock(struct lab_events *events);

/* Holds an audit event to what the crates' files say, which `verify` cannot know. */
void lab_events_observe(struct lab_events *events, const AuditEvent *event);

void lab_events_check(const struct lab_events *events);

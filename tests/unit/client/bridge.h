/* Clients' transports over a testbed. A command is decided as it is sent. */
#pragma once

#include "client/seams.h"
#include "tests/support/testbed.h"

/* Every result stays, in one log, whose index is its offset. */
struct bridge {
    struct testbed *bed;
    const struct lw_worker **workers;
    size_t worker_count;
    struct lw_client_record *results;
    size_t result_count;
    AuditEvent **events;
    size_t event_count;
};

/* One client's end. */
struct port {
    struct bridge *bridge;
    size_t next;
    size_t log_end_at_start;
    size_t sent;
    bool loses_commands;
    bool is_deaf;
    bool is_full;
    /* Optional. Takes each command in the bridge's place. */
    void (*divert)(const struct lw_contract *worker, struct lw_bytes command);
};

void bridge_open(struct bridge *bridge);
void bridge_start(struct bridge *bridge, const struct lw_worker *worker);

/* As the testbed's, and they keep what comes of it. */
#define BRIDGE_ASK(bridge, ...) bridge_ask((bridge), (struct ask){.body = __VA_ARGS__})
struct answer bridge_ask(struct bridge *bridge, struct ask ask);
void bridge_advance(struct bridge *bridge, int64_t ms);

struct lw_client_transport port_transport(struct port *port);

/* The game servers' side of the lab: their way to Kafka, their journals and their clocks. */
#pragma once

#include "client/memory.h"
#include "tests/sim/lab.h"
#include "tools/simulate/world.h"

enum {
    LAB_SERVERS = 4 /* At most, and the console besides. */
};

struct lab_server {
    struct lab_servers *all;
    struct lw_client_memory journal;
    struct lw_client_memory backup; /* Of the journal, at some earlier moment. */
    int64_t skew_ms;
    int64_t cut_until_ms;  /* It cannot reach Kafka until then. */
    int32_t partitions[2]; /* Of its own results, and of those for all servers. */
    int64_t offsets[LAB_WORKERS][2];
    int64_t answer_offsets[LAB_WORKERS];
};

struct lab_late_command {
    int64_t at_ms;
    struct lab_worker *worker;
    const char *subject;
    struct lw_bytes value;
};

/* Set `lab`, and leave the rest zeroed. */
struct lab_servers {
    struct lab *lab;
    struct lab_server servers[LAB_SERVERS + 1];
    bool share_an_id;              /* The first two do. */
    uint32_t mishaps_per_thousand; /* Of commands: lost, late or repeated. */
    struct lab_late_command *late;
    size_t late_count;
    size_t late_arrived;
};

struct sim_host lab_servers_host(struct lab_servers *servers);

/* Takes a backup of the server's journal. Two that share an id may take each other's. */
void lab_servers_back_up(struct lab_servers *servers, size_t number);

/*
 * The server crashes, and starts again from that backup. It does not if its journal is the only
 * record of a stake, since no software could bring that back.
 */
void lab_servers_restore(struct lab_servers *servers, struct sim_world *world, size_t number,
                         int64_t down_ms);

/* Lets the commands that were held up arrive, if it is their time. */
void lab_servers_tend(struct lab_servers *servers);
void lab_servers_deinit(struct lab_servers *servers);

/* An admin who changes realms.yml and the realm policy while the network plays. */
#pragma once

#include "tests/sim/lab.h"
#include "tools/simulate/world.h"

struct lab_realms {
    struct lab *lab;
    struct sim_world *world;
    bool has_dropped_the_third; /* It is out of realms.yml, so it can be retired. */
    uint64_t commands;
};

/* Gives every worker a realms.yml with the world's two realms, and a third that has no server. */
void lab_realms_open(struct lab_realms *realms);

/* One reload, split, merge, retirement, season or grant. */
void lab_realms_act(struct lab_realms *realms);

/*
 * Once all is quiet, every partition of a worker must keep the same ledgers separate. Its last
 * record must stop an older worker if a ledger was ever split, and no record may if none was.
 */
void lab_realms_check(struct lab *lab);

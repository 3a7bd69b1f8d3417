/* An admin who ends dice periods while the network plays, and a player who collects the keys. */
#pragma once

#include "tests/sim/lab.h"
#include "tools/audit/verify/dice_keys.h"

struct lab_dealer {
    uint32_t running;
    int64_t result_offsets[LAB_PARTITIONS];
    /* Each answer that revealed more, with where the audit log ended when it could be read. */
    struct lab_reveal {
        uint32_t first_secret;
        int64_t audit_ends[LAB_PARTITIONS];
    } * reveals;
    size_t reveal_count;
};

struct lab_fairness {
    struct lab *lab;
    struct lab_dealer dealers[LAB_WORKERS];
    struct lw_published_dice published;
    uint64_t commands;
};

/* Asks one worker for its periods, and may end the running one in some or all of its partitions. */
void lab_fairness_act(struct lab_fairness *fairness);

/* Reads the answers. Call it in every round. */
void lab_fairness_tend(struct lab_fairness *fairness);

/*
 * Once all is quiet, it ends every period. Then no roll may have used a key after that key was
 * revealed, and the revealed keys alone must confirm every roll.
 */
void lab_fairness_check(struct lab_fairness *fairness);

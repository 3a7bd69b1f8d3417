/* One run: all seven workers, game servers with the real client, faults, and then every check. */
#pragma once

#include "tests/sim/lab.h"

struct lab_totals {
    int64_t commands;
    int64_t audit_events;
    int64_t deliveries;
    int64_t cases;
    int64_t faults;
    int64_t seconds; /* Simulated. */
};

void lab_add_all_workers(struct lab *lab);

/*
 * Plays it in a new lab, which has a `problem` afterwards if a check failed. Adds to the totals. If
 * there is a path, it saves an archive there in mid-play.
 */
void lab_play_network(struct lab *lab, const char *archive_path, struct lab_totals *totals);

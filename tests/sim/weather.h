/* The faults that strike between calls: to Kafka, Redis, clocks, instances and game servers. */
#pragma once

#include "tests/sim/servers.h"

enum {
    LAB_SKEW_MAX_MS = 2 * 24 * 60 * 60 * 1000
};

struct lab_weather {
    struct lab_servers *servers;
    struct sim_world *world;
    size_t server_count;
    uint32_t
        kinds; /* A bit for each kind that this run has. Runs differ, so that none hides another. */
};

bool lab_weather_moves_clocks(const struct lab_weather *weather);

/* One fault, of a random kind. */
void lab_weather_strike(const struct lab_weather *weather);

/* No more faults come, and clocks are right again. */
void lab_weather_clear(const struct lab_weather *weather);

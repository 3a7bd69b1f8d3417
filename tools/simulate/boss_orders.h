/* Simulated hosts fetch and finish their bosses' orders. */
#pragma once

#include "base/map.h"
#include "tools/simulate/play.h"

struct boss_orders {
    struct lw_map runs;   /* The name of each server's current run. */
    struct lw_map takers; /* The run that was given each order of commands. */
};

/* Returns whether the result was about an order. */
bool boss_orders_hear(struct sim_world *world, struct boss_orders *orders,
                      const struct sim_answer *answer);

void boss_orders_crash(struct sim_world *world, struct boss_orders *orders,
                       const struct sim_server *server);

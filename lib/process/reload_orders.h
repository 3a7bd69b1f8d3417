/* An instance's side of the orders that redis/fleet.h describes. */
#pragma once

#include "process/follower.h"

/* The first four fields are borrowed. Zero the rest, and deinit the arena at the end. */
struct lw_reload_orders {
    struct lw_reloader *reloader;
    struct lw_follower *follower;
    const struct lw_fleet *fleet;
    const char *instance;

    /* The order that waits for its verdict, if its id is not NULL. */
    struct lw_arena arena;
    struct lw_reload_order order;
    struct lw_reload_reply reply;
    int64_t give_up_ms;
};

/* Each function returns false if Redis failed. */

/* Follows the verdict if it has come, and answers the next order. */
bool lw_reload_orders_take(struct lw_reload_orders *orders, struct lw_error *error);

/* Says that a config was applied, if one was. Call it once the card shows that config. */
bool lw_reload_orders_report(struct lw_reload_orders *orders, struct lw_error *error);

/* Whether an order waits for its verdict. */
bool lw_reload_orders_pending(const struct lw_reload_orders *orders);

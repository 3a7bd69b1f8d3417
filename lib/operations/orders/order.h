/*
 * Orders of several lines, as a shop, the desk and the CLI all write them:
 *
 *     {"id": "web-1", "player": "Notch", "lines": [{"keys": "vote", "amount": 3}, {"coins": 500}]}
 *
 * docs/orders.md lists the kinds of line.
 */
#pragma once

#include <jansson.h>

#include "operations/orders/shop_ids.h"

/* The desk starts the id of each change by staff with this, so that none is a shop's. */
#define LW_STAFF_ID_PREFIX "staff-"

enum {
    LW_ORDER_MAX_LINES = 100
};

/* An order that has been read. All of it is in the call's arena. */
struct lw_shop_order {
    const char *player; /* A UUID or a name, as it was written. */
    /* What the mailbox gets. Equal lines are added up, and all goods are in one deposit. */
    PlaceOrder *place;
    size_t *grant_lines; /* For each grant, the number of its first line, from 1. */
    size_t *good_lines;  /* The same for each good of the deposit. */
    size_t bad_line;     /* After a failure: the line at fault, or 0. */

    const char *shop; /* Optional. The shop whose id the call's request id is. */

    /* Set by lw_order_place, which also makes the call's request id the order's. */
    const char *id; /* As the shop wrote it. */
    bool repeated;  /* It had been placed before, and nothing changed. */
    bool refunded;  /* It had been refunded before it was placed, so nothing is paid. */
    bool waiting;   /* Nobody has joined under the name yet. */
};

/* Reads the player and the lines. The order's id, realm and reason go into the call. */
bool lw_order_read(struct lw_call *call, const json_t *json, struct lw_shop_order *order);

/* Reads only the lines. The caller sets `player` before it places the order. */
bool lw_order_read_lines(struct lw_call *call, const json_t *lines, bool by_staff,
                         struct lw_shop_order *order);

/* Reads the fields booster, multiplier, duration, crate and name. */
bool lw_booster_read(struct lw_call *call, const json_t *json, StartBooster *start);

/* "2x coins for 3 hours" */
const char *lw_booster_describe(struct lw_arena *arena, const StartBooster *start);

/* Puts the line's number before the call's failure, and returns false. */
bool lw_order_blame(struct lw_call *call, struct lw_shop_order *order, size_t line);

/*
 * Has each line checked by its worker, and then has the mailbox send them all in one transaction.
 * Once it succeeds, the order is durable and will be paid exactly once. After a failure of the
 * kinds UNAVAILABLE and TIMED_OUT it may or may not have been placed, and repeating the call is
 * safe.
 */
bool lw_order_place(struct lw_call *call, struct lw_shop_order *order);

/* Fails with LW_FAIL_NOT_FOUND if the order was neither placed nor refunded. */
const OrderRecord *lw_order_get(struct lw_call *call, const char *id);

/* Notes a refund or a dispute under the call's reason. It takes nothing back. */
const OrderRecord *lw_order_mark(struct lw_call *call, const char *id, OrderMark mark,
                                 bool by_shop);

/* Marks all of these orders as refunded by their shop, in one transaction. */
bool lw_orders_mark_refunded(struct lw_call *call, struct lw_names ids);

/* "3 vote keys, 500 coins" */
const char *lw_order_describe(struct lw_arena *arena, const PlaceOrder *place);

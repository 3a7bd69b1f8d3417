/* Finds in the audit log what a grant gave, through every command that it led to. */
#pragma once

#include "audit/log.h"
#include "operations/call.h"
#include "proto/admin.h"
#include "proto/desk.h"

/* A compensation's grants have this before their order's id as their request id. */
#define GRANTED_COMPENSATION_PREFIX "compensation:"

enum granted_kind {
    GRANTED_BALANCES,
    GRANTED_DELIVERY,
    GRANTED_BOOSTER,
    GRANTED_WAITING,   /* For a name that nobody has joined under. */
    GRANTED_CASE,      /* A worker refused it, and no operator has resolved that. */
    GRANTED_UNDER_WAY, /* A command that is sent and not yet decided. */
};

struct granted_part {
    enum granted_kind kind;
    const char *worker;
    const char *subject;
    const char *id; /* Of the delivery, the booster, the case or the command. */
    Good **goods;   /* Of a delivery. */
    size_t good_count;
    Movement **movements; /* All credits. */
    size_t movement_count;
    int64_t at_ms;    /* Of the first credit. */
    UndoChange *undo; /* From granted_find_change, in place of the movements. */
    const Booster *booster;
};

/* In the call's arena. */
struct granted {
    struct granted_part *parts;
    size_t count;
    bool
        is_one_action; /* It is an import, or one actor on one server sent it all within an hour. */
    bool is_gift;      /* A compensation, or a gift to everyone who was online. */
    bool is_online_gift;
    bool is_placed_order;   /* The mailbox has a record of it: see orders/order.h. */
    bool has_other_changes; /* Something that is not such an order had the id. */
};

/* An id that no grant had is an error. A grant that gave nothing has no parts. */
bool granted_find(struct lw_call *call, struct audit_query query, const char *request_id,
                  struct granted *granted);

/* The same for an order, without what anyone gave to other players under the same id. */
bool granted_find_order(struct lw_call *call, const OrderRecord *order, struct granted *granted);

/* The same for any give, take, set or import. Its balances are in each part's `undo`. */
bool granted_find_change(struct lw_call *call, struct audit_query query, const char *request_id,
                         struct granted *granted);

/* If a name passed on the event's sent command of that number: the order's id. Else NULL. */
const char *granted_order_of_sent(const AuditEvent *event, size_t number);

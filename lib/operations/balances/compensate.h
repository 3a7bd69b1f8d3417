/* Gives the same to everyone whom a query of the audit log finds, under one id. */
#pragma once

#include "audit/participants.h"
#include "operations/call.h"
#include "proto/mailbox.h"

struct lw_compensation {
    /* Who: see audit_find_participants. It needs a start time. Its store is the session's. */
    struct audit_query who;
    const PlaceOrder *gift; /* From lw_order_read_lines. Commands and boosters are refused. */
};

struct lw_compensated {
    struct audit_participants players;
    size_t paid_before; /* Of those, the ones to whom this id had paid everything already. */
};

/*
 * Tries every grant as a dry run first, and pays nobody if any is refused. Each player gets it
 * once, in the call's realm or else in that of their last event. If it is cut short, a repeat under
 * the same id pays the rest. lw_undo with that id takes all of it back. Needs a reason.
 */
bool lw_compensate(struct lw_call *call, struct lw_compensation request,
                   struct lw_compensated *result);

/* The side of costs.proto for a worker that keeps a currency. */
#pragma once

#include "decision/ledger.h"
#include "proto/costs.h"

/*
 * Decides a ChargeCost. `objection` is the worker's own reason to take nothing, or REFUSAL_NONE.
 * A player who cannot pay is an ordinary answer, and does not refuse the command.
 */
lw_verdict lw_cost_charge(struct lw_decision *decision, const char *ledger, lw_verdict objection);

struct lw_cost_refund {
    int64_t amount;
    const char *reason;
};

/* Checks a RefundCost, and says what the caller must credit. */
lw_verdict lw_cost_refund_due(struct lw_decision *decision, struct lw_cost_refund *refund);

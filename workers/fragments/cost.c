/* Fragments as the cost of opening a crate. */
#include "game/cost.h"

#include "workers/fragments/rules.h"

lw_verdict fragments_charge_cost(struct lw_decision *decision)
{
    return lw_cost_charge(decision, FRAGMENTS_LEDGER, REFUSAL_NONE);
}

lw_verdict fragments_refund_cost(struct lw_decision *decision)
{
    struct lw_cost_refund refund;
    LW_TRY(lw_cost_refund_due(decision, &refund));
    return lw_ledger_credit(decision, FRAGMENTS_LEDGER, "", refund.amount, refund.reason);
}

/* Takes and refunds the cost of a crate's opening. */
#include "game/cost.h"

#include <inttypes.h>

#include "decision/defer.h"
#include "game/contracts.h"

lw_verdict lw_cost_charge(struct lw_decision *decision, const char *ledger, lw_verdict objection)
{
    const ChargeCost *charge = LW_COMMAND(decision, ChargeCost);
    LW_TRY(lw_require_worker(decision));
    lw_verdict verdict =
        objection != REFUSAL_NONE
            ? objection
            : lw_ledger_debit(decision, ledger, "", charge->amount, charge->reason);
    CostCharged *charged = LW_NEW(decision->arena, CostCharged);
    charged->opening_id = charge->opening_id;
    charged->ledger = LW_BORROW(ledger);
    charged->amount = charge->amount;
    charged->reason = charge->reason;
    charged->charged_at_ms = decision->earned_at_ms;
    if (verdict != REFUSAL_NONE)
        charged->refusal = lw_take_refusal(decision, verdict);
    lw_send(decision, &lw_crates_contract, decision->subject, charged);
    lw_audit_outcome(decision, verdict == REFUSAL_NONE ? "cost_taken" : "cost_declined");
    lw_audit_fact(decision, "opening", "%s", charge->opening_id);
    lw_audit_fact(decision, "ledger", "%s", ledger);
    lw_audit_fact(decision, "amount", "%" PRId64, charge->amount);
    return REFUSAL_NONE;
}

lw_verdict lw_cost_refund_due(struct lw_decision *decision, struct lw_cost_refund *refund)
{
    *refund = (struct lw_cost_refund){0, ""};
    const CostCharged *charged = LW_COMMAND(decision, RefundCost)->charged;
    LW_TRY(lw_require_worker(decision));
    if (charged == NULL)
        return REFUSAL_BAD_FIELD;
    decision->earned_at_ms = charged->charged_at_ms;
    refund->amount = charged->amount;
    refund->reason = lw_text_format(decision->arena, "refund:%s", charged->reason);
    lw_audit_outcome(decision, "cost_refunded");
    lw_audit_fact(decision, "opening", "%s", charged->opening_id);
    lw_audit_fact(decision, "ledger", "%s", charged->ledger);
    lw_audit_fact(decision, "amount", "%" PRId64, charged->amount);
    return REFUSAL_NONE;
}

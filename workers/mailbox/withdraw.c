/* Deliveries that end unpaid, after a chargeback or with their player's erasure. */
#include <stdlib.h>

#include "game/contracts.h"
#include "game/name.h"
#include "workers/mailbox/rules.h"

/* Until its server or an operator says, nobody knows whether the player has it. */
static lw_verdict require_pending(struct lw_decision *decision, const Delivery *delivery)
{
    if (delivery->state == DELIVERY_STATE_PENDING)
        return REFUSAL_NONE;
    if (delivery->state == DELIVERY_STATE_HELD)
        return lw_refuse(decision, REFUSAL_IN_USE,
                         "%s is held by %s. Try again once that server has settled it.",
                         delivery->delivery_id, delivery->server_id);
    return lw_refuse(decision, REFUSAL_IN_USE, "%s is in doubt. Resolve the case %s first.",
                     delivery->delivery_id, delivery->case_id);
}

lw_verdict revoke_delivery_decide(struct lw_decision *decision)
{
    const RevokeDelivery *revoke = LW_COMMAND(decision, RevokeDelivery);
    const char *row = delivery_row(decision->arena, decision->subject, revoke->delivery_id);
    const char *number = row != NULL ? strchr(row, '/') + 1 : NULL;
    if (number == NULL || strtoull(number, NULL, 10) >= decision->audit->sequence)
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "This player has had no such delivery.");
    const char *mark = lw_text_format(decision->arena, "revoked/%s", number);
    GrantWithdrawn *reply = LW_ROW(decision, GrantWithdrawn, mark);
    if (reply != NULL) {
        reply->done_before = true;
        lw_reply(decision, reply);
        return REFUSAL_NONE;
    }

    Delivery *delivery = delivery_get(decision, revoke->delivery_id);
    if (delivery != NULL)
        LW_TRY(require_pending(decision, delivery));
    LW_TRY(lw_begin_change(decision, revoke->reason, revoke->dry_run));
    lw_audit_fact(decision, "request", "%s", revoke->grant_id);
    if (delivery != NULL)
        claim_discard(decision, delivery);
    else
        lw_audit_fact(decision, "shortfall", "%s", revoke->delivery_id);
    reply = LW_REPLY(decision, GrantWithdrawn);
    reply->taken_back = delivery != NULL;
    lw_row_put(decision, mark, reply);
    return REFUSAL_NONE;
}

static lw_verdict discard_some(struct lw_decision *decision, bool *more)
{
    struct lw_page page = lw_rows_list(decision, "delivery/", "", STEP_MAX_ROWS);
    for (size_t i = 0; i < page.count; i++) {
        Delivery *delivery = LW_UNPACK(decision->arena, Delivery, page.entries[i].value);
        LW_ASSERT(delivery != NULL);
        LW_TRY(require_pending(decision, delivery));
        claim_discard(decision, delivery);
    }
    *more = page.next != NULL;
    return REFUSAL_NONE;
}

static void drop_some_grants(struct lw_decision *decision, bool *more)
{
    struct lw_page page = lw_rows_list(decision, GRANT_INDEX "/", "", STEP_MAX_ROWS);
    for (size_t i = 0; i < page.count; i++) {
        const NameGrantRow *grant = LW_UNPACK(decision->arena, NameGrantRow, page.entries[i].value);
        LW_ASSERT(grant != NULL);
        lw_audit_fact(decision, "dropped_grant", "%s", grant->request_id);
        lw_row_delete(decision, page.entries[i].name);
    }
    *more = page.next != NULL;
}

static void forget_name(struct lw_decision *decision)
{
    const PlayerNameRow *name = LW_ROW(decision, PlayerNameRow, NAME_ROW);
    const char *subject = name != NULL ? lw_name_subject(decision->arena, name->name) : NULL;
    if (subject == NULL)
        return;
    ForgetName *forget = LW_NEW(decision->arena, ForgetName);
    forget->player = LW_BORROW(decision->subject);
    lw_send(decision, &lw_mailbox_contract, subject, forget);
    lw_row_delete(decision, NAME_ROW);
}

lw_verdict mailbox_erase(struct lw_decision *decision, bool *more)
{
    struct lw_page cases = lw_rows_list(decision, CASE_INDEX "/", "", 1);
    if (cases.count > 0) {
        const Case *open = LW_UNPACK(decision->arena, Case, cases.entries[0].value);
        LW_ASSERT(open != NULL);
        return lw_refuse(decision, REFUSAL_IN_USE, "The case %s is open. Resolve it first.",
                         open->case_id);
    }
    /* First, so that nothing is handed over between two steps. */
    const PlayerClaimRow *claim = LW_ROW(decision, PlayerClaimRow, CLAIM_ROW);
    if (claim != NULL)
        claim_revoke(decision, claim->server_id);
    LW_TRY(discard_some(decision, more));
    if (!*more)
        drop_some_grants(decision, more);
    if (!*more)
        forget_name(decision);
    return REFUSAL_NONE;
}

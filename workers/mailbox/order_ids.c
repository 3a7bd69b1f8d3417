/* Which shop's order each id stands for. operations/orders/shop_ids.h says how ids are chosen. */
#include "game/desk.h"
#include "workers/mailbox/desk.h"

enum {
    CLAIM_MAX_BYTES = 128 * 1024
};

void order_id_needs(struct lw_needs *needs)
{
    lw_row_want(needs, ORDER_ID_ROW);
}

static bool has_term(const OrderIdClaim *claim, const char *name)
{
    for (size_t i = 0; i < claim->n_terms; i++)
        if (lw_text_equal(claim->terms[i]->name, name))
            return true;
    return false;
}

lw_verdict claim_order_id_decide(struct lw_decision *decision)
{
    const OrderIdClaim *asked = LW_COMMAND(decision, ClaimOrderId)->claim;
    if (!lw_text_starts_with(decision->subject, LW_ORDER_ID_SUBJECT_PREFIX))
        return lw_refuse(decision, REFUSAL_BAD_SUBJECT,
                         "The subject must start with \"" LW_ORDER_ID_SUBJECT_PREFIX "\".");
    if (asked == NULL || !desk_is_name(asked->shop))
        return lw_refuse(decision, REFUSAL_BAD_FIELD,
                         "A shop's name is made of lower-case letters, digits and \"-_.\".");
    OrderIdClaim *held = LW_ROW(decision, OrderIdClaim, ORDER_ID_ROW);
    bool changed = held == NULL;
    if (held == NULL) {
        held = LW_NEW(decision->arena, OrderIdClaim);
        held->shop = asked->shop;
        held->shop_id_hash = asked->shop_id_hash;
        held->content_hash = asked->content_hash;
    }
    for (size_t i = 0; lw_claims_match(held, asked) && i < asked->n_terms; i++) {
        if (has_term(held, asked->terms[i]->name))
            continue;
        LW_APPEND_COPY(decision->arena, held->terms, held->n_terms, asked->terms[i]);
        changed = true;
    }
    if (lw_message_size(held) > CLAIM_MAX_BYTES)
        return lw_refuse(decision, REFUSAL_TOO_LARGE, "This payment has too many lines.");
    if (changed) {
        lw_row_put(decision, ORDER_ID_ROW, held);
        lw_audit_fact(decision, "shop", "%s", held->shop);
    }
    lw_reply(decision, held);
    return REFUSAL_NONE;
}

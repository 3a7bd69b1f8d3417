/* Tries a shop's id, then "ID~2" and so on, until it finds one that is free or already its own. */
#include "operations/orders/shop_ids.h"

#include "game/desk.h"
#include "game/order.h"
#include "operations/orders/order.h"

enum {
    SUFFIX_MAX_BYTES = 8
};

bool lw_order_id_check(struct lw_call *call, const char *id)
{
    return (id[0] != '\0' && lw_text_is_label(id, LW_CALL_LABEL_MAX_BYTES)) ||
           lw_fail(call, LW_FAIL_BAD_INPUT,
                   "An order's id is 1 to %d bytes, with no control character.",
                   LW_CALL_LABEL_MAX_BYTES);
}

/* The CLI, the staff's pages and the workers make ids like these, so no shop may hold one. */
static bool is_reserved(const struct lw_call *call, const char *id)
{
    size_t length = strcspn(id, ":");
    return lw_text_starts_with(id, "cli-") || lw_text_starts_with(id, LW_STAFF_ID_PREFIX) ||
           (id[length] == ':' &&
            lw_session_worker(call->session, lw_arena_copy(call->arena, id, length)) != NULL);
}

static const char *candidate(const struct lw_call *call, const char *id, unsigned number)
{
    bool reserved = is_reserved(call, id);
    if (number == 1 && !reserved)
        return id;
    const char *start = reserved ? lw_text_format(call->arena, "shop-%s", id) : id;
    return lw_text_format(
        call->arena, "%s~%u",
        lw_text_clip(call->arena, start, LW_CALL_LABEL_MAX_BYTES - SUFFIX_MAX_BYTES), number);
}

static struct lw_request claim_of(struct lw_call *call, const struct lw_shop_id *own,
                                  const char *request_id)
{
    ClaimOrderId *body = LW_NEW(call->arena, ClaimOrderId);
    body->claim = LW_NEW(call->arena, OrderIdClaim);
    body->claim->shop = LW_BORROW(own->shop);
    body->claim->shop_id_hash = lw_order_hash(lw_text_bytes(own->id));
    body->claim->content_hash = own->content_hash;
    body->claim->terms = own->terms;
    body->claim->n_terms = own->term_count;
    return (struct lw_request){.subject =
                                   lw_text_format(call->arena, LW_ORDER_ID_SUBJECT_PREFIX "%s",
                                                  lw_order_subject(call->arena, request_id)),
                               .body = body,
                               .fresh_id = true,
                               .realm = ""};
}

struct lw_request lw_shop_id_first_claim(struct lw_call *call, const struct lw_shop_id *own,
                                         const char **request_id)
{
    *request_id = candidate(call, own->id, 1);
    return claim_of(call, own, *request_id);
}

bool lw_shop_id_was_granted(const struct lw_request *claim)
{
    return claim->result != NULL &&
           lw_claims_match(claim->result, ((const ClaimOrderId *)claim->body)->claim);
}

static const char *resolve(struct lw_call *call, struct lw_shop_id *own, bool dry_run)
{
    if (!lw_order_id_check(call, own->id))
        return NULL;
    if (own->shop == NULL)
        return own->id;
    for (unsigned number = 1;; number++) {
        const char *request_id = candidate(call, own->id, number);
        struct lw_request claim = claim_of(call, own, request_id);
        claim.dry_run = dry_run;
        if (!lw_ask(call, &claim))
            return NULL;
        if (lw_shop_id_was_granted(&claim)) {
            const OrderIdClaim *held = claim.result;
            own->terms = held->terms;
            own->term_count = held->n_terms;
            return request_id;
        }
    }
}

const char *lw_shop_id_claim(struct lw_call *call, struct lw_shop_id *own)
{
    return resolve(call, own, false);
}

const char *lw_shop_id_find(struct lw_call *call, struct lw_shop_id *own)
{
    return resolve(call, own, true);
}

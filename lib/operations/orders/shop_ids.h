/*
 * Each shop numbers its orders for itself, so two shops may use the same id. The first to use an id
 * keeps it as the order's request id, which staff and the audit log know it by. The second gets
 * "ID~2", the third "ID~3". The mailbox records who holds each, so every desk finds the same one.
 */
#pragma once

#include "operations/ask.h"
#include "proto/mailbox.h"

struct lw_shop_id {
    const char *shop;      /* NULL for staff, whose ids are request ids already. */
    const char *id;        /* As the shop writes it. */
    uint64_t content_hash; /* See OrderIdClaim. */
    /* Optional. Terms to add. After lw_shop_id_claim: all that the order has. */
    OrderTerm **terms;
    size_t term_count;
};

bool lw_order_id_check(struct lw_call *call, const char *id);

/* Returns the order's request id, and reserves that for good. NULL on failure. */
const char *lw_shop_id_claim(struct lw_call *call, struct lw_shop_id *own);

/* The same without reserving anything. */
const char *lw_shop_id_find(struct lw_call *call, struct lw_shop_id *own);

/*
 * The first request that lw_shop_id_claim would send, for a caller that sends it along with others
 * to save a round trip. *request_id is the id that it claims.
 */
struct lw_request lw_shop_id_first_claim(struct lw_call *call, const struct lw_shop_id *own,
                                         const char **request_id);

/* Whether that request has been answered, and the id is this order's. */
bool lw_shop_id_was_granted(const struct lw_request *claim);

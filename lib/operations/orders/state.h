/* What became of an order, and its refund. Each returns JSON that the caller owns, or NULL. */
#pragma once

#include "operations/balances/revoke.h"
#include "operations/orders/order.h"

/*
 * Whether the order is recent. If the audit log lacks a recent order, its event has not arrived
 * yet. If it lacks an old one, the event has expired.
 */
bool lw_order_is_new(const OrderRecord *record);

/* {"id", "state": "accepted|waiting|refunded", "repeated", "request_id"}, for a placed order. */
json_t *lw_order_receipt(struct lw_call *call, const struct lw_shop_order *order);

/* The schema "Order" of the desk's OpenAPI file. A shop does not see what staff gave. */
json_t *lw_order_state(struct lw_call *call, struct lw_shop_id own);

/*
 * Closes the order for ever, even if it has not come yet, and takes back what it gave, under the
 * call's reason. The schema is "Refund". If the state is "refunding", something could not be taken
 * back yet: the mailbox remembers that, and lw_refunds_resume or a repeat takes back the rest.
 */
json_t *lw_order_refund(struct lw_call *call, struct lw_shop_id own);

/*
 * Carries on with the unfinished refunds that have fallen due since `last_run_ms`. The older a
 * refund is, the less often it is due. It stops early when `must_stop` returns true.
 */
bool lw_refunds_resume(struct lw_call *call, int64_t last_run_ms, bool (*must_stop)(void));

/* A sentence for each thing that was taken back, or could not be. */
struct lw_names lw_revoked_sentences(struct lw_call *call, const struct lw_revoked *revoked);

/* The name of the player with this UUID, if it is known at once. Otherwise the text as it is. */
const char *lw_player_called(const struct lw_call *call, const char *player);

/* Reads Tebex's webhooks, and turns their payments into orders. It asks the cluster nothing. */
#pragma once

#include "operations/orders/order.h"
#include "operations/orders/tebex_config.h"

/* Whether X-Signature is the HMAC-SHA256, under the secret, of the body's SHA-256 in hex. */
bool tebex_signature_matches(const char *secret, struct lw_bytes body, const char *signature);

enum tebex_meaning {
    TEBEX_IGNORED,
    TEBEX_VALIDATION,
    TEBEX_PAID,
    TEBEX_REFUNDED,
    TEBEX_DISPUTED,
    TEBEX_DISPUTE_ENDED, /* The shop keeps the money. */
};

struct tebex_event {
    const char *id;
    const char *type;
    enum tebex_meaning meaning;
    const json_t *payment; /* Borrowed from the webhook. NULL if it is about none. */
    const char *transaction;
};

bool tebex_event_read(struct lw_call *call, const json_t *webhook, struct tebex_event *event);

/*
 * The payment's orders as a JSON list, which the caller owns: one for each player and realm, since
 * a basket may hold gifts. Their ids start with `id`. Fails for a package that the file lacks.
 */
json_t *tebex_orders(struct lw_call *call, const struct tebex_config *config, const json_t *payment,
                     const char *id);

/*
 * A payment is paid by what the file said when it was first paid. These terms record that: who the
 * buyers are known by, and each of the payment's packages that gives something.
 */
void tebex_terms_of(struct lw_call *call, const struct tebex_config *config, const json_t *payment,
                    struct lw_shop_id *payment_id);

/* The config, with the payment's terms in place of what it says now. */
const struct tebex_config *tebex_config_under(struct lw_arena *arena,
                                              const struct tebex_config *config,
                                              const struct lw_shop_id *payment_id);

/* The realms that the payment's terms name, after "". */
struct lw_names tebex_realms_of(struct lw_arena *arena, const struct lw_shop_id *payment_id);

/* An order is for one realm, so each realm's share of a payment has an id of its own. */
const char *tebex_order_id(struct lw_arena *arena, const char *id, const char *realm);

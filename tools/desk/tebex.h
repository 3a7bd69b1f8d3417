/* Reads Tebex's webhooks, and turns their payments into orders. It asks the cluster nothing. */
#pragma once

#include "files/loader.h"
#include "operations/orders/order.h"

#define TEBEX_FILE "tebex.yml"

/* What tebex.yml says. */
struct tebex_config {
    struct lw_map packages; /* By the package's id: struct tebex_package. */
    struct lw_map realms;   /* The keys are those that any package names, in lower case. */
    bool ignores_others;    /* A package that is not listed is paid by somebody else. */
    bool by_name;           /* Buyers are known by name, and not by the UUID that Tebex gives. */
    bool takes_back_at_dispute;
};

struct tebex_package {
    const char *realm;
    const char *lines; /* A JSON list. */
};

/* Reads the file from the loader's folder. Errors go to the loader's report. */
const struct tebex_config *tebex_config_load(struct lw_loader *loader);

/* The same from a folder on disk. *fault is its first error, or NULL. */
const struct tebex_config *tebex_config_read(struct lw_arena *arena, const char *folder,
                                             const char **fault);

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

/* An order is for one realm, so each realm's share of a payment has an id of its own. */
const char *tebex_order_id(struct lw_arena *arena, const char *id, const char *realm);

/* The format is that of Tebex's webhook docs and of its PHP SDK. */
#include "tools/desk/tebex.h"

#include <sodium.h>

#include "base/json.h"
#include "game/player.h"
#include "operations/fields.h"
#include "operations/player.h"

enum {
    STATUS_COMPLETE = 1,
    STATUS_REFUND = 2,
    STATUS_CHARGEBACK = 3,
    QUANTITY_MAX = 10000,
};

static const struct {
    const char *type;
    enum tebex_meaning meaning;
    const char *payment; /* The subject's field that holds the payment. NULL: the subject is it. */
} types[] = {
    {"validation.webhook", TEBEX_VALIDATION, NULL},
    {"payment.completed", TEBEX_PAID, NULL},
    {"payment.refunded", TEBEX_REFUNDED, NULL},
    {"payment.dispute.opened", TEBEX_DISPUTED, NULL},
    {"payment.dispute.lost", TEBEX_REFUNDED, NULL},
    {"payment.dispute.won", TEBEX_DISPUTE_ENDED, NULL},
    {"payment.dispute.closed", TEBEX_DISPUTE_ENDED, NULL},
    {"recurring-payment.started", TEBEX_PAID, "initial_payment"},
    {"recurring-payment.renewed", TEBEX_PAID, "last_payment"},
};

bool tebex_signature_matches(const char *secret, struct lw_bytes body, const char *signature)
{
    uint8_t digest[crypto_hash_sha256_BYTES], expected[crypto_auth_hmacsha256_BYTES],
        given[sizeof expected];
    char hex[2 * sizeof digest + 1];
    crypto_hash_sha256(digest, body.data, body.size);
    sodium_bin2hex(hex, sizeof hex, digest, sizeof digest);
    crypto_auth_hmacsha256_state state;
    crypto_auth_hmacsha256_init(&state, (const uint8_t *)secret, strlen(secret));
    crypto_auth_hmacsha256_update(&state, (const uint8_t *)hex, sizeof hex - 1);
    crypto_auth_hmacsha256_final(&state, expected);
    size_t size = 0;
    return sodium_hex2bin(given, sizeof given, signature, strlen(signature), NULL, &size, NULL) ==
               0 &&
           size == sizeof given && sodium_memcmp(given, expected, sizeof given) == 0;
}

/* A webhook may be sent late, so the payment's own status can overrule its type. */
static void heed_status(struct tebex_event *event)
{
    json_int_t status =
        json_integer_value(json_object_get(json_object_get(event->payment, "status"), "id"));
    bool money_is_gone = status == STATUS_REFUND || status == STATUS_CHARGEBACK;
    if (money_is_gone && lw_text_equal(event->type, "payment.dispute.closed"))
        event->meaning = TEBEX_REFUNDED;
    else if (event->meaning == TEBEX_PAID && status != 0 && status != STATUS_COMPLETE)
        event->meaning = TEBEX_IGNORED;
}

bool tebex_event_read(struct lw_call *call, const json_t *webhook, struct tebex_event *event)
{
    *event = (struct tebex_event){.id = "", .type = "", .transaction = ""};
    if (!lw_field_text(call, webhook, "id", &event->id) ||
        !lw_field_require(call, webhook, "type") ||
        !lw_field_text(call, webhook, "type", &event->type))
        return false;
    size_t at = 0;
    while (at < LW_COUNT(types) && !lw_text_equal(types[at].type, event->type))
        at++;
    event->meaning = at < LW_COUNT(types) ? types[at].meaning : TEBEX_IGNORED;
    if (event->meaning == TEBEX_IGNORED || event->meaning == TEBEX_VALIDATION)
        return true;
    event->payment = json_object_get(webhook, "subject");
    if (types[at].payment != NULL)
        event->payment = json_object_get(event->payment, types[at].payment);
    heed_status(event);
    return lw_field_require(call, event->payment, "transaction_id") &&
           lw_field_text(call, event->payment, "transaction_id", &event->transaction);
}

const char *tebex_order_id(struct lw_arena *arena, const char *id, const char *realm)
{
    return realm[0] != '\0' ? lw_text_format(arena, "%s@%s", id, realm) : id;
}

struct recipient {
    const char *player;
    const char *name; /* NULL if it is not known. */
};

/* A username is {"id", "username"}, or a name. NULL if it has no name. */
static const char *name_of(const json_t *owner)
{
    const json_t *user = json_object_get(owner, "username");
    return json_string_value(json_is_object(user) ? json_object_get(user, "username") : user);
}

/* A product may name the buyer by name alone, and still belongs in the buyer's one order. */
static const json_t *owner_of(const json_t *payment, const json_t *product)
{
    const json_t *customer = json_object_get(payment, "customer");
    const char *buyer = name_of(customer), *named = name_of(product);
    bool is_buyer =
        buyer != NULL && named != NULL && buyer[0] != '\0' && lw_text_equal_any_case(buyer, named);
    return lw_field_has(product, "username") && !is_buyer ? product : customer;
}

/* A product has a username of its own if it is a gift. */
static bool read_recipient(struct lw_call *call, const struct tebex_config *config,
                           const json_t *payment, const json_t *product,
                           struct recipient *recipient)
{
    const json_t *owner = owner_of(payment, product);
    const json_t *user = json_object_get(owner, "username");
    const char *id = "", *name = "";
    if (!lw_field_text(call, user, "id", &id) ||
        !lw_field_text(call, json_is_object(user) ? user : owner, "username", &name))
        return false;
    const char *uuid = config->by_name ? NULL : lw_player_parse_id(call->arena, id);
    recipient->name = lw_player_name(call->arena, name) != NULL ? name : NULL;
    recipient->player = uuid != NULL ? uuid : name;
    return recipient->player[0] != '\0' ||
           lw_fail(call, LW_FAIL_REFUSED, "The payment does not say which player it is for.");
}

/* Returns the lines of the order that has this id and player, which is added if there is none. */
static json_t *lines_for(json_t *orders, const char *id, const char *realm,
                         struct recipient recipient)
{
    for (size_t i = 0; i < json_array_size(orders); i++) {
        json_t *order = json_array_get(orders, i);
        if (lw_text_equal(json_string_value(json_object_get(order, "id")), id) &&
            lw_text_equal(json_string_value(json_object_get(order, "player")), recipient.player))
            return json_object_get(order, "lines");
    }
    json_t *order = json_pack("{ss ss ss? ss s[]}", "id", id, "player", recipient.player, "name",
                              recipient.name, "realm", realm, "lines");
    json_array_append_new(orders, order);
    return json_object_get(order, "lines");
}

static bool add_product(struct lw_call *call, const struct tebex_config *config,
                        const json_t *payment, const json_t *product, const char *id,
                        json_t *orders)
{
    const char *package_id = "", *title = "";
    int64_t quantity = 1;
    if (!lw_field_text(call, product, "id", &package_id) ||
        !lw_field_text(call, product, "name", &title) ||
        !lw_field_amount(call, product, "quantity", 1, 1, QUANTITY_MAX, &quantity))
        return false;
    const struct tebex_package *package = lw_map_get(&config->packages, package_id);
    if (package == NULL && !config->ignores_others)
        return lw_fail(call, LW_FAIL_REFUSED,
                       "The package %s (%s) is not in " TEBEX_FILE
                       ", so nothing was paid. Add it, and have Tebex send this again.",
                       package_id, title);
    if (package == NULL || lw_text_equal(package->lines, "[]"))
        return true;
    struct recipient recipient;
    if (!read_recipient(call, config, payment, product, &recipient))
        return false;
    json_t *lines = json_loads(package->lines, 0, NULL);
    for (size_t i = 0; quantity > 1 && i < json_array_size(lines); i++)
        json_object_set_new(json_array_get(lines, i), "quantity", json_integer(quantity));
    json_array_extend(lines_for(orders, tebex_order_id(call->arena, id, package->realm),
                                package->realm, recipient),
                      lines);
    json_decref(lines);
    return true;
}

json_t *tebex_orders(struct lw_call *call, const struct tebex_config *config, const json_t *payment,
                     const char *id)
{
    const json_t *products = json_object_get(payment, "products");
    json_t *orders = json_array();
    bool ok = json_is_array(products) ||
              lw_fail(call, LW_FAIL_BAD_INPUT, "The payment has no list of products.");
    for (size_t i = 0; ok && i < json_array_size(products); i++)
        ok = add_product(call, config, payment, json_array_get(products, i), id, orders);
    if (ok)
        return orders;
    json_decref(orders);
    return NULL;
}

/*
 * Tebex's webhooks. A payment is an order under its transaction's id, so it is paid once however
 * many webhooks mention it. Any answer but 2xx makes Tebex try again.
 */
#include "operations/orders/state.h"
#include "tools/desk/limiter.h"
#include "tools/desk/routes.h"
#include "tools/desk/tebex.h"

/* After a dispute that took the goods back and was then won, they are paid again under this. */
#define WON_SUFFIX ".won"
#define SHOP "tebex"

struct webhook {
    struct desk_request *request;
    struct lw_call *call;
    struct tebex_event event;
    const struct tebex_config *config;
};

/* The file is read for each webhook, so that a new package needs no restart. */
static bool load_config(struct webhook *hook)
{
    const char *fault;
    hook->config =
        tebex_config_read(hook->call->arena, hook->request->desk->settings->config, &fault);
    return fault == NULL || desk_refuse(hook->request, 503, "BAD_CONFIG", "%s", fault);
}

/* Succeeds with a NULL record if there is no such order. */
static bool find_order(struct lw_call *call, const char *id, const OrderRecord **record)
{
    const char *request_id = lw_shop_id_find(call, &(struct lw_shop_id){.shop = SHOP, .id = id});
    *record = request_id != NULL ? lw_order_get(call, request_id) : NULL;
    if (*record == NULL && call->failure.kind != LW_FAIL_NOT_FOUND)
        return false;
    call->failure = (struct lw_failure){0};
    return true;
}

static bool has_player(const OrderRecord *record, const char *player)
{
    for (size_t i = 0; record != NULL && i < record->n_parts; i++)
        if (lw_text_equal(record->parts[i]->player, player) ||
            lw_text_equal_any_case(record->parts[i]->name, player))
            return true;
    return false;
}

/* A player who has been paid is skipped, so a repeat succeeds even if a crate is gone by now. */
static bool place(struct lw_call *call, const json_t *json)
{
    struct lw_shop_order order;
    const OrderRecord *record;
    if (!lw_order_read(call, json, &order) || !find_order(call, call->request_id, &record))
        return false;
    order.shop = SHOP;
    return has_player(record, order.player) || lw_order_place(call, &order);
}

static struct lw_shop_id payment_id(const struct webhook *hook)
{
    return (struct lw_shop_id){.shop = SHOP, .id = hook->event.transaction};
}

/*
 * Places the payment's orders, or tries them. The terms are stored before the test for a refund,
 * and a refund is stored before it reads the terms. So one of the two always sees the other.
 */
static bool place_all(struct webhook *hook, const char *id, bool dry_run)
{
    struct lw_call *call = hook->call;
    struct lw_shop_id payment = payment_id(hook);
    const OrderRecord *record;
    call->dry_run = dry_run;
    tebex_terms_of(call, hook->config, hook->event.payment, &payment);
    if (lw_shop_id_claim(call, &payment) == NULL || !find_order(call, id, &record))
        return false;
    if (record != NULL && record->refunded_at_ms != 0)
        return true;
    json_t *orders = tebex_orders(call, tebex_config_under(call->arena, hook->config, &payment),
                                  hook->event.payment, id);
    bool ok = orders != NULL;
    for (size_t i = 0; ok && i < json_array_size(orders); i++)
        ok = place(call, json_array_get(orders, i));
    json_decref(orders);
    return ok;
}

/* The dry run keeps terms that cannot be paid from being stored, so the file can still be fixed. */
static bool pay(struct webhook *hook, const char *id)
{
    return place_all(hook, id, true) && place_all(hook, id, false);
}

/* The ids of the payment's orders: one for each of these ids and each realm of its terms. */
static bool list_orders(struct webhook *hook, struct lw_names ids, struct lw_names *orders)
{
    struct lw_arena *arena = hook->call->arena;
    struct lw_shop_id payment = payment_id(hook);
    if (lw_shop_id_find(hook->call, &payment) == NULL)
        return false;
    struct lw_names realms = tebex_realms_of(arena, &payment);
    *orders = (struct lw_names){0};
    for (size_t i = 0; i < ids.count; i++)
        for (size_t at = 0; at < realms.count; at++)
            LW_APPEND(arena, orders->items, orders->count,
                      tebex_order_id(arena, ids.items[i], realms.items[at]));
    return true;
}

static bool close_all(struct webhook *hook, struct lw_names ids)
{
    struct lw_names orders;
    bool ok = list_orders(hook, ids, &orders);
    for (size_t i = 0; ok && i < orders.count; i++) {
        orders.items[i] =
            lw_shop_id_claim(hook->call, &(struct lw_shop_id){.shop = SHOP, .id = orders.items[i]});
        ok = orders.items[i] != NULL;
    }
    return ok && lw_orders_mark_refunded(hook->call, orders);
}

/* Once the orders are closed, any desk finishes their refunds if this one dies. */
static bool take_back(struct webhook *hook, struct lw_names ids)
{
    struct lw_names orders;
    bool ok = close_all(hook, ids) && list_orders(hook, ids, &orders);
    for (size_t i = 0; ok && i < orders.count; i++) {
        json_t *refund =
            lw_order_refund(hook->call, (struct lw_shop_id){.shop = SHOP, .id = orders.items[i]});
        ok = refund != NULL;
        json_decref(refund);
    }
    return ok;
}

static bool mark(struct webhook *hook, OrderMark what, const OrderRecord **record)
{
    struct lw_shop_id payment = payment_id(hook);
    const char *request_id = lw_shop_id_claim(hook->call, &payment);
    *record = request_id != NULL ? lw_order_mark(hook->call, request_id, what, true) : NULL;
    return *record != NULL;
}

/* A refund closes the second id too, so a late "won" pays nothing after the money has gone. */
static bool act(struct webhook *hook)
{
    const char *id = hook->event.transaction;
    const char *won_id = lw_text_format(hook->call->arena, "%s" WON_SUFFIX, id);
    const OrderRecord *record;
    switch (hook->event.meaning) {
    case TEBEX_PAID:
        return pay(hook, id);
    case TEBEX_REFUNDED:
        return take_back(hook, (struct lw_names){(const char *[]){won_id, id}, 2});
    case TEBEX_DISPUTED:
        if (!hook->config->takes_back_at_dispute)
            return mark(hook, ORDER_MARK_DISPUTED, &record);
        return take_back(hook, (struct lw_names){&id, 1});
    default:
        if (!mark(hook, ORDER_MARK_DISPUTE_ENDED, &record))
            return false;
        if (record->refunded_at_ms == 0 ||
            !lw_text_ends_with(record->refund_reason, "payment.dispute.opened"))
            return true;
        return pay(hook, won_id);
    }
}

static bool check_signature(struct desk_request *request)
{
    const char *secret = request->desk->tebex_secret;
    if (secret == NULL)
        return desk_refuse(request, 404, "NOT_FOUND",
                           "Tebex's webhooks are off. Set desk.tebex-secret-file.");
    if (tebex_signature_matches(secret, request->body, desk_header(request, "x-signature")))
        return desk_limit(request, DESK_RATE_ORDERS, "Tebex");
    return desk_limit(request, DESK_RATE_STRANGERS, request->client) &&
           desk_refuse(request, 401, "BAD_SIGNATURE", "X-Signature does not match the body.");
}

bool api_tebex(struct desk_request *request)
{
    struct lw_call *call = &request->call;
    struct webhook hook = {.request = request, .call = call};
    if (!check_signature(request))
        return false;
    request->json = lw_fields_parse(call, request->body);
    if (request->json == NULL || !tebex_event_read(call, request->json, &hook.event))
        return false;
    call->actor = SHOP;
    call->reason = lw_text_format(call->arena, "Tebex sent %s", hook.event.type);
    bool acts = hook.event.meaning != TEBEX_IGNORED && hook.event.meaning != TEBEX_VALIDATION;
    if (!acts || (load_config(&hook) && act(&hook)))
        return desk_reply(request, 200, json_pack("{ss}", "id", hook.event.id));
    if (request->response.status == 0)
        desk_reply_failure(request);
    lw_log(LW_LOG_ERROR, "Tebex's %s for %s failed: %s", hook.event.type, hook.event.transaction,
           lw_text_trim(request->arena, (const char *)request->response.body.data));
    return false;
}

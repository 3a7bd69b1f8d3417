/*
 * Tebex's webhooks. A payment is an order under its transaction's id, so it is paid once however
 * many webhooks mention it. Any answer but 2xx makes Tebex try again.
 */
#include "operations/mailbox/realms.h"
#include "operations/orders/state.h"
#include "tools/desk/limiter.h"
#include "tools/desk/routes.h"
#include "tools/desk/tebex.h"

/* After a dispute that took the goods back and was then won, they are paid again under this. */
#define WON_SUFFIX ".won"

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
    *record = lw_order_get(call, id);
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

/* A player's share is paid as the file was at first, even if the file has changed since. */
static bool place(struct lw_call *call, const json_t *json)
{
    struct lw_shop_order order;
    const OrderRecord *record;
    return lw_order_read(call, json, &order) && find_order(call, call->request_id, &record) &&
           (has_player(record, order.player) || lw_order_place(call, &order));
}

static bool pay(struct webhook *hook, const char *id)
{
    const OrderRecord *record;
    if (!find_order(hook->call, id, &record))
        return false;
    if (record != NULL && record->refunded_at_ms != 0)
        return true;
    json_t *orders = tebex_orders(hook->call, hook->config, hook->event.payment, id);
    bool ok = orders != NULL;
    /* With several orders, all are checked before any is paid. */
    for (int pass = json_array_size(orders) > 1 ? 0 : 1; ok && pass < 2; pass++) {
        hook->call->dry_run = pass == 0;
        for (size_t i = 0; ok && i < json_array_size(orders); i++)
            ok = place(hook->call, json_array_get(orders, i));
    }
    json_decref(orders);
    return ok;
}

static bool refund(struct lw_call *call, const char *id)
{
    json_t *refunded = lw_order_refund(call, id, true);
    json_decref(refunded);
    return refunded != NULL;
}

/* A chargeback may come months later, when the file no longer has a package of that realm. */
static bool refund_in_other_realms(struct webhook *hook, const char *id)
{
    struct lw_call *call = hook->call;
    const RealmList *known = lw_realms_known(call);
    if (known == NULL)
        return lw_fail(call, LW_FAIL_UNAVAILABLE, "The mailbox did not list the realms.");
    for (size_t i = 0; i < known->n_realms; i++) {
        const char *realm = lw_text_caseless(call->arena, known->realms[i]);
        const char *order_id = tebex_order_id(call->arena, id, realm);
        const OrderRecord *record;
        if (realm[0] != '\0' && lw_map_get(&hook->config->realms, realm) == NULL &&
            (!find_order(call, order_id, &record) || (record != NULL && !refund(call, order_id))))
            return false;
    }
    return true;
}

static bool take_back(struct webhook *hook, const char *id)
{
    bool ok = refund(hook->call, id);
    for (size_t i = 0; ok && i < hook->config->realms.count; i++)
        ok = refund(hook->call,
                    tebex_order_id(hook->call->arena, id, hook->config->realms.entries[i].key));
    return ok && refund_in_other_realms(hook, id);
}

static bool mark(struct webhook *hook, OrderMark what, const OrderRecord **record)
{
    *record = lw_order_mark(hook->call, hook->event.transaction, what, true);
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
        return take_back(hook, won_id) && take_back(hook, id);
    case TEBEX_DISPUTED:
        if (!hook->config->takes_back_at_dispute)
            return mark(hook, ORDER_MARK_DISPUTED, &record);
        return take_back(hook, id);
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
    call->actor = "tebex";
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

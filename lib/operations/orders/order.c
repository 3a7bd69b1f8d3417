/* Places, reads and marks orders at the mailbox. */
#include "operations/orders/order.h"

#include <stdlib.h>

#include "game/order.h"
#include "game/player.h"
#include "operations/player.h"

/* The mailbox starts its refusal of a deposit with this, and the good's number. */
#define GOOD_PREFIX "Good "

static const Deposit *deposit_of(const PlaceOrder *place)
{
    const Deposit *deposit = NULL;
    for (size_t i = 0; deposit == NULL && i < place->n_grants; i++)
        deposit = LW_BODY(place->grants[i], Deposit);
    return deposit;
}

static bool needs_name(const PlaceOrder *place)
{
    const Deposit *deposit = deposit_of(place);
    for (size_t i = 0; deposit != NULL && i < deposit->n_goods; i++)
        if (deposit->goods[i]->kind_case == GOOD__KIND_CONSOLE_COMMAND &&
            strstr(deposit->goods[i]->console_command, "{player}") != NULL)
            return true;
    return false;
}

static bool find_name(struct lw_call *call, PlaceOrder *place)
{
    ListMailbox *list = LW_NEW(call->arena, ListMailbox);
    list->limit = 1;
    const MailboxPage *page = lw_query(call, place->player, list);
    if (page != NULL && lw_player_name(call->arena, page->name) != NULL)
        place->name = page->name;
    return page != NULL;
}

/* Fills in what the order does not say of its player: the UUID, or the name if a line needs it. */
static bool find_player(struct lw_call *call, struct lw_shop_order *order)
{
    PlaceOrder *place = order->place;
    const char *uuid = NULL;
    if (!lw_player_find_if_known(call, order->player, &uuid))
        return false;
    place->player = LW_BORROW(uuid != NULL ? uuid : "");
    order->waiting = uuid == NULL;
    return place->name[0] != '\0' || !needs_name(place) || find_name(call, place);
}

/* `line` is the one to name, unless the refusal names a good. */
static bool fail_line(struct lw_call *call, struct lw_shop_order *order, const Refusal *refusal,
                      size_t line)
{
    const Deposit *deposit = deposit_of(order->place);
    const char *message = refusal->message;
    if (deposit != NULL && lw_text_starts_with(message, GOOD_PREFIX)) {
        char *rest;
        size_t good = strtoul(message + strlen(GOOD_PREFIX), &rest, 10);
        if (good >= 1 && good <= deposit->n_goods) {
            line = order->good_lines[good - 1];
            message = rest + strspn(rest, ": ");
        }
    }
    lw_fail_refused(call, refusal);
    call->failure.message = message;
    return line > 0 && lw_order_blame(call, order, line);
}

/*
 * Each line meets its worker's real checks, and the player's receipts, as a dry run. The claim, if
 * there is one, is sent along with them.
 */
static bool check_lines(struct lw_call *call, struct lw_shop_order *order, struct lw_request *claim)
{
    const PlaceOrder *place = order->place;
    struct lw_request *checks = LW_ALLOC(call->arena, struct lw_request, place->n_grants + 1);
    for (size_t i = 0; i < place->n_grants; i++)
        checks[i] = (struct lw_request){
            .worker = lw_grant_contract(lw_message_body(place->grants[i]))->name,
            .subject = order->waiting ? LW_NOBODY : place->player,
            .body = lw_message_body(place->grants[i]),
            .request_id = order->waiting ? NULL : call->request_id,
            .fresh_id = true,
            .dry_run = true};
    if (claim != NULL)
        checks[place->n_grants] = *claim;
    if (!lw_ask_all(call, checks, place->n_grants + (claim != NULL)))
        return false;
    if (claim != NULL)
        *claim = checks[place->n_grants];
    order->repeated = true;
    for (size_t i = 0; i < place->n_grants; i++) {
        if (checks[i].header->refusal != NULL && !lw_was_settled(&checks[i]))
            return fail_line(call, order, checks[i].header->refusal, order->grant_lines[i]);
        order->repeated &= checks[i].header->repeated;
    }
    return true;
}

static bool send_order(struct lw_call *call, struct lw_shop_order *order, bool dry_run)
{
    struct lw_request request = {.subject = lw_order_subject(call->arena, call->request_id),
                                 .body = order->place,
                                 .request_id = call->request_id,
                                 .dry_run = dry_run};
    if (!lw_ask_all(call, &request, 1))
        return false;
    if (request.header->refusal != NULL && !lw_was_settled(&request))
        return fail_line(call, order, request.header->refusal, 0);
    const OrderPlaced *placed = request.result;
    order->repeated |= request.header->repeated || (placed != NULL && placed->done_before);
    order->refunded = placed != NULL && placed->refunded;
    return true;
}

/* A retry must succeed even if its crate has since been deleted, or its name become ambiguous. */
static bool was_settled_before(struct lw_call *call, struct lw_shop_order *order)
{
    struct lw_call aside = *call;
    struct lw_shop_order again = *order;
    again.repeated = false;
    if (call->failure.kind == LW_FAIL_BAD_INPUT || !send_order(&aside, &again, true) ||
        !(again.repeated || again.refunded))
        return false;
    *order = again;
    order->bad_line = 0;
    call->failure = (struct lw_failure){0};
    return true;
}

/* A repeat gets the first result, which knows nothing of a later refund. */
static bool learn_of_refund(struct lw_call *call, struct lw_shop_order *order)
{
    const OrderRecord *record = lw_order_get(call, call->request_id);
    if (record == NULL && call->failure.kind != LW_FAIL_NOT_FOUND)
        return false;
    call->failure = (struct lw_failure){0};
    order->refunded = record != NULL && record->refunded_at_ms != 0;
    return true;
}

static uint64_t content_hash(struct lw_arena *arena, const struct lw_shop_order *order)
{
    PlaceOrder *content = LW_NEW(arena, PlaceOrder);
    content->name =
        lw_text_format(arena, "%s\n%s", order->id, lw_text_caseless(arena, order->player));
    content->lines = order->place->lines;
    content->n_lines = order->place->n_lines;
    return lw_order_hash(lw_message_pack(arena, content));
}

/* Nearly every id is free or the shop's own, so the lines are checked as if this one were. */
static bool claim_and_check(struct lw_call *call, struct lw_shop_order *order, bool *is_sound)
{
    struct lw_shop_id own = {
        .shop = order->shop, .id = order->id, .content_hash = content_hash(call->arena, order)};
    if (!lw_order_id_check(call, order->id))
        return false;
    struct lw_request claim = lw_shop_id_first_claim(call, &own, &call->request_id);
    *is_sound = find_player(call, order) && check_lines(call, order, &claim);
    if (lw_shop_id_was_granted(&claim))
        return true;
    if (call->failure.kind == LW_FAIL_UNAVAILABLE || call->failure.kind == LW_FAIL_TIMED_OUT)
        return false;
    call->failure = (struct lw_failure){0};
    order->bad_line = 0;
    call->request_id = lw_shop_id_claim(call, &own);
    if (call->request_id == NULL)
        return false;
    *is_sound = find_player(call, order) && check_lines(call, order, NULL);
    return true;
}

bool lw_order_place(struct lw_call *call, struct lw_shop_order *order)
{
    PlaceOrder *place = order->place;
    const char *uuid = lw_player_parse_id(call->arena, order->player);
    order->id = lw_call_request_id(call);
    place->by_name = uuid == NULL;
    if (place->by_name)
        place->name = LW_BORROW(order->player);
    else
        place->player = LW_BORROW(uuid);
    bool is_sound = false;
    if (order->shop == NULL)
        is_sound = find_player(call, order) && check_lines(call, order, NULL);
    else if (!claim_and_check(call, order, &is_sound))
        return false;
    bool placed = is_sound ? send_order(call, order, false) : was_settled_before(call, order);
    return placed && (!order->repeated || learn_of_refund(call, order));
}

static const OrderRecord *ask_about_order(struct lw_call *call, const char *id, const void *body)
{
    if (!lw_order_id_check(call, id))
        return NULL;
    struct lw_request request = {
        .subject = lw_order_subject(call->arena, id), .body = body, .fresh_id = true, .realm = ""};
    if (lw_ask(call, &request))
        return request.result;
    if (lw_refused_as(&request, "NO_SUCH_ORDER"))
        call->failure.kind = LW_FAIL_NOT_FOUND;
    return NULL;
}

const OrderRecord *lw_order_get(struct lw_call *call, const char *id)
{
    return ask_about_order(call, id, LW_NEW(call->arena, GetOrder));
}

static const OrderRecord *mark_orders(struct lw_call *call, struct lw_names ids, OrderMark mark,
                                      bool by_shop)
{
    MarkOrder *body = LW_NEW(call->arena, MarkOrder);
    body->order_id = LW_BORROW(ids.items[0]);
    for (size_t i = 1; i < ids.count; i++)
        LW_APPEND(call->arena, body->other_ids, body->n_other_ids, LW_BORROW(ids.items[i]));
    body->mark = mark;
    body->reason = lw_call_reason(call);
    body->by_shop = by_shop;
    return ask_about_order(call, body->order_id, body);
}

const OrderRecord *lw_order_mark(struct lw_call *call, const char *id, OrderMark mark, bool by_shop)
{
    return mark_orders(call, (struct lw_names){&id, 1}, mark, by_shop);
}

bool lw_orders_mark_refunded(struct lw_call *call, struct lw_names ids)
{
    return mark_orders(call, ids, ORDER_MARK_REFUNDED, true) != NULL;
}

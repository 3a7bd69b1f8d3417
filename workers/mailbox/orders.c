/*
 * Orders of several lines. One decision records the order and sends all its grants, so either all
 * are paid or none. The order's receipt answers a repeat, and each player's own receipts stop a
 * line that also came by another route.
 */
#include "decision/input.h"
#include "game/contracts.h"
#include "game/name.h"
#include "game/order.h"
#include "game/player.h"
#include "workers/mailbox/desk.h"
#include "workers/mailbox/names.h"

#define REFUND_INDEX "refund"

enum {
    CURSOR_MAX_BYTES = 4096,
    PAGE_MAX_REFUNDS = 20,
    GRANTS_MAX = 100,
    RECORD_MAX_BYTES = 256 * 1024,
};

void order_needs(struct lw_needs *needs)
{
    lw_row_want(needs, ORDER_ROW);
}

static lw_verdict check_id(struct lw_decision *decision, const char *id)
{
    if (desk_is_id(id) && lw_text_equal(decision->subject, lw_order_subject(decision->arena, id)))
        return REFUSAL_NONE;
    return lw_refuse(decision, REFUSAL_BAD_SUBJECT,
                     "The subject must be \"order:\" and the hash of the order's id.");
}

/* The order's row, or a new record if it has none. */
static OrderRecord *record_of(struct lw_decision *decision, const char *id)
{
    OrderRecord *record = LW_ROW(decision, OrderRecord, ORDER_ROW);
    if (record == NULL) {
        record = LW_NEW(decision->arena, OrderRecord);
        record->id = LW_BORROW(id);
    }
    return record;
}

static lw_verdict check_order(struct lw_decision *decision, const PlaceOrder *order)
{
    bool has_player = order->player[0] != '\0', has_name = order->name[0] != '\0';
    if ((has_player && !lw_player_is_id(order->player)) ||
        (has_name && lw_player_name(decision->arena, order->name) == NULL) ||
        (order->by_name ? !has_name || lw_name_is_selector(order->name) : !has_player))
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "An order needs one player's UUID or name.");
    if (order->n_grants == 0 || order->n_grants > GRANTS_MAX)
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "An order has 1 to %d grants.", GRANTS_MAX);
    size_t line_count = 0;
    for (size_t i = 0; i < order->n_grants; i++) {
        if (order->grants[i]->grant_case == GRANT_BY_NAME__GRANT_IMPORT_BALANCES)
            return lw_refuse(decision, REFUSAL_BAD_FIELD, "An order cannot hold an import.");
        LW_TRY(name_check_grant(decision, order->grants[i]));
        line_count += lw_grant_lines(decision->arena, &order->grants[i]->base).count;
    }
    /* The player's receipt would take the second grant of a line for a repeat of the first. */
    if (line_count != lw_grant_lines(decision->arena, &order->base).count)
        return lw_refuse(decision, REFUSAL_BAD_FIELD,
                         "Two grants give the same line. Add them up.");
    return REFUSAL_NONE;
}

static bool is_same_player(const OrderPart *a, const OrderPart *b)
{
    if (a->player[0] != '\0' && b->player[0] != '\0')
        return lw_text_equal(a->player, b->player);
    return lw_text_equal_any_case(a->name, b->name);
}

static bool has_same_lines(const OrderPart *a, const OrderPart *b)
{
    bool same = a->n_lines == b->n_lines && a->n_lines > 0;
    for (size_t i = 0; same && i < a->n_lines; i++)
        same = lw_text_equal(a->lines[i], b->lines[i]);
    return same;
}

static OrderPart *new_part(struct lw_decision *decision, const PlaceOrder *order)
{
    OrderPart *part = LW_NEW(decision->arena, OrderPart);
    part->player = order->player;
    part->name =
        order->name[0] != '\0' ? lw_player_name(decision->arena, order->name) : order->player;
    part->realm = LW_BORROW(decision->realm);
    part->lines = order->lines;
    part->n_lines = order->n_lines;
    part->placed_at_ms = decision->now_ms;
    part->actor = decision->header->actor;
    return part;
}

static lw_verdict fill_commands(struct lw_decision *decision, Deposit *deposit,
                                const OrderPart *part)
{
    const struct lw_token tokens[] = {{"{player}", part->name}, {"{uuid}", part->player}};
    for (size_t i = 0; i < deposit->n_goods; i++) {
        Good *good = deposit->goods[i];
        if (good->kind_case != GOOD__KIND_CONSOLE_COMMAND)
            continue;
        if (part->player[0] == '\0' && strstr(good->console_command, "{uuid}") != NULL)
            return lw_refuse(decision, REFUSAL_BAD_GOODS,
                             "Good %zu: Nobody has joined under this name, so {uuid} is not known.",
                             i + 1);
        good->console_command =
            lw_text_fill(decision->arena, good->console_command, tokens, LW_COUNT(tokens));
    }
    return deposit_check(decision, deposit);
}

static lw_verdict send_grant(struct lw_decision *decision, const PlaceOrder *order,
                             const OrderPart *part, const GrantByName *ordered)
{
    GrantByName *grant = lw_message_clone(decision->arena, ordered);
    grant->sender_forwards = false;
    if (grant->grant_case == GRANT_BY_NAME__GRANT_DEPOSIT)
        LW_TRY(fill_commands(decision, grant->deposit, part));
    struct lw_order of = lw_order_of(decision->header);
    if (order->by_name) {
        of.spelling = order->name;
        lw_send_order(decision, &lw_mailbox_contract, lw_name_subject(decision->arena, order->name),
                      grant, of);
    } else {
        const ProtobufCMessage *body = lw_message_body(grant);
        lw_send_order(decision, lw_grant_contract(body), order->player, body, of);
    }
    return REFUSAL_NONE;
}

lw_verdict place_order_decide(struct lw_decision *decision)
{
    const PlaceOrder *order = LW_COMMAND(decision, PlaceOrder);
    LW_TRY(check_id(decision, lw_order_of(decision->header).id));
    OrderRecord *record = record_of(decision, lw_order_of(decision->header).id);
    LW_TRY(check_order(decision, order));
    if (record->n_parts > 0 && record->by_staff != order->by_staff)
        return REFUSAL_ID_REUSED;

    OrderPart *part = new_part(decision, order);
    OrderPlaced *reply = LW_NEW(decision->arena, OrderPlaced);
    for (size_t i = 0; i < record->n_parts; i++) {
        if (!is_same_player(record->parts[i], part))
            continue;
        /* A command is known by its text, which must not depend on the route. */
        part->name = record->parts[i]->name;
        reply->done_before |= has_same_lines(record->parts[i], part);
    }
    reply->refunded = record->refunded_at_ms != 0;
    lw_audit_fact(decision, "player", "%s", part->player[0] != '\0' ? part->player : part->name);
    if (reply->refunded || reply->done_before) {
        lw_audit_outcome(decision, reply->refunded ? "refunded_before" : "placed_before");
        lw_reply(decision, reply);
        return REFUSAL_NONE;
    }
    for (size_t i = 0; i < order->n_grants; i++)
        LW_TRY(send_grant(decision, order, part, order->grants[i]));
    record->by_staff = order->by_staff;
    LW_APPEND_COPY(decision->arena, record->parts, record->n_parts, part);
    if (lw_message_size(record) > RECORD_MAX_BYTES)
        return lw_refuse(decision, REFUSAL_TOO_LARGE, "This order has too many lines.");
    lw_row_put(decision, ORDER_ROW, record);
    lw_reply(decision, reply);
    return REFUSAL_NONE;
}

lw_verdict get_order_decide(struct lw_decision *decision)
{
    OrderRecord *record = LW_ROW(decision, OrderRecord, ORDER_ROW);
    if (record == NULL)
        return REFUSAL_NO_SUCH_ORDER;
    lw_reply(decision, record);
    return REFUSAL_NONE;
}

static lw_verdict mark_other_orders(struct lw_decision *decision, const MarkOrder *mark)
{
    for (size_t i = 0; i < mark->n_other_ids; i++) {
        MarkOrder *other = lw_arena_copy(decision->arena, mark, sizeof *mark);
        other->order_id = mark->other_ids[i];
        other->n_other_ids = 0;
        if (!desk_is_id(other->order_id))
            return lw_refuse(decision, REFUSAL_BAD_FIELD, "One of the other ids is malformed.");
        lw_send(decision, &lw_mailbox_contract, lw_order_subject(decision->arena, other->order_id),
                other);
    }
    return REFUSAL_NONE;
}

/* Returns the outcome, or NULL if the mark changes nothing. */
static const char *apply_mark(struct lw_decision *decision, const MarkOrder *mark,
                              OrderRecord *record)
{
    if (mark->mark == ORDER_MARK_TAKEN_BACK && record->taking_back) {
        record->taking_back = false;
        return "taken_back";
    }
    bool disputes = mark->mark == ORDER_MARK_DISPUTED;
    if (mark->mark == ORDER_MARK_TAKEN_BACK || record->refunded_at_ms != 0 ||
        (mark->mark != ORDER_MARK_REFUNDED && record->disputed == disputes))
        return NULL;
    record->disputed = disputes;
    if (mark->mark != ORDER_MARK_REFUNDED)
        return disputes ? "disputed" : "dispute_ended";
    record->refunded_at_ms = decision->now_ms;
    record->refunded_by = decision->header->actor;
    record->refunded_by_shop = mark->by_shop;
    record->refund_reason = lw_text_clip(decision->arena, mark->reason, REASON_MAX_BYTES);
    record->taking_back = true;
    return "refunded";
}

lw_verdict mark_order_decide(struct lw_decision *decision)
{
    const MarkOrder *mark = LW_COMMAND(decision, MarkOrder);
    LW_TRY(check_id(decision, mark->order_id));
    OrderRecord *record = record_of(decision, mark->order_id);
    if (mark->mark == ORDER_MARK_UNSPECIFIED)
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "The command does not say what happened.");
    if (mark->by_shop && record->by_staff)
        return REFUSAL_NO_SUCH_ORDER;
    const char *outcome = apply_mark(decision, mark, record);
    if (outcome != NULL) {
        LW_TRY(lw_begin_change(decision, mark->reason, false));
        LW_TRY(mark_other_orders(decision, mark));
        lw_audit_fact(decision, "request", "%s", mark->order_id);
        lw_audit_outcome(decision, outcome);
        lw_row_put(decision, ORDER_ROW, record);
        if (record->taking_back)
            lw_row_score(decision, ORDER_ROW, REFUND_INDEX, -record->refunded_at_ms);
        else
            lw_row_unscore(decision, ORDER_ROW, REFUND_INDEX);
    }
    lw_reply(decision, record);
    return REFUSAL_NONE;
}

lw_verdict list_refunds_decide(struct lw_decision *decision)
{
    const char *after = LW_COMMAND(decision, ListRefunds)->after;
    if (strlen(after) > CURSOR_MAX_BYTES)
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "`after` is not the `next` of a page.");
    struct lw_page page =
        lw_index_read(decision, REFUND_INDEX, LW_ALL_PARTITIONS, after, PAGE_MAX_REFUNDS);
    RefundPage *reply = LW_REPLY(decision, RefundPage);
    for (size_t i = 0; i < page.count; i++) {
        OrderRecord *record = LW_UNPACK(decision->arena, OrderRecord, page.entries[i].value);
        LW_ASSERT(record != NULL);
        record->n_parts = 0;
        LW_APPEND(decision->arena, reply->orders, reply->n_orders, record);
    }
    reply->next = LW_BORROW(page.next != NULL ? page.next : "");
    return REFUSAL_NONE;
}

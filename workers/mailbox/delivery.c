/* Deliveries as rows: depositing, listing and ending them. */
#include <inttypes.h>

#include "base/checked.h"
#include "game/goods.h"
#include "workers/mailbox/rules.h"

enum {
    NUMBER_MAX_DIGITS = 20
};

/* The number is padded, so that rows list in the order of their deposits. */
const char *delivery_row(struct lw_arena *arena, const char *subject, const char *delivery_id)
{
    const char *prefix = lw_text_format(arena, "delivery:%s:", subject);
    if (!lw_text_starts_with(delivery_id, prefix))
        return NULL;
    const char *number = delivery_id + strlen(prefix);
    size_t digits = strspn(number, "0123456789");
    if (digits == 0 || digits > NUMBER_MAX_DIGITS || number[0] == '0' || number[digits] != '\0')
        return NULL;
    return lw_text_format(arena, "delivery/%.*s%s", (int)(NUMBER_MAX_DIGITS - digits),
                          "00000000000000000000", number);
}

Delivery *delivery_get(struct lw_decision *decision, const char *delivery_id)
{
    const char *row = delivery_row(decision->arena, decision->subject, delivery_id);
    return row != NULL ? LW_ROW(decision, Delivery, row) : NULL;
}

HandoverTerms *delivery_terms(struct lw_decision *decision, Delivery *delivery)
{
    if (delivery->terms == NULL || delivery->terms->handover != delivery->handover) {
        delivery->terms = LW_NEW(decision->arena, HandoverTerms);
        delivery->terms->handover = delivery->handover;
        delivery->terms->realm = delivery->realm;
    }
    return delivery->terms;
}

const char *delivery_put(struct lw_decision *decision, const Delivery *delivery)
{
    const char *row = delivery_row(decision->arena, decision->subject, delivery->delivery_id);
    lw_row_put(decision, row, delivery);
    return row;
}

DeliveryStep *delivery_audit(struct lw_decision *decision, const Delivery *delivery,
                             DeliveryStepKind kind)
{
    DeliveryStep *step = LW_NEW(decision->arena, DeliveryStep);
    step->kind = kind;
    step->delivery_id = delivery->delivery_id;
    step->handover = delivery->handover;
    step->server_id = delivery->server_id;
    bool has_terms = delivery->terms != NULL && delivery->terms->handover == delivery->handover;
    step->realm = has_terms ? delivery->terms->realm : delivery->realm;
    step->case_id = delivery->case_id;
    LW_APPEND(decision->arena, decision->audit->delivery_steps, decision->audit->n_delivery_steps,
              step);
    return step;
}

void delivery_finish(struct lw_decision *decision, Delivery *delivery, DeliveryStepKind how)
{
    delivery_audit(decision, delivery, how);
    lw_row_delete(decision,
                  delivery_row(decision->arena, decision->subject, delivery->delivery_id));
}

/* Those beyond ASCII, which a config file may hold. A worker's deposit of one becomes a case. */
static bool has_unicode_control(const Good *good)
{
    const char *text = good->kind_case == GOOD__KIND_CONSOLE_COMMAND  ? good->console_command
                       : good->kind_case == GOOD__KIND_PLAYER_COMMAND ? good->player_command
                       : good->kind_case == GOOD__KIND_TRIGGER        ? good->trigger
                                                                      : "";
    for (const char *at = text; (at = strchr(at, '\xc2')) != NULL; at++)
        if ((uint8_t)at[1] <= 0x9F)
            return true;
    return strstr(text, "\u2028") != NULL || strstr(text, "\u2029") != NULL;
}

lw_verdict deposit_check(struct lw_decision *decision, const Deposit *deposit)
{
    if (deposit->n_goods == 0)
        return lw_refuse(decision, REFUSAL_BAD_GOODS, "The deposit has no goods.");
    for (size_t i = 0; i < deposit->n_goods; i++) {
        const char *fault = lw_good_fault(deposit->goods[i]);
        if (fault == NULL && has_unicode_control(deposit->goods[i]))
            fault = "A command or a trigger has a control character or a line separator.";
        if (fault != NULL)
            return lw_refuse(decision, REFUSAL_BAD_GOODS, "Good %zu: %s", i + 1, fault);
    }
    return REFUSAL_NONE;
}

char *deposit_goods(struct lw_decision *decision, const Deposit *deposit)
{
    Delivery *delivery = LW_NEW(decision->arena, Delivery);
    delivery->delivery_id = lw_text_format(decision->arena, "delivery:%s:%" PRIu64,
                                           decision->subject, decision->audit->sequence);
    delivery->realm = LW_BORROW(decision->realm);
    delivery->goods = deposit->goods;
    delivery->n_goods = deposit->n_goods;
    delivery->reason = lw_text_clip(decision->arena, deposit->reason, REASON_MAX_BYTES);
    delivery->deposited_at_ms = decision->now_ms;
    delivery->stays_in_realm = deposit->stays_in_realm;

    DeliveryStep *step = delivery_audit(decision, delivery, DELIVERY_STEP_KIND_DEPOSITED);
    step->goods = delivery->goods;
    step->n_goods = delivery->n_goods;
    claim_offer(decision, delivery);
    LW_REPLY(decision, Deposited)->delivery_id = delivery->delivery_id;
    return delivery->delivery_id;
}

lw_verdict deposit_decide(struct lw_decision *decision)
{
    const Deposit *deposit = LW_COMMAND(decision, Deposit);
    LW_TRY(deposit_check(decision, deposit));
    deposit_goods(decision, deposit);
    return REFUSAL_NONE;
}

static Delivery *without_blobs(Delivery *delivery)
{
    for (size_t i = 0; i < delivery->n_goods; i++) {
        Good *good = delivery->goods[i];
        if (good->kind_case == GOOD__KIND_ITEM)
            good->item->blob = (ProtobufCBinaryData){0};
    }
    return delivery;
}

/* Returns the size of all the rows on the reply so far. */
static size_t add_to_page(struct lw_decision *decision, MailboxPage *reply, struct lw_page page,
                          size_t bytes)
{
    for (size_t i = 0; i < page.count && bytes < STEP_MAX_BYTES; i++) {
        Delivery *delivery = LW_UNPACK(decision->arena, Delivery, page.entries[i].value);
        LW_ASSERT(delivery != NULL);
        LW_APPEND(decision->arena, reply->deliveries, reply->n_deliveries, without_blobs(delivery));
        bytes += page.entries[i].value.size;
        reply->next = page.next != NULL || i + 1 < page.count ? delivery->delivery_id : "";
    }
    return bytes;
}

lw_verdict list_mailbox_decide(struct lw_decision *decision)
{
    const char *after = LW_COMMAND(decision, ListMailbox)->after;
    if (*after != '\0' && (after = delivery_row(decision->arena, decision->subject, after)) == NULL)
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "`after` is not the `next` of a page.");

    MailboxPage *reply = LW_REPLY(decision, MailboxPage);
    size_t limit = LW_MIN(LW_COMMAND(decision, ListMailbox)->limit, (uint32_t)LW_PAGE_MAX_ROWS);
    limit = limit != 0 ? limit : STEP_MAX_ROWS;
    /* Rows may be large, so a long page is read a little at a time. */
    for (size_t bytes = 0;
         after != NULL && reply->n_deliveries < limit && bytes < STEP_MAX_BYTES;) {
        struct lw_page page =
            lw_rows_list(decision, "delivery/", after,
                         LW_MIN(limit - reply->n_deliveries, (size_t)STEP_MAX_ROWS));
        bytes = add_to_page(decision, reply, page, bytes);
        after = page.next;
    }

    const PlayerClaimRow *claim = LW_ROW(decision, PlayerClaimRow, CLAIM_ROW);
    if (claim != NULL) {
        reply->server_id = claim->server_id;
        reply->realm = claim->realm;
    }
    const PlayerNameRow *name = LW_ROW(decision, PlayerNameRow, NAME_ROW);
    if (name != NULL)
        reply->name = name->name;
    return REFUSAL_NONE;
}

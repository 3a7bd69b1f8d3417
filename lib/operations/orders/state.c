/* The mailbox's record says what was ordered, and the audit log says how far each line has come. */
#include "operations/orders/state.h"

#include "base/clock.h"
#include "base/json.h"
#include "operations/balances/granted.h"
#include "operations/fields.h"

enum {
    NEW_FOR_MS = 60 * 60 * 1000,
    MAILBOX_PAGE_MAX = 1000,
};

bool lw_order_is_new(const OrderRecord *record)
{
    return record->n_parts > 0 && lw_clock_wall_ms() - record->parts[0]->placed_at_ms < NEW_FOR_MS;
}

json_t *lw_order_receipt(struct lw_call *call, const struct lw_shop_order *order)
{
    const char *state = order->refunded ? "refunded" : order->waiting ? "waiting" : "accepted";
    return json_pack("{so ss sb so}", "id", lw_json_string(order->id), "state", state, "repeated",
                     order->repeated, "request_id", lw_json_string(call->request_id));
}

static json_t *part_json(struct lw_arena *arena, const OrderPart *part)
{
    json_t *lines = json_array();
    for (size_t i = 0; i < part->n_lines; i++)
        json_array_append_new(lines, json_loads(part->lines[i], 0, NULL));
    return json_pack("{so so so so so ss}", "player", lw_json_text(part->player), "name",
                     lw_json_text(lw_text_equal(part->name, part->player) ? "" : part->name),
                     "realm", lw_json_text(part->realm), "lines", lines, "placed_at",
                     lw_json_time(arena, part->placed_at_ms), "actor", part->actor);
}

/* Returns NULL on failure. */
static const char *delivery_state(struct lw_call *call, const struct granted_part *part)
{
    ListMailbox *list = LW_NEW(call->arena, ListMailbox);
    list->limit = MAILBOX_PAGE_MAX;
    do {
        const MailboxPage *page = lw_query(call, part->subject, list);
        if (page == NULL)
            return NULL;
        for (size_t i = 0; i < page->n_deliveries; i++)
            if (lw_text_equal(page->deliveries[i]->delivery_id, part->id))
                return lw_enum_word(call->arena, &delivery_state__descriptor,
                                    page->deliveries[i]->state);
        list->after = page->next;
    } while (list->after[0] != '\0');
    return "ended";
}

static bool add_progress(struct lw_call *call, const struct granted *granted, json_t *json)
{
    bool has[GRANTED_UNDER_WAY + 1] = {0};
    for (const struct granted_part *part = granted->parts; part < granted->parts + granted->count;
         part++) {
        if (part->kind < LW_COUNT(has))
            has[part->kind] = true;
        if (part->kind == GRANTED_CASE)
            json_array_append_new(json_object_get(json, "cases"), lw_json_string(part->id));
        if (part->kind != GRANTED_DELIVERY)
            continue;
        const char *state = delivery_state(call, part);
        if (state == NULL)
            return false;
        json_array_append_new(json_object_get(json, "deliveries"),
                              json_pack("{ss ss}", "id", part->id, "state", state));
    }
    json_object_set_new(json, "state",
                        json_string(has[GRANTED_CASE]        ? "case"
                                    : has[GRANTED_UNDER_WAY] ? "paying"
                                    : has[GRANTED_WAITING]   ? "waiting"
                                                             : "paid"));
    return true;
}

static bool read_progress(struct lw_call *call, const OrderRecord *record, json_t *json)
{
    struct granted granted = {0};
    if (!granted_find(call, (struct audit_query){0}, record->id, &granted) &&
        call->failure.kind != LW_FAIL_NOT_FOUND)
        return false;
    bool is_on_its_way = call->failure.kind == LW_FAIL_NOT_FOUND && lw_order_is_new(record);
    call->failure = (struct lw_failure){0};
    if (is_on_its_way)
        return json_object_set_new(json, "state", json_string("paying")) == 0;
    /* What has left the log was paid, since a worker's command is never lost. */
    return add_progress(call, &granted, json);
}

json_t *lw_order_state(struct lw_call *call, struct lw_shop_id own)
{
    const char *id = lw_shop_id_find(call, &own);
    const OrderRecord *record = id != NULL ? lw_order_get(call, id) : NULL;
    if (record == NULL)
        return NULL;
    json_t *json = json_pack("{ss ss ss sb s[] s[] s[] sn}", "id", own.id, "request_id", id,
                             "state", record->taking_back ? "refunding" : "refunded", "disputed",
                             record->disputed, "parts", "deliveries", "cases", "refund");
    for (size_t i = 0; i < record->n_parts; i++)
        json_array_append_new(json_object_get(json, "parts"),
                              part_json(call->arena, record->parts[i]));
    if (record->refunded_at_ms != 0) {
        json_object_set_new(json, "refund",
                            json_pack("{so ss ss}", "at",
                                      lw_json_time(call->arena, record->refunded_at_ms), "actor",
                                      record->refunded_by, "reason", record->refund_reason));
        return json;
    }
    if (record->n_parts > 0 ? read_progress(call, record, json)
                            : lw_fail(call, LW_FAIL_NOT_FOUND, "This order has not been placed."))
        return json;
    json_decref(json);
    return NULL;
}

/* A shop's orders. */
#include "operations/orders/state.h"
#include "tools/desk/routes.h"

/* NULL for staff. */
static const char *shop_of(const struct desk_request *request)
{
    return lw_role_named(request->caller->role) == LW_SHOP ? request->caller->shop : NULL;
}

static struct lw_shop_id id_in_path(const struct desk_request *request)
{
    return (struct lw_shop_id){.shop = shop_of(request), .id = request->parameter};
}

bool api_place_order(struct desk_request *request)
{
    struct lw_call *call = &request->call;
    struct lw_shop_order order;
    bool read = lw_order_read(call, request->json, &order);
    order.shop = shop_of(request);
    if (!read || !lw_order_place(call, &order)) {
        request->bad_line = order.bad_line;
        return false;
    }
    return desk_reply(request, order.repeated || order.refunded ? 200 : 201,
                      lw_order_receipt(call, &order));
}

bool api_get_order(struct desk_request *request)
{
    json_t *state = lw_order_state(&request->call, id_in_path(request));
    return state != NULL && desk_reply(request, 200, state);
}

bool api_refund_order(struct desk_request *request)
{
    struct lw_call *call = &request->call;
    call->reason = "refund";
    if (!lw_field_text(call, request->json, "reason", &call->reason))
        return false;
    json_t *refund = lw_order_refund(call, id_in_path(request));
    if (refund == NULL)
        return false;
    bool is_whole = lw_text_equal(json_string_value(json_object_get(refund, "state")), "refunded");
    return desk_reply(request, is_whole ? 200 : 202, refund);
}

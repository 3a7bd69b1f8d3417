/* A shop's orders. */
#include "operations/orders/state.h"
#include "tools/desk/routes.h"

static bool is_shop(const struct desk_request *request)
{
    return lw_role_named(request->caller->role) == LW_SHOP;
}

bool api_place_order(struct desk_request *request)
{
    struct lw_call *call = &request->call;
    struct lw_shop_order order;
    if (!lw_order_read(call, request->json, &order) || !lw_order_place(call, &order)) {
        request->bad_line = order.bad_line;
        return false;
    }
    return desk_reply(request, order.repeated || order.refunded ? 200 : 201,
                      lw_order_receipt(call, &order));
}

bool api_get_order(struct desk_request *request)
{
    json_t *state = lw_order_state(&request->call, request->parameter, is_shop(request));
    return state != NULL && desk_reply(request, 200, state);
}

bool api_refund_order(struct desk_request *request)
{
    struct lw_call *call = &request->call;
    call->reason = "refund";
    if (!lw_field_text(call, request->json, "reason", &call->reason))
        return false;
    json_t *refund = lw_order_refund(call, request->parameter, is_shop(request));
    return refund != NULL && desk_reply(request, 200, refund);
}

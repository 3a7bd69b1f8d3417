/* Reads the folder for a reload order, holds the result, and follows the order's verdict. */
#include "process/reload_orders.h"

#include "base/clock.h"
#include "base/text.h"

enum {
    NAP_MS = 20,
    SWAP_PATIENCE_MS = 2000,
};

bool lw_reload_orders_pending(const struct lw_reload_orders *orders)
{
    return orders->order.id != NULL;
}

static void forget(struct lw_reload_orders *orders)
{
    lw_reloader_drop(orders->reloader);
    lw_arena_reset(&orders->arena);
    orders->order = (struct lw_reload_order){0};
    orders->reply = (struct lw_reload_reply){0};
}

/* So that whoever has the reply finds the new config in use, unless an outage holds the loop up. */
static void await_swap(struct lw_reload_orders *orders)
{
    int64_t deadline_ms = lw_clock_monotonic_ms() + SWAP_PATIENCE_MS;
    while (!lw_text_equal(lw_reloader_state(orders->reloader).version, orders->reply.version) &&
           lw_clock_left_ms(deadline_ms) > 0)
        lw_clock_sleep_ms(NAP_MS);
}

static bool follow_verdict(struct lw_reload_orders *orders, struct lw_error *error)
{
    /* Read before the verdict is, so that one that was given in time is never missed. */
    bool is_late = lw_clock_left_ms(orders->give_up_ms) == 0;
    enum lw_reload_verdict verdict;
    if (!lw_fleet_read_verdict(orders->fleet, orders->order.id, &verdict, error))
        return false;
    if (verdict == LW_RELOAD_APPLY) {
        lw_reloader_apply(orders->reloader, orders->order.actor);
        await_swap(orders);
        orders->reply.applied = true;
    } else if (verdict == LW_RELOAD_DROP || is_late) {
        forget(orders);
    }
    return true;
}

static struct lw_reload_reply answer(struct lw_reload_orders *orders,
                                     const struct lw_reload_order *order)
{
    struct lw_arena *arena = orders->fleet->arena;
    if (lw_reload_orders_pending(orders)) {
        if (lw_text_equal(orders->order.id, order->id))
            return orders->reply;
        return (struct lw_reload_reply){
            .previous = orders->reply.previous,
            .version = orders->reply.previous,
            .refusal = lw_text_format(arena, "A reload by %s is under way. Try again soon.",
                                      orders->order.actor)};
    }
    if (order->version != NULL)
        return lw_follower_prepare(orders->follower, arena, order);
    struct lw_reload_reply reply = lw_reloader_read(orders->reloader, arena);
    if (order->hold_ms <= 0) {
        lw_reloader_drop(orders->reloader);
        reply.held = false;
    } else if (!reply.held) {
        lw_reloader_refuse(orders->reloader, order->actor, reply.refusal);
    } else {
        orders->order.id = lw_text_copy(&orders->arena, order->id);
        orders->order.actor = lw_text_copy(&orders->arena, order->actor);
        orders->reply = reply;
        orders->reply.previous = lw_text_copy(&orders->arena, reply.previous);
        orders->reply.version = lw_text_copy(&orders->arena, reply.version);
        orders->give_up_ms = lw_clock_monotonic_ms() + order->hold_ms;
    }
    return reply;
}

bool lw_reload_orders_take(struct lw_reload_orders *orders, struct lw_error *error)
{
    if (lw_reload_orders_pending(orders) && !orders->reply.applied &&
        !follow_verdict(orders, error))
        return false;
    if (orders->reply.applied)
        return true;
    struct lw_reload_order order;
    if (!lw_fleet_take_order(orders->fleet, orders->instance, &order, error))
        return false;
    if (order.id == NULL)
        return true;
    struct lw_reload_reply reply = answer(orders, &order);
    return lw_fleet_reply(orders->fleet, orders->instance, order.id, &reply, error);
}

bool lw_reload_orders_report(struct lw_reload_orders *orders, struct lw_error *error)
{
    if (!orders->reply.applied)
        return true;
    if (!lw_fleet_reply(orders->fleet, orders->instance, orders->order.id, &orders->reply, error))
        return false;
    forget(orders);
    return true;
}

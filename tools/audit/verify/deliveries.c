/* Each delivery is deposited once, is with one server at a time, and ends at most once. */
#include "tools/audit/verify/checks.h"

enum state {
    UNKNOWN,
    PENDING,
    HELD,
    IN_DOUBT,
    ENDED
};

static const char *const state_names[] = {"unknown", "pending", "held by a server", "in doubt"};

static const struct transition {
    const char *name;
    unsigned from; /* A bit for each state. */
    enum state to;
} transitions[] = {
    [DELIVERY_STEP_KIND_HANDED_OVER] = {"handed over", 1 << PENDING, HELD},
    [DELIVERY_STEP_KIND_CONFIRMED] = {"confirmed", 1 << HELD | 1 << IN_DOUBT, ENDED},
    [DELIVERY_STEP_KIND_RELEASED] = {"released", 1 << HELD | 1 << IN_DOUBT, PENDING},
    [DELIVERY_STEP_KIND_IN_DOUBT] = {"put in doubt", 1 << HELD, IN_DOUBT},
    [DELIVERY_STEP_KIND_DISCARDED] = {"discarded", 1 << PENDING | 1 << IN_DOUBT, ENDED},
    [DELIVERY_STEP_KIND_MOVED] = {"moved", 1 << PENDING, PENDING},
};

static struct open_list *deliveries_of(struct lw_verifier *verifier)
{
    return &lists_of(verifier, verifier->subject)->deliveries;
}

static bool has_ended(const struct subject *subject, const DeliveryStep *step)
{
    return seen_has(subject->ids, step->delivery_id, 0);
}

static void check_deposit(struct lw_verifier *verifier, const DeliveryStep *step)
{
    struct subject *subject = verifier->subject;
    if (open_item_find(deliveries_of(verifier), step->delivery_id) != NULL ||
        has_ended(subject, step))
        violate(verifier, "delivery", "Delivery %s is deposited twice.", step->delivery_id);
    else
        open_item_add(deliveries_of(verifier), step->delivery_id)->state = PENDING;
}

/* NULL if the step cannot be about an open delivery. */
static struct open_item *delivery_of(struct lw_verifier *verifier, const DeliveryStep *step)
{
    struct subject *subject = verifier->subject;
    struct open_item *delivery = open_item_find(deliveries_of(verifier), step->delivery_id);
    if (delivery != NULL || history_is_whole(subject) || has_ended(subject, step))
        return delivery;
    verifier->steps_without_deposit++;
    return open_item_add(deliveries_of(verifier), step->delivery_id);
}

static void check_transition(struct lw_verifier *verifier, const DeliveryStep *step,
                             const struct open_item *delivery)
{
    const struct transition *transition = &transitions[step->kind];
    bool hands_over = transition->to == HELD;
    if ((transition->from & 1U << delivery->state) == 0)
        violate(verifier, "delivery", "Delivery %s is %s while it is %s.", step->delivery_id,
                transition->name, state_names[delivery->state]);
    else if (hands_over ? step->handover <= delivery->number
                        : delivery->state != PENDING && step->handover != delivery->number)
        violate(verifier, "delivery",
                "Delivery %s is %s as hand-over %" PRIu64 ", but its latest is %" PRIu64 ".",
                step->delivery_id, transition->name, step->handover, delivery->number);
}

static void check_step(struct lw_verifier *verifier, const DeliveryStep *step)
{
    if ((size_t)step->kind >= LW_COUNT(transitions) || transitions[step->kind].name == NULL) {
        violate(verifier, "delivery", "A step of delivery %s is of no known kind.",
                step->delivery_id);
        return;
    }
    const struct transition *transition = &transitions[step->kind];
    struct open_item *delivery = delivery_of(verifier, step);
    if (delivery == NULL) {
        violate(verifier, "delivery", "Delivery %s is %s after it ended, or was never deposited.",
                step->delivery_id, transition->name);
        return;
    }
    if (delivery->state != UNKNOWN)
        check_transition(verifier, step, delivery);
    delivery->state = (int)transition->to;
    delivery->number = step->handover;
    verifier->result.deliveries_confirmed += step->kind == DELIVERY_STEP_KIND_CONFIRMED;
    if (transition->to == ENDED) {
        seen_add(&verifier->subject->ids, step->delivery_id, verifier->event->decided_at_ms,
                 INT64_MAX);
        open_item_remove(deliveries_of(verifier), delivery);
    }
}

void check_deliveries(struct lw_verifier *verifier)
{
    for (size_t i = 0; i < verifier->event->n_delivery_steps; i++) {
        const DeliveryStep *step = verifier->event->delivery_steps[i];
        if (step->kind == DELIVERY_STEP_KIND_DEPOSITED)
            check_deposit(verifier, step);
        else if (step->kind != DELIVERY_STEP_KIND_IGNORED)
            check_step(verifier, step);
    }
}

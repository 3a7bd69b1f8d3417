/* How a hand-over ends: by its server, by its lease, or by an operator. */
#include <inttypes.h>

#include "workers/mailbox/rules.h"

/* As long as the audit log is kept by default. */
static const int64_t overruled_kept_ms = INT64_C(180) * 24 * 60 * 60 * 1000;

static const char SHARED_ID[] = "SERVER_ID_SHARED";
static const char LEASE_ENDED[] = "LEASE_ENDED";

static void want_delivery(struct lw_needs *needs, const char *delivery_id)
{
    const char *row = delivery_row(needs->arena, needs->header->subject, delivery_id);
    if (row != NULL)
        lw_row_want(needs, row);
}

void confirm_needs(struct lw_needs *needs)
{
    want_delivery(needs, LW_COMMAND(needs, ConfirmDelivery)->delivery_id);
    window_want(needs);
}

void release_needs(struct lw_needs *needs)
{
    want_delivery(needs, LW_COMMAND(needs, ReleaseDelivery)->delivery_id);
    claim_needs(needs);
}

/* What a server says about one hand-over. */
struct report {
    Delivery *delivery; /* NULL unless the sender holds it under that number. */
    HandoverAnswer *answer;
    DeliveryStep *ignored; /* The audit step, if there is no delivery. */
};

/* NULL unless the sender holds the delivery under that number. */
static Delivery *held_by_sender(struct lw_decision *decision, const char *delivery_id,
                                uint64_t handover)
{
    Delivery *delivery = delivery_get(decision, delivery_id);
    bool holds = delivery != NULL && delivery->state != DELIVERY_STATE_PENDING &&
                 delivery->handover == handover &&
                 lw_text_equal(delivery->server_id, decision->header->server_id);
    return holds ? delivery : NULL;
}

static struct report receive(struct lw_decision *decision, const char *delivery_id,
                             uint64_t handover)
{
    struct report report = {.answer = LW_REPLY(decision, HandoverAnswer)};
    report.answer->delivery_id = lw_text_clip(decision->arena, delivery_id, REASON_MAX_BYTES);
    report.answer->handover = handover;

    report.delivery = held_by_sender(decision, delivery_id, handover);
    if (report.delivery != NULL)
        return report;
    Delivery *named = LW_NEW(decision->arena, Delivery);
    named->delivery_id = report.answer->delivery_id;
    named->handover = handover;
    named->server_id = decision->header->server_id;
    named->realm = LW_BORROW(decision->realm);
    report.ignored = delivery_audit(decision, named, DELIVERY_STEP_KIND_IGNORED);
    report.answer->ignored = true;
    lw_audit_outcome(decision, "ignored");
    return report;
}

static const char *overruled_row(struct lw_decision *decision, const char *delivery_id,
                                 uint64_t handover)
{
    const char *row = delivery_row(decision->arena, decision->subject, delivery_id);
    if (row == NULL)
        return NULL;
    return lw_text_format(decision->arena, "overruled%s/%" PRIu64, strchr(row, '/'), handover);
}

/* Taking the row away is what makes a resent confirmation open no second case. */
static const OverruledHandoverRow *take_overruled(struct lw_decision *decision,
                                                  const HandoverAnswer *named)
{
    const char *row = overruled_row(decision, named->delivery_id, named->handover);
    const OverruledHandoverRow *overruled =
        row != NULL ? LW_ROW(decision, OverruledHandoverRow, row) : NULL;
    if (overruled == NULL ||
        !lw_text_equal(overruled->closed->server_id, decision->header->server_id))
        return NULL;
    lw_row_delete(decision, row);
    return overruled;
}

static char *open_paid_twice(struct lw_decision *decision, const OverruledHandoverRow *overruled)
{
    const Case *closed = overruled->closed;
    const char *message = lw_text_format(
        decision->arena, "%s confirmed a delivery that %s had paid again in case %s.",
        closed->server_id, overruled->actor, closed->case_id);
    Case *twice = case_new(decision, CASE_KIND_PAID_TWICE, "PAID_TWICE", message);
    twice->realm = closed->realm;
    twice->goods = closed->goods;
    twice->n_goods = closed->n_goods;
    twice->delivery_id = closed->delivery_id;
    twice->handover = closed->handover;
    case_file(decision, twice);
    return twice->case_id;
}

static Case *file_case_about(struct lw_decision *decision, Delivery *delivery, CaseKind kind,
                             const char *code, const char *message)
{
    Case *filed = case_new(decision, kind, code, message);
    const HandoverTerms *terms = delivery_terms(decision, delivery);
    filed->realm = terms->realm;
    filed->awaits_save = kind == CASE_KIND_DELIVERY && visit_keeps_evidence(terms->visit);
    filed->goods = delivery->goods;
    filed->n_goods = delivery->n_goods;
    filed->server_id = delivery->server_id;
    filed->delivery_id = delivery->delivery_id;
    filed->handover = delivery->handover;
    case_file(decision, filed);
    return filed;
}

void handover_doubt(struct lw_decision *decision, Delivery *delivery, const char *code,
                    const char *message)
{
    const Case *filed = file_case_about(decision, delivery, CASE_KIND_DELIVERY, code, message);
    if (!filed->awaits_save)
        window_leave_delivery(decision, delivery);
    delivery->case_id = filed->case_id;
    delivery->state = DELIVERY_STATE_IN_DOUBT;
    lw_row_wake_at(decision, delivery_put(decision, delivery), 0);
    delivery_audit(decision, delivery, DELIVERY_STEP_KIND_IN_DOUBT);
}

/*
 * No server both releases and confirms a hand-over, but two with one id do: one gives it, and the
 * other releases it before the first has saved. Unchecked, that would go round for ever.
 */
static void note_contradiction(struct lw_decision *decision, const ConfirmDelivery *confirm)
{
    Delivery *delivery = delivery_get(decision, confirm->delivery_id);
    if (delivery == NULL || delivery->released_since == 0 ||
        !lw_text_equal(delivery->released_by, decision->header->server_id))
        return;
    uint64_t last_released = delivery->handover - (delivery->state != DELIVERY_STATE_PENDING);
    if (confirm->handover < delivery->released_since || confirm->handover > last_released)
        return;
    delivery->contradicted = confirm->handover;
    delivery_put(decision, delivery);
}

static const char *contradiction(struct lw_decision *decision, const Delivery *delivery)
{
    return lw_text_format(decision->arena,
                          "%s released hand-over %" PRIu64 " and also confirmed it. Two servers "
                          "probably have that id.",
                          delivery->released_by, delivery->contradicted);
}

static void close_its_case(struct lw_decision *decision, const Delivery *delivery)
{
    if (delivery->state == DELIVERY_STATE_IN_DOUBT)
        case_close(decision, delivery->case_id);
}

void handover_confirm(struct lw_decision *decision, Delivery *delivery)
{
    close_its_case(decision, delivery);
    window_leave_delivery(decision, delivery);
    delivery_finish(decision, delivery, DELIVERY_STEP_KIND_CONFIRMED);
}

void handover_take_back(struct lw_decision *decision, Delivery *delivery)
{
    close_its_case(decision, delivery);
    window_leave_delivery(decision, delivery);
    delivery_audit(decision, delivery, DELIVERY_STEP_KIND_RELEASED);
}

lw_verdict start_decide(struct lw_decision *decision)
{
    const StartDelivery *start = LW_COMMAND(decision, StartDelivery);
    Delivery *delivery = held_by_sender(decision, start->delivery_id, start->handover);
    if (delivery == NULL || delivery->state != DELIVERY_STATE_HELD)
        return REFUSAL_NONE;
    HandoverTerms *terms = delivery_terms(decision, delivery);
    if (!terms->unstarted)
        return REFUSAL_NONE;
    terms->unstarted = false;
    terms->outside_save = start->outside_save;
    terms->n_outside_save = start->n_outside_save;
    window_start(decision, terms->realm, delivery_put(decision, delivery));
    claim_notify(decision, delivery);
    return REFUSAL_NONE;
}

lw_verdict confirm_decide(struct lw_decision *decision)
{
    const ConfirmDelivery *confirm = LW_COMMAND(decision, ConfirmDelivery);
    struct report report = receive(decision, confirm->delivery_id, confirm->handover);
    if (report.delivery != NULL) {
        handover_confirm(decision, report.delivery);
        if (report.delivery->contradicted != 0)
            file_case_about(decision, report.delivery, CASE_KIND_PAID_TWICE, SHARED_ID,
                            contradiction(decision, report.delivery));
        return REFUSAL_NONE;
    }
    note_contradiction(decision, confirm);
    const OverruledHandoverRow *overruled = take_overruled(decision, report.answer);
    if (overruled != NULL)
        report.ignored->case_id = open_paid_twice(decision, overruled);
    return REFUSAL_NONE;
}

lw_verdict release_decide(struct lw_decision *decision)
{
    const ReleaseDelivery *release = LW_COMMAND(decision, ReleaseDelivery);
    struct report report = receive(decision, release->delivery_id, release->handover);
    if (report.delivery == NULL) {
        take_overruled(decision, report.answer);
        return REFUSAL_NONE;
    }
    Delivery *delivery = report.delivery;
    if (delivery->contradicted != 0) {
        if (delivery->state == DELIVERY_STATE_HELD)
            handover_doubt(decision, delivery, SHARED_ID, contradiction(decision, delivery));
        return REFUSAL_NONE;
    }
    if (!lw_text_equal(delivery->released_by, delivery->server_id))
        delivery->released_since = delivery->handover;
    delivery->released_by = delivery->server_id;
    handover_take_back(decision, delivery);
    claim_offer_again(decision, delivery);
    return REFUSAL_NONE;
}

void handover_restate(struct lw_decision *decision, Delivery *delivery, const char *code,
                      const char *message)
{
    Case *open = case_get(decision, delivery->case_id);
    LW_ASSERT(open != NULL);
    open->cause = case_cause(decision, code, message);
    open->awaits_save &= visit_keeps_evidence(delivery_terms(decision, delivery)->visit);
    if (!open->awaits_save)
        window_leave_delivery(decision, delivery);
    case_file(decision, open);
}

/*
 * That a server saw no save tells an operator more than the end of a lease does, and less than any
 * other cause. It may come late, when the player's save has already been asked.
 */
static bool has_only_timed_out(struct lw_decision *decision, const Delivery *delivery)
{
    const Case *open = case_get(decision, delivery->case_id);
    LW_ASSERT(open != NULL);
    return lw_text_equal(open->cause->code, LEASE_ENDED);
}

lw_verdict doubt_decide(struct lw_decision *decision)
{
    const DoubtDelivery *doubt = LW_COMMAND(decision, DoubtDelivery);
    Delivery *delivery = receive(decision, doubt->delivery_id, doubt->handover).delivery;
    const Refusal *cause = doubt->cause != NULL ? doubt->cause : LW_NEW(decision->arena, Refusal);
    if (delivery == NULL)
        return REFUSAL_NONE;
    bool only_unsaved = lw_text_equal(cause->code, "DELIVERY_SAVE_UNKNOWN");
    if (!only_unsaved)
        evidence_distrust(decision, delivery);
    if (delivery->state == DELIVERY_STATE_HELD)
        handover_doubt(decision, delivery, cause->code, cause->message);
    else if (!only_unsaved || has_only_timed_out(decision, delivery))
        handover_restate(decision, delivery, cause->code, cause->message);
    return REFUSAL_NONE;
}

lw_verdict lease_wake(struct lw_decision *decision)
{
    Delivery *delivery = LW_ROW(decision, Delivery, decision->row);
    LW_ASSERT(delivery != NULL && delivery->state == DELIVERY_STATE_HELD);
    const HandoverTerms *terms = delivery_terms(decision, delivery);
    decision->realm = terms->realm;
    /* The server is probably down, and each further hand-over to it would be in doubt too. */
    const PlayerClaimRow *claim = LW_ROW(decision, PlayerClaimRow, CLAIM_ROW);
    if (claim != NULL && lw_text_equal(visit_id(claim->visit), visit_id(terms->visit)))
        claim_revoke(decision, delivery->server_id);
    if (terms->unstarted) {
        handover_take_back(decision, delivery);
        claim_offer(decision, delivery);
    } else {
        handover_doubt(decision, delivery, LEASE_ENDED,
                       lw_text_format(decision->arena,
                                      "%s neither confirmed nor released it in time.",
                                      delivery->server_id));
    }
    return REFUSAL_NONE;
}

void handover_overrule(struct lw_decision *decision, const Case *closed, CaseResolution resolution)
{
    Delivery *delivery = delivery_get(decision, closed->delivery_id);
    LW_ASSERT(delivery != NULL && delivery->state == DELIVERY_STATE_IN_DOUBT);
    window_leave_delivery(decision, delivery);
    if (resolution != CASE_RESOLUTION_PAY) {
        delivery_finish(decision, delivery,
                        resolution == CASE_RESOLUTION_RECEIVED ? DELIVERY_STEP_KIND_CONFIRMED
                                                               : DELIVERY_STEP_KIND_DISCARDED);
        return;
    }
    OverruledHandoverRow *overruled = LW_NEW(decision->arena, OverruledHandoverRow);
    overruled->closed = lw_message_clone(decision->arena, closed);
    overruled->actor = decision->header->actor;
    const char *row = overruled_row(decision, delivery->delivery_id, delivery->handover);
    lw_row_put(decision, row, overruled);
    lw_row_wake_at(decision, row, decision->now_ms + overruled_kept_ms);

    delivery->released_by = "";
    delivery->released_since = delivery->contradicted = 0;
    delivery_audit(decision, delivery, DELIVERY_STEP_KIND_RELEASED);
    claim_offer(decision, delivery);
}

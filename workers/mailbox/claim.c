/* Which server has a player, and handing that server what is pending, oldest first. */
#include "base/checked.h"
#include "decision/input.h"
#include "game/goods.h"
#include "workers/mailbox/online.h"

enum {
    /* Keeps a server that releases everything, as one with a wrong clock does, from spinning. */
    OFFER_AGAIN_MS = 1000,
};

void claim_needs(struct lw_needs *needs)
{
    lw_row_want(needs, CLAIM_ROW);
    window_want(needs);
}

void join_needs(struct lw_needs *needs)
{
    claim_needs(needs);
    realm_want(needs);
    lw_row_want(needs, NAME_ROW);
}

void leave_needs(struct lw_needs *needs)
{
    claim_needs(needs);
    lw_row_want(needs, NAME_ROW);
}

void claim_discard(struct lw_decision *decision, Delivery *delivery)
{
    queue_remove(decision, delivery);
    delivery_finish(decision, delivery, DELIVERY_STEP_KIND_DISCARDED);
}

void claim_notify(struct lw_decision *decision, Delivery *delivery)
{
    const HandoverTerms *terms = delivery_terms(decision, delivery);
    Handover *notice = LW_NOTIFY(decision, delivery->server_id, Handover);
    notice->delivery_id = delivery->delivery_id;
    notice->handover = delivery->handover;
    notice->goods = delivery->goods;
    notice->n_goods = delivery->n_goods;
    notice->reason = delivery->reason;
    notice->realm = terms->realm;
    notice->lease_ends_at_ms = delivery->lease_ends_at_ms;
    notice->visit_id = LW_BORROW(visit_id(terms->visit));
    notice->ask_first = terms->unstarted;
}

/*
 * Asking costs a round trip, so it is skipped where the save will tell all. A delivery that may go
 * to any realm asks, or a dead server's claim would tie it to that one. So does one behind another
 * that asks, which it must not overtake.
 */
static bool must_ask_first(struct lw_decision *decision, const PlayerClaimRow *claim,
                           const Delivery *delivery)
{
    if (claim->visit == NULL)
        return false;
    bool all_saved = visit_keeps_evidence(claim->visit);
    for (size_t i = 0; i < delivery->n_goods; i++)
        all_saved &= lw_good_is_in_save(delivery->goods[i]);
    return !all_saved || !lw_text_equal_any_case(claim->realm, delivery->realm) ||
           window_get(decision, claim->realm)->n_unstarted > 0;
}

static void hand_over(struct lw_decision *decision, const PlayerClaimRow *claim, Delivery *delivery)
{
    delivery->state = DELIVERY_STATE_HELD;
    delivery->handover++;
    delivery->server_id = claim->server_id;
    delivery->case_id = "";
    delivery->lease_ends_at_ms = lw_saturating_add(decision->published_ms, claim->lease_ms);
    HandoverTerms *terms = delivery_terms(decision, delivery);
    terms->realm = claim->realm;
    terms->visit = claim->visit;
    terms->unstarted = must_ask_first(decision, claim, delivery);

    const char *row = delivery_put(decision, delivery);
    lw_row_wake_at(decision, row, delivery->lease_ends_at_ms);
    window_enter(decision, claim->realm, row, terms->unstarted);
    delivery_audit(decision, delivery, DELIVERY_STEP_KIND_HANDED_OVER);
    claim_notify(decision, delivery);
}

static bool has_room(struct lw_decision *decision, const PlayerClaimRow *claim)
{
    return window_get(decision, claim->realm)->n_out < WINDOW_MAX_ROWS;
}

/* False if more is pending than one step, or the window, takes. */
static bool hand_over_pending(struct lw_decision *decision, const PlayerClaimRow *claim)
{
    struct lw_page page = queue_front(decision, claim->realm);
    size_t done = 0;
    for (size_t bytes = 0; done < page.count && bytes < STEP_MAX_BYTES && has_room(decision, claim);
         done++) {
        const PendingDeliveryRow *pending =
            LW_UNPACK(decision->arena, PendingDeliveryRow, page.entries[done].value);
        LW_ASSERT(pending != NULL);
        lw_row_delete(decision, page.entries[done].name);
        Delivery *delivery = delivery_get(decision, pending->delivery_id);
        if (delivery == NULL || delivery->state != DELIVERY_STATE_PENDING)
            continue;
        if (queue_serves(claim->realm, delivery))
            hand_over(decision, claim, delivery);
        else
            queue_add(decision, delivery);
        bytes += lw_message_size(delivery);
    }
    return done == page.count && page.next == NULL;
}

/* An acknowledgement wakes a claim that waits for room. Failing that, it looks again in a lease. */
static void put_claim(struct lw_decision *decision, const PlayerClaimRow *claim)
{
    bool waits = claim->n_unreviewed == 0 && claim->backlog && !has_room(decision, claim);
    int64_t at_ms = waits ? decision->published_ms + claim->lease_ms : decision->now_ms + 1;
    lw_row_put(decision, CLAIM_ROW, claim);
    lw_row_score(decision, CLAIM_ROW, ONLINE_INDEX, 0);
    lw_row_wake_at(decision, CLAIM_ROW, claim->backlog ? at_ms : 0);
}

/* One bounded step. The claim's wake-up takes the next. */
static void take_step(struct lw_decision *decision, PlayerClaimRow *claim)
{
    evidence_review(decision, claim);
    claim->backlog = claim->n_unreviewed > 0 || !hand_over_pending(decision, claim);
    put_claim(decision, claim);
}

static void review_all(struct lw_decision *decision, PlayerClaimRow *claim)
{
    const PlayerClaimRow *window = window_get(decision, claim->realm);
    claim->unreviewed = window->out;
    claim->n_unreviewed = window->n_out;
}

PlayerClaimRow *claim_in(struct lw_decision *decision, const char *realm)
{
    PlayerClaimRow *claim = LW_ROW(decision, PlayerClaimRow, CLAIM_ROW);
    return claim != NULL && lw_text_equal_any_case(claim->realm, realm) ? claim : NULL;
}

void claim_review(struct lw_decision *decision, const char *realm, const char *row)
{
    PlayerClaimRow *claim = claim_in(decision, realm);
    if (claim == NULL)
        return;
    claim->unreviewed = window_with(decision->arena, claim->unreviewed, &claim->n_unreviewed, row);
    claim->backlog = true;
    put_claim(decision, claim);
}

static PlayerClaimRow *claim_for(struct lw_decision *decision, const Delivery *delivery)
{
    PlayerClaimRow *claim = LW_ROW(decision, PlayerClaimRow, CLAIM_ROW);
    return claim != NULL && queue_serves(claim->realm, delivery) ? claim : NULL;
}

void claim_offer(struct lw_decision *decision, Delivery *delivery)
{
    PlayerClaimRow *claim = claim_for(decision, delivery);
    if (claim != NULL && !claim->backlog && has_room(decision, claim)) {
        hand_over(decision, claim, delivery);
        return;
    }
    queue_add(decision, delivery);
    if (claim != NULL && !claim->backlog) {
        claim->backlog = true;
        put_claim(decision, claim);
    }
}

void claim_offer_again(struct lw_decision *decision, Delivery *delivery)
{
    PlayerClaimRow *claim = claim_for(decision, delivery);
    if (claim != NULL && lw_text_equal(claim->server_id, delivery->server_id) &&
        lw_text_equal(visit_id(claim->visit),
                      visit_id(delivery_terms(decision, delivery)->visit))) {
        claim->backlog = true;
        lw_row_put(decision, CLAIM_ROW, claim);
        lw_row_wake_at(decision, CLAIM_ROW, decision->published_ms + OFFER_AGAIN_MS);
    }
    claim_offer(decision, delivery);
}

static void tell_claim_ended(struct lw_decision *decision, const PlayerClaimRow *claim)
{
    LW_NOTIFY(decision, claim->server_id, PlayerClaimEnded)->visit_id =
        LW_BORROW(visit_id(claim->visit));
}

static void end_claim(struct lw_decision *decision)
{
    lw_row_delete(decision, CLAIM_ROW);
    lw_audit_fact(decision, "online", "no");
}

void claim_revoke(struct lw_decision *decision, const char *server)
{
    const PlayerClaimRow *claim = LW_ROW(decision, PlayerClaimRow, CLAIM_ROW);
    if (claim == NULL || !lw_text_equal(claim->server_id, server))
        return;
    end_claim(decision);
    tell_claim_ended(decision, claim);
}

static lw_verdict check_claim(struct lw_decision *decision, const ClaimPlayer *join)
{
    const char *server = decision->header->server_id;
    if (*server == '\0' || lw_text_equal(server, LW_ALL_SERVERS))
        return REFUSAL_NO_SERVER;
    if (join->lease_ms != 0 && (join->lease_ms < LEASE_MIN_MS || join->lease_ms > LEASE_MAX_MS))
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "A lease is 0, or from %d to %d ms.",
                         LEASE_MIN_MS, LEASE_MAX_MS);
    if (join->visit != NULL &&
        (*join->visit->id == '\0' || !lw_text_is_label(join->visit->id, LW_HEADER_TEXT_MAX_BYTES)))
        return lw_refuse(decision, REFUSAL_BAD_FIELD,
                         "A visit's id is 1 to 200 bytes, with no control character.");
    return REFUSAL_NONE;
}

lw_verdict claim_player_decide(struct lw_decision *decision)
{
    const ClaimPlayer *join = LW_COMMAND(decision, ClaimPlayer);
    LW_TRY(check_claim(decision, join));

    /* This claim may be a late one from a visit that has ended. The loser can tell. */
    const PlayerClaimRow *earlier = LW_ROW(decision, PlayerClaimRow, CLAIM_ROW);
    if (earlier != NULL && (!lw_text_equal(earlier->server_id, decision->header->server_id) ||
                            !lw_text_equal(visit_id(earlier->visit), visit_id(join->visit))))
        tell_claim_ended(decision, earlier);

    PlayerClaimRow *claim = LW_NEW(decision->arena, PlayerClaimRow);
    claim->server_id = decision->header->server_id;
    claim->realm = LW_BORROW(decision->realm);
    claim->lease_ms = join->lease_ms != 0 ? join->lease_ms : LEASE_DEFAULT_MS;
    claim->visit = join->visit;
    claim->claimed_at_ms = decision->now_ms;
    lw_audit_fact(decision, "online", "yes");
    transit_arrive(decision);
    review_all(decision, claim);
    PlayerClaimed *reply = LW_REPLY(decision, PlayerClaimed);
    reply->lease_ms = claim->lease_ms;
    reply->visit_id = LW_BORROW(visit_id(join->visit));
    reply->settled = claim->n_unreviewed == 0;
    take_step(decision, claim);
    realm_note_join(decision);
    name_join(decision, join->name);
    return REFUSAL_NONE;
}

lw_verdict release_player_decide(struct lw_decision *decision)
{
    char *visit = LW_COMMAND(decision, ReleasePlayer)->visit_id;
    const PlayerClaimRow *claim = LW_ROW(decision, PlayerClaimRow, CLAIM_ROW);
    if (claim != NULL && lw_text_equal(claim->server_id, decision->header->server_id) &&
        (*visit == '\0' || claim->visit == NULL || lw_text_equal(claim->visit->id, visit))) {
        transit_leave(decision, claim->realm);
        end_claim(decision);
    }
    LW_REPLY(decision, PlayerClaimEnded)->visit_id = visit;
    return REFUSAL_NONE;
}

lw_verdict backlog_wake(struct lw_decision *decision)
{
    PlayerClaimRow *claim = LW_ROW(decision, PlayerClaimRow, CLAIM_ROW);
    if (claim->n_unreviewed == 0 && !has_room(decision, claim))
        review_all(decision, claim);
    take_step(decision, claim);
    return REFUSAL_NONE;
}

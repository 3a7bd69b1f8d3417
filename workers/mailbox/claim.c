/* Which server has a player, and handing that server what is pending, oldest first. */
#include "base/checked.h"
#include "workers/mailbox/rules.h"

enum {
    /* Keeps a server that releases everything, as one with a wrong clock does, from spinning. */
    OFFER_AGAIN_MS = 1000,
};

void claim_needs(struct lw_needs *needs)
{
    lw_row_want(needs, CLAIM_ROW);
}

void join_needs(struct lw_needs *needs)
{
    lw_row_want(needs, CLAIM_ROW);
    lw_row_want(needs, NAME_ROW);
}

/* The length keeps the realm "a" from listing the rows of "a/b". */
static const char *queue_of(struct lw_decision *decision, const char *realm)
{
    return lw_text_format(decision->arena, PENDING_INDEX "/%zu:%s/", strlen(realm), realm);
}

static const char *place_of(struct lw_decision *decision, const Delivery *delivery)
{
    const char *row = delivery_row(decision->arena, decision->subject, delivery->delivery_id);
    return lw_text_format(decision->arena, "%s%s", queue_of(decision, delivery->realm),
                          strchr(row, '/') + 1);
}

void claim_discard(struct lw_decision *decision, Delivery *delivery)
{
    LW_ASSERT(delivery->state == DELIVERY_STATE_PENDING);
    lw_row_delete(decision, place_of(decision, delivery));
    delivery_finish(decision, delivery, DELIVERY_STEP_KIND_DISCARDED);
}

static void make_pending(struct lw_decision *decision, Delivery *delivery)
{
    delivery->state = DELIVERY_STATE_PENDING;
    delivery->server_id = delivery->case_id = "";
    delivery->lease_ends_at_ms = 0;
    const char *row = delivery_put(decision, delivery);
    lw_row_wake_at(decision, row, 0);

    PendingDeliveryRow *pending = LW_NEW(decision->arena, PendingDeliveryRow);
    pending->delivery_id = delivery->delivery_id;
    const char *place = place_of(decision, delivery);
    lw_row_put(decision, place, pending);
    lw_row_score(decision, place, PENDING_INDEX, -delivery->deposited_at_ms);
}

static void hand_over(struct lw_decision *decision, const PlayerClaimRow *claim, Delivery *delivery)
{
    delivery->state = DELIVERY_STATE_HELD;
    delivery->handover++;
    delivery->server_id = claim->server_id;
    delivery->case_id = "";
    delivery->lease_ends_at_ms = lw_saturating_add(decision->published_ms, claim->lease_ms);
    lw_row_wake_at(decision, delivery_put(decision, delivery), delivery->lease_ends_at_ms);
    delivery_audit(decision, delivery, DELIVERY_STEP_KIND_HANDED_OVER);

    Handover *notice = LW_NOTIFY(decision, claim->server_id, Handover);
    notice->delivery_id = delivery->delivery_id;
    notice->handover = delivery->handover;
    notice->goods = delivery->goods;
    notice->n_goods = delivery->n_goods;
    notice->reason = delivery->reason;
    notice->realm = delivery->realm;
    notice->lease_ends_at_ms = delivery->lease_ends_at_ms;
}

/* One bounded step. The claim's wake-up takes the next. */
static void hand_over_pending(struct lw_decision *decision, PlayerClaimRow *claim)
{
    struct lw_page page =
        lw_rows_list(decision, queue_of(decision, claim->realm), "", STEP_MAX_ROWS);
    size_t done = 0;
    for (size_t bytes = 0; done < page.count && bytes < STEP_MAX_BYTES; done++) {
        const PendingDeliveryRow *pending =
            LW_UNPACK(decision->arena, PendingDeliveryRow, page.entries[done].value);
        LW_ASSERT(pending != NULL);
        Delivery *delivery = delivery_get(decision, pending->delivery_id);
        LW_ASSERT(delivery != NULL && delivery->state == DELIVERY_STATE_PENDING);
        lw_row_delete(decision, page.entries[done].name);
        hand_over(decision, claim, delivery);
        bytes += protobuf_c_message_get_packed_size(&delivery->base);
    }
    claim->backlog = done < page.count || page.next != NULL;
    lw_row_put(decision, CLAIM_ROW, claim);
    lw_row_wake_at(decision, CLAIM_ROW, claim->backlog ? decision->now_ms + 1 : 0);
}

static PlayerClaimRow *claim_in(struct lw_decision *decision, const char *realm)
{
    PlayerClaimRow *claim = LW_ROW(decision, PlayerClaimRow, CLAIM_ROW);
    return claim != NULL && lw_text_equal(claim->realm, realm) ? claim : NULL;
}

void claim_offer(struct lw_decision *decision, Delivery *delivery)
{
    const PlayerClaimRow *claim = claim_in(decision, delivery->realm);
    if (claim != NULL && !claim->backlog)
        hand_over(decision, claim, delivery);
    else
        make_pending(decision, delivery);
}

void claim_offer_again(struct lw_decision *decision, Delivery *delivery)
{
    PlayerClaimRow *claim = claim_in(decision, delivery->realm);
    if (claim != NULL && !claim->backlog && lw_text_equal(claim->server_id, delivery->server_id)) {
        claim->backlog = true;
        lw_row_put(decision, CLAIM_ROW, claim);
        lw_row_wake_at(decision, CLAIM_ROW, decision->published_ms + OFFER_AGAIN_MS);
    }
    claim_offer(decision, delivery);
}

static bool end_claim_of(struct lw_decision *decision, const char *server)
{
    const PlayerClaimRow *claim = LW_ROW(decision, PlayerClaimRow, CLAIM_ROW);
    if (claim == NULL || !lw_text_equal(claim->server_id, server))
        return false;
    lw_row_delete(decision, CLAIM_ROW);
    return true;
}

void claim_revoke(struct lw_decision *decision, const char *server)
{
    if (end_claim_of(decision, server))
        LW_NOTIFY(decision, server, PlayerClaimEnded);
}

lw_verdict claim_player_decide(struct lw_decision *decision)
{
    const ClaimPlayer *join = LW_COMMAND(decision, ClaimPlayer);
    const char *server = decision->header->server_id;
    if (*server == '\0' || lw_text_equal(server, LW_ALL_SERVERS))
        return REFUSAL_NO_SERVER;
    if (join->lease_ms != 0 && (join->lease_ms < LEASE_MIN_MS || join->lease_ms > LEASE_MAX_MS))
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "A lease is 0, or from %d to %d ms.",
                         LEASE_MIN_MS, LEASE_MAX_MS);

    /* This claim may be a late one from a server that the player has left. The loser can tell. */
    const PlayerClaimRow *earlier = LW_ROW(decision, PlayerClaimRow, CLAIM_ROW);
    if (earlier != NULL && !lw_text_equal(earlier->server_id, server))
        claim_revoke(decision, earlier->server_id);

    PlayerClaimRow *claim = LW_NEW(decision->arena, PlayerClaimRow);
    claim->server_id = LW_BORROW(server);
    claim->realm = LW_BORROW(decision->realm);
    claim->lease_ms = join->lease_ms != 0 ? join->lease_ms : LEASE_DEFAULT_MS;
    hand_over_pending(decision, claim);
    name_join(decision, join->name);
    LW_REPLY(decision, PlayerClaimed)->lease_ms = claim->lease_ms;
    return REFUSAL_NONE;
}

lw_verdict release_player_decide(struct lw_decision *decision)
{
    end_claim_of(decision, decision->header->server_id);
    LW_REPLY(decision, PlayerClaimEnded);
    return REFUSAL_NONE;
}

lw_verdict backlog_wake(struct lw_decision *decision)
{
    hand_over_pending(decision, LW_ROW(decision, PlayerClaimRow, CLAIM_ROW));
    return REFUSAL_NONE;
}

/*
 * A player who moves to another server has no claim for a moment, and looks like one who has quit.
 * So each partition remembers its latest gifts, and a player who is back soon gets those that were
 * sent meanwhile. If the gift reached them after all, the order's receipt stops a second payment.
 */
#include "workers/mailbox/online.h"

enum {
    TRANSIT_MAX_MS = 30 * 1000,
    RECENT_GIFTS_MAX = 100,
};

void transit_note_gift(struct lw_decision *decision, const VisitOnline *gift)
{
    const RecentGifts *earlier = LW_ROW(decision, RecentGifts, RECENT_GIFTS_ROW);
    RecentGifts *recent = LW_NEW(decision->arena, RecentGifts);
    for (size_t i = 0; earlier != NULL && i < earlier->n_gifts; i++) {
        RecentGift *other = earlier->gifts[i];
        if (earlier->n_gifts - i < RECENT_GIFTS_MAX &&
            other->at_ms >= decision->now_ms - TRANSIT_MAX_MS &&
            !lw_text_equal(other->gift->gift_id, gift->gift_id))
            LW_APPEND(decision->arena, recent->gifts, recent->n_gifts, other);
    }
    RecentGift *latest = LW_NEW(decision->arena, RecentGift);
    latest->gift = lw_message_clone(decision->arena, gift);
    latest->gift->after = "";
    latest->at_ms = decision->now_ms;
    LW_APPEND(decision->arena, recent->gifts, recent->n_gifts, latest);
    lw_row_put(decision, RECENT_GIFTS_ROW, recent);
    lw_row_wake_at(decision, RECENT_GIFTS_ROW, decision->published_ms + TRANSIT_MAX_MS + 1);
}

lw_verdict end_online_gift_decide(struct lw_decision *decision)
{
    const char *order_id = LW_COMMAND(decision, EndOnlineGift)->order_id;
    RecentGifts *recent = LW_ROW(decision, RecentGifts, RECENT_GIFTS_ROW);
    size_t kept = 0;
    for (size_t i = 0; recent != NULL && i < recent->n_gifts; i++)
        if (!lw_text_equal(recent->gifts[i]->gift->order_id, order_id))
            recent->gifts[kept++] = recent->gifts[i];
    if (recent == NULL || kept == recent->n_gifts)
        return REFUSAL_NONE;
    recent->n_gifts = kept;
    lw_row_put(decision, RECENT_GIFTS_ROW, recent);
    return REFUSAL_NONE;
}

void transit_leave(struct lw_decision *decision, const char *realm)
{
    PlayerNameRow *player = LW_ROW(decision, PlayerNameRow, NAME_ROW);
    if (player == NULL)
        player = LW_NEW(decision->arena, PlayerNameRow);
    player->left_at_ms = decision->now_ms;
    player->left_realm = LW_BORROW(realm);
    lw_row_put(decision, NAME_ROW, player);
}

/* A gift for one realm is due to a player who was leaving that realm, or entering it. */
static void pay_if_missed(struct lw_decision *decision, const PlayerNameRow *player,
                          const RecentGift *recent)
{
    const char *only = recent->gift->give->realm;
    bool is_here = only[0] == '\0' || lw_text_equal_any_case(only, decision->realm);
    if (recent->at_ms < player->left_at_ms ||
        !(is_here || lw_text_equal_any_case(only, player->left_realm)))
        return;
    online_send_gift(decision, recent->gift, decision->subject,
                     is_here && decision->realm[0] != '\0' ? decision->realm : player->left_realm);
    /* `revoke` pairs the n-th of these facts with the n-th command. */
    lw_audit_fact(decision, "grant", "%s", recent->gift->order_id);
}

void transit_arrive(struct lw_decision *decision)
{
    PlayerNameRow *player = LW_ROW(decision, PlayerNameRow, NAME_ROW);
    if (player == NULL || player->left_at_ms == 0)
        return;
    const RecentGifts *recent = decision->now_ms - player->left_at_ms <= TRANSIT_MAX_MS
                                    ? LW_PARTITION_ROW(decision, RecentGifts, RECENT_GIFTS_ROW)
                                    : NULL;
    for (size_t i = 0; recent != NULL && i < recent->n_gifts; i++)
        pay_if_missed(decision, player, recent->gifts[i]);
    player->left_at_ms = 0;
    player->left_realm = "";
    lw_row_put(decision, NAME_ROW, player);
}

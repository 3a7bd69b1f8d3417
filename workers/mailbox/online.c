/*
 * Who is online, and gifts to all of them.
 *
 * Every claim is in an index, so the work here follows the players who are online and not those who
 * ever joined. A command about all of them goes to each partition, which knows its own exactly:
 *
 *     GiveToOnline --> VisitOnline at each partition --> the grant, for each player
 *                                                    \-> CountOnlineGift, once
 *
 * The gift's receipt stops a repeat at the start. Each grant keeps the order's id as well, so
 * `revoke` finds them all, and a player whom that order has paid by another route gets no more.
 */
#include "workers/mailbox/online.h"
#include "decision/input.h"
#include "decision/realm.h"
#include "game/contracts.h"
#include "game/name.h"

static const char *gift_row(struct lw_decision *decision, const char *gift_id)
{
    return lw_text_format(decision->arena, GIFT_ROW "/%s",
                          lw_text_clip(decision->arena, gift_id, LW_HEADER_TEXT_MAX_BYTES));
}

static lw_verdict require_subject(struct lw_decision *decision)
{
    if (lw_text_equal(decision->subject, LW_ONLINE_SUBJECT))
        return REFUSAL_NONE;
    return lw_refuse(decision, REFUSAL_BAD_SUBJECT, "The subject must be '" LW_ONLINE_SUBJECT "'.");
}

static lw_verdict require_worker(const struct lw_decision *decision)
{
    return decision->header->origin[0] != '\0' ? REFUSAL_NONE : REFUSAL_WORKERS_ONLY;
}

static lw_verdict check_grant(struct lw_decision *decision, const GiveToOnline *give)
{
    int64_t amount = 0;
    switch (give->grant_case) {
    case GIVE_TO_ONLINE__GRANT_GIVE_KEYS:
        amount = give->give_keys->amount;
        break;
    case GIVE_TO_ONLINE__GRANT_GIVE_COINS:
        amount = give->give_coins->amount;
        break;
    case GIVE_TO_ONLINE__GRANT_GIVE_FRAGMENTS:
        amount = give->give_fragments->thousandths;
        break;
    case GIVE_TO_ONLINE__GRANT_GIVE_CUSTOM_ITEM:
        amount = give->give_custom_item->amount;
        break;
    default:
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "There is nothing to give.");
    }
    if (lw_message_size(give) > GIFT_MAX_BYTES)
        return lw_refuse(decision, REFUSAL_TOO_LARGE, "A gift is at most %d bytes.",
                         GIFT_MAX_BYTES);
    return amount > 0 ? REFUSAL_NONE : REFUSAL_BAD_AMOUNT;
}

lw_verdict give_to_online_decide(struct lw_decision *decision)
{
    const GiveToOnline *give = LW_COMMAND(decision, GiveToOnline);
    LW_TRY(require_subject(decision));
    LW_TRY(check_grant(decision, give));
    LW_TRY(lw_realm_check(decision, give->realm));
    struct lw_order order = lw_order_of(decision->header);
    VisitOnline *visit = LW_NEW(decision->arena, VisitOnline);
    visit->give = lw_message_clone(decision->arena, give);
    visit->gift_id = LW_BORROW(lw_reference(decision));
    visit->order_id = LW_BORROW(order.id);
    visit->reason = lw_text_clip(decision->arena, order.reason, LW_HEADER_TEXT_MAX_BYTES);
    size_t sent_before = decision->audit->n_sent;
    lw_send_to_partitions(decision, visit);

    OnlineGift *gift = LW_REPLY(decision, OnlineGift);
    gift->gift_id = visit->gift_id;
    gift->partitions_left = (uint32_t)(decision->audit->n_sent - sent_before);
    lw_row_put(decision, gift_row(decision, gift->gift_id), gift);
    lw_audit_fact(decision, "gift", "%s", gift->gift_id);
    if (give->realm[0] != '\0')
        lw_audit_fact(decision, "only_realm", "%s", give->realm);
    return REFUSAL_NONE;
}

lw_verdict release_server_decide(struct lw_decision *decision)
{
    const ReleaseServer *command = LW_COMMAND(decision, ReleaseServer);
    char *named = command->server_id;
    VisitOnline *visit = LW_NEW(decision->arena, VisitOnline);
    visit->release = LW_NEW(decision->arena, EndServerClaim);
    visit->release->server_id = named[0] != '\0' ? named : decision->header->server_id;
    visit->release->current_visits =
        lw_text_clip(decision->arena, command->current_visits, LW_HEADER_TEXT_MAX_BYTES);
    visit->release->claimed_by_ms = decision->now_ms;
    if (visit->release->server_id[0] == '\0' ||
        !lw_text_is_label(visit->release->server_id, LW_HEADER_TEXT_MAX_BYTES))
        return REFUSAL_NO_SERVER;
    lw_audit_fact(decision, "server", "%s", visit->release->server_id);
    lw_send_to_partitions(decision, visit);
    return REFUSAL_NONE;
}

static const PlayerClaimRow *claim_of(struct lw_decision *decision, const struct lw_entry *entry)
{
    const PlayerClaimRow *claim = LW_UNPACK(decision->arena, PlayerClaimRow, entry->value);
    LW_ASSERT(claim != NULL);
    return claim;
}

static bool is_released(const PlayerClaimRow *claim, const EndServerClaim *release)
{
    bool is_current = release->current_visits[0] != '\0' &&
                      lw_text_starts_with(visit_id(claim->visit), release->current_visits);
    return lw_text_equal(claim->server_id, release->server_id) && !is_current &&
           claim->claimed_at_ms <= release->claimed_by_ms;
}

void online_send_gift(struct lw_decision *decision, const VisitOnline *gift, const char *player,
                      const char *realm)
{
    const ProtobufCMessage *grant = lw_message_body(gift->give);
    const char *own_realm = decision->realm;
    decision->realm = realm;
    lw_send_order(decision, lw_contract_taking(grant->descriptor), player, grant,
                  (struct lw_order){.id = gift->order_id, .reason = gift->reason});
    decision->realm = own_realm;
}

static void visit_player(struct lw_decision *decision, VisitOnline *visit,
                         const struct lw_entry *entry)
{
    const PlayerClaimRow *claim = claim_of(decision, entry);
    const GiveToOnline *give = visit->give;
    if (give == NULL) {
        if (is_released(claim, visit->release))
            lw_send(decision, &lw_mailbox_contract, entry->subject, visit->release);
    } else if (give->realm[0] == '\0' || lw_text_equal_any_case(give->realm, claim->realm)) {
        online_send_gift(decision, visit, entry->subject, claim->realm);
        visit->players++;
    }
}

/* The index is in the order of players' ids, so no step meets a player of an earlier one. */
lw_verdict visit_online_decide(struct lw_decision *decision)
{
    LW_TRY(require_worker(decision));
    VisitOnline *visit = lw_message_clone(decision->arena, LW_COMMAND(decision, VisitOnline));
    if (visit->give != NULL)
        LW_TRY(check_grant(decision, visit->give));
    else if (visit->release == NULL)
        return REFUSAL_BAD_FIELD;
    struct lw_page page =
        lw_index_read(decision, ONLINE_INDEX, LW_THIS_PARTITION, visit->after, LW_PAGE_MAX_ROWS);
    for (size_t i = 0; i < page.count; i++)
        visit_player(decision, visit, &page.entries[i]);
    if (page.next != NULL) {
        visit->after = LW_BORROW(page.next);
        lw_send(decision, &lw_mailbox_contract, decision->subject, visit);
    } else if (visit->give != NULL) {
        CountOnlineGift *count = LW_NEW(decision->arena, CountOnlineGift);
        count->gift_id = visit->gift_id;
        count->players = visit->players;
        lw_send(decision, &lw_mailbox_contract, LW_ONLINE_SUBJECT, count);
    }
    if (visit->give != NULL) {
        transit_note_gift(decision, visit);
        lw_audit_fact(decision, "gift", "%s", visit->gift_id);
    }
    return REFUSAL_NONE;
}

lw_verdict count_online_gift_decide(struct lw_decision *decision)
{
    LW_TRY(require_worker(decision));
    const CountOnlineGift *count = LW_COMMAND(decision, CountOnlineGift);
    OnlineGift *gift = LW_ROW(decision, OnlineGift, gift_row(decision, count->gift_id));
    if (gift != NULL) {
        gift->players += count->players;
        gift->partitions_left--;
        lw_row_put(decision, gift_row(decision, gift->gift_id), gift);
    }
    return REFUSAL_NONE;
}

lw_verdict get_online_gift_decide(struct lw_decision *decision)
{
    LW_TRY(require_subject(decision));
    const char *id = LW_COMMAND(decision, GetOnlineGift)->gift_id;
    OnlineGift *gift = LW_ROW(decision, OnlineGift, gift_row(decision, id));
    if (gift == NULL)
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "No gift has this id.");
    lw_reply(decision, gift);
    return REFUSAL_NONE;
}

/* The server is told, so if it does have the player, it claims them again. */
lw_verdict end_server_claim_decide(struct lw_decision *decision)
{
    LW_TRY(require_worker(decision));
    const PlayerClaimRow *claim = LW_ROW(decision, PlayerClaimRow, CLAIM_ROW);
    if (claim != NULL && is_released(claim, LW_COMMAND(decision, EndServerClaim)))
        claim_revoke(decision, claim->server_id);
    return REFUSAL_NONE;
}

lw_verdict list_online_decide(struct lw_decision *decision)
{
    const char *after = LW_COMMAND(decision, ListOnline)->after;
    if (strlen(after) > LW_ROW_NAME_MAX_BYTES)
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "`after` is not the `next` of a page.");
    struct lw_page page =
        lw_index_read(decision, ONLINE_INDEX, LW_ALL_PARTITIONS, after, LISTED_MAX);
    OnlinePage *reply = LW_REPLY(decision, OnlinePage);
    for (size_t i = 0; i < page.count; i++) {
        const PlayerClaimRow *claim = claim_of(decision, &page.entries[i]);
        OnlinePlayer *online = LW_NEW(decision->arena, OnlinePlayer);
        online->player = LW_BORROW(page.entries[i].subject);
        online->server_id = claim->server_id;
        online->realm = claim->realm;
        online->since_ms = claim->claimed_at_ms;
        LW_APPEND(decision->arena, reply->players, reply->n_players, online);
    }
    reply->next = LW_BORROW(page.next != NULL ? page.next : "");
    reply->partial = page.partial;
    return REFUSAL_NONE;
}

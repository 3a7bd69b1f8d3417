/*
 * Lists the known realms and the deliveries that wait in them, and moves a delivery out of a realm
 * that its player never joins.
 */
#include <inttypes.h>

#include "base/map.h"
#include "decision/input.h"
#include "decision/realm.h"
#include "workers/mailbox/rules.h"

enum {
    REALMS_MAX = 100
};

#define REALM_INDEX "realm"

static const char *realm_row(struct lw_arena *arena, const char *realm)
{
    return lw_text_format(arena, CLAIM_ROW "/realm/%s", lw_text_lower(arena, realm));
}

void realm_want(struct lw_needs *needs)
{
    lw_row_want(needs, realm_row(needs->arena, needs->header->realm));
}

/* All players' rows for one realm have one score, so that a listing can step over them at once. */
void realm_note_join(struct lw_decision *decision)
{
    const char *row = realm_row(decision->arena, decision->realm);
    if (*decision->realm == '\0' || LW_ROW(decision, PlayerClaimRow, row) != NULL)
        return;
    PlayerClaimRow *been = LW_NEW(decision->arena, PlayerClaimRow);
    been->realm = LW_BORROW(decision->realm);
    lw_row_put(decision, row, been);
    lw_row_score(decision, row, REALM_INDEX, (int64_t)(lw_map_hash(lw_text_bytes(row)) >> 1));
}

lw_verdict list_realms_decide(struct lw_decision *decision)
{
    RealmList *reply = LW_REPLY(decision, RealmList);
    for (const char *after = ""; reply->n_realms < REALMS_MAX;) {
        struct lw_page page = lw_index_read(decision, REALM_INDEX, LW_ALL_PARTITIONS, after, 1);
        reply->partial |= page.partial;
        if (page.count == 0)
            return REFUSAL_NONE;
        const PlayerClaimRow *been =
            LW_UNPACK(decision->arena, PlayerClaimRow, page.entries[0].value);
        LW_ASSERT(been != NULL);
        LW_APPEND(decision->arena, reply->realms, reply->n_realms, been->realm);
        /* A tilde sorts after every player's id. */
        after = lw_text_format(decision->arena, "%" PRId64 " ~", page.entries[0].score);
    }
    reply->partial = true;
    return REFUSAL_NONE;
}

lw_verdict list_pending_decide(struct lw_decision *decision)
{
    const char *after = LW_COMMAND(decision, ListPending)->after;
    if (strlen(after) > LW_ROW_NAME_MAX_BYTES)
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "`after` is not the `next` of a page.");
    struct lw_page page =
        lw_index_read(decision, PENDING_INDEX, LW_ALL_PARTITIONS, after, LW_PAGE_MAX_ROWS);
    PendingPage *reply = LW_REPLY(decision, PendingPage);
    for (size_t i = 0; i < page.count; i++)
        LW_APPEND(decision->arena, reply->deliveries, reply->n_deliveries,
                  queue_describe(decision->arena, &page.entries[i]));
    reply->next = LW_BORROW(page.next != NULL ? page.next : "");
    reply->partial = page.partial;
    return REFUSAL_NONE;
}

lw_verdict move_delivery_decide(struct lw_decision *decision)
{
    const MoveDelivery *move = LW_COMMAND(decision, MoveDelivery);
    if (!lw_text_is_label(move->to_realm, LW_HEADER_TEXT_MAX_BYTES))
        return lw_refuse(decision, REFUSAL_BAD_FIELD,
                         "A realm is at most 200 bytes, with no control character.");
    LW_TRY(lw_realm_check(decision, move->to_realm));
    Delivery *delivery = delivery_get(decision, move->delivery_id);
    if (delivery == NULL || delivery->state != DELIVERY_STATE_PENDING)
        return REFUSAL_NOT_PENDING;
    LW_REPLY(decision, DeliveryMoved)->from_realm = delivery->realm;
    if (lw_text_equal(delivery->realm, move->to_realm) && !delivery->stays_in_realm)
        return REFUSAL_NONE;

    LW_TRY(lw_begin_change(decision, move->reason, move->dry_run));
    lw_audit_fact(decision, "from_realm", "%s", delivery->realm);
    queue_remove(decision, delivery);
    delivery->realm = move->to_realm;
    delivery->stays_in_realm = false;
    delivery_audit(decision, delivery, DELIVERY_STEP_KIND_MOVED);
    claim_offer(decision, delivery);
    return REFUSAL_NONE;
}

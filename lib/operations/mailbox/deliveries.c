/* Lists, moves and reissues deliveries. */
#include "operations/mailbox/deliveries.h"

#include <inttypes.h>

#include "base/checked.h"
#include "operations/mailbox/cases.h"
#include "operations/player.h"

const MailboxPage *lw_deliveries_list(struct lw_call *call, const char *uuid, const char *after,
                                      size_t limit)
{
    ListMailbox *query = LW_NEW(call->arena, ListMailbox);
    query->after = LW_BORROW(after);
    MailboxPage *all = LW_NEW(call->arena, MailboxPage);
    do {
        query->limit = (uint32_t)LW_MIN(limit - all->n_deliveries, (size_t)UINT32_MAX);
        const MailboxPage *page = lw_query(call, uuid, query);
        if (page == NULL)
            return NULL;
        for (size_t i = 0; i < page->n_deliveries; i++)
            LW_APPEND(call->arena, all->deliveries, all->n_deliveries, page->deliveries[i]);
        all->name = page->name;
        all->server_id = page->server_id;
        all->realm = page->realm;
        all->next = query->after = page->next;
    } while (*all->next != '\0' && all->n_deliveries < limit);
    return all;
}

static void consider(struct lw_call *call, const struct lw_pending_filter *filter,
                     PendingPage *chosen, PendingDelivery *pending)
{
    if (pending->deposited_at_ms <= filter->until_ms &&
        (filter->realm == NULL || lw_text_equal_any_case(filter->realm, pending->realm)))
        LW_APPEND(call->arena, chosen->deliveries, chosen->n_deliveries, pending);
}

static const PendingPage *pending_of_everyone(struct lw_call *call,
                                              const struct lw_pending_filter *filter)
{
    PendingPage *chosen = LW_NEW(call->arena, PendingPage);
    ListPending *query = LW_NEW(call->arena, ListPending);
    for (bool more = true; more;) {
        const PendingPage *page = lw_query(call, "pending", query);
        if (page == NULL)
            return NULL;
        for (size_t i = 0; i < page->n_deliveries; i++)
            consider(call, filter, chosen, page->deliveries[i]);
        chosen->partial |= page->partial;
        query->after = page->next;
        more = *page->next != '\0' &&
               (page->n_deliveries == 0 ||
                page->deliveries[page->n_deliveries - 1]->deposited_at_ms <= filter->until_ms);
    }
    return chosen;
}

const PendingPage *lw_pending_list(struct lw_call *call, struct lw_pending_filter filter)
{
    if (filter.until_ms == 0)
        filter.until_ms = INT64_MAX;
    if (filter.player == NULL)
        return pending_of_everyone(call, &filter);
    const char *uuid;
    const MailboxPage *page = lw_player_find(call, filter.player, &uuid)
                                  ? lw_deliveries_list(call, uuid, "", SIZE_MAX)
                                  : NULL;
    if (page == NULL)
        return NULL;
    PendingPage *chosen = LW_NEW(call->arena, PendingPage);
    for (size_t i = 0; i < page->n_deliveries; i++) {
        const Delivery *delivery = page->deliveries[i];
        PendingDelivery *pending = LW_NEW(call->arena, PendingDelivery);
        pending->player = LW_BORROW(uuid);
        pending->delivery_id = delivery->delivery_id;
        pending->realm = delivery->realm;
        pending->deposited_at_ms = delivery->deposited_at_ms;
        pending->stays_in_realm = delivery->stays_in_realm;
        if (delivery->state == DELIVERY_STATE_PENDING)
            consider(call, &filter, chosen, pending);
    }
    return chosen;
}

bool lw_pending_move(struct lw_call *call, struct lw_move_request request, struct lw_names *moved)
{
    *moved = (struct lw_names){0};
    const PendingPage *chosen = lw_pending_list(call, request.which);
    if (chosen == NULL)
        return false;
    if (chosen->partial)
        return lw_fail(call, LW_FAIL_UNAVAILABLE,
                       "Part of the mailbox is being restored. Try again in a moment.");
    struct lw_request *moves = NULL;
    size_t count = 0;
    for (size_t i = 0; i < chosen->n_deliveries; i++) {
        const PendingDelivery *pending = chosen->deliveries[i];
        if ((request.delivery_id != NULL &&
             !lw_text_equal(request.delivery_id, pending->delivery_id)) ||
            (lw_text_equal_any_case(pending->realm, request.to_realm) && !pending->stays_in_realm))
            continue;
        MoveDelivery *body = LW_NEW(call->arena, MoveDelivery);
        body->delivery_id = pending->delivery_id;
        body->to_realm = LW_BORROW(request.to_realm);
        body->reason = lw_call_reason(call);
        body->dry_run = call->dry_run;
        LW_APPEND(call->arena, moves, count, {.subject = pending->player, .body = body});
    }
    if (request.delivery_id != NULL && count == 0)
        return lw_fail(call, LW_FAIL_NOT_FOUND,
                       "%s is not pending in another realm for this player.", request.delivery_id);
    if (!lw_ask_all(call, moves, count))
        return false;
    bool all = true;
    for (size_t i = 0; i < count; i++) {
        if (moves[i].header->refusal == NULL)
            LW_APPEND(call->arena, moved->items, moved->count,
                      ((const MoveDelivery *)moves[i].body)->delivery_id);
        else if (!lw_refused_as(&moves[i], "NOT_PENDING"))
            all = lw_fail_refused(call, moves[i].header->refusal);
    }
    return all;
}

const WaitingGrantPage *lw_waiting_grants_list(struct lw_call *call)
{
    WaitingGrantPage *all = LW_NEW(call->arena, WaitingGrantPage);
    ListWaitingGrants *query = LW_NEW(call->arena, ListWaitingGrants);
    do {
        const WaitingGrantPage *page = lw_query(call, "grants", query);
        if (page == NULL)
            return NULL;
        for (size_t i = 0; i < page->n_grants; i++)
            LW_APPEND(call->arena, all->grants, all->n_grants, page->grants[i]);
        all->partial |= page->partial;
        query->after = page->next;
    } while (*query->after != '\0');
    return all;
}

static bool keep_only(struct lw_call *call, Reissue *reissue, uint32_t position)
{
    for (size_t i = 0; i < reissue->n_items; i++) {
        if (reissue->items[i]->position != position)
            continue;
        reissue->items += i;
        reissue->n_items = 1;
        return true;
    }
    return lw_fail(call, LW_FAIL_NOT_FOUND,
                   "%s has no item %" PRIu32 " to restore. --dry-run alone lists them.",
                   reissue->record, position);
}

bool lw_reissue(struct lw_call *call, struct lw_reissue_request request,
                struct lw_reissued *reissued)
{
    *reissued = (struct lw_reissued){0};
    struct recorded *record = &reissued->record;
    request.log.store = call->session->audit;
    if ((request.player != NULL && !lw_player_find(call, request.player, &request.log.player)) ||
        !recorded_find(call, request.log, request.id, record) ||
        (request.position != 0 && !keep_only(call, record->reissue, request.position)))
        return false;
    record->reissue->reason = lw_call_reason(call);
    record->reissue->dry_run = call->dry_run;
    reissued->answer =
        (struct lw_request){.subject = record->player,
                            .body = record->reissue,
                            .realm = call->realm != NULL ? call->realm : record->realm};
    return lw_mailbox_change(call, &reissued->answer);
}

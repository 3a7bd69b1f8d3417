/* Sends each part of an order its own command to take it back. */
#include "operations/balances/revoke.h"

#include "base/checked.h"
#include "decision/boost.h"
#include "game/name.h"
#include "operations/orders/order.h"
#include "operations/player.h"
#include "operations/workers.h"
#include "proto/mailbox.h"

enum {
    BATCH_MAX_PARTS = 1000
};

static const void *revoke_balances(struct lw_call *call, const char *id,
                                   const struct granted_part *part)
{
    RevokeGrant *revoke = LW_NEW(call->arena, RevokeGrant);
    revoke->grant_id = LW_BORROW(id);
    revoke->reason = lw_call_reason(call);
    revoke->dry_run = call->dry_run;
    revoke->granted_at_ms = part->at_ms;
    for (size_t i = 0; i < part->movement_count; i++) {
        Balance *granted = LW_NEW(call->arena, Balance);
        granted->ledger = part->movements[i]->ledger;
        granted->id = part->movements[i]->id;
        granted->realm = part->movements[i]->realm;
        granted->amount = part->movements[i]->delta;
        LW_APPEND(call->arena, revoke->granted, revoke->n_granted, granted);
    }
    return revoke;
}

static const void *undo_balances(struct lw_call *call, const char *id, UndoChange *undo)
{
    undo->change_id = LW_BORROW(id);
    undo->reason = lw_call_reason(call);
    return undo;
}

static const void *revoke_delivery(struct lw_call *call, const char *id,
                                   const struct granted_part *part)
{
    RevokeDelivery *revoke = LW_NEW(call->arena, RevokeDelivery);
    revoke->delivery_id = LW_BORROW(part->id);
    revoke->grant_id = LW_BORROW(id);
    revoke->reason = lw_call_reason(call);
    revoke->dry_run = call->dry_run;
    return revoke;
}

static const void *cancel_waiting(struct lw_call *call, const char *id)
{
    CancelWaitingGrant *cancel = LW_NEW(call->arena, CancelWaitingGrant);
    cancel->grant_id = LW_BORROW(id);
    cancel->reason = lw_call_reason(call);
    cancel->dry_run = call->dry_run;
    return cancel;
}

static const void *end_booster(struct lw_call *call, const char *id)
{
    EndBooster *end = LW_NEW(call->arena, EndBooster);
    end->booster_id = LW_BORROW(id);
    end->reason = lw_call_reason(call);
    return end;
}

static const GrantWithdrawn *booster_withdrawn(struct lw_arena *arena, const BoosterList *answer)
{
    GrantWithdrawn *withdrawn = LW_NEW(arena, GrantWithdrawn);
    withdrawn->taken_back = answer->changed != NULL;
    return withdrawn;
}

/* NULL, with the call's failure set, for a part that no command can take back. */
static const void *command_for(struct lw_call *call, const char *id,
                               const struct granted_part *part)
{
    switch (part->kind) {
    case GRANTED_BALANCES:
        return part->undo != NULL ? undo_balances(call, id, part->undo)
                                  : revoke_balances(call, id, part);
    case GRANTED_DELIVERY:
        return revoke_delivery(call, id, part);
    case GRANTED_BOOSTER:
        return end_booster(call, part->id);
    case GRANTED_WAITING:
        return cancel_waiting(call, part->id);
    case GRANTED_CASE:
        lw_fail(call, LW_FAIL_REFUSED,
                "A worker refused it, so it is the case %s. Discard that case.", part->id);
        return NULL;
    default:
        lw_fail(call, LW_FAIL_UNAVAILABLE,
                "It is still on its way to the %s worker. Run this again.", part->worker);
        return NULL;
    }
}

static void take_answer(struct lw_call *call, const struct lw_request *request,
                        struct lw_revoked_part *each)
{
    if (each->part.undo != NULL && lw_was_settled(request))
        each->result = LW_NEW(call->arena, BalancesChanged);
    else if (!lw_all_applied(call, request, 1))
        each->failure = call->failure;
    else if (each->part.kind == GRANTED_BOOSTER)
        each->result =
            booster_withdrawn(call->arena, lw_message_clone(call->arena, request->result));
    else
        each->result = lw_message_clone(call->arena, request->result);
}

/* Returns whether every worker answered. */
static bool revoke_batch(struct lw_call *call, const char *id, struct lw_revoked_part *parts,
                         size_t size)
{
    struct lw_arena scratch = {0};
    struct lw_request *requests = LW_ALLOC(&scratch, struct lw_request, size);
    struct lw_revoked_part **asked = LW_ALLOC(&scratch, struct lw_revoked_part *, size);
    size_t count = 0;
    for (struct lw_revoked_part *each = parts; each < parts + size; each++) {
        const void *body = command_for(call, id, &each->part);
        if (body == NULL) {
            each->failure = call->failure;
            continue;
        }
        asked[count] = each;
        requests[count++] = (struct lw_request){each->part.worker, each->part.subject, body,
                                                .request_id = lw_call_request_id(call)};
    }
    bool answered = lw_ask_all_in(call, &scratch, requests, count);
    struct lw_failure unanswered = call->failure;
    for (size_t i = 0; i < count; i++) {
        if (requests[i].header == NULL)
            asked[i]->failure = unanswered;
        else
            take_answer(call, &requests[i], asked[i]);
    }
    lw_arena_deinit(&scratch);
    return answered;
}

/* It stops at the first batch that goes unanswered, and leaves the later parts out of the result.
 */
static bool revoke_parts(struct lw_call *call, const char *id, struct granted granted,
                         struct lw_revoked *revoked)
{
    revoked->parts = LW_ALLOC(call->arena, struct lw_revoked_part, granted.count);
    for (size_t i = 0; i < granted.count; i++)
        revoked->parts[i].part = granted.parts[i];
    for (bool answered = true; answered && revoked->count < granted.count;) {
        size_t size = LW_MIN(granted.count - revoked->count, (size_t)BATCH_MAX_PARTS);
        answered = revoke_batch(call, id, revoked->parts + revoked->count, size);
        revoked->count += size;
        if (lw_progress_due(call))
            lw_progress(call, "Reached %zu of %zu parts.", revoked->count, granted.count);
    }
    return call->failure.kind == LW_FAIL_NONE;
}

/* A request id is only unique for one subject, so it may belong to several people's orders. */
static bool choose_parts(struct lw_call *call, const struct lw_revoke_request *request,
                         struct granted *granted)
{
    const char *player = request->player, *uuid = NULL, *name = NULL;
    if (player != NULL && (!lw_player_parse(call, player, &uuid, &name) ||
                           !lw_player_find_if_known(call, player, &uuid)))
        return false;
    size_t kept = 0;
    const char *first = NULL;
    for (size_t i = 0; i < granted->count; i++) {
        const char *subject = granted->parts[i].subject;
        /* A booster for everyone is no other player's part, so it goes with whoever is chosen. */
        bool is_shared = lw_text_equal(subject, LW_BOOSTERS_SUBJECT);
        first = first == NULL && !is_shared ? subject : first;
        if (player == NULL && !request->all && !granted->is_gift && !is_shared &&
            !lw_text_equal(subject, first))
            return lw_fail(call, LW_FAIL_REFUSED,
                           "That id gave to several players, such as %s and %s. Add --player "
                           "or --all.",
                           first, subject);
        if (player == NULL || is_shared || (uuid != NULL && lw_text_equal(subject, uuid)) ||
            (name != NULL && lw_text_equal(subject, name)))
            granted->parts[kept++] = granted->parts[i];
    }
    granted->count = kept;
    return kept > 0 ||
           lw_fail(call, LW_FAIL_NOT_FOUND, "That request left nothing to take back from %s.",
                   player != NULL ? player : "anyone");
}

static bool take_back(struct lw_call *call, const struct lw_revoke_request *request,
                      struct granted granted, struct lw_revoked *revoked)
{
    revoked->was_found = true;
    revoked->has_other_changes = granted.has_other_changes;
    bool marks = granted.is_placed_order && request->player == NULL && request->refunded == NULL;
    return choose_parts(call, request, &granted) &&
           (!marks || lw_order_mark(call, request->id, ORDER_MARK_REFUNDED, false) != NULL) &&
           revoke_parts(call, request->id, granted, revoked) &&
           (!marks || lw_order_mark(call, request->id, ORDER_MARK_TAKEN_BACK, false) != NULL);
}

/* Late arrivals still get a gift to everyone online. Stops that, and then finds them all again. */
static bool end_gift(struct lw_call *call, const struct lw_revoke_request *request,
                     bool (*find)(struct lw_call *, struct audit_query, const char *,
                                  struct granted *),
                     struct granted *granted)
{
    if (!granted->is_online_gift || request->player != NULL || call->dry_run)
        return true;
    EndOnlineGift *end = LW_NEW(call->arena, EndOnlineGift);
    end->order_id = LW_BORROW(request->id);
    return lw_tell_partitions(call, end) && find(call, request->log, request->id, granted);
}

bool lw_revoke(struct lw_call *call, struct lw_revoke_request request, struct lw_revoked *revoked)
{
    *revoked = (struct lw_revoked){0};
    struct granted granted;
    bool by_shop = request.refunded != NULL && request.refunded->refunded_by_shop;
    return (by_shop ? granted_find_order(call, request.refunded, &granted)
                    : granted_find(call, request.log, request.id, &granted)) &&
           end_gift(call, &request, granted_find, &granted) &&
           take_back(call, &request, granted, revoked);
}

bool lw_undo(struct lw_call *call, struct lw_revoke_request request, struct lw_revoked *undone)
{
    *undone = (struct lw_revoked){0};
    struct granted granted;
    if (!granted_find_change(call, request.log, request.id, &granted) ||
        !end_gift(call, &request, granted_find_change, &granted))
        return false;
    request.all |= granted.is_one_action;
    return take_back(call, &request, granted, undone);
}

bool lw_revoke_waiting(struct lw_call *call, const char *name, const char *id,
                       struct lw_revoked *revoked)
{
    *revoked = (struct lw_revoked){0};
    struct granted_part part = {GRANTED_WAITING, "mailbox",
                                .subject = lw_name_subject(call->arena, name), .id = id};
    if (part.subject == NULL)
        return lw_fail(call, LW_FAIL_BAD_INPUT,
                       "'%s' is not a player's name, and only a grant to a name waits. Use "
                       "`lootworks revoke`.",
                       name);
    return revoke_parts(call, id, (struct granted){.parts = &part, .count = 1}, revoked);
}

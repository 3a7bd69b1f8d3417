/* Gives the same to everyone whom a query of the audit log finds, under one id. */
#include "operations/balances/compensate.h"

#include "base/checked.h"
#include "base/words.h"
#include "operations/balances/granted.h"
#include "operations/players/many.h"

enum {
    BATCH_MAX_PLAYERS = 1000
};

static bool is_command(const Good *good)
{
    return good->kind_case != GOOD__KIND_ITEM && good->kind_case != GOOD__KIND_XP_POINTS &&
           good->kind_case != GOOD__KIND_MONEY;
}

/* Commands and boosters need an order of their own, which has one player. */
static bool check_gift(struct lw_call *call, const PlaceOrder *gift)
{
    bool plain = gift->n_grants > 0;
    for (size_t i = 0; i < gift->n_grants; i++) {
        const ProtobufCMessage *body = lw_message_body(gift->grants[i]);
        const struct lw_worker *worker = lw_session_worker_taking(call->session, body->descriptor);
        plain &= worker != NULL && lw_worker_command(worker, body->descriptor)->kind == LW_GRANT;
        const Deposit *deposit = LW_BODY(gift->grants[i], Deposit);
        for (size_t j = 0; deposit != NULL && j < deposit->n_goods; j++)
            plain &= !is_command(deposit->goods[j]);
    }
    return plain ||
           lw_fail(call, LW_FAIL_BAD_INPUT,
                   "A compensation gives balances, levels and items, and no command or booster.");
}

static bool send_batch(struct lw_call *call, const PlaceOrder *gift,
                       struct audit_participants batch, bool dry_run, size_t *paid_before)
{
    struct lw_arena arena = {0};
    const char *order_id = lw_call_request_id(call);
    const char *request_id = lw_text_format(&arena, GRANTED_COMPENSATION_PREFIX "%s", order_id);
    size_t count = batch.count * gift->n_grants;
    struct lw_request *requests = LW_ALLOC(&arena, struct lw_request, count);
    for (size_t i = 0; i < count; i++) {
        const struct audit_participant *player = &batch.items[i / gift->n_grants];
        requests[i] =
            (struct lw_request){.subject = player->player,
                                .body = lw_message_body(gift->grants[i % gift->n_grants]),
                                .realm = call->realm != NULL ? call->realm : player->realm,
                                .request_id = request_id,
                                .order_id = order_id,
                                .dry_run = dry_run};
    }
    bool ok = lw_ask_all_in(call, &arena, requests, count);
    for (size_t i = 0, repeats = 0; ok && i < count; i++) {
        ok = lw_grant_accepted(call, &requests[i], requests[i].subject, dry_run);
        repeats = (i % gift->n_grants == 0 ? 0 : repeats) +
                  (requests[i].header->repeated || lw_was_settled(&requests[i]));
        *paid_before += repeats == gift->n_grants;
    }
    lw_arena_deinit(&arena);
    return ok;
}

static bool send_all(struct lw_call *call, const PlaceOrder *gift, bool dry_run,
                     struct lw_compensated *result)
{
    const struct audit_participants *all = &result->players;
    result->paid_before = 0;
    for (size_t first = 0; first < all->count; first += BATCH_MAX_PLAYERS) {
        struct audit_participants batch = {all->items + first,
                                           LW_MIN(all->count - first, (size_t)BATCH_MAX_PLAYERS)};
        if (!send_batch(call, gift, batch, dry_run, &result->paid_before))
            return false;
        if (lw_progress_due(call))
            lw_progress(call, "%s %zu of %s.", dry_run ? "Checked" : "Paid", first + batch.count,
                        words_count(call->arena, all->count, "player"));
    }
    return true;
}

bool lw_compensate(struct lw_call *call, struct lw_compensation request,
                   struct lw_compensated *result)
{
    *result = (struct lw_compensated){0};
    if (request.who.from_ms == 0)
        return lw_fail(call, LW_FAIL_BAD_INPUT,
                       "A compensation needs the time at which its period starts.");
    if (*lw_text_trim(call->arena, lw_call_reason(call)) == '\0')
        return lw_fail(call, LW_FAIL_BAD_INPUT,
                       "A compensation needs a reason, for the audit log.");
    if (!check_gift(call, request.gift))
        return false;
    request.who.store = call->session->audit;
    struct lw_error error;
    if (!audit_find_participants(call->arena, &request.who, &result->players, &error))
        return lw_fail_unavailable(call, &error);
    return send_all(call, request.gift, true, result) &&
           (call->dry_run || send_all(call, request.gift, false, result));
}

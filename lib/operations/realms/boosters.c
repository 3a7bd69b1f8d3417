/* A booster is in its subject's head, so a scan of the heads finds them all. */
#include "operations/realms/boosters.h"

#include "operations/state/scan.h"
#include "operations/workers.h"

struct search {
    struct lw_arena *arena;
    MoveBoosters *move;
    struct lw_request *requests;
    size_t count;
};

static bool visit_head(void *context, const struct scan_row *row)
{
    struct search *search = context;
    const Head *head = scan_head(row);
    bool has_one = false;
    for (size_t i = 0; head != NULL && i < head->n_boosters; i++)
        has_one |= lw_text_equal_any_case(head->boosters[i]->realm, search->move->from_realm);
    if (has_one)
        LW_APPEND(search->arena, search->requests, search->count,
                  {row->worker->contract->name, lw_text_copy(search->arena, row->subject),
                   search->move, .realm = "", .fresh_id = true});
    return true;
}

bool lw_realm_move_boosters(struct lw_call *call, const RealmChange *retirement, uint64_t *count)
{
    struct search search = {call->arena, .move = LW_NEW(call->arena, MoveBoosters)};
    search.move->from_realm = retirement->retired;
    search.move->to_realm = retirement->into;
    search.move->reason = lw_call_reason(call);
    struct lw_names workers;
    if (!lw_workers_present(call, &workers))
        return false;
    for (size_t i = 0; i < workers.count; i++) {
        struct scan scan = {workers.items[i], NULL, scan_wants_heads, visit_head, &search};
        if (lw_session_worker(call->session, workers.items[i])->boosts !=
                BOOST_TARGET_UNSPECIFIED &&
            !scan_rows(call, &scan))
            return false;
    }
    if (!lw_ask_all(call, search.requests, search.count) ||
        !lw_all_applied(call, search.requests, search.count))
        return false;
    for (size_t i = 0; i < search.count; i++)
        *count += ((const BoosterList *)search.requests[i].result)->n_boosters;
    return true;
}

/* Asks each crate's stock subject, which has the exact counts. */
#include "operations/crate_stock.h"

#include "game/stock.h"
#include "operations/workers.h"

static const char *subject_of(struct lw_call *call, const char *crate)
{
    return lw_stock_subject(call->arena, lw_text_caseless(call->arena, crate));
}

static GetCrateStock *query_for(struct lw_call *call, const char *crate)
{
    GetCrateStock *get = LW_NEW(call->arena, GetCrateStock);
    get->crate = LW_BORROW(crate);
    return get;
}

const CrateStock *lw_crate_stock(struct lw_call *call, const char *crate)
{
    if (crate != NULL)
        return lw_query(call, subject_of(call, crate), query_for(call, crate));
    const CrateStock *copy = lw_query(call, LW_NOBODY, query_for(call, ""));
    if (copy == NULL)
        return NULL;
    struct lw_request *requests = NULL;
    size_t count = 0;
    for (size_t i = 0; i < copy->n_rewards; i++) {
        const char *id = copy->rewards[i]->crate;
        if (i == 0 || !lw_text_equal(id, copy->rewards[i - 1]->crate))
            LW_APPEND(
                call->arena, requests, count,
                {.subject = subject_of(call, id), .body = query_for(call, id), .fresh_id = true});
    }
    if (!lw_ask_all(call, requests, count) || !lw_all_applied(call, requests, count))
        return NULL;
    CrateStock *all = LW_NEW(call->arena, CrateStock);
    for (size_t i = 0; i < count; i++) {
        const CrateStock *one = requests[i].result;
        for (size_t j = 0; j < one->n_rewards; j++)
            LW_APPEND(call->arena, all->rewards, all->n_rewards, one->rewards[j]);
    }
    return all;
}

bool lw_crate_restock(struct lw_call *call, struct lw_restock restock, struct lw_restocked *result)
{
    RestockReward *body = LW_NEW(call->arena, RestockReward);
    body->crate = LW_BORROW(restock.crate);
    body->reward = LW_BORROW(restock.reward);
    body->amount = restock.amount;
    struct lw_request request = {.subject = subject_of(call, restock.crate), .body = body};
    if (!lw_ask(call, &request))
        return false;
    const CrateStock *after = request.result;
    *result = (struct lw_restocked){after->rewards[0], request.header->repeated};
    return true;
}

bool lw_crate_pause(struct lw_call *call, const char *crate, bool paused)
{
    PauseCrate *pause = LW_NEW(call->arena, PauseCrate);
    ResumeCrate *resume = LW_NEW(call->arena, ResumeCrate);
    pause->crate = resume->crate = LW_BORROW(crate);
    pause->reason = resume->reason = lw_call_reason(call);
    return lw_tell_partitions(call, paused ? &pause->base : &resume->base);
}

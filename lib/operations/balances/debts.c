/* Lists and forgives debts, at every worker that has a currency. */
#include "operations/balances/debts.h"

#include "operations/player.h"

static void add_debts(struct lw_arena *arena, DebtPage *all, const DebtPage *page)
{
    for (size_t i = 0; i < page->n_debts; i++)
        LW_APPEND(arena, all->debts, all->n_debts, page->debts[i]);
    all->partial |= page->partial;
}

static bool list_at(struct lw_call *call, const char *worker, const char *player, DebtPage *all)
{
    ListDebts *query = LW_NEW(call->arena, ListDebts);
    query->everyone = player == NULL;
    struct lw_request request = {worker, player != NULL ? player : "debts", .body = query,
                                 .fresh_id = true};
    do {
        if (!lw_ask_all(call, &request, 1) || !lw_all_applied(call, &request, 1))
            return false;
        add_debts(call->arena, all, request.result);
        query->after = ((const DebtPage *)request.result)->next;
    } while (query->after[0] != '\0');
    return true;
}

const DebtPage *lw_debts_list(struct lw_call *call, const char *player)
{
    struct lw_names workers;
    if ((player != NULL && !lw_player_find(call, player, &player)) ||
        !lw_workers_present(call, &workers))
        return NULL;
    DebtPage *all = LW_NEW(call->arena, DebtPage);
    for (size_t i = 0; i < workers.count; i++)
        if (lw_worker_has_currency(lw_session_worker(call->session, workers.items[i])) &&
            !list_at(call, workers.items[i], player, all))
            return NULL;
    return all;
}

bool lw_debts_forgive(struct lw_call *call, struct lw_forgive_request request,
                      struct lw_forgiven *forgiven)
{
    *forgiven = (struct lw_forgiven){.debts = *LW_NEW(call->arena, DebtPage)};
    ForgiveDebt *forgive = LW_NEW(call->arena, ForgiveDebt);
    forgive->reason = lw_call_reason(call);
    forgive->amount = request.amount;
    const struct lw_worker *owner = NULL;
    struct lw_names workers = {0};
    const char *player;
    if (!(request.balance != NULL
              ? lw_ledger_part_parse(call, request.balance, &forgive->part, &owner)
              : lw_workers_present(call, &workers)) ||
        !lw_player_find(call, request.player, &player))
        return false;
    if (owner != NULL)
        LW_APPEND(call->arena, workers.items, workers.count, owner->contract->name);
    for (size_t i = 0; i < workers.count; i++) {
        if (!lw_worker_has_currency(lw_session_worker(call->session, workers.items[i])))
            continue;
        forgiven->last = (struct lw_request){workers.items[i], player, .body = forgive,
                                             .request_id = lw_call_request_id(call)};
        if (!lw_ask(call, &forgiven->last))
            return false;
        add_debts(call->arena, &forgiven->debts, forgiven->last.result);
    }
    return forgiven->debts.n_debts > 0 ||
           lw_fail(call, LW_FAIL_NOT_FOUND, "%s has no such debt.", request.player);
}

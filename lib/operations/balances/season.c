/* Starts a season at every worker that has a ledger to reset, and lists past ones. */
#include "operations/balances/season.h"

#include "decision/policy.h"
#include "game/contracts.h"
#include "operations/realms/policy.h"
#include "operations/state/scan.h"

/* One StartSeason for each worker that has a ledger to reset. */
struct plan {
    const char *name;
    struct lw_request *requests;
    size_t count;
};

static StartSeason *command_for(struct lw_call *call, struct plan *plan, const char *worker)
{
    for (size_t i = 0; i < plan->count; i++)
        if (lw_text_equal(plan->requests[i].worker, worker))
            return (StartSeason *)plan->requests[i].body;
    StartSeason *start = LW_NEW(call->arena, StartSeason);
    start->name = LW_BORROW(plan->name);
    start->reason = lw_call_reason(call);
    LW_APPEND(call->arena, plan->requests, plan->count,
              {.worker = worker, .subject = LW_FIRST_PARTITION, .body = start});
    return start;
}

static void add_reset(struct lw_call *call, struct plan *plan, const struct lw_worker *worker,
                      LedgerPart *part)
{
    StartSeason *start = command_for(call, plan, worker->contract->name);
    LW_APPEND(call->arena, start->resets, start->n_resets, part);
}

/* Adds each ledger that realms.yml lists under the name. Returns false if there is none. */
static bool add_separable(struct lw_call *call, struct plan *plan, const char *name)
{
    const struct lw_worker *worker;
    if (lw_separable_find(call->session, name, &worker) == NULL)
        return false;
    for (size_t i = 0; i < worker->ledger_count; i++) {
        if (!lw_text_equal_any_case(lw_ledger_separable(&worker->ledgers[i]), name))
            continue;
        LedgerPart *part = LW_NEW(call->arena, LedgerPart);
        part->ledger = LW_BORROW(worker->ledgers[i].name);
        add_reset(call, plan, worker, part);
    }
    return true;
}

static bool add_all_of_realm(struct lw_call *call, struct plan *plan)
{
    struct lw_realm_policy policy;
    if (call->realm == NULL)
        return lw_fail(call, LW_FAIL_BAD_INPUT,
                       "Say what to reset: --reset LEDGER, or --realm REALM.");
    if (!lw_realm_policy_read(call, &policy) ||
        !lw_realm_policy_require(call, &policy, call->realm))
        return false;
    for (size_t i = 0; i < policy.ledger_count; i++)
        if (policy.ledgers[i].separate)
            add_separable(call, plan, policy.ledgers[i].name);
    return plan->count > 0 ||
           lw_fail(call, LW_FAIL_REFUSED,
                   "All realms share every ledger, so '%s' has nothing of its own to reset.",
                   call->realm);
}

static size_t payees_of(const struct lw_call *call, const char *name)
{
    const struct lw_worker *worker = lw_session_worker(call->session, name);
    size_t count = 0;
    while (worker->sends_to != NULL && worker->sends_to[count] != NULL)
        count++;
    return count;
}

/* Those that pay others reset first, so that no old key wins a prize for the new season. */
static struct plan with_payers_first(const struct lw_call *call, const struct plan *plan)
{
    struct plan sorted = {.name = plan->name};
    for (size_t payees = LW_CONTRACT_COUNT + 1; payees > 0; payees--)
        for (size_t i = 0; i < plan->count; i++)
            if (payees_of(call, plan->requests[i].worker) == payees - 1)
                LW_APPEND(call->arena, sorted.requests, sorted.count, plan->requests[i]);
    return sorted;
}

static bool make_plan(struct lw_call *call, struct lw_names resets, struct plan *plan)
{
    for (size_t i = 0; i < resets.count; i++) {
        LedgerPart *part;
        const struct lw_worker *worker;
        if (add_separable(call, plan, resets.items[i]))
            continue;
        if (!lw_ledger_part_parse(call, resets.items[i], &part, &worker))
            return false;
        add_reset(call, plan, worker, part);
    }
    return resets.count > 0 || add_all_of_realm(call, plan);
}

static bool send_plan(struct lw_call *call, const struct plan *plan, bool dry_run)
{
    for (size_t i = 0; i < plan->count; i++) {
        ((StartSeason *)plan->requests[i].body)->dry_run = dry_run;
        if (!lw_apply(call, &plan->requests[i]))
            return false;
    }
    return true;
}

static const Season *season_named(const PartitionState *state, const char *name, const char *realm)
{
    for (size_t i = 0; i < state->n_seasons; i++)
        if (lw_text_equal(state->seasons[i]->name, name) &&
            lw_text_equal_any_case(state->seasons[i]->realm, realm != NULL ? realm : ""))
            return state->seasons[i];
    return NULL;
}

void lw_season_count(struct lw_season_loss *losses, size_t count, const char *ledger,
                     const char *id, int64_t amount)
{
    for (struct lw_season_loss *loss = losses; loss < losses + count; loss++) {
        if (amount == 0 || !lw_text_equal(loss->part->ledger, ledger) ||
            (loss->part->id[0] != '\0' && !lw_text_equal(loss->part->id, id)))
            continue;
        loss->balances++;
        loss->amount += amount;
    }
}

static bool add_losses(void *context, const struct scan_row *row)
{
    const struct lw_season_at_worker *at = context;
    const Head *head = scan_head(row);
    for (size_t i = 0; head != NULL && i < head->n_balances; i++) {
        const Balance *balance = head->balances[i];
        if (!lw_season_resets(at->season, balance->ledger, balance->id, balance->realm))
            continue;
        lw_season_count(at->losses, at->loss_count, balance->ledger, balance->id, balance->amount);
    }
    return true;
}

/* The answer has the season as its worker spells it, with no start time unless it had begun. */
static bool conclude(struct lw_call *call, const struct lw_request *request,
                     struct lw_season_at_worker *at)
{
    const StartSeason *start = request->body;
    *at = (struct lw_season_at_worker){
        request->worker, .season = season_named(request->result, start->name, call->realm)};
    if (at->season == NULL)
        return lw_fail(call, LW_FAIL_REFUSED, "The %s worker did not answer with the season.",
                       at->worker);
    if (!call->dry_run)
        return lw_await_sweep(call, at->worker, &at->swept);
    if (at->season->started_at_ms != 0)
        return true;
    for (size_t i = 0; i < at->season->n_resets; i++)
        LW_APPEND(call->arena, at->losses, at->loss_count, {.part = at->season->resets[i]});
    return scan_rows(call, &(struct scan){at->worker, NULL, scan_wants_heads, add_losses, at});
}

bool lw_season_start(struct lw_call *call, const char *name, struct lw_names resets,
                     struct lw_seasons *started)
{
    *started = (struct lw_seasons){0};
    struct plan plan = {.name = name};
    /* Every worker must agree before any begins. */
    if (!make_plan(call, resets, &plan) || !send_plan(call, &plan, true))
        return false;
    plan = with_payers_first(call, &plan);
    if (!call->dry_run && !send_plan(call, &plan, false))
        return false;
    for (size_t i = 0; i < plan.count; i++) {
        struct lw_season_at_worker at;
        if (!conclude(call, &plan.requests[i], &at))
            return false;
        LW_APPEND(call->arena, started->items, started->count, at);
    }
    return true;
}

bool lw_seasons_list(struct lw_call *call, struct lw_seasons *seasons)
{
    *seasons = (struct lw_seasons){0};
    struct lw_names workers, first = {(const char *[]){LW_FIRST_PARTITION}, 1};
    if (!lw_workers_present(call, &workers))
        return false;
    for (size_t i = 0; i < workers.count; i++) {
        if (lw_session_worker(call->session, workers.items[i])->ledger_count == 0)
            continue;
        const PartitionState **states =
            lw_partition_states(call, call->arena, workers.items[i], first);
        if (states == NULL)
            return false;
        for (size_t j = 0; j < states[0]->n_seasons; j++)
            LW_APPEND(call->arena, seasons->items, seasons->count,
                      {workers.items[i], .season = states[0]->seasons[j]});
    }
    return true;
}

/* Starts a season at every worker that has a ledger to reset, and lists past ones. */
#include "operations/balances/season.h"

#include "base/clock.h"
#include "base/words.h"
#include "operations/state/scan.h"

enum {
    POLL_MS = 100
};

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

static bool make_plan(struct lw_call *call, struct lw_names resets, struct plan *plan)
{
    for (size_t i = 0; i < resets.count; i++) {
        LedgerPart *part;
        const struct lw_worker *worker;
        if (!lw_ledger_part_parse(call, resets.items[i], &part, &worker))
            return false;
        StartSeason *start = command_for(call, plan, worker->contract->name);
        LW_APPEND(call->arena, start->resets, start->n_resets, part);
    }
    return true;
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

static const Season *season_named(const PartitionState *state, const char *name)
{
    for (size_t i = 0; i < state->n_seasons; i++)
        if (lw_text_equal(state->seasons[i]->name, name))
            return state->seasons[i];
    return NULL;
}

bool lw_season_await_sweep(struct lw_call *call, const char *worker, const char *name,
                           uint64_t *swept)
{
    struct lw_names subjects;
    if (!lw_partition_subjects(call, worker, &subjects))
        return false;
    struct lw_arena arena = {0};
    const PartitionState **answers;
    while ((answers = lw_partition_states(call, &arena, worker, subjects)) != NULL) {
        size_t done = 0;
        *swept = 0;
        for (size_t i = 0; i < subjects.count; i++) {
            const PartitionState *state = answers[i];
            bool begun = season_named(state, name) != NULL;
            done += begun && !state->sweeping;
            *swept += begun ? state->swept : 0;
        }
        if (done == subjects.count)
            break;
        if (lw_progress_due(call))
            lw_progress(call, "%s: %zu of %zu partitions are swept, with %s so far.", worker, done,
                        subjects.count, words_count(&arena, *swept, "player"));
        lw_arena_reset(&arena);
        lw_clock_sleep_ms(POLL_MS);
    }
    lw_arena_deinit(&arena);
    return answers != NULL;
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
        lw_season_count(at->losses, at->loss_count, balance->ledger, balance->id, balance->amount);
    }
    return true;
}

/* The answer has the season as its worker spells it, with no start time unless it had begun. */
static bool conclude(struct lw_call *call, const struct lw_request *request,
                     struct lw_season_at_worker *at)
{
    const StartSeason *start = request->body;
    *at = (struct lw_season_at_worker){request->worker,
                                       .season = season_named(request->result, start->name)};
    if (at->season == NULL)
        return lw_fail(call, LW_FAIL_REFUSED, "The %s worker did not answer with the season.",
                       at->worker);
    if (!call->dry_run)
        return lw_season_await_sweep(call, at->worker, start->name, &at->swept);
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
    if (!make_plan(call, resets, &plan) || !send_plan(call, &plan, true) ||
        (!call->dry_run && !send_plan(call, &plan, false)))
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

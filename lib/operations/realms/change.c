/* Sends a realm change to the workers that it concerns, or works out what it would move. */
#include "operations/realms/change.h"

#include "decision/policy.h"
#include "operations/mailbox/deliveries.h"
#include "operations/realms/boosters.h"
#include "operations/realms/policy.h"
#include "operations/state/scan.h"
#include "operations/workers.h"

struct preview {
    struct lw_arena *arena;
    const RealmChange *change;
    struct lw_realms_changed *result;
};

static void count_move(const struct preview *preview, const Balance *balance, bool is_debt,
                       const char *to)
{
    struct lw_realms_changed *result = preview->result;
    size_t at = 0;
    for (; at < result->move_count; at++) {
        const struct lw_realm_move *move = &result->moves[at];
        if (move->of_debts == is_debt && lw_text_equal(move->ledger, balance->ledger) &&
            lw_text_equal(move->from, balance->realm) && lw_text_equal(move->to, to))
            break;
    }
    if (at == result->move_count)
        LW_APPEND(preview->arena, result->moves, result->move_count,
                  {lw_text_copy(preview->arena, balance->ledger), is_debt,
                   lw_text_copy(preview->arena, balance->realm), .to = to});
    result->moves[at].count++;
    result->moves[at].amount += balance->amount;
}

static void count_moves(const struct preview *preview, const struct lw_worker *worker,
                        Balance *const *balances, size_t count, bool are_debts)
{
    const RealmChange *change = preview->change;
    for (size_t i = 0; i < count; i++) {
        const struct lw_ledger *ledger = lw_worker_ledger(worker, balances[i]->ledger);
        const char *target = ledger != NULL ? lw_change_target(change, lw_ledger_separable(ledger),
                                                               balances[i]->realm)
                                            : NULL;
        for (size_t at = 0; target != NULL && at < (change->copy ? change->n_realms : 1); at++)
            count_move(preview, balances[i], are_debts, change->copy ? change->realms[at] : target);
    }
}

static bool visit_head(void *context, const struct scan_row *row)
{
    const Head *head = scan_head(row);
    if (head != NULL) {
        count_moves(context, row->worker, head->balances, head->n_balances, false);
        count_moves(context, row->worker, head->debts, head->n_debts, true);
    }
    return true;
}

/* Also respells the ledger: "skill" and "Skills" both mean "skills". */
static bool choose_workers(struct lw_call *call, RealmChange *change, struct lw_names *workers)
{
    *workers = (struct lw_names){0};
    struct lw_realm_policy policy;
    if (change->kind == REALM_CHANGE_KIND_RETIRE) {
        if (!lw_realm_policy_read(call, &policy))
            return false;
        for (size_t i = 0; i < policy.ledger_count; i++)
            if (workers->count == 0 ||
                workers->items[workers->count - 1] != policy.ledgers[i].worker)
                LW_APPEND(call->arena, workers->items, workers->count, policy.ledgers[i].worker);
        return lw_realms_find(policy.realms, change->retired) != NULL ||
               lw_fail_unknown_realm(
                   call, lw_realms_unknown(call->arena, policy.realms, change->retired));
    }
    const struct lw_worker *worker;
    const struct lw_ledger *ledger = lw_ledger_find(call->session, change->ledger, &worker);
    if (ledger == NULL)
        ledger = lw_separable_find(call->session, change->ledger, &worker);
    if (ledger == NULL ||
        lw_realms_find((struct lw_texts){(char **)lw_separable, LW_COUNT(lw_separable)},
                       lw_ledger_separable(ledger)) == NULL)
        return lw_fail(
            call, LW_FAIL_BAD_INPUT, "Realms cannot keep '%s' separate%s They can: %s.",
            change->ledger,
            lw_suggest_among(call->arena, change->ledger, lw_separable, LW_COUNT(lw_separable)),
            lw_text_join(call->arena, lw_separable, LW_COUNT(lw_separable), ", "));
    change->ledger = LW_BORROW(lw_ledger_separable(ledger));
    LW_APPEND(call->arena, workers->items, workers->count, worker->contract->name);
    return true;
}

/* Sets *stored to the change as the worker spells it, or to NULL if it is in force already. */
static bool send_change(struct lw_call *call, const char *worker, RealmChange *change, bool dry_run,
                        const RealmChange **stored)
{
    ChangeRealms *command = LW_NEW(call->arena, ChangeRealms);
    command->change = change;
    command->reason = lw_call_reason(call);
    command->dry_run = dry_run;
    struct lw_request request = {worker, LW_FIRST_PARTITION, command, .realm = ""};
    if (!lw_apply(call, &request))
        return false;
    const PartitionState *state = request.result;
    const RealmChange *last =
        state->n_realm_changes > 0 ? state->realm_changes[state->n_realm_changes - 1] : NULL;
    *stored = last != NULL && last->at_ms == 0 ? last : NULL;
    return true;
}

/* What belongs to a retired realm besides its balances. */
static bool move_the_rest(struct lw_call *call, const RealmChange *change,
                          struct lw_realms_changed *result)
{
    struct lw_move_request request = {.which.realm = change->retired, .to_realm = change->into};
    struct lw_names moved = {0};
    bool ok = lw_realm_move_boosters(call, change, &result->boosters) &&
              lw_pending_move(call, request, &moved);
    result->deliveries = moved.count;
    return ok;
}

/* The stored policy has no record of a realm that kept nothing separate, or that is retired. */
static bool retire_unknown(struct lw_call *call, const RealmChange *change,
                           struct lw_realms_changed *result)
{
    struct lw_failure unknown = call->failure;
    if (unknown.refusal == NULL || !lw_text_equal(unknown.refusal->code, "UNKNOWN_REALM") ||
        change->retired[0] == '\0' || change->into[0] == '\0' ||
        !move_the_rest(call, change, result))
        return false;
    bool had_any = result->boosters + result->deliveries > 0;
    call->failure = had_any ? (struct lw_failure){0} : unknown;
    return had_any;
}

bool lw_realms_change(struct lw_call *call, RealmChange *change, struct lw_realms_changed *result)
{
    *result = (struct lw_realms_changed){.in_force_before = true};
    struct lw_names workers;
    bool retires = change->kind == REALM_CHANGE_KIND_RETIRE;
    if (!choose_workers(call, change, &workers))
        return retires && retire_unknown(call, change, result);
    result->workers = workers;
    /* Every worker must agree before any begins. */
    for (size_t i = 0; i < workers.count; i++) {
        struct preview preview = {call->arena, .result = result};
        if (!send_change(call, workers.items[i], change, true, &preview.change))
            return false;
        result->in_force_before &= preview.change == NULL;
        struct scan scan = {workers.items[i], NULL, scan_wants_heads, visit_head, &preview};
        if (call->dry_run && preview.change != NULL && !scan_rows(call, &scan))
            return false;
    }
    for (size_t i = 0; !call->dry_run && i < workers.count; i++) {
        const RealmChange *stored;
        uint64_t swept;
        if (!send_change(call, workers.items[i], change, false, &stored) ||
            !lw_await_sweep(call, workers.items[i], &swept))
            return false;
        result->players += stored != NULL ? swept : 0;
    }
    return !retires || move_the_rest(call, change, result);
}

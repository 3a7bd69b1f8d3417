/* What seasons, splits and merges do to balances. Nothing here needs a decision. */
#include "decision/policy.h"

#include "base/checked.h"
#include "decision/ledger.h"

const char *lw_ledger_separable(const struct lw_ledger *ledger)
{
    return ledger->separate_as != NULL ? ledger->separate_as : ledger->name;
}

const struct lw_ledger *lw_worker_separable(const struct lw_worker *worker, const char *separable)
{
    for (size_t i = 0; i < worker->ledger_count; i++)
        if (lw_text_equal(lw_ledger_separable(&worker->ledgers[i]), separable))
            return &worker->ledgers[i];
    return NULL;
}

const RealmChange *lw_policy_split(const PartitionState *state, size_t count, const char *separable)
{
    for (size_t i = count; i > 0; i--) {
        const RealmChange *change = state->realm_changes[i - 1];
        if (lw_text_equal(change->ledger, separable))
            return change->kind == REALM_CHANGE_KIND_SPLIT ? change : NULL;
    }
    return NULL;
}

const RealmChange *lw_policy_first_change(const PartitionState *state, const char *separable)
{
    for (size_t i = 0; state != NULL && i < state->n_realm_changes; i++)
        if (lw_text_equal(state->realm_changes[i]->ledger, separable))
            return state->realm_changes[i];
    return NULL;
}

const char *lw_change_target(const RealmChange *change, const char *separable, const char *realm)
{
    if (change->kind == REALM_CHANGE_KIND_RETIRE)
        return lw_text_equal(realm, change->retired) ? change->into : NULL;
    bool is_shared = realm[0] == '\0';
    if (!lw_text_equal(change->ledger, separable) ||
        is_shared != (change->kind == REALM_CHANGE_KIND_SPLIT))
        return NULL;
    return is_shared ? change->into : "";
}

/* Amounts add up, and of two levels the higher one stays. */
static void put(struct lw_arena *arena, struct lw_balances *list, const struct lw_ledger *ledger,
                const Balance *balance, const char *realm)
{
    for (size_t i = 0; i < list->count; i++) {
        Balance *there = list->items[i];
        if (lw_balance_is(there, balance->ledger, balance->id, realm)) {
            there->amount = ledger->of_levels ? LW_MAX(there->amount, balance->amount)
                                              : lw_saturating_add(there->amount, balance->amount);
            return;
        }
    }
    Balance *moved = lw_arena_copy(arena, balance, sizeof *balance);
    moved->realm = LW_BORROW(realm);
    LW_APPEND(arena, list->items, list->count, moved);
}

struct lw_balances lw_change_apply(struct lw_arena *arena, const struct lw_worker *worker,
                                   const RealmChange *change, struct lw_balances before)
{
    struct lw_balances after = {0};
    for (size_t i = 0; i < before.count; i++) {
        const Balance *balance = before.items[i];
        const struct lw_ledger *ledger = lw_worker_ledger(worker, balance->ledger);
        const char *target =
            ledger != NULL ? lw_change_target(change, lw_ledger_separable(ledger), balance->realm)
                           : NULL;
        if (ledger == NULL)
            LW_APPEND(arena, after.items, after.count, before.items[i]);
        else if (target == NULL || !change->copy)
            put(arena, &after, ledger, balance, target != NULL ? target : balance->realm);
        else
            for (size_t at = 0; at < change->n_realms; at++)
                put(arena, &after, ledger, balance, change->realms[at]);
    }
    return after;
}

bool lw_season_resets(const Season *season, const char *ledger, const char *id, const char *realm)
{
    if (season->realm[0] != '\0' && !lw_text_equal_any_case(season->realm, realm))
        return false;
    for (size_t i = 0; i < season->n_resets; i++) {
        const LedgerPart *part = season->resets[i];
        if (lw_text_equal(part->ledger, ledger) &&
            (part->id[0] == '\0' || lw_text_equal(part->id, id)))
            return true;
    }
    return false;
}

static void apply_seasons(const PartitionState *state, Head *head, size_t end)
{
    for (; head->seasons < end; head->seasons++) {
        size_t kept = 0;
        for (size_t i = 0; i < head->n_balances; i++) {
            Balance *balance = head->balances[i];
            if (!lw_season_resets(state->seasons[head->seasons], balance->ledger, balance->id,
                                  balance->realm))
                head->balances[kept++] = balance;
        }
        head->n_balances = kept;
    }
}

void lw_head_catch_up(struct lw_arena *arena, const struct lw_worker *worker,
                      const PartitionState *state, Head *head)
{
    for (; head->realm_changes < state->n_realm_changes; head->realm_changes++) {
        const RealmChange *change = state->realm_changes[head->realm_changes];
        apply_seasons(state, head, LW_MIN((size_t)change->after_seasons, state->n_seasons));
        struct lw_balances balances = lw_change_apply(
            arena, worker, change, (struct lw_balances){head->balances, head->n_balances});
        struct lw_balances debts = lw_change_apply(
            arena, worker, change, (struct lw_balances){head->debts, head->n_debts});
        head->balances = balances.items;
        head->n_balances = balances.count;
        head->debts = debts.items;
        head->n_debts = debts.count;
    }
    apply_seasons(state, head, state->n_seasons);
}

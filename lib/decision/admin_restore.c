/* Sets balances and debts to those of the cluster that this one was restored from. */
#include "decision/admin.h"

#define REASON "restore"

typedef lw_verdict setter(struct lw_decision *decision, const Balance *balance, int64_t amount,
                          const char *reason);

struct list {
    Balance *const *items;
    size_t count;
};

static bool has(struct list list, const Balance *wanted)
{
    for (size_t i = 0; i < list.count; i++)
        if (lw_balance_is(list.items[i], wanted->ledger, wanted->id, wanted->realm))
            return true;
    return false;
}

static lw_verdict replace(struct lw_decision *decision, struct list before, struct list after,
                          setter *set)
{
    if (after.count > LW_BALANCES_MAX)
        return REFUSAL_TOO_LARGE;
    for (size_t i = 0; i < before.count; i++)
        if (!has(after, before.items[i]))
            LW_TRY(set(decision, before.items[i], 0, REASON));
    for (size_t i = 0; i < after.count; i++) {
        const Balance *balance = after.items[i];
        const struct lw_ledger *ledger;
        LW_TRY(lw_admin_ledger(decision, balance->ledger, &ledger));
        if (balance->amount < 0)
            return REFUSAL_BAD_AMOUNT;
        decision->realm = balance->realm;
        const char *realm = lw_realm_resolve(decision->work, ledger, true);
        if (realm == NULL || !lw_text_equal(realm, balance->realm))
            return lw_refuse(
                decision, REFUSAL_BAD_FIELD,
                "The ledger '%s' has been split or merged since the backup. Do that here too.",
                ledger->name);
        LW_TRY(set(decision, balance, balance->amount, REASON));
    }
    return REFUSAL_NONE;
}

lw_verdict lw_admin_restore(struct lw_decision *decision)
{
    const RestoreBalances *restore = LW_COMMAND(decision, RestoreBalances);
    const Head *before = lw_message_clone(decision->arena, decision->work->head);
    LW_TRY(replace(decision, (struct list){before->balances, before->n_balances},
                   (struct list){restore->balances, restore->n_balances}, lw_ledger_set_at));
    LW_TRY(replace(decision, (struct list){before->debts, before->n_debts},
                   (struct list){restore->debts, restore->n_debts}, lw_ledger_set_debt_at));
    lw_admin_adjusted(decision);
    return REFUSAL_NONE;
}

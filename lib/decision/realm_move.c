/* Moves one subject's balances, debts and per-realm rows, as a split or a merge says. */
#include "decision/admin.h"

typedef lw_verdict setter(struct lw_decision *decision, const Balance *balance, int64_t amount,
                          const char *reason);

static bool is_listed(struct lw_balances list, const Balance *balance)
{
    for (size_t i = 0; i < list.count; i++)
        if (lw_balance_is(list.items[i], balance->ledger, balance->id, balance->realm))
            return true;
    return false;
}

static void move_balances(struct lw_decision *decision, const RealmChange *change,
                          Balance *const *balances, size_t count, setter *set)
{
    if (count == 0)
        return;
    const char *reason =
        change->kind == REALM_CHANGE_KIND_SPLIT ? LW_REASON_SPLIT : LW_REASON_MERGE;
    struct lw_balances before = {
        lw_arena_copy(decision->arena, (const void *)balances, count * sizeof(Balance *)), count};
    struct lw_balances after = lw_change_apply(decision->arena, decision->worker, change, before);
    for (size_t i = 0; i < before.count; i++)
        if (!is_listed(after, before.items[i]))
            LW_ASSERT(set(decision, before.items[i], 0, reason) == REFUSAL_NONE);
    for (size_t i = 0; i < after.count; i++)
        LW_ASSERT(set(decision, after.items[i], after.items[i]->amount, reason) == REFUSAL_NONE);
}

static void *unpack(struct lw_decision *decision, const struct lw_ledger *ledger,
                    struct lw_bytes value)
{
    void *message = lw_message_unpack(
        decision->arena, lw_worker_row_kind(decision->worker, ledger->rows)->type, value);
    LW_ASSERT(message != NULL);
    return message;
}

/* A row moves whole to a free place. A copy, or a row that meets another, goes through `merge`. */
static void put_row(struct lw_decision *decision, const struct lw_ledger *ledger, const char *name,
                    struct lw_bytes value, bool is_copy)
{
    struct lw_table *table = &decision->work->shard->table;
    const char *key = lw_table_key(decision->arena, decision->subject, name);
    const Row *there = lw_table_get(table, key);
    if (there != NULL || is_copy) {
        void *merged =
            unpack(decision, ledger,
                   there != NULL ? lw_message_bytes(there->value) : (struct lw_bytes){0});
        ledger->merge_rows(decision->arena, merged, unpack(decision, ledger, value));
        value = lw_message_pack(decision->arena, merged);
    }
    Row *row = lw_table_draft(table, key);
    row->value = lw_message_field(value);
    lw_table_put(table, key, row);
}

static void move_row(struct lw_decision *decision, const RealmChange *change,
                     const struct lw_ledger *ledger, const struct lw_entry *entry)
{
    struct lw_arena *arena = decision->arena;
    const char *suffix = strstr(entry->name, "/@");
    const char *separable = lw_ledger_separable(ledger);
    const char *target = lw_change_target(change, separable, suffix != NULL ? suffix + 2 : "");
    if (target == NULL)
        return;
    const char *name = suffix != NULL
                           ? lw_arena_copy(arena, entry->name, (size_t)(suffix - entry->name))
                           : entry->name;
    lw_table_put(&decision->work->shard->table, lw_table_key(arena, decision->subject, entry->name),
                 NULL);
    put_row(decision, ledger, lw_realm_row(arena, name, target), entry->value, false);
    for (size_t i = 0; change->copy && i < change->n_realms; i++)
        if (!lw_text_equal(change->realms[i], target))
            put_row(decision, ledger, lw_realm_row(arena, name, change->realms[i]), entry->value,
                    true);
}

static void move_rows(struct lw_decision *decision, const RealmChange *change,
                      const struct lw_ledger *ledger)
{
    for (const char *after = ""; after != NULL;) {
        struct lw_page page = lw_rows_list(decision, ledger->rows, after, LW_PAGE_MAX_ROWS);
        for (size_t i = 0; i < page.count; i++)
            if (lw_worker_row_kind(decision->worker, page.entries[i].name) ==
                lw_worker_row_kind(decision->worker, ledger->rows))
                move_row(decision, change, ledger, &page.entries[i]);
        after = page.next;
    }
}

void lw_realm_move(struct lw_work *work, const RealmChange *change)
{
    struct lw_decision *decision = &work->decision;
    const struct lw_worker *worker = decision->worker;
    move_balances(decision, change, work->head->balances, work->head->n_balances, lw_ledger_set_at);
    move_balances(decision, change, work->head->debts, work->head->n_debts, lw_ledger_set_debt_at);
    for (size_t i = 0; i < worker->ledger_count; i++)
        if (worker->ledgers[i].rows != NULL)
            move_rows(decision, change, &worker->ledgers[i]);
    if (!lw_work_did_something(work))
        return;
    /* `verify` checks the movements against this fact. */
    const struct lw_ledger *ledger = lw_worker_separable(worker, change->ledger);
    bool of_levels = (ledger != NULL ? ledger : &worker->ledgers[0])->of_levels;
    lw_audit_fact(decision, "rule", "%s", change->copy ? "copy" : of_levels ? "highest" : "add");
    decision->audit->actor = change->actor;
}

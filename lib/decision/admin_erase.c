/* Erasure of a subject, in bounded steps. */
#include <sodium.h>

#include "base/checked.h"
#include "decision/admin.h"
#include "decision/background.h"
#include "decision/boost.h"
#include "decision/receipt.h"

enum {
    MARK_BYTES = 16,
    STEP_ROWS = LW_BACKGROUND_DECISIONS_PER_BATCH,
};

/* A kind with a gauge is something open: a reservation, a challenge, a case. */
static lw_verdict require_nothing_open(struct lw_decision *decision)
{
    const struct lw_worker *worker = decision->worker;
    for (const struct lw_row_kind *kind = worker->row_kinds;
         kind != NULL && kind < worker->row_kinds + worker->row_kind_count; kind++) {
        if (kind->gauge == NULL)
            continue;
        const char *prefix = lw_table_key(decision->arena, kind->name, "");
        if (lw_row_get(decision, kind->name, kind->type) != NULL ||
            lw_rows_list(decision, prefix, "", 1).count > 0)
            return lw_refuse(decision, REFUSAL_IN_USE,
                             "This subject's %s is still open. Settle it first.", kind->name);
    }
    return REFUSAL_NONE;
}

/* Keyed with the subject, so that no two players' marks show that they shared an order. */
static const char *mark_of(struct lw_decision *decision, const char *row)
{
    uint8_t key[crypto_generichash_KEYBYTES], mark[MARK_BYTES];
    struct lw_bytes subject = lw_text_bytes(decision->subject), name = lw_text_bytes(row);
    crypto_generichash(key, sizeof key, subject.data, subject.size, NULL, 0);
    crypto_generichash(mark, sizeof mark, name.data, name.size, key, sizeof key);
    return lw_text_format(decision->arena, LW_ERASED_MARK_PREFIX "%s",
                          lw_text_hex(decision->arena, (struct lw_bytes){mark, sizeof mark}));
}

bool lw_was_erased(struct lw_decision *decision, const char *row)
{
    return decision->work->head->erased_at_ms != 0 &&
           LW_ROW(decision, ImportedBalances, mark_of(decision, row)) != NULL;
}

void lw_mark_erased(struct lw_decision *decision, const char *row)
{
    lw_row_put(decision, mark_of(decision, row), LW_NEW(decision->arena, ImportedBalances));
}

static void erase_row(struct lw_decision *decision, const char *key)
{
    const char *name = key + strlen(decision->work->head_slot->key);
    bool paid = lw_text_starts_with(name, LW_RECEIPT_PREFIX)
                    ? lw_receipt_forget(decision->work, key)
                    : lw_text_starts_with(name, "$import/");
    if (paid)
        lw_mark_erased(decision, name);
    lw_table_put(&decision->work->shard->table, key, NULL);
}

/* Adds the keys that come after that one, and stops at a mark. Returns whether it met one. */
static bool list_keys(struct lw_decision *decision, const char *after, const char **keys,
                      size_t *count)
{
    const char *head_key = decision->work->head_slot->key;
    struct lw_members found =
        lw_table_range(&decision->work->shard->table,
                       lw_range_of_rows(decision->arena, head_key, after, STEP_ROWS + 1 - *count));
    for (size_t i = 0; i < found.count; i++) {
        const char *key = lw_index_parse(decision->arena, found.items[i]).key;
        if (lw_text_starts_with(key + strlen(head_key), LW_ERASED_MARK_PREFIX))
            return true;
        keys[(*count)++] = key;
    }
    return false;
}

static void delete_rows(struct lw_decision *decision, SubjectErased *erased)
{
    const char *head_key = decision->work->head_slot->key;
    const char **keys = LW_ALLOC(decision->arena, const char *, STEP_ROWS + 1);
    size_t count = 0;
    if (list_keys(decision, head_key, keys, &count))
        list_keys(decision,
                  lw_text_format(decision->arena, "%s" LW_ERASED_MARK_PREFIX "g", head_key), keys,
                  &count);
    erased->more = count > STEP_ROWS;
    erased->rows = (uint32_t)LW_MIN(count, (size_t)STEP_ROWS);
    lw_table_load(&decision->work->shard->table, keys, erased->rows);
    for (size_t i = 0; i < erased->rows; i++)
        erase_row(decision, keys[i]);
}

static lw_verdict erase_orders(struct lw_decision *decision, const EraseSubject *erase)
{
    if (erase->n_only_orders > LW_PAGE_MAX_ROWS)
        return REFUSAL_TOO_LARGE;
    SubjectErased *erased = LW_REPLY(decision, SubjectErased);
    for (size_t i = 0; i < erase->n_only_orders; i++) {
        const char *key = lw_text_format(decision->arena, "%s" LW_RECEIPT_PREFIX "%s",
                                         decision->work->head_slot->key, erase->only_orders[i]);
        if (lw_table_get(&decision->work->shard->table, key) == NULL)
            continue;
        erase_row(decision, key);
        erased->rows++;
    }
    lw_audit_outcome(decision, "orders_erased");
    return REFUSAL_NONE;
}

lw_verdict lw_admin_erase(struct lw_decision *decision)
{
    const EraseSubject *erase = LW_COMMAND(decision, EraseSubject);
    Head *head = decision->work->head;
    SubjectErased *erased = LW_NEW(decision->arena, SubjectErased);
    /* A worker that has never heard of the subject does not start to. */
    LW_TRY(lw_admin_begin_change(decision, erase->reason, true,
                                 erase->dry_run || head->sequence == 0));
    if (erase->n_only_orders > 0)
        return erase_orders(decision, erase);
    bool more = false;
    if (decision->worker->erase != NULL)
        LW_TRY(decision->worker->erase(decision, &more));
    if (more) {
        LW_REPLY(decision, SubjectErased)->more = true;
        return REFUSAL_NONE;
    }
    LW_TRY(require_nothing_open(decision));

    erased->balances = (uint32_t)head->n_balances;
    while (head->n_balances > 0) {
        LW_TRY(lw_ledger_set_at(decision, head->balances[head->n_balances - 1], 0, "erase"));
    }
    erased->debts = (uint32_t)head->n_debts;
    while (head->n_debts > 0) {
        LW_TRY(lw_ledger_set_debt_at(decision, head->debts[head->n_debts - 1], 0, "erase"));
    }
    if (!lw_text_equal(decision->subject, LW_BOOSTERS_SUBJECT))
        head->n_boosters = 0;
    head->erased_at_ms = LW_MAX(head->erased_at_ms, decision->now_ms);
    delete_rows(decision, erased);
    lw_audit_outcome(decision, "erased");
    lw_reply(decision, erased);
    return REFUSAL_NONE;
}

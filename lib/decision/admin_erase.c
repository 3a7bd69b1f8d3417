/* Erasure of a subject, in bounded steps. */
#include "base/checked.h"
#include "decision/admin.h"
#include "decision/receipt.h"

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

/* With its receipt gone, a request must count as too old, even one from a clock that was ahead. */
static void forget_receipt(struct lw_decision *decision, const Row *row)
{
    const Receipt *receipt = LW_UNPACK(decision->arena, Receipt, lw_message_bytes(row->value));
    LW_ASSERT(receipt != NULL);
    Head *head = decision->work->head;
    head->erased_at_ms = LW_MAX(head->erased_at_ms, receipt->issued_at_ms);
}

static void delete_rows(struct lw_decision *decision, SubjectErased *erased)
{
    struct lw_table *table = &decision->work->shard->table;
    const char *head_key = decision->work->head_slot->key;
    struct lw_members found = lw_table_range(
        table, lw_range_of_rows(decision->arena, head_key, head_key, LW_PAGE_MAX_ROWS + 1));
    erased->more = found.count > LW_PAGE_MAX_ROWS;
    erased->rows = (uint32_t)LW_MIN(found.count, (size_t)LW_PAGE_MAX_ROWS);
    const char **keys = LW_ALLOC(decision->arena, const char *, erased->rows);
    for (size_t i = 0; i < erased->rows; i++)
        keys[i] = lw_index_parse(decision->arena, found.items[i]).key;
    lw_table_load(table, keys, erased->rows);
    for (size_t i = 0; i < erased->rows; i++) {
        if (lw_text_starts_with(keys[i] + strlen(head_key), LW_RECEIPT_PREFIX))
            forget_receipt(decision, lw_table_get(table, keys[i]));
        lw_table_put(table, keys[i], NULL);
    }
}

lw_verdict lw_admin_erase(struct lw_decision *decision)
{
    const EraseSubject *erase = LW_COMMAND(decision, EraseSubject);
    Head *head = decision->work->head;
    SubjectErased *erased = LW_NEW(decision->arena, SubjectErased);
    /* A worker that has never heard of the subject does not start to. */
    LW_TRY(lw_admin_begin_change(decision, erase->reason, true,
                                 erase->dry_run || head->sequence == 0));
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
        const Balance *last = head->balances[head->n_balances - 1];
        LW_TRY(lw_ledger_set(decision, last->ledger, last->id, 0, "erase"));
    }
    head->erased_at_ms = LW_MAX(head->erased_at_ms, decision->now_ms);
    delete_rows(decision, erased);
    lw_audit_outcome(decision, "erased");
    lw_reply(decision, erased);
    return REFUSAL_NONE;
}

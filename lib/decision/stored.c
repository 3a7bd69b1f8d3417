/*
 * These are the conditions that the engine asserts when it reads a row. Checking them during a
 * restore gives an error message instead of an abort.
 */
#include "decision/stored.h"

#include "decision/receipt.h"

static const char DAMAGED[] = "is damaged, or no worker wrote it";

static const char *balances_fault(const struct lw_worker *worker, Balance *const *balances,
                                  size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (lw_worker_ledger(worker, balances[i]->ledger) == NULL)
            return "has a ledger that this release does not know";
        if (balances[i]->amount <= 0)
            return DAMAGED;
    }
    return NULL;
}

static const char *head_fault(struct lw_arena *arena, const struct lw_worker *worker,
                              const Row *row)
{
    const Head *head = LW_UNPACK(arena, Head, lw_message_bytes(row->value));
    if (head == NULL || row->wake_at_ms != 0)
        return DAMAGED;
    const char *fault = balances_fault(worker, head->balances, head->n_balances);
    return fault != NULL ? fault : balances_fault(worker, head->debts, head->n_debts);
}

static bool is_sound(struct lw_arena *arena, const struct lw_worker *worker, const Receipt *receipt)
{
    if (receipt == NULL || receipt->fingerprint.len != LW_FINGERPRINT_BYTES)
        return false;
    const ResultEnvelope *result =
        lw_message_unpack(arena, worker->contract->result, lw_message_bytes(receipt->result));
    return result != NULL && result->header != NULL;
}

static const char *receipt_fault(struct lw_arena *arena, const struct lw_worker *worker,
                                 const Row *row)
{
    const Receipt *first = LW_UNPACK(arena, Receipt, lw_message_bytes(row->value));
    bool sound = is_sound(arena, worker, first);
    for (size_t i = 0; sound && i < first->n_further; i++)
        sound = is_sound(arena, worker, first->further[i]);
    return sound ? NULL : DAMAGED;
}

const char *lw_stored_fault(struct lw_arena *arena, const struct lw_worker *worker, const char *key,
                            const Row *row)
{
    size_t subject_bytes = strcspn(key, "/");
    const char *subject = lw_arena_copy(arena, key, subject_bytes);
    if (key[subject_bytes] == '\0' || !lw_text_is_utf8(lw_text_bytes(key)) ||
        (!lw_subject_is_well_formed(subject) &&
         lw_topic_named_partition(lw_text_bytes(subject)) < 0))
        return DAMAGED;
    if (row == NULL)
        return NULL;
    const char *name = key + subject_bytes + 1;
    if (name[0] == '\0')
        return head_fault(arena, worker, row);
    if (lw_text_starts_with(name, LW_RECEIPT_PREFIX))
        return receipt_fault(arena, worker, row);
    if (lw_text_starts_with(name, LW_DOUBT_PREFIX))
        return row->wake_at_ms == 0 ? receipt_fault(arena, worker, row) : DAMAGED;

    const struct lw_row_kind *kind = lw_worker_row_kind(worker, name);
    if (kind == NULL)
        return "is of a kind that this release does not know";
    bool sound = lw_message_unpack(arena, kind->type, lw_message_bytes(row->value)) != NULL &&
                 (row->wake_at_ms == 0 || kind->wake != NULL);
    return sound ? NULL : DAMAGED;
}

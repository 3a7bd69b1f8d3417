/* Balances, kept in the head row. */
#include "decision/ledger.h"

#include <inttypes.h>

#include "base/checked.h"
#include "decision/admin.h"

/* The balance's position, or the count if it is 0. */
static size_t find(const Head *head, const char *ledger, const char *id)
{
    size_t at = 0;
    while (at < head->n_balances && !(lw_text_equal(head->balances[at]->id, id) &&
                                      lw_text_equal(head->balances[at]->ledger, ledger)))
        at++;
    return at;
}

static int64_t amount_of(const Head *head, const char *ledger, const char *id)
{
    size_t at = find(head, ledger, id);
    return at < head->n_balances ? head->balances[at]->amount : 0;
}

int64_t lw_ledger_balance(struct lw_decision *decision, const char *ledger, const char *id)
{
    LW_ASSERT(lw_worker_ledger(decision->worker, ledger) != NULL);
    return amount_of(decision->work->head, ledger, id);
}

Balance *const *lw_ledger_balances(struct lw_decision *decision, size_t *count)
{
    *count = decision->work->head->n_balances;
    return decision->work->head->balances;
}

static lw_verdict refuse_negative(struct lw_decision *decision, int64_t amount)
{
    return amount >= 0 ? REFUSAL_NONE
                       : lw_refuse(decision, REFUSAL_BAD_AMOUNT,
                                   "The amount is %" PRId64 ", and cannot be negative.", amount);
}

lw_verdict lw_ledger_set(struct lw_decision *decision, const char *ledger, const char *id,
                         int64_t amount, const char *reason)
{
    LW_TRY(refuse_negative(decision, amount));
    int64_t before = lw_ledger_balance(decision, ledger, id);
    if (amount == before)
        return REFUSAL_NONE;

    Head *head = decision->work->head;
    size_t at = find(head, ledger, id);
    if (before == 0) {
        if (head->n_balances == LW_BALANCES_MAX || strlen(id) > LW_HEADER_TEXT_MAX_BYTES)
            return lw_refuse(decision, REFUSAL_OVERFLOW,
                             "A subject has at most %d balances, with ids of at most %d bytes.",
                             LW_BALANCES_MAX, LW_HEADER_TEXT_MAX_BYTES);
        Balance *added = LW_NEW(decision->arena, Balance);
        added->ledger = LW_BORROW(ledger);
        added->id = LW_BORROW(id);
        LW_APPEND_COPY(decision->arena, head->balances, head->n_balances, added);
    }
    head->balances[at]->amount = amount;
    if (amount == 0)
        memmove(&head->balances[at], &head->balances[at + 1],
                (--head->n_balances - at) * sizeof(Balance *));

    Movement *movement = LW_NEW(decision->arena, Movement);
    movement->ledger = LW_BORROW(ledger);
    movement->id = LW_BORROW(id);
    movement->delta = amount - before;
    movement->balance = amount;
    movement->reason = LW_BORROW(reason);
    LW_APPEND(decision->arena, decision->audit->movements, decision->audit->n_movements, movement);
    return REFUSAL_NONE;
}

lw_verdict lw_ledger_credit(struct lw_decision *decision, const char *ledger, const char *id,
                            int64_t amount, const char *reason)
{
    LW_TRY(refuse_negative(decision, amount));
    int64_t sum;
    if (!lw_checked_add(lw_ledger_balance(decision, ledger, id), amount, &sum))
        return REFUSAL_OVERFLOW;
    return lw_ledger_set(decision, ledger, id, sum, reason);
}

lw_verdict lw_ledger_debit(struct lw_decision *decision, const char *ledger, const char *id,
                           int64_t amount, const char *reason)
{
    LW_TRY(refuse_negative(decision, amount));
    int64_t balance = lw_ledger_balance(decision, ledger, id);
    if (balance < amount)
        return lw_refuse(decision, REFUSAL_NOT_ENOUGH,
                         "The balance is %" PRId64 ", and %" PRId64 " is needed.", balance, amount);
    return lw_ledger_set(decision, ledger, id, balance - amount, reason);
}

void lw_ledger_rank(struct lw_work *work, Row *head_row)
{
    const struct lw_worker *worker = work->decision.worker;
    head_row->scores = NULL;
    head_row->n_scores = 0;
    for (size_t i = 0; i < worker->ledger_count; i++) {
        const struct lw_ledger *ledger = &worker->ledgers[i];
        int64_t amount = ledger->ranked ? amount_of(work->head, ledger->name, "") : 0;
        if (amount == 0)
            continue;
        RowScore *score = LW_NEW(work->decision.arena, RowScore);
        score->index = LW_BORROW(lw_season_index(work, ledger->name));
        score->score = amount;
        LW_APPEND(work->decision.arena, head_row->scores, head_row->n_scores, score);
    }
}

struct lw_page lw_ledger_top(struct lw_decision *decision, const char *ledger, const char *after,
                             size_t limit)
{
    return lw_index_read(decision, lw_season_index(decision->work, ledger), LW_ALL_PARTITIONS,
                         after, limit);
}

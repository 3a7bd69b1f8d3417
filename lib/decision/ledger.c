/* Balances, kept in the head row. */
#include "decision/ledger.h"

#include <inttypes.h>

#include "base/checked.h"
#include "decision/admin.h"

/* The balance's position, or the count if it is 0. */
static size_t find(Balance *const *list, size_t count, const char *ledger, const char *id)
{
    size_t at = 0;
    while (at < count &&
           !(lw_text_equal(list[at]->id, id) && lw_text_equal(list[at]->ledger, ledger)))
        at++;
    return at;
}

static int64_t amount_in(Balance *const *list, size_t count, const char *ledger, const char *id)
{
    size_t at = find(list, count, ledger, id);
    return at < count ? list[at]->amount : 0;
}

static int64_t amount_of(const Head *head, const char *ledger, const char *id)
{
    return amount_in(head->balances, head->n_balances, ledger, id);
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

/* The balances or the debts of a head, and the list of the audit event that follows them. */
struct book {
    Balance ***entries;
    size_t *count;
    Movement ***movements;
    size_t *movement_count;
};

static lw_verdict enter(struct lw_decision *decision, struct book book, const char *ledger,
                        const char *id, int64_t amount, const char *reason)
{
    LW_ASSERT(lw_worker_ledger(decision->worker, ledger) != NULL);
    LW_TRY(refuse_negative(decision, amount));
    size_t at = find(*book.entries, *book.count, ledger, id);
    int64_t before = at < *book.count ? (*book.entries)[at]->amount : 0;
    if (amount == before)
        return REFUSAL_NONE;

    if (before == 0) {
        if (*book.count == LW_BALANCES_MAX || strlen(id) > LW_HEADER_TEXT_MAX_BYTES)
            return lw_refuse(decision, REFUSAL_OVERFLOW,
                             "A subject has at most %d balances, with ids of at most %d bytes.",
                             LW_BALANCES_MAX, LW_HEADER_TEXT_MAX_BYTES);
        Balance *added = LW_NEW(decision->arena, Balance);
        added->ledger = LW_BORROW(ledger);
        added->id = LW_BORROW(id);
        LW_APPEND_COPY(decision->arena, *book.entries, *book.count, added);
    }
    Balance **entries = *book.entries;
    entries[at]->amount = amount;
    if (amount == 0)
        memmove(&entries[at], &entries[at + 1], (--*book.count - at) * sizeof(Balance *));

    Movement *movement = LW_NEW(decision->arena, Movement);
    movement->ledger = LW_BORROW(ledger);
    movement->id = LW_BORROW(id);
    movement->delta = amount - before;
    movement->balance = amount;
    movement->reason = LW_BORROW(reason);
    LW_APPEND(decision->arena, *book.movements, *book.movement_count, movement);
    return REFUSAL_NONE;
}

lw_verdict lw_ledger_set(struct lw_decision *decision, const char *ledger, const char *id,
                         int64_t amount, const char *reason)
{
    Head *head = decision->work->head;
    AuditEvent *audit = decision->audit;
    struct book balances = {&head->balances, &head->n_balances, &audit->movements,
                            &audit->n_movements};
    return enter(decision, balances, ledger, id, amount, reason);
}

int64_t lw_ledger_debt(struct lw_decision *decision, const char *ledger, const char *id)
{
    const Head *head = decision->work->head;
    return amount_in(head->debts, head->n_debts, ledger, id);
}

lw_verdict lw_ledger_set_debt(struct lw_decision *decision, const char *ledger, const char *id,
                              int64_t amount, const char *reason)
{
    Head *head = decision->work->head;
    AuditEvent *audit = decision->audit;
    struct book debts = {&head->debts, &head->n_debts, &audit->debts, &audit->n_debts};
    return enter(decision, debts, ledger, id, amount, reason);
}

lw_verdict lw_ledger_credit(struct lw_decision *decision, const char *ledger, const char *id,
                            int64_t amount, const char *reason)
{
    LW_TRY(refuse_negative(decision, amount));
    int64_t sum;
    if (!lw_checked_add(lw_ledger_balance(decision, ledger, id), amount, &sum))
        return REFUSAL_OVERFLOW;
    LW_TRY(lw_ledger_set(decision, ledger, id, sum, reason));

    int64_t debt = lw_ledger_debt(decision, ledger, id), repaid = LW_MIN(debt, amount);
    if (repaid == 0)
        return REFUSAL_NONE;
    LW_TRY(lw_ledger_set(decision, ledger, id, sum - repaid, "debt"));
    return lw_ledger_set_debt(decision, ledger, id, debt - repaid, "repaid");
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

static void add_score(struct lw_arena *arena, Row *row, const char *index, int64_t score)
{
    RowScore *added = LW_NEW(arena, RowScore);
    added->index = LW_BORROW(index);
    added->score = score;
    LW_APPEND(arena, row->scores, row->n_scores, added);
}

void lw_ledger_rank(struct lw_work *work, Row *head_row)
{
    const struct lw_worker *worker = work->decision.worker;
    head_row->scores = NULL;
    head_row->n_scores = 0;
    for (size_t i = 0; i < worker->ledger_count; i++) {
        const struct lw_ledger *ledger = &worker->ledgers[i];
        int64_t amount = ledger->ranked ? amount_of(work->head, ledger->name, "") : 0;
        if (amount != 0)
            add_score(work->decision.arena, head_row, lw_season_index(work, ledger->name), amount);
    }
    /* One score for all, so that a repayment moves nobody between two pages of a listing. */
    if (work->head->n_debts > 0)
        add_score(work->decision.arena, head_row, LW_DEBTORS_INDEX, 0);
}

struct lw_page lw_ledger_top(struct lw_decision *decision, const char *ledger, const char *after,
                             size_t limit)
{
    return lw_index_read(decision, lw_season_index(decision->work, ledger), LW_ALL_PARTITIONS,
                         after, limit);
}

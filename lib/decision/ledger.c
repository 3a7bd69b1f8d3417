/* Balances, kept in the head row. */
#include "decision/ledger.h"

#include <inttypes.h>

#include "base/checked.h"
#include "decision/admin.h"

/* The balance's position, or the count if it is 0. */
static inline size_t find(Balance *const *list, size_t count, const Balance *which)
{
    size_t at = 0;
    while (at < count && !lw_balance_is(list[at], which->ledger, which->id, which->realm))
        at++;
    return at;
}

static int64_t amount_in(Balance *const *list, size_t count, const Balance *which)
{
    size_t at = find(list, count, which);
    return at < count ? list[at]->amount : 0;
}

/* Names the balance that the decision means. False if it has no realm for a separate ledger. */
static bool locate(struct lw_decision *decision, const char *ledger, const char *id, bool to_change,
                   Balance *which)
{
    const struct lw_ledger *known = lw_worker_ledger(decision->worker, ledger);
    LW_ASSERT(known != NULL);
    which->ledger = LW_BORROW(ledger);
    which->id = LW_BORROW(id);
    which->realm = LW_BORROW(decision->work->realm_changes > 0
                                 ? lw_realm_resolve(decision->work, known, to_change)
                                 : "");
    return which->realm != NULL;
}

int64_t lw_ledger_balance(struct lw_decision *decision, const char *ledger, const char *id)
{
    const Head *head = decision->work->head;
    Balance which;
    return locate(decision, ledger, id, false, &which)
               ? amount_in(head->balances, head->n_balances, &which)
               : 0;
}

Balance *const *lw_ledger_balances(struct lw_decision *decision, size_t *count)
{
    const Head *head = decision->work->head;
    Balance **visible = LW_ALLOC(decision->arena, Balance *, head->n_balances);
    *count = 0;
    for (size_t i = 0; i < head->n_balances; i++) {
        Balance which;
        if (locate(decision, head->balances[i]->ledger, "", false, &which) &&
            lw_text_equal(which.realm, head->balances[i]->realm))
            visible[(*count)++] = head->balances[i];
    }
    return visible;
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

static lw_verdict enter(struct lw_decision *decision, struct book book, const Balance *which,
                        int64_t amount, const char *reason)
{
    LW_TRY(refuse_negative(decision, amount));
    size_t at = find(*book.entries, *book.count, which);
    int64_t before = at < *book.count ? (*book.entries)[at]->amount : 0;
    if (amount == before)
        return REFUSAL_NONE;

    if (before == 0) {
        Balance *added = LW_NEW(decision->arena, Balance);
        added->ledger = which->ledger;
        added->id = which->id;
        added->realm = which->realm;
        LW_APPEND_COPY(decision->arena, *book.entries, *book.count, added);
    }
    Balance **entries = *book.entries;
    entries[at]->amount = amount;
    if (amount == 0)
        memmove(&entries[at], &entries[at + 1], (--*book.count - at) * sizeof(Balance *));

    Movement *movement = LW_NEW(decision->arena, Movement);
    movement->ledger = which->ledger;
    movement->id = which->id;
    movement->realm = which->realm;
    movement->delta = amount - before;
    movement->balance = amount;
    movement->reason = LW_BORROW(reason);
    LW_APPEND(decision->arena, *book.movements, *book.movement_count, movement);
    return REFUSAL_NONE;
}

lw_verdict lw_ledger_set_at(struct lw_decision *decision, const Balance *balance, int64_t amount,
                            const char *reason)
{
    Head *head = decision->work->head;
    AuditEvent *audit = decision->audit;
    struct book balances = {&head->balances, &head->n_balances, &audit->movements,
                            &audit->n_movements};
    return enter(decision, balances, balance, amount, reason);
}

lw_verdict lw_ledger_set_debt_at(struct lw_decision *decision, const Balance *balance,
                                 int64_t amount, const char *reason)
{
    Head *head = decision->work->head;
    AuditEvent *audit = decision->audit;
    struct book debts = {&head->debts, &head->n_debts, &audit->debts, &audit->n_debts};
    return enter(decision, debts, balance, amount, reason);
}

/* Refuses a new entry in a list that is full. A split may have taken the list past the limit. */
static lw_verdict require_room(struct lw_decision *decision, Balance *const *list, size_t count,
                               const Balance *which, int64_t amount)
{
    if (amount <= 0 ||
        (count < LW_BALANCES_MAX &&
         (which->id[0] == '\0' || strlen(which->id) <= LW_HEADER_TEXT_MAX_BYTES)) ||
        find(list, count, which) < count)
        return REFUSAL_NONE;
    return lw_refuse(decision, REFUSAL_OVERFLOW,
                     "A subject has at most %d balances, with ids of at most %d bytes.",
                     LW_BALANCES_MAX, LW_HEADER_TEXT_MAX_BYTES);
}

static lw_verdict set_balance(struct lw_decision *decision, const Balance *which, int64_t amount,
                              const char *reason)
{
    const Head *head = decision->work->head;
    LW_TRY(require_room(decision, head->balances, head->n_balances, which, amount));
    return lw_ledger_set_at(decision, which, amount, reason);
}

lw_verdict lw_ledger_set(struct lw_decision *decision, const char *ledger, const char *id,
                         int64_t amount, const char *reason)
{
    Balance which;
    if (!locate(decision, ledger, id, true, &which))
        return REFUSAL_NO_REALM;
    return set_balance(decision, &which, amount, reason);
}

int64_t lw_ledger_debt(struct lw_decision *decision, const char *ledger, const char *id)
{
    const Head *head = decision->work->head;
    Balance which;
    return locate(decision, ledger, id, false, &which)
               ? amount_in(head->debts, head->n_debts, &which)
               : 0;
}

lw_verdict lw_ledger_set_debt(struct lw_decision *decision, const char *ledger, const char *id,
                              int64_t amount, const char *reason)
{
    const Head *head = decision->work->head;
    Balance which;
    if (!locate(decision, ledger, id, true, &which))
        return REFUSAL_NO_REALM;
    LW_TRY(require_room(decision, head->debts, head->n_debts, &which, amount));
    return lw_ledger_set_debt_at(decision, &which, amount, reason);
}

lw_verdict lw_ledger_credit(struct lw_decision *decision, const char *ledger, const char *id,
                            int64_t amount, const char *reason)
{
    const Head *head = decision->work->head;
    Balance which;
    LW_TRY(refuse_negative(decision, amount));
    if (!locate(decision, ledger, id, true, &which))
        return REFUSAL_NO_REALM;
    int64_t before = amount_in(head->balances, head->n_balances, &which), sum;
    if (!lw_checked_add(before, amount, &sum))
        return REFUSAL_OVERFLOW;
    LW_TRY(set_balance(decision, &which, sum, reason));

    int64_t debt = amount_in(head->debts, head->n_debts, &which), repaid = LW_MIN(debt, amount);
    if (repaid > 0) {
        LW_TRY(lw_ledger_set_at(decision, &which, sum - repaid, "debt"));
        LW_TRY(lw_ledger_set_debt_at(decision, &which, debt - repaid, "repaid"));
    }
    const Season *season =
        decision->work->seasons > 0 ? lw_season_overtaking(decision->work, &which) : NULL;
    if (season == NULL)
        return REFUSAL_NONE;
    lw_audit_fact(decision, "season", "%s", season->name);
    return lw_ledger_set_at(decision, &which, before, LW_REASON_SEASON);
}

lw_verdict lw_ledger_debit(struct lw_decision *decision, const char *ledger, const char *id,
                           int64_t amount, const char *reason)
{
    const Head *head = decision->work->head;
    Balance which;
    LW_TRY(refuse_negative(decision, amount));
    if (!locate(decision, ledger, id, true, &which))
        return REFUSAL_NO_REALM;
    int64_t balance = amount_in(head->balances, head->n_balances, &which);
    if (balance < amount)
        return lw_refuse(decision, REFUSAL_NOT_ENOUGH,
                         "The balance is %" PRId64 ", and %" PRId64 " is needed.", balance, amount);
    return lw_ledger_set_at(decision, &which, balance - amount, reason);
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
    for (const struct lw_ledger *ledger = worker->ledgers;
         ledger != NULL && ledger < worker->ledgers + worker->ledger_count; ledger++) {
        for (size_t i = 0; ledger->ranked && i < work->head->n_balances; i++) {
            const Balance *balance = work->head->balances[i];
            if (balance->id[0] == '\0' && lw_balance_part_is(balance->ledger, ledger->name))
                add_score(work->decision.arena, head_row,
                          work->seasons + work->realm_changes > 0
                              ? lw_season_index(work, ledger->name, balance->realm)
                              : ledger->name,
                          balance->amount);
        }
    }
    /* One score for all, so that a repayment moves nobody between two pages of a listing. */
    if (work->head->n_debts > 0)
        add_score(work->decision.arena, head_row, LW_DEBTORS_INDEX, 0);
}

struct lw_page lw_ledger_top(struct lw_decision *decision, const char *ledger, const char *after,
                             size_t limit)
{
    const PartitionState *state = lw_partition_state(decision->work);
    Balance which;
    if (!locate(decision, ledger, "", false, &which))
        return (struct lw_page){0};
    struct lw_page page =
        lw_index_read(decision, lw_season_index(decision->work, ledger, which.realm),
                      LW_ALL_PARTITIONS, after, limit);
    /* A player enters the new leaderboard only when the sweep has moved their balance. */
    page.partial |= state->sweeping && lw_sweep_moves_realms(state);
    return page;
}

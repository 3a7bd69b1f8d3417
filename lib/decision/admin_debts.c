/* Listing and forgiving debts. A revocation records them, and lw_ledger_credit collects them. */
#include "base/checked.h"
#include "decision/admin.h"

enum {
    PAGE_MAX_DEBTORS = 100,
    CURSOR_MAX_BYTES = 4096,
};

static void add_debt(struct lw_arena *arena, DebtPage *page, const char *subject,
                     const Balance *owed, int64_t amount)
{
    Debt *debt = LW_NEW(arena, Debt);
    debt->subject = LW_BORROW(subject);
    debt->ledger = owed->ledger;
    debt->id = owed->id;
    debt->amount = amount;
    LW_APPEND(arena, page->debts, page->n_debts, debt);
}

static void add_debts(struct lw_arena *arena, DebtPage *page, const char *subject, const Head *head)
{
    for (size_t i = 0; head != NULL && i < head->n_debts; i++)
        add_debt(arena, page, subject, head->debts[i], head->debts[i]->amount);
}

lw_verdict lw_admin_list_debts(struct lw_decision *decision)
{
    struct lw_arena *arena = decision->arena;
    const ListDebts *list = LW_COMMAND(decision, ListDebts);
    if (strlen(list->after) > CURSOR_MAX_BYTES)
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "`after` is not the `next` of a page.");
    DebtPage *reply = LW_REPLY(decision, DebtPage);
    if (!list->everyone) {
        add_debts(arena, reply, decision->subject, decision->work->head);
        return REFUSAL_NONE;
    }
    struct lw_page page =
        lw_index_read(decision, LW_DEBTORS_INDEX, LW_ALL_PARTITIONS, list->after, PAGE_MAX_DEBTORS);
    for (size_t i = 0; i < page.count; i++)
        add_debts(arena, reply, page.entries[i].subject,
                  LW_UNPACK(arena, Head, page.entries[i].value));
    reply->next = LW_BORROW(page.next != NULL ? page.next : "");
    reply->partial = page.partial;
    return REFUSAL_NONE;
}

static bool is_in(const LedgerPart *part, const Balance *owed)
{
    return part == NULL || (lw_text_equal(part->ledger, owed->ledger) &&
                            (part->id[0] == '\0' || lw_text_equal_any_case(part->id, owed->id)));
}

lw_verdict lw_admin_forgive_debt(struct lw_decision *decision)
{
    const ForgiveDebt *forgive = LW_COMMAND(decision, ForgiveDebt);
    LW_TRY(lw_begin_change(decision, forgive->reason, false));
    if (forgive->amount < 0)
        return REFUSAL_BAD_AMOUNT;
    const Head *head = decision->work->head;
    DebtPage *reply = LW_NEW(decision->arena, DebtPage);
    for (size_t i = head->n_debts; i > 0; i--) {
        const Balance *owed = head->debts[i - 1];
        if (!is_in(forgive->part, owed))
            continue;
        int64_t amount = forgive->amount > 0 ? LW_MIN(forgive->amount, owed->amount) : owed->amount;
        add_debt(decision->arena, reply, decision->subject, owed, amount);
        LW_TRY(lw_ledger_set_debt(decision, owed->ledger, owed->id, owed->amount - amount,
                                  "forgiven"));
    }
    lw_reply(decision, reply);
    return REFUSAL_NONE;
}

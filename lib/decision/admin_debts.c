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
    debt->realm = owed->realm;
    debt->amount = amount;
    LW_APPEND(arena, page->debts, page->n_debts, debt);
}

/* A decision with no realm sees the debts of every realm. */
static bool is_visible(const struct lw_decision *decision, const Balance *owed)
{
    return decision->realm[0] == '\0' || owed->realm[0] == '\0' ||
           lw_text_equal_any_case(owed->realm, decision->realm);
}

static void add_debts(struct lw_decision *decision, DebtPage *page, const char *subject, Head *head)
{
    if (head == NULL)
        return;
    lw_head_catch_up(decision->arena, decision->worker, lw_partition_state(decision->work), head);
    for (size_t i = 0; i < head->n_debts; i++)
        if (is_visible(decision, head->debts[i]))
            add_debt(decision->arena, page, subject, head->debts[i], head->debts[i]->amount);
}

lw_verdict lw_admin_list_debts(struct lw_decision *decision)
{
    struct lw_arena *arena = decision->arena;
    const ListDebts *list = LW_COMMAND(decision, ListDebts);
    if (strlen(list->after) > CURSOR_MAX_BYTES)
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "`after` is not the `next` of a page.");
    DebtPage *reply = LW_REPLY(decision, DebtPage);
    if (!list->everyone) {
        add_debts(decision, reply, decision->subject,
                  lw_message_clone(arena, decision->work->head));
        return REFUSAL_NONE;
    }
    struct lw_page page =
        lw_index_read(decision, LW_DEBTORS_INDEX, LW_ALL_PARTITIONS, list->after, PAGE_MAX_DEBTORS);
    for (size_t i = 0; i < page.count; i++)
        add_debts(decision, reply, page.entries[i].subject,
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
        if (!is_in(forgive->part, owed) || !is_visible(decision, owed))
            continue;
        if (owed->realm[0] != '\0' && decision->realm[0] == '\0')
            return lw_refuse(decision, REFUSAL_NO_REALM,
                             "This debt is in the realm '%s'. Name the realm to forgive it.",
                             owed->realm);
        int64_t amount = forgive->amount > 0 ? LW_MIN(forgive->amount, owed->amount) : owed->amount;
        add_debt(decision->arena, reply, decision->subject, owed, amount);
        LW_TRY(lw_ledger_set_debt_at(decision, owed, owed->amount - amount, "forgiven"));
    }
    lw_reply(decision, reply);
    return REFUSAL_NONE;
}

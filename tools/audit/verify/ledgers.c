/*
 * Each balance and each debt is the one before it plus the movement, starts at 0, and is never
 * negative. Each realm has its own. What repays a debt comes out of its balance.
 */
#include "base/checked.h"
#include "tools/audit/verify/checks.h"

static bool is_of_kind(const Movement *movement, const struct balance_kind *kind)
{
    return lw_text_equal(kind->id, movement->id) && lw_text_equal(kind->ledger, movement->ledger) &&
           lw_text_equal(kind->realm, movement->realm);
}

static const struct balance_kind *kind_of(struct lw_verifier *verifier, const Movement *movement)
{
    struct lw_arena *arena = &verifier->arena;
    const char *key =
        lw_text_format(&verifier->scratch, "%zu %zu %s%s%s", strlen(movement->ledger),
                       strlen(movement->id), movement->ledger, movement->id, movement->realm);
    struct balance_kind *kind =
        VERIFIER_ENTRY(verifier, &verifier->balance_kinds, key, struct balance_kind);
    if (kind->ledger == NULL)
        *kind = (struct balance_kind){lw_text_copy(arena, movement->ledger),
                                      lw_text_copy(arena, movement->id),
                                      lw_text_copy(arena, movement->realm)};
    return kind;
}

static struct balance *balance_of(struct lw_verifier *verifier, const Movement *movement)
{
    struct balance **link = &verifier->subject->balances;
    while (*link != NULL && !is_of_kind(movement, (*link)->kind))
        link = &(*link)->next;
    if (*link == NULL) {
        *link = LW_ALLOC(&verifier->arena, struct balance, 1);
        (*link)->kind = kind_of(verifier, movement);
    }
    return *link;
}

static const char *name_of(struct lw_verifier *verifier, const Movement *movement)
{
    return lw_text_format(&verifier->scratch, "%s%s%s%s%s", movement->ledger,
                          movement->id[0] != '\0' ? "/" : "", movement->id,
                          movement->realm[0] != '\0' ? " in " : "", movement->realm);
}

static void check_movement(struct lw_verifier *verifier, const Movement *movement)
{
    struct balance *balance = balance_of(verifier, movement);
    bool known =
        history_is_whole(verifier->subject) || balance->sequence >= verifier->subject->known_from;
    int64_t before = 0;
    if (!lw_checked_sub(movement->balance, movement->delta, &before) || before < 0 ||
        movement->balance < 0)
        violate(verifier, "ledger",
                "A movement of %+" PRId64 " that leaves %s at %" PRId64
                " means a balance below zero or past the limit.",
                movement->delta, name_of(verifier, movement), movement->balance);
    else if (known && before != balance->amount)
        violate(verifier, "ledger",
                "%s was %" PRId64 ", so a movement of %+" PRId64 " cannot leave %" PRId64 ".",
                name_of(verifier, movement), balance->amount, movement->delta, movement->balance);
    balance->amount = movement->balance;
    balance->sequence = verifier->event->sequence;
}

static lw_sum sum_for(Movement *const *movements, size_t count, const Movement *debt,
                      const char *reason)
{
    lw_sum sum = 0;
    for (size_t i = 0; i < count; i++)
        if (movements[i]->delta < 0 && lw_text_equal(movements[i]->reason, reason) &&
            lw_text_equal(movements[i]->ledger, debt->ledger) &&
            lw_text_equal(movements[i]->id, debt->id) &&
            lw_text_equal(movements[i]->realm, debt->realm))
            sum += movements[i]->delta;
    return sum;
}

static void check_debt(struct lw_verifier *verifier, const Movement *debt)
{
    const AuditEvent *event = verifier->event;
    Movement owed = *debt;
    owed.ledger = lw_text_format(&verifier->scratch, "the debt in %s", debt->ledger);
    check_movement(verifier, &owed);

    bool explained;
    if (lw_text_equal(event->command, "realm_move"))
        explained = true; /* check_realms compares what left with what arrived. */
    else if (debt->delta > 0)
        explained = lw_text_equal(event->command, "revoke_grant") ||
                    lw_text_equal(event->command, "undo_change");
    else if (lw_text_equal(debt->reason, "repaid"))
        explained = sum_for(event->debts, event->n_debts, debt, "repaid") ==
                    sum_for(event->movements, event->n_movements, debt, "debt");
    else
        explained = lw_text_equal(event->command, "forgive_debt") ||
                    lw_text_equal(event->command, "erase_subject");
    if (!explained)
        violate(verifier, "ledger",
                "The debt in %s moves by %+" PRId64
                " with no revocation, repayment, forgiving or erasure to match.",
                debt->ledger, debt->delta);
}

void check_ledgers(struct lw_verifier *verifier)
{
    const AuditEvent *event = verifier->event;
    verifier->result.movements += event->n_movements;
    for (size_t i = 0; i < event->n_movements; i++)
        check_movement(verifier, event->movements[i]);
    for (size_t i = 0; i < event->n_debts; i++)
        check_debt(verifier, event->debts[i]);
    check_realms(verifier);
}

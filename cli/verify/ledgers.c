/* Each balance is the one before it plus the movement, starts at 0, and is never negative. */
#include "base/checked.h"
#include "cli/verify/checks.h"

static struct balance *balance_of(struct lw_verifier *verifier, const Movement *movement)
{
    struct subject *subject = verifier->subject;
    for (size_t i = 0; i < subject->balance_count; i++) {
        struct balance *balance = &subject->balances[i];
        if (lw_text_equal(balance->id, movement->id) &&
            lw_text_equal(balance->ledger, movement->ledger))
            return balance;
    }
    struct balance added = {.ledger = lw_text_copy(&verifier->arena, movement->ledger),
                            .id = lw_text_copy(&verifier->arena, movement->id)};
    LW_APPEND(&verifier->arena, subject->balances, subject->balance_count, added);
    return &subject->balances[subject->balance_count - 1];
}

static void check_movement(struct lw_verifier *verifier, const Movement *movement)
{
    struct balance *balance = balance_of(verifier, movement);
    const char *slash = movement->id[0] != '\0' ? "/" : "";
    bool known =
        history_is_whole(verifier->subject) || balance->sequence >= verifier->subject->known_from;
    int64_t before = 0;
    if (!lw_checked_sub(movement->balance, movement->delta, &before) || before < 0 ||
        movement->balance < 0)
        violate(verifier, "ledger",
                "A movement of %+" PRId64 " that leaves %s%s%s at %" PRId64
                " means a balance below zero or past the limit.",
                movement->delta, movement->ledger, slash, movement->id, movement->balance);
    else if (known && before != balance->amount)
        violate(verifier, "ledger",
                "%s%s%s was %" PRId64 ", so a movement of %+" PRId64 " cannot leave %" PRId64 ".",
                movement->ledger, slash, movement->id, balance->amount, movement->delta,
                movement->balance);
    balance->amount = movement->balance;
    balance->sequence = verifier->event->sequence;
}

void check_ledgers(struct lw_verifier *verifier)
{
    verifier->result.movements += verifier->event->n_movements;
    for (size_t i = 0; i < verifier->event->n_movements; i++)
        check_movement(verifier, verifier->event->movements[i]);
}

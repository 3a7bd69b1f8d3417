/*
 * Checks that value stays in its realm. A command changes only the balances of its own realm, a
 * subject never has both a shared and a per-realm balance in one ledger, and a split or a merge
 * credits what it debits.
 */
#include "base/checked.h"
#include "tools/audit/verify/checks.h"

/* These name their balances themselves, or use the realm of an earlier command. */
static bool may_cross_realms(const AuditEvent *event, const Movement *movement)
{
    static const char *const COMMANDS[] = {"realm_move",   "import_balances", "revoke_grant",
                                           "undo_change",  "erase_subject",   "reveal_opening",
                                           "end_challenge"};
    for (size_t i = 0; i < LW_COUNT(COMMANDS); i++)
        if (lw_text_equal(event->command, COMMANDS[i]))
            return true;
    return event->realm[0] == '\0' || movement->realm[0] == '\0';
}

static void check_own_realm(struct lw_verifier *verifier, const Movement *movement)
{
    const AuditEvent *event = verifier->event;
    if (may_cross_realms(event, movement) || lw_text_equal_any_case(movement->realm, event->realm))
        return;
    for (size_t i = 0; i < event->n_facts; i++)
        if (lw_text_equal(event->facts[i]->name, "retired_realm") &&
            lw_text_equal_any_case(event->facts[i]->value, event->realm))
            return;
    violate(verifier, "realm", "A command of the realm '%s' moves %s in the realm '%s'.",
            event->realm, movement->ledger, movement->realm);
}

static void check_one_kind(struct lw_verifier *verifier, const Movement *movement)
{
    const struct subject *subject = verifier->subject;
    for (const struct balance *other = subject->balances; movement->balance > 0 && other != NULL;
         other = other->next) {
        if ((other->kind->realm[0] == '\0') == (movement->realm[0] == '\0') || other->amount == 0 ||
            other->sequence < subject->known_from ||
            !lw_text_equal(other->kind->ledger, movement->ledger))
            continue;
        violate(verifier, "realm", "It holds %s both as a shared balance and in the realm '%s'.",
                movement->ledger,
                movement->realm[0] != '\0' ? movement->realm : other->kind->realm);
        return;
    }
}

static bool is_transfer(const Movement *movement)
{
    return lw_text_equal(movement->reason, "split") || lw_text_equal(movement->reason, "merge");
}

/* The transfers of one ledger and id within an event. */
struct transfer {
    lw_sum taken, given;
    int64_t most_taken;
    size_t receivers;
    int64_t lowest, highest; /* Of the receiving balances, afterwards. */
    bool is_first;           /* The movement that was asked about is the first of them. */
};

static struct transfer transfer_of(Movement *const *movements, size_t count, size_t at)
{
    struct transfer transfer = {.lowest = INT64_MAX, .is_first = true};
    for (size_t i = 0; i < count; i++) {
        const Movement *movement = movements[i];
        if (!is_transfer(movement) || !lw_text_equal(movement->id, movements[at]->id) ||
            !lw_text_equal(movement->ledger, movements[at]->ledger))
            continue;
        transfer.is_first &= i >= at;
        if (movement->delta < 0) {
            transfer.taken -= movement->delta;
            transfer.most_taken = LW_MAX(transfer.most_taken, -LW_MAX(movement->delta, -INT64_MAX));
            continue;
        }
        transfer.given += movement->delta;
        transfer.receivers++;
        transfer.lowest = LW_MIN(transfer.lowest, movement->balance);
        transfer.highest = LW_MAX(transfer.highest, movement->balance);
    }
    return transfer;
}

static bool follows_rule(struct transfer transfer, const char *rule)
{
    if (lw_text_equal(rule, "copy"))
        return transfer.receivers > 0 && transfer.lowest == transfer.taken &&
               transfer.highest == transfer.taken;
    /* A realm that has the highest level already does not move. */
    if (lw_text_equal(rule, "highest"))
        return transfer.receivers == 0 ||
               (transfer.receivers == 1 && transfer.highest == transfer.most_taken);
    /* A sum stops at the largest balance that can be stored. */
    return transfer.given == transfer.taken ||
           (transfer.given < transfer.taken && transfer.highest == INT64_MAX);
}

static void check_transfers(struct lw_verifier *verifier, Movement *const *movements, size_t count)
{
    const AuditEvent *event = verifier->event;
    const char *rule = "add";
    for (size_t i = 0; i < event->n_facts; i++)
        if (lw_text_equal(event->facts[i]->name, "rule"))
            rule = event->facts[i]->value;
    for (size_t i = 0; i < count; i++) {
        if (!is_transfer(movements[i])) {
            if (movements[i]->delta > 0)
                violate(verifier, "realm", "A split or a merge adds to %s for the reason '%s'.",
                        movements[i]->ledger, movements[i]->reason);
            continue;
        }
        struct transfer transfer = transfer_of(movements, count, i);
        if (transfer.is_first && !follows_rule(transfer, rule))
            violate(verifier, "realm",
                    "A split or a merge of %s does not give out what it takes, by its rule '%s'.",
                    movements[i]->ledger, rule);
    }
}

void check_realms(struct lw_verifier *verifier)
{
    const AuditEvent *event = verifier->event;
    for (size_t i = 0; i < event->n_movements; i++) {
        check_own_realm(verifier, event->movements[i]);
        check_one_kind(verifier, event->movements[i]);
    }
    if (!lw_text_equal(event->command, "realm_move"))
        return;
    check_transfers(verifier, event->movements, event->n_movements);
    check_transfers(verifier, event->debts, event->n_debts);
}

/* Imports and revocations. Each remembers in a row what it did, for ever. */
#include <inttypes.h>

#include "base/checked.h"
#include "decision/admin.h"

static const char *import_row(struct lw_arena *arena, const ImportBalances *import)
{
    return lw_table_key(arena, "$import", import->source);
}

void lw_admin_import_needs(struct lw_needs *needs)
{
    lw_row_want(needs, import_row(needs->arena, LW_COMMAND(needs, ImportBalances)));
}

static lw_verdict check_amount(struct lw_decision *decision, const Balance *balance)
{
    return balance->amount >= 0
               ? REFUSAL_NONE
               : lw_refuse(decision, REFUSAL_BAD_AMOUNT,
                           "The amount is %" PRId64 ", and cannot be negative.", balance->amount);
}

/* Starts the reply's next change, from the balance as it is. */
static lw_verdict add_change(struct lw_decision *decision, BalancesChanged *reply,
                             const char *ledger, const char *id, BalanceChange **change)
{
    *change = LW_NEW(decision->arena, BalanceChange);
    (*change)->ledger = LW_BORROW(ledger);
    (*change)->id = LW_BORROW(id);
    (*change)->balance = lw_ledger_balance(decision, ledger, id);
    LW_APPEND(decision->arena, reply->changes, reply->n_changes, *change);
    return reply->n_changes <= LW_BALANCES_MAX ? REFUSAL_NONE : REFUSAL_TOO_LARGE;
}

/* Takes no more than there is. */
static lw_verdict move(struct lw_decision *decision, BalanceChange *change, int64_t delta,
                       const char *reason)
{
    change->delta = LW_MAX(delta, -change->balance);
    change->shortfall = change->delta - delta;
    if (change->shortfall > 0)
        lw_audit_fact(decision, "shortfall", "%s%s%s %" PRId64, change->ledger,
                      change->id[0] != '\0' ? ":" : "", change->id, change->shortfall);
    if (!lw_checked_add(change->balance, change->delta, &change->balance))
        return REFUSAL_OVERFLOW;
    return lw_ledger_set(decision, change->ledger, change->id, change->balance, reason);
}

static Balance *brought_before(struct lw_arena *arena, ImportedBalances *imported,
                               const BalanceChange *change)
{
    for (size_t i = 0; i < imported->n_balances; i++)
        if (lw_text_equal(imported->balances[i]->id, change->id) &&
            lw_text_equal(imported->balances[i]->ledger, change->ledger))
            return imported->balances[i];
    Balance *none = LW_NEW(arena, Balance);
    none->ledger = change->ledger;
    none->id = change->id;
    LW_APPEND_COPY(arena, imported->balances, imported->n_balances, none);
    return none;
}

static lw_verdict admit(struct lw_decision *decision, const Balance *given,
                        const BalancesChanged *reply, const struct lw_ledger **ledger,
                        const char **id)
{
    LW_TRY(lw_admin_ledger(decision, given->ledger, ledger));
    LW_TRY(check_amount(decision, given));
    *id = given->id;
    if ((*ledger)->admit != NULL)
        LW_TRY((*ledger)->admit(decision, id, given->amount));
    else if (given->id[0] != '\0')
        return lw_refuse(decision, REFUSAL_BAD_FIELD,
                         "The ledger '%s' takes no id, and has '%.60s'.", given->ledger, given->id);
    for (size_t i = 0; i < reply->n_changes; i++)
        if (lw_text_equal(reply->changes[i]->id, *id) &&
            lw_text_equal(reply->changes[i]->ledger, given->ledger))
            return lw_refuse(decision, REFUSAL_BAD_FIELD, "The %s balance '%.60s' is given twice.",
                             given->ledger, *id);
    return REFUSAL_NONE;
}

lw_verdict lw_admin_import(struct lw_decision *decision)
{
    const ImportBalances *import = LW_COMMAND(decision, ImportBalances);
    decision->work->dry_run = import->dry_run;
    if (import->source[0] != '\0' && !lw_subject_is_well_formed(import->source))
        return lw_refuse(decision, REFUSAL_BAD_FIELD,
                         "A source is up to 100 letters, digits and \"-_.:\".");
    const char *row = import_row(decision->arena, import);
    ImportedBalances *imported = LW_ROW(decision, ImportedBalances, row);
    if (imported == NULL)
        imported = LW_NEW(decision->arena, ImportedBalances);

    BalancesChanged *reply = LW_NEW(decision->arena, BalancesChanged);
    bool anything_new = false;
    for (size_t i = 0; i < import->n_balances; i++) {
        const Balance *given = import->balances[i];
        const struct lw_ledger *ledger;
        const char *id;
        BalanceChange *change;
        LW_TRY(admit(decision, given, reply, &ledger, &id));
        LW_TRY(add_change(decision, reply, ledger->name, id, &change));
        Balance *before = brought_before(decision->arena, imported, change);
        if (given->amount == before->amount)
            continue;
        LW_TRY(move(decision, change,
                    given->amount - (ledger->of_levels ? change->balance : before->amount),
                    "import"));
        before->amount = given->amount;
        anything_new = true;
    }
    lw_reply(decision, reply);
    if (!anything_new)
        return REFUSAL_NONE;
    lw_row_put(decision, row, imported);
    lw_admin_adjusted(decision);
    if (import->source[0] != '\0')
        lw_audit_fact(decision, "source", "%s", import->source);
    return lw_admin_begin_change(decision, import->reason, false, import->dry_run);
}

lw_verdict lw_admin_revoke(struct lw_decision *decision)
{
    const RevokeGrant *revoke = LW_COMMAND(decision, RevokeGrant);
    if (revoke->grant_id[0] == '\0' || strlen(revoke->grant_id) > LW_HEADER_TEXT_MAX_BYTES ||
        revoke->n_granted == 0)
        return lw_refuse(decision, REFUSAL_BAD_FIELD,
                         "This needs the grant's request id, and what it gave.");
    const char *row = lw_table_key(decision->arena, "$revoked", revoke->grant_id);
    BalancesChanged *reply = LW_ROW(decision, BalancesChanged, row);
    if (reply != NULL) {
        reply->done_before = true;
        lw_reply(decision, reply);
        return REFUSAL_NONE;
    }

    LW_TRY(lw_admin_begin_change(decision, revoke->reason, true, revoke->dry_run));
    lw_audit_fact(decision, "request", "%s", revoke->grant_id);
    reply = LW_NEW(decision->arena, BalancesChanged);
    for (size_t i = 0; i < revoke->n_granted; i++) {
        const Balance *granted = revoke->granted[i];
        const struct lw_ledger *ledger;
        BalanceChange *change;
        LW_TRY(lw_admin_ledger(decision, granted->ledger, &ledger));
        LW_TRY(check_amount(decision, granted));
        LW_TRY(add_change(decision, reply, ledger->name, granted->id, &change));
        LW_TRY(move(decision, change, -granted->amount, "revoke"));
    }
    lw_row_put(decision, row, reply);
    lw_admin_adjusted(decision);
    lw_reply(decision, reply);
    return REFUSAL_NONE;
}

/* Imports and revocations. Each remembers in a row what it did, for ever. */
#include <inttypes.h>

#include "base/checked.h"
#include "decision/admin.h"
#include "decision/receipt.h"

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

lw_verdict lw_change_begin(struct lw_decision *decision, BalancesChanged *reply, const char *ledger,
                           const char *id, BalanceChange **change)
{
    const char *realm =
        lw_realm_resolve(decision->work, lw_worker_ledger(decision->worker, ledger), true);
    if (realm == NULL)
        return REFUSAL_NO_REALM;
    *change = LW_NEW(decision->arena, BalanceChange);
    (*change)->realm = LW_BORROW(realm);
    (*change)->ledger = LW_BORROW(ledger);
    (*change)->id = LW_BORROW(id);
    (*change)->balance = lw_ledger_balance(decision, ledger, id);
    (*change)->debt = lw_ledger_debt(decision, ledger, id);
    LW_APPEND(decision->arena, reply->changes, reply->n_changes, *change);
    return reply->n_changes <= LW_BALANCES_MAX ? REFUSAL_NONE : REFUSAL_TOO_LARGE;
}

lw_verdict lw_change_move(struct lw_decision *decision, BalanceChange *change, int64_t delta,
                          const char *reason)
{
    change->delta = LW_MAX(delta, -change->balance);
    change->shortfall = change->delta - delta;
    if (change->shortfall > 0)
        lw_audit_fact(decision, "shortfall", "%s%s%s %" PRId64, change->ledger,
                      change->id[0] != '\0' ? ":" : "", change->id, change->shortfall);
    LW_TRY(delta > 0
               ? lw_ledger_credit(decision, change->ledger, change->id, delta, reason)
               : lw_ledger_debit(decision, change->ledger, change->id, -change->delta, reason));
    change->balance = lw_ledger_balance(decision, change->ledger, change->id);
    change->debt = lw_ledger_debt(decision, change->ledger, change->id);
    return REFUSAL_NONE;
}

bool lw_change_is_among(const BalancesChanged *changed, const char *ledger, const char *id,
                        const char *realm)
{
    for (size_t i = 0; i < changed->n_changes; i++)
        if (lw_text_equal(changed->changes[i]->id, id) &&
            lw_text_equal(changed->changes[i]->ledger, ledger) &&
            (realm == NULL || lw_text_equal(changed->changes[i]->realm, realm)))
            return true;
    return false;
}

/*
 * How well an import's record fits this balance; 0 is not at all. A record keeps the realm that it
 * was made in, so after a split or a merge it stands for the balance that its own one became.
 */
static int fit_of(struct lw_decision *decision, const Balance *record, const BalanceChange *change,
                  int64_t amount)
{
    if (!lw_text_equal(record->id, change->id) || !lw_text_equal(record->ledger, change->ledger))
        return 0;
    const struct lw_ledger *ledger = lw_worker_ledger(decision->worker, change->ledger);
    if (lw_text_equal_any_case(record->realm, decision->realm))
        return 4;
    if (!lw_text_equal(lw_realm_follow(decision->work, ledger, record->realm, INT64_MAX),
                       change->realm))
        return 0;
    return record->amount == amount ? 3 : lw_text_equal(record->realm, change->realm) ? 2 : 1;
}

size_t lw_import_record(struct lw_decision *decision, ImportedBalances *imported,
                        const BalanceChange *change, int64_t amount)
{
    struct lw_arena *arena = decision->arena;
    size_t at = imported->n_balances;
    int best = 0;
    for (size_t i = 0; i < imported->n_balances; i++) {
        int fit = fit_of(decision, imported->balances[i], change, amount);
        at = fit > best ? i : at;
        best = LW_MAX(best, fit);
    }
    if (at == imported->n_balances) {
        Balance *none = LW_NEW(arena, Balance);
        none->ledger = change->ledger;
        none->id = change->id;
        none->realm = change->realm;
        LW_APPEND_COPY(arena, imported->balances, imported->n_balances, none);
    }
    while (imported->n_files < imported->n_balances)
        LW_APPEND_COPY(arena, imported->files, imported->n_files, LW_NEW(arena, ImportedFile));
    return at;
}

/* Two servers' files look like a file and its correction, so only the sender can say which. */
static bool is_other_file(const ImportBalances *import, const ImportedFile *earlier,
                          bool same_amount)
{
    const ImportedFile *file = import->file;
    if (import->source[0] != '\0' || import->corrects || file == NULL)
        return false;
    if (earlier->rows_hash == 0)
        return !same_amount;
    return file->rows_hash != earlier->rows_hash &&
           (file->path_hash == 0 || file->path_hash != earlier->path_hash);
}

static lw_verdict admit(struct lw_decision *decision, const Balance *given,
                        const BalancesChanged *reply, const struct lw_ledger **ledger,
                        const char **id)
{
    LW_TRY(lw_admin_ledger(decision, given->ledger, ledger));
    LW_TRY(check_amount(decision, given));
    decision->realm = given->realm[0] != '\0' ? given->realm : decision->header->realm;
    if (!decision->work->input->internal)
        LW_TRY(lw_realm_check(decision, given->realm));
    *id = given->id;
    if ((*ledger)->admit != NULL)
        LW_TRY((*ledger)->admit(decision, id, given->amount));
    else if (given->id[0] != '\0')
        return lw_refuse(decision, REFUSAL_BAD_FIELD,
                         "The ledger '%s' takes no id, and has '%.60s'.", given->ledger, given->id);
    const char *realm = lw_realm_resolve(decision->work, *ledger, true);
    if (realm == NULL)
        return REFUSAL_NO_REALM;
    if (lw_change_is_among(reply, given->ledger, *id, realm))
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "The %s balance '%.60s' is given twice.",
                         given->ledger, *id);
    return REFUSAL_NONE;
}

/* Applies what the file says now, less what its source brought before. */
static lw_verdict bring(struct lw_decision *decision, ImportedBalances *imported,
                        const struct lw_ledger *ledger, int64_t amount, BalanceChange *change,
                        bool *anything_new)
{
    const ImportBalances *import = LW_COMMAND(decision, ImportBalances);
    size_t at = lw_import_record(decision, imported, change, amount);
    Balance *before = imported->balances[at];
    /* What waited for the player's name is held besides what the file listed by their UUID. */
    if (before->amount != 0 && decision->work->input->internal && !ledger->of_levels) {
        *anything_new = true;
        return lw_change_move(decision, change, amount, "import");
    }
    if (before->amount != 0 && is_other_file(import, imported->files[at], amount == before->amount))
        return REFUSAL_OTHER_FILE;
    if (import->file != NULL && amount != 0 &&
        (import->file->rows_hash != imported->files[at]->rows_hash ||
         import->file->path_hash != imported->files[at]->path_hash)) {
        imported->files[at] = import->file;
        *anything_new = true;
    }
    if (amount == before->amount)
        return REFUSAL_NONE;
    LW_TRY(lw_change_move(decision, change,
                          amount - (ledger->of_levels ? change->balance : before->amount),
                          "import"));
    before->amount = amount;
    *anything_new = true;
    return REFUSAL_NONE;
}

lw_verdict lw_admin_import(struct lw_decision *decision)
{
    const ImportBalances *import = LW_COMMAND(decision, ImportBalances);
    decision->work->dry_run |= import->dry_run;
    if (import->source[0] != '\0' && !lw_subject_is_well_formed(import->source))
        return lw_refuse(decision, REFUSAL_BAD_FIELD,
                         "A source is up to 100 letters, digits and \"-_.:\".");
    const char *row = import_row(decision->arena, import);
    ImportedBalances *imported = LW_ROW(decision, ImportedBalances, row);
    if (imported == NULL)
        imported = LW_NEW(decision->arena, ImportedBalances);

    BalancesChanged *reply = LW_NEW(decision->arena, BalancesChanged);
    reply->done_before = lw_was_erased(decision, row);
    bool anything_new = false;
    for (size_t i = 0; i < import->n_balances; i++) {
        const Balance *given = import->balances[i];
        const struct lw_ledger *ledger;
        const char *id;
        BalanceChange *change;
        LW_TRY(admit(decision, given, reply, &ledger, &id));
        LW_TRY(lw_change_begin(decision, reply, ledger->name, id, &change));
        if (!reply->done_before)
            LW_TRY(bring(decision, imported, ledger, given->amount, change, &anything_new));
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

/* A level cannot be spent, so it leaves no debt. */
static lw_verdict take_back(struct lw_decision *decision, const Balance *granted,
                            BalancesChanged *reply)
{
    const struct lw_ledger *ledger;
    BalanceChange *change;
    LW_TRY(lw_admin_ledger(decision, granted->ledger, &ledger));
    LW_TRY(check_amount(decision, granted));
    int64_t granted_at_ms = LW_COMMAND(decision, RevokeGrant)->granted_at_ms;
    decision->realm = lw_realm_follow(decision->work, ledger, granted->realm,
                                      granted_at_ms > 0 ? granted_at_ms : INT64_MAX);
    LW_TRY(lw_change_begin(decision, reply, ledger->name, granted->id, &change));
    LW_TRY(lw_change_move(decision, change, -granted->amount, "revoke"));
    if (ledger->of_levels)
        return REFUSAL_NONE;
    change->debt = lw_saturating_add(change->debt, change->shortfall);
    return lw_ledger_set_debt(decision, ledger->name, change->id, change->debt, "revoke");
}

lw_verdict lw_admin_revoke(struct lw_decision *decision)
{
    struct lw_arena *arena = decision->arena;
    const RevokeGrant *revoke = LW_COMMAND(decision, RevokeGrant);
    if (revoke->grant_id[0] == '\0' || strlen(revoke->grant_id) > LW_HEADER_TEXT_MAX_BYTES ||
        revoke->n_granted == 0)
        return lw_refuse(decision, REFUSAL_BAD_FIELD,
                         "This needs the grant's request id and the balances that it gave.");
    if (lw_was_erased(decision, lw_text_format(arena, LW_RECEIPT_PREFIX "%s", revoke->grant_id)))
        return lw_refuse(decision, REFUSAL_ERASED,
                         "The player was erased after this order, so nothing of it is left.");
    const char *row = lw_table_key(arena, "$revoked", revoke->grant_id);
    BalancesChanged *earlier = LW_ROW(decision, BalancesChanged, row);
    if (earlier == NULL)
        earlier = LW_NEW(arena, BalancesChanged);

    /* A line may have been paid after the order's first revocation. */
    const Balance **due = NULL;
    size_t due_count = 0;
    for (size_t i = 0; i < revoke->n_granted; i++)
        if (!lw_change_is_among(earlier, revoke->granted[i]->ledger, revoke->granted[i]->id, NULL))
            LW_APPEND(arena, due, due_count, revoke->granted[i]);
    if (due_count == 0) {
        earlier->done_before = true;
        lw_reply(decision, earlier);
        return REFUSAL_NONE;
    }
    LW_TRY(lw_admin_begin_change(decision, revoke->reason, true, revoke->dry_run));
    lw_audit_fact(decision, "request", "%s", revoke->grant_id);
    BalancesChanged *reply = LW_NEW(arena, BalancesChanged);
    for (size_t i = 0; i < due_count; i++)
        LW_TRY(take_back(decision, due[i], reply));
    for (size_t i = 0; i < reply->n_changes; i++)
        LW_APPEND_COPY(arena, earlier->changes, earlier->n_changes, reply->changes[i]);
    lw_row_put(decision, row, earlier);
    lw_admin_adjusted(decision);
    lw_reply(decision, reply);
    return REFUSAL_NONE;
}

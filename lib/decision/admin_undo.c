/*
 * Undoes a change of balances by applying its opposite, so later changes are kept. Undos and
 * revocations share one record, so an order is taken back only once by either.
 */
#include "base/checked.h"
#include "decision/admin.h"

#define REASON "undo"

static const Season *season_resetting_since(struct lw_decision *decision,
                                            const BalanceChange *change, int64_t since_ms)
{
    const PartitionState *state = lw_partition_state(decision->work);
    for (size_t i = 0; i < state->n_seasons; i++) {
        const Season *season = state->seasons[i];
        if (season->undone_at_ms == 0 && season->started_at_ms >= since_ms &&
            !lw_text_equal(season->name, LW_COMMAND(decision, UndoChange)->of_season) &&
            lw_season_resets(season, change->ledger, change->id, change->realm))
            return season;
    }
    return NULL;
}

/* A lowered level goes back up, unless the player has since passed it. */
static int64_t opposite_of(const struct lw_ledger *ledger, const ChangedBalance *changed,
                           int64_t balance)
{
    return ledger->of_levels && changed->delta < 0 ? LW_MAX(changed->before - balance, 0)
                                                   : -changed->delta;
}

/* The source has no longer brought this amount, so the same file can be imported again. */
static void forget_import(struct lw_decision *decision, const struct lw_ledger *ledger,
                          const ChangedBalance *changed, const BalanceChange *change)
{
    const char *row = lw_table_key(decision->arena, "$import", changed->source);
    ImportedBalances *imported = LW_ROW(decision, ImportedBalances, row);
    if (imported == NULL)
        return;
    size_t at = lw_import_record(decision, imported, change, changed->delta);
    Balance *record = imported->balances[at];
    int64_t brought = lw_saturating_add(changed->delta, -changed->shortfall);
    record->amount = ledger->of_levels ? 0 : LW_MAX(lw_saturating_add(record->amount, -brought), 0);
    lw_row_put(decision, row, imported);
}

static lw_verdict undo_one(struct lw_decision *decision, const ChangedBalance *changed,
                           BalancesChanged *reply, BalancesChanged *record)
{
    const struct lw_ledger *ledger;
    BalanceChange *change;
    LW_TRY(lw_admin_ledger(decision, changed->ledger, &ledger));
    if (changed->delta == INT64_MIN || changed->before < 0 || changed->shortfall < 0 ||
        changed->shortfall > INT64_MAX - LW_MAX(-changed->delta, 0))
        return REFUSAL_BAD_AMOUNT;
    int64_t at_ms = LW_COMMAND(decision, UndoChange)->changed_at_ms;
    decision->realm = lw_realm_follow(decision->work, ledger, changed->realm, at_ms);
    LW_TRY(lw_change_begin(decision, reply, ledger->name, changed->id, &change));
    const Season *season = season_resetting_since(decision, change, at_ms);
    if (season != NULL) {
        change->reset_by = season->name;
        return REFUSAL_NONE;
    }
    LW_TRY(lw_change_move(decision, change, opposite_of(ledger, changed, change->balance), REASON));
    if (changed->imported)
        forget_import(decision, ledger, changed, change);
    if (ledger->currency && change->shortfall > 0) {
        change->debt = lw_saturating_add(change->debt, change->shortfall);
        LW_TRY(lw_ledger_set_debt(decision, ledger->name, change->id, change->debt, REASON));
    }
    LW_APPEND_COPY(decision->arena, record->changes, record->n_changes, change);
    return REFUSAL_NONE;
}

lw_verdict lw_admin_undo(struct lw_decision *decision)
{
    struct lw_arena *arena = decision->arena;
    const UndoChange *undo = LW_COMMAND(decision, UndoChange);
    if (undo->change_id[0] == '\0' || strlen(undo->change_id) > LW_HEADER_TEXT_MAX_BYTES ||
        undo->n_changed == 0 || undo->changed_at_ms <= 0)
        return lw_refuse(decision, REFUSAL_BAD_FIELD,
                         "This needs the change's id, its time and the balances that it moved.");
    if (decision->work->head->erased_at_ms >= undo->changed_at_ms)
        return lw_refuse(decision, REFUSAL_ERASED,
                         "The player was erased after this change, so nothing of it is left.");
    const char *row = lw_table_key(arena, "$revoked", undo->change_id);
    BalancesChanged *record = LW_ROW(decision, BalancesChanged, row);
    if (record == NULL)
        record = LW_NEW(arena, BalancesChanged);
    const BalancesChanged earlier = *record;

    BalancesChanged *reply = LW_NEW(arena, BalancesChanged);
    for (size_t i = 0; i < undo->n_changed; i++)
        if (!lw_change_is_among(&earlier, undo->changed[i]->ledger, undo->changed[i]->id, NULL))
            LW_TRY(undo_one(decision, undo->changed[i], reply, record));
    if (reply->n_changes == 0) {
        reply = record;
        reply->done_before = true;
    }
    lw_reply(decision, reply);
    if (record->n_changes == earlier.n_changes)
        return REFUSAL_NONE;
    lw_audit_fact(decision, "request", "%s", undo->change_id);
    lw_row_put(decision, row, record);
    lw_admin_adjusted(decision);
    return lw_admin_begin_change(decision, undo->reason, true, false);
}

static lw_verdict check_undoable(struct lw_decision *decision, const PartitionState *state,
                                 size_t at)
{
    const Season *season = state->seasons[at];
    if (decision->now_ms - season->started_at_ms > LW_SEASON_UNDO_DAYS * INT64_C(86400000))
        return lw_refuse(decision, REFUSAL_TOO_OLD,
                         "A season can be undone for %d days, and '%s' is older.",
                         LW_SEASON_UNDO_DAYS, season->name);
    for (size_t i = at + 1; i < state->n_seasons; i++) {
        const Season *later = state->seasons[i];
        for (size_t j = 0; later->undone_at_ms == 0 && j < season->n_resets; j++)
            if (lw_season_resets(later, season->resets[j]->ledger, season->resets[j]->id,
                                 season->realm))
                return lw_refuse(
                    decision, REFUSAL_IN_USE,
                    "The season '%s' has since reset the same balances. Undo that first.",
                    later->name);
    }
    return REFUSAL_NONE;
}

lw_verdict lw_admin_undo_season(struct lw_decision *decision)
{
    const UndoSeason *undo = LW_COMMAND(decision, UndoSeason);
    PartitionState *state = lw_message_clone(decision->arena, lw_partition_state(decision->work));
    size_t at = 0;
    while (at < state->n_seasons &&
           !(lw_text_equal(state->seasons[at]->name, undo->name) &&
             lw_text_equal_any_case(state->seasons[at]->realm, decision->realm)))
        at++;
    if (at == state->n_seasons)
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "No season '%.100s' has started.",
                         undo->name);
    if (state->seasons[at]->undone_at_ms != 0)
        return lw_admin_get_partition(decision);
    /* Only where it enters, so that every partition agrees. */
    if (!decision->work->input->internal)
        LW_TRY(check_undoable(decision, state, at));
    LW_TRY(lw_admin_begin_change(decision, undo->reason, true, false));
    lw_audit_fact(decision, "season", "%s", undo->name);
    if (lw_partition_pass_on(decision))
        return REFUSAL_NONE;
    state->seasons[at]->undone_at_ms = decision->now_ms;
    lw_partition_store(decision, state);
    lw_audit_outcome(decision, "season_undone");
    return REFUSAL_NONE;
}

/* The tables of admin.proto, and what its rules share. */
#include "decision/admin.h"

#include "decision/logged_rows.h"
#include "decision/watermark.h"

static lw_verdict list_balances(struct lw_decision *decision)
{
    BalanceList *list = LW_REPLY(decision, BalanceList);
    list->balances = decision->work->head->balances;
    list->n_balances = decision->work->head->n_balances;
    return REFUSAL_NONE;
}

const struct lw_command lw_admin_commands[] = {
    {LW_DESCRIPTOR(ImportBalances), LW_EVENT, lw_admin_import, lw_admin_import_needs,
     .idempotent = true, .checks_realm = true},
    {LW_DESCRIPTOR(RevokeGrant), LW_EVENT, lw_admin_revoke, .idempotent = true},
    {LW_DESCRIPTOR(UndoChange), LW_EVENT, lw_admin_undo, .idempotent = true},
    {LW_DESCRIPTOR(UndoSeason), LW_EVENT, lw_admin_undo_season, .subject = LW_SUBJECT_PARTITION,
     .idempotent = true},
    {LW_DESCRIPTOR(StartSeason), LW_EVENT, lw_admin_start_season, .subject = LW_SUBJECT_PARTITION,
     .idempotent = true, .checks_realm = true},
    {LW_DESCRIPTOR(ChangeRealms), LW_EVENT, lw_admin_change_realms, .subject = LW_SUBJECT_PARTITION,
     .idempotent = true},
    {LW_DESCRIPTOR(SetPause), LW_EVENT, lw_admin_set_pause, .subject = LW_SUBJECT_PARTITION},
    {LW_DESCRIPTOR(GetPartition), LW_QUERY, lw_admin_get_partition,
     .subject = LW_SUBJECT_PARTITION},
    {LW_DESCRIPTOR(EraseSubject), LW_EVENT, lw_admin_erase, .subject = LW_SUBJECT_ANY,
     .idempotent = true},
    {LW_DESCRIPTOR(ListBalances), LW_QUERY, .decide = list_balances},
    {LW_DESCRIPTOR(GetTopBalances), LW_QUERY, lw_admin_get_top, .subject = LW_SUBJECT_PARTITION},
    {LW_DESCRIPTOR(RankBalances), LW_EVENT, lw_admin_rank_balances, .subject = LW_SUBJECT_PARTITION,
     .idempotent = true},
    {LW_DESCRIPTOR(ListDebts), LW_QUERY, lw_admin_list_debts, .subject = LW_SUBJECT_ANY},
    {LW_DESCRIPTOR(ForgiveDebt), LW_GRANT, .decide = lw_admin_forgive_debt},
    {LW_DESCRIPTOR(RestoreBalances), LW_GRANT, lw_admin_restore, .subject = LW_SUBJECT_ANY},
    {LW_DESCRIPTOR(RestoreRows), LW_EVENT, lw_admin_restore_rows, .subject = LW_SUBJECT_ANY,
     .idempotent = true},
    {LW_DESCRIPTOR(CloseOrder), LW_EVENT, lw_admin_close_order, .subject = LW_SUBJECT_ANY,
     .idempotent = true},
    {LW_DESCRIPTOR(StartBooster), LW_GRANT, lw_admin_start_booster, .subject = LW_SUBJECT_ANY},
    {LW_DESCRIPTOR(EndBooster), LW_EVENT, lw_admin_end_booster, .subject = LW_SUBJECT_ANY,
     .idempotent = true},
    {LW_DESCRIPTOR(MoveBoosters), LW_EVENT, lw_admin_move_boosters, .subject = LW_SUBJECT_ANY,
     .idempotent = true},
    {LW_DESCRIPTOR(ListBoosters), LW_QUERY, lw_admin_list_boosters, .subject = LW_SUBJECT_ANY},
    {LW_DESCRIPTOR(SetBoosters), LW_EVENT, lw_admin_set_boosters, .subject = LW_SUBJECT_PARTITION},
    {LW_DESCRIPTOR(GetDicePeriods), LW_QUERY, lw_admin_get_dice_periods, .subject = LW_SUBJECT_ANY},
    {LW_DESCRIPTOR(EndDicePeriod), LW_EVENT, lw_admin_end_dice_period,
     .subject = LW_SUBJECT_PARTITION, .idempotent = true},
    {LW_DESCRIPTOR(AcknowledgeRequests), LW_EVENT, lw_watermark_raise,
     .subject = LW_SUBJECT_PARTITION, .idempotent = true},
};
const size_t lw_admin_command_count = LW_COUNT(lw_admin_commands);

const struct lw_row_kind lw_admin_row_kinds[] = {
    {LW_PARTITION_ROW_NAME, LW_DESCRIPTOR(PartitionState), .wake = lw_sweep},
    {"$import", .type = LW_DESCRIPTOR(ImportedBalances)},
    {"$revoked", .type = LW_DESCRIPTOR(BalancesChanged)},
    {LW_WATERMARK_ROW, LW_DESCRIPTOR(Watermark), .wake = lw_watermark_wake},
};
const size_t lw_admin_row_kind_count = LW_COUNT(lw_admin_row_kinds);

lw_verdict lw_admin_begin_change(struct lw_decision *decision, const char *reason, bool required,
                                 bool dry_run)
{
    decision->work->dry_run |= dry_run;
    if (*lw_text_trim(decision->arena, reason) != '\0')
        lw_audit_fact(decision, "reason", "%s", reason);
    else if (required)
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "This needs a reason, for the audit log.");
    return REFUSAL_NONE;
}

lw_verdict lw_admin_ledger(struct lw_decision *decision, const char *name,
                           const struct lw_ledger **ledger)
{
    *ledger = lw_worker_ledger(decision->worker, name);
    if (*ledger != NULL)
        return REFUSAL_NONE;
    lw_refuse(decision, REFUSAL_BAD_FIELD, "The %s worker has no ledger '%.60s'.",
              decision->worker->contract->name, name);
    return REFUSAL_BAD_FIELD;
}

lw_verdict lw_begin_change(struct lw_decision *decision, const char *reason, bool dry_run)
{
    return lw_admin_begin_change(decision, reason, true, dry_run);
}

static bool moved_in(const AuditEvent *audit, const char *realm)
{
    for (size_t i = 0; i < audit->n_movements; i++)
        if (audit->movements[i]->realm[0] == '\0' ||
            lw_text_equal(audit->movements[i]->realm, realm))
            return true;
    return false;
}

void lw_admin_adjusted(struct lw_decision *decision)
{
    struct lw_work *work = decision->work;
    bool is_move = lw_text_equal(decision->audit->command, LW_COMMAND_REALM_MOVE);
    if (decision->worker->adjusted == NULL ||
        !(is_move ? lw_work_did_something(work) : decision->audit->n_movements > 0))
        return;
    const PartitionState *state = lw_partition_state(work);
    if (work->realm_changes == 0 || state->n_realms == 0) {
        decision->worker->adjusted(decision);
        return;
    }
    for (size_t i = 0; i < state->n_realms; i++) {
        decision->realm = state->realms[i];
        if (is_move || moved_in(decision->audit, decision->realm))
            decision->worker->adjusted(decision);
    }
}

/* The commands of admin.proto, which the engine decides for every worker. */
#pragma once

#include "decision/ledger.h"
#include "decision/policy.h"
#include "proto/admin.h"

#define LW_PARTITION_ROW_NAME "$partition"
#define LW_DEBTORS_INDEX "$debtors"
#define LW_DRAWS_INDEX "$draws" /* Rows with a pending draw, oldest dice period first. */
/*
 * An erased row that recorded a payment leaves a marker row, so that the payment is not made again.
 * The marker has no content, and its name is a hash of the erased row's name. No import's source
 * starts with "#".
 */
#define LW_ERASED_MARK_PREFIX "$import/#"

extern const struct lw_command lw_admin_commands[];
extern const struct lw_row_kind lw_admin_row_kinds[];
extern const size_t lw_admin_command_count, lw_admin_row_kind_count;

/* Audits the reason, and makes the decision a dry run if it is one. */
lw_verdict lw_admin_begin_change(struct lw_decision *decision, const char *reason, bool required,
                                 bool dry_run);

/* Refuses a ledger that the worker lacks. */
lw_verdict lw_admin_ledger(struct lw_decision *decision, const char *name,
                           const struct lw_ledger **ledger);

/* Calls the worker's `adjusted` hook, if the decision has moved a balance or a realm's rows. */
void lw_admin_adjusted(struct lw_decision *decision);

/* ledger.c. These set the balance or the debt with that ledger, id and realm, whatever the policy.
 */
lw_verdict lw_ledger_set_at(struct lw_decision *decision, const Balance *balance, int64_t amount,
                            const char *reason);
lw_verdict lw_ledger_set_debt_at(struct lw_decision *decision, const Balance *balance,
                                 int64_t amount, const char *reason);

/* admin_balances.c */
lw_rule lw_admin_import, lw_admin_revoke;
void lw_admin_import_needs(struct lw_needs *needs);
/* Adds a change to the reply, starting from the balance as it is. */
lw_verdict lw_change_begin(struct lw_decision *decision, BalancesChanged *reply, const char *ledger,
                           const char *id, BalanceChange **change);
/* Moves the change's balance. It takes no more than there is, and notes the rest as a shortfall. */
lw_verdict lw_change_move(struct lw_decision *decision, BalanceChange *change, int64_t delta,
                          const char *reason);
/* A NULL realm matches every realm. */
bool lw_change_is_among(const BalancesChanged *changed, const char *ledger, const char *id,
                        const char *realm);
/* The index of the source's record of this balance. An empty record is added if there is none. */
size_t lw_import_record(struct lw_decision *decision, ImportedBalances *imported,
                        const BalanceChange *change, int64_t amount);

/* admin_top.c */
lw_rule lw_admin_get_top, lw_admin_rank_balances;

/* admin_undo.c */
enum {
    LW_SEASON_UNDO_DAYS = 30
};
lw_rule lw_admin_undo, lw_admin_undo_season;

/* admin_erase.c */
lw_rule lw_admin_erase;
/* Whether an erasure deleted the subject's row of this name, which had recorded a payment. */
bool lw_was_erased(struct lw_decision *decision, const char *row);
void lw_mark_erased(struct lw_decision *decision, const char *row);

/* admin_boosters.c and boost.c */
lw_rule lw_admin_start_booster, lw_admin_end_booster, lw_admin_list_boosters, lw_admin_set_boosters,
    lw_admin_move_boosters;
/* Equal boosters do not multiply with each other, and a new one waits for the old. */
bool lw_boosters_are_equal(const Booster *a, const Booster *b);
/* Removes the subject's boosters that are over from its head. */
void lw_boosters_drop_ended(struct lw_decision *decision);

/* admin_dice.c */
lw_rule lw_admin_get_dice_periods, lw_admin_end_dice_period;
/* Call it after the partition's time has moved on from `earlier_now_ms`. */
void lw_dice_period_advance(Progress *progress, int64_t earlier_now_ms);
const struct lw_dice_key *lw_dice_running_key(struct lw_work *work);

/* admin_restore.c */
lw_rule lw_admin_restore;

/* admin_close.c */
lw_rule lw_admin_close_order;

/* admin_debts.c */
lw_rule lw_admin_list_debts, lw_admin_forgive_debt;

/* admin_partition.c. The state is shared, and good until the row changes. */
const PartitionState *lw_partition_state(struct lw_work *work);
/* If the command has not been sent to every partition yet, sends it and returns true. */
bool lw_partition_pass_on(struct lw_decision *decision);
/* Stores a changed copy of the state. */
void lw_partition_store(struct lw_decision *decision, const PartitionState *state);
lw_verdict lw_pause_check(struct lw_work *work);
lw_rule lw_admin_get_partition, lw_admin_set_pause;

/* admin_season.c */
lw_rule lw_admin_start_season;
/* A ranked ledger's index in a realm. Each reset starts a new one, so that it is empty at once. */
const char *lw_season_index(struct lw_work *work, const char *ledger, const char *realm);
/*
 * The season that started while this payout was in flight between workers and that resets its
 * balance, or NULL.
 */
const Season *lw_season_overtaking(struct lw_work *work, const Balance *balance);

/* catch_up.c */
bool lw_catch_up_is_due(struct lw_work *work);
void lw_catch_up(struct lw_work *begun);
/* Stores the state, and has the sweep bring every subject of the partition up to date. */
void lw_sweep_start(struct lw_decision *decision, PartitionState *state);
lw_rule lw_sweep;
/* Whether the latest change for the sweep to apply is a split or a merge, and not a season. */
bool lw_sweep_moves_realms(const PartitionState *state);

/* The commands of admin.proto, which the engine decides for every worker. */
#pragma once

#include "decision/ledger.h"
#include "decision/work.h"
#include "proto/admin.h"

#define LW_PARTITION_ROW_NAME "$partition"
#define LW_DEBTORS_INDEX "$debtors"
/*
 * An erased row that recorded a payment leaves a mark, so that the payment is not made again. The
 * mark has no content, and its name is a hash of the row's. No import's source starts with "#".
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

/* Tells the worker, if the decision has moved a balance. */
void lw_admin_adjusted(struct lw_decision *decision);

/* admin_balances.c */
lw_rule lw_admin_import, lw_admin_revoke;
void lw_admin_import_needs(struct lw_needs *needs);

/* admin_erase.c */
lw_rule lw_admin_erase;
/* Whether an erasure deleted the subject's row of this name, which had recorded a payment. */
bool lw_was_erased(struct lw_decision *decision, const char *row);
void lw_mark_erased(struct lw_decision *decision, const char *row);

/* admin_close.c */
lw_rule lw_admin_close_order;

/* admin_debts.c */
lw_rule lw_admin_list_debts, lw_admin_forgive_debt;

/* admin_partition.c. The state is shared, and good until the row changes. */
const PartitionState *lw_partition_state(struct lw_work *work);
/* Whether the command has still to reach each partition, which it now does. */
bool lw_partition_pass_on(struct lw_decision *decision);
/* Stores a changed copy of the state. */
void lw_partition_store(struct lw_decision *decision, const PartitionState *state);
lw_verdict lw_pause_check(struct lw_work *work);
lw_rule lw_admin_get_partition, lw_admin_set_pause;

/* admin_season.c */
lw_rule lw_admin_start_season, lw_season_sweep;
/* The first season that the subject has missed and that takes this balance of its, or NULL. */
const Season *lw_season_taking(const PartitionState *state, const Head *head,
                               const Balance *balance);
bool lw_season_is_due(struct lw_work *work);
void lw_season_apply(struct lw_work *work);
/* A ranked ledger's index. Each reset starts a new one, so that the leaderboard is empty at once.
 */
const char *lw_season_index(struct lw_work *work, const char *ledger);

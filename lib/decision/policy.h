/*
 * The stored realm policy: a partition's list of splits and merges, in order. The engine and the
 * tools that read stored rows use it. Rules use decision/realm.h.
 */
#pragma once

#include "decision/realm.h"
#include "decision/work.h"
#include "proto/admin.h"

#define LW_REASON_SPLIT "split"
#define LW_REASON_MERGE "merge"

/* policy.c: pure functions of the stored state. */

/* The name under which realms.yml lists the ledger. */
const char *lw_ledger_separable(const struct lw_ledger *ledger);

/* The worker's first ledger that realms.yml lists under this name, or NULL. */
const struct lw_ledger *lw_worker_separable(const struct lw_worker *worker, const char *separable);

/* The split that is in force after the first `count` changes, or NULL if it is shared. */
const RealmChange *lw_policy_split(const PartitionState *state, size_t count,
                                   const char *separable);

/* The ledger's first split, or NULL. The state may be NULL. */
const RealmChange *lw_policy_first_change(const PartitionState *state, const char *separable);

/* Where the change puts what was in this realm. NULL if it leaves it alone. "" is shared. */
const char *lw_change_target(const RealmChange *change, const char *separable, const char *realm);

/* Balances or debts as the change leaves them. The list that is passed in does not change. */
struct lw_balances {
    Balance **items;
    size_t count;
};
struct lw_balances lw_change_apply(struct lw_arena *arena, const struct lw_worker *worker,
                                   const RealmChange *change, struct lw_balances before);

/* Applies the seasons and the changes that a stored head has missed, as its worker will. */
void lw_head_catch_up(struct lw_arena *arena, const struct lw_worker *worker,
                      const PartitionState *state, Head *head);

/* Whether the season resets this balance. The id "" asks about the ledger's leaderboard. */
bool lw_season_resets(const Season *season, const char *ledger, const char *id, const char *realm);

/* realm.c */

/*
 * The one place where a realm is resolved: "" for a shared ledger, or the listed name of the
 * decision's realm. If that is missing or unknown it returns NULL, and notes the refusal in `work`.
 */
const char *lw_realm_resolve(struct lw_work *work, const struct lw_ledger *ledger, bool to_change);

/*
 * The realm that now holds a balance which was in `realm` at `since_ms`, following later splits and
 * merges.
 */
const char *lw_realm_follow(struct lw_work *work, const struct lw_ledger *ledger, const char *realm,
                            int64_t since_ms);

/* The refusal that lw_realm_resolve has noted, with its sentence. */
lw_verdict lw_realm_refusal(struct lw_work *work);

/* Refuses a sender's command that asks, grants or starts something in a realm that is not listed.
 */
lw_verdict lw_realm_admit(struct lw_work *work);

/* "<name>/@<realm>": the row that a realm has in place of a shared one. */
const char *lw_realm_row(struct lw_arena *arena, const char *name, const char *realm);

/* realm_change.c */
lw_rule lw_admin_change_realms;

/* Stores the split that realms.yml asks for. With `announce`, sends it to every partition too. */
void lw_policy_adopt(struct lw_decision *decision, const char *separable, bool announce);

/* While anything is separate, stores those of the realms that are new, and announces them too. */
void lw_policy_add_realms(struct lw_decision *decision, struct lw_texts realms, bool announce);

/* realm_adopt.c */

/* Finds out what the partition must take from a new realms.yml. False if it cannot tell yet. */
bool lw_realms_survey(const struct lw_engine *engine, struct lw_shard *shard);

/* Stores what the survey found, as a decision of its own. */
void lw_realms_adopt(const struct lw_engine *engine, struct lw_batch *batch,
                     struct lw_shard *shard);

/* realm_move.c: moves the subject's balances, debts and rows as the change says. */
void lw_realm_move(struct lw_work *work, const RealmChange *change);

/*
 * Realms, as a rule sees them.
 *
 * A ledger is shared by the whole network, or separate: each realm then has its own balances, debts
 * and leaderboard. A rule never chooses between the two. It sets `decision->realm` if the value
 * belongs to another realm than the header's, and decision/ledger.h finds the right balance.
 *
 * If the ledger is separate and the decision has no listed realm, a change is refused with NO_REALM
 * or UNKNOWN_REALM. A read gives 0, and the same code replaces a query's answer or a rule's
 * refusal.
 */
#pragma once

#include "decision/decision.h"
#include "decision/realms_file.h"

/* The audit event's command when a split or a merge reaches a subject. */
#define LW_COMMAND_REALM_MOVE "realm_move"

/* Every realm of the network. Empty if there is no realms.yml and nothing is separate. */
struct lw_texts lw_realms_listed(struct lw_decision *decision);

/*
 * For a realm that a command's body names. Refuses one that is not listed, with the nearest name.
 * "" passes, and so does any name if no realms are listed. The engine checks the header's realm.
 */
lw_verdict lw_realm_check(struct lw_decision *decision, const char *realm);

/* Refuses with WRONG_REALM unless the limit allows the decision's realm. `what` is "This crate". */
lw_verdict lw_realm_limit_check(struct lw_decision *decision, struct lw_texts limit,
                                const char *what);

/*
 * For a rule that sends a command to pay or charge "coins", "fragments", "keys" or "skills".
 * Refuses with NO_REALM if those are separate and the decision has no realm. For another worker's
 * ledger it goes by realms.yml, since only that worker has the stored policy.
 */
lw_verdict lw_realm_require_for(struct lw_decision *decision, const char *separable);

/* The realm that took the ledger's shared balances when it was split, or "" if it is shared. */
const char *lw_realm_of_shared_balances(struct lw_decision *decision, const char *ledger);

/*
 * A subject's balances, in the ledgers of the worker's table. None is ever negative, and every
 * change is a movement in the audit event. `id` tells a ledger's balances apart, or is "".
 *
 * In a ledger that realms keep separate, each function means the balance of `decision->realm`. See
 * decision/realm.h.
 */
#pragma once

#include "decision/rows.h"
#include "proto/state.h"

#define LW_REASON_SEASON "season" /* Of the movement that a season's reset makes. */

enum {
    LW_BALANCES_MAX = 2048, /* That one subject has above zero, at one worker. */
};

/* Most ids and realms are empty or differ in their first letter, which spares a call. */
static inline bool lw_balance_part_is(const char *a, const char *b)
{
    return a[0] == b[0] && (a[0] == '\0' || a == b || lw_text_equal(a, b));
}

static inline bool lw_balance_is(const Balance *balance, const char *ledger, const char *id,
                                 const char *realm)
{
    return lw_balance_part_is(balance->ledger, ledger) && lw_balance_part_is(balance->id, id) &&
           lw_balance_part_is(balance->realm, realm);
}

int64_t lw_ledger_balance(struct lw_decision *decision, const char *ledger, const char *id);

/* All that are above zero, in every ledger, as the decision's realm sees them. Valid until the next
 * change. */
Balance *const *lw_ledger_balances(struct lw_decision *decision, size_t *count);

/* What the subject owes of that balance. Every credit pays this first. */
int64_t lw_ledger_debt(struct lw_decision *decision, const char *ledger, const char *id);
__attribute__((warn_unused_result)) lw_verdict lw_ledger_set_debt(struct lw_decision *decision,
                                                                  const char *ledger,
                                                                  const char *id, int64_t amount,
                                                                  const char *reason);

/* Each refuses a negative amount, and NOT_ENOUGH or OVERFLOW. An amount of 0 changes nothing. */
__attribute__((warn_unused_result)) lw_verdict lw_ledger_credit(struct lw_decision *decision,
                                                                const char *ledger, const char *id,
                                                                int64_t amount, const char *reason);
__attribute__((warn_unused_result)) lw_verdict lw_ledger_debit(struct lw_decision *decision,
                                                               const char *ledger, const char *id,
                                                               int64_t amount, const char *reason);
__attribute__((warn_unused_result)) lw_verdict lw_ledger_set(struct lw_decision *decision,
                                                             const char *ledger, const char *id,
                                                             int64_t amount, const char *reason);

/* A ranked ledger's leaderboard: the network's, or the realm's. Each score is a balance. */
struct lw_page lw_ledger_top(struct lw_decision *decision, const char *ledger, const char *after,
                             size_t limit);

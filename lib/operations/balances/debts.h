/* Debts: what a revocation could not take back. Whatever that balance gains later pays it first. */
#pragma once

#include "operations/workers.h"

/* Everybody's debts, or with a player only theirs. NULL on failure. */
const DebtPage *lw_debts_list(struct lw_call *call, const char *player);

struct lw_forgive_request {
    const char *player;
    const char *balance; /* "coins", "keys:vote", or NULL for every debt. */
    int64_t amount;      /* With a balance: at most this much, in its stored unit. 0 is all. */
};

struct lw_forgiven {
    DebtPage debts;         /* What was forgiven, even if a later worker failed. */
    struct lw_request last; /* The last worker's answer. */
};

/* Needs a reason. Fails with LW_FAIL_NOT_FOUND if the player has no such debt. */
bool lw_debts_forgive(struct lw_call *call, struct lw_forgive_request request,
                      struct lw_forgiven *forgiven);

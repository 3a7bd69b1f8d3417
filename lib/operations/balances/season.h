/* Seasons: resets of chosen ledgers, for every player. */
#pragma once

#include "base/checked.h"
#include "operations/workers.h"

/* What one reset would take. */
struct lw_season_loss {
    const LedgerPart *part;
    uint64_t balances;
    lw_sum amount;
};

struct lw_season_at_worker {
    const char *worker;
    const Season *season; /* It has a start time only if it had started before this call. */
    uint64_t swept; /* Players reset by the background sweep, and not by a command of their own. */
    struct lw_season_loss *losses; /* Only in a dry run. */
    size_t loss_count;
};

struct lw_seasons {
    struct lw_season_at_worker *items;
    size_t count;
};

/*
 * Each reset is a ledger or one of its balances: "fragments", "keys:vote". With the call's realm it
 * resets only that realm, and with no resets all that the realm has for itself. The reset holds at
 * once. This then waits until every player's is in the audit log. Needs a reason.
 */
bool lw_season_start(struct lw_call *call, const char *name, struct lw_names resets,
                     struct lw_seasons *started);

/* By worker, oldest first. */
bool lw_seasons_list(struct lw_call *call, struct lw_seasons *seasons);

/* Adds a balance's amount to each of these resets that covers it. */
void lw_season_count(struct lw_season_loss *losses, size_t count, const char *ledger,
                     const char *id, int64_t amount);

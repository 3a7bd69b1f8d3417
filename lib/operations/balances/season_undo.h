/* Undoes a season: each player gets back what it reset, on top of what they have earned since. */
#pragma once

#include "operations/balances/season.h"

struct lw_season_undone {
    struct lw_season_loss
        *restored; /* For each of the season's resets: what this call gave back. */
    size_t reset_count;
    uint64_t players;     /* Counted once for each worker that gave them something back. */
    uint64_t done_before; /* Likewise, those whom an earlier call had reached. */
};

/*
 * The season is the call's realm's, or the network's. It can be undone for LW_SEASON_UNDO_DAYS. If
 * this is cut short, a repeat finishes it, at any age. Needs a reason.
 */
bool lw_season_undo(struct lw_call *call, const char *name, struct lw_season_undone *undone);

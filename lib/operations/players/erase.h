/* Deletes a player's balances, rows, deliveries and name at every worker. It cannot be undone. */
#pragma once

#include "operations/call.h"

struct lw_erased {
    /* Exactly one is set: the player's UUID, or the subject of a name that no player has. */
    const char *player;
    const char *name;
    uint64_t rows, balances, debts, deliveries, waiting_grants, earlier_marks;
};

/* Needs a reason. It is refused, before anything is gone, while something of value is open. */
bool lw_player_erase(struct lw_call *call, const char *player, struct lw_erased *erased);

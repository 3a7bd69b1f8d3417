/* What a decision has done with goods so far. Private to lib/game. */
#pragma once

#include "base/map.h"
#include "game/stake.h"

/* What one player is owed in one realm. */
struct lw_parcel {
    const char *player;
    const char *realm;
    Good **goods;
    size_t good_count;
};

struct lw_settlement {
    uint32_t item_amounts_left[LW_STAKE_MAX_ITEMS];
    int64_t xp_left;
    int64_t money_left;
    struct lw_map parcels;
};

/* The first call puts the stake in the audit event. */
struct lw_settlement *lw_settlement_of(struct lw_decision *decision);

void lw_settlement_note(struct lw_decision *decision, FlowKind kind, const Good *good);
void lw_settlement_owe(struct lw_decision *decision, const char *player, const char *realm,
                       const Good *good);

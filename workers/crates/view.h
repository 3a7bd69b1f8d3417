/* A crate as one player sees it: texts with their tokens filled, and rewards with their odds. */
#pragma once

#include "workers/crates/rules.h"

enum {
    VIEW_PLAYER_TOKENS = 6,
};

struct crate_view {
    struct lw_decision *decision;
    const struct crate *crate; /* NULL for what belongs to no crate: its tokens stay unfilled. */
    const CratePermissions *permissions;
    /* Each is worked out when it is first needed, since it reads the player's rows. */
    struct lw_token tokens[VIEW_PLAYER_TOKENS];
    const double *chances;
    const double *long_run_chances;
    RewardStock **stocks;
};

char *view_text(struct crate_view *view, const char *text);
Item *view_item(struct crate_view *view, const Item *item);

/* An icon or an open button, with the lines for the crate's cost, window and permissions. */
Item *view_entrance(struct crate_view *view, const Item *item);

/* With its name, its lore, and the lines for its chance, rarity, stock, window and permissions. */
Item *view_reward(struct crate_view *view, size_t position);

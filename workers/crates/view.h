/* A crate as one player sees it: texts with their tokens filled, and rewards with their odds. */
#pragma once

#include "workers/crates/rules.h"

enum {
    VIEW_PLAYER_TOKENS = 6,
};

struct crate_view {
    struct lw_decision *decision;
    const struct crate
        *crate; /* NULL for what belongs to no crate, where tokens stay as they are. */
    /* Each is worked out when it is first needed, since it reads the player's rows. */
    struct lw_token tokens[VIEW_PLAYER_TOKENS];
    const double *chances;
    const double *long_run_chances;
};

char *view_text(struct crate_view *view, const char *text);
Item *view_item(struct crate_view *view, const Item *item);

/* With its name, its lore, and the lines for its chance and its rarity. */
Item *view_reward(struct crate_view *view, size_t position);

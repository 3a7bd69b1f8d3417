/* The kinds of player who stand out. Each is a reason to look, and none is proof. */
#pragma once

#include "audit/view.h"

enum {
    OUTLIERS_OF_A_KIND_MAX = 20
};

struct outliers {
    struct view *view;
    struct view_period period;
    json_t *list;
};

/* Adds an entry, and returns its "others" for the caller to fill. `trace` may be NULL. */
json_t *outliers_add(struct outliers *outliers, const char *kind, const char *player,
                     const char *why, const char *trace);

/* The player's name, or else the UUID. */
const char *outliers_name(struct outliers *outliers, const char *player);

/* In outliers_transfers.c. */
void outliers_find_rings(struct outliers *outliers);
void outliers_find_funnels(struct outliers *outliers);

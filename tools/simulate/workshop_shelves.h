/* The custom items that the cluster has, for the plays whose players need gear and consumables. */
#pragma once

#include "base/map.h"
#include "proto/workshop.h"
#include "tools/simulate/play.h"

enum {
    SHELF_COUNT = CUSTOM_ITEM_ROLE_LUCKY_TICKET + 1
};

#define ROLE_GEAR CUSTOM_ITEM_ROLE_UNSPECIFIED

struct shelf {
    const CustomItemEntry **entries;
    size_t count;
    struct lw_map by_id;
};

struct shelves {
    struct shelf by_role[SHELF_COUNT];
};

/* Asks the workshop for every page of its catalog. */
void shelves_stock(struct sim_world *world, struct shelves *shelves);

/* Any entry of that role, or NULL. */
const CustomItemEntry *shelves_any(struct sim_world *world, const struct shelves *shelves,
                                   CustomItemRole role);

/* The items below are in sim_scratch, and in the player's inventory. */

/* A new piece of Elite gear, worn and at any level: from the catalog, or as a mob drops it. */
Item *shelves_find_gear(struct sim_world *world, const struct shelves *shelves,
                        struct sim_player *player);

/* One piece of Elite gear that the player has, or sometimes a new one. */
Item *shelves_gear(struct sim_world *world, const struct shelves *shelves,
                   struct sim_player *player);

/* A stack of that role that the player has, or sometimes a new one. NULL if none is configured. */
Item *shelves_supply(struct sim_world *world, const struct shelves *shelves,
                     struct sim_player *player, CustomItemRole role);

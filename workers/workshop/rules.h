/* The workshop's rules and refusals. Private to the worker. */
#pragma once

#include "decision/decision.h"
#include "proto/workshop.h"
#include "workers/workshop/config.h"

// clang-format off
#define WORKSHOP_REFUSALS(X)                                                                       \
    X(BAD_CONFIG, "The chance of scrap is invalid. `lootworks check` says why.")                   \
    X(NOT_ELITE, "The item is not an Elite item.")                                                 \
    X(NO_DURABILITY, "The item has no durability.")                                                \
    X(NOT_OWNER, "It is soulbound to another player.")                                             \
    X(SCRAP_UNAVAILABLE, "The scrap for the item's level is not configured.")                      \
    X(NOT_SCRAP, "The second item is not repair scrap.")                                           \
    X(NOT_A_SCROLL, "The second item is not an unbind scroll.")                                    \
    X(UNKNOWN_ITEM, "No enabled custom item has that name.")                                       \
    X(EMPTY_POOL, "The random pool has no item that this player may get.")
// clang-format on

enum {
    LW_REFUSALS_BEGIN(workshop),
    WORKSHOP_REFUSALS(LW_REFUSAL_NAME)
};

lw_rule scrap_items, scrap_describe;
lw_rule repair_item, unbind_item;
lw_rule catalog_list, catalog_give, catalog_draw;

/* Whether the subject, who has these permissions, may use up the item. */
bool soulbind_allows(const struct lw_decision *decision, const Item *item, char *const *permissions,
                     size_t permission_count);

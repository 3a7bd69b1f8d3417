/* The fragments worker's rules and refusals. */
#pragma once

#include "decision/ledger.h"

#define FRAGMENTS_LEDGER "fragments"

// clang-format off
#define FRAGMENTS_REFUSALS(X)                                                                      \
    X(BAD_CONFIG, "A setting that this depends on is invalid. `lootworks check` names it.")        \
    X(BAD_NAME, "That is not the name of a block or a mob.")                                       \
    X(BAD_RECEIVER, "Fragments can be sent only to another player's UUID.")
// clang-format on

enum {
    LW_REFUSALS_BEGIN(fragments),
    FRAGMENTS_REFUSALS(LW_REFUSAL_NAME)
};

/* earn.c */
lw_rule fragments_block_broken, fragments_mob_killed, fragments_get_sources;

/* wallet.c */
lw_rule fragments_give, fragments_take, fragments_set, fragments_spend, fragments_send,
    fragments_get, fragments_get_top;

/* cost.c */
lw_rule fragments_charge_cost, fragments_refund_cost;

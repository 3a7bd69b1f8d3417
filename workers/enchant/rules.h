/* The enchant worker's rules and refusals. Private to the worker. */
#pragma once

#include "decision/rows.h"
#include "proto/enchant.h"
#include "workers/enchant/config.h"

#define COINS_LEDGER "coins"
#define CHALLENGE_ROW "challenge"

// clang-format off
#define ENCHANT_REFUSALS(X)                                                                        \
    X(BAD_CONFIG, "A setting that this depends on is invalid. `lootworks check` names it.")        \
    X(OUTSIDE_ECONOMY, "An outside economy is in use, so the coin ledger does not change.")        \
    X(NOT_ENCHANTABLE, "Only an Elite item that is neither a book nor a ticket can be enchanted.") \
    X(NOT_A_BOOK, "The second item is not an enchanted book.")                                     \
    X(EMPTY_BOOK, "The book holds no enchantment.")                                                \
    X(NOT_A_TICKET, "The third item is not a lucky ticket.")                                       \
    X(BAD_ENCHANTMENTS, "An item lists too many enchantments, or one of them twice.")              \
    X(UNKNOWN_ENCHANTMENT, "The item or the book has an enchantment that is not defined.")         \
    X(ENCHANTMENT_DISABLED, "The result would have an enchantment that is disabled.")              \
    X(LEVEL_CAP, "The result would pass an enchantment's highest level.")                          \
    X(NO_PROVIDER, "This server cannot run a custom effect that the result would have.")           \
    X(INCOMPATIBLE, "An enchantment does not go on this kind of item.")                            \
    X(CONFLICT, "The result would have two enchantments that exclude each other.")                 \
    X(PRICE_LIMIT, "The item's weight is above 214, so its price is past the limit.")              \
    X(PRICE_CHANGED, "The price is not the one that the attempt names.")                           \
    X(CHALLENGE_OPEN, "The player has a challenge to finish first.")                               \
    X(NO_CHALLENGE, "That challenge is over, or never began.")                                     \
    X(PRIVATE_CHALLENGE, "The challenge belongs to another server.")
// clang-format on

enum {
    LW_REFUSALS_BEGIN(enchant),
    ENCHANT_REFUSALS(LW_REFUSAL_NAME)
};

lw_rule coins_give, coins_charge_cost, coins_refund_cost, coins_take, coins_set, coins_get;
lw_rule enchant_quote, enchant_attempt;
lw_rule challenge_renew, challenge_end, challenge_get, challenge_time_out;

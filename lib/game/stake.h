/*
 * What a rule does with the stake, and what it owes to players. Whatever it leaves of the stake
 * goes back. All that one decision sends to a player in a realm is one delivery, in order.
 */
#pragma once

#include "decision/decision.h"
#include "game/goods.h"

/* For every worker's `custody`. */
extern const struct lw_custody lw_mailbox_custody;

/* The stake as it was sent. An item has a material and an amount of 1 to 10,000. */
size_t lw_stake_item_count(const struct lw_decision *decision);
const Item *lw_stake_item(const struct lw_decision *decision, size_t position); /* Or NULL. */
int64_t lw_stake_xp(const struct lw_decision *decision);
int64_t lw_stake_money(const struct lw_decision *decision);

/* The rule has checked that the stake has that much left. */
void lw_stake_consume(struct lw_decision *decision, size_t position, uint32_t amount);
void lw_stake_consume_xp(struct lw_decision *decision, int64_t points);
void lw_stake_consume_money(struct lw_decision *decision, int64_t money);

/* Consumes as many units as `changed` has, and delivers it. */
void lw_stake_replace(struct lw_decision *decision, size_t position, const Item *changed);

/* Takes part of the stake, for the rule to store in a row until a later decision ends the hold. */
Good *lw_stake_hold(struct lw_decision *decision, size_t position, uint32_t amount);
Good *lw_stake_hold_money(struct lw_decision *decision, int64_t money);

/* The ends of a hold. To give back a changed item, consume the held one and deliver the new. */
void lw_held_return(struct lw_decision *decision, const Good *good);
void lw_held_consume(struct lw_decision *decision, const Good *good);

/* Something new, for the subject in the decision's realm, or for any player's UUID in any. */
void lw_deliver(struct lw_decision *decision, const Good *good);
void lw_deliver_to(struct lw_decision *decision, const char *player, const char *realm,
                   const Good *good);

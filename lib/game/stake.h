/*
 * Functions with which a rule consumes or holds the stake, and delivers goods. Whatever the rule
 * leaves of the stake is returned to the player. The goods that one decision sends to one player in
 * one realm form one delivery, in order.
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

/* These use up part of the stake. The rule must have checked that there is that much left. */
void lw_stake_consume(struct lw_decision *decision, size_t position, uint32_t amount);
void lw_stake_consume_xp(struct lw_decision *decision, int64_t points);
void lw_stake_consume_money(struct lw_decision *decision, int64_t money);

/* Consumes as many units as `changed` has, and delivers it. */
void lw_stake_replace(struct lw_decision *decision, size_t position, const Item *changed);

/* Takes part of the stake, for the rule to store in a row until a later decision ends the hold. */
Good *lw_stake_hold(struct lw_decision *decision, size_t position, uint32_t amount);
Good *lw_stake_hold_money(struct lw_decision *decision, int64_t money);

/* These release held goods. To return a changed item, consume the held one and deliver the new. */
void lw_held_return(struct lw_decision *decision, const Good *good);
void lw_held_consume(struct lw_decision *decision, const Good *good);

/*
 * These deliver new goods: to the subject in the decision's realm, or to any player in any realm.
 */
void lw_deliver(struct lw_decision *decision, const Good *good);
void lw_deliver_to(struct lw_decision *decision, const char *player, const char *realm,
                   const Good *good);

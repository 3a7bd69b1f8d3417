/* The functions with which a rule consumes, holds and releases a stake, and delivers goods. */
#include "game/stake.h"

#include "game/settlement.h"

size_t lw_stake_item_count(const struct lw_decision *decision)
{
    return decision->stake != NULL ? decision->stake->n_items : 0;
}

const Item *lw_stake_item(const struct lw_decision *decision, size_t position)
{
    return position < lw_stake_item_count(decision) ? decision->stake->items[position] : NULL;
}

int64_t lw_stake_xp(const struct lw_decision *decision)
{
    return decision->stake != NULL ? decision->stake->xp_points : 0;
}

int64_t lw_stake_money(const struct lw_decision *decision)
{
    return decision->stake != NULL ? decision->stake->money : 0;
}

static Good *take_items(struct lw_decision *decision, FlowKind fate, size_t position,
                        uint32_t amount)
{
    const Item *item = lw_stake_item(decision, position);
    LW_ASSERT(item != NULL);
    uint32_t *left = &lw_settlement_of(decision)->item_amounts_left[position];
    LW_ASSERT(amount <= *left);
    *left -= amount;
    Good *good = lw_good_item(decision->arena, lw_item_with_amount(decision->arena, item, amount));
    if (amount > 0)
        lw_settlement_note(decision, fate, good);
    return good;
}

static Good *take_amount(struct lw_decision *decision, FlowKind fate, int64_t *left, int64_t amount,
                         Good *good)
{
    LW_ASSERT(amount >= 0 && amount <= *left);
    *left -= amount;
    if (amount > 0)
        lw_settlement_note(decision, fate, good);
    return good;
}

void lw_stake_consume(struct lw_decision *decision, size_t position, uint32_t amount)
{
    take_items(decision, FLOW_KIND_CONSUMED, position, amount);
}

void lw_stake_consume_xp(struct lw_decision *decision, int64_t points)
{
    take_amount(decision, FLOW_KIND_CONSUMED, &lw_settlement_of(decision)->xp_left, points,
                lw_good_xp(decision->arena, points));
}

void lw_stake_consume_money(struct lw_decision *decision, int64_t money)
{
    take_amount(decision, FLOW_KIND_CONSUMED, &lw_settlement_of(decision)->money_left, money,
                lw_good_money(decision->arena, money));
}

void lw_stake_replace(struct lw_decision *decision, size_t position, const Item *changed)
{
    lw_stake_consume(decision, position, changed->amount);
    lw_deliver(decision, lw_good_item(decision->arena, changed));
}

Good *lw_stake_hold(struct lw_decision *decision, size_t position, uint32_t amount)
{
    return take_items(decision, FLOW_KIND_HELD, position, amount);
}

Good *lw_stake_hold_money(struct lw_decision *decision, int64_t money)
{
    return take_amount(decision, FLOW_KIND_HELD, &lw_settlement_of(decision)->money_left, money,
                       lw_good_money(decision->arena, money));
}

/* A price of 0 holds nothing, and a reward of 0 is none. */
static bool is_nothing(const Good *good)
{
    return (good->kind_case == GOOD__KIND_MONEY && good->money == 0) ||
           (good->kind_case == GOOD__KIND_XP_POINTS && good->xp_points == 0) ||
           (good->kind_case == GOOD__KIND_ITEM && good->item->amount == 0);
}

void lw_held_return(struct lw_decision *decision, const Good *good)
{
    if (is_nothing(good))
        return;
    lw_settlement_note(decision, FLOW_KIND_UNHELD, good);
    lw_settlement_owe(decision, decision->subject, decision->realm, good);
}

void lw_held_consume(struct lw_decision *decision, const Good *good)
{
    if (is_nothing(good))
        return;
    lw_settlement_note(decision, FLOW_KIND_UNHELD, good);
    lw_settlement_note(decision, FLOW_KIND_CONSUMED, good);
}

void lw_deliver(struct lw_decision *decision, const Good *good)
{
    lw_deliver_to(decision, decision->subject, decision->realm, good);
}

void lw_deliver_to(struct lw_decision *decision, const char *player, const char *realm,
                   const Good *good)
{
    if (is_nothing(good))
        return;
    lw_settlement_note(decision, FLOW_KIND_CREATED, good);
    lw_settlement_owe(decision, player, realm, good);
}

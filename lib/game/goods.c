/* Items and goods. */
#include "game/goods.h"

#include "base/text.h"

char *lw_bukkit_name(struct lw_arena *arena, const char *text)
{
    char *upper = lw_text_upper(arena, text);
    return lw_text_starts_with(upper, "MINECRAFT:") ? upper + strlen("MINECRAFT:") : upper;
}

Item *lw_item_new(struct lw_arena *arena, const char *material, uint32_t amount)
{
    Item *item = LW_NEW(arena, Item);
    item->material = LW_BORROW(material);
    item->amount = amount;
    return item;
}

Item *lw_item_with_amount(struct lw_arena *arena, const Item *item, uint32_t amount)
{
    Item *copy = lw_arena_copy(arena, item, sizeof *item);
    copy->amount = amount;
    return copy;
}

Item *lw_item_next_revision(struct lw_arena *arena, const Item *item)
{
    Item *next = lw_message_clone(arena, item);
    next->amount = 1;
    next->revision++;
    return next;
}

static Good *good_of_kind(struct lw_arena *arena, Good__KindCase kind)
{
    Good *good = LW_NEW(arena, Good);
    good->kind_case = kind;
    return good;
}

Good *lw_good_item(struct lw_arena *arena, const Item *item)
{
    Good *good = good_of_kind(arena, GOOD__KIND_ITEM);
    good->item = (Item *)item;
    return good;
}

Good *lw_good_xp(struct lw_arena *arena, int64_t points)
{
    Good *good = good_of_kind(arena, GOOD__KIND_XP_POINTS);
    good->xp_points = points;
    return good;
}

Good *lw_good_money(struct lw_arena *arena, int64_t money)
{
    Good *good = good_of_kind(arena, GOOD__KIND_MONEY);
    good->money = money;
    return good;
}

Good *lw_good_console_command(struct lw_arena *arena, const char *command)
{
    Good *good = good_of_kind(arena, GOOD__KIND_CONSOLE_COMMAND);
    good->console_command = LW_BORROW(command);
    return good;
}

Good *lw_good_player_command(struct lw_arena *arena, const char *command)
{
    Good *good = good_of_kind(arena, GOOD__KIND_PLAYER_COMMAND);
    good->player_command = LW_BORROW(command);
    return good;
}

Good *lw_good_trigger(struct lw_arena *arena, const char *trigger)
{
    Good *good = good_of_kind(arena, GOOD__KIND_TRIGGER);
    good->trigger = LW_BORROW(trigger);
    return good;
}

const Item *lw_good_as_item(const Good *good)
{
    return good != NULL && good->kind_case == GOOD__KIND_ITEM ? good->item : NULL;
}

int64_t lw_good_units(const Good *good)
{
    switch (good->kind_case) {
    case GOOD__KIND_ITEM:
        return good->item->amount;
    case GOOD__KIND_XP_POINTS:
        return good->xp_points;
    case GOOD__KIND_MONEY:
        return good->money;
    default:
        return 1;
    }
}

Good **lw_goods_of_stake(struct lw_arena *arena, const Stake *stake, size_t *count)
{
    Good **goods = NULL;
    *count = 0;
    if (stake == NULL)
        return NULL;
    for (size_t i = 0; i < stake->n_items; i++)
        LW_APPEND(arena, goods, *count, lw_good_item(arena, stake->items[i]));
    if (stake->xp_points != 0)
        LW_APPEND(arena, goods, *count, lw_good_xp(arena, stake->xp_points));
    if (stake->money != 0)
        LW_APPEND(arena, goods, *count, lw_good_money(arena, stake->money));
    return goods;
}

Stake *lw_stake_of_goods(struct lw_arena *arena, Good *const *goods, size_t count)
{
    Stake *stake = LW_NEW(arena, Stake);
    for (size_t i = 0; i < count; i++) {
        if (goods[i]->kind_case == GOOD__KIND_ITEM)
            LW_APPEND(arena, stake->items, stake->n_items, goods[i]->item);
        else if (goods[i]->kind_case == GOOD__KIND_XP_POINTS)
            stake->xp_points = goods[i]->xp_points;
        else if (goods[i]->kind_case == GOOD__KIND_MONEY)
            stake->money = goods[i]->money;
    }
    return stake;
}

bool lw_good_is_in_save(const Good *good)
{
    return good->kind_case == GOOD__KIND_ITEM || good->kind_case == GOOD__KIND_XP_POINTS;
}

static const char *item_fault(const Item *item)
{
    if (item->material[0] == '\0')
        return "An item has no material.";
    if (item->amount < 1 || item->amount > LW_ITEM_MAX_AMOUNT)
        return "An item's amount is not between 1 and 10,000.";
    return NULL;
}

/* A console would run what follows a line break as a command of its own. */
static bool is_a_line(const char *text)
{
    return *text != '\0' && !lw_text_has_control(text);
}

const char *lw_good_fault(const Good *good)
{
    switch (good->kind_case) {
    case GOOD__KIND_ITEM:
        return item_fault(good->item);
    case GOOD__KIND_XP_POINTS:
        return good->xp_points > 0 ? NULL : "An amount of XP points is not above zero.";
    case GOOD__KIND_MONEY:
        return good->money > 0 ? NULL : "An amount of money is not above zero.";
    case GOOD__KIND_CONSOLE_COMMAND:
        return is_a_line(good->console_command) ? NULL
                                                : "A console command is not one line of text.";
    case GOOD__KIND_PLAYER_COMMAND:
        return is_a_line(good->player_command) ? NULL
                                               : "A player's command is not one line of text.";
    case GOOD__KIND_TRIGGER:
        return is_a_line(good->trigger) ? NULL : "A trigger is not one line of text.";
    default:
        return "A good is of no known kind.";
    }
}

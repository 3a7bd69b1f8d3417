/* Items and stakes in few words, and deliveries as text. */
#include "tests/support/armoury.h"

#include <inttypes.h>
#include <stdlib.h>

#include "game/goods.h"
#include "proto/mailbox.h"
#include "tests/support/disk.h"

Item *armoury_item(struct lw_arena *arena, const char *material, const char *enchantments)
{
    Item *item = lw_item_new(arena, material, 1);
    item->elite = true;
    item->durability = LW_NEW(arena, Durability);
    size_t count;
    char **parts = lw_text_split(arena, enchantments, ',', &count);
    for (size_t i = 0; i < count && enchantments[0] != '\0'; i++) {
        Enchantment *enchantment = LW_NEW(arena, Enchantment);
        enchantment->name = lw_text_trim(arena, parts[i]);
        char *space = strchr(enchantment->name, ' ');
        require(space != NULL);
        *space = '\0';
        enchantment->level = (uint32_t)strtoul(space + 1, NULL, 10);
        LW_APPEND(arena, item->enchantments, item->n_enchantments, enchantment);
    }
    return item;
}

Item *armoury_book(struct lw_arena *arena, const char *enchantments)
{
    Item *book = armoury_item(arena, "ENCHANTED_BOOK", enchantments);
    book->elite = false;
    book->durability = NULL;
    return book;
}

Item *armoury_custom(struct lw_arena *arena, const char *id, const char *material)
{
    Item *item = lw_item_new(arena, material, 1);
    item->elite = true;
    item->custom_item_id = LW_BORROW(id);
    return item;
}

Stake *armoury_stake(struct lw_arena *arena, Item *const *items)
{
    Stake *stake = LW_NEW(arena, Stake);
    for (; *items != NULL; items++)
        LW_APPEND(arena, stake->items, stake->n_items, *items);
    return stake;
}

const char *armoury_levels(struct lw_arena *arena, Enchantment *const *enchantments, size_t count)
{
    const char *text = "";
    for (size_t i = 0; i < count; i++)
        text = lw_text_format(arena, "%s%s%s %u", text, i > 0 ? ", " : "", enchantments[i]->name,
                              enchantments[i]->level);
    return text;
}

static const char *describe(struct lw_arena *arena, const Good *good)
{
    if (good->kind_case == GOOD__KIND_MONEY)
        return lw_text_format(arena, "%" PRId64 " money", good->money);
    if (good->kind_case == GOOD__KIND_XP_POINTS)
        return lw_text_format(arena, "%" PRId64 " XP", good->xp_points);
    require(good->kind_case == GOOD__KIND_ITEM);
    const Item *item = good->item;
    const char *text = item->custom_item_id[0] != '\0' ? item->custom_item_id : item->material;
    if (item->amount != 1)
        text = lw_text_format(arena, "%u %s", item->amount, text);
    if (item->n_enchantments == 0)
        return text;
    return lw_text_format(arena, "%s (%s)", text,
                          armoury_levels(arena, item->enchantments, item->n_enchantments));
}

const char *armoury_delivered(struct testbed *bed)
{
    const Deposit *deposit = SENT(bed, PLAYER, Deposit);
    const char *text = "";
    for (size_t i = 0; deposit != NULL && i < deposit->n_goods; i++)
        text = lw_text_format(&bed->arena, "%s%s%s", text, i > 0 ? "; " : "",
                              describe(&bed->arena, deposit->goods[i]));
    return text;
}

Item *armoury_delivered_item(const struct testbed *bed, size_t position)
{
    const Deposit *deposit = SENT(bed, PLAYER, Deposit);
    require(deposit != NULL && position < deposit->n_goods);
    require(deposit->goods[position]->kind_case == GOOD__KIND_ITEM);
    return deposit->goods[position]->item;
}

const char *armoury_shared(struct lw_arena *arena, const char *path)
{
    return lw_text_format(arena, "%s/%s", disk_shared_folder(), path);
}

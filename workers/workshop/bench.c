/* Repair and unbinding: each spends one consumable on one piece of Elite gear. */
#include "base/checked.h"
#include "elitemobs/loot.h"
#include "game/stake.h"
#include "workers/workshop/rules.h"

/* Positions in the stake. */
enum {
    GEAR,
    CONSUMABLE,
    POSITION_COUNT,
};

static lw_verdict check_gear(struct lw_decision *decision, const char *consumable)
{
    if (lw_stake_item_count(decision) != POSITION_COUNT)
        return lw_refuse(decision, REFUSAL_BAD_STAKE, "Stake the item, then the %s.", consumable);
    const Item *gear = lw_stake_item(decision, GEAR);
    if (!gear->elite)
        return REFUSAL_NOT_ELITE;
    return gear->durability != NULL ? REFUSAL_NONE : REFUSAL_NO_DURABILITY;
}

static const struct lw_custom_item *staked_consumable(const struct lw_decision *decision,
                                                      enum lw_consumable kind)
{
    const struct workshop_config *config = decision->config;
    return lw_catalog_consumable(config->catalog, lw_stake_item(decision, CONSUMABLE), kind);
}

static WorkshopItem *hand_back(struct lw_decision *decision, const Item *changed)
{
    lw_stake_consume(decision, CONSUMABLE, 1);
    lw_stake_replace(decision, GEAR, changed);
    WorkshopItem *reply = LW_REPLY(decision, WorkshopItem);
    reply->item = lw_loot_describe(decision->arena, changed);
    return reply;
}

/* Anyone may repair anyone's item, and the scrap is spent even on one that is undamaged. */
lw_verdict repair_item(struct lw_decision *decision)
{
    LW_TRY(check_gear(decision, "scrap"));
    const struct lw_custom_item *scrap = staked_consumable(decision, LW_CONSUMABLE_REPAIR_SCRAP);
    if (scrap == NULL)
        return REFUSAL_NOT_SCRAP;

    Item *gear = lw_item_next_revision(decision->arena, lw_stake_item(decision, GEAR));
    uint32_t repaired = LW_MIN(gear->durability->damage, scrap->tier * DURABILITY_PER_TIER);
    gear->durability->damage -= repaired;
    hand_back(decision, gear)->repaired = repaired;
    return REFUSAL_NONE;
}

static void drop_soulbind_marker(Item *gear)
{
    size_t kept = 0;
    for (size_t i = 0; i < gear->n_enchantments; i++)
        if (lw_enchantment_marker(gear->enchantments[i]->name) != LW_MARKER_SOULBIND)
            gear->enchantments[kept++] = gear->enchantments[i];
    gear->n_enchantments = kept;
}

/* Only the scroll's owner is checked, so a player can free an item that another gave away. */
lw_verdict unbind_item(struct lw_decision *decision)
{
    const UnbindItem *unbind = LW_COMMAND(decision, UnbindItem);
    LW_TRY(check_gear(decision, "scroll"));
    if (staked_consumable(decision, LW_CONSUMABLE_UNBIND) == NULL)
        return REFUSAL_NOT_A_SCROLL;
    if (!soulbind_allows(decision, lw_stake_item(decision, CONSUMABLE), unbind->permissions,
                         unbind->n_permissions))
        return lw_refuse(decision, REFUSAL_NOT_OWNER, "The scroll is soulbound to another player.");

    Item *gear = lw_item_next_revision(decision->arena, lw_stake_item(decision, GEAR));
    gear->owner = LW_BORROW("");
    gear->prestige_tag = LW_BORROW("");
    drop_soulbind_marker(gear);
    hand_back(decision, gear);
    return REFUSAL_NONE;
}

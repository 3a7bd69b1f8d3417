/*
 * Loot: every entry rolls for every damager. Special loot and class loot need a minimum share of
 * the damage.
 */
#include "workers/boss/payday.h"

#include "decision/roll.h"
#include "elitemobs/loot.h"
#include "game/contracts.h"
#include "game/player.h"
#include "game/stake.h"
#include "proto/enchant.h"

bool drop_is_permitted(const BossDrop *drop, const EncounterDamagerRow *damager)
{
    for (size_t i = 0; i < drop->n_permissions; i++)
        if (!lw_player_has_permission(damager->permissions, damager->n_permissions,
                                      drop->permissions[i]))
            return false;
    return true;
}

/* Coins are not given here, so that one damager's can go in one command. */
void drop_give(struct lw_decision *decision, const BossDrop *drop,
               const EncounterDamagerRow *damager)
{
    struct lw_arena *arena = decision->arena;
    char *player = damager->damager->player;
    if (drop->item != NULL) {
        Item *item = lw_item_with_amount(arena, drop->item, drop->item->amount);
        item->owner = drop->soulbound ? player : "";
        lw_loot_stamp(decision, item);
        lw_deliver_to(decision, player, damager->realm, lw_good_item(arena, item));
    }
    const char *name = damager->damager->player_name;
    const struct lw_token tokens[] = {{"%player%", name}, {"$players", name}, {"$player", name}};
    for (uint32_t i = 0; i < drop->times; i++) {
        const char *command = lw_text_fill(arena, drop->console_command, tokens, LW_COUNT(tokens));
        lw_deliver_to(decision, player, damager->realm, lw_good_console_command(arena, command));
    }
}

static void give_coins(struct lw_decision *decision, int64_t amount, const char *boss,
                       const EncounterDamagerRow *damager)
{
    GiveCoins *coins = LW_NEW(decision->arena, GiveCoins);
    coins->amount = amount;
    coins->earned = true;
    coins->reason = lw_text_format(decision->arena, "boss:%s",
                                   lw_text_clip(decision->arena, boss, BOSS_NAME_MAX_BYTES / 2));
    const char *realm = decision->realm;
    decision->realm = damager->realm;
    lw_send(decision, &lw_enchant_contract, damager->damager->player, coins);
    decision->realm = realm;
}

static const BossDrop *roll_special(struct lw_decision *decision, const EncounterLootRow *loot)
{
    bool drops = false;
    for (size_t i = 0; i < loot->n_special_chances && !drops; i++) {
        bool is_last = i + 1 == loot->n_special_chances;
        drops = lw_roll_chance(decision, is_last ? "special:normal" : "special:boss",
                               loot->special_chances[i]);
    }
    if (!drops)
        return NULL;
    size_t count = loot->n_special_drops;
    const char **labels = LW_ALLOC(decision->arena, const char *, count);
    double *chances = LW_ALLOC(decision->arena, double, count);
    for (size_t i = 0; i < count; i++) {
        labels[i] = loot->special_drops[i]->label;
        chances[i] = loot->special_drops[i]->chance;
    }
    struct lw_odds odds = {labels, chances, count};
    return loot->special_drops[lw_roll_pick(decision, "special:item", odds)];
}

bool drop_hits(struct lw_decision *decision, const BossDrop *drop)
{
    return drop->chance >= 1 ||
           lw_roll_chance(decision, lw_text_format(decision->arena, "loot:%s", drop->label),
                          drop->chance);
}

static void share_or_give(struct payday *payday, const BossDrop *drop,
                          const EncounterDamagerRow *damager)
{
    if (!votes_share(payday, drop, damager))
        drop_give(payday->decision, drop, damager);
}

void payday_pay(struct payday *payday, const EncounterDamagerRow *damager)
{
    struct lw_decision *decision = payday->decision;
    const EncounterLootRow *loot = payday->payout->loot;
    int64_t coins = 0;
    for (size_t i = 0; i < loot->n_drops; i++) {
        const BossDrop *drop = loot->drops[i];
        if (!drop->class_loot && drop_is_permitted(drop, damager) && drop_hits(decision, drop)) {
            share_or_give(payday, drop, damager);
            coins += drop->coins;
        }
    }
    if (coins > 0)
        give_coins(decision, coins, payday->payout->boss, damager);

    if (damager->damager->damage < loot->special_min_damage)
        return;
    const BossDrop *class_drop = class_loot_roll(payday, damager);
    if (class_drop != NULL)
        share_or_give(payday, class_drop, damager);
    const BossDrop *special = roll_special(decision, loot);
    if (special != NULL && drop_is_permitted(special, damager))
        drop_give(decision, special, damager);
}

/* Loot: every entry rolls for every damager. Special loot and class loot need a share. */
#include "workers/boss/drops.h"

#include "decision/roll.h"
#include "elitemobs/loot.h"
#include "game/contracts.h"
#include "game/player.h"
#include "game/stake.h"
#include "proto/enchant.h"

#define SPECIAL_LOOT_MIN_SHARE 0.1

enum {
    AUDIT_ENTRY_BYTES = 160, /* A roll and a flow, without the texts in them. */
    NAME_GROWTH = 6,         /* "$player" can become a UUID. */
};

static BossDrop *drop_of_item(struct lw_arena *arena, const BossDrop *terms,
                              const struct lw_custom_item *item, uint32_t level, uint32_t amount)
{
    BossDrop *drop = LW_ALLOC(arena, BossDrop, 1);
    *drop = *terms;
    drop->label = LW_BORROW(item->id);
    drop->item = lw_loot_make(arena, item, level, amount, "");
    drop->soulbound = item->soulbound;
    if (item->permission[0] != '\0')
        LW_APPEND_COPY(arena, drop->permissions, drop->n_permissions, LW_BORROW(item->permission));
    return drop;
}

BossDrop *drop_of_entry(struct lw_arena *arena, const struct boss_loot_entry *entry, uint32_t level)
{
    if (entry->custom_item == NULL)
        return entry->drop;
    return drop_of_item(arena, entry->drop, entry->custom_item, level, entry->amount);
}

size_t drop_weight(const BossDrop *drop)
{
    return AUDIT_ENTRY_BYTES + protobuf_c_message_get_packed_size(&drop->base) +
           drop->times * (AUDIT_ENTRY_BYTES + NAME_GROWTH * strlen(drop->console_command));
}

static bool suits_difficulty(const struct boss_loot_entry *entry, const char *difficulty)
{
    bool suits = entry->difficulties.count == 0 || *difficulty == '\0';
    for (size_t i = 0; i < entry->difficulties.count; i++)
        suits |= lw_text_equal_any_case(entry->difficulties.items[i], difficulty);
    return suits;
}

static void add_special_drops(struct lw_arena *arena, const struct lw_special_loot *special,
                              const struct boss_file *file, const BossPhaseSummary *numbers,
                              EncounterLootRow *loot)
{
    const double *chances = lw_loot_chances(arena, &special->table);
    for (size_t i = 0; i < special->table.count; i++) {
        BossDrop *drop = drop_of_item(arena, LW_NEW(arena, BossDrop), special->table.items[i],
                                      numbers->level, 1);
        drop->chance = chances[i];
        LW_APPEND(arena, loot->special_drops, loot->n_special_drops, drop);
    }
    if (file->health_multiplier > 1)
        LW_APPEND(arena, loot->special_chances, loot->n_special_chances, special->boss_chance);
    LW_APPEND(arena, loot->special_chances, loot->n_special_chances, special->normal_chance);
}

EncounterLootRow *drops_of_boss(struct lw_arena *arena, const struct boss_config *config,
                                const struct boss_file *file, const BossPhaseSummary *numbers,
                                const char *difficulty)
{
    EncounterLootRow *loot = LW_NEW(arena, EncounterLootRow);
    for (size_t i = 0; i < file->loot_count; i++)
        if (file->loot[i].drop->chance > 0 && suits_difficulty(&file->loot[i], difficulty))
            LW_APPEND(arena, loot->drops, loot->n_drops,
                      drop_of_entry(arena, &file->loot[i], numbers->level));
    if (config->special_loot && file->drops_special_loot)
        add_special_drops(arena, &config->catalog->special, file, numbers, loot);
    loot->special_min_damage = numbers->max_health * SPECIAL_LOOT_MIN_SHARE;
    loot->class_chance = file->class_loot_chance;
    loot->death_commands = file->death_commands;
    loot->n_death_commands = file->death_command_count;
    loot->deliver_player_commands = config->deliver_player_commands;
    return loot;
}

static void add_permissions(struct lw_arena *arena, struct lw_texts *nodes, BossDrop *const *drops,
                            size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < drops[i]->n_permissions; j++)
            if (!lw_player_has_permission(nodes->items, nodes->count, drops[i]->permissions[j]))
                LW_APPEND(arena, nodes->items, nodes->count, drops[i]->permissions[j]);
}

struct lw_texts drops_permissions(struct lw_arena *arena, const EncounterLootRow *loot)
{
    struct lw_texts nodes = {0};
    add_permissions(arena, &nodes, loot->drops, loot->n_drops);
    add_permissions(arena, &nodes, loot->special_drops, loot->n_special_drops);
    return nodes;
}

static bool is_permitted(const BossDrop *drop, const EncounterDamagerRow *damager)
{
    for (size_t i = 0; i < drop->n_permissions; i++)
        if (!lw_player_has_permission(damager->permissions, damager->n_permissions,
                                      drop->permissions[i]))
            return false;
    return true;
}

/* Coins are not given here, so that one damager's can go in one command. */
static void give(struct lw_decision *decision, const BossDrop *drop,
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

static bool hits(struct lw_decision *decision, const BossDrop *drop)
{
    return drop->chance >= 1 ||
           lw_roll_chance(decision, lw_text_format(decision->arena, "loot:%s", drop->label),
                          drop->chance);
}

static const BossDrop *roll_class_loot(struct lw_decision *decision, const EncounterLootRow *loot,
                                       const EncounterDamagerRow *damager)
{
    const BossDrop **open = NULL;
    size_t count = 0;
    for (size_t i = 0; loot->class_chance > 0 && i < loot->n_drops; i++)
        if (loot->drops[i]->class_loot && is_permitted(loot->drops[i], damager))
            LW_APPEND(decision->arena, open, count, loot->drops[i]);
    if (count == 0 || !lw_roll_chance(decision, "class:drop", loot->class_chance))
        return NULL;
    const BossDrop *picked = open[lw_roll_below(decision, "class:item", (uint32_t)count)];
    return hits(decision, picked) ? picked : NULL;
}

void drops_pay(struct lw_decision *decision, const EncounterLootRow *loot, const char *boss,
               const EncounterDamagerRow *damager)
{
    int64_t coins = 0;
    for (size_t i = 0; i < loot->n_drops; i++) {
        const BossDrop *drop = loot->drops[i];
        if (!drop->class_loot && is_permitted(drop, damager) && hits(decision, drop)) {
            give(decision, drop, damager);
            coins += drop->coins;
        }
    }
    if (coins > 0)
        give_coins(decision, coins, boss, damager);

    if (damager->damager->damage < loot->special_min_damage)
        return;
    const BossDrop *class_drop = roll_class_loot(decision, loot, damager);
    if (class_drop != NULL)
        give(decision, class_drop, damager);
    const BossDrop *special = roll_special(decision, loot);
    if (special != NULL && is_permitted(special, damager))
        give(decision, special, damager);
}

/*
 * Which class loot a damager earns, and how it is enchanted. The pick narrows in steps: gear that
 * suits the player's class or other gear, then a category by its weight, then a family and an
 * entry, each evenly.
 */
#include <math.h>

#include "base/checked.h"
#include "decision/roll.h"
#include "workers/boss/class_loot.h"
#include "workers/boss/payday.h"

struct candidate {
    const BossDrop *drop;
    bool suits;
    enum class_category category;
    size_t entries_in_family;
};

/* What the candidates that suit, or those that do not, have of each category. */
struct bucket {
    double weights[CLASS_CATEGORY_COUNT];
    double families[CLASS_CATEGORY_COUNT];
};

static double total_weight(const struct bucket *bucket)
{
    double total = 0;
    for (size_t i = 0; i < CLASS_CATEGORY_COUNT; i++)
        total += bucket->weights[i];
    return total;
}

static const BossDrop *pick(struct lw_decision *decision, const EncounterLootRow *loot,
                            struct candidate *candidates, size_t count)
{
    struct bucket buckets[2] = {0};
    for (struct candidate *one = candidates; one < candidates + count; one++) {
        for (size_t i = 0; i < count; i++)
            one->entries_in_family +=
                lw_text_equal(candidates[i].drop->class_family, one->drop->class_family);
        /* A drop that was stored with no family has no weight either. */
        buckets[one->suits].weights[one->category] =
            one->drop->class_weight > 0 ? one->drop->class_weight : 1;
        buckets[one->suits].families[one->category] += 1.0 / (double)one->entries_in_family;
    }
    double suited = total_weight(&buckets[false]) == 0  ? 1
                    : total_weight(&buckets[true]) == 0 ? 0
                                                        : loot->class_suited_chance;
    double *chances = LW_ALLOC(decision->arena, double, count);
    for (size_t i = 0; i < count; i++) {
        const struct candidate *one = &candidates[i];
        const struct bucket *bucket = &buckets[one->suits];
        chances[i] = (one->suits ? suited : 1 - suited) * bucket->weights[one->category] /
                     total_weight(bucket) / bucket->families[one->category] /
                     (double)one->entries_in_family;
    }
    return candidates[lw_roll_pick(decision, "class:item", (struct lw_odds){NULL, chances, count})]
        .drop;
}

/* Shared gear is picked for any of those in the group who dealt a large enough share. */
static const EncounterDamagerRow *picked_for(const struct payday *payday, const BossDrop *any,
                                             const EncounterDamagerRow *damager)
{
    struct group group = votes_group(payday, any, damager);
    struct group earners = {0};
    for (size_t i = 0; i < group.count; i++)
        if (group.members[i]->damager->damage >= payday->payout->loot->special_min_damage)
            LW_APPEND(payday->decision->arena, earners.members, earners.count, group.members[i]);
    if (earners.count < 2)
        return damager;
    return earners
        .members[lw_roll_below(payday->decision, "class:player", (uint32_t)earners.count)];
}

/* Keeps the budget's share of the native levels: the primary's first, and the rest by lot. */
static void spend_budget(struct lw_decision *decision, const BossClassProfile *profile,
                         const uint32_t *rolled, uint32_t *kept)
{
    uint32_t left = 0;
    for (size_t i = 0; i < profile->n_enchantments; i++)
        left += profile->enchantments[i]->native ? rolled[i] : 0;
    uint32_t budget = (uint32_t)ceil(left * profile->budget_fraction);
    for (size_t i = 0; i < profile->n_enchantments; i++) {
        if (!profile->enchantments[i]->native) {
            kept[i] = rolled[i];
        } else if (lw_text_equal(profile->enchantments[i]->highest->name, profile->primary->name)) {
            kept[i] = LW_MIN(LW_MIN(profile->primary->level, rolled[i]), budget);
            budget -= kept[i];
            left -= kept[i];
        }
    }
    for (; budget > 0; budget--, left--) {
        uint32_t unit = lw_roll_below(decision, "class:level", left);
        size_t i = 0;
        for (; unit >= rolled[i] - kept[i]; i++)
            unit -= rolled[i] - kept[i];
        kept[i]++;
    }
}

static Enchantment *enchantment_named(Enchantment *const *enchantments, size_t count,
                                      const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (lw_text_equal(enchantments[i]->name, name))
            return enchantments[i];
    return NULL;
}

/* The item's own enchantments win over the profile's. */
static const BossDrop *enchanted(struct lw_decision *decision, const BossClassProfile *profile,
                                 const BossDrop *plain)
{
    struct lw_arena *arena = decision->arena;
    uint32_t *rolled = LW_ALLOC(arena, uint32_t, profile->n_enchantments);
    uint32_t *kept = LW_ALLOC(arena, uint32_t, profile->n_enchantments);
    for (size_t i = 0; i < profile->n_enchantments; i++)
        if (lw_roll_chance(decision, "class:enchantment", profile->enchantments[i]->chance))
            rolled[i] = profile->enchantments[i]->highest->level;
    spend_budget(decision, profile, rolled, kept);

    BossDrop *drop = lw_message_clone(arena, plain);
    Item *item = drop->item;
    for (size_t i = 0; i < profile->n_enchantments; i++) {
        char *name = profile->enchantments[i]->highest->name;
        if (kept[i] == 0 ||
            enchantment_named(item->enchantments, item->n_enchantments, name) != NULL)
            continue;
        Enchantment *added = LW_NEW(arena, Enchantment);
        added->name = name;
        added->level = kept[i];
        LW_APPEND_COPY(arena, item->enchantments, item->n_enchantments, added);
    }
    return drop;
}

static bool suits_class(const BossDrop *drop, const EncounterDamagerRow *player)
{
    for (size_t i = 0; i < player->n_class_families; i++)
        if (lw_text_equal_any_case(player->class_families[i], drop->class_family))
            return true;
    return false;
}

static const BossDrop *first_class_drop(const EncounterLootRow *loot)
{
    for (size_t i = 0; i < loot->n_drops; i++)
        if (loot->drops[i]->class_loot)
            return loot->drops[i];
    return NULL;
}

const BossDrop *class_loot_roll(const struct payday *payday, const EncounterDamagerRow *damager)
{
    struct lw_decision *decision = payday->decision;
    const EncounterLootRow *loot = payday->payout->loot;
    const BossDrop *any = first_class_drop(loot);
    if (any == NULL || loot->class_chance <= 0 ||
        !lw_roll_chance(decision, "class:drop", loot->class_chance))
        return NULL;
    const EncounterDamagerRow *player = picked_for(payday, any, damager);
    struct candidate *candidates = NULL;
    size_t count = 0;
    for (size_t i = 0; i < loot->n_drops; i++) {
        const BossDrop *drop = loot->drops[i];
        bool suits = loot->class_bias && suits_class(drop, player);
        if (drop->class_loot && drop_is_permitted(drop, player))
            LW_APPEND(decision->arena, candidates, count,
                      {drop, suits, class_category_of(drop->class_family), 0});
    }
    const BossDrop *picked = count > 0 ? pick(decision, loot, candidates, count) : NULL;
    if (picked == NULL || !drop_hits(decision, picked))
        return NULL;
    for (size_t i = 0; i < loot->n_class_profiles; i++)
        if (lw_text_equal(loot->class_profiles[i]->family, picked->class_family))
            return enchanted(decision, loot->class_profiles[i], picked);
    return picked;
}

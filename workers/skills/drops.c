/* The skills that add items, whose dice are the cluster's. */
#include "base/checked.h"
#include "game/goods.h"
#include "workers/skills/use.h"

enum {
    PERCENT = 100
};

static const char *purpose_of(const struct skill_use *use)
{
    return lw_text_format(use->decision->arena, "skill:%s", use->skill->name);
}

static void add(struct skill_use *use, const Item *pattern, uint32_t amount)
{
    struct lw_arena *arena = use->decision->arena;
    if (amount > 0)
        LW_APPEND(arena, use->items, use->item_count, lw_item_with_amount(arena, pattern, amount));
}

static bool is_lucky(const struct skill_use *use)
{
    return use->drop_count > 0 && lw_roll_chance(use->decision, purpose_of(use),
                                                 skill_use_setting(use, "ChancePercent") / PERCENT);
}

lw_verdict skill_copies_drops(struct skill_use *use)
{
    if (is_lucky(use))
        for (size_t i = 0; i < use->drop_count; i++)
            add(use, use->drops[i], use->drops[i]->amount);
    return REFUSAL_NONE;
}

lw_verdict skill_returns_ingredient(struct skill_use *use)
{
    if (is_lucky(use))
        add(use, use->drops[0], 1);
    return REFUSAL_NONE;
}

/* A fraction of an item is the chance of one more, so the mean is exact. */
lw_verdict skill_scales_drops(struct skill_use *use)
{
    double percent = skill_use_setting(use, "ExtraDropsPercent");
    for (size_t i = 0; i < use->drop_count; i++) {
        double mean = fmin(use->drops[i]->amount * percent / PERCENT, LW_ITEM_MAX_AMOUNT);
        uint32_t amount = (uint32_t)mean;
        if (mean > amount && lw_roll_chance(use->decision, purpose_of(use), mean - amount))
            amount++;
        add(use, use->drops[i], amount);
    }
    return REFUSAL_NONE;
}

lw_verdict skill_draws_loot(struct skill_use *use)
{
    const struct skill_loot *loot = &use->skill->loot;
    for (uint32_t draws = (uint32_t)skill_use_setting(use, "Draws"); draws > 0; draws--) {
        const Item *item = loot->items[lw_roll_pick(use->decision, purpose_of(use), loot->odds)];
        add(use, item, item->amount);
    }
    return REFUSAL_NONE;
}

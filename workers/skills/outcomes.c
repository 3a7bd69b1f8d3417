/* The skills whose effect depends on what the server sees: health, distance and potions. */
#include "base/checked.h"
#include "workers/skills/use.h"

enum {
    PERCENT = 100,
    TICKS_PER_SECOND = 20,
};

static lw_verdict require_max_health(const struct skill_use *use)
{
    if (use->scene->max_health > 0)
        return REFUSAL_NONE;
    return lw_refuse(use->decision, REFUSAL_BAD_FIELD, "%s needs the scene's max_health.",
                     use->skill->name);
}

lw_verdict skill_needs_low_health(struct skill_use *use)
{
    /* The game keeps health in a 32-bit float, so what is at the line may arrive just above it. */
    const double slack = 1e-6;
    LW_TRY(require_max_health(use));
    double line = skill_use_setting(use, "TriggerHealthPercent");
    double left = (use->scene->health - use->scene->damage) / use->scene->max_health;
    if (left <= line / PERCENT + slack)
        return REFUSAL_NONE;
    return lw_refuse(use->decision, REFUSAL_CONDITION_NOT_MET,
                     "%s needs damage that leaves %g%% of the health or less.", use->skill->name,
                     line);
}

lw_verdict skill_needs_range(struct skill_use *use)
{
    double range = skill_use_setting(use, "RangeBlocks");
    if (use->scene->distance_blocks <= range)
        return REFUSAL_NONE;
    return lw_refuse(use->decision, REFUSAL_CONDITION_NOT_MET,
                     "%s needs a target within %g blocks.", use->skill->name, range);
}

lw_verdict skill_heals(struct skill_use *use)
{
    LW_TRY(require_max_health(use));
    double missing = use->scene->max_health - use->scene->health;
    if (missing <= 0)
        return lw_refuse(use->decision, REFUSAL_NO_EFFECT, "The target is at full health.");
    use->used->health = fmin(skill_use_setting(use, "HealthPoints"), missing);
    return REFUSAL_NONE;
}

lw_verdict skill_resurrects(struct skill_use *use)
{
    if (lw_text_equal(use->scene->target, use->decision->subject))
        return lw_refuse(use->decision, REFUSAL_BAD_TARGET, "Nobody can resurrect themselves.");
    LW_TRY(require_max_health(use));
    double max_health = use->scene->max_health;
    double share = max_health * (skill_use_setting(use, "MaxHealthPercent") / PERCENT);
    use->used->health = fmin(share + skill_use_setting(use, "HealthPoints"), max_health);
    return REFUSAL_NONE;
}

lw_verdict skill_purifies(struct skill_use *use)
{
    size_t most = (size_t)skill_use_setting(use, "EffectsRemoved");
    SkillUsed *used = use->used;
    for (size_t i = 0; i < use->scene->n_potion_effects && used->n_removed_effects < most; i++) {
        const SkillPotionEffect *effect = use->scene->potion_effects[i];
        if (effect->category == POTION_CATEGORY_HARMFUL)
            LW_APPEND(use->decision->arena, used->removed_effects, used->n_removed_effects,
                      effect->type);
    }
    if (used->n_removed_effects == 0)
        return lw_refuse(use->decision, REFUSAL_NO_EFFECT, "The target has no harmful effect.");
    return REFUSAL_NONE;
}

static bool can_extend(const struct skill_use *use, const SkillPotionEffect *effect)
{
    if (effect->duration_ticks < 0 ||
        (effect->instant && skill_use_setting(use, "IgnoreInstant") != 0))
        return false;
    if (effect->category == POTION_CATEGORY_HARMFUL)
        return skill_use_setting(use, "IgnoreHarmful") == 0;
    return effect->category == POTION_CATEGORY_BENEFICIAL;
}

/* The cap never shortens an effect that was already longer. */
lw_verdict skill_extends_potion(struct skill_use *use)
{
    struct lw_arena *arena = use->decision->arena;
    double percent = PERCENT + skill_use_setting(use, "DurationBonusPercent");
    double cap_ticks = floor(skill_use_setting(use, "MaxDurationSeconds") * TICKS_PER_SECOND);
    SkillUsed *used = use->used;
    for (size_t i = 0; i < use->scene->n_potion_effects; i++) {
        const SkillPotionEffect *effect = use->scene->potion_effects[i];
        double ticks = fmin(round(effect->duration_ticks * percent / PERCENT), cap_ticks);
        if (!can_extend(use, effect) || ticks <= effect->duration_ticks)
            continue;
        SkillPotionEffect *longer = lw_message_clone(arena, effect);
        longer->duration_ticks = (int32_t)ticks;
        LW_APPEND(arena, used->extended_effects, used->n_extended_effects, longer);
    }
    if (used->n_extended_effects == 0)
        return lw_refuse(use->decision, REFUSAL_NO_EFFECT,
                         "The potion has no effect that can be extended.");
    return REFUSAL_NONE;
}

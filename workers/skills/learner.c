/* Reads a player's groups and levels from the ledgers, which an import may have filled. */
#include "workers/skills/learner.h"

#include "base/checked.h"
#include "workers/skills/experience.h"

static lw_verdict require_enabled(struct lw_decision *decision, bool enabled, const char *name)
{
    if (enabled)
        return REFUSAL_NONE;
    return lw_refuse(decision, REFUSAL_DISABLED, "%s is disabled in skills.yml.", name);
}

lw_verdict learner_find_skill(struct lw_decision *decision, const char *word,
                              const struct skill **skill)
{
    *skill = skill_named(decision->arena, decision->config, word);
    if (*skill != NULL)
        return require_enabled(decision, (*skill)->enabled, (*skill)->name);
    return lw_refuse(decision, REFUSAL_UNKNOWN_SKILL, "%s",
                     skill_unknown(decision->arena, decision->config, word));
}

lw_verdict learner_find_group(struct lw_decision *decision, const char *word,
                              const struct skill_group **group)
{
    *group = skill_group_named(decision->config, word);
    if (*group != NULL)
        return require_enabled(decision, (*group)->enabled, (*group)->name);
    return lw_refuse(decision, REFUSAL_UNKNOWN_GROUP, "%s",
                     skill_group_unknown(decision->arena, word));
}

/* If two groups claim one slot, the first has it: no ledger can make three active. */
const struct skill_group *learner_group_in(struct lw_decision *decision, SkillSlot slot)
{
    const struct skills_config *config = decision->config;
    for (size_t i = 0; i < SKILL_GROUP_COUNT; i++) {
        const struct skill_group *group = &config->groups[i];
        if (group->enabled && lw_ledger_balance(decision, GROUP_LEDGER, group->name) == slot)
            return group;
    }
    return NULL;
}

SkillSlot learner_slot_of(struct lw_decision *decision, const struct skill_group *group)
{
    int64_t slot = lw_ledger_balance(decision, GROUP_LEDGER, group->name);
    bool is_slot = slot == SKILL_SLOT_PRIMARY || slot == SKILL_SLOT_SECONDARY;
    if (is_slot && learner_group_in(decision, (SkillSlot)slot) == group)
        return (SkillSlot)slot;
    return SKILL_SLOT_UNSPECIFIED;
}

lw_verdict learner_require_active(struct lw_decision *decision, const struct skill *skill)
{
    if (learner_slot_of(decision, skill->group) != SKILL_SLOT_UNSPECIFIED)
        return REFUSAL_NONE;
    return lw_refuse(decision, REFUSAL_GROUP_INACTIVE, "%s needs the %s group to be selected.",
                     skill->name, skill->group->name);
}

uint32_t learner_level(struct lw_decision *decision, const struct skill *skill)
{
    int64_t level = lw_ledger_balance(decision, SKILL_LEDGER, skill->name);
    return (uint32_t)LW_MIN(level, skill->max_level);
}

lw_verdict learner_points(const PlayerExperience *experience, int64_t *points)
{
    struct experience shown = {0};
    if (experience != NULL)
        shown = (struct experience){experience->level, experience->bar};
    if (!experience_is_valid(shown))
        return REFUSAL_BAD_EXPERIENCE;
    *points = experience_points(shown);
    return REFUSAL_NONE;
}

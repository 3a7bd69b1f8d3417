/* What an import may put in the ledgers. A disabled skill or group keeps what it is given. */
#include <inttypes.h>

#include "workers/skills/learner.h"

lw_verdict skills_admit_level(struct lw_decision *decision, const char **id, int64_t level)
{
    const struct skill *skill = skill_named(decision->arena, decision->config, *id);
    if (skill == NULL)
        return lw_refuse(decision, REFUSAL_UNKNOWN_SKILL, "%s",
                         skill_unknown(decision->arena, decision->config, *id));
    if (level > skill->max_level)
        return lw_refuse(decision, REFUSAL_BAD_AMOUNT, "%s has levels from 0 to %" PRIu32 ".",
                         skill->name, skill->max_level);
    *id = skill->name;
    return REFUSAL_NONE;
}

lw_verdict skills_admit_slot(struct lw_decision *decision, const char **id, int64_t slot)
{
    const struct skill_group *group = skill_group_named(decision->config, *id);
    if (group == NULL)
        return lw_refuse(decision, REFUSAL_UNKNOWN_GROUP, "%s",
                         skill_group_unknown(decision->arena, *id));
    if (slot > SKILL_SLOT_SECONDARY)
        return lw_refuse(decision, REFUSAL_BAD_AMOUNT,
                         "A group's value is 1 for primary, 2 for secondary or 0 for neither.");
    *id = group->name;
    return REFUSAL_NONE;
}

/* Levels are bought one at a time, with XP points that the server has staked. */
#include <inttypes.h>

#include "game/stake.h"
#include "workers/skills/learner.h"

lw_verdict skills_quote(struct lw_decision *decision)
{
    const QuoteSkill *quote = LW_COMMAND(decision, QuoteSkill);
    const struct skill *skill = NULL;
    int64_t points = 0;
    LW_TRY(learner_find_skill(decision, quote->skill, &skill));
    LW_TRY(learner_points(quote->experience, &points));
    lw_reply(decision, learner_standing(decision, skill, points));
    return REFUSAL_NONE;
}

static lw_verdict check_offer(struct lw_decision *decision, const struct skill *skill,
                              const SkillStanding *standing, uint32_t level)
{
    LW_TRY(learner_require_active(decision, skill));
    if (standing->offer == SKILL_OFFER_MAXED)
        return lw_refuse(decision, REFUSAL_MAX_LEVEL, "%s is at its highest level, %" PRIu32 ".",
                         skill->name, skill->max_level);
    if (level != standing->level + 1)
        return lw_refuse(decision, REFUSAL_STALE_LEVEL,
                         "The next level of %s is %" PRIu32 ", not %" PRIu32 ".", skill->name,
                         standing->level + 1, level);
    if (standing->missing_points > 0)
        return lw_refuse(decision, REFUSAL_NOT_ENOUGH_XP,
                         "Level %" PRIu32 " of %s costs %" PRId64 " XP points: %" PRId64
                         " more than the stake.",
                         level, skill->name, standing->price_points, standing->missing_points);
    return REFUSAL_NONE;
}

lw_verdict skills_upgrade(struct lw_decision *decision)
{
    const UpgradeSkill *upgrade = LW_COMMAND(decision, UpgradeSkill);
    const struct skill *skill = NULL;
    LW_TRY(learner_find_skill(decision, upgrade->skill, &skill));
    lw_audit_fact(decision, "skill", "%s", skill->name);
    int64_t staked = lw_stake_xp(decision);
    const SkillStanding *before = lw_reply(decision, learner_standing(decision, skill, staked));
    LW_TRY(check_offer(decision, skill, before, upgrade->level));

    LW_TRY(lw_ledger_set(decision, SKILL_LEDGER, skill->name, upgrade->level, "upgrade"));
    if (before->price_points > 0)
        lw_stake_consume_xp(decision, before->price_points);
    lw_reply(decision, learner_standing(decision, skill, staked - before->price_points));
    learner_announce(decision);
    return REFUSAL_NONE;
}

lw_verdict skills_set_level(struct lw_decision *decision)
{
    const SetSkillLevel *set = LW_COMMAND(decision, SetSkillLevel);
    const struct skill *skill = NULL;
    LW_TRY(learner_find_skill(decision, set->skill, &skill));
    if (set->level > skill->max_level)
        return lw_refuse(decision, REFUSAL_BAD_AMOUNT, "%s has levels from 0 to %" PRIu32 ".",
                         skill->name, skill->max_level);
    int64_t kept = set->only_raises ? lw_ledger_balance(decision, SKILL_LEDGER, skill->name) : 0;
    LW_TRY(lw_ledger_set(decision, SKILL_LEDGER, skill->name, kept > set->level ? kept : set->level,
                         "admin"));
    lw_reply(decision, learner_standing(decision, skill, 0));
    learner_announce(decision);
    return REFUSAL_NONE;
}

lw_verdict skills_get_progress(struct lw_decision *decision)
{
    const GetSkillProgress *get = LW_COMMAND(decision, GetSkillProgress);
    const struct skills_config *config = decision->config;
    int64_t points = 0;
    LW_TRY(learner_points(get->experience, &points));

    SkillProgress *progress = LW_REPLY(decision, SkillProgress);
    progress->xp_points = points;
    for (size_t i = 0; i < SKILL_GROUP_COUNT; i++)
        if (config->groups[i].enabled)
            LW_APPEND(decision->arena, progress->groups, progress->n_groups,
                      learner_group_standing(decision, &config->groups[i], get->permissions,
                                             get->n_permissions));
    for (size_t i = 0; i < SKILL_COUNT; i++)
        if (config->skills[i].enabled)
            LW_APPEND(decision->arena, progress->skills, progress->n_skills,
                      learner_standing(decision, &config->skills[i], points));
    return REFUSAL_NONE;
}

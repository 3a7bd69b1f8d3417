/* What servers are told about a player: the loadout, and where they stand with each skill. */
#include "game/player.h"
#include "workers/skills/experience.h"
#include "workers/skills/learner.h"

static const char *add_effects(struct lw_decision *decision, SkillSlot slot, SkillLoadout *loadout)
{
    const struct skill_group *group = learner_group_in(decision, slot);
    if (group == NULL)
        return "";
    for (size_t i = 0; i < SKILLS_PER_GROUP; i++) {
        const struct skill *skill = &group->skills[i];
        uint32_t level = learner_level(decision, skill);
        if (level == 0 || !skill->enabled)
            continue;
        SkillEffect *effect = skill_effect(decision->arena, skill, level);
        effect->ready_at_ms = learner_ready_at(decision, skill);
        LW_APPEND(decision->arena, loadout->effects, loadout->n_effects, effect);
    }
    return group->name;
}

SkillLoadout *learner_loadout(struct lw_decision *decision)
{
    const struct skills_config *config = decision->config;
    SkillLoadout *loadout = LW_NEW(decision->arena, SkillLoadout);
    loadout->primary_group = LW_BORROW(add_effects(decision, SKILL_SLOT_PRIMARY, loadout));
    loadout->secondary_group = LW_BORROW(add_effects(decision, SKILL_SLOT_SECONDARY, loadout));
    loadout->commands = config->commands.items;
    loadout->n_commands = config->commands.count;
    loadout->menu_commands = config->menu_commands.items;
    loadout->n_menu_commands = config->menu_commands.count;
    loadout->hold = learner_cooldowns(decision)->hold;
    loadout->hold_lease_ms = HOLD_LEASE_MS;
    return loadout;
}

SkillLoadout *learner_announce(struct lw_decision *decision)
{
    return lw_notify(decision, LW_ALL_SERVERS, learner_loadout(decision));
}

static void add_offer(struct lw_arena *arena, const struct skill *skill, bool active,
                      int64_t points, SkillStanding *standing)
{
    if (standing->level == skill->max_level) {
        standing->offer = SKILL_OFFER_MAXED;
        return;
    }
    standing->next_description = skill_describe(arena, skill, standing->level + 1);
    standing->price_points = skill_price(skill, standing->level);
    if (points < standing->price_points)
        standing->missing_points = standing->price_points - points;

    if (!active) {
        standing->offer = SKILL_OFFER_GROUP_INACTIVE;
    } else if (standing->missing_points > 0) {
        standing->offer = SKILL_OFFER_TOO_EXPENSIVE;
    } else {
        standing->offer = SKILL_OFFER_AFFORDABLE;
        struct experience after = experience_of_points(points - standing->price_points);
        standing->experience_after = LW_NEW(arena, PlayerExperience);
        standing->experience_after->level = after.level;
        standing->experience_after->bar = after.bar;
    }
}

SkillStanding *learner_standing(struct lw_decision *decision, const struct skill *skill,
                                int64_t points)
{
    bool active = learner_slot_of(decision, skill->group) != SKILL_SLOT_UNSPECIFIED;
    SkillStanding *standing = LW_NEW(decision->arena, SkillStanding);
    standing->skill = LW_BORROW(skill->name);
    standing->group = LW_BORROW(skill->group->name);
    standing->display_name = LW_BORROW(skill->display_name);
    standing->level = learner_level(decision, skill);
    standing->max_level = skill->max_level;
    standing->usable = active && standing->level > 0;
    if (standing->level > 0)
        standing->description = skill_describe(decision->arena, skill, standing->level);
    standing->usage = skill_usage(decision->arena, decision->config, skill);
    standing->ready_at_ms = learner_ready_at(decision, skill);
    add_offer(decision->arena, skill, active, points, standing);
    return standing;
}

SkillGroupStanding *learner_group_standing(struct lw_decision *decision,
                                           const struct skill_group *group,
                                           char *const *permissions, size_t permission_count)
{
    SkillGroupStanding *standing = LW_NEW(decision->arena, SkillGroupStanding);
    standing->group = LW_BORROW(group->name);
    standing->display_name = LW_BORROW(group->display_name);
    standing->description = LW_BORROW(group->description);
    standing->slot = learner_slot_of(decision, group);
    standing->permission = LW_BORROW(group->permission);
    standing->permitted =
        group->permission[0] == '\0' ||
        lw_player_has_permission(permissions, permission_count, group->permission);
    for (size_t i = 0; i < SKILLS_PER_GROUP; i++) {
        if (!group->skills[i].enabled)
            continue;
        standing->levels += learner_level(decision, &group->skills[i]);
        standing->max_levels += group->skills[i].max_level;
    }
    return standing;
}

/* A player has two groups at a time. */
#include "workers/skills/learner.h"

static lw_verdict find_free_slot(struct lw_decision *decision, SkillSlot *slot)
{
    const struct skill_group *primary = learner_group_in(decision, SKILL_SLOT_PRIMARY);
    const struct skill_group *secondary = learner_group_in(decision, SKILL_SLOT_SECONDARY);
    *slot = primary == NULL ? SKILL_SLOT_PRIMARY : SKILL_SLOT_SECONDARY;
    if (primary == NULL || secondary == NULL)
        return REFUSAL_NONE;
    return lw_refuse(decision, REFUSAL_NO_FREE_SLOT,
                     "Both slots are taken, by %s and %s. Deselect one first.", primary->name,
                     secondary->name);
}

/* A disabled group, or an import's second claim, must not surface later and displace a choice. */
static lw_verdict vacate(struct lw_decision *decision, SkillSlot slot, const char *reason)
{
    for (size_t i = 0; i < SKILL_GROUP_COUNT; i++)
        if (lw_ledger_balance(decision, GROUP_LEDGER, skill_book[i].name) == slot)
            LW_TRY(lw_ledger_set(decision, GROUP_LEDGER, skill_book[i].name, 0, reason));
    return REFUSAL_NONE;
}

lw_verdict skills_select(struct lw_decision *decision)
{
    const SelectSkillGroup *select = LW_COMMAND(decision, SelectSkillGroup);
    const struct skill_group *group = NULL;
    LW_TRY(learner_find_group(decision, select->group, &group));
    lw_audit_fact(decision, "group", "%s", group->name);
    const SkillGroupStanding *standing =
        learner_group_standing(decision, group, select->permissions, select->n_permissions);
    if (standing->slot != SKILL_SLOT_UNSPECIFIED)
        return lw_refuse(decision, REFUSAL_ALREADY_SELECTED, "%s is already selected.",
                         group->name);
    if (!standing->permitted && !select->by_admin)
        return lw_refuse(decision, REFUSAL_NO_PERMISSION, "Selecting %s needs the permission %s.",
                         group->name, group->permission);

    SkillSlot slot = SKILL_SLOT_UNSPECIFIED;
    LW_TRY(find_free_slot(decision, &slot));
    LW_TRY(vacate(decision, slot, "displaced"));
    LW_TRY(lw_ledger_set(decision, GROUP_LEDGER, group->name, slot,
                         select->by_admin ? "admin" : "select"));
    lw_reply(decision, learner_announce(decision));
    return REFUSAL_NONE;
}

/* The other group keeps its slot. Levels stay, and no XP comes back. */
lw_verdict skills_deselect(struct lw_decision *decision)
{
    const struct skill_group *group = NULL;
    LW_TRY(learner_find_group(decision, LW_COMMAND(decision, DeselectSkillGroup)->group, &group));
    lw_audit_fact(decision, "group", "%s", group->name);
    SkillSlot slot = learner_slot_of(decision, group);
    if (slot == SKILL_SLOT_UNSPECIFIED)
        return lw_refuse(decision, REFUSAL_GROUP_INACTIVE, "%s is not selected.", group->name);
    LW_TRY(vacate(decision, slot, "deselect"));
    lw_reply(decision, learner_announce(decision));
    return REFUSAL_NONE;
}

lw_verdict skills_get_loadout(struct lw_decision *decision)
{
    lw_reply(decision, learner_loadout(decision));
    return REFUSAL_NONE;
}

/* Levels and groups that an import, a revocation or a season changes. Disabled ones count too. */
#include <inttypes.h>

#include "proto/admin.h"
#include "workers/skills/learner.h"

lw_verdict skills_admit_level(struct lw_decision *decision, const char **id, int64_t level)
{
    const struct skill *skill = skill_named(decision->arena, decision->config, *id);
    if (skill == NULL)
        return lw_refuse(decision, REFUSAL_UNKNOWN_SKILL, "%s",
                         skill_unknown(decision->arena, decision->config, *id));
    if (level > skill->max_level)
        return lw_refuse(decision, REFUSAL_BAD_AMOUNT,
                         "%s goes up to level %" PRIu32 ", not %" PRId64 ".", skill->name,
                         skill->max_level, level);
    *id = skill->name;
    return REFUSAL_NONE;
}

/* Another group that the same import puts in that slot, or NULL. */
static const struct skill_group *rival_of(const struct lw_decision *decision,
                                          const struct skill_group *group, int64_t slot)
{
    const ImportBalances *import = LW_COMMAND(decision, ImportBalances);
    for (size_t i = 0; i < import->n_balances; i++) {
        const Balance *other = import->balances[i];
        const char *realm = other->realm[0] != '\0' ? other->realm : decision->header->realm;
        if (other->amount != slot || !lw_text_equal_any_case(realm, decision->realm) ||
            !lw_text_equal(other->ledger, GROUP_LEDGER))
            continue;
        const struct skill_group *rival = skill_group_named(decision->config, other->id);
        if (rival != NULL && rival != group)
            return rival;
    }
    return NULL;
}

lw_verdict skills_admit_slot(struct lw_decision *decision, const char **id, int64_t slot)
{
    const struct skill_group *group = skill_group_named(decision->config, *id);
    if (group == NULL)
        return lw_refuse(decision, REFUSAL_UNKNOWN_GROUP, "%s",
                         skill_group_unknown(decision->arena, *id));
    if (slot > SKILL_SLOT_SECONDARY)
        return lw_refuse(decision, REFUSAL_BAD_AMOUNT,
                         "A group's value is its slot, 1 or 2, or 0 for none; not %" PRId64 ".",
                         slot);
    const struct skill_group *rival = slot != 0 ? rival_of(decision, group, slot) : NULL;
    if (rival != NULL)
        return lw_refuse(decision, REFUSAL_NO_FREE_SLOT,
                         "%s and %s cannot both have slot %" PRId64 ".", group->name, rival->name,
                         slot);
    *id = group->name;
    return REFUSAL_NONE;
}

static void displace_others(struct lw_decision *decision, const Movement *taken)
{
    for (size_t i = 0; i < SKILL_GROUP_COUNT; i++) {
        const char *name = skill_book[i].name;
        if (!lw_text_equal(name, taken->id) &&
            lw_ledger_balance(decision, GROUP_LEDGER, name) == taken->balance)
            LW_ASSERT(lw_ledger_set(decision, GROUP_LEDGER, name, 0, "displaced") == REFUSAL_NONE);
    }
}

/* Servers apply passive skills from the loadout, so they must hear of the change. */
void skills_adjusted(struct lw_decision *decision)
{
    for (size_t i = 0, count = decision->audit->n_movements; i < count; i++) {
        const Movement *moved = decision->audit->movements[i];
        if (moved->balance != 0 && lw_text_equal(moved->ledger, GROUP_LEDGER) &&
            (moved->realm[0] == '\0' || lw_text_equal(moved->realm, decision->realm)) &&
            lw_ledger_balance(decision, GROUP_LEDGER, moved->id) == moved->balance)
            displace_others(decision, moved);
    }
    learner_announce(decision);
}

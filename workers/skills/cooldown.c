/* Cooldowns belong to the player, so they outlast a server hop and a change of groups. While skills
 * are separate, each realm has its own. */
#include "base/checked.h"
#include "workers/skills/learner.h"

SkillCooldowns *learner_cooldowns(struct lw_decision *decision)
{
    SkillCooldowns *row = LW_ROW(decision, SkillCooldowns, COOLDOWNS_ROW);
    return row != NULL ? row : LW_NEW(decision->arena, SkillCooldowns);
}

static SkillCooldown *entry_of(const SkillCooldowns *row, const struct skill *skill)
{
    for (size_t i = 0; i < row->n_cooldowns; i++)
        if (lw_text_equal(row->cooldowns[i]->skill, skill->name))
            return row->cooldowns[i];
    return NULL;
}

/* A cooldown that has ended stays, since the clock that says so may be ahead and come back. */
void learner_store_cooldowns(struct lw_decision *decision, SkillCooldowns *row)
{
    size_t kept = 0;
    for (size_t i = 0; i < row->n_cooldowns; i++)
        if (row->cooldowns[i]->ready_at_ms != 0)
            row->cooldowns[kept++] = row->cooldowns[i];
    row->n_cooldowns = kept;
    if (kept == 0 && row->hold[0] == '\0' && row->n_lost_holds == 0)
        lw_row_delete(decision, COOLDOWNS_ROW);
    else
        lw_row_put(decision, COOLDOWNS_ROW, row);
}

int64_t learner_cooldown_end(struct lw_decision *decision, const struct skill *skill, int64_t at_ms)
{
    SkillMode mode = skill->nature->mode;
    if (mode != SKILL_MODE_ACTIVE && mode != SKILL_MODE_REPORTED)
        return 0;
    const SkillCooldown *entry = entry_of(learner_cooldowns(decision), skill);
    return entry != NULL && entry->ready_at_ms > at_ms ? entry->ready_at_ms : 0;
}

int64_t learner_ready_at(struct lw_decision *decision, const struct skill *skill)
{
    return LW_MAX(learner_cooldown_end(decision, skill, decision->now_ms),
                  learner_held_back_until(decision, skill));
}

void learner_start_cooldown(struct lw_decision *decision, const struct skill *skill,
                            int64_t ready_at_ms, const char *activation_id)
{
    SkillCooldowns *row = learner_cooldowns(decision);
    SkillCooldown *entry = entry_of(row, skill);
    if (entry == NULL) {
        entry = LW_NEW(decision->arena, SkillCooldown);
        entry->skill = LW_BORROW(skill->name);
        LW_APPEND_COPY(decision->arena, row->cooldowns, row->n_cooldowns, entry);
    }
    entry->ready_at_ms = ready_at_ms;
    entry->activation_id = LW_BORROW(activation_id);
    learner_store_cooldowns(decision, row);
}

static void end_early(struct lw_decision *decision, SkillCooldown *entry)
{
    lw_audit_fact(decision, "skill", "%s", entry->skill);
    entry->ready_at_ms = 0;
}

/* Only the activation that started a cooldown can end it, so a late cancel frees no later one. */
lw_verdict skills_cancel(struct lw_decision *decision)
{
    const char *id = LW_COMMAND(decision, CancelSkillActivation)->activation_id;
    SkillCooldowns *row = learner_cooldowns(decision);
    for (size_t i = 0; id[0] != '\0' && i < row->n_cooldowns; i++) {
        SkillCooldown *entry = row->cooldowns[i];
        if (!lw_text_equal(entry->activation_id, id) || entry->ready_at_ms <= decision->now_ms)
            continue;
        end_early(decision, entry);
        lw_audit_fact(decision, "activation", "%s", id);
        learner_store_cooldowns(decision, row);
        lw_reply(decision, learner_loadout(decision));
        return REFUSAL_NONE;
    }
    return REFUSAL_NO_ACTIVATION;
}

lw_verdict skills_clear_cooldowns(struct lw_decision *decision)
{
    const char *word = LW_COMMAND(decision, ClearSkillCooldowns)->skill;
    const struct skill *only = NULL;
    if (word[0] != '\0')
        LW_TRY(learner_find_skill(decision, word, &only));
    SkillCooldowns *row = learner_cooldowns(decision);
    for (size_t i = 0; i < row->n_cooldowns; i++)
        if (only == NULL || lw_text_equal(row->cooldowns[i]->skill, only->name))
            end_early(decision, row->cooldowns[i]);
    if (only == NULL)
        row->n_lost_holds = 0;
    learner_store_cooldowns(decision, row);
    lw_reply(decision, learner_announce(decision));
    return REFUSAL_NONE;
}

/* A stored row may have a wake-up at the end of its last cooldown, which changes nothing. */
lw_verdict skills_cooldowns_ended(struct lw_decision *decision)
{
    (void)decision;
    return REFUSAL_NONE;
}

/* Of two cooldowns the later stays. Of two holds the first stays. */
void skills_merge_cooldowns(struct lw_arena *arena, void *into, const void *from)
{
    SkillCooldowns *row = into;
    const SkillCooldowns *other = from;
    for (size_t i = 0; i < other->n_cooldowns; i++) {
        SkillCooldown *cooldown = other->cooldowns[i];
        size_t at = 0;
        while (at < row->n_cooldowns && !lw_text_equal(row->cooldowns[at]->skill, cooldown->skill))
            at++;
        if (at == row->n_cooldowns)
            LW_APPEND_COPY(arena, row->cooldowns, row->n_cooldowns, cooldown);
        else if (cooldown->ready_at_ms > row->cooldowns[at]->ready_at_ms)
            row->cooldowns[at] = cooldown;
    }
    if (row->hold[0] == '\0') {
        row->hold = other->hold;
        row->holder = other->holder;
    }
}

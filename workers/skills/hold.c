/*
 * A reported skill fires before the cluster hears of it, so only the server that has the player's
 * hold may fire one with a cooldown. When a player hops, the new server often asks first:
 *
 *     B holds      A's hold is lost. A may fire until its lease ends, so B waits a cooldown more.
 *     A releases   A says what it fired, and B waits only for that.
 *
 * If A has crashed, it never releases, and the wait runs out.
 */
#include "base/checked.h"
#include "workers/skills/learner.h"

enum {
    HOLD_MAX_BYTES = 200,
    LOST_HOLDS_MAX = 4,
};

static int64_t cooldown_under_hold_ms(struct lw_decision *decision, const struct skill *skill)
{
    if (skill->nature->mode != SKILL_MODE_REPORTED)
        return 0;
    uint32_t level = learner_level(decision, skill);
    return level > 0 ? skill_cooldown_ms(skill, level) : 0;
}

int64_t learner_held_back_until(struct lw_decision *decision, const struct skill *skill)
{
    int64_t cooldown_ms = cooldown_under_hold_ms(decision, skill);
    if (cooldown_ms == 0)
        return 0;
    const SkillCooldowns *row = learner_cooldowns(decision);
    int64_t until_ms = 0;
    for (size_t i = 0; i < row->n_lost_holds; i++)
        until_ms = LW_MAX(until_ms, row->lost_holds[i]->lease_ends_at_ms + cooldown_ms);
    return until_ms > decision->now_ms ? until_ms : 0;
}

static lw_verdict check_name(struct lw_decision *decision, const char *hold)
{
    if (*hold != '\0' && lw_text_is_label(hold, HOLD_MAX_BYTES))
        return REFUSAL_NONE;
    return lw_refuse(decision, REFUSAL_BAD_FIELD, "A hold has a name of 1 to %d bytes.",
                     HOLD_MAX_BYTES);
}

static void lose_hold(struct lw_decision *decision, SkillCooldowns *row)
{
    /* The two oldest become one, which no release can end. */
    if (row->n_lost_holds == LOST_HOLDS_MAX) {
        row->lost_holds++;
        row->n_lost_holds--;
        row->lost_holds[0]->hold = "";
    }
    SkillLostHold *lost = LW_NEW(decision->arena, SkillLostHold);
    lost->hold = row->hold;
    lost->lease_ends_at_ms = decision->now_ms + HOLD_LEASE_MS;
    LW_APPEND_COPY(decision->arena, row->lost_holds, row->n_lost_holds, lost);
}

lw_verdict skills_hold(struct lw_decision *decision)
{
    char *hold = LW_COMMAND(decision, HoldSkills)->hold;
    LW_TRY(check_name(decision, hold));
    SkillCooldowns *row = learner_cooldowns(decision);
    const char *displaced = "";
    if (!lw_text_equal(row->hold, hold)) {
        displaced = row->holder;
        if (row->hold[0] != '\0')
            lose_hold(decision, row);
        row->hold = hold;
        row->holder = decision->header->reply_to;
        learner_store_cooldowns(decision, row);
        lw_audit_outcome(decision, "held");
    }
    lw_notify(decision, displaced, lw_reply(decision, learner_loadout(decision)));
    return REFUSAL_NONE;
}

static bool end_hold(SkillCooldowns *row, const char *hold)
{
    bool is_current = lw_text_equal(row->hold, hold);
    if (is_current)
        row->hold = row->holder = "";
    size_t count = row->n_lost_holds;
    row->n_lost_holds = 0;
    for (size_t i = 0; i < count; i++)
        if (!lw_text_equal(row->lost_holds[i]->hold, hold))
            row->lost_holds[row->n_lost_holds++] = row->lost_holds[i];
    return is_current || row->n_lost_holds < count;
}

static void take_cooldown(struct lw_decision *decision, const SkillCooldownLeft *left)
{
    const struct skill *skill = skill_named(decision->arena, decision->config, left->skill);
    if (skill == NULL)
        return;
    int64_t left_ms = LW_MIN(left->left_ms, cooldown_under_hold_ms(decision, skill));
    if (left_ms > 0 && learner_cooldown_end(decision, skill, decision->now_ms + left_ms) == 0)
        learner_start_cooldown(decision, skill, decision->now_ms + left_ms, "");
}

lw_verdict skills_release(struct lw_decision *decision)
{
    const ReleaseSkills *release = LW_COMMAND(decision, ReleaseSkills);
    LW_TRY(check_name(decision, release->hold));
    SkillCooldowns *row = learner_cooldowns(decision);
    const char *holder = "";
    if (end_hold(row, release->hold)) {
        holder = row->holder;
        learner_store_cooldowns(decision, row);
        for (size_t i = 0; i < release->n_cooldowns; i++)
            take_cooldown(decision, release->cooldowns[i]);
        lw_audit_outcome(decision, "released");
    }
    lw_notify(decision, holder, lw_reply(decision, learner_loadout(decision)));
    return REFUSAL_NONE;
}

/* One player's skill groups, levels and cooldowns, and the messages that show them. */
#pragma once

#include "proto/skills_state.h"
#include "workers/skills/rules.h"
#include "workers/skills/skill.h"

enum {
    HOLD_LEASE_MS = 60 * 1000
};

/* Each refuses a name that is unknown, with a suggestion, or disabled. */
lw_verdict learner_find_skill(struct lw_decision *decision, const char *word,
                              const struct skill **skill);
lw_verdict learner_find_group(struct lw_decision *decision, const char *word,
                              const struct skill_group **group);

/* Returns NULL if the slot is free. A disabled group does not occupy a slot. */
const struct skill_group *learner_group_in(struct lw_decision *decision, SkillSlot slot);
SkillSlot learner_slot_of(struct lw_decision *decision, const struct skill_group *group);
lw_verdict learner_require_active(struct lw_decision *decision, const struct skill *skill);

/* Returns the level, capped at the skill's maximum. The ledger keeps any levels above the cap. */
uint32_t learner_level(struct lw_decision *decision, const struct skill *skill);

/* Refuses an impossible XP value. An absent message counts as 0 points. */
lw_verdict learner_points(const PlayerExperience *experience, int64_t *points);

/* cooldown.c */
SkillCooldowns *learner_cooldowns(struct lw_decision *decision); /* Empty if there is no row. */
void learner_store_cooldowns(struct lw_decision *decision, SkillCooldowns *row);
/* When the cooldown of the skill's last known use ends, or 0 if it is over by `at_ms`. */
int64_t learner_cooldown_end(struct lw_decision *decision, const struct skill *skill,
                             int64_t at_ms);
/* When a server may next use the skill, or 0 if it may now. */
int64_t learner_ready_at(struct lw_decision *decision, const struct skill *skill);
void learner_start_cooldown(struct lw_decision *decision, const struct skill *skill,
                            int64_t ready_at_ms, const char *activation_id);

/*
 * hold.c. A server that never released its hold may have used the skill. Returns when that cooldown
 * would end, or 0 if it has.
 */
int64_t learner_held_back_until(struct lw_decision *decision, const struct skill *skill);

/* views.c */
SkillLoadout *learner_loadout(struct lw_decision *decision);
SkillStanding *learner_standing(struct lw_decision *decision, const struct skill *skill,
                                int64_t points);
SkillGroupStanding *learner_group_standing(struct lw_decision *decision,
                                           const struct skill_group *group,
                                           char *const *permissions, size_t permission_count);

/* Sends the loadout to every server, since this worker does not know which has the player. */
SkillLoadout *learner_announce(struct lw_decision *decision);

/* The player whom a decision is about: their groups, levels and cooldowns, and views of them. */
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

/* NULL if the slot is free. A disabled group holds none. */
const struct skill_group *learner_group_in(struct lw_decision *decision, SkillSlot slot);
SkillSlot learner_slot_of(struct lw_decision *decision, const struct skill_group *group);
lw_verdict learner_require_active(struct lw_decision *decision, const struct skill *skill);

/* At most the skill's maximum. Levels above a lowered one stay in the ledger. */
uint32_t learner_level(struct lw_decision *decision, const struct skill *skill);

/* Refuses what no player can have. An absent message is 0 points. */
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

/* hold.c. When a use under a hold that was never released would be over, or 0 if that is past. */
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

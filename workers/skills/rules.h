/* The skills worker's rules and refusals. */
#pragma once

#include "decision/ledger.h"

#define SKILL_LEDGER "skill" /* A skill's level, by its fixed name. */
#define GROUP_LEDGER "group" /* A selected group's slot, 1 or 2, by its fixed name. */
#define COOLDOWNS_ROW "cooldowns"

// clang-format off
#define SKILLS_REFUSALS(X)                                                                         \
    X(UNKNOWN_SKILL, "No skill has that name or alias.")                                           \
    X(UNKNOWN_GROUP, "No group has that name.")                                                    \
    X(DISABLED, "The skill or the group is switched off, or has an error in skills.yml.")          \
    X(NO_PERMISSION, "The player lacks the permission to select this group.")                      \
    X(ALREADY_SELECTED, "The group is already selected.")                                          \
    X(NO_FREE_SLOT, "Both slots are taken.")                                                       \
    X(GROUP_INACTIVE, "The group is not selected.")                                                \
    X(MAX_LEVEL, "The skill is at its highest level.")                                             \
    X(STALE_LEVEL, "The player can buy only their next level.")                                   \
    X(NOT_ENOUGH_XP, "The staked XP is less than the price.")                                      \
    X(BAD_EXPERIENCE, "The XP bar is not from 0 to 1, or the level is above 1,000,000.")           \
    X(NOT_LEARNED, "The skill is at level 0.")                                                     \
    X(WRONG_MODE, "This command cannot activate that skill.")                                   \
    X(ON_COOLDOWN, "The skill is not ready yet.")                                                  \
    X(CONDITION_NOT_MET, "One of the skill's conditions is not met.")                              \
    X(BAD_TARGET, "The skill needs a player's UUID as its target.")                                \
    X(NO_EFFECT, "The skill would change nothing, so its cooldown does not start.")                \
    X(NO_ACTIVATION, "No cooldown that can be cancelled is running for that activation.")
// clang-format on

enum {
    LW_REFUSALS_BEGIN(skills),
    SKILLS_REFUSALS(LW_REFUSAL_NAME)
};

/* choose.c */
lw_rule skills_select, skills_deselect, skills_get_loadout;

/* upgrade.c */
lw_rule skills_quote, skills_upgrade, skills_set_level, skills_get_progress;

/* menu.c */
lw_rule skills_get_menu;

/* use.c */
lw_rule skills_activate, skills_triggered, skills_roll_drops;

/* cooldown.c */
lw_rule skills_cancel, skills_clear_cooldowns, skills_cooldowns_ended;

/* hold.c */
lw_rule skills_hold, skills_release;

/* import.c */
lw_verdict skills_admit_level(struct lw_decision *decision, const char **id, int64_t level);
lw_verdict skills_admit_slot(struct lw_decision *decision, const char **id, int64_t slot);
void skills_adjusted(struct lw_decision *decision);
void skills_merge_cooldowns(struct lw_arena *arena, void *into, const void *from);

/* The skills worker's tables. */
#include "workers/skills/skills.h"

#include "game/contracts.h"
#include "game/player.h"
#include "game/stake.h"
#include "workers/skills/explain.h"
#include "workers/skills/learner.h"

static void cooldowns(struct lw_needs *needs)
{
    lw_row_want(needs, COOLDOWNS_ROW);
}

static const struct lw_command commands[] = {
    {LW_DESCRIPTOR(SelectSkillGroup), LW_REQUEST, skills_select, cooldowns, .pausable = true,
     .free_click = true},
    {LW_DESCRIPTOR(DeselectSkillGroup), LW_REQUEST, skills_deselect, cooldowns, .pausable = true,
     .free_click = true},
    {LW_DESCRIPTOR(UpgradeSkill), LW_REQUEST, skills_upgrade, cooldowns, .takes_stake = true,
     .pausable = true},
    {LW_DESCRIPTOR(ActivateSkill), LW_REQUEST, skills_activate, cooldowns, .pausable = true,
     .free_click = true},
    {LW_DESCRIPTOR(CancelSkillActivation), LW_REQUEST, skills_cancel, .needs = cooldowns,
     .free_click = true},
    {LW_DESCRIPTOR(SkillTriggered), LW_EVENT, skills_triggered, .needs = cooldowns},
    {LW_DESCRIPTOR(HoldSkills), LW_EVENT, skills_hold, cooldowns, .free_click = true},
    {LW_DESCRIPTOR(ReleaseSkills), LW_EVENT, skills_release, cooldowns, .idempotent = true},
    {LW_DESCRIPTOR(RollSkillDrops), LW_EVENT, skills_roll_drops, .pausable = true},
    {LW_DESCRIPTOR(SetSkillLevel), LW_GRANT, skills_set_level, .needs = cooldowns},
    {LW_DESCRIPTOR(ClearSkillCooldowns), LW_REQUEST, skills_clear_cooldowns, .needs = cooldowns},
    {LW_DESCRIPTOR(QuoteSkill), LW_QUERY, skills_quote, .needs = cooldowns},
    {LW_DESCRIPTOR(GetSkillLoadout), LW_QUERY, skills_get_loadout, .needs = cooldowns},
    {LW_DESCRIPTOR(GetSkillProgress), LW_QUERY, skills_get_progress, .needs = cooldowns},
    {LW_DESCRIPTOR(GetSkillMenu), LW_QUERY, skills_get_menu, .needs = cooldowns},
};

static const struct lw_row_kind row_kinds[] = {
    {COOLDOWNS_ROW, LW_DESCRIPTOR(SkillCooldowns), .wake = skills_cooldowns_ended},
};

static const struct lw_ledger ledgers[] = {
    {SKILL_LEDGER, .unit = 1, .of_levels = true, .separate_as = "skills", .rows = COOLDOWNS_ROW,
     .merge_rows = skills_merge_cooldowns, .admit = skills_admit_level},
    {GROUP_LEDGER, .unit = 1, .of_levels = true, .separate_as = "skills",
     .admit = skills_admit_slot},
};

static const struct lw_refusal refusals[] = {SKILLS_REFUSALS(LW_REFUSAL_ROW)};

const struct lw_worker skills_worker = {
    .contract = &lw_skills_contract,
    .summary = "Sells skill levels for XP, and keeps each player's groups and cooldowns",
    .config_counts = LW_CONFIG_COUNTS({"skills", "Skills"}),
    .load = skills_load,
    .explain = skills_explain,
    .is_subject = lw_player_is_id,
    .custody = &lw_mailbox_custody,
    .adjusted = skills_adjusted,
    .commands = commands,
    .command_count = LW_COUNT(commands),
    .row_kinds = row_kinds,
    .row_kind_count = LW_COUNT(row_kinds),
    .logged_rows = LW_ROW_KINDS(COOLDOWNS_ROW),
    .ledgers = ledgers,
    .ledger_count = LW_COUNT(ledgers),
    .refusals = refusals,
    .refusal_count = LW_COUNT(refusals),
};

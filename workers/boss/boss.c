/* The boss worker's tables. */
#include "workers/boss/boss.h"

#include "game/contracts.h"
#include "game/stake.h"
#include "workers/boss/encounter.h"
#include "workers/boss/explain.h"

static void needs_encounter(struct lw_needs *needs)
{
    lw_row_want(needs, ENCOUNTER_ROW);
}

static const struct lw_command commands[] = {
    {LW_DESCRIPTOR(SpawnBoss), LW_REQUEST, boss_spawn, .needs = needs_encounter, .pausable = true},
    {LW_DESCRIPTOR(JoinEncounter), LW_EVENT, boss_join, .needs = needs_encounter},
    {LW_DESCRIPTOR(HitBoss), LW_EVENT, boss_hit, .needs = boss_hit_needs},
    {LW_DESCRIPTOR(HealBoss), LW_EVENT, boss_heal, .needs = needs_encounter},
    {LW_DESCRIPTOR(EndBossCombat), LW_EVENT, boss_end_combat, .needs = needs_encounter},
    {LW_DESCRIPTOR(ReportBossDestination), LW_EVENT, boss_report_destination,
     .needs = needs_encounter},
    {LW_DESCRIPTOR(ReportBossBody), LW_EVENT, boss_report_body, .needs = needs_encounter},
    {LW_DESCRIPTOR(KillBoss), LW_REQUEST, boss_kill, .needs = needs_encounter},
    {LW_DESCRIPTOR(UnloadBoss), LW_EVENT, boss_unload, .needs = needs_encounter},
    {LW_DESCRIPTOR(TakeBossOrder), LW_EVENT, boss_take_order, .free_click = true},
    {LW_DESCRIPTOR(FinishBossOrder), LW_EVENT, boss_finish_order, .idempotent = true},
    {LW_DESCRIPTOR(VoteBossLoot), LW_EVENT, boss_vote, .free_click = true},
    {LW_DESCRIPTOR(ForgetDamager), LW_EVENT, boss_forget_damager, .needs = needs_encounter,
     .idempotent = true},
    {LW_DESCRIPTOR(GetEncounter), LW_QUERY, boss_get_encounter, .needs = needs_encounter},
    {LW_DESCRIPTOR(ListEncounters), LW_QUERY, boss_list_encounters, .subject = LW_SUBJECT_ANY},
    {LW_DESCRIPTOR(ListBosses), LW_QUERY, boss_list_bosses, .subject = LW_SUBJECT_ANY},
    {LW_DESCRIPTOR(DescribeBoss), LW_QUERY, boss_describe, .subject = LW_SUBJECT_ANY},
};

static const struct lw_row_kind row_kinds[] = {
    {ENCOUNTER_ROW, LW_DESCRIPTOR(EncounterRow), boss_encounter_due,
     "Encounters that are not over."},
    {"phase", LW_DESCRIPTOR(EncounterPhaseRow), NULL, NULL},
    {"blocks", LW_DESCRIPTOR(BossBlocks), NULL, NULL},
    {LOOT_ROW, LW_DESCRIPTOR(EncounterLootRow), NULL, NULL},
    {"damager", LW_DESCRIPTOR(EncounterDamagerRow), NULL, NULL},
    {SWITCH_ROW, LW_DESCRIPTOR(EncounterSwitchRow), boss_switch_overdue, NULL},
    {ESCAPE_ROW, LW_DESCRIPTOR(EncounterEscapeRow), boss_escape, NULL},
    {"payout", LW_DESCRIPTOR(EncounterPayoutRow), boss_payout_due, NULL},
    {"order", LW_DESCRIPTOR(EncounterOrderRow), boss_order_due, NULL},
    {"vote", LW_DESCRIPTOR(EncounterVoteRow), boss_vote_due, NULL},
};

static const struct lw_refusal refusals[] = {BOSS_REFUSALS(LW_REFUSAL_ROW)};

const struct lw_worker boss_worker = {
    .contract = &lw_boss_contract,
    .summary = "Runs boss encounters: phases, damage tables and loot",
    .sends_to = LW_SENDS_TO(&lw_enchant_contract),
    .config_folder = "EliteMobs",
    .config_counts = LW_CONFIG_COUNTS({"bosses", "Bosses"}, {"phase_chains", "Phase chains"}),
    .needs_fresh_copies = true,
    .load = boss_config_load,
    .explain = boss_explain,
    .custody = &lw_mailbox_custody,
    .mentions = &boss_mentions,
    .commands = commands,
    .command_count = LW_COUNT(commands),
    .row_kinds = row_kinds,
    .row_kind_count = LW_COUNT(row_kinds),
    .refusals = refusals,
    .refusal_count = LW_COUNT(refusals),
};

/* The fragments worker's tables. */
#include "workers/fragments/fragments.h"

#include "game/contracts.h"
#include "game/player.h"
#include "game/stake.h"
#include "proto/fragments.h"
#include "workers/fragments/config.h"
#include "workers/fragments/explain.h"
#include "workers/fragments/rules.h"

static const struct lw_command commands[] = {
    {LW_DESCRIPTOR(BlockBroken), LW_EVENT, .decide = fragments_block_broken, .pausable = true},
    {LW_DESCRIPTOR(MobKilled), LW_EVENT, .decide = fragments_mob_killed, .pausable = true},
    {LW_DESCRIPTOR(SpendFragments), LW_REQUEST, .decide = fragments_spend, .pausable = true},
    {LW_DESCRIPTOR(SendFragments), LW_REQUEST, .decide = fragments_send, .pausable = true},
    {LW_DESCRIPTOR(GiveFragments), LW_GRANT, .decide = fragments_give},
    {LW_DESCRIPTOR(TakeFragments), LW_GRANT, .decide = fragments_take},
    {LW_DESCRIPTOR(SetFragments), LW_GRANT, .decide = fragments_set},
    {LW_DESCRIPTOR(GetFragments), LW_QUERY, .decide = fragments_get},
    {LW_DESCRIPTOR(GetFragmentsTop), LW_QUERY, .decide = fragments_get_top,
     .subject = LW_SUBJECT_ANY},
    {LW_DESCRIPTOR(GetFragmentSources), LW_QUERY, .decide = fragments_get_sources,
     .subject = LW_SUBJECT_ANY},
    {LW_DESCRIPTOR(ChargeCost), LW_EVENT, .decide = fragments_charge_cost},
    {LW_DESCRIPTOR(RefundCost), LW_EVENT, .decide = fragments_refund_cost},
};

static const struct lw_ledger ledgers[] = {
    {FRAGMENTS_LEDGER, .unit = 1000, .currency = true, .ranked = true},
};
static const struct lw_refusal refusals[] = {FRAGMENTS_REFUSALS(LW_REFUSAL_ROW)};

const struct lw_worker fragments_worker = {
    .contract = &lw_fragments_contract,
    .summary = "Pays fragments for blocks and mobs, and keeps their balances and leaderboard",
    .config_folder = "yRankup",
    .config_counts = LW_CONFIG_COUNTS({"fragment_blocks", "Blocks that drop fragments"},
                                      {"fragment_entities", "Mobs that drop fragments"}),
    .load = fragments_load,
    .explain = fragments_explain,
    .is_subject = lw_player_is_id,
    .custody = &lw_mailbox_custody,
    .sends_to = LW_SENDS_TO(&lw_crates_contract),
    .boosts = BOOST_TARGET_FRAGMENTS,
    .commands = commands,
    .command_count = LW_COUNT(commands),
    .ledgers = ledgers,
    .ledger_count = LW_COUNT(ledgers),
    .refusals = refusals,
    .refusal_count = LW_COUNT(refusals),
};

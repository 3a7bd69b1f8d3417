/* The enchant worker's tables. */
#include "workers/enchant/enchant.h"

#include "game/contracts.h"
#include "game/player.h"
#include "game/stake.h"
#include "proto/enchant_state.h"
#include "workers/enchant/coins.h"
#include "workers/enchant/explain.h"
#include "workers/enchant/rules.h"

static void needs_challenge(struct lw_needs *needs)
{
    lw_row_want(needs, CHALLENGE_ROW);
}

static const struct lw_command commands[] = {
    {.type = LW_DESCRIPTOR(GiveCoins), .kind = LW_GRANT, .decide = coins_give},
    {.type = LW_DESCRIPTOR(TakeCoins),
     .kind = LW_REQUEST,
     .decide = coins_take,
     .takes_stake = true,
     .checks_realm = true},
    {.type = LW_DESCRIPTOR(SetCoins),
     .kind = LW_REQUEST,
     .decide = coins_set,
     .checks_realm = true},
    {.type = LW_DESCRIPTOR(GetCoins), .kind = LW_QUERY, .decide = coins_get},
    {.type = LW_DESCRIPTOR(QuoteEnchant), .kind = LW_QUERY, .decide = enchant_quote},
    {.type = LW_DESCRIPTOR(AttemptEnchant),
     .kind = LW_REQUEST,
     .decide = enchant_attempt,
     .needs = needs_challenge,
     .takes_stake = true,
     .pausable = true},
    {.type = LW_DESCRIPTOR(RenewChallenge),
     .kind = LW_EVENT,
     .decide = challenge_renew,
     .needs = needs_challenge},
    {.type = LW_DESCRIPTOR(EndChallenge),
     .kind = LW_REQUEST,
     .decide = challenge_end,
     .needs = needs_challenge},
    {.type = LW_DESCRIPTOR(GetChallenge),
     .kind = LW_QUERY,
     .decide = challenge_get,
     .needs = needs_challenge},
    {.type = LW_DESCRIPTOR(ChargeCost), .kind = LW_EVENT, .decide = coins_charge_cost},
    {.type = LW_DESCRIPTOR(RefundCost), .kind = LW_EVENT, .decide = coins_refund_cost},
};

static const struct lw_row_kind row_kinds[] = {
    {CHALLENGE_ROW, LW_DESCRIPTOR(ChallengeRow), challenge_time_out,
     .gauge = "Challenges that are open."},
};

static const struct lw_ledger ledgers[] = {
    {.name = COINS_LEDGER, .unit = 1, .currency = true, .ranked = true, .admit = coins_admit},
};

static const struct lw_refusal refusals[] = {ENCHANT_REFUSALS(LW_REFUSAL_ROW)};

const struct lw_worker enchant_worker = {
    .contract = &lw_enchant_contract,
    .summary = "Enchants items, holds challenges and keeps the coin ledger",
    .config_folder = "EliteMobs",
    .load = enchant_config_load,
    .explain = enchant_explain,
    .is_subject = lw_player_is_id,
    .custody = &lw_mailbox_custody,
    .sends_to = LW_SENDS_TO(&lw_crates_contract),
    .boosts = BOOST_TARGET_COINS,
    .commands = commands,
    .command_count = LW_COUNT(commands),
    .row_kinds = row_kinds,
    .row_kind_count = LW_COUNT(row_kinds),
    .ledgers = ledgers,
    .ledger_count = LW_COUNT(ledgers),
    .refusals = refusals,
    .refusal_count = LW_COUNT(refusals),
};

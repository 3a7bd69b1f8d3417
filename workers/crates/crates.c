/* The crates worker's tables. */
#include "workers/crates/crates.h"

#include "game/contracts.h"
#include "game/player.h"
#include "game/stake.h"
#include "workers/crates/daily.h"
#include "workers/crates/explain.h"
#include "workers/crates/rules.h"

static void needs_opening(struct lw_needs *needs)
{
    lw_row_want(needs, OPENING_ROW);
}

/* For any command that has a `crate`. */
static void needs_crate(struct lw_needs *needs)
{
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field_by_name(needs->body->descriptor, "crate");
    const char *id = *(char *const *)((const char *)needs->body + field->offset);
    lw_row_want(needs, OPENING_ROW);
    if (id[0] != '\0')
        lw_row_want(needs, crates_history_row(needs->arena, lw_text_caseless(needs->arena, id)));
}

#define COMMAND(Type, its_kind, rule, ...)                                         \
    {                                                                              \
        .type = LW_DESCRIPTOR(Type), .kind = its_kind, .decide = rule, __VA_ARGS__ \
    }

static const struct lw_command commands[] = {
    COMMAND(GiveKeys, LW_GRANT, crates_give_keys, .needs = needs_crate),
    COMMAND(GiveKeysToMany, LW_GRANT, crates_give_keys_to_many, .subject = LW_SUBJECT_ANY),
    COMMAND(RemoveKeys, LW_GRANT, crates_remove_keys, .needs = needs_crate),
    COMMAND(ReserveOpening, LW_REQUEST, crates_reserve, .needs = needs_crate, .pausable = true,
            .free_click = true, .takes_stake = true),
    COMMAND(RevealOpening, LW_REQUEST, crates_reveal, .needs = needs_opening),
    COMMAND(CancelOpening, LW_EVENT, crates_cancel, .needs = needs_opening, .free_click = true),
    COMMAND(RefundServerOpenings, LW_REQUEST, crates_refund_server, .subject = LW_SUBJECT_ANY),
    COMMAND(RefundPartitionOpenings, LW_EVENT, crates_refund_partition,
            .subject = LW_SUBJECT_PARTITION),
    COMMAND(GetCrateStats, LW_QUERY, crates_get_stats, .needs = needs_crate),
    COMMAND(ListCrates, LW_QUERY, crates_list, .needs = needs_opening),
    COMMAND(GetCratePlaceholders, LW_QUERY, crates_get_placeholders, .needs = needs_crate),
    COMMAND(GetCrateOdds, LW_QUERY, crates_get_odds, .needs = needs_crate),
    COMMAND(GetCrateMenu, LW_QUERY, crates_get_menu, .needs = needs_crate),
    COMMAND(GetCratePreview, LW_QUERY, crates_get_preview, .needs = needs_crate),
    COMMAND(PressCrateButton, LW_REQUEST, crates_press_button, .pausable = true,
            .free_click = true),
    COMMAND(PauseCrate, LW_REQUEST, crates_pause, .subject = LW_SUBJECT_PARTITION),
    COMMAND(ResumeCrate, LW_REQUEST, crates_resume, .subject = LW_SUBJECT_PARTITION),
    COMMAND(GetCrateStock, LW_QUERY, crates_get_stock, .subject = LW_SUBJECT_ANY),
    COMMAND(RestockReward, LW_REQUEST, crates_restock, .subject = LW_SUBJECT_ANY),
    COMMAND(ClaimStock, LW_EVENT, crates_claim_stock, .subject = LW_SUBJECT_ANY),
    COMMAND(ReturnStock, LW_EVENT, crates_return_stock, .subject = LW_SUBJECT_ANY),
    COMMAND(StockCounts, LW_EVENT, crates_keep_stock_copy, .subject = LW_SUBJECT_PARTITION),
    COMMAND(StockClaimed, LW_EVENT, crates_stock_claimed, .needs = needs_opening,
            .recover = crates_refund_answer),
    COMMAND(CostCharged, LW_EVENT, crates_cost_charged, .needs = needs_opening,
            .recover = crates_refund_answer),
    {LW_DESCRIPTOR(ClaimDaily), LW_REQUEST, daily_claim, .pausable = true},
    {LW_DESCRIPTOR(ListDailies), LW_QUERY, .decide = daily_list},
    {LW_DESCRIPTOR(SetDailyStreak), LW_REQUEST, .decide = daily_set_streak},
};

static const struct lw_row_kind row_kinds[] = {
    {OPENING_ROW, LW_DESCRIPTOR(CrateOpening), crates_time_out,
     "Openings that are reserved and not yet revealed."},
    {HISTORY_ROW, LW_DESCRIPTOR(CrateHistory), NULL, NULL},
    {PAUSES_ROW, LW_DESCRIPTOR(CratePauses), NULL, NULL},
    {.name = DAILY_ROW, .type = LW_DESCRIPTOR(DailyRow)},
    {.name = STOCK_ROW, .type = LW_DESCRIPTOR(StockCounts), .wake = crates_copy_stock},
};

static const struct lw_ledger ledgers[] = {
    {.name = KEYS_LEDGER, .unit = 1, .currency = true, .admit = crates_admit},
    {.name = OPENINGS_LEDGER,
     .rows = HISTORY_ROW,
     .merge_rows = crates_merge_histories,
     .unit = 1,
     .admit = crates_admit},
};

static const struct lw_refusal refusals[] = {CRATES_REFUSALS(LW_REFUSAL_ROW)};

const struct lw_worker crates_worker = {
    .contract = &lw_crates_contract,
    .summary = "Keeps crate keys, and draws and pays the rewards of openings",
    .sends_to = LW_SENDS_TO(&lw_enchant_contract, &lw_fragments_contract, &lw_workshop_contract),
    .config_folder = "crates",
    .config_counts = LW_CONFIG_COUNTS({"crates", "Crates"}, {"dailies", "Daily rewards"}),
    .load = crates_load,
    .explain = crates_explain,
    .is_subject = lw_player_is_id,
    .custody = &lw_mailbox_custody,
    .adjusted = crates_adjusted,
    .boosts = BOOST_TARGET_RARE,
    .admit_booster = crates_admit_booster,
    .commands = commands,
    .command_count = LW_COUNT(commands),
    .row_kinds = row_kinds,
    .row_kind_count = LW_COUNT(row_kinds),
    .logged_rows = LW_ROW_KINDS(HISTORY_ROW, DAILY_ROW),
    .ledgers = ledgers,
    .ledger_count = LW_COUNT(ledgers),
    .refusals = refusals,
    .refusal_count = LW_COUNT(refusals),
};

/* Openings that cost coins or fragments, with the workers that keep those. */
#include "base/zone.h"
#include "proto/enchant.h"
#include "proto/fragments.h"
#include "tests/support/season.h"
#include "tests/unit/crates/table.h"
#include "workers/enchant/enchant.h"
#include "workers/fragments/fragments.h"

#define PRICED PLAIN_REWARDS "openCost: {coins: 100, fragments: 2.5}\n"

static void fund(struct testbed *bed, int64_t coins, int64_t thousandths)
{
    testbed_start(bed, &enchant_worker);
    testbed_start(bed, &fragments_worker);
    GiveCoins *give_coins = LW_NEW(&bed->arena, GiveCoins);
    give_coins->amount = coins;
    assert_applied(ASK(bed, give_coins));
    GiveFragments *give_fragments = LW_NEW(&bed->arena, GiveFragments);
    give_fragments->thousandths = thousandths;
    assert_applied(ASK(bed, give_fragments));
}

static void assert_funds(struct testbed *bed, int64_t coins, int64_t thousandths)
{
    assert_int_equal(testbed_balance(bed, PLAYER, "coins", ""), coins);
    assert_int_equal(testbed_balance(bed, PLAYER, "fragments", ""), thousandths);
}

TEST(the_cost_is_taken_at_the_reservation_and_comes_back_with_any_refund)
{
    struct testbed *bed = *state;
    load_vote(bed, PRICED);
    fund(bed, 1000, 10000);
    give(bed, 2);
    assert_true(reserve(bed, 2)->undrawn);
    assert_funds(bed, 800, 5000);
    quit(bed);
    assert_funds(bed, 1000, 10000);
    reserve(bed, 1);
    testbed_advance(bed, 61000);
    assert_funds(bed, 1000, 10000);

    const OpeningReserved *reserved = reserve(bed, 1);
    assert_applied(ASK(bed, revealing(bed, reserved->opening_id)));
    assert_string_equal(facts(bed, "cost"), "coins 100 fragments 2500");
    assert_int_equal(open_now(bed, 1)->stats->keys, 0);
    assert_funds(bed, 800, 5000);
}

TEST(a_dry_run_takes_nothing_and_has_no_body)
{
    struct testbed *bed = *state;
    load_vote(bed, PRICED);
    fund(bed, 1000, 10000);
    give(bed, 1);
    struct answer answer = ASK(bed, reserving(bed, "vote", 1), .dry_run = true);
    assert_applied(answer);
    assert_null(lw_message_body(answer.envelope));
    assert_funds(bed, 1000, 10000);
}

TEST(a_player_who_cannot_pay_all_pays_nothing_and_draws_nothing)
{
    struct testbed *bed = *state;
    load_vote(bed, PRICED);
    fund(bed, 1000, 2499);
    give(bed, 1);
    size_t receipts = testbed_row_count(bed, &crates_worker, PLAYER, "$receipt/");
    for (int i = 0; i < 5; i++) {
        struct answer answer = ASK(bed, reserving(bed, "vote", 1));
        assert_refused(answer, "CANNOT_PAY");
        assert_contains(answer.header->refusal->message, "2.5 fragments");
        assert_int_equal(REPLY(answer, CrateStats)->keys_reserved, 0);
        for (size_t j = 0; j < bed->last.event_count; j++)
            assert_int_equal(bed->last.events[j]->n_rolls + bed->last.events[j]->n_case_ids, 0);
    }
    assert_funds(bed, 1000, 2499);
    testbed_advance(bed, 2 * LW_MINUTE_MS);
    assert_int_equal(testbed_row_count(bed, &crates_worker, PLAYER, "$receipt/"), receipts + 1);
}

TEST(a_charge_that_is_answered_after_a_cancellation_is_refunded)
{
    struct testbed *bed = *state;
    load_vote(bed, PRICED);
    give(bed, 1);
    testbed_send(bed, (struct ask){reserving(bed, "vote", 1), .request_id = "slow"});
    struct lw_bytes charge = bed->last.sent[0].record;
    quit(bed);
    assert_refused(ASK(bed, reserving(bed, "vote", 1), .request_id = "slow"), "OPENING_REFUNDED");
    fund(bed, 1000, 10000);
    testbed_raw(bed, &enchant_worker, PLAYER, charge);
    assert_non_null(SENT(bed, PLAYER, RefundCost));
    assert_funds(bed, 1000, 10000);
}

TEST(an_open_reservation_carries_no_coins_over_a_season)
{
    struct testbed *bed = *state;
    testbed_start(bed, &enchant_worker);
    load_vote(bed, PRICED);
    fund(bed, 1000, 10000);
    give(bed, 1);
    reserve(bed, 1);
    testbed_advance(bed, 1);
    start_season(bed, "coins", "");
    quit(bed);
    assert_funds(bed, 0, 10000);
}

TEST(staked_money_pays_in_place_of_coins)
{
    struct testbed *bed = *state;
    load_vote(bed, PLAIN_REWARDS "openCost: {coins: 100}\n");
    give(bed, 2);
    Stake *stake = LW_NEW(&bed->arena, Stake);
    stake->money = 130;
    assert_refused(ASK(bed, reserving(bed, "vote", 2), .stake = stake), "CANNOT_PAY");
    assert_string_equal(mailed(bed), "$130");
    assert_applied(ASK(bed, reserving(bed, "vote", 1), .stake = stake));
    assert_string_equal(mailed(bed), "$30");
    quit(bed);
    assert_string_equal(mailed(bed), "$100");

    struct answer reserved = ASK(bed, reserving(bed, "vote", 1), .stake = stake);
    assert_applied(ASK(bed, revealing(bed, REPLY(reserved, OpeningReserved)->opening_id)));
    assert_null(strchr(mailed(bed), '$'));

    assert_applied(ASK(bed, reserving(bed, "vote", 1), .stake = stake));
    start_season(bed, "keys", "");
    testbed_advance(bed, 1);
    assert_string_equal(mailed(bed), "$100");
}

TEST(a_crate_may_take_no_key_if_something_else_limits_it)
{
    struct testbed *bed = *state;
    assert_int_equal(try_vote(bed, PLAIN_REWARDS "keysPerOpening: 0")->errors.count, 1);
    load_vote(bed, PRICED "keysPerOpening: 0");
    fund(bed, 250, 10000);
    assert_int_equal(open_now(bed, 2)->stats->openings, 2);
    assert_refused(ASK(bed, reserving(bed, "vote", 1)), "CANNOT_PAY");
    assert_funds(bed, 50, 5000);
    assert_string_equal(lore_in_menu(bed, "", 0), "&7Cost: &f100 coins and 2.5 fragments");
}

TEST(a_crate_that_breaks_before_its_draw_refunds_the_cost)
{
    struct testbed *bed = *state;
    load_vote(bed, "openCost: {coins: 100}\n" PLAIN_REWARDS);
    fund(bed, 100, 1);
    give(bed, 1);
    const char *id = reserve(bed, 1)->opening_id;
    try_vote(bed, "rewards: []");
    testbed_send(bed, (struct ask){.body = revealing(bed, id)});
    testbed_advance(bed, 1);
    assert_refused(bed->last.results[0], "CRATE_BROKEN");
    assert_funds(bed, 100, 1);
    assert_int_equal(stats(bed)->keys, 1);
}

static void open_with_no_realm(struct testbed *bed, const char *realms)
{
    testbed_file(bed, "realms.yml", realms);
    load_vote(bed, PRICED "keysPerOpening: 0\n");
    fund(bed, 100, 2500);
    ReserveOpening *open = reserving(bed, "vote", 1);
    open->reveal_now = true;
    assert_refused(ASK(bed, open), "NO_REALM");
    assert_funds(bed, 100, 2500);
    assert_applied(ASK(bed, open, .realm = "skyblock"));
    assert_funds(bed, 0, 0);
}

TEST(an_opening_with_no_realm_costs_nothing_if_keys_are_separate)
{
    open_with_no_realm(*state, "realms: [survival, skyblock]\nseparate: [keys]");
}

TEST(an_opening_with_no_realm_costs_nothing_if_openings_are_separate)
{
    open_with_no_realm(*state, "realms: [survival, skyblock]\nseparate: [openings]");
}

TEST(an_opening_whose_prize_cannot_be_paid_returns_its_whole_cost_at_once)
{
    struct testbed *bed = *state;
    load_vote(bed, PRICED);
    fund(bed, 1000, 10000);
    give(bed, 1);
    ImportBalances *import = LW_NEW(&bed->arena, ImportBalances);
    Balance *full = LW_NEW(&bed->arena, Balance);
    full->ledger = "openings";
    full->id = "vote";
    full->amount = INT64_MAX;
    LW_APPEND(&bed->arena, import->balances, import->n_balances, full);
    assert_applied(ASK(bed, import));
    ReserveOpening *open = reserving(bed, "vote", 1);
    open->reveal_now = true;
    assert_refused(ASK(bed, open), "OVERFLOW");
    assert_funds(bed, 1000, 10000);
    assert_int_equal(stats(bed)->keys, 1);
}

static void undo_reset(struct testbed *bed, int64_t at_ms, int64_t openings)
{
    UndoChange *undo = LW_NEW(&bed->arena, UndoChange);
    ChangedBalance *changed = LW_NEW(&bed->arena, ChangedBalance);
    changed->ledger = "openings";
    changed->id = "vote";
    changed->before = openings;
    changed->delta = -openings;
    LW_APPEND(&bed->arena, undo->changed, undo->n_changed, changed);
    UndoSeason *season = LW_NEW(&bed->arena, UndoSeason);
    const PartitionState *partition =
        REPLY(ASK(bed, LW_NEW(&bed->arena, GetPartition), .subject = "$p0"), PartitionState);
    season->name = partition->seasons[partition->n_seasons - 1]->name;
    undo->change_id = undo->of_season = undo->reason = season->reason = season->name;
    undo->changed_at_ms = at_ms;
    assert_applied(ASK(bed, season, .subject = "$p0"));
    for (int i = 0; i < 2; i++)
        assert_applied(ASK(bed, undo));
}

static int64_t reset_openings(struct testbed *bed)
{
    testbed_advance(bed, 1000);
    start_season(bed, "openings", "");
    assert_int_equal(stats(bed)->keys_used, 0);
    return bed->now_ms;
}

TEST(undoing_a_season_restores_pity_unless_it_has_paid_out_since)
{
    struct testbed *bed = *state;
    load_vote(bed, "pity: {after: 5, rarities: Rare}\nrewardSlots: 10-12\nrewards:\n"
                   "  - {id: bread, weight: 1e5}\n  - {id: gem, rarity: Rare, weight: 1e-6}\n");
    give(bed, 100);
    open_now(bed, 3);
    int64_t reset_at_ms = reset_openings(bed);
    open_now(bed, 1);
    undo_reset(bed, reset_at_ms, 3);
    assert_int_equal(stats(bed)->keys_used, 4);
    assert_string_equal(open_now(bed, 2)->prizes[1]->id, "gem");

    open_now(bed, 4);
    reset_at_ms = reset_openings(bed);
    assert_string_equal(open_now(bed, 6)->prizes[5]->id, "gem");
    undo_reset(bed, reset_at_ms, 10);
    assert_string_equal(open_now(bed, 6)->prizes[5]->id, "gem");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BED_TEST(the_cost_is_taken_at_the_reservation_and_comes_back_with_any_refund),
        BED_TEST(a_dry_run_takes_nothing_and_has_no_body),
        BED_TEST(a_player_who_cannot_pay_all_pays_nothing_and_draws_nothing),
        BED_TEST(a_charge_that_is_answered_after_a_cancellation_is_refunded),
        BED_TEST(an_open_reservation_carries_no_coins_over_a_season),
        BED_TEST(staked_money_pays_in_place_of_coins),
        BED_TEST(a_crate_may_take_no_key_if_something_else_limits_it),
        BED_TEST(a_crate_that_breaks_before_its_draw_refunds_the_cost),
        BED_TEST(an_opening_with_no_realm_costs_nothing_if_keys_are_separate),
        BED_TEST(an_opening_with_no_realm_costs_nothing_if_openings_are_separate),
        BED_TEST(an_opening_whose_prize_cannot_be_paid_returns_its_whole_cost_at_once),
        BED_TEST(undoing_a_season_restores_pity_unless_it_has_paid_out_since),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

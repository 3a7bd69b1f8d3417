/* The coin ledger, and the outside economy that can stand in for it. */
#include "game/goods.h"
#include "tests/unit/enchant/enchanter.h"

static GiveCoins *give(int64_t amount)
{
    GiveCoins *body = LW_NEW(&bed->arena, GiveCoins);
    body->amount = amount;
    return body;
}

static struct answer take(int64_t amount, int64_t staked_money)
{
    TakeCoins *body = LW_NEW(&bed->arena, TakeCoins);
    body->amount = amount;
    Stake *stake = LW_NEW(&bed->arena, Stake);
    stake->money = staked_money;
    return ASK(bed, body, .stake = stake);
}

static const CoinBalance *balance(void)
{
    return REPLY(ASK(bed, LW_NEW(&bed->arena, GetCoins)), CoinBalance);
}

TEST(coins_are_given_and_taken_under_the_senders_reason)
{
    assert_int_equal(balance()->coins, 0);
    GiveCoins *prize = give(500);
    prize->reason = "tournament";
    assert_int_equal(REPLY(ASK(bed, prize), CoinBalance)->coins, 500);
    assert_string_equal(bed->last.events[0]->movements[0]->reason, "tournament");
    assert_int_equal(REPLY(take(200, 0), CoinBalance)->coins, 300);
    assert_int_equal(balance()->coins, 300);
}

TEST(taking_is_all_or_nothing)
{
    set_coins(10);
    struct answer answer = take(11, 0);
    assert_refused(answer, "NOT_ENOUGH");
    assert_int_equal(REPLY(answer, CoinBalance)->coins, 10);
}

TEST(set_0_then_set_98668_leaves_98668)
{
    set_coins(5);
    assert_applied(set_coins(0));
    assert_applied(set_coins(98668));
    assert_int_equal(balance()->coins, 98668);
}

TEST(a_shop_that_retries_a_grant_13_days_later_pays_once)
{
    assert_applied(ASK(bed, give(5), .request_id = "order-1"));
    testbed_advance(bed, INT64_C(13) * 24 * 3600 * 1000);
    assert_true(ASK(bed, give(5), .request_id = "order-1").header->repeated);
    assert_int_equal(coins(), 5);
}

TEST(bad_amounts_reasons_and_subjects_are_refused)
{
    set_coins(1);
    assert_refused(ASK(bed, give(0)), "BAD_AMOUNT");
    assert_refused(ASK(bed, give(-5)), "BAD_AMOUNT");
    assert_refused(take(INT64_MIN, 0), "BAD_AMOUNT");
    assert_refused(set_coins(-1), "BAD_AMOUNT");
    assert_refused(ASK(bed, give(INT64_MAX)), "OVERFLOW");
    assert_refused(ASK(bed, give(1), .subject = "Steve"), "BAD_SUBJECT");
    GiveCoins *two_lines = give(1);
    two_lines->reason = "a\nb";
    assert_refused(ASK(bed, two_lines), "BAD_FIELD");
    assert_int_equal(coins(), 1);
}

TEST(with_an_outside_economy_a_payout_is_a_delivery_of_money)
{
    configure("enchant.yml", "economy: outside");
    assert_true(REPLY(ASK(bed, give(500), .realm = "survival"), CoinBalance)->outside_economy);
    assert_delivered("500 money");
    assert_string_equal(bed->last.sent[0].header->realm, "survival");
    assert_int_equal(coins(), 0);
}

TEST(with_an_outside_economy_only_staked_money_pays_and_the_ledger_stays_as_it_was)
{
    set_coins(1000);
    configure("enchant.yml", "economy: outside");
    assert_refused(take(10, 0), "OUTSIDE_ECONOMY");
    assert_refused(set_coins(0), "OUTSIDE_ECONOMY");
    assert_refused(ATTEMPT(sword("smite 1"), book("smite 1")), "OUTSIDE_ECONOMY");
    assert_refused(take(10, 9), "NOT_ENOUGH");
    assert_delivered("9 money");
    assert_applied(take(10, 25));
    assert_delivered("15 money");
    assert_applied(ATTEMPT(sword("smite 1"), book("smite 1"), .money = 20));
    assert_delivered("IRON_SWORD (smite 2); 4 money");
    assert_int_equal(balance()->coins, 1000);
}

TEST(with_an_outside_economy_a_quote_does_not_say_that_the_player_is_short)
{
    assert_contains(REPLY(QUOTE(sword("smite 1")), EnchantQuote)->message, "16 Elite Coins");
    configure("enchant.yml", "economy: outside");
    assert_string_equal(REPLY(QUOTE(sword("smite 1")), EnchantQuote)->message, "");
}

TEST(no_coin_moves_while_the_economy_setting_is_unreadable)
{
    static const char *const files[] = {"economy: vault", "economy: [", "economy: [outside]",
                                        "econmy: outside"};
    set_coins(100);
    for (size_t i = 0; i < LW_COUNT(files); i++) {
        assert_int_equal(configure("enchant.yml", files[i])->errors.count, 1);
        assert_refused(ASK(bed, give(1)), "BAD_CONFIG");
        assert_refused(take(1, 0), "BAD_CONFIG");
        assert_refused(ATTEMPT(sword(""), book("smite 1"), .money = 1), "BAD_CONFIG");
    }
    assert_int_equal(coins(), 100);
}

TEST(a_bad_time_out_is_reported_and_stops_no_coin)
{
    assert_int_equal(configure("enchant.yml", "challengeTimeoutSeconds: 0")->errors.count, 1);
    assert_applied(ASK(bed, give(1)));
}

TEST(what_coins_buy_is_delivered_only_if_they_are_taken)
{
    TakeCoins *buy = LW_NEW(&bed->arena, TakeCoins);
    buy->amount = 10;
    LW_APPEND(&bed->arena, buy->goods, buy->n_goods, lw_good_item(&bed->arena, sword("")));
    set_coins(19);
    assert_applied(ASK(bed, buy));
    assert_delivered("IRON_SWORD");
    assert_refused(ASK(bed, buy), "NOT_ENOUGH");
    assert_delivered("");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BED_TEST(coins_are_given_and_taken_under_the_senders_reason),
        BED_TEST(taking_is_all_or_nothing),
        BED_TEST(set_0_then_set_98668_leaves_98668),
        BED_TEST(a_shop_that_retries_a_grant_13_days_later_pays_once),
        BED_TEST(bad_amounts_reasons_and_subjects_are_refused),
        BED_TEST(with_an_outside_economy_a_payout_is_a_delivery_of_money),
        BED_TEST(with_an_outside_economy_only_staked_money_pays_and_the_ledger_stays_as_it_was),
        BED_TEST(with_an_outside_economy_a_quote_does_not_say_that_the_player_is_short),
        BED_TEST(no_coin_moves_while_the_economy_setting_is_unreadable),
        BED_TEST(a_bad_time_out_is_reported_and_stops_no_coin),
        BED_TEST(what_coins_buy_is_delivered_only_if_they_are_taken),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

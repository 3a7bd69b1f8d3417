/* What an attempt costs, and what each outcome leaves. */
#include "tests/unit/enchant/enchanter.h"

#define HEAVY sword("sharpness 10")
#define HEAVY_PRICE 14641

TEST(success_spends_the_book_the_ticket_and_the_coins_and_adds_the_enchantment)
{
    const EnchantReport *report = ATTEMPT_UNTIL(SUCCESS, HEAVY, book("smite 2"), ticket());
    assert_delivered("IRON_SWORD (sharpness 10, smite 2)");
    assert_int_equal(coins(), PURSE - HEAVY_PRICE);
    assert_int_equal(report->balance->coins, coins());
    assert_int_equal(report->price, HEAVY_PRICE);
}

TEST(failure_loses_the_book_the_ticket_and_the_coins_and_returns_the_item_unchanged)
{
    ATTEMPT_UNTIL(FAILURE, HEAVY, book("smite 2"), ticket());
    assert_delivered("IRON_SWORD (sharpness 10)");
    assert_int_equal(armoury_delivered_item(bed, 0)->revision, 0);
    assert_int_equal(coins(), PURSE - HEAVY_PRICE);
}

TEST(critical_failure_loses_the_book_the_coins_and_the_item)
{
    ATTEMPT_UNTIL(CRITICAL_FAILURE, HEAVY, book("smite 2"));
    assert_delivered("");
    assert_int_equal(coins(), PURSE - HEAVY_PRICE);
}

TEST(a_chance_of_100_percent_always_succeeds)
{
    set_coins(PURSE);
    for (int i = 0; i < 500; i++)
        assert_int_equal(REPLY(ATTEMPT(sword("smite 3"), book("smite 1")), EnchantReport)->outcome,
                         ENCHANT_OUTCOME_SUCCESS);
}

TEST(one_roll_picks_the_outcome_and_is_audited_with_the_quoted_odds)
{
    ATTEMPT_UNTIL(FAILURE, HEAVY, book("smite 1"));
    const AuditEvent *event = bed->last.events[0];
    assert_string_equal(event->outcome, "failure");
    require(event->n_rolls == 1 && event->rolls[0]->n_values == 1);
    const double chances[] = {0.36, 0.01, 0.19, 0.44};
    assert_memory_equal(event->rolls[0]->chances, chances, sizeof chances);
    assert_true(event->rolls[0]->values[0] >= 0.56);
    assert_string_equal(event->movements[0]->reason, "enchant");
}

TEST(an_upgrade_keeps_the_rest_of_the_item_and_raises_its_revision)
{
    Item *item = sword("");
    item->owner = OTHER_PLAYER; /* There is no soulbind check. */
    item->serial = "s-1";
    item->revision = 4;
    item->durability->damage = 9;
    item->blob = lw_message_field(lw_text_bytes("nbt"));
    const EnchantReport *report = ATTEMPT_UNTIL(SUCCESS, item, book("smite 1"));
    assert_int_equal(report->item->blob.len, 0);

    Item *expected = lw_message_clone(&bed->arena, item);
    expected->revision = 5;
    expected->enchantments = book("smite 1")->enchantments;
    expected->n_enchantments = 1;
    struct lw_bytes wanted = lw_message_pack(&bed->arena, expected);
    struct lw_bytes got = lw_message_pack(&bed->arena, armoury_delivered_item(bed, 0));
    assert_int_equal(got.size, wanted.size);
    assert_memory_equal(got.data, wanted.data, wanted.size);
}

TEST(of_a_stack_of_16_books_15_come_back)
{
    Item *books = book("smite 1");
    books->amount = 16;
    ATTEMPT_UNTIL(SUCCESS, sword(""), books);
    assert_delivered("IRON_SWORD (smite 1); 15 ENCHANTED_BOOK (smite 1)");
}

TEST(one_unit_of_a_stacked_item_and_of_stacked_tickets_is_used)
{
    Item *items = sword("sharpness 100");
    Item *tickets = ticket();
    items->amount = tickets->amount = 3;
    configure(SPECIAL_FILE, "criticalFailureChanceV2: 0.5");
    ATTEMPT_UNTIL(CRITICAL_FAILURE, items, book("smite 1"), tickets);
    assert_delivered("2 IRON_SWORD (sharpness 100); 2 elite_lucky_ticket.yml");
}

TEST(one_coin_too_few_is_refused_with_a_quote_and_everything_comes_back)
{
    configure(SPECIAL_FILE,
              "insufficientFundsMessage: $itemName $price $currencyName $currentAmount");
    configure("EliteMobs/EconomySettings.yml", "currencyName: Crowns");
    set_coins(15);
    struct answer answer = ATTEMPT(sword("smite 1"), book("smite 1"), ticket());
    assert_refused(answer, "NOT_ENOUGH");
    assert_string_equal(REPLY(answer, EnchantQuote)->message, "IRON_SWORD 16 Crowns 15");
    assert_delivered("IRON_SWORD (smite 1); ENCHANTED_BOOK (smite 1); elite_lucky_ticket.yml");
    assert_int_equal(coins(), 15);

    set_coins(16);
    assert_applied(ATTEMPT(sword("smite 1"), book("smite 1")));
    assert_int_equal(coins(), 0);
}

TEST(the_player_is_told_what_was_paid_and_what_is_left)
{
    configure(SPECIAL_FILE, "newFundsMessage: Paid $price $currencyName, $currentAmount left");
    set_coins(20);
    assert_string_equal(REPLY(ATTEMPT(sword("smite 1"), book("smite 1")), EnchantReport)->message,
                        "Paid 16 Elite Coins, 4 left");
}

TEST(an_attempt_that_names_another_price_is_refused_with_the_right_one)
{
    set_coins(PURSE);
    static const int64_t prices[] = {15, 17, -16, INT64_MIN};
    for (size_t i = 0; i < LW_COUNT(prices); i++) {
        struct answer answer = ATTEMPT(sword("smite 1"), book("smite 1"), .price = prices[i]);
        assert_refused(answer, "PRICE_CHANGED");
        assert_int_equal(REPLY(answer, EnchantQuote)->price, 16);
    }
    assert_int_equal(coins(), PURSE);
}

TEST(the_materials_are_checked_again_at_the_purchase)
{
    set_coins(1);
    assert_applied(QUOTE(sword(""), book("smite 1")));
    configure("EliteMobs/enchantments/smite.yml", "isEnabled: false");
    assert_refused(ATTEMPT(sword(""), book("smite 1"), .price = 1), "ENCHANTMENT_DISABLED");
    assert_int_equal(coins(), 1);
}

TEST(staked_money_pays_in_place_of_the_ledger_and_its_change_comes_back)
{
    ATTEMPT_UNTIL(FAILURE, HEAVY, book("smite 1"), .money = HEAVY_PRICE + 9);
    assert_delivered("IRON_SWORD (sharpness 10); 9 money");
    assert_int_equal(coins(), PURSE);
}

TEST(too_little_staked_money_is_not_topped_up_from_the_ledger)
{
    set_coins(PURSE);
    assert_refused(ATTEMPT(sword("smite 1"), book("smite 1"), .money = 15), "NOT_ENOUGH");
    assert_delivered("IRON_SWORD (smite 1); ENCHANTED_BOOK (smite 1); 15 money");
}

TEST(a_stake_without_a_book_or_with_a_fourth_item_comes_back)
{
    assert_refused(ATTEMPT(sword("")), "BAD_STAKE");
    assert_delivered("IRON_SWORD");
    AttemptEnchant *body = LW_NEW(&bed->arena, AttemptEnchant);
    assert_refused(ASK(bed, body), "BAD_STAKE");
    Stake *four = ARMOURY_STAKE(&bed->arena, sword(""), book("smite 1"), ticket(), ticket());
    assert_refused(ASK(bed, body, .stake = four), "BAD_STAKE");
    assert_int_equal(SENT(bed, PLAYER, Deposit)->n_goods, 4);
    assert_refused(QUOTE(NULL), "BAD_FIELD");
}

TEST(a_resent_attempt_is_paid_and_rolled_once)
{
    set_coins(100);
    assert_applied(ATTEMPT(sword("smite 1"), book("smite 1"), .request_id = "once"));
    assert_true(ATTEMPT(sword("smite 1"), book("smite 1"), .request_id = "once").header->repeated);
    assert_delivered("");
    assert_int_equal(coins(), 84);
}

TEST(a_purchase_that_cannot_be_judged_becomes_a_case_with_a_reference_and_is_not_refunded)
{
    Stake *stake = ARMOURY_STAKE(&bed->arena, sword(""), book("smite 1"));
    stake->money = 1;
    struct answer answer = ASK(bed, LW_NEW(&bed->arena, AttemptEnchant), .stake = stake,
                               .issued_at_ms = bed->now_ms - 25 * 3600 * 1000);
    assert_refused(answer, "TOO_OLD");
    assert_delivered("");
    const OpenCase *opened = SENT(bed, PLAYER, OpenCase);
    require(opened != NULL);
    assert_int_equal(opened->n_goods, 3);
    assert_contains(answer.header->case_id, "enchant:" PLAYER);
    assert_string_equal(opened->case_id, answer.header->case_id);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BED_TEST(success_spends_the_book_the_ticket_and_the_coins_and_adds_the_enchantment),
        BED_TEST(failure_loses_the_book_the_ticket_and_the_coins_and_returns_the_item_unchanged),
        BED_TEST(critical_failure_loses_the_book_the_coins_and_the_item),
        BED_TEST(a_chance_of_100_percent_always_succeeds),
        BED_TEST(one_roll_picks_the_outcome_and_is_audited_with_the_quoted_odds),
        BED_TEST(an_upgrade_keeps_the_rest_of_the_item_and_raises_its_revision),
        BED_TEST(of_a_stack_of_16_books_15_come_back),
        BED_TEST(one_unit_of_a_stacked_item_and_of_stacked_tickets_is_used),
        BED_TEST(one_coin_too_few_is_refused_with_a_quote_and_everything_comes_back),
        BED_TEST(the_player_is_told_what_was_paid_and_what_is_left),
        BED_TEST(an_attempt_that_names_another_price_is_refused_with_the_right_one),
        BED_TEST(the_materials_are_checked_again_at_the_purchase),
        BED_TEST(staked_money_pays_in_place_of_the_ledger_and_its_change_comes_back),
        BED_TEST(too_little_staked_money_is_not_topped_up_from_the_ledger),
        BED_TEST(a_stake_without_a_book_or_with_a_fourth_item_comes_back),
        BED_TEST(a_resent_attempt_is_paid_and_rolled_once),
        BED_TEST(
            a_purchase_that_cannot_be_judged_becomes_a_case_with_a_reference_and_is_not_refunded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

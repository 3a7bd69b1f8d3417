/* Prices and odds, as a quote gives them. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/support/findings.h"
#include "tests/unit/enchant/enchanter.h"

static Item *weighing(unsigned weight)
{
    return sword(lw_text_format(&bed->arena, "sharpness %u", weight));
}

static const EnchantQuote *quote_at(unsigned weight, bool has_ticket)
{
    return REPLY(QUOTE(weighing(weight), .ticket = has_ticket ? ticket() : NULL), EnchantQuote);
}

/* Success, critical, challenge and failure. */
static const char *odds_at(unsigned weight, bool has_ticket)
{
    const EnchantQuote *terms = quote_at(weight, has_ticket);
    return lw_text_format(&bed->arena, "%u\t%u\t%u\t%u", terms->success_percent,
                          terms->critical_percent, terms->challenge_percent,
                          terms->failure_percent);
}

TEST(weights_0_1_2_5_and_10_cost_1_16_81_1296_and_14641)
{
    static const unsigned prices[][2] = {{0, 1}, {1, 16}, {2, 81}, {5, 1296}, {10, 14641}};
    for (size_t i = 0; i < LW_COUNT(prices); i++)
        assert_int_equal(quote_at(prices[i][0], false)->price, prices[i][1]);
}

TEST(weight_counts_native_custom_and_beyond_vanilla_levels_but_not_the_book)
{
    assert_int_equal(quote_at(3, false)->weight, 3);
    struct answer answer =
        QUOTE(sword("sharpness 20, unbreaking 3, elitemobs:hunter 2"), book("smite 50"));
    assert_int_equal(REPLY(answer, EnchantQuote)->weight, 25);
}

TEST(an_older_items_markers_weigh_nothing)
{
    assert_int_equal(REPLY(QUOTE(sword("SOULBIND 1, sharpness 2")), EnchantQuote)->weight, 2);
}

TEST(weights_0_and_1_always_succeed_weight_5_at_67_and_weight_10_at_36_percent)
{
    static const unsigned chances[][2] = {{0, 100}, {1, 100}, {5, 67}, {10, 36}};
    for (size_t i = 0; i < LW_COUNT(chances); i++)
        assert_int_equal(quote_at(chances[i][0], false)->success_percent, chances[i][1]);
}

TEST(weight_10_shows_36_success_1_critical_19_challenge_and_44_failure)
{
    assert_string_equal(odds_at(10, false), "36\t1\t19\t44");
}

TEST(a_ticket_doubles_success_before_the_cap_and_the_rounding)
{
    assert_int_equal(quote_at(10, true)->success_percent, 73); /* Not twice 36. */
    assert_int_equal(quote_at(5, true)->success_percent, 100);
}

TEST(a_ticket_halves_the_critical_coefficient_and_not_the_shown_chance)
{
    configure(SPECIAL_FILE, "criticalFailureChanceV2: 0.5");
    assert_int_equal(quote_at(10, false)->critical_percent, 32);
    assert_int_equal(quote_at(10, true)->critical_percent, 7);
}

TEST(odds_round_as_doubles_do_and_not_as_exact_decimals)
{
    /* 0.75 times 0.3 is 0.225 on paper, which would round up. */
    assert_string_equal(odds_at(16, false), "24\t1\t22\t53");
}

TEST(the_multiplier_and_both_coefficients_come_from_the_config)
{
    configure(SPECIAL_FILE,
              "{luckyTicketMultiplier: '3', criticalFailureChanceV2: 0.2, challengeChance: 0.5}");
    assert_string_equal(odds_at(19, false), "20\t16\t32\t32");
    assert_string_equal(odds_at(19, true), "60\t4\t18\t18");
}

TEST(any_valid_coefficients_give_odds_that_add_up_to_100)
{
    static const char *const shares[] = {"0", "0.005", "0.35", "0.995", "1"};
    for (size_t i = 0; i < LW_COUNT(shares) * LW_COUNT(shares); i++) {
        configure(SPECIAL_FILE,
                  lw_text_format(&bed->arena, "{criticalFailureChanceV2: %s, challengeChance: %s}",
                                 shares[i / LW_COUNT(shares)], shares[i % LW_COUNT(shares)]));
        for (unsigned weight = 0; weight <= 214; weight++) {
            const EnchantQuote *terms = quote_at(weight, weight % 2 == 1);
            assert_in_range(terms->failure_percent, 0, 100);
            assert_int_equal(terms->success_percent + terms->critical_percent +
                                 terms->challenge_percent + terms->failure_percent,
                             100);
        }
    }
}

TEST(weight_214_is_the_last_whose_price_fits_an_int)
{
    assert_int_equal(quote_at(214, false)->price, 2136750625);
    assert_refused(QUOTE(weighing(215)), "PRICE_LIMIT");
    assert_refused(QUOTE(sword("sharpness 4294967295, smite 2")), "PRICE_LIMIT");
}

TEST(invalid_chances_stop_every_purchase_and_are_reported)
{
    static const char *const files[] = {
        "challengeChance: 1.5",      "criticalFailureChanceV2: -0.1",
        "challengeChance: 30%",      "challengeChance: '0,3'",
        "luckyTicketMultiplier: -1", "luckyTicketMultiplier: .nan",
        "challengeChance: [",        "criticalFailureChanceDuringChallengeChance: 10",
    };
    set_coins(100);
    for (size_t i = 0; i < LW_COUNT(files); i++) {
        const struct lw_report *report = configure(SPECIAL_FILE, files[i]);
        assert_contains(findings_text(&bed->arena, report->errors), SPECIAL_FILE ":");
        assert_refused(ATTEMPT(sword(""), book("smite 1"), .price = 1), "BAD_CONFIG");
        assert_delivered("IRON_SWORD; ENCHANTED_BOOK (smite 1)");
    }
    assert_int_equal(coins(), 100);
}

TEST(a_misspelt_chance_gets_a_suggestion_and_the_default)
{
    const struct lw_report *report = configure(SPECIAL_FILE, "challengeChanse: 0.9");
    assert_contains(findings_text(&bed->arena, report->warnings), "'challengeChance'");
    assert_string_equal(odds_at(10, false), "36\t1\t19\t44");
}

TEST(every_row_of_the_table_computed_in_java_matches)
{
    FILE *table = fopen(armoury_shared(&bed->arena, "vectors/enchant_odds.tsv"), "r");
    require(table != NULL);
    char line[128];
    require(fgets(line, sizeof line, table) != NULL);
    unsigned rows = 0;
    for (; fgets(line, sizeof line, table) != NULL; rows++) {
        char *rest;
        unsigned weight = (unsigned)strtoul(line, &rest, 10);
        bool has_ticket = strtoul(rest, NULL, 10) == 1;
        assert_string_equal(lw_text_format(&bed->arena, "%u\t%d\t%" PRId64 "\t%s\n", weight,
                                           has_ticket, quote_at(weight, has_ticket)->price,
                                           odds_at(weight, has_ticket)),
                            line);
    }
    assert_int_equal(fclose(table), 0);
    assert_int_equal(rows, 430);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BED_TEST(weights_0_1_2_5_and_10_cost_1_16_81_1296_and_14641),
        BED_TEST(weight_counts_native_custom_and_beyond_vanilla_levels_but_not_the_book),
        BED_TEST(an_older_items_markers_weigh_nothing),
        BED_TEST(weights_0_and_1_always_succeed_weight_5_at_67_and_weight_10_at_36_percent),
        BED_TEST(weight_10_shows_36_success_1_critical_19_challenge_and_44_failure),
        BED_TEST(a_ticket_doubles_success_before_the_cap_and_the_rounding),
        BED_TEST(a_ticket_halves_the_critical_coefficient_and_not_the_shown_chance),
        BED_TEST(odds_round_as_doubles_do_and_not_as_exact_decimals),
        BED_TEST(the_multiplier_and_both_coefficients_come_from_the_config),
        BED_TEST(any_valid_coefficients_give_odds_that_add_up_to_100),
        BED_TEST(weight_214_is_the_last_whose_price_fits_an_int),
        BED_TEST(invalid_chances_stop_every_purchase_and_are_reported),
        BED_TEST(a_misspelt_chance_gets_a_suggestion_and_the_default),
        BED_TEST(every_row_of_the_table_computed_in_java_matches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

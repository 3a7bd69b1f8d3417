/* `explain enchant`, and what `explain` shows of the item workers. */
#include <stdio.h>

#include <jansson.h>

#include "tests/support/test.h"
#include "tests/unit/cli/capture.h"

static void assert_figures(struct captured run, json_int_t price, const char *percents)
{
    assert_int_equal(run.status, 0);
    json_t *json = json_loads(run.out, 0, NULL);
    json_int_t got_price = 0;
    int got[4] = {0};
    assert_int_equal(json_unpack(json, "{sI si si si si}", "price", &got_price, "success", &got[0],
                                 "critical", &got[1], "challenge", &got[2], "failure", &got[3]),
                     0);
    json_decref(json);
    char text[64];
    (void)snprintf(text, sizeof text, "%d %d %d %d", got[0], got[1], got[2], got[3]);
    assert_int_equal(got_price, price);
    assert_string_equal(text, percents);
}

TEST(the_json_has_the_price_and_the_odds_in_whole_percent)
{
    assert_figures(LOOTWORKS("explain", "enchant", "--weight", "10", "--json"), 14641,
                   "36 1 19 44");
    assert_figures(LOOTWORKS("explain", "enchant", "--weight", "10", "--ticket", "--json"), 14641,
                   "73 0 8 19");
    assert_figures(LOOTWORKS("explain", "enchant", "--weight", "0", "--json"), 1, "100 0 0 0");
}

TEST(a_weight_past_the_price_limit_fails_and_a_malformed_one_is_a_usage_error)
{
    struct captured run = LOOTWORKS("explain", "enchant", "--weight", "215");
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "above 214");
    assert_int_equal(LOOTWORKS("explain", "enchant", "--weight", "-1").status, 2);
    assert_int_equal(LOOTWORKS("explain", "enchant", "--weight", "1.5").status, 2);
    assert_int_equal(LOOTWORKS("explain", "enchant").status, 2);
}

TEST(the_whole_sheet_has_the_odds_the_caps_the_scrap_and_the_pool)
{
    struct captured run = LOOTWORKS("explain");
    assert_contains(run.out, "2,136,750,625");
    assert_contains(run.out, "elitemobs:plasma_boots");
    assert_contains(run.out, "Huge Scrap");
    assert_contains(run.out, "Book of Sharpness");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_json_has_the_price_and_the_odds_in_whole_percent),
        cmocka_unit_test(a_weight_past_the_price_limit_fails_and_a_malformed_one_is_a_usage_error),
        cmocka_unit_test(the_whole_sheet_has_the_odds_the_caps_the_scrap_and_the_pool),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

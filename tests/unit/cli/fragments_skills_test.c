/* What the fragments and skills verbs do offline, with the default config. */
#include <jansson.h>

#include "tests/support/test.h"
#include "tests/unit/cli/capture.h"

static void assert_pays(struct captured run, double chance, double amount)
{
    assert_int_equal(run.status, 0);
    json_t *json = json_loads(run.out, 0, NULL);
    require(json_is_number(json_object_get(json, "chance")));
    assert_true(json_number_value(json_object_get(json, "chance")) == chance);
    assert_true(json_number_value(json_object_get(json, "amount")) == amount);
    json_decref(json);
}

#define EXPLAIN(...) LOOTWORKS("explain", "fragments", "--json", __VA_ARGS__)

TEST(explain_fragments_gives_the_chance_and_the_amount_with_bonus_and_stack)
{
    assert_pays(EXPLAIN("--block", "LOG:0"), 50, 2);
    assert_pays(EXPLAIN("--entity", "pig", "--stack", "8"), 50, 4);
    assert_pays(EXPLAIN("--entity", "pig", "--stack", "8", "--sneaking", "--permission",
                        "yrankup.vip", "--permission", "yrankup.mvp"),
                50, 40);
}

TEST(explain_fragments_says_why_something_pays_nothing)
{
    assert_pays(EXPLAIN("--block", "DIRT"), 0, 0);
    assert_contains(EXPLAIN("--block", "STONE", "--placed").out, "a player placed it");
    assert_contains(EXPLAIN("--block", "STONE", "--world", "lobby").out, "blacklist");
}

TEST(explain_skill_lists_the_prices_first_level_first)
{
    struct captured run = LOOTWORKS("explain", "skill", "efficientmining", "--json");
    assert_int_equal(run.status, 0);
    assert_contains(run.out, "\"prices\":[60,81,109,148,199]");
}

TEST(explain_has_every_skill_block_and_mob)
{
    const char *text = LOOTWORKS("explain").out;
    assert_contains(text, "Alchemist: Duration Extender");
    assert_contains(text, "DIAMOND_ORE");
    assert_contains(text, "ENDERMAN");
}

TEST(a_misspelt_name_fails_with_a_suggestion)
{
    struct captured skill = LOOTWORKS("explain", "skill", "Bakstab");
    assert_int_equal(skill.status, 1);
    assert_contains(skill.err, "did you mean 'Backstab'?");
    struct captured block = EXPLAIN("--block", "stoen");
    assert_int_equal(block.status, 1);
    assert_contains(block.err, "did you mean 'STONE'?");
}

TEST(a_block_and_a_mob_together_or_neither_is_a_usage_error)
{
    assert_int_equal(EXPLAIN("--block", "STONE", "--entity", "PIG").status, 2);
    assert_int_equal(EXPLAIN("--sneaking").status, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(explain_fragments_gives_the_chance_and_the_amount_with_bonus_and_stack),
        cmocka_unit_test(explain_fragments_says_why_something_pays_nothing),
        cmocka_unit_test(explain_skill_lists_the_prices_first_level_first),
        cmocka_unit_test(explain_has_every_skill_block_and_mob),
        cmocka_unit_test(a_misspelt_name_fails_with_a_suggestion),
        cmocka_unit_test(a_block_and_a_mob_together_or_neither_is_a_usage_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The skills that add items. The dice are seeded, and each bound is four standard deviations. */
#include <math.h>

#include "tests/unit/skills/school.h"

enum {
    TRIALS = 1000
};

static RollSkillDrops *roll_for(struct testbed *bed, const char *skill, uint32_t amount)
{
    RollSkillDrops *roll = LW_NEW(&bed->arena, RollSkillDrops);
    roll->skill = LW_BORROW(skill);
    roll->scene = scene_for(bed, skill);
    LW_APPEND(&bed->arena, roll->drops, roll->n_drops, lw_item_new(&bed->arena, "BONE", amount));
    return roll;
}

/* Each roll delivers `lucky` units with that chance, and else `unlucky`. */
static void check_odds(const char *group, const char *skill, uint32_t level, uint32_t amount,
                       double chance, uint32_t lucky, uint32_t unlucky)
{
    struct testbed *bed = school_open(NULL);
    learn(bed, group, skill, level);
    const RollSkillDrops *roll = roll_for(bed, skill, amount);
    int hits = 0;
    for (int i = 0; i < TRIALS; i++) {
        const SkillDrops *drops = REPLY(ASK(bed, roll, .request_id = ""), SkillDrops);
        uint32_t units = items_delivered(bed, "BONE");
        assert_true(units == lucky || units == unlucky);
        assert_int_equal(drops->n_extra > 0 ? drops->extra[0]->amount : 0, units);
        hits += units == lucky;
        testbed_forget(bed);
    }
    assert_true(fabs(hits - TRIALS * chance) <= 4 * sqrt(TRIALS * chance * (1 - chance)));
    testbed_close(bed);
}

TEST(lucky_find_repeats_what_the_tool_drops_2_percent_of_the_time_a_level)
{
    check_odds("Miner", "LuckyFind", 10, 3, 0.2, 3, 0);
}

TEST(lucky_catch_copies_the_whole_stack_4_percent_of_the_time_a_level)
{
    check_odds("Fisherman", "LuckyCatch", 10, 10, 0.4, 10, 0);
}

TEST(bountiful_harvest_repeats_the_drops_5_percent_of_the_time_a_level)
{
    check_odds("Farmer", "BountifulHarvest", 2, 4, 0.1, 4, 0);
}

TEST(reagent_saver_returns_one_ingredient_3_percent_of_the_time_a_level)
{
    check_odds("Alchemist", "ReagentSaver", 10, 64, 0.3, 1, 0);
}

TEST(rancher_adds_5_percent_a_level_and_rounds_the_fraction_at_random)
{
    check_odds("Farmer", "Rancher", 5, 7, 0.75, 2, 1);
    check_odds("Farmer", "Rancher", 1, 20, 1, 1, 1);
}

TEST(net_fishing_draws_once_more_than_its_level_by_the_loots_weights)
{
    struct testbed *bed = school_open(
        "Skills: {NetFishing: {CooldownSeconds: 0, Loot: [{Item: cod, Weight: 3}, {Item: BOW},\n"
        "  {Item: SADDLE, Weight: 0}]}}");
    learn(bed, "Fisherman", "NetFishing", 9);
    const ActivateSkill *net = activation(bed, "netfish", scene_for(bed, "NetFishing"));
    uint32_t cod = 0;
    for (int i = 0; i < TRIALS / 10; i++) {
        assert_int_equal(REPLY(ASK(bed, net), SkillUsed)->n_loot, 10);
        assert_int_equal(items_delivered(bed, "COD") + items_delivered(bed, "BOW"), 10);
        cod += items_delivered(bed, "COD");
    }
    assert_in_range(cod, 750 - 55, 750 + 55);
    testbed_close(bed);
}

TEST(a_repeated_roll_delivers_once_and_an_item_of_which_there_is_one_is_never_copied)
{
    struct testbed *bed = school_open("Skills: {LuckyCatch: {Settings: {ChancePercent: 100}}}");
    learn(bed, "Fisherman", "LuckyCatch", 1);
    RollSkillDrops *roll = roll_for(bed, "LuckyCatch", 2);
    for (int i = 0; i < 4; i++)
        LW_APPEND(&bed->arena, roll->drops, roll->n_drops, lw_item_new(&bed->arena, "BOW", 1));
    roll->drops[1]->serial = "s1";
    roll->drops[2]->owner = PLAYER;
    roll->drops[3]->elite = true;
    roll->drops[4]->custom_item_id = "hunters_bow.yml";
    assert_applied(ASK(bed, roll, .request_id = "catch"));
    assert_int_equal(items_delivered(bed, NULL), 2);
    assert_true(ASK(bed, roll, .request_id = "catch").header->repeated);
    assert_int_equal(items_delivered(bed, NULL), 0);
    testbed_close(bed);
}

TEST(drops_that_no_server_could_give_are_refused_before_any_roll)
{
    struct testbed *bed = school_open(NULL);
    learn(bed, "Farmer", "Rancher", 10);
    assert_refused(ASK(bed, roll_for(bed, "Rancher", 0)), "BAD_FIELD");
    assert_refused(ASK(bed, roll_for(bed, "Rancher", UINT32_MAX)), "BAD_FIELD");
    RollSkillDrops *roll = roll_for(bed, "Rancher", 1);
    while (roll->n_drops <= 64)
        LW_APPEND(&bed->arena, roll->drops, roll->n_drops, roll->drops[0]);
    assert_refused(ASK(bed, roll), "BAD_AMOUNT");
    roll->n_drops = 0;
    assert_refused(ASK(bed, roll), "BAD_AMOUNT");
    testbed_close(bed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lucky_find_repeats_what_the_tool_drops_2_percent_of_the_time_a_level),
        cmocka_unit_test(lucky_catch_copies_the_whole_stack_4_percent_of_the_time_a_level),
        cmocka_unit_test(bountiful_harvest_repeats_the_drops_5_percent_of_the_time_a_level),
        cmocka_unit_test(reagent_saver_returns_one_ingredient_3_percent_of_the_time_a_level),
        cmocka_unit_test(rancher_adds_5_percent_a_level_and_rounds_the_fraction_at_random),
        cmocka_unit_test(net_fishing_draws_once_more_than_its_level_by_the_loots_weights),
        cmocka_unit_test(
            a_repeated_roll_delivers_once_and_an_item_of_which_there_is_one_is_never_copied),
        cmocka_unit_test(drops_that_no_server_could_give_are_refused_before_any_roll),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

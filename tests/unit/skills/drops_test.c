/* The skills that add items. The dice are seeded, and each bound is four standard deviations. */
#include <math.h>

#include "tests/unit/skills/school.h"

enum {
    TRIALS = 1000
};

static void add_drop(struct testbed *bed, RollSkillDrops *roll, const char *material,
                     uint32_t amount)
{
    LW_APPEND(&bed->arena, roll->drops, roll->n_drops, lw_item_new(&bed->arena, material, amount));
}

static RollSkillDrops *roll_for(struct testbed *bed, const char *skill, const char *material,
                                uint32_t amount)
{
    RollSkillDrops *roll = LW_NEW(&bed->arena, RollSkillDrops);
    roll->skill = LW_BORROW(skill);
    roll->scene = scene_for(bed, skill);
    add_drop(bed, roll, material, amount);
    return roll;
}

/* Each roll delivers `lucky` units with that chance, and else `unlucky`. */
static void check_odds(const char *group, const char *skill, uint32_t level, const char *material,
                       uint32_t amount, double chance, uint32_t lucky, uint32_t unlucky)
{
    struct testbed *bed = school_open(NULL);
    learn(bed, group, skill, level);
    const RollSkillDrops *roll = roll_for(bed, skill, material, amount);
    int hits = 0;
    for (int i = 0; i < TRIALS; i++) {
        const SkillDrops *drops = REPLY(ASK(bed, roll, .request_id = ""), SkillDrops);
        uint32_t units = items_delivered(bed, material);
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
    check_odds("Miner", "LuckyFind", 10, "COAL", 3, 0.2, 3, 0);
}

TEST(lucky_catch_copies_the_whole_stack_4_percent_of_the_time_a_level)
{
    check_odds("Fisherman", "LuckyCatch", 10, "COD", 1, 0.4, 1, 0);
}

TEST(bountiful_harvest_repeats_the_drops_5_percent_of_the_time_a_level)
{
    check_odds("Farmer", "BountifulHarvest", 2, "WHEAT_SEEDS", 4, 0.1, 4, 0);
}

TEST(reagent_saver_returns_one_ingredient_3_percent_of_the_time_a_level)
{
    check_odds("Alchemist", "ReagentSaver", 10, "SUGAR", 64, 0.3, 1, 0);
}

TEST(rancher_adds_5_percent_a_level_and_rounds_the_fraction_at_random)
{
    check_odds("Farmer", "Rancher", 7, "BEEF", 5, 0.75, 2, 1);
    check_odds("Farmer", "Rancher", 5, "BEEF", 4, 1, 1, 1);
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

/* A bed on which the skill copies all that it may. */
static struct testbed *always(const char *group, const char *skill)
{
    struct testbed *bed = school_open("Skills:\n"
                                      "  LuckyCatch: {Settings: {ChancePercent: 100}}\n"
                                      "  LuckyFind: {Settings: {ChancePercent: 100}}\n"
                                      "  BountifulHarvest: {Settings: {ChancePercent: 100}}\n"
                                      "  ReagentSaver: {Settings: {ChancePercent: 100}}\n"
                                      "  Rancher: {Settings: {ExtraDropsPercent: 100}}\n");
    learn(bed, group, skill, 1);
    return bed;
}

static uint32_t copied(struct testbed *bed, const RollSkillDrops *roll)
{
    assert_applied(ASK(bed, roll));
    return items_delivered(bed, NULL);
}

TEST(a_repeated_roll_delivers_once)
{
    struct testbed *bed = always("Fisherman", "LuckyCatch");
    RollSkillDrops *roll = roll_for(bed, "LuckyCatch", "COD", 1);
    assert_applied(ASK(bed, roll, .request_id = "catch"));
    assert_int_equal(items_delivered(bed, NULL), 1);
    assert_true(ASK(bed, roll, .request_id = "catch").header->repeated);
    assert_int_equal(items_delivered(bed, NULL), 0);
    testbed_close(bed);
}

TEST(drops_that_no_server_could_give_are_refused_before_any_roll)
{
    struct testbed *bed = school_open(NULL);
    learn(bed, "Farmer", "Rancher", 10);
    assert_refused(ASK(bed, roll_for(bed, "Rancher", "BEEF", 0)), "BAD_FIELD");
    assert_refused(ASK(bed, roll_for(bed, "Rancher", "BEEF", UINT32_MAX)), "BAD_FIELD");
    RollSkillDrops *roll = roll_for(bed, "Rancher", "BEEF", 1);
    while (roll->n_drops <= 64)
        LW_APPEND(&bed->arena, roll->drops, roll->n_drops, roll->drops[0]);
    assert_refused(ASK(bed, roll), "BAD_AMOUNT");
    roll->n_drops = 0;
    assert_refused(ASK(bed, roll), "BAD_AMOUNT");
    testbed_close(bed);
}

TEST(rancher_copies_a_llamas_leather_and_none_of_its_cargo)
{
    struct testbed *bed = always("Farmer", "Rancher");
    RollSkillDrops *roll = roll_for(bed, "Rancher", "DIAMOND_BLOCK", 64);
    const char *const cargo[] = {"CHEST", "SHULKER_BOX", "SADDLE", "RED_CARPET", "BEEF"};
    for (size_t i = 0; i < LW_COUNT(cargo); i++)
        add_drop(bed, roll, cargo[i], 1);
    add_drop(bed, roll, "LEATHER", 2);
    roll->scene->material = "minecraft:llama";
    assert_int_equal(copied(bed, roll), 2);
    assert_int_equal(items_delivered(bed, "LEATHER"), 2);

    /* Leather in its chest counts only as far as Looting III could have dropped it. */
    add_drop(bed, roll, "LEATHER", 64);
    add_drop(bed, roll, "leather", 64);
    assert_int_equal(copied(bed, roll), 5);
    roll->scene->material = "ARMOR_STAND";
    assert_int_equal(copied(bed, roll), 0);
    testbed_close(bed);
}

TEST(with_no_animal_named_rancher_copies_no_more_than_one_animal_drops)
{
    struct testbed *bed = always("Farmer", "Rancher");
    RollSkillDrops *roll = roll_for(bed, "Rancher", "NETHERITE_INGOT", 64);
    const char *const loot[] = {"RABBIT_FOOT", "LEATHER", "BEEF", "NAUTILUS_SHELL"};
    for (size_t i = 0; i < LW_COUNT(loot); i++)
        add_drop(bed, roll, loot[i], 64);
    assert_int_equal(copied(bed, roll), 5 + 6);
    testbed_close(bed);
}

TEST(an_item_with_custom_data_is_never_copied)
{
    struct testbed *bed = always("Farmer", "Rancher");
    RollSkillDrops *roll = roll_for(bed, "Rancher", "BEEF", 1);
    for (int i = 0; i < 12; i++)
        add_drop(bed, roll, "LEATHER", 1);
    Item **drop = roll->drops + 1;
    (*drop++)->serial = "s1";
    (*drop++)->owner = PLAYER;
    (*drop++)->elite = true;
    (*drop++)->custom_item_id = "hide.yml";
    (*drop++)->blob = lw_message_field(lw_text_bytes("nbt"));
    (*drop++)->name = "Voucher";
    (*drop++)->components = "{\"minecraft:custom_data\":{worth:9}}";
    (*drop++)->level = 3;
    (*drop++)->prestige_tag = "1";
    LW_APPEND(&bed->arena, drop[0]->lore, drop[0]->n_lore, "Worth 9");
    LW_APPEND(&bed->arena, drop[1]->enchantments, drop[1]->n_enchantments,
              LW_NEW(&bed->arena, Enchantment));
    drop[1]->enchantments[0]->name = "mending";
    drop[1]->enchantments[0]->level = 1;
    drop[2]->durability = LW_NEW(&bed->arena, Durability);
    drop[2]->durability->damage = 1;
    assert_int_equal(copied(bed, roll), 1);
    testbed_close(bed);
}

TEST(lucky_catch_copies_no_hooked_item_and_treasure_only_from_the_fishing_loot)
{
    struct testbed *bed = always("Fisherman", "LuckyCatch");
    assert_int_equal(copied(bed, roll_for(bed, "LuckyCatch", "COD", 64)), 1);
    RollSkillDrops *roll = roll_for(bed, "LuckyCatch", "NAUTILUS_SHELL", 64);
    assert_int_equal(copied(bed, roll), 0);
    LW_APPEND_COPY(&bed->arena, roll->scene->conditions, roll->scene->n_conditions,
                   SKILL_CONDITION_FROM_FISHING_LOOT);
    assert_int_equal(copied(bed, roll), 1);
    roll->drops[0]->material = "ELYTRA";
    assert_int_equal(copied(bed, roll), 0);
    testbed_close(bed);
}

TEST(ore_crops_and_brewing_copy_only_what_they_can_give)
{
    const struct {
        const char *group, *skill, *own;
        uint32_t most;
    } cases[] = {
        {"Miner", "LuckyFind", "COAL", 4},
        {"Farmer", "BountifulHarvest", "WHEAT", 1},
        {"Alchemist", "ReagentSaver", "GHAST_TEAR", 1},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        struct testbed *bed = always(cases[i].group, cases[i].skill);
        RollSkillDrops *roll = roll_for(bed, cases[i].skill, "DIAMOND", 1);
        assert_int_equal(copied(bed, roll), 0);
        add_drop(bed, roll, cases[i].own, 64);
        assert_int_equal(copied(bed, roll), cases[i].most);
        assert_int_equal(items_delivered(bed, cases[i].own), cases[i].most);
        testbed_close(bed);
    }
}

TEST(a_block_that_the_config_adds_and_that_has_no_table_copies_its_plain_drops)
{
    struct testbed *bed = school_open(
        "Skills: {LuckyFind: {AppliesTo: [GLOWSTONE], Settings: {ChancePercent: 100}}}");
    learn(bed, "Miner", "LuckyFind", 1);
    assert_int_equal(copied(bed, roll_for(bed, "LuckyFind", "GLOWSTONE_DUST", 4)), 4);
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
        cmocka_unit_test(a_repeated_roll_delivers_once),
        cmocka_unit_test(drops_that_no_server_could_give_are_refused_before_any_roll),
        cmocka_unit_test(rancher_copies_a_llamas_leather_and_none_of_its_cargo),
        cmocka_unit_test(with_no_animal_named_rancher_copies_no_more_than_one_animal_drops),
        cmocka_unit_test(an_item_with_custom_data_is_never_copied),
        cmocka_unit_test(lucky_catch_copies_no_hooked_item_and_treasure_only_from_the_fishing_loot),
        cmocka_unit_test(ore_crops_and_brewing_copy_only_what_they_can_give),
        cmocka_unit_test(a_block_that_the_config_adds_and_that_has_no_table_copies_its_plain_drops),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Selecting groups, and buying levels. */
#include "proto/admin.h"
#include "tests/unit/skills/school.h"

static void assert_slots(struct testbed *bed, const char *primary, const char *secondary)
{
    assert_string_equal(loadout(bed)->primary_group, primary);
    assert_string_equal(loadout(bed)->secondary_group, secondary);
}

TEST(the_first_free_slot_is_primary_the_next_is_secondary_and_there_is_no_third)
{
    struct testbed *bed = school_open(NULL);
    assert_applied(select_group(bed, "miner"));
    assert_slots(bed, "Miner", "");
    assert_refused(select_group(bed, "Miner"), "ALREADY_SELECTED");
    assert_applied(select_group(bed, "Warrior"));
    assert_refused(select_group(bed, "Healer"), "NO_FREE_SLOT");
    assert_slots(bed, "Miner", "Warrior");
    testbed_close(bed);
}

TEST(deselecting_frees_that_slot_and_leaves_the_other)
{
    struct testbed *bed = school_open(NULL);
    select_group(bed, "Miner");
    select_group(bed, "Warrior");
    assert_applied(deselect_group(bed, "Miner"));
    assert_slots(bed, "", "Warrior");
    assert_refused(deselect_group(bed, "Miner"), "GROUP_INACTIVE");
    assert_applied(select_group(bed, "Healer"));
    assert_slots(bed, "Healer", "Warrior");
    testbed_close(bed);
}

TEST(both_groups_are_active_and_only_learned_skills_are_in_the_loadout)
{
    struct testbed *bed = school_open(NULL);
    learn(bed, "Miner", "StoneSkin", 2);
    learn(bed, "Warrior", "WarCry", 3);
    set_level(bed, "Heal", 4);
    assert_int_equal(loadout(bed)->n_effects, 2);
    assert_int_equal(effect_of(bed, "StoneSkin")->level, 2);
    assert_int_equal(effect_of(bed, "WarCry")->level, 3);
    testbed_close(bed);
}

TEST(selecting_needs_the_groups_permission_unless_an_admin_does_it_or_it_has_none)
{
    struct testbed *bed = school_open("Groups: {Farmer: {Permission: ''}}");
    SelectSkillGroup *select = LW_NEW(&bed->arena, SelectSkillGroup);
    char *other[] = {"lootworks.skills.miner"};
    select->group = "Healer";
    select->permissions = other;
    select->n_permissions = 1;
    assert_refused(ASK(bed, select), "NO_PERMISSION");
    select->group = "Farmer";
    assert_applied(ASK(bed, select));
    select->group = "Healer";
    select->by_admin = true;
    assert_applied(ASK(bed, select));
    testbed_close(bed);
}

TEST(deselecting_keeps_the_levels_and_refunds_no_xp)
{
    struct testbed *bed = school_open(NULL);
    select_group(bed, "Warrior");
    assert_applied(buy(bed, "BrutalStrength", 1, 45));
    assert_applied(deselect_group(bed, "Warrior"));
    assert_int_equal(bed->last.sent_count, 0);
    assert_null(effect_of(bed, "BrutalStrength"));
    select_group(bed, "Warrior");
    assert_int_equal(effect_of(bed, "BrutalStrength")->level, 1);
    testbed_close(bed);
}

TEST(an_upgrade_needs_the_group_to_be_selected)
{
    struct testbed *bed = school_open(NULL);
    assert_refused(buy(bed, "BrutalStrength", 1, 45), "GROUP_INACTIVE");
    assert_int_equal(xp_delivered(bed), 45);
    testbed_close(bed);
}

TEST(prices_are_points_from_level_and_bar_and_only_the_price_is_taken)
{
    struct testbed *bed = school_open(NULL);
    select_group(bed, "Warrior");
    const SkillStanding *poor = quote(bed, "BrutalStrength", 4, 4.0F / 15);
    assert_int_equal(poor->offer, SKILL_OFFER_TOO_EXPENSIVE);
    assert_int_equal(poor->missing_points, 1);

    /* 119 points less 45 are level 6, which starts at 72, and 2 of its 19. */
    const SkillStanding *rich = quote(bed, "BrutalStrength", 8, 7.0F / 23);
    assert_int_equal(rich->offer, SKILL_OFFER_AFFORDABLE);
    assert_int_equal(rich->experience_after->level, 6);
    assert_true(rich->experience_after->bar == 2.0F / 19);
    assert_applied(buy(bed, "BrutalStrength", 1, 119));
    assert_int_equal(xp_delivered(bed), 74);
    testbed_close(bed);
}

TEST(a_short_stake_comes_back_whole_with_what_is_missing)
{
    struct testbed *bed = school_open(NULL);
    select_group(bed, "Warrior");
    struct answer answer = buy(bed, "BrutalStrength", 1, 40);
    assert_refused(answer, "NOT_ENOUGH_XP");
    assert_contains(answer.header->refusal->message, "5 more");
    assert_int_equal(REPLY(answer, SkillStanding)->missing_points, 5);
    assert_int_equal(xp_delivered(bed), 40);
    assert_refused(buy(bed, "BrutalStrength", 1, 0), "NOT_ENOUGH_XP");
    assert_int_equal(testbed_balance(bed, PLAYER, "skill", "BrutalStrength"), 0);
    testbed_close(bed);
}

TEST(a_stale_menu_buys_no_level_again_and_skips_none)
{
    struct testbed *bed = school_open(NULL);
    select_group(bed, "Warrior");
    assert_applied(buy(bed, "BrutalStrength", 1, 45));
    assert_refused(buy(bed, "BrutalStrength", 1, 500), "STALE_LEVEL");
    assert_refused(buy(bed, "BrutalStrength", 3, 500), "STALE_LEVEL");
    assert_int_equal(xp_delivered(bed), 500);
    assert_int_equal(testbed_balance(bed, PLAYER, "skill", "BrutalStrength"), 1);
    testbed_close(bed);
}

TEST(every_server_hears_of_a_change_of_level_or_group)
{
    struct testbed *bed = school_open(NULL);
    select_group(bed, "Warrior");
    assert_string_equal(NOTICE(bed, "*", SkillLoadout)->primary_group, "Warrior");
    buy(bed, "BrutalStrength", 1, 45);
    assert_int_equal(NOTICE(bed, "*", SkillLoadout)->effects[0]->level, 1);
    set_level(bed, "BrutalStrength", 7);
    assert_int_equal(NOTICE(bed, "*", SkillLoadout)->effects[0]->level, 7);
    deselect_group(bed, "Warrior");
    assert_int_equal(NOTICE(bed, "*", SkillLoadout)->n_effects, 0);
    testbed_close(bed);
}

TEST(unknown_names_get_a_suggestion_and_bad_levels_change_nothing)
{
    struct testbed *bed = school_open(NULL);
    struct answer group = select_group(bed, "Warior");
    assert_refused(group, "UNKNOWN_GROUP");
    assert_contains(group.header->refusal->message, "did you mean 'Warrior'?");
    struct answer skill = buy(bed, "VienMiner", 1, 85);
    assert_refused(skill, "UNKNOWN_SKILL");
    assert_contains(skill.header->refusal->message, "did you mean 'VeinMiner'?");
    assert_int_equal(xp_delivered(bed), 85);
    assert_refused(set_level(bed, "", 1), "UNKNOWN_SKILL");
    assert_refused(set_level(bed, "Heal", 11), "BAD_AMOUNT");
    assert_int_equal(testbed_balance(bed, PLAYER, "skill", "Heal"), 0);
    testbed_close(bed);
}

TEST(a_lowered_maximum_limits_the_effect_and_loses_no_level)
{
    struct testbed *bed = school_open(NULL);
    learn(bed, "Warrior", "BrutalStrength", 9);
    testbed_file(bed, "skills.yml", "Skills: {BrutalStrength: {MaxLevel: 4}}");
    testbed_start(bed, &skills_worker);
    assert_int_equal(effect_of(bed, "BrutalStrength")->level, 4);
    assert_refused(buy(bed, "BrutalStrength", 5, 999), "MAX_LEVEL");
    testbed_file(bed, "skills.yml", "");
    testbed_start(bed, &skills_worker);
    assert_int_equal(effect_of(bed, "BrutalStrength")->level, 9);
    testbed_close(bed);
}

TEST(a_disabled_group_holds_no_slot_and_displaces_no_later_choice)
{
    struct testbed *bed = school_open(NULL);
    select_group(bed, "Warrior");
    select_group(bed, "Miner");
    testbed_file(bed, "skills.yml", "Groups: {Warrior: {Enabled: false}}");
    testbed_start(bed, &skills_worker);
    assert_slots(bed, "", "Miner");
    assert_refused(select_group(bed, "Warrior"), "DISABLED");
    assert_refused(set_level(bed, "WarCry", 1), "DISABLED");
    assert_applied(select_group(bed, "Healer"));
    testbed_file(bed, "skills.yml", "");
    testbed_start(bed, &skills_worker);
    assert_slots(bed, "Healer", "Miner");
    testbed_close(bed);
}

static struct answer import(struct testbed *bed, const char *ledger, const char *id, int64_t amount)
{
    Balance *balance = LW_NEW(&bed->arena, Balance);
    balance->ledger = LW_BORROW(ledger);
    balance->id = LW_BORROW(id);
    balance->amount = amount;
    ImportBalances *body = LW_NEW(&bed->arena, ImportBalances);
    LW_APPEND(&bed->arena, body->balances, body->n_balances, balance);
    return ASK(bed, body, .actor = "admin");
}

TEST(an_import_sets_levels_and_slots_by_any_spelling_and_within_their_range)
{
    struct testbed *bed = school_open(NULL);
    set_level(bed, "NetFishing", 2);
    assert_applied(import(bed, "skill", "netfish", 7));
    assert_applied(import(bed, "group", "FISHERMAN", 2));
    assert_refused(import(bed, "skill", "NetFishing", 11), "BAD_AMOUNT");
    assert_refused(import(bed, "skill", "Fishing", 1), "UNKNOWN_SKILL");
    assert_refused(import(bed, "group", "Miner", 3), "BAD_AMOUNT");
    assert_refused(import(bed, "group", "", 1), "UNKNOWN_GROUP");
    assert_slots(bed, "", "Fisherman");
    assert_int_equal(effect_of(bed, "NetFishing")->level, 7);
    testbed_close(bed);
}

TEST(no_import_makes_three_groups_active)
{
    struct testbed *bed = school_open(NULL);
    learn(bed, "Miner", "StoneSkin", 1);
    learn(bed, "Healer", "Blessing", 1);
    assert_applied(import(bed, "group", "Warrior", 2));
    assert_slots(bed, "Miner", "Warrior");
    assert_refused(ASK(bed, activation(bed, "Blessing", NULL)), "GROUP_INACTIVE");
    assert_applied(deselect_group(bed, "Warrior"));
    assert_slots(bed, "Miner", "");
    testbed_close(bed);
}

TEST(clicks_that_cost_nothing_leave_no_more_rows_the_hundredth_time_than_the_first)
{
    struct testbed *bed = school_open(NULL);
    learn(bed, "Warrior", "WarCry", 1);
    size_t after_first = 0;
    for (int round = 1; round <= 100; round++) {
        assert_refused(select_group(bed, "Warrior"), "ALREADY_SELECTED");
        assert_applied(select_group(bed, "Miner"));
        assert_applied(deselect_group(bed, "Miner"));
        CancelSkillActivation *cancel = LW_NEW(&bed->arena, CancelSkillActivation);
        cancel->activation_id =
            REPLY(ASK(bed, activation(bed, "WarCry", NULL)), SkillUsed)->activation_id;
        assert_applied(ASK(bed, cancel));
        if (round == 1 || round == 100)
            testbed_advance(bed, 62000);
        if (round == 1)
            after_first = testbed_row_count(bed, &skills_worker, PLAYER, "");
    }
    assert_int_equal(testbed_row_count(bed, &skills_worker, PLAYER, ""), after_first);
    testbed_close(bed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            the_first_free_slot_is_primary_the_next_is_secondary_and_there_is_no_third),
        cmocka_unit_test(deselecting_frees_that_slot_and_leaves_the_other),
        cmocka_unit_test(both_groups_are_active_and_only_learned_skills_are_in_the_loadout),
        cmocka_unit_test(
            selecting_needs_the_groups_permission_unless_an_admin_does_it_or_it_has_none),
        cmocka_unit_test(deselecting_keeps_the_levels_and_refunds_no_xp),
        cmocka_unit_test(an_upgrade_needs_the_group_to_be_selected),
        cmocka_unit_test(prices_are_points_from_level_and_bar_and_only_the_price_is_taken),
        cmocka_unit_test(a_short_stake_comes_back_whole_with_what_is_missing),
        cmocka_unit_test(a_stale_menu_buys_no_level_again_and_skips_none),
        cmocka_unit_test(every_server_hears_of_a_change_of_level_or_group),
        cmocka_unit_test(unknown_names_get_a_suggestion_and_bad_levels_change_nothing),
        cmocka_unit_test(a_lowered_maximum_limits_the_effect_and_loses_no_level),
        cmocka_unit_test(a_disabled_group_holds_no_slot_and_displaces_no_later_choice),
        cmocka_unit_test(an_import_sets_levels_and_slots_by_any_spelling_and_within_their_range),
        cmocka_unit_test(no_import_makes_three_groups_active),
        cmocka_unit_test(
            clicks_that_cost_nothing_leave_no_more_rows_the_hundredth_time_than_the_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Activations, reports and their cooldowns. */
#include "tests/unit/skills/school.h"

static struct answer cancel(struct testbed *bed, const char *id)
{
    CancelSkillActivation *body = LW_NEW(&bed->arena, CancelSkillActivation);
    body->activation_id = LW_BORROW(id);
    return ASK(bed, body);
}

TEST(a_skill_needs_a_level_above_0_and_its_group_selected)
{
    struct testbed *bed = school_open(NULL);
    ActivateSkill *cry = activation(bed, "WarCry", NULL);
    select_group(bed, "Warrior");
    assert_refused(ASK(bed, cry), "NOT_LEARNED");
    set_level(bed, "WarCry", 2);
    deselect_group(bed, "Warrior");
    assert_refused(ASK(bed, cry), "GROUP_INACTIVE");
    select_group(bed, "Miner");
    select_group(bed, "Warrior");
    assert_true(setting_of(REPLY(ASK(bed, cry), SkillUsed)->effect, "DamageBonusPercent") == 10);
    testbed_close(bed);
}

TEST(active_skills_take_a_command_and_passives_do_not)
{
    struct testbed *bed = school_open(NULL);
    learn(bed, "Warrior", "BattleFury", 1);
    learn(bed, "Warrior", "WarCry", 1);
    learn(bed, "Miner", "LuckyFind", 1);
    assert_refused(ASK(bed, activation(bed, "BattleFury", NULL)), "WRONG_MODE");
    assert_refused(ASK(bed, report(bed, "WarCry", NULL)), "WRONG_MODE");
    assert_refused(ASK(bed, report(bed, "LuckyFind", NULL)), "WRONG_MODE");
    testbed_close(bed);
}

TEST(each_active_skill_answers_to_its_alias_after_skill_or_s)
{
    static const char *const cases[][3] = {
        {"Warrior", "WarCry", "warcry"},
        {"Miner", "Geologist", "geologist"},
        {"Healer", "Heal", "heal"},
        {"Healer", "Regeneration", "regeneration"},
        {"Healer", "Purify", "purify"},
        {"Healer", "Blessing", "blessing"},
        {"Healer", "Resurrection", "resurrection"},
        {"Assassin", "ShadowStep", "shadowstep"},
        {"Assassin", "Stealth", "stealth"},
        {"Fisherman", "NetFishing", "netfish"},
        {"Alchemist", "DurationExtender", "extendduration"},
    };
    struct testbed *bed = school_open(NULL);
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        learn(bed, cases[i][0], cases[i][1], 1);
        assert_string_equal(effect_of(bed, cases[i][1])->aliases[0], cases[i][2]);
        ASK(bed, activation(bed, cases[i][2], NULL));
        assert_string_equal(fact(bed, "skill"), cases[i][1]);
        deselect_group(bed, cases[i][0]);
    }
    assert_string_equal(loadout(bed)->commands[0], "skill");
    assert_string_equal(loadout(bed)->commands[1], "s");
    assert_string_equal(loadout(bed)->menu_commands[0], "skills");
    testbed_close(bed);
}

TEST(a_cooldown_holds_on_every_server_to_its_last_millisecond)
{
    struct testbed *bed = school_open(NULL);
    learn(bed, "Warrior", "WarCry", 1);
    ActivateSkill *cry = activation(bed, "WarCry", NULL);
    int64_t ready_at_ms = bed->now_ms + 60000;
    assert_int_equal(REPLY(ASK(bed, cry), SkillUsed)->effect->ready_at_ms, ready_at_ms);
    testbed_advance(bed, 59999);
    struct answer early = ASK(bed, cry, .server = "b");
    assert_refused(early, "ON_COOLDOWN");
    assert_int_equal(REPLY(early, SkillUsed)->effect->ready_at_ms, ready_at_ms);
    assert_int_equal(effect_of(bed, "WarCry")->ready_at_ms, ready_at_ms);
    testbed_advance(bed, 1);
    /* The clock may be ahead and come back, so time alone forgets nothing. */
    assert_int_equal(testbed_row_count(bed, &skills_worker, PLAYER, "cooldowns"), 1);
    assert_applied(ASK(bed, cry, .server = "b"));
    testbed_close(bed);
}

TEST(a_cooldown_is_back_in_force_once_clocks_that_were_ahead_are_mended)
{
    struct testbed *bed = school_open(NULL);
    learn(bed, "Warrior", "WarCry", 1);
    int64_t used_at_ms = bed->now_ms;
    assert_applied(ASK(bed, activation(bed, "WarCry", NULL)));
    testbed_advance(bed, 7200000);
    assert_int_equal(effect_of(bed, "WarCry")->ready_at_ms, 0);
    bed->now_ms = used_at_ms + 30000;
    assert_refused(ASK(bed, activation(bed, "WarCry", NULL)), "ON_COOLDOWN");
    testbed_close(bed);
}

TEST(a_cooldown_outlasts_a_shorter_one_and_a_change_of_groups)
{
    struct testbed *bed = school_open(NULL);
    learn(bed, "Healer", "Blessing", 1);
    learn(bed, "Warrior", "WarCry", 1);
    assert_applied(ASK(bed, activation(bed, "Blessing", NULL)));
    assert_applied(ASK(bed, activation(bed, "WarCry", NULL)));
    deselect_group(bed, "Healer");
    select_group(bed, "Healer");
    testbed_advance(bed, 60000);
    assert_applied(ASK(bed, activation(bed, "WarCry", NULL)));
    assert_refused(ASK(bed, activation(bed, "Blessing", NULL)), "ON_COOLDOWN");
    testbed_close(bed);
}

TEST(each_level_shortens_the_cooldown_of_vein_miner_heal_regeneration_and_purify)
{
    static const char *const cases[][2] = {{"Miner", "VeinMiner"},
                                           {"Healer", "Heal"},
                                           {"Healer", "Regeneration"},
                                           {"Healer", "Purify"}};
    struct testbed *bed = school_open(NULL);
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        int64_t before_ms = INT64_MAX;
        for (uint32_t level = 1; level <= quote(bed, cases[i][1], 0, 0)->max_level; level++) {
            learn(bed, cases[i][0], cases[i][1], level);
            int64_t cooldown_ms = effect_of(bed, cases[i][1])->cooldown_ms;
            assert_true(cooldown_ms > 0 && cooldown_ms < before_ms);
            before_ms = cooldown_ms;
        }
    }
    testbed_close(bed);
}

TEST(a_cancel_ends_only_the_cooldown_that_its_activation_started)
{
    struct testbed *bed = school_open(NULL);
    learn(bed, "Warrior", "WarCry", 1);
    ActivateSkill *cry = activation(bed, "WarCry", NULL);
    assert_string_equal(REPLY(ASK(bed, cry, .request_id = "one"), SkillUsed)->activation_id, "one");
    assert_applied(cancel(bed, "one"));
    assert_applied(ASK(bed, cry, .request_id = "two"));
    assert_refused(cancel(bed, "one"), "NO_ACTIVATION");
    assert_refused(ASK(bed, cry), "ON_COOLDOWN");
    testbed_close(bed);
}

TEST(net_fishing_waits_5_minutes_and_cannot_be_cancelled_once_it_has_paid)
{
    struct testbed *bed = school_open(NULL);
    learn(bed, "Fisherman", "NetFishing", 10);
    ActivateSkill *net = activation(bed, "netfish", scene_for(bed, "NetFishing"));
    const SkillUsed *used = REPLY(ASK(bed, net, .request_id = "net"), SkillUsed);
    assert_int_equal(used->effect->cooldown_ms, 300000);
    assert_string_equal(used->activation_id, "");
    assert_refused(cancel(bed, "net"), "NO_ACTIVATION");
    assert_refused(cancel(bed, ""), "NO_ACTIVATION");
    assert_refused(ASK(bed, net), "ON_COOLDOWN");
    assert_int_equal(items_delivered(bed, NULL), 0);
    testbed_close(bed);
}

TEST(a_kill_starts_battle_furys_cooldown_as_of_the_kill_and_every_server_hears)
{
    struct testbed *bed = school_open(NULL);
    learn(bed, "Warrior", "BattleFury", 1);
    SkillTriggered *kill = report(bed, "BattleFury", NULL);
    assert_applied(ASK(bed, kill, .issued_at_ms = bed->now_ms - 10000));
    assert_int_equal(NOTICE(bed, "*", SkillUsed)->effect->ready_at_ms, bed->now_ms + 20000);
    assert_refused(ASK(bed, kill, .server = "b", .request_id = ""), "ON_COOLDOWN");
    assert_string_equal(fact(bed, "skill"), "BattleFury");
    testbed_advance(bed, 20000);
    assert_applied(ASK(bed, kill, .server = "b"));
    testbed_close(bed);
}

TEST(a_server_whose_clock_is_ahead_can_neither_skip_nor_stretch_a_cooldown)
{
    struct testbed *bed = school_open(NULL);
    learn(bed, "Warrior", "BattleFury", 1);
    SkillTriggered *kill = report(bed, "BattleFury", NULL);
    struct answer first = ASK(bed, kill, .issued_at_ms = bed->now_ms + 40000);
    assert_int_equal(REPLY(first, SkillUsed)->effect->ready_at_ms, bed->now_ms + 30000);
    assert_refused(ASK(bed, kill, .issued_at_ms = bed->now_ms + 40000), "ON_COOLDOWN");
    testbed_close(bed);
}

TEST(an_admin_clears_one_cooldown_or_all)
{
    struct testbed *bed = school_open(NULL);
    learn(bed, "Healer", "Blessing", 1);
    learn(bed, "Warrior", "WarCry", 1);
    ASK(bed, activation(bed, "Blessing", NULL));
    ASK(bed, activation(bed, "WarCry", NULL));
    ClearSkillCooldowns *clear = LW_NEW(&bed->arena, ClearSkillCooldowns);
    clear->skill = "warcry";
    assert_applied(ASK(bed, clear));
    assert_int_equal(effect_of(bed, "WarCry")->ready_at_ms, 0);
    assert_int_not_equal(effect_of(bed, "Blessing")->ready_at_ms, 0);
    clear->skill = "";
    assert_applied(ASK(bed, clear));
    assert_int_equal(effect_of(bed, "Blessing")->ready_at_ms, 0);
    assert_applied(ASK(bed, clear));
    testbed_close(bed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_skill_needs_a_level_above_0_and_its_group_selected),
        cmocka_unit_test(active_skills_take_a_command_and_passives_do_not),
        cmocka_unit_test(each_active_skill_answers_to_its_alias_after_skill_or_s),
        cmocka_unit_test(a_cooldown_holds_on_every_server_to_its_last_millisecond),
        cmocka_unit_test(a_cooldown_is_back_in_force_once_clocks_that_were_ahead_are_mended),
        cmocka_unit_test(a_cooldown_outlasts_a_shorter_one_and_a_change_of_groups),
        cmocka_unit_test(
            each_level_shortens_the_cooldown_of_vein_miner_heal_regeneration_and_purify),
        cmocka_unit_test(a_cancel_ends_only_the_cooldown_that_its_activation_started),
        cmocka_unit_test(net_fishing_waits_5_minutes_and_cannot_be_cancelled_once_it_has_paid),
        cmocka_unit_test(a_kill_starts_battle_furys_cooldown_as_of_the_kill_and_every_server_hears),
        cmocka_unit_test(a_server_whose_clock_is_ahead_can_neither_skip_nor_stretch_a_cooldown),
        cmocka_unit_test(an_admin_clears_one_cooldown_or_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* A network's own skills.yml. */
#include "tests/unit/skills/school.h"

TEST(the_config_decides_the_price_and_half_a_point_rounds_up)
{
    struct testbed *bed =
        school_open("Skills: {Heal: {BasePrice: 50, MultiplyByLevel: '1.15', MaxLevel: 2},\n"
                    "  Purify: {BasePrice: 0}}");
    learn(bed, "Healer", "Heal", 1);
    assert_int_equal(quote(bed, "Heal", 0, 0)->price_points, 58);
    assert_int_equal(quote(bed, "Blessing", 0, 0)->price_points, 100);
    assert_applied(buy(bed, "Purify", 1, 0));
    testbed_close(bed);
}

TEST(alchemists_settings_take_a_number_a_list_or_only_the_keys_that_change)
{
    struct testbed *bed = school_open("Skills:\n"
                                      "  SplashExpert:\n"
                                      "    Settings:\n"
                                      "      CloudMaxRadiusBlocks: 6\n"
                                      "      IntensityBonusPercent: {Max: 12}\n"
                                      "      CloudRadiusBonusPercent: [7, 9]\n"
                                      "  PotionMastery:\n"
                                      "    Settings: {AmplifierBonus: {PerLevel: 1}}\n");
    learn(bed, "Alchemist", "SplashExpert", 3);
    learn(bed, "Alchemist", "PotionMastery", 4);
    const SkillEffect *splash = effect_of(bed, "SplashExpert");
    assert_true(setting_of(splash, "CloudMaxRadiusBlocks") == 6);
    assert_true(setting_of(splash, "IntensityBonusPercent") == 12);
    assert_true(setting_of(splash, "CloudRadiusBonusPercent") == 9);
    assert_true(setting_of(splash, "CloudDurationBonusPercent") == 15);
    assert_true(setting_of(effect_of(bed, "PotionMastery"), "AmplifierBonus") == 4);
    testbed_close(bed);
}

TEST(aliases_and_commands_can_be_replaced)
{
    struct testbed *bed =
        school_open("Commands: /Habilidade\nSkills: {WarCry: {Aliases: [Grito]}}");
    learn(bed, "Warrior", "WarCry", 1);
    assert_string_equal(quote(bed, "WarCry", 0, 0)->usage, "/habilidade grito");
    assert_applied(ASK(bed, activation(bed, "GRITO", NULL)));
    testbed_close(bed);
}

static const struct lw_report *load(struct testbed *bed, const char *yaml)
{
    testbed_file(bed, "skills.yml", yaml);
    return testbed_start(bed, &skills_worker);
}

TEST(an_error_names_its_cause_and_disables_only_what_it_is_about)
{
    static const struct {
        const char *yaml;
        const char *cause;
        size_t skills_left;
    } cases[] = {
        {"Skills: {Heal: {BasePrice: -5}}", "BasePrice", 34},
        {"Skills: {Heal: {MultiplyByLevel: '1,2'}}", "MultiplyByLevel", 34},
        {"Skills: {Heal: {MaxLevel: 0}}", "MaxLevel", 34},
        {"Skills: {Heal: {MaxLevel: 500}}", "Level 107 of Heal would cost more", 34},
        {"Skills: {Heal: {CooldownSeconds: 5m}}", "CooldownSeconds", 34},
        {"Skills: {Heal: {CooldownSeconds: {Max: 5}}}", "above its 'Max'", 34},
        {"Skills: {Heal: {Settings: {HealthPoints: []}}}", "one for each level", 34},
        {"Skills: {Heal: {Settings: {HealthPoints: [1, ~]}}}", "no value", 34},
        {"Skills: {Heal: {Aliases: [two words]}}", "one word", 34},
        {"Skills: {Heal: {DisplayName: \"a\\nb\"}}", "one line", 34},
        {"Skills: {Heal: 5}", "section", 34},
        {"Skills.Heal.BasePrice: free", "BasePrice", 34},
        {"Skills: {Heal.BasePrice: free}", "BasePrice", 34},
        {"Skills: {Heal: {Settings.HealthPoints: lots}}", "HealthPoints", 34},
        {"Skills: {LuckyFind: {Settings: {ChancePercent: 101}}}", "ChancePercent", 34},
        {"Skills: {NetFishing: {Loot: [{Item: COD, Weight: 0}]}}", "weight above 0", 34},
        {"Skills: {NetFishing: {Loot: [{Weight: 1}]}}", "'Item' is missing", 34},
        {"Skills: {NetFishing: {Loot: [{Item: a fish}]}}", "A_FISH", 34},
        {"Skills: {NetFishing: {Loot: [{Item: SALMN}]}}", "did you mean 'SALMON'?", 34},
        {"Skills: {NetFishing: {Loot: [{Item: BOW, Enchantments: {powr: 1}}]}}", "'power'?", 34},
        {"Skills: {Heal: {Icon: GOLDEN_APLE}}", "did you mean 'GOLDEN_APPLE'?", 34},
        {"Skills: {LuckyFind: {AppliesTo: [IRON_OER]}}", "did you mean 'IRON_ORE'?", 34},
        {"Skills: {PoisonBlade: {AppliesTo: [IRON_SWROD]}}", "did you mean 'IRON_SWORD'?", 34},
        {"Skills: {PotionMastery: {AppliesTo: [STRENGHT]}}", "did you mean 'strength'?", 34},
        {"Skills: {Backstabb: {}}", "did you mean 'Backstab'?", 35},
        {"Skills: {Heal: {BasePrise: 5}}", "did you mean 'BasePrice'?", 34},
        {"Skills: {Heal: {Settings: {HealthPoint: 5}}}", "did you mean 'HealthPoints'?", 34},
        {"Skills: {Heal: {Settings: {HealthPoints: {PerLevl: 5}}}}", "'PerLevel'?", 34},
        {"Skills: {Backstab: {CooldownSeconds: 5}}", "CooldownSeconds", 34},
        {"Menu: {Titel: x}", "did you mean 'Title'?", 35},
        {"Groups: {Healer: {Enabled: perhaps}}", "Enabled", 30},
        {"Skills: [Heal]", "section", 0},
        {"Skills: {Heal: {", "", 0},
    };
    struct testbed *bed = testbed_open();
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        const struct lw_report *findings = load(bed, cases[i].yaml);
        if (findings->errors.count == 0 ||
            lw_report_total(findings, "skills") != cases[i].skills_left)
            fail_msg("%s: %zu errors, %zu skills", cases[i].yaml, findings->errors.count,
                     lw_report_total(findings, "skills"));
        assert_contains(findings->errors.items[0].message, cases[i].cause);
    }
    assert_refused(buy(bed, "Heal", 1, 55), "DISABLED");
    assert_int_equal(xp_delivered(bed), 55);
    testbed_close(bed);
}

TEST(a_slip_is_a_warning_that_says_what_was_meant)
{
    static const char *const cases[][2] = {
        {"Skills: {Heal: {Description: 'Heals {Hearts}'}}", "{Hearts} in the description"},
        {"Skills: {Heal: {Aliases: [stealth]}}", "already means Stealth"},
    };
    struct testbed *bed = testbed_open();
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        const struct lw_report *findings = load(bed, cases[i][0]);
        assert_int_equal(lw_report_total(findings, "skills"), 35);
        require(findings->warnings.count > 0);
        assert_contains(findings->warnings.items[findings->warnings.count - 1].message,
                        cases[i][1]);
    }
    testbed_close(bed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_config_decides_the_price_and_half_a_point_rounds_up),
        cmocka_unit_test(alchemists_settings_take_a_number_a_list_or_only_the_keys_that_change),
        cmocka_unit_test(aliases_and_commands_can_be_replaced),
        cmocka_unit_test(an_error_names_its_cause_and_disables_only_what_it_is_about),
        cmocka_unit_test(a_slip_is_a_warning_that_says_what_was_meant),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

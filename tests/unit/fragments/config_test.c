/* yRankup's files, and the names of blocks and mobs in them. */
#include <stdlib.h>

#include "tests/support/disk.h"
#include "tests/unit/fragments/quarry.h"
#include "workers/fragments/config.h"

static void check_spellings(enum source_kind kind, const char *const (*cases)[2], size_t count)
{
    const char *format = kind == SOURCE_BLOCK
                             ? "blocks: {a: {material: '%s', chance: 100, amount: 1}}"
                             : "entities: {a: {entity: '%s', chance: 100, amount: 1}}";
    struct testbed *bed = testbed_open();
    for (size_t i = 0; i < 2 * count; i++) {
        const char *in_file = cases[i / 2][i % 2];
        const char *in_event = cases[i / 2][1 - i % 2];
        struct lw_token name = {"%s", in_file};
        const struct lw_report *findings =
            quarry_load(bed, lw_text_fill(&bed->arena, format, &name, 1), "");
        const void *event = kind == SOURCE_BLOCK ? (const void *)block(bed, in_event)
                                                 : (const void *)mob(bed, in_event);
        if (findings->errors.count + findings->warnings.count > 0 || paid(bed, event) != 1000)
            fail_msg("%s is not %s", in_file, in_event);
    }
    testbed_close(bed);
}

TEST(a_data_value_of_0_is_optional_and_a_legacy_pair_means_todays_block)
{
    static const char *const cases[][2] = {
        {"STONE", "STONE:0"},
        {"STONE", "minecraft:stone"},
        {"DIAMOND_ORE", "DIAMOND_ORE:0"},
        {"DEEPSLATE", "deepslate:0"},
        {"GRANITE", "STONE:1"},
        {"GRANITE", "1:1"},
        {"OAK_LOG", "LOG:0"},
        {"BIRCH_LOG", "LOG:6"},
        {"DARK_OAK_LOG", "LOG_2:1"},
        {"NETHER_QUARTZ_ORE", "QUARTZ_ORE"},
        {"REDSTONE_ORE", "GLOWING_REDSTONE_ORE"},
        {"RED_WOOL", "WOOL:14"},
        {"END_STONE", "Ender Stone"},
    };
    check_spellings(SOURCE_BLOCK, cases, LW_COUNT(cases));
}

TEST(a_mobs_old_name_means_todays_mob)
{
    static const char *const cases[][2] = {
        {"PIG", "minecraft:pig"},      {"ZOMBIFIED_PIGLIN", "PIG_ZOMBIE"},
        {"MOOSHROOM", "MUSHROOM_COW"}, {"SNOW_GOLEM", "SNOWMAN"},
        {"CAVE_SPIDER", "CaveSpider"}, {"ENDER_DRAGON", "enderdragon"},
    };
    check_spellings(SOURCE_ENTITY, cases, LW_COUNT(cases));
}

TEST(a_variant_does_not_pay_as_the_plain_block)
{
    struct testbed *bed = quarry_open(quarry_sources, "");
    assert_int_equal(paid(bed, block(bed, "STONE:1")), 0);
    assert_int_equal(paid(bed, block(bed, "STONE:15")), 0);
    assert_int_equal(paid(bed, block(bed, "mod:stone")), 0);
    testbed_close(bed);
}

TEST(a_bad_entry_names_its_line_and_cause_and_disables_only_itself)
{
    static const char *const cases[][2] = {
        {"{material: DIRT, chance: 100.1, amount: 1}", "chance"},
        {"{material: DIRT, chance: -1, amount: 1}", "chance"},
        {"{material: DIRT, chance: 5, amount: -1}", "amount"},
        {"{material: DIRT, chance: 5, amount: .nan}", "amount"},
        {"{material: DIRT, chance: 5}", "'amount' is missing"},
        {"{material: DIAMOND_OER, chance: 5, amount: 1}", "did you mean 'DIAMOND_ORE'?"},
        {"{material: 'minecraft:stoen', chance: 5, amount: 1}", "did you mean 'STONE'?"},
        {"{material: 'STONE:9', chance: 5, amount: 1}", "data value"},
        {"{chance: 5, amount: 1}", "needs 'material'"},
        {"12", "needs 'material', 'chance' and 'amount'"},
    };
    struct testbed *bed = testbed_open();
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        const char *yaml = lw_text_format(
            &bed->arena, "blocks:\n  a: {material: STONE, chance: 100, amount: 1}\n  b: %s\n",
            cases[i][0]);
        const struct lw_report *findings = quarry_load(bed, yaml, "");
        assert_int_equal(findings->errors.count, 1);
        assert_int_equal(findings->errors.items[0].place.line, 3);
        assert_contains(findings->errors.items[0].message, cases[i][1]);
        assert_int_equal(lw_report_total(findings, "fragment_blocks"), 1);
    }
    testbed_close(bed);
}

TEST(of_two_entries_for_one_block_the_last_counts_with_a_warning)
{
    struct testbed *bed = testbed_open();
    const struct lw_report *findings =
        quarry_load(bed,
                    "blocks:\n"
                    "  a: {material: OAK_LOG, chance: 100, amount: 1}\n"
                    "  b: {material: LOG, chance: 100, amount: 2}\n",
                    "");
    assert_contains(findings->warnings.items[0].message, "line 2");
    assert_int_equal(paid(bed, block(bed, "OAK_LOG")), 2000);
    testbed_close(bed);
}

TEST(our_blocks_and_bonuses_are_never_mixed_into_a_supplied_folder)
{
    struct testbed *bed = testbed_open();
    testbed_file(bed, "yRankup/fragments.yml", quarry_sources);
    testbed_start(bed, &fragments_worker);
    const FragmentSources *sources =
        REPLY(ASK(bed, LW_NEW(&bed->arena, GetFragmentSources)), FragmentSources);
    assert_int_equal(sources->n_blocks + sources->n_entities, 2);
    assert_int_equal(sources->n_bonuses + sources->n_world_blacklist, 0);
    testbed_close(bed);
}

TEST(the_plugins_own_files_load_without_a_finding)
{
    const char *shared = disk_shared_folder();
    struct testbed *bed = testbed_open();
    testbed_folder(bed, lw_text_format(&bed->arena, "%s/real-configs/server-a", shared));
    const struct lw_report *findings = testbed_start(bed, &fragments_worker);
    assert_int_equal(findings->errors.count + findings->warnings.count, 0);
    MobKilled *pig = mob(bed, "PIG");
    char *vip = "yrankup.vip";
    pig->permissions = &vip;
    pig->n_permissions = 1;
    assert_int_equal(paid(bed, pig), 11000);
    testbed_close(bed);
}

TEST(an_error_in_the_settings_stops_what_depends_on_it_and_no_balance)
{
    static const struct {
        const char *settings;
        bool blocks_pay, mobs_pay;
    } cases[] = {
        {"fragment: [", false, false},
        {"fragment: on", false, false},
        {"fragment: {world-blacklist: {plots: true}}", false, false},
        {"bonus: 10", false, false},
        {"fragment: {pay-placed-blocks: maybe}", false, true},
        {"fragment: {shift-unit: maybe}", true, false},
        {"bonus: {vip: {permission: vip, bonus: lots}}", true, true},
    };
    struct testbed *bed = testbed_open();
    GiveFragments *give = LW_NEW(&bed->arena, GiveFragments);
    give->thousandths = 1;
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        const struct lw_report *findings = quarry_load(bed, quarry_sources, cases[i].settings);
        assert_int_equal(findings->errors.count, 1);
        assert_int_equal(lw_report_total(findings, "fragment_blocks"), cases[i].blocks_pay);
        assert_int_equal(lw_report_total(findings, "fragment_entities"), cases[i].mobs_pay);
        assert_refused(ASK(bed, block(bed, "STONE")), cases[i].blocks_pay ? "" : "BAD_CONFIG");
        assert_refused(ASK(bed, mob(bed, "PIG")), cases[i].mobs_pay ? "" : "BAD_CONFIG");
        assert_applied(ASK(bed, give));
    }
    testbed_close(bed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_data_value_of_0_is_optional_and_a_legacy_pair_means_todays_block),
        cmocka_unit_test(a_mobs_old_name_means_todays_mob),
        cmocka_unit_test(a_variant_does_not_pay_as_the_plain_block),
        cmocka_unit_test(a_bad_entry_names_its_line_and_cause_and_disables_only_itself),
        cmocka_unit_test(of_two_entries_for_one_block_the_last_counts_with_a_warning),
        cmocka_unit_test(our_blocks_and_bonuses_are_never_mixed_into_a_supplied_folder),
        cmocka_unit_test(the_plugins_own_files_load_without_a_finding),
        cmocka_unit_test(an_error_in_the_settings_stops_what_depends_on_it_and_no_balance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Reading boss files: health, the list of phases, `extends`, and the folders of real servers. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/support/disk.h"
#include "tests/unit/boss/fight.h"
#include "workers/boss/config.h"

static const BossDescription *describe(struct testbed *bed, const char *boss)
{
    DescribeBoss *query = LW_NEW(&bed->arena, DescribeBoss);
    query->boss = LW_BORROW(boss);
    return REPLY(ASK(bed, query), BossDescription);
}

TEST(health_doubles_every_five_levels_between_one_and_the_cap)
{
    assert_near(boss_max_health(20, 1, 2048), 35);
    assert_near(boss_max_health(25, 3, 2048), 210);
    assert_near(boss_max_health(1, 0.1, 2048), 1);
    assert_near(boss_max_health(BOSS_LEVEL_MAX, 0.5, 2048), 1024);
    assert_near(boss_max_health(BOSS_LEVEL_MAX, 0, 2048), 1);
}

TEST(every_health_vector_matches)
{
    const char *folder = disk_shared_folder();
    struct lw_arena arena = {0};
    FILE *file = fopen(lw_text_format(&arena, "%s/vectors/boss_health.tsv", folder), "r");
    char line[256];
    require(file != NULL && fgets(line, sizeof(line), file) != NULL);
    size_t rows = 0;
    for (; fgets(line, sizeof(line), file) != NULL; rows++) {
        char *at;
        uint32_t level = (uint32_t)strtoul(line, &at, 10);
        double multiplier = strtod(at, &at);
        if (boss_max_health(level, multiplier, 2048) != strtod(at, NULL))
            fail_msg("%.17g for %s", boss_max_health(level, multiplier, 2048), line);
    }
    assert_true(rows > 100);
    fclose(file);
    lw_arena_deinit(&arena);
}

TEST(a_boss_whose_health_would_pass_the_cap_spawns_at_the_cap)
{
    struct testbed *bed = BED("one.yml", "level: 200\nhealthMultiplier: 120");
    assert_near(spawn(bed, "one.yml")->status->health, 2048);
    fight_file(bed, "boss.yml", "maxHealth: 100000");
    testbed_start(bed, &boss_worker);
    assert_near(describe(bed, "one")->phases[0]->max_health, 100000);
    testbed_close(bed);
}

TEST(phases_that_reach_the_cap_have_the_same_max_health_and_a_warning)
{
    struct testbed *bed = BED("one.yml", "level: 50\nhealthMultiplier: 10\nphases: [two.yml:0.6]",
                              "two.yml", "level: 50\nhealthMultiplier: 30");
    assert_contains(warnings_of(bed), "one.yml:3: 2 of these 2 phases reach the health cap");
    assert_near(describe(bed, "one")->phases[1]->max_health, 2048);
    testbed_close(bed);
}

TEST(loot_on_an_earlier_phase_alone_is_warned_of)
{
    struct testbed *bed = BED("one.yml", "phases: [two.yml:0.6]\nuniqueLootList: [material=BONE]",
                              "two.yml", "level: 5");
    assert_contains(warnings_of(bed), "The loot of one.yml never drops");
    testbed_close(bed);
}

TEST(an_invalid_phase_stops_the_spawn_and_the_message_names_the_entry)
{
    static const char *const faults[][2] = {
        {"one.yml:0.5", "must not list itself"},    {"two.yml", "filename:healthFraction"},
        {"two.yml:", "at least 0 and below 1"},     {"two.yml:1", "at least 0 and below 1"},
        {"two.yml:-0.1", "at least 0 and below 1"}, {"two.yml:NaN", "at least 0 and below 1"},
        {"two.yml:60%", "at least 0 and below 1"},  {"two.yml:0,6", "at least 0 and below 1"},
        {"twoo.yml:0.5", "did you mean 'two.yml'"}, {"off.yml:0.5", "It is disabled"},
        {"broken.yml:0.5", "not valid YAML"},
    };
    struct testbed *bed =
        BED("two.yml", "level: 5", "off.yml", "isEnabled: false", "broken.yml", "a: [");
    for (size_t i = 0; i < LW_COUNT(faults); i++) {
        fight_file(
            bed, "one.yml",
            lw_text_format(&bed->arena, "level: 5\nphases:\n- two.yml:0.9\n- '%s'", faults[i][0]));
        const char *named = lw_text_format(&bed->arena, "The phase '%s' is invalid.", faults[i][0]);
        assert_contains(errors_of(bed), lw_text_format(&bed->arena, "one.yml:4: %s", named));
        struct answer answer = send_from(bed, "a", spawn_command(bed, "one.yml"));
        assert_refused(answer, "BOSS_DISABLED");
        assert_contains(answer.header->refusal->message, named);
        assert_contains(answer.header->refusal->message, faults[i][1]);
    }
    spawn(bed, "two.yml");
    testbed_close(bed);
}

TEST(phases_are_read_as_people_write_them)
{
    struct testbed *bed =
        BED("one.yml", "level: '20'\r\nphases:\r\n- 'Two.YML : .75 '\r\n- three.yml: 0.5\r\n-\r\n",
            "EliteMobs/custombosses/a folder/two.yml", "level: Dynamic\nphases:", "three.yaml",
            "phases: []");
    assert_string_equal(errors_of(bed), "");
    const BossDescription *boss = describe(bed, "one");
    require(boss->n_phases == 3);
    assert_near(boss->phases[1]->fraction, 0.75);
    assert_near(boss->phases[2]->fraction, 0.5);
    assert_int_equal(boss->phases[2]->level, 20);
    testbed_close(bed);
}

TEST(what_the_plugin_runs_with_is_a_warning_that_names_the_cause)
{
    struct testbed *bed =
        BED("one.yml",
            "level: 20\nhealthMultiplier: 1,5\nleashradius: 9\nspawnColdown: 5\n"
            "phaseSpawnLocation: world,1,5,2,3\nuniqueLootList: ['material=BONE:chance=5']",
            "empty.yml", "", "EliteMobs/custombosses/z/one.yml", "level: 1");
    assert_string_equal(errors_of(bed), "");
    const char *warnings = warnings_of(bed);
    assert_contains(warnings, "one.yml:2: 'healthMultiplier'");
    assert_contains(warnings, "is read as 'leashRadius'");
    assert_contains(warnings, "did you mean 'spawnCooldown'");
    assert_contains(warnings, "one.yml:5: The location");
    assert_contains(warnings, "For 5%, write 0.05");
    assert_contains(warnings, "empty.yml: This file is empty");
    assert_contains(warnings, "z/one.yml: This file is ignored");
    assert_near(spawn(bed, "one.yml")->status->health, 35);
    testbed_close(bed);
}

TEST(spawn_locations_lose_the_plugins_respawn_time)
{
    struct testbed *bed =
        BED("one.yml", "spawnLocations:\n- maze,-1.5,2,3E1,90.0,4:1700000000\n- ''\n"
                       "spawnLocation: 115_world,6,7,8,0,0");
    const BossDescription *boss = describe(bed, "one");
    require(boss->n_spawn_locations == 2);
    assert_near(boss->spawn_locations[0]->z, 30);
    assert_near(boss->spawn_locations[0]->pitch, 4);
    assert_string_equal(boss->spawn_locations[1]->world, "115_world");
    testbed_close(bed);
}

TEST(with_extends_maps_merge_and_lists_replace)
{
    struct testbed *bed = BED("base.yml",
                              HEALTH_350 "trails: [FLAME]\nlook: {size: 1, glow: true}\n"
                                         "uniqueLootList: [material=DIRT]\nhelmet: IRON_HELMET",
                              "middle.yml", "extends: base.yml\nlook: {size: 2}", "one.yml",
                              "extends: middle\ntrails: [SMOKE]\nuniqueLootList: [material=BONE]");
    const BossBody *body = spawn(bed, "one.yml")->body;
    assert_near(body->max_health, 350);
    assert_string_equal(body->equipment->helmet, "IRON_HELMET");
    assert_string_equal(body->settings_json,
                        "{\"trails\":[\"SMOKE\"],\"look\":{\"size\":2,\"glow\":true}}");
    hit_to_death(bed);
    assert_string_equal(loot_of(bed, PLAYER), "1 BONE");
    testbed_close(bed);
}

TEST(extends_passes_on_no_switch_locations_leash_powers_or_script)
{
    struct testbed *bed = BED("base.yml",
                              HEALTH_350 "isEnabled: false\nisRegionalBoss: true\nleashRadius: 9\n"
                                         "spawnLocations: ['w,1,2,3,0,0']\npowers: [a.yml]\n"
                                         "eliteScript: {Say: {}}",
                              "one.yml", "extends: base.yml");
    const EncounterUpdate *update = spawn(bed, "one.yml");
    assert_true(update->status->regional);
    assert_near(update->status->leash_radius, 0);
    assert_int_equal(update->body->n_powers, 0);
    assert_string_equal(update->body->settings_json, "{}");
    assert_int_equal(describe(bed, "one")->n_spawn_locations, 0);
    testbed_close(bed);
}

TEST(a_later_phase_may_extend_phase_one)
{
    struct testbed *bed = BED("one.yml", HEALTH_350 "phases: [two.yml:0.5]", "two.yml",
                              "extends: one.yml\nentityType: HUSK");
    assert_string_equal(errors_of(bed), "");
    spawn(bed, "one.yml");
    assert_near(hit(bed, PLAYER, ENORMOUS)->status->max_health, 350);
    testbed_close(bed);
}

TEST(a_cycle_or_a_missing_parent_disables_the_file_and_its_heirs_alone)
{
    struct testbed *bed = BED("a.yml", "extends: b.yml", "b.yml", "extends: a.yml", "c.yml",
                              "extends: a.yml", "orphan.yml", "extends: gone.yml", "heir.yml",
                              "extends: orphan.yml", "fine.yml", "level: 1");
    const char *errors = errors_of(bed);
    assert_contains(errors, "a.yml:1: It extends itself");
    assert_contains(errors, "c.yml:1: 'extends' leads into a cycle");
    assert_contains(errors, "heir.yml:1: It extends a file that is missing");
    const BossList *list = REPLY(ASK(bed, LW_NEW(&bed->arena, ListBosses)), BossList);
    require(list->n_bosses == 1);
    assert_string_equal(list->bosses[0]->file, "fine.yml");
    testbed_close(bed);
}

/* Returns how many of them have phases. */
static size_t fight_every_boss(struct testbed *bed)
{
    const BossList *list = REPLY(ASK(bed, LW_NEW(&bed->arena, ListBosses)), BossList);
    size_t chains = 0;
    for (size_t i = 0; i < list->n_bosses; i++) {
        SpawnBoss *command = spawn_command(bed, list->bosses[i]->file);
        command->level = 10;
        assert_applied(send_from(bed, "a", command));
        assert_int_equal(hit_to_death(bed)->status->phase, list->bosses[i]->phase_count);
        chains += list->bosses[i]->phase_count > 1;
        kill_boss(bed, true);
        testbed_advance(bed, 25LL * 60 * MINUTE_MS);
    }
    return chains;
}

TEST(the_default_bosses_load_without_a_finding_and_can_be_killed)
{
    struct testbed *bed = testbed_open();
    assert_string_equal(errors_of(bed), "");
    assert_string_equal(warnings_of(bed), "");
    assert_int_equal(fight_every_boss(bed), 2);
    testbed_close(bed);
}

TEST(every_boss_of_the_real_servers_loads_and_can_be_killed)
{
    static const struct {
        const char *name;
        size_t bosses;
        size_t chains;
    } servers[] = {{"server-a", 283, 15}, {"server-b", 261, 7}, {"server-c", 53, 0}};
    const char *folder = disk_shared_folder();
    for (size_t i = 0; i < LW_COUNT(servers); i++) {
        struct testbed *bed = testbed_open();
        testbed_folder(bed,
                       lw_text_format(&bed->arena, "%s/real-configs/%s", folder, servers[i].name));
        const struct lw_report *report = testbed_start(bed, &boss_worker);
        assert_int_equal(report->errors.count, 0);
        assert_int_equal(lw_report_total(report, "bosses"), servers[i].bosses);
        assert_int_equal(fight_every_boss(bed), servers[i].chains);
        testbed_close(bed);
    }
}

TEST(an_unreadable_health_cap_stops_every_spawn_and_no_running_fight)
{
    static const char *const settings[] = {"maxHealth: [", "maxHealth: 20,000"};
    for (size_t i = 0; i < LW_COUNT(settings); i++) {
        struct testbed *bed = BED("one.yml", HEALTH_350 "uniqueLootList: [material=ARROW]");
        spawn(bed, "one.yml");
        testbed_file(bed, "boss.yml", settings[i]);
        assert_int_equal(lw_report_total(testbed_start(bed, &boss_worker), "bosses"), 0);
        struct answer second = ASK(bed, spawn_command(bed, "one.yml"), .subject = "fight-2");
        assert_refused(second, "BOSS_DISABLED");
        assert_contains(second.header->refusal->message, "boss.yml has an error");
        hit_to_death(bed);
        assert_string_equal(loot_of(bed, PLAYER), "1 ARROW");
        testbed_close(bed);
    }
}

TEST(regional_and_instanced_bosses_have_normalized_combat_unless_the_setting_is_off)
{
    static const struct {
        const char *boss, *settings;
        bool normalized;
    } cases[] = {
        {HEALTH_350, "a: 1", false},
        {HEALTH_350 "isRegionalBoss: true", "a: 1", true},
        {HEALTH_350 "instanced: true", "a: 1", true},
        {HEALTH_350 "isRegionalBoss: true", "normalizeRegionalBosses: false", false},
        {HEALTH_350 "normalizedCombat: true", "normalizeRegionalBosses: false", true},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        struct testbed *bed =
            BED("one.yml", cases[i].boss, "EliteMobs/MobCombatSettings.yml", cases[i].settings);
        assert_int_equal(spawn(bed, "one.yml")->status->normalized_combat, cases[i].normalized);
        testbed_close(bed);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(health_doubles_every_five_levels_between_one_and_the_cap),
        cmocka_unit_test(every_health_vector_matches),
        cmocka_unit_test(a_boss_whose_health_would_pass_the_cap_spawns_at_the_cap),
        cmocka_unit_test(phases_that_reach_the_cap_have_the_same_max_health_and_a_warning),
        cmocka_unit_test(loot_on_an_earlier_phase_alone_is_warned_of),
        cmocka_unit_test(an_invalid_phase_stops_the_spawn_and_the_message_names_the_entry),
        cmocka_unit_test(phases_are_read_as_people_write_them),
        cmocka_unit_test(what_the_plugin_runs_with_is_a_warning_that_names_the_cause),
        cmocka_unit_test(spawn_locations_lose_the_plugins_respawn_time),
        cmocka_unit_test(with_extends_maps_merge_and_lists_replace),
        cmocka_unit_test(extends_passes_on_no_switch_locations_leash_powers_or_script),
        cmocka_unit_test(a_later_phase_may_extend_phase_one),
        cmocka_unit_test(a_cycle_or_a_missing_parent_disables_the_file_and_its_heirs_alone),
        cmocka_unit_test(the_default_bosses_load_without_a_finding_and_can_be_killed),
        cmocka_unit_test(every_boss_of_the_real_servers_loads_and_can_be_killed),
        cmocka_unit_test(an_unreadable_health_cap_stops_every_spawn_and_no_running_fight),
        cmocka_unit_test(
            regional_and_instanced_bosses_have_normalized_combat_unless_the_setting_is_off),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

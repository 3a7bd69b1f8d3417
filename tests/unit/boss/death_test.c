/* What a boss's files say about its death: commands, messages and difficulties. */
#include "tests/unit/boss/fight.h"

#define COMBAT "EliteMobs/MobCombatSettings.yml"

TEST(a_command_for_one_top_damager_is_a_delivery_in_that_players_realm)
{
    struct testbed *bed = BED("one.yml", HEALTH_350 "onDeathCommands:\n"
                                                    "- give $damager1name crown\n"
                                                    "- give $damager2Name medal\n"
                                                    "- say $damager1name beat $damager2name");
    spawn(bed, "one.yml");
    assert_applied(
        ASK(bed, hit_command(bed, PLAYER, 300), .subject = FIGHT, .server = "b", .realm = "sky"));
    assert_string_equal(commands_of(bed, hit(bed, OTHER_PLAYER, 50)), "say Player1 beat Player2");
    assert_string_equal(loot_of(bed, PLAYER), "give Player1 crown");
    assert_string_equal(loot_of(bed, OTHER_PLAYER), "give Player2 medal");
    assert_string_equal(bed->last.sent[0].header->realm, "sky");
    testbed_close(bed);
}

TEST(each_damager_rolls_the_chance_of_a_command_alone)
{
    struct testbed *bed =
        BED("one.yml", HEALTH_350 "onDeathCommands: [$chance=0.5$ give $players cake]");
    spawn(bed, "one.yml");
    for (size_t n = 2; n <= 400; n++)
        hit(bed, player_id(bed, n), 0.1);
    hit_to_death(bed);
    size_t cakes = bed->last.sent_count;
    assert_in_range(cakes, 50 - 20, 50 + 20);
    testbed_advance(bed, 1);
    assert_in_range(bed->last.sent_count, 150 - 35, 150 + 35);
    testbed_close(bed);
}

TEST(the_global_death_commands_run_before_the_bosses_own)
{
    struct testbed *bed =
        BED("one.yml", HEALTH_350 "onDeathCommands: [thank $playersName, say own]", COMBAT,
            "commandsOnEliteMobDeath: [eco give $players $level, say global]");
    spawn(bed, "one.yml");
    assert_string_equal(commands_of(bed, hit_to_death(bed)), "say global; say own");
    assert_string_equal(loot_of(bed, PLAYER), "eco give Player1 20; thank Player1");
    testbed_close(bed);
}

TEST(death_messages_fill_plain_names_and_tell_each_damager_their_damage)
{
    struct testbed *bed =
        BED("one.yml",
            HEALTH_350 "announcementPriority: 1\n"
                       "deathMessages: [$playersName, $damager1Name, $damager3Name]",
            COMBAT, "bossKillParticipationMessage: Yours was $playerDamage");
    spawn(bed, "one.yml");
    hit(bed, OTHER_PLAYER, 49.5);
    const EncounterUpdate *death = hit_to_death(bed);
    assert_string_equal(announcements_of(bed, death), "Player1, Player2; Player1");
    assert_int_equal(death->n_damager_notes, 2);
    assert_string_equal(death->damager_notes[1]->player, OTHER_PLAYER);
    assert_string_equal(death->damager_notes[1]->text, "Yours was 49.5");
    testbed_close(bed);
}

TEST(with_no_priority_only_the_damagers_read_a_death_message_and_a_switch_silences_it)
{
    struct testbed *bed = BED("one.yml", HEALTH_350 "deathMessage: $playersName won");
    spawn(bed, "one.yml");
    const EncounterUpdate *death = hit_to_death(bed);
    assert_int_equal(death->n_announcements, 0);
    require(death->n_damager_lines == 1 && death->n_damager_notes == 1);
    assert_string_equal(death->damager_lines[0], "Player1 won");
    assert_string_equal(death->damager_notes[0]->text, "");
    testbed_close(bed);

    bed = BED("one.yml", HEALTH_350 "deathMessages: [won]", COMBAT,
              "doCustomEliteMobsDeathMessages: false");
    spawn(bed, "one.yml");
    assert_int_equal(hit_to_death(bed)->n_damager_notes, 0);
    testbed_close(bed);
}

TEST(a_difficulty_is_the_same_by_its_number_and_by_its_name)
{
    static const char standard[] = HEALTH_350 "uniqueLootList:\n"
                                              "- {material: COAL, difficultyID: Normal}\n"
                                              "- {material: BONE, difficultyID: hard}\n"
                                              "- {material: DIAMOND, difficultyID: 2}\n"
                                              "- {material: EMERALD, difficultyID: [mythic, 7]}";
    static const char from_easy[] = HEALTH_350 "uniqueLootList:\n"
                                               "- {material: COAL, difficultyID: medium}\n"
                                               "- {material: BONE, difficultyID: hard}";
    static const char *const cases[][3] = {
        {standard, "0", "1 COAL"},
        {standard, "1", "1 BONE"},
        {standard, "2", "1 DIAMOND; 1 EMERALD"},
        {standard, "MYTHIC", "1 DIAMOND; 1 EMERALD"},
        {standard, "7", "1 EMERALD"},
        {from_easy, "1", "1 COAL"},
        {from_easy, "2", "1 BONE"},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        struct testbed *bed = BED("one.yml", cases[i][0]);
        SpawnBoss *command = spawn_command(bed, "one.yml");
        command->difficulty_id = LW_BORROW(cases[i][1]);
        applied(send_from(bed, "a", command));
        hit_to_death(bed);
        assert_string_equal(loot_of(bed, PLAYER), cases[i][2]);
        testbed_close(bed);
    }
}

TEST(a_misspelt_name_or_key_is_an_error_that_suggests_the_nearest)
{
    static const char *const cases[][3] = {
        {"one.yml", "entityType: SKELETN", "did you mean 'SKELETON'?"},
        {"one.yml", "uniqueLootList: [material=DIAMOND_SWROD]", "did you mean 'DIAMOND_SWORD'?"},
        {"one.yml", "helmet: IRON_HELMT", "did you mean 'IRON_HELMET'?"},
        {"one.yml", "boots: LEATHER_BOTS:#ff0000", "did you mean 'LEATHER_BOOTS'?"},
        {"boss.yml", "maxHelth: 100", "did you mean 'maxHealth'?"},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        struct testbed *bed = testbed_open();
        fight_file(bed, cases[i][0], cases[i][1]);
        assert_contains(errors_of(bed), cases[i][2]);
        testbed_close(bed);
    }
    struct testbed *bed =
        BED("one.yml", "entityType: mymod:golem\nboots: LEATHER_BOOTS:#ff0000\n"
                       "helmet: crown.yml\nmainHand: minecraft:bow\noffHand: mymod:orb");
    assert_string_equal(errors_of(bed), "");
    assert_string_equal(warnings_of(bed), "");
    testbed_close(bed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_command_for_one_top_damager_is_a_delivery_in_that_players_realm),
        cmocka_unit_test(each_damager_rolls_the_chance_of_a_command_alone),
        cmocka_unit_test(the_global_death_commands_run_before_the_bosses_own),
        cmocka_unit_test(death_messages_fill_plain_names_and_tell_each_damager_their_damage),
        cmocka_unit_test(
            with_no_priority_only_the_damagers_read_a_death_message_and_a_switch_silences_it),
        cmocka_unit_test(a_difficulty_is_the_same_by_its_number_and_by_its_name),
        cmocka_unit_test(a_misspelt_name_or_key_is_an_error_that_suggests_the_nearest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

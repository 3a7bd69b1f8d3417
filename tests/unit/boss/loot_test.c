/* What a death gives, to whom, and what it runs and announces. */
#include <math.h>
#include <stdlib.h>

#include "proto/enchant.h"
#include "proto/mailbox.h"
#include "tests/unit/boss/fight.h"

#define SWORD "EliteMobs/customitems/sword.yml", "material: IRON_SWORD\nscalability: scalable"
#define SPECIAL(boss, normal)                                                            \
    "EliteMobs/SpecialItemSystems.yml",                                                  \
        "dropSpecialLoot: true\nbossChanceToDrop: " boss "\nnormalChanceToDrop: " normal \
        "\nenchantedBookWeightedDropChance: {sword: 1}"

enum {
    CROWD = 1000
};

/* Players 1 to `count` each deal a little, from ten servers. */
static void gather_crowd(struct testbed *bed, size_t count)
{
    HitBoss *batch = hit_command(bed, PLAYER, 0.01);
    for (size_t n = 1; n <= count; n++) {
        batch->hits[0]->player = LW_BORROW(player_id(bed, n));
        batch->hits[0]->player_name = lw_text_format(&bed->arena, "Player%zu", n);
        assert_applied(
            ASK(bed, batch, .subject = FIGHT, .request_id = "",
                .server = n % 10 == 0 ? "a" : lw_text_format(&bed->arena, "s%zu", n % 10)));
        testbed_forget(bed);
    }
}

TEST(loot_comes_from_the_phase_that_dies_for_every_damager_however_small_the_share)
{
    struct testbed *bed =
        BED("one.yml", HEALTH_350 "phases: [two.yml:0.5]\nuniqueLootList: [material=DIRT]",
            "two.yml", "level: 30\nuniqueLootList: ['sword.yml:1']", SWORD);
    spawn(bed, "one.yml");
    ASK(bed, hit_command(bed, OTHER_PLAYER, 0.001), .subject = FIGHT, .realm = "sky");
    hit(bed, THIRD_PLAYER, 0);
    hit_to_death(bed);
    assert_string_equal(loot_of(bed, PLAYER), "1 sword.yml");
    assert_string_equal(loot_of(bed, OTHER_PLAYER), "1 sword.yml");
    assert_string_equal(loot_of(bed, THIRD_PLAYER), "");

    const Item *sword = SENT(bed, OTHER_PLAYER, Deposit)->goods[0]->item;
    assert_near(sword->level, 30);
    assert_string_equal(sword->owner, OTHER_PLAYER);
    assert_string_equal(bed->last.sent[1].header->realm, "sky");
    testbed_close(bed);
}

TEST(damage_that_no_player_dealt_kills_but_earns_nothing)
{
    struct testbed *bed = BED("one.yml", HEALTH_350 "uniqueLootList: [material=BONE]");
    spawn(bed, "one.yml");
    assert_int_equal(hit(bed, "", 400)->change, ENCOUNTER_CHANGE_DIED);
    assert_int_equal(bed->last.sent_count, 0);
    testbed_close(bed);
}

TEST(every_form_of_loot_entry_is_read)
{
    static const char *const forms[][2] = {
        {"sword.yml", "1 sword.yml"},
        {"Sword.YML:1.0", "1 sword.yml"},
        {"sword.yml: 1", "1 sword.yml"},
        {"sword.yml:0", ""},
        {"filename=sword.yml:chance=1:amount=3", "3 sword.yml"},
        {"AMOUNT=2:FileName=sword.yml:itemlevel=5", "2 sword.yml"},
        {"{filename: sword.yml, chance: '1', amount: 2, difficultyID: 1}", "2 sword.yml"},
        {"material=minecraft:arrow:amount=16", "16 ARROW"},
        {"{type: arrow}", "1 ARROW"},
        {"command=give %player% minecraft:egg:amount=2",
         "give Player1 minecraft:egg; give Player1 minecraft:egg"},
    };
    for (size_t i = 0; i < LW_COUNT(forms); i++) {
        struct testbed *bed = BED(SWORD);
        fight_file(bed, "one.yml",
                   lw_text_format(&bed->arena, HEALTH_350 "uniqueLootList:\n- %s", forms[i][0]));
        assert_string_equal(warnings_of(bed), "");
        spawn(bed, "one.yml");
        hit_to_death(bed);
        assert_string_equal(loot_of(bed, PLAYER), forms[i][1]);
        testbed_close(bed);
    }
}

TEST(a_bad_loot_entry_is_left_out_with_its_cause_and_the_rest_drop)
{
    static const char *const faults[][2] = {
        {"swrod.yml:1", "did you mean 'sword.yml'"},
        {"sword.yml:0,5", "0.5"},
        {"sword.yml:60%", "0.6"},
        {"sword.yml:-1", "chance cannot be read"},
        {"filename=sword.yml:amount=many", "amount"},
        {"{chance: 1, filname: sword.yml}", "did you mean 'filename'"},
    };
    for (size_t i = 0; i < LW_COUNT(faults); i++) {
        struct testbed *bed = BED(SWORD);
        fight_file(bed, "one.yml",
                   lw_text_format(&bed->arena, HEALTH_350 "uniqueLootList:\n- %s\n- material=BONE",
                                  faults[i][0]));
        assert_contains(warnings_of(bed), "one.yml:4: This loot entry is left out.");
        assert_contains(warnings_of(bed), faults[i][1]);
        assert_string_equal(errors_of(bed), "");
        spawn(bed, "one.yml");
        hit_to_death(bed);
        assert_string_equal(loot_of(bed, PLAYER), "1 BONE");
        testbed_close(bed);
    }
}

TEST(coins_go_to_the_ledger_in_one_command)
{
    struct testbed *bed =
        BED("one.yml", HEALTH_350 "uniqueLootList: [currencyAmount=40, {currencyAmount: 2}]");
    spawn(bed, "one.yml");
    hit_to_death(bed);
    require(bed->last.sent_count == 1);
    assert_int_equal(SENT(bed, PLAYER, GiveCoins)->amount, 42);
    testbed_close(bed);
}

TEST(an_entry_with_a_permission_drops_only_for_those_who_have_it)
{
    struct testbed *bed =
        BED("one.yml", HEALTH_350 "uniqueLootList: ['sword.yml:1:rank.vip']", SWORD);
    assert_string_equal(spawn(bed, "one.yml")->status->loot_permissions[0], "rank.vip");
    HitBoss *batch = hit_command(bed, OTHER_PLAYER, 1);
    LW_APPEND(&bed->arena, batch->hits[0]->permissions, batch->hits[0]->n_permissions, "Rank.VIP");
    send_from(bed, "a", batch);
    hit_to_death(bed);
    assert_string_equal(loot_of(bed, OTHER_PLAYER), "1 sword.yml");
    assert_string_equal(loot_of(bed, PLAYER), "");
    testbed_close(bed);
}

TEST(an_entry_with_a_difficulty_drops_only_at_that_difficulty)
{
    struct testbed *bed = BED("one.yml", HEALTH_350 "uniqueLootList:\n"
                                                    "- {material: COAL, difficultyID: 0}\n"
                                                    "- {material: EMERALD, difficultyID: [1, 2]}\n"
                                                    "- material=BONE");
    SpawnBoss *command = spawn_command(bed, "one.yml");
    command->difficulty_id = "2";
    send_from(bed, "a", command);
    hit_to_death(bed);
    assert_string_equal(loot_of(bed, PLAYER), "1 EMERALD; 1 BONE");
    testbed_close(bed);
}

TEST(special_loot_is_for_those_who_dealt_a_tenth_of_max_health)
{
    struct testbed *bed = BED("one.yml", HEALTH_350, SWORD, SPECIAL("1", "0"));
    spawn(bed, "one.yml");
    hit(bed, OTHER_PLAYER, 35);
    hit(bed, THIRD_PLAYER, 34.9);
    hit_to_death(bed);
    assert_string_equal(loot_of(bed, OTHER_PLAYER), "1 sword.yml");
    assert_string_equal(loot_of(bed, THIRD_PLAYER), "");
    testbed_close(bed);
}

TEST(a_boss_with_no_extra_health_has_only_the_normal_chance_of_special_loot)
{
    struct testbed *bed = BED("one.yml", "level: 20", SWORD, SPECIAL("1", "0"));
    spawn(bed, "one.yml");
    hit_to_death(bed);
    assert_string_equal(loot_of(bed, PLAYER), "");
    testbed_close(bed);
}

TEST(death_commands_take_their_placeholders_and_run_for_each_player)
{
    struct testbed *bed =
        BED("one.yml", HEALTH_350 "name: King\nonDeathCommands:\n"
                                  "- say $name $level by $damager1name and $damager2name\n"
                                  "- say third was $damager3name\n"
                                  "- give $players diamond\n"
                                  "- $chance=0$ say never\n"
                                  "- $chance=1$ fill $locationWorldName $locationX $locationZ");
    spawn(bed, "one.yml");
    hit(bed, PLAYER, 100);
    assert_string_equal(commands_of(bed, hit(bed, OTHER_PLAYER, 250)),
                        "say King 20 by Player2 and Player1; fill world 1 3");
    assert_string_equal(loot_of(bed, PLAYER), "give Player1 diamond");
    assert_string_equal(loot_of(bed, OTHER_PLAYER), "give Player2 diamond");
    testbed_close(bed);
}

TEST(a_name_that_is_no_minecraft_name_never_reaches_a_command)
{
    struct testbed *bed = BED("one.yml", HEALTH_350 "onDeathCommands: [give $players egg]");
    spawn(bed, "one.yml");
    HitBoss *batch = hit_command(bed, PLAYER, 400);
    batch->hits[0]->player_name = "@a diamond 64";
    applied(send_from(bed, "a", batch));
    assert_string_equal(loot_of(bed, PLAYER), "give " PLAYER " egg");
    testbed_close(bed);
}

TEST(a_setting_leaves_player_commands_to_the_host)
{
    struct testbed *bed =
        BED("one.yml", HEALTH_350 "onDeathCommands: [give $players egg, say done]", "boss.yml",
            "deliverPlayerCommands: false");
    spawn(bed, "one.yml");
    assert_string_equal(commands_of(bed, hit_to_death(bed)), "say done; give Player1 egg");
    assert_string_equal(loot_of(bed, PLAYER), "");
    testbed_close(bed);
}

TEST(death_messages_rank_the_top_three)
{
    struct testbed *bed =
        BED("one.yml", HEALTH_350 "announcementPriority: 2\ndeathMessages:\n- $players\n"
                                  "- $damager1name $damager1damage\n- $damager2name\n"
                                  "- $damager3name $damager3damage");
    spawn(bed, "one.yml");
    static const double damage[] = {10, 30, 20.5, 5};
    for (size_t i = 0; i < LW_COUNT(damage); i++)
        hit(bed, player_id(bed, i + 1), damage[i]);
    assert_string_equal(announcements_of(bed, hit(bed, player_id(bed, 4), 295)),
                        "Player1, Player2, Player3, Player4; Player4 289.5; Player2; Player3 20.5");
    testbed_close(bed);
}

TEST(a_running_encounter_keeps_the_phases_and_loot_that_it_began_with)
{
    struct testbed *bed = BED("one.yml", HEALTH_350 "phases: [two.yml:0.5]", "two.yml",
                              HEALTH_350 "uniqueLootList: [material=BONE]");
    spawn(bed, "one.yml");
    fight_file(bed, "one.yml", "isEnabled: false");
    fight_file(bed, "two.yml", "level: 1\nuniqueLootList: [material=DIRT]");
    testbed_start(bed, &boss_worker);
    assert_near(hit(bed, PLAYER, ENORMOUS)->status->max_health, 350);
    hit_to_death(bed);
    assert_string_equal(loot_of(bed, PLAYER), "1 BONE");
    testbed_close(bed);
}

struct tally {
    unsigned deposits[CROWD + 1];
    size_t commands;
    size_t arrows;
};

static void count_outputs(const struct testbed *bed, struct tally *tally)
{
    for (size_t i = 0; i < bed->last.sent_count; i++) {
        const char *player = bed->last.sent[i].header->subject;
        tally->deposits[strtoul(strrchr(player, '-') + 1, NULL, 10)]++;
        tally->arrows += LW_BODY(bed->last.sent[i].envelope, Deposit)->n_goods - 1;
    }
    for (size_t i = 0; i < bed->last.result_count; i++) {
        const struct answer *result = &bed->last.results[i];
        const BossDeathCommands *more = LW_BODY(result->envelope, BossDeathCommands);
        const EncounterUpdate *update = LW_BODY(result->envelope, EncounterUpdate);
        if (more != NULL && lw_text_equal(result->server, "a"))
            tally->commands += more->n_console_commands;
        if (update != NULL && update->orders != NULL)
            tally->commands += update->orders->n_console_commands;
    }
}

TEST(a_thousand_damagers_are_each_paid_once_in_bounded_steps_even_across_a_respawn)
{
    struct testbed *bed =
        BED("one.yml",
            HEALTH_350 "isRegionalBoss: true\nonDeathCommands: [thank $players]\n"
                       "announcementPriority: 1\ndeathMessage: $players\n"
                       "uniqueLootList: [material=BONE, 'material=ARROW:chance=0.3']",
            "boss.yml", "deliverPlayerCommands: false");
    spawn(bed, "one.yml");
    gather_crowd(bed, CROWD);
    assert_int_equal(details(bed)->n_damagers, 500);

    struct tally tally = {0};
    assert_contains(announcements_of(bed, hit_to_death(bed)), "Player20 (+980)");
    assert_in_range(bed->last.sent_count, 1, 100);
    count_outputs(bed, &tally);
    testbed_advance(bed, 1);
    count_outputs(bed, &tally);
    for (size_t n = 1; n <= CROWD; n++)
        assert_int_equal(tally.deposits[n], 1);
    assert_int_equal(tally.commands, CROWD);
    assert_true(fabs((double)tally.arrows - 300) < 4 * sqrt(CROWD * 0.3 * 0.7));
    assert_int_equal(details(bed)->status->state, ENCOUNTER_STATE_ALIVE);
    assert_int_equal(testbed_row_count(bed, &boss_worker, FIGHT, "damager"), 0);
    assert_int_equal(testbed_row_count(bed, &boss_worker, FIGHT, "payout"), 0);
    testbed_close(bed);
}

TEST(a_hit_costs_as_much_among_a_thousand_damagers_as_among_ten)
{
    struct testbed *bed = BED("one.yml", HEALTH_350);
    spawn(bed, "one.yml");
    gather_crowd(bed, 10);
    hit(bed, PLAYER, 1);
    struct outputs among_few = bed->last;
    gather_crowd(bed, CROWD);
    assert_int_equal(hit(bed, PLAYER, 1)->status->damager_count, CROWD);
    assert_int_equal(among_few.rows_read, 5);
    assert_int_equal(bed->last.rows_read, among_few.rows_read);
    assert_in_range(bed->last.arena_bytes, 1, among_few.arena_bytes * 21 / 20);
    testbed_close(bed);
}

TEST(a_table_that_is_still_being_cleared_pays_nobody_and_spares_the_next)
{
    struct testbed *bed = BED("one.yml", HEALTH_350 "uniqueLootList: [material=BONE]");
    spawn(bed, "one.yml");
    gather_crowd(bed, 600);
    assert_applied(end_combat(bed));
    hit(bed, player_id(bed, 600), 1);
    testbed_advance(bed, 1);
    assert_int_equal(bed->last.sent_count, 0);
    hit_to_death(bed);
    assert_int_equal(bed->last.sent_count, 2);
    testbed_close(bed);
}

TEST(the_heaviest_loot_list_that_loads_can_be_paid)
{
    struct testbed *bed = testbed_open();
    const char *file = HEALTH_350 "uniqueLootList:\n";
    for (int i = 0; i < 1200; i++)
        file = lw_text_format(&bed->arena, "%s- material=BONE:chance=0.999\n", file);
    fight_file(bed, "one.yml", file);
    assert_string_equal(errors_of(bed), "");
    spawn(bed, "one.yml");
    gather_crowd(bed, 20);
    hit_to_death(bed);
    testbed_advance(bed, 1);
    assert_int_equal(testbed_row_count(bed, &boss_worker, FIGHT, "damager"), 0);

    fight_file(bed, "one.yml", lw_text_format(&bed->arena, "%s%s", file, strchr(file, '-')));
    assert_contains(errors_of(bed), "the loot of one damager could pass the limit");
    testbed_close(bed);
}

TEST(a_boss_that_drops_no_elite_or_no_random_loot_has_its_own_list_and_no_special_loot)
{
    static const char *const files[] = {
        HEALTH_350 "uniqueLootList: [material=ARROW]\ndropsEliteMobsLoot: false",
        HEALTH_350 "uniqueLootList: [material=ARROW]\ndropsRandomLoot: false",
    };
    for (size_t i = 0; i < LW_COUNT(files); i++) {
        struct testbed *bed = BED("one.yml", files[i], SWORD, SPECIAL("1", "1"));
        assert_contains(spawn(bed, "one.yml")->body->settings_json, "Loot\":false");
        hit_to_death(bed);
        assert_string_equal(loot_of(bed, PLAYER), "1 ARROW");
        testbed_close(bed);
    }
}

#define CLASS_ITEM "itemType: CLASS_LOOT\nmaterial: BOW"
#define CLASS_LIST HEALTH_350 "uniqueLootList: [a.yml, b.yml, 'c.yml:1:vip', material=ARROW]\n"
#define CLASS_BED(boss, settings)                                                                  \
    BED("one.yml", boss, "EliteMobs/customitems/a.yml", CLASS_ITEM, "EliteMobs/customitems/b.yml", \
        CLASS_ITEM, "EliteMobs/customitems/c.yml", CLASS_ITEM, "EliteMobs/ClassLootSettings.yml",  \
        settings)

TEST(class_loot_is_one_permitted_item_for_each_who_dealt_a_tenth_of_max_health)
{
    size_t first_items = 0;
    for (uint64_t seed = 0; seed < 20; seed++) {
        struct testbed *bed = CLASS_BED(CLASS_LIST "bossType: BOSS", "enabled: true");
        testbed_seed(bed, seed);
        spawn(bed, "one.yml");
        hit(bed, OTHER_PLAYER, 34.9);
        hit_to_death(bed);
        assert_string_equal(loot_of(bed, OTHER_PLAYER), "1 ARROW");
        if (lw_text_equal(loot_of(bed, PLAYER), "1 ARROW; 1 a.yml"))
            first_items++;
        else
            assert_string_equal(loot_of(bed, PLAYER), "1 ARROW; 1 b.yml");
        testbed_close(bed);
    }
    assert_in_range(first_items, 3, 17);
}

TEST(the_chance_of_class_loot_goes_by_the_bosses_rank_and_its_switches)
{
    static const char minibosses_only[] = "dropChance: {TRASH: 0, MINIBOSS: 1, BOSS: 0}";
    static const struct {
        const char *boss, *settings;
        bool drops;
    } cases[] = {
        {CLASS_LIST, minibosses_only, false},
        {CLASS_LIST "bossType: MINIBOSS", minibosses_only, true},
        {CLASS_LIST "name: $minibossLevel Imp", minibosses_only, true},
        {CLASS_LIST "bossType: EVENT\nname: $minibossLevel Imp", minibosses_only, false},
        {CLASS_LIST "bossType: BOSS\nclassLootRank: MINIBOSS", minibosses_only, true},
        {CLASS_LIST "name: $bossLevel King\ndropsEliteMobsLoot: false", "a: 1", true},
        {CLASS_LIST "bossType: BOSS\nclassLoot: false", "a: 1", false},
        {CLASS_LIST "bossType: BOSS\nreinforcement: true", "a: 1", false},
        {CLASS_LIST "bossType: BOSS", "enabled: false", false},
        {CLASS_LIST "bossType: BOSS", "enabled: [", false},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        struct testbed *bed = CLASS_BED(cases[i].boss, cases[i].settings);
        spawn(bed, "one.yml");
        hit_to_death(bed);
        assert_int_equal(strstr(loot_of(bed, PLAYER), ".yml") != NULL, cases[i].drops);
        testbed_close(bed);
    }
}

TEST(one_enormous_last_blow_buys_no_share_of_the_loot)
{
    struct testbed *bed = BED("one.yml", HEALTH_350, SWORD, SPECIAL("1", "1"));
    spawn(bed, "one.yml");
    hit(bed, OTHER_PLAYER, 349);
    assert_string_equal(hit(bed, PLAYER, ENORMOUS)->status->top_damagers[0]->player, OTHER_PLAYER);
    assert_string_equal(loot_of(bed, PLAYER), "");
    assert_string_equal(loot_of(bed, OTHER_PLAYER), "1 sword.yml");
    testbed_close(bed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            loot_comes_from_the_phase_that_dies_for_every_damager_however_small_the_share),
        cmocka_unit_test(damage_that_no_player_dealt_kills_but_earns_nothing),
        cmocka_unit_test(every_form_of_loot_entry_is_read),
        cmocka_unit_test(a_bad_loot_entry_is_left_out_with_its_cause_and_the_rest_drop),
        cmocka_unit_test(coins_go_to_the_ledger_in_one_command),
        cmocka_unit_test(an_entry_with_a_permission_drops_only_for_those_who_have_it),
        cmocka_unit_test(an_entry_with_a_difficulty_drops_only_at_that_difficulty),
        cmocka_unit_test(special_loot_is_for_those_who_dealt_a_tenth_of_max_health),
        cmocka_unit_test(a_boss_with_no_extra_health_has_only_the_normal_chance_of_special_loot),
        cmocka_unit_test(death_commands_take_their_placeholders_and_run_for_each_player),
        cmocka_unit_test(a_name_that_is_no_minecraft_name_never_reaches_a_command),
        cmocka_unit_test(a_setting_leaves_player_commands_to_the_host),
        cmocka_unit_test(death_messages_rank_the_top_three),
        cmocka_unit_test(a_running_encounter_keeps_the_phases_and_loot_that_it_began_with),
        cmocka_unit_test(
            a_thousand_damagers_are_each_paid_once_in_bounded_steps_even_across_a_respawn),
        cmocka_unit_test(a_hit_costs_as_much_among_a_thousand_damagers_as_among_ten),
        cmocka_unit_test(a_table_that_is_still_being_cleared_pays_nobody_and_spares_the_next),
        cmocka_unit_test(the_heaviest_loot_list_that_loads_can_be_paid),
        cmocka_unit_test(
            a_boss_that_drops_no_elite_or_no_random_loot_has_its_own_list_and_no_special_loot),
        cmocka_unit_test(class_loot_is_one_permitted_item_for_each_who_dealt_a_tenth_of_max_health),
        cmocka_unit_test(the_chance_of_class_loot_goes_by_the_bosses_rank_and_its_switches),
        cmocka_unit_test(one_enormous_last_blow_buys_no_share_of_the_loot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Importing CrazyCrates. */
#include <stdlib.h>

#include "tests/support/disk.h"
#include "tests/unit/crate_import/bench.h"
#include "workers/crates/import/carry.h"

#define PRIZE(fields) "{Commands: [say hi], " fields "}"
#define GIVING(fields) "Crate: {Prizes: {a: {Chance: 1, " fields "}}}"

static void import(struct bench *bench, const char *crate)
{
    bench_import(bench, LW_FOLDER({"Crates/Vote.yml", crate, 0}));
}

static const char *gives(struct bench *bench)
{
    return bench_json(bench, bench_reward(bench, "vote", "a")->draw->payout);
}

/* The plugin's draw, worked through every set of prizes that can pass. */
static double by_every_outcome(const double *passes, unsigned count, unsigned own)
{
    double wins = 0;
    double any = 0;
    for (unsigned set = 1; set < 1U << count; set++) {
        double chance = 1;
        for (unsigned i = 0; i < count; i++)
            chance *= (set >> i & 1) != 0 ? passes[i] : 1 - passes[i];
        any += chance;
        wins += (set >> own & 1) * chance / __builtin_popcount(set);
    }
    return wins / any;
}

TEST(each_prize_rolls_on_its_own_and_one_that_passes_is_picked_evenly)
{
    struct bench *bench = *state;
    import(
        bench,
        "Crate: {Prizes: {a: " PRIZE("Chance: 40, MaxRange: 100") ", b: " PRIZE(
            "Chance: 40") ", c: " PRIZE("Chance: 3, MaxRange: 1000") ", d: " PRIZE("Chance: 9, "
                                                                                   "MaxRange: "
                                                                                   "10") ", "
                                                                                         "never:"
                                                                                         " " PRIZE(
                                                                                             "Chanc"
                                                                                             "e: "
                                                                                             "0.5") "}}");
    const double passes[] = {0.4, 0.4, 0.003, 0.9};
    const char *ids[] = {"a", "b", "c", "d"};
    for (unsigned i = 0; i < LW_COUNT(ids); i++)
        assert_near(bench_chance(bench, "vote", ids[i]), by_every_outcome(passes, 4, i));
    assert_contains(bench_findings(bench, bench->report.warnings),
                    "never draws the reward 'never'");

    import(bench, "Crate: {Prizes: {a: " PRIZE("Chance: 500") ", b: " PRIZE("Chance: 50") "}}");
    assert_near(bench_chance(bench, "vote", "a"), 0.75);
}

TEST(a_cosmic_crate_takes_the_first_tier_that_passes_and_then_a_prize_in_it)
{
    struct bench *bench = *state;
    import(bench, "Crate:\n  CrateType: Cosmic\n  Tiers: {Low: {Chance: 80}, High: {Chance: 50}}\n"
                  "  Prizes: {a: " PRIZE("Chance: 30, Tiers: [Low]") ", b: " PRIZE(
                      "Chance: 30, Tiers: [Low, High]") "}");
    /* Low has 0.8 and High 0.2 x 0.5, of 0.9. */
    assert_near(bench_chance(bench, "vote", "a"), 4.0 / 9);
    assert_near(bench_chance(bench, "vote", "b"), 5.0 / 9);
    assert_int_equal(bench_crate(bench, "vote")->rewards_per_opening, 4);
}

TEST(newer_files_draw_by_weight_and_have_items_as_maps)
{
    import(
        *state,
        "Crate:\n  Prizes:\n"
        "    a: {Weight: 1.5, Items: {1: {material: bow, amount: 2, enchantments: {power: 3}}}}\n"
        "    b: {Weight: 4.5, DisplayItem: apple, DisplayAmount: 4}\n");
    assert_near(bench_chance(*state, "vote", "a"), 0.25);
    assert_string_equal(gives(*state), "{'goods':[{'item':{'material':'BOW','amount':2,"
                                       "'enchantments':[{'name':'power','level':3}]}}]}");
    assert_int_equal(bench_reward(*state, "vote", "b")->draw->payout->n_goods, 0);
}

TEST(an_item_line_is_carried_with_todays_names)
{
    struct bench *bench = *state;
    import(bench,
           GIVING("DisplayItem: '276', Items: ['Item:276, Amount:2, Name:&bA: sword, Lore:x,y, "
                  "DAMAGE_ALL:2, Wings:1'], Commands: ['eco give %Player% 9']"));
    assert_string_equal(gives(bench), "{'goods':[{'item':{'material':'DIAMOND_SWORD','amount':2,"
                                      "'enchantments':[{'name':'sharpness','level':2}],"
                                      "'name':'&bA: sword','lore':['x','y']}},"
                                      "{'consoleCommand':'eco give {player} 9'}]}");
    assert_contains(bench_findings(bench, bench->report.warnings), "the item option 'Wings'");
}

TEST(old_numbers_and_names_become_todays_materials)
{
    struct lw_arena *arena = &((struct bench *)*state)->arena;
    const char *known[][2] = {
        {"2", "GRASS_BLOCK"},
        {"35:14", "RED_WOOL"},
        {"WOOL:14", "RED_WOOL"},
        {"175", "SUNFLOWER"},
        {"GOLD_SWORD", "GOLDEN_SWORD"},
        {"322:1", "ENCHANTED_GOLDEN_APPLE"},
        {"GOLDEN_APPLE:1", "ENCHANTED_GOLDEN_APPLE"},
        {"SKULL_ITEM:3", "PLAYER_HEAD"},
        {"PLAYER_HEAD:3", "PLAYER_HEAD"},
        {"351:1", "RED_DYE"},
        {"minecraft:melon", "MELON"},
        {"mace", "MACE"},
    };
    for (size_t i = 0; i < LW_COUNT(known); i++)
        assert_string_equal(carry_material(arena, known[i][0]), known[i][1]);
    const char *unknown[] = {"",       "0",   "AIR",       "9999", "373:8201",
                             "383:50", "35:", "nexo:ruby", "a b"};
    for (size_t i = 0; i < LW_COUNT(unknown); i++)
        assert_null(carry_material(arena, unknown[i]));
}

TEST(a_display_item_is_never_given_beside_a_command)
{
    import(*state, GIVING("DisplayItem: '175', Commands: ['cc give physical Vote 2 %player%']"));
    assert_string_equal(gives(*state), "{'keys':[{'crate':'vote','amount':'2'}]}");
}

TEST(lore_that_states_a_chance_is_dropped_and_the_icon_keeps_its_slot)
{
    import(*state, "Crate: {Name: Votes, Slot: 14, Item: '130', Lore: ['%Keys% keys'], "
                   "Prizes: {a: " PRIZE("Chance: 1, Lore: [Nice, 'Chance: 1%']") "}}");
    const struct crate *crate = bench_crate(*state, "vote");
    assert_int_equal(crate->icon.slot, 13);
    assert_string_equal(crate->icon.item->material, "ENDER_CHEST");
    assert_string_equal(crate->icon.item->lore[0], "{keys} keys");
    assert_int_equal(crate->rewards[0].lore.count, 1);
}

TEST(an_item_that_cannot_be_carried_disables_its_crate)
{
    import(*state, GIVING("Items: ['Item:373:8201']"));
    assert_int_equal(bench_crate(*state, "vote")->state, CRATE_DISABLED);
    import(*state, GIVING("Editor-Items: [{type: STONE, meta: {internal: H4sI}}]"));
    assert_int_equal(bench_crate(*state, "vote")->state, CRATE_DISABLED);
}

TEST(a_bad_file_is_named_and_stops_no_other)
{
    struct bench *bench = *state;
    bench_import(
        bench,
        LW_FOLDER({"Crates/My Crate.yml", GIVING("Commands: [a]"), 0},
                  {"Crates/my_crate.yml", GIVING("Commands: [a]"), 0},
                  {"Crates/cut.yml", "Crate: [", 0}, {"Crates/empty.yml", "Crate: {a: 1}", 0},
                  {"Crates/typo.yml", "Crate: {Prizes: {a: " PRIZE("Chance: lots") "}}", 0}));
    assert_int_equal(bench->imported.count, 1);
    assert_int_equal(bench_crate(bench, "my_crate")->state, CRATE_READY);
    assert_int_equal(bench->report.errors.count, 4);
}

TEST(a_real_servers_crates_are_carried_but_for_its_broken_file)
{
    struct bench *bench = *state;
    const char *shared = disk_shared_folder();
    struct lw_folder folder = {
        .root = lw_text_format(&bench->arena, "%s/real-configs/crazycrates", shared)};
    bench_import(bench, &folder);
    assert_int_equal(bench->imported.count, 7);
    assert_int_equal(bench->report.errors.count, 1);
    assert_string_equal(bench->report.errors.items[0].place.file, "Crates/Bronze.yml");
    assert_near(bench_chance(bench, "classic", "3"),
                by_every_outcome((double[]){0.4, 0.35, 0.2}, 3, 2));
}

#define CASINO(random)                                                                   \
    "Crate:\n  CrateType: Casino\n  Tiers: {Low: {Weight: 99}, High: {Weight: 1}}\n"     \
    "  random: " random "\n  Prizes:\n    a: {Commands: [a], Weight: 1, Tiers: [Low]}\n" \
    "    b: {Commands: [b], Weight: 1, Tiers: [High]}\n"

TEST(a_casinos_rows_name_their_tiers_or_take_any_evenly_whatever_the_tiers_weigh)
{
    struct bench *bench = *state;
    import(bench, CASINO("{toggle: false, types: {row-1: Low, row-2: low, row-3: High}}"));
    assert_near(bench_chance(bench, "vote", "b"), 1.0 / 3);
    assert_int_equal(bench_crate(bench, "vote")->rewards_per_opening, 3);
    import(bench, CASINO("{toggle: true}"));
    assert_near(bench_chance(bench, "vote", "b"), 0.5);
    import(bench, CASINO("{types: {row-1: Low, row-2: Middle, row-3: High}}"));
    assert_contains(bench_findings(bench, bench->report.errors), "Row 2 names no tier");
}

TEST(a_cosmic_crate_says_how_many_prizes_its_key_draws)
{
    struct bench *bench = *state;
    import(bench, "Crate: {CrateType: Cosmic, Crate-Type-Settings: {Total-Prize-Amount: 6},"
                  " Prizes: {a: {Weight: 1, Commands: [a]}}}");
    assert_int_equal(bench_crate(bench, "vote")->rewards_per_opening, 6);
}

TEST(the_crates_prize_commands_run_before_each_prizes_own)
{
    import(*state, "Crate: {Prize-Commands: [all], Prizes: {a: {Weight: 1, Commands: [own]}}}");
    assert_string_equal(gives(*state),
                        "{'goods':[{'consoleCommand':'all'},{'consoleCommand':'own'}]}");
}

TEST(an_empty_prize_gives_its_shown_item_only_in_the_versions_that_did)
{
    static const struct {
        const char *fields;
        int version;
        size_t goods;
        enum crate_state state;
    } cases[] = {
        {"DisplayItem: cake, Settings: {Custom-Model-Data: -1}", 0, 1, CRATE_READY},
        {"DisplayItem: '354'", 0, 0, CRATE_READY},
        {"DisplayItem: cake, Weight: 1", 0, 0, CRATE_READY},
        {"DisplayItem: cake", 0, 0, CRATE_DISABLED},
        {"DisplayItem: cake", IMPORT_VERSION(2, 1), 0, CRATE_READY},
        {"DisplayItem: cake", IMPORT_VERSION(3, 7), 1, CRATE_READY},
        {"DisplayItem: cake", IMPORT_VERSION(3, 8), 0, CRATE_READY},
    };
    struct bench *bench = *state;
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        bench->version = cases[i].version;
        const char *file = lw_text_format(&bench->arena, GIVING("%s"), cases[i].fields);
        bench_import(bench, LW_FOLDER({"crates/vote.yml", file, 0}));
        assert_int_equal(bench_reward(bench, "vote", "a")->draw->payout->n_goods, cases[i].goods);
        assert_int_equal(bench_crate(bench, "vote")->state, cases[i].state);
    }
}

TEST(what_bukkit_would_not_read_as_a_command_is_not_paid)
{
    struct bench *bench = *state;
    import(bench, GIVING("Commands: [one, [nested], {say: this}, two]"));
    assert_string_equal(gives(bench),
                        "{'goods':[{'consoleCommand':'one'},{'consoleCommand':'two'}]}");
    assert_contains(bench_findings(bench, bench->report.warnings), "The plugin skips this entry");
    import(bench, GIVING("Commands: lone"));
    assert_string_equal(gives(bench), "{}");
}

TEST(random_amounts_and_the_names_of_prize_and_crate_are_filled_in)
{
    import(*state, GIVING("DisplayName: '<red>Big &lpurse', Commands: "
                          "['pay %player% %random%:5-10', 'say %reward_stripped% of %crate%']"));
    assert_string_equal(gives(*state), "{'goods':[{'consoleCommand':'pay {player} {random:5-10}'},"
                                       "{'consoleCommand':'say Big purse of Vote'}]}");
    import(*state, GIVING("Commands: ['pay %random%:many']"));
    assert_int_equal(bench_crate(*state, "vote")->state, CRATE_DISABLED);
}

TEST(required_keys_are_the_cost_unless_the_plugin_took_only_one)
{
    struct bench *bench = *state;
    const char *crate = "Crate: {RequiredKeys: 3, Prizes: {a: " PRIZE("Weight: 1") "}}";
    import(bench, crate);
    assert_int_equal(bench_crate(bench, "vote")->keys_per_opening, 3);
    bench_import(bench, LW_FOLDER({"config.yml", "crate: {use-required-keys: false}", 0},
                                  {"crates/vote.yml", crate, 0}));
    assert_int_equal(bench_crate(bench, "vote")->keys_per_opening, 1);
}

TEST(max_pulls_become_the_stock_that_is_left)
{
    struct bench *bench = *state;
    const char *crate =
        "Crate:\n  Prizes:\n"
        "    a: {Weight: 1, Commands: [a], Settings: {Max-Pulls: 5, Broadcast: {Toggle: true}}}\n"
        "    b: {Weight: 1, Commands: [b], Settings: {Max-Pulls: 2}}\n"
        "    c: {Weight: 1, Commands: [c], Settings: {Max-Pulls: -1}}\n";
    bench_import(bench, LW_FOLDER({"data.yml", "Prizes: {Vote: {a: {Pulls: 2}, b: {Pulls: 2}}}", 0},
                                  {"crates/Vote.yml", crate, 0}));
    assert_int_equal(bench_crate(bench, "vote")->state, CRATE_READY);
    assert_int_equal(bench_crate(bench, "vote")->reward_count, 2);
    assert_int_equal(bench_reward(bench, "vote", "a")->stock_limit, 3);
    assert_contains(bench_reward(bench, "vote", "a")->draw->announcement, "{player}");
    assert_int_equal(bench_reward(bench, "vote", "c")->stock_limit, 0);
}

TEST(a_blacklisted_player_gets_the_alternative_prize_in_its_place)
{
    struct bench *bench = *state;
    import(bench, GIVING("Commands: [a], BlackListed-Permissions: [rank.vip], "
                         "Alternative-Prize: {Toggle: true, Commands: [b]}"));
    const struct crate_reward *prize = bench_reward(bench, "vote", "a");
    const struct crate_reward *other = bench_reward(bench, "vote", "a-alternative");
    assert_string_equal(prize->gate.blocked_by.items[0], "rank.vip");
    assert_string_equal(other->gate.allowed_by.items[0], "rank.vip");
    assert_near(other->weight, prize->weight);
    assert_string_equal(bench_json(bench, other->draw->payout),
                        "{'goods':[{'consoleCommand':'b'}]}");
}

TEST(a_tier_with_no_prize_does_not_make_the_others_likelier)
{
    import(*state, "Crate: {CrateType: Cosmic, Tiers: {Low: {Weight: 9}, High: {Weight: 1}},"
                   " Prizes: {a: " PRIZE("Weight: 1, Tiers: [High]") "}}");
    assert_near(bench_chance(*state, "vote", "a"), 0.1);
}

TEST(a_file_may_be_named_in_any_script)
{
    bench_import(*state, LW_FOLDER({"crates/[Baú] Épico.yml", GIVING("Commands: [a]"), 0},
                                   {"crates/宝箱.yml",
                                    GIVING("Commands: ['cc give v 宝箱 1 %player%']"), 0}));
    assert_int_equal(bench_crate(*state, "baú__épico")->state, CRATE_READY);
    assert_string_equal(bench_reward(*state, "宝箱", "a")->draw->payout->keys[0]->crate, "宝箱");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BENCH_TEST(each_prize_rolls_on_its_own_and_one_that_passes_is_picked_evenly),
        BENCH_TEST(a_cosmic_crate_takes_the_first_tier_that_passes_and_then_a_prize_in_it),
        BENCH_TEST(newer_files_draw_by_weight_and_have_items_as_maps),
        BENCH_TEST(an_item_line_is_carried_with_todays_names),
        BENCH_TEST(old_numbers_and_names_become_todays_materials),
        BENCH_TEST(a_display_item_is_never_given_beside_a_command),
        BENCH_TEST(lore_that_states_a_chance_is_dropped_and_the_icon_keeps_its_slot),
        BENCH_TEST(an_item_that_cannot_be_carried_disables_its_crate),
        BENCH_TEST(a_bad_file_is_named_and_stops_no_other),
        BENCH_TEST(a_real_servers_crates_are_carried_but_for_its_broken_file),
        BENCH_TEST(a_casinos_rows_name_their_tiers_or_take_any_evenly_whatever_the_tiers_weigh),
        BENCH_TEST(a_cosmic_crate_says_how_many_prizes_its_key_draws),
        BENCH_TEST(the_crates_prize_commands_run_before_each_prizes_own),
        BENCH_TEST(an_empty_prize_gives_its_shown_item_only_in_the_versions_that_did),
        BENCH_TEST(what_bukkit_would_not_read_as_a_command_is_not_paid),
        BENCH_TEST(random_amounts_and_the_names_of_prize_and_crate_are_filled_in),
        BENCH_TEST(required_keys_are_the_cost_unless_the_plugin_took_only_one),
        BENCH_TEST(max_pulls_become_the_stock_that_is_left),
        BENCH_TEST(a_blacklisted_player_gets_the_alternative_prize_in_its_place),
        BENCH_TEST(a_tier_with_no_prize_does_not_make_the_others_likelier),
        BENCH_TEST(a_file_may_be_named_in_any_script),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

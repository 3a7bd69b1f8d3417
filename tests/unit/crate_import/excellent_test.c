/* Importing ExcellentCrates. */
#include <stdlib.h>

#include "tests/support/disk.h"
#include "tests/unit/crate_import/bench.h"
#include "workers/crates/import/snbt.h"

#define RARITIES \
    "Rewards: {Rarities: {rare: {Weight: 25}, common: {Weight: 70}, mythic: {Weight: 5}}}"
#define COMMAND(rarity, weight) \
    "{Type: COMMAND, Commands: [say hi], Rarity: " rarity ", Weight: " weight "}"
#define ITEM(snbt) "{Type: VANILLA, Tag: {Value: '" snbt "', DataVersion: 4325}}"
#define GIVING(items) "Rewards: {List: {a: {Type: ITEM, Weight: 1, ItemsData: {" items "}}}}"

static void import(struct bench *bench, const char *crate)
{
    bench_import(bench, LW_FOLDER({"config.yml", RARITIES, 0}, {"crates/Vote.yml", crate, 0},
                                  {"keys/vote.yml", "Name: A key", 0}));
}

static const char *gives(struct bench *bench)
{
    return bench_json(bench, bench_reward(bench, "vote", "a")->draw->payout);
}

TEST(a_rarity_is_drawn_first_among_those_in_use_and_then_a_reward_within_it)
{
    import(
        *state,
        "Rewards: {List: {a: " COMMAND("common", "30") ", b: " COMMAND(
            "common", "10") ", c: " COMMAND("Rare", "500") ", never: " COMMAND("mythic", "0") "}}");
    assert_near(bench_chance(*state, "vote", "a"), 70.0 / 95 * 0.75);
    assert_near(bench_chance(*state, "vote", "b"), 70.0 / 95 * 0.25);
    assert_near(bench_chance(*state, "vote", "c"), 25.0 / 95);
    assert_int_equal(bench_crate(*state, "vote")->reward_count, 3);
}

TEST(an_unknown_rarity_is_the_heaviest_as_in_the_plugin)
{
    struct bench *bench = *state;
    import(bench, "Rewards: {List: {a: " COMMAND("odd", "1") ", b: " COMMAND("mythic", "1") "}}");
    assert_near(bench_chance(bench, "vote", "a"), 70.0 / 75);
    assert_contains(bench_findings(bench, bench->report.warnings), "no rarity 'odd'");
}

TEST(without_the_rarities_weights_no_chance_is_guessed)
{
    struct bench *bench = *state;
    bench_import(
        bench,
        LW_FOLDER(
            {"two.yml",
             "Rewards: {List: {a: " COMMAND("common", "1") ", b: " COMMAND("rare", "1") "}}", 0},
            {"one.yml",
             "Rewards: {List: {a: " COMMAND("rare", "1") ", b: " COMMAND("rare", "3") "}}", 0}));
    assert_int_equal(bench->imported.count, 1);
    assert_near(bench_chance(bench, "one", "a"), 0.25);
    assert_contains(bench_findings(bench, bench->report.errors),
                    "two.yml:1: The chances depend on");
}

TEST(a_reward_that_gives_nothing_keeps_its_chance_and_is_listed)
{
    struct bench *bench = *state;
    bench_import(
        bench, LW_FOLDER({"vote.yml", "Rewards: {List: {a: {Weight: 1}, b: {Rarity: rare}}}", 0}));
    assert_near(bench_chance(bench, "vote", "a"), 1);
    assert_contains(bench_findings(bench, bench->report.warnings), "'a' lists no items");
}

TEST(items_keep_their_count_their_enchantments_and_all_their_other_data)
{
    struct bench *bench = *state;
    import(bench, GIVING("0: " ITEM("{components:{\"minecraft:custom_data\":{Uses:50,Id:[I;1,-2]},"
                                    "\"minecraft:enchantments\":{\"minecraft:sharpness\":5},"
                                    "\"minecraft:custom_name\":{color:\"gold\",text:\"A, }\"}},"
                                    "count:2,id:\"minecraft:iron_sword\"}")));
    const CrateDraw *draw = bench_reward(bench, "vote", "a")->draw;
    const Item *item = draw->payout->goods[0]->item;
    assert_int_equal(draw->payout->n_goods, 1);
    assert_string_equal(item->material, "IRON_SWORD");
    assert_int_equal(item->amount, 2);
    assert_string_equal(item->enchantments[0]->name, "sharpness");
    assert_int_equal(item->enchantments[0]->level, 5);
    assert_string_equal(item->components,
                        "{\"minecraft:custom_data\":{Uses:50,Id:[I;1,-2]},"
                        "\"minecraft:custom_name\":{color:\"gold\",text:\"A, }\"}}");
    assert_string_equal(draw->prize->name, "&6A, }");
}

TEST(a_data_packs_enchantment_stays_among_the_components)
{
    import(*state,
           GIVING("0: " ITEM("{id:bow,components:{enchantments:{levels:{power:1,\"x:y\":2}}}}")));
    const Item *item = bench_reward(*state, "vote", "a")->draw->payout->goods[0]->item;
    assert_int_equal(item->n_enchantments, 0);
    assert_string_equal(item->components, "{enchantments:{levels:{power:1,\"x:y\":2}}}");
}

TEST(a_preview_is_only_shown_and_every_item_is_given_once)
{
    import(*state,
           "Rewards: {List: {a: {Type: ITEM, Weight: 1, Custom_Preview: true, Commands: [stale], "
           "PreviewData: " ITEM("{id:chest}") ", ItemsData: {0: " ITEM(
               "{id:coal,count:64}") ", 1: " ITEM("{id:coal,count:3}") "}}}}");
    assert_string_equal(bench_reward(*state, "vote", "a")->draw->prize->item->material, "CHEST");
    assert_string_equal(gives(*state), "{'goods':[{'item':{'material':'COAL','amount':64}},"
                                       "{'item':{'material':'COAL','amount':3}}]}");
}

TEST(commands_get_our_token_and_the_plugins_own_for_keys_become_keys)
{
    struct bench *bench = *state;
    import(bench, "Rewards: {List: {a: {Type: COMMAND, Weight: 1, PreviewData: " ITEM(
                      "{id:paper}") ", Commands: ['/eco give %player_name% 5', 'crate key give "
                                    "%player_name% vote 2', "
                                    "'say %vault_rank%']}}}");
    assert_string_equal(gives(bench), "{'goods':[{'consoleCommand':'eco give {player} 5'},"
                                      "{'consoleCommand':'say %vault_rank%'}],"
                                      "'keys':[{'crate':'vote','amount':'2'}]}");
    assert_contains(bench_findings(bench, bench->report.errors), "has %vault_rank%, which nothing");
    assert_int_equal(bench_crate(bench, "vote")->state, CRATE_DISABLED);
}

TEST(cooldowns_player_limits_and_milestones_are_carried)
{
    struct bench *bench = *state;
    import(bench,
           "Opening: {Cooldown: 90}\n"
           "Milestones: {Repeatable: true, List: {0: {Reward_Id: gift, Openings: 5}}}\n"
           "Rewards:\n  List:\n"
           "    a: {Weight: 1, Commands: [a], Win_Limit: {Player: {Enabled: true, Amount: 2},"
           " Global: {Enabled: true}}}\n"
           "    b: {Weight: 1, Commands: [b], Limits: {Enabled: true, PlayerAmount: 3}}\n"
           "    gift: {Weight: 0, Commands: [gift]}\n");
    const struct crate *crate = bench_crate(bench, "vote");
    assert_int_equal(crate->cooldown_ms, 90000);
    assert_int_equal(bench_reward(bench, "vote", "a")->win_limit, 2);
    assert_int_equal(bench_reward(bench, "vote", "b")->win_limit, 3);
    assert_int_equal(crate->milestones[0]->openings, 5);
    assert_string_equal(bench_json(bench, crate->milestones[0]->payout),
                        "{'goods':[{'consoleCommand':'gift'}]}");
    assert_true(crate->milestones_repeat);
    assert_int_equal(crate->state, CRATE_READY);
}

TEST(a_crate_that_lost_an_item_keeps_its_chances_and_is_disabled)
{
    struct bench *bench = *state;
    const struct {
        const char *file;
        const char *cause;
    } cases[] = {
        {GIVING("0: {Type: CUSTOM, Handler: Nexo, ItemId: ruby}"), "another plugin"},
        {GIVING("0: " ITEM("{id:")), "not valid SNBT"},
        {GIVING("0: " ITEM("{id:stone,Count:1b,tag:{a:1}}")), "before Minecraft 1.20.5"},
        {GIVING("0: " ITEM("{id:stone,count:0}")), "its count"},
        {GIVING("0: k0000g0h1ms"), "ExcellentCrates 5"},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        import(bench, cases[i].file);
        assert_contains(bench_findings(bench, bench->report.errors), cases[i].cause);
        assert_int_equal(bench_crate(bench, "vote")->state, CRATE_DISABLED);
        assert_near(bench_chance(bench, "vote", "a"), 1);
    }
}

TEST(no_cut_or_deep_snbt_is_read_and_older_json_text_is)
{
    struct lw_arena *arena = &((struct bench *)*state)->arena;
    const char *whole =
        "{a:[B;1b],'b':\"x\\\"\\\\\",c:[{d:1.5f},],n:'{\"bold\":true,\"text\":\"Hi\"}'}";
    for (size_t size = 0; size < strlen(whole); size++)
        assert_null(snbt_parse(arena, lw_arena_copy(arena, whole, size)));
    assert_string_equal(snbt_get(snbt_parse(arena, whole), "b")->text, "x\"\\");
    assert_string_equal(snbt_chat_text(arena, snbt_get(snbt_parse(arena, whole), "n")), "&r&lHi");
    assert_null(snbt_parse(arena, memset(lw_arena_alloc(arena, 100001, 1), '[', 100000)));
}

TEST(a_real_servers_crates_are_all_carried)
{
    struct bench *bench = *state;
    const char *shared = disk_shared_folder();
    struct lw_folder folder = {
        .root = lw_text_format(&bench->arena, "%s/real-configs/excellentcrates", shared)};
    bench_import(bench, &folder);
    assert_int_equal(bench->report.errors.count, 0);
    assert_int_equal(bench->imported.count, 5);
    size_t paying = 0;
    for (size_t i = 0; i < bench->imported.count; i++) {
        const struct crate *crate = bench_crate(bench, bench->imported.items[i].id);
        for (size_t j = 0; j < crate->reward_count; j++)
            paying += crate->rewards[j].draw->payout->n_goods == 1;
    }
    assert_int_equal(paying, 106);
    assert_near(bench_chance(bench, "common", "diamond"), 1.0 / 26);
}

TEST(version_4_has_its_rarities_limits_icon_and_console_commands_carried)
{
    struct bench *bench = *state;
    const char *crate =
        "Item: {Material: ENDER_CHEST}\nRewards:\n  List:\n"
        "    a: {Chance: 5, Rarity: rare, Win_Limits: {Amount: 2}, Commands: ['[CONSOLE] say a']}\n"
        "    b: {Chance: 5, Rarity: common, Win_Limits: {Amount: -1}, Commands: [say b]}\n";
    bench_import(bench, LW_FOLDER({"config.yml", "Crate: {}", 0},
                                  {"rarity.yml", "{common: {Chance: 60}, rare: {Chance: 20}}", 0},
                                  {"crates/vote.yml", crate, 0}));
    assert_near(bench_chance(bench, "vote", "a"), 0.25);
    assert_int_equal(bench_reward(bench, "vote", "a")->win_limit, 2);
    assert_int_equal(bench_reward(bench, "vote", "b")->win_limit, 0);
    assert_string_equal(gives(bench), "{'goods':[{'consoleCommand':'say a'}]}");
    assert_string_equal(bench_crate(bench, "vote")->icon.item->material, "ENDER_CHEST");
}

TEST(a_command_for_a_key_gives_keys_of_the_crate_that_it_opens_or_is_warned_of)
{
    struct bench *bench = *state;
    import(bench, "Key: {Ids: [vote_key]}\nRewards: {List: {a: {Weight: 1, Commands: ["
                  "'crates key give %player_name% vote_key -s', "
                  "'crates key give %player_name% gold_key 1']}}}");
    assert_string_equal(gives(bench),
                        "{'goods':[{'consoleCommand':'crates key give {player} gold_key 1'}],"
                        "'keys':[{'crate':'vote','amount':'1'}]}");
    assert_contains(bench_findings(bench, bench->report.warnings), "may need the old plugin");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BENCH_TEST(a_rarity_is_drawn_first_among_those_in_use_and_then_a_reward_within_it),
        BENCH_TEST(an_unknown_rarity_is_the_heaviest_as_in_the_plugin),
        BENCH_TEST(without_the_rarities_weights_no_chance_is_guessed),
        BENCH_TEST(a_reward_that_gives_nothing_keeps_its_chance_and_is_listed),
        BENCH_TEST(items_keep_their_count_their_enchantments_and_all_their_other_data),
        BENCH_TEST(a_data_packs_enchantment_stays_among_the_components),
        BENCH_TEST(a_preview_is_only_shown_and_every_item_is_given_once),
        BENCH_TEST(commands_get_our_token_and_the_plugins_own_for_keys_become_keys),
        BENCH_TEST(cooldowns_player_limits_and_milestones_are_carried),
        BENCH_TEST(a_crate_that_lost_an_item_keeps_its_chances_and_is_disabled),
        BENCH_TEST(no_cut_or_deep_snbt_is_read_and_older_json_text_is),
        BENCH_TEST(a_real_servers_crates_are_all_carried),
        BENCH_TEST(version_4_has_its_rarities_limits_icon_and_console_commands_carried),
        BENCH_TEST(a_command_for_a_key_gives_keys_of_the_crate_that_it_opens_or_is_warned_of),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

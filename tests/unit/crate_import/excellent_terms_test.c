/* The costs and limits of ExcellentCrates, in each version's spelling. */
#include "tests/unit/crate_import/bench.h"

#define REWARD(fields) "Rewards: {List: {a: {Weight: 1, Commands: [hi], " fields "}}}\n"
#define KEY(amount) "{Type: key, Key: k, Amount: " amount "}"
#define MONEY "{Type: currency, Currency: vault, Amount: 49.5}"

static const struct crate *import(struct bench *bench, const char *crate, const char *animation)
{
    bench_import(bench, LW_FOLDER({"crates/vote.yml", crate, 0},
                                  {"openings/inventory/show.yml", animation, 0}));
    return bench_crate(bench, "vote");
}

static const char *gives(struct bench *bench)
{
    return bench_json(bench, bench_reward(bench, "vote", "a")->draw->payout);
}

TEST(a_players_limit_and_cooldown_on_a_reward_are_carried)
{
    static const struct {
        const char *file;
        uint32_t win_limit;
        int64_t cooldown_seconds;
    } cases[] = {
        {REWARD("Win_Limits: {Amount: -1, Cooldown: -1}"), 1, 0},
        {REWARD("Win_Limits: {Amount: 3, Cooldown: 60}"), 3, 60},
        {REWARD("Win_Limits: {Amount: -1, Cooldown: 0}"), 0, 0},
        {REWARD("Win_Limit: {Player: {Enabled: true, Amount: -1, Cooldown: -2}}"), 0, 86400},
        {REWARD("Win_Limit: {Player: {Enabled: false, Amount: 1}}"), 0, 0},
        {REWARD("Limits: {Enabled: true, CooldownType: CUSTOM, PlayerCooldown: 30}"), 0, 30},
        {REWARD("Limits: {Enabled: true, CooldownType: DAILY, PlayerCooldown: 1}"), 0, 86400},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        const struct crate *crate = import(*state, cases[i].file, "");
        assert_int_equal(crate->state, CRATE_READY);
        assert_int_equal(crate->rewards[0].win_limit, cases[i].win_limit);
        assert_int_equal(crate->rewards[0].cooldown_ms, 1000 * cases[i].cooldown_seconds);
    }
}

TEST(a_spent_reward_does_not_make_a_rarer_rarity_likelier)
{
    bench_import(
        *state,
        LW_FOLDER({"config.yml", "Rewards: {Rarities: {c: {Weight: 9}, r: {Weight: 1}}}", 0},
                  {"crates/vote.yml",
                   "Rewards: {List: {a: {Weight: 1, Rarity: c, Win_Limits: {Amount: 1}},"
                   " b: {Weight: 1, Rarity: r}}}",
                   0}));
    assert_true(bench_crate(*state, "vote")->keeps_rarity_odds);
}

TEST(the_cost_in_keys_and_the_limit_on_openings_are_carried)
{
    const struct crate *crate =
        import(*state,
               REWARD("") "CostOptions: {a: {Entries: {0: " KEY(
                   "3") "}}, b: {Entries: {0: " MONEY "}}}\n"
                        "OpeningCooldown: {Enabled: true, Value: -1}\nOpeningLimits: {Amount: 2}",
               "");
    assert_int_equal(crate->state, CRATE_READY);
    assert_int_equal(crate->keys_per_opening, 3);
    assert_int_equal(crate->opening_limit, 2);
    assert_int_equal(import(*state, REWARD("") "Opening: {Cooldown: -1}", "")->opening_limit, 1);
}

TEST(a_price_in_money_becomes_a_cost_in_coins)
{
    static const struct {
        const char *file;
        uint32_t keys;
        int64_t coins;
    } cases[] = {
        {REWARD("") "Opening: {Cost: {vault: 250.0, xp: 0}}", 1, 250},
        {REWARD("") "Opening: {Cost: {MONEY: 9}}\nKey: {Required: false}", 0, 9},
        {REWARD("") "Key: {Required: false}", 1, 0},
        {REWARD("") "CostOptions: {a: {Entries: {0: " KEY("2") ", 1: " MONEY "}}}", 2, 50},
        {REWARD("") "CostOptions: {a: {Entries: {0: " MONEY "}}}", 0, 50},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        const struct crate *crate = import(*state, cases[i].file, "");
        assert_int_equal(crate->state, CRATE_READY);
        assert_int_equal(crate->keys_per_opening, cases[i].keys);
        assert_int_equal(crate->cost_coins, cases[i].coins);
    }
}

TEST(limits_for_the_whole_server_become_network_wide_stock)
{
    static const struct {
        const char *file;
        int64_t limit, cooldown_seconds;
    } cases[] = {
        {REWARD("Limits: {Enabled: true, GlobalAmount: 5}"), 5, 0},
        {REWARD("Limits: {Enabled: false, GlobalAmount: 5}"), 0, 0},
        {REWARD("Limits: {Enabled: true, CooldownType: DAILY, GlobalCooldown: 1}"), 0, 86400},
        {REWARD("Win_Limit: {Global: {Enabled: true, Amount: 2, Cooldown: 9}}"), 2, 9},
        {REWARD("Win_Limit: {Global: {Enabled: true, Cooldown: -1}}"), 1, 0},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        const struct crate *crate = import(*state, cases[i].file, "");
        assert_int_equal(crate->state, CRATE_READY);
        assert_int_equal(crate->rewards[0].stock_limit, cases[i].limit);
        assert_int_equal(crate->rewards[0].stock_cooldown_ms, 1000 * cases[i].cooldown_seconds);
    }
}

TEST(permissions_and_broadcasts_are_carried)
{
    const struct crate *crate =
        import(*state,
               REWARD("Required_Permissions: [vip, ''], Ignored_For_Permissions: [mvp], Broadcast: "
                      "true") "Permission_Required: true",
               "");
    assert_int_equal(crate->state, CRATE_READY);
    assert_string_equal(crate->gate.allowed_by.items[0], "excellentcrates.crate.vote");
    assert_int_equal(crate->rewards[0].gate.allowed_by.count, 1);
    assert_string_equal(crate->rewards[0].gate.blocked_by.items[0], "mvp");
    assert_contains(crate->rewards[0].draw->announcement, "{player}");
}

TEST(a_cost_or_a_limit_that_has_no_counterpart_switches_the_crate_off_and_is_named)
{
    static const char *const cases[][3] = {
        {REWARD("") "Opening: {Cost: {xp: 250.0}}", "", "the price of an opening, 250.0 xp"},
        {REWARD("") "CostOptions: {a: {Entries: {0: " KEY("1") ", 1: " KEY("1") "}}}", "",
         "a price"},
        {REWARD("") "Animation_Config: show", "Selection: {Amount: 1}", "choice of reward"},
        {REWARD("") "Animation_Config: show", "Spinners: {a: {Rarities: [rare]}}", "some rarities"},
    };
    struct bench *bench = *state;
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        assert_int_equal(import(bench, cases[i][0], cases[i][1])->state, CRATE_DISABLED);
        assert_contains(bench_findings(bench, bench->report.errors), cases[i][2]);
    }
}

TEST(a_key_wins_as_many_rewards_as_its_animation_gives)
{
    static const struct {
        const char *animation;
        uint32_t rewards;
    } cases[] = {
        {"Settings: {WinSlots: '10,13,16'}", 3},
        {"Settings: {WinSlots: '1,2,3,4', Mode: SELECTION, Selection: {Amount: 2}}", 2},
        {"Rewards: {a: {Win_Slots: '1,2'}, b: {Win_Slots: '3', Start_Chance: 50}}", 2},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        const char *crate = REWARD("") "Animation: {Enabled: true, Id: show}";
        assert_int_equal(import(*state, crate, cases[i].animation)->rewards_per_opening,
                         cases[i].rewards);
    }
}

TEST(a_command_is_run_by_whoever_ran_it)
{
    struct bench *bench = *state;
    const char *old = "Rewards: {List: {a: {Chance: 1, Commands: [kit, '[CONSOLE] pay']}}}";
    import(bench, old, "");
    assert_string_equal(gives(bench),
                        "{'goods':[{'playerCommand':'kit'},{'consoleCommand':'pay'}]}");
    assert_contains(bench_findings(bench, bench->report.warnings), "runs as the player");
    import(bench, "Rewards: {List: {a: {Weight: 1, Commands: ['player:kit', pay]}}}", "");
    assert_string_equal(gives(bench),
                        "{'goods':[{'playerCommand':'kit'},{'consoleCommand':'pay'}]}");
    bench->version = IMPORT_VERSION(4, 3);
    import(bench, old, "");
    assert_string_equal(gives(bench),
                        "{'goods':[{'consoleCommand':'kit'},{'consoleCommand':'pay'}]}");
}

TEST(a_command_after_each_opening_follows_every_reward_and_no_milestone)
{
    struct bench *bench = *state;
    const struct crate *crate =
        import(bench,
               REWARD("") "Post-Open: {Commands: [after]}\n"
                          "Milestones: {List: {0: {Reward_Id: a, Openings: 2}}}",
               "");
    assert_string_equal(gives(bench),
                        "{'goods':[{'consoleCommand':'hi'},{'consoleCommand':'after'}]}");
    assert_int_equal(crate->milestones[0]->payout->n_goods, 1);
}

TEST(a_command_for_a_key_of_a_cost_option_gives_keys_of_that_crate)
{
    import(*state,
           "CostOptions: {a: {Entries: {0: " KEY("1") "}}, b: {Entries: {0: " KEY(
               "1") "}}}\n"
                    "Rewards: {List: {a: {Weight: 1, Commands: ['crates key give %player_name% K "
                    "4']}}}",
           "");
    assert_string_equal(gives(*state), "{'keys':[{'crate':'vote','amount':'4'}]}");
}

#define VERSION_7(more)                                                                       \
    LW_FOLDER(                                                                                \
        {"objects/crates/vote.yml",                                                           \
         "display: {name: Vote}\nkey_requirements: {enabled: true, keys: {k: {amount: 2}}}\n" \
         "cooldowns: {individual: {enabled: true, mode: CUSTOM, value: 90}}\n"                \
         "rewards:\n  required_rewards: 3\n"                                                  \
         "  reward_list: {x: {reward_id: a}, y: {reward_id: b, weight: 1}}\n" more,           \
         0},                                                                                  \
        {"objects/rewards/vote/a.yml",                                                        \
         "base: {weight: 3}\nlimit: {enabled: true, individual: {Enabled: true, Amount: 5},"  \
         " global: {Enabled: true, Amount: 8}}\n"                                             \
         "items: {item_list: {x: {Provider: bukkit, Data: {Value: '{id:cake}'}}}}\n"          \
         "commands: {bundles: {x: {commands: ['say %player_name%']}}}",                       \
         0},                                                                                  \
        {"objects/rewards/b.yml", "commands: {bundles: {x: {commands: [b]}}}", 0})

TEST(version_7_has_its_rewards_in_files_of_their_own)
{
    struct bench *bench = *state;
    bench_import(bench, VERSION_7(""));
    const struct crate *crate = bench_crate(bench, "vote");
    assert_int_equal(crate->state, CRATE_READY);
    assert_int_equal(crate->keys_per_opening, 2);
    assert_int_equal(crate->rewards_per_opening, 3);
    assert_int_equal(crate->cooldown_ms, 90000);
    assert_int_equal(crate->rewards[0].win_limit, 5);
    assert_int_equal(crate->rewards[0].stock_limit, 8);
    assert_near(bench_chance(bench, "vote", "a"), 0.75);
    assert_string_equal(gives(bench), "{'goods':[{'item':{'material':'CAKE','amount':1}},"
                                      "{'consoleCommand':'say {player}'}],'serialGoods':[0]}");

    bench_import(bench, VERSION_7("price: {amount: 5}"));
    assert_int_equal(bench_crate(bench, "vote")->state, CRATE_DISABLED);
    assert_contains(bench_findings(bench, bench->report.errors), "the section 'price'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BENCH_TEST(a_players_limit_and_cooldown_on_a_reward_are_carried),
        BENCH_TEST(a_spent_reward_does_not_make_a_rarer_rarity_likelier),
        BENCH_TEST(the_cost_in_keys_and_the_limit_on_openings_are_carried),
        BENCH_TEST(a_price_in_money_becomes_a_cost_in_coins),
        BENCH_TEST(limits_for_the_whole_server_become_network_wide_stock),
        BENCH_TEST(permissions_and_broadcasts_are_carried),
        BENCH_TEST(a_cost_or_a_limit_that_has_no_counterpart_switches_the_crate_off_and_is_named),
        BENCH_TEST(a_key_wins_as_many_rewards_as_its_animation_gives),
        BENCH_TEST(a_command_is_run_by_whoever_ran_it),
        BENCH_TEST(a_command_after_each_opening_follows_every_reward_and_no_milestone),
        BENCH_TEST(a_command_for_a_key_of_a_cost_option_gives_keys_of_that_crate),
        BENCH_TEST(version_7_has_its_rewards_in_files_of_their_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

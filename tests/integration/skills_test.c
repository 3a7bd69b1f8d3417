/* The skills worker across servers, its verbs, and `player show`, on the real stack. */
#include "game/goods.h"
#include "proto/mailbox.h"
#include "proto/skills.h"
#include "tests/integration/harness/harness.h"

static struct cluster *cluster;
static struct child *worker, *crates, *fragments;

static int open_cluster(void **state __attribute__((unused)))
{
    cluster = cluster_open("skills");
    cluster_file(cluster, "skills.yml",
                 "Skills: {WarCry: {CooldownSeconds: 3600}, BattleFury: {CooldownSeconds: 3600}}");
    worker = cluster_spawn(cluster, "skills");
    crates = cluster_spawn(cluster, "crates");
    fragments = cluster_spawn(cluster, "fragments");
    START(cluster, "mailbox");
    child_await_ready(crates);
    child_await_ready(fragments);
    child_await_ready(worker);
    return 0;
}

#define LOOTWORKS(status, ...) run_expect(RUN(cluster, "lootworks", __VA_ARGS__), (status))

static struct ticket buy(const char *player, const char *server, const char *skill, int64_t points)
{
    UpgradeSkill *upgrade = LW_NEW(&cluster->arena, UpgradeSkill);
    upgrade->skill = LW_BORROW(skill);
    upgrade->level = 1;
    Stake *stake = LW_NEW(&cluster->arena, Stake);
    stake->xp_points = points;
    return POST(cluster, upgrade, .subject = player, .server = server, .stake = stake);
}

static int64_t xp_owed(const char *player)
{
    const MailboxPage *page =
        REPLY(CALL(cluster, LW_NEW(&cluster->arena, ListMailbox), .subject = player), MailboxPage);
    int64_t points = 0;
    for (size_t i = 0; i < page->n_deliveries; i++)
        points += page->deliveries[i]->goods[0]->xp_points;
    return points;
}

TEST(a_server_that_still_shows_the_old_level_can_neither_undo_it_nor_sell_it_again)
{
    LOOTWORKS(0, "skills", "select", "Warrior", PLAYER);
    AWAIT_NOTICE(cluster, "skills", "*", SkillLoadout);
    struct ticket on_a = buy(PLAYER, "a", "BrutalStrength", 45);
    struct ticket on_b = buy(PLAYER, "b", "BrutalStrength", 45);
    assert_applied(cluster_answer(cluster, on_a));
    struct answer stale = cluster_answer(cluster, on_b);
    assert_refused(stale, "STALE_LEVEL");
    assert_int_equal(REPLY(stale, SkillStanding)->level, 1);
    EVENTUALLY(xp_owed(PLAYER) == 45);

    struct answer notice = AWAIT_NOTICE(cluster, "skills", "*", SkillLoadout);
    assert_int_equal(REPLY(notice, SkillLoadout)->effects[0]->level, 1);
}

TEST(cooldowns_hold_across_servers_a_restart_and_a_redis_wipe)
{
    LOOTWORKS(0, "skills", "select", "Warrior", OTHER_PLAYER);
    assert_applied(cluster_answer(cluster, buy(OTHER_PLAYER, "a", "WarCry", 100)));
    assert_applied(cluster_answer(cluster, buy(OTHER_PLAYER, "a", "BattleFury", 70)));
    ActivateSkill *cry = LW_NEW(&cluster->arena, ActivateSkill);
    SkillTriggered *kill = LW_NEW(&cluster->arena, SkillTriggered);
    cry->skill = "warcry";
    kill->skill = "BattleFury";
    assert_applied(CALL(cluster, cry, .subject = OTHER_PLAYER));
    assert_applied(CALL(cluster, kill, .subject = OTHER_PLAYER));

    child_stop(worker);
    REDIS(cluster, "FLUSHALL");
    child_restart(worker);
    assert_refused(CALL(cluster, cry, .subject = OTHER_PLAYER, .server = "b"), "ON_COOLDOWN");
    assert_refused(CALL(cluster, kill, .subject = OTHER_PLAYER, .server = "b"), "ON_COOLDOWN");
    assert_contains(LOOTWORKS(0, "skills", "show", OTHER_PLAYER), "ready in ");

    LOOTWORKS(0, "skills", "clear-cooldowns", OTHER_PLAYER, "--skill", "warcry");
    assert_applied(CALL(cluster, cry, .subject = OTHER_PLAYER, .server = "b"));
}

TEST(player_show_names_a_worker_that_it_cannot_ask_and_still_shows_the_rest)
{
    struct run show = RUN(cluster, "lootworks", "player", "show", PLAYER);
    assert_contains(run_expect(show, 1), "Deliveries owed: 1");
    assert_contains(show.err, "enchant");
}

TEST(player_show_gathers_what_every_worker_holds)
{
    cluster_start(cluster, "enchant");
    const char *player = cluster_player(cluster, 3);
    LOOTWORKS(0, "coins", "give", "1234", player);
    LOOTWORKS(0, "fragments", "give", "7.5", player);
    LOOTWORKS(0, "crate", "give", "vote", "9", player);
    assert_contains(LOOTWORKS(0, "skills", "set", "veinminer", "4", player),
                    "once the Miner group");
    assert_contains(LOOTWORKS(1, "skills", "deselect", "Minre", player, "--json"), "'Miner'?");
    assert_refused(cluster_answer(cluster, buy(player, "a", "Heal", 55)), "GROUP_INACTIVE");
    EVENTUALLY(xp_owed(player) == 55);

    const char *text = LOOTWORKS(0, "player", "show", player);
    static const char *const parts[] = {"Coins: 1,234", "Fragments: 7.5", "vote",
                                        "4/11",         "VeinMiner",      "Deliveries owed: 1",
                                        "Open cases: 0"};
    for (size_t i = 0; i < LW_COUNT(parts); i++)
        assert_contains(text, parts[i]);

    json_int_t coins = 0;
    json_int_t thousandths = 0;
    json_t *parts_json[4];
    assert_int_equal(
        json_unpack(cluster_json(cluster, LOOTWORKS(0, "player", "show", player, "--json")),
                    "{sI s{sI} so so so so}", "coins", &coins, "fragments", "thousandths",
                    &thousandths, "crates", &parts_json[0], "skills", &parts_json[1], "mailbox",
                    &parts_json[2], "balances", &parts_json[3]),
        0);
    assert_int_equal(coins, 1234);
    assert_int_equal(thousandths, 7500);
    assert_int_equal(json_array_size(json_object_get(parts_json[1], "skills")), 35);
    /* Coins, fragments and keys. The skill's level is a balance too, but no currency. */
    json_int_t total = 0;
    for (size_t i = 0; i < json_array_size(parts_json[3]); i++)
        total += json_integer_value(json_object_get(json_array_get(parts_json[3], i), "amount"));
    assert_int_equal(total, 1234 + 7500 + 9);
}

TEST(player_show_names_each_worker_that_is_down_and_shows_those_that_it_asks_after_them)
{
    child_kill(crates);
    child_kill(fragments);
    struct run show = RUN(cluster, "lootworks", "player", "show", PLAYER, "--timeout", "5");
    assert_contains(run_expect(show, 1), "Deliveries owed: 1");
    assert_contains(show.err, "No answer from the crates worker");
    assert_contains(show.err, "No answer from the fragments worker");
}

/* A test of its own, since cmocka does not count a failure in a group's teardown. */
TEST(the_audit_log_of_all_the_above_is_clean)
{
    assert_true(cluster_verify(cluster) > 0);
    cluster_close(cluster);
}

TEST(a_player_with_very_many_deliveries_is_shown_on_one_screen_and_whole_in_json)
{
    enum {
        DELIVERIES = 2500
    };
    cluster = cluster_open("player-show-many");
    START(cluster, "mailbox", "enchant", "fragments", "crates", "skills");
    Deposit *deposit = LW_NEW(&cluster->arena, Deposit);
    LW_APPEND(&cluster->arena, deposit->goods, deposit->n_goods, lw_good_xp(&cluster->arena, 1));
    for (int i = 1; i < DELIVERIES; i++)
        POST(cluster, deposit);
    assert_applied(CALL(cluster, deposit));

    const char *text = run_expect(RUN(cluster, "lootworks", "player", "show", PLAYER), 0);
    assert_contains(text, "Deliveries owed: more than 1000\n");
    assert_true(strlen(text) < 5000);
    json_t *all = cluster_json(
        cluster, run_expect(RUN(cluster, "lootworks", "player", "show", PLAYER, "--json"), 0));
    json_t *deliveries = json_object_get(json_object_get(all, "mailbox"), "deliveries");
    assert_int_equal(json_array_size(deliveries), DELIVERIES);
    cluster_close(cluster);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            a_server_that_still_shows_the_old_level_can_neither_undo_it_nor_sell_it_again),
        cmocka_unit_test(cooldowns_hold_across_servers_a_restart_and_a_redis_wipe),
        cmocka_unit_test(player_show_names_a_worker_that_it_cannot_ask_and_still_shows_the_rest),
        cmocka_unit_test(player_show_gathers_what_every_worker_holds),
        cmocka_unit_test(
            player_show_names_each_worker_that_is_down_and_shows_those_that_it_asks_after_them),
        cmocka_unit_test(the_audit_log_of_all_the_above_is_clean),
        cmocka_unit_test(
            a_player_with_very_many_deliveries_is_shown_on_one_screen_and_whole_in_json),
    };
    return cmocka_run_group_tests(tests, open_cluster, NULL);
}

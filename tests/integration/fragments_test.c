/* The fragments worker and its verbs on the real stack. */
#include "proto/fragments.h"
#include "proto/mailbox.h"
#include "tests/integration/harness/harness.h"

enum {
    PLAYERS = 40
};

static struct cluster *cluster;

static int open_cluster(void **state __attribute__((unused)))
{
    cluster = cluster_open("fragments");
    cluster_file(cluster, "yRankup/fragments.yml",
                 "blocks: {ore: {material: IRON_ORE, chance: 100, amount: 10}}");
    START(cluster, "fragments", "mailbox");
    return 0;
}

static int64_t balance_of(const char *player)
{
    return REPLY(CALL(cluster, LW_NEW(&cluster->arena, GetFragments), .subject = player),
                 FragmentsBalance)
        ->thousandths;
}

static struct ticket post_set(const char *player, int64_t thousandths)
{
    SetFragments *set = LW_NEW(&cluster->arena, SetFragments);
    set->thousandths = thousandths;
    return POST(cluster, set, .subject = player);
}

static int64_t mine_ore(const char *player, const char *server, bool placed)
{
    BlockBroken *ore = LW_NEW(&cluster->arena, BlockBroken);
    ore->material = "IRON_ORE";
    ore->placed_by_player = placed;
    return REPLY(CALL(cluster, ore, .subject = player, .server = server), FragmentsEarned)
        ->thousandths;
}

TEST(set_0_then_set_98668_from_one_server_leaves_98668)
{
    for (int i = 0; i < 50; i++) {
        post_set(PLAYER, 0);
        post_set(PLAYER, 98668000);
    }
    assert_int_equal(balance_of(PLAYER), 98668000);
}

TEST(an_ore_that_is_placed_and_broken_again_on_any_server_pays_nothing)
{
    const char *player = cluster_player(cluster, 3);
    assert_int_equal(mine_ore(player, "a", false), 10000);
    assert_int_equal(mine_ore(player, "a", true) + mine_ore(player, "b", true), 0);
    assert_int_equal(balance_of(player), 10000);
}

TEST(two_servers_cannot_both_spend_one_balance)
{
    const char *player = cluster_player(cluster, 4);
    post_set(player, 1000);
    SpendFragments *spend = LW_NEW(&cluster->arena, SpendFragments);
    SendFragments *send = LW_NEW(&cluster->arena, SendFragments);
    spend->thousandths = send->thousandths = 1000;
    send->to = OTHER_PLAYER;
    struct ticket first = POST(cluster, send, .subject = player, .server = "a");
    struct ticket second = POST(cluster, spend, .subject = player, .server = "b");
    assert_applied(cluster_answer(cluster, first));
    assert_refused(cluster_answer(cluster, second), "NOT_ENOUGH");
    EVENTUALLY(balance_of(OTHER_PLAYER) == 1000);
}

static bool top_is_whole(void)
{
    GetFragmentsTop *get = LW_NEW(&cluster->arena, GetFragmentsTop);
    get->limit = PLAYERS;
    const FragmentsTop *top = REPLY(CALL(cluster, get, .subject = "any"), FragmentsTop);
    for (size_t i = 0; i < top->n_entries; i++)
        if (!lw_text_equal(top->entries[i]->player, cluster_player(cluster, 100 + i)))
            return false;
    return !top->partial && top->n_entries == PLAYERS;
}

TEST(the_leaderboard_spans_all_partitions_and_survives_a_redis_wipe)
{
    for (size_t i = 0; i < PLAYERS; i++)
        post_set(cluster_player(cluster, 100 + i), 1000000000000 - (int64_t)i);
    EVENTUALLY(top_is_whole());
    REDIS(cluster, "FLUSHALL");
    EVENTUALLY(top_is_whole());
}

#define FRAGMENTS(status, ...) \
    run_expect(RUN(cluster, "lootworks", "fragments", __VA_ARGS__), (status))

TEST(top_shows_players_by_name)
{
    ClaimPlayer *join = LW_NEW(&cluster->arena, ClaimPlayer);
    join->name = "Digger";
    assert_applied(CALL(cluster, join, .subject = cluster_player(cluster, 101)));
    assert_contains(FRAGMENTS(0, "top", "2"), "999999999.999  Digger");
    assert_contains(FRAGMENTS(0, "top", "2", "--json"), "\"name\":\"Digger\"");
}

TEST(each_admin_command_has_a_verb)
{
    const char *player = cluster_player(cluster, 5);
    const char *receiver = cluster_player(cluster, 6);
    assert_contains(FRAGMENTS(0, "set", "100", player), "has 100 fragments");
    for (int i = 0; i < 2; i++)
        assert_contains(FRAGMENTS(0, "give", "0.5", player, "--request-id", "order"), "has 100.5 ");
    assert_contains(FRAGMENTS(0, "send", "20", player, receiver), "has 80.5 ");
    assert_contains(FRAGMENTS(1, "spend", "81", player, "--json"), "NOT_ENOUGH");
    assert_contains(FRAGMENTS(0, "take", "81", player), "has 0 ");
    EVENTUALLY(balance_of(receiver) == 20000);
    assert_contains(FRAGMENTS(0, "show", receiver), "has 20 ");
}

TEST(a_reload_changes_what_a_block_pays)
{
    cluster_file(cluster, "yRankup/fragments.yml",
                 "blocks: {ore: {material: IRON_ORE, chance: 100, amount: 25}}");
    run_expect(RUN(cluster, "lootworks", "reload", "fragments"), 0);
    EVENTUALLY(mine_ore(PLAYER, "a", false) == 25000);
}

/* A test of its own, since cmocka does not count a failure in a group's teardown. */
TEST(the_audit_log_of_all_the_above_is_clean)
{
    assert_true(cluster_verify(cluster) > 0);
    cluster_close(cluster);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(set_0_then_set_98668_from_one_server_leaves_98668),
        cmocka_unit_test(an_ore_that_is_placed_and_broken_again_on_any_server_pays_nothing),
        cmocka_unit_test(two_servers_cannot_both_spend_one_balance),
        cmocka_unit_test(the_leaderboard_spans_all_partitions_and_survives_a_redis_wipe),
        cmocka_unit_test(top_shows_players_by_name),
        cmocka_unit_test(each_admin_command_has_a_verb),
        cmocka_unit_test(a_reload_changes_what_a_block_pays),
        cmocka_unit_test(the_audit_log_of_all_the_above_is_clean),
    };
    return cmocka_run_group_tests(tests, open_cluster, NULL);
}

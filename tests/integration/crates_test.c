/* Crates across servers, and the `crate` verbs, on the real stack. */
#include "proto/mailbox.h"
#include "tests/integration/load.h"

static struct cluster *cluster;
static struct child *worker;

/* Forty rewards, so that the same prize twice is no coincidence. */
static const char *lottery(void)
{
    const char *text = "rewardSlots: 10-16\ntimeoutSeconds: 3600\nrewards:\n";
    for (int i = 0; i < 40; i++)
        text = lw_text_format(&cluster->arena, "%s- {id: r%d, item: DIAMOND}\n", text, i);
    return text;
}

static int open_cluster(void **state __attribute__((unused)))
{
    cluster = cluster_open("crates");
    cluster_file(cluster, "crates/lottery.yml", lottery());
    cluster_file(
        cluster, "crates/daily.yml",
        "rewardSlots: 10\ncooldownSeconds: 3600\n"
        "rewards: [{id: purse, action: [{coins: 500}, {fragments: 25}, {keys: lottery}]}]");
    worker = cluster_spawn(cluster, "crates");
    START(cluster, "mailbox", "enchant", "fragments");
    child_await_ready(worker);
    return 0;
}

#define LOOTWORKS(status, ...) run_expect(RUN(cluster, "lootworks", __VA_ARGS__), (status))

static const char *player_with_keys(size_t number, int64_t keys)
{
    const char *player = cluster_player(cluster, number);
    assert_applied(CALL(cluster, give_keys(cluster, "lottery", keys), .subject = player));
    return player;
}

static struct answer reserve_on(const char *server, const char *player)
{
    return CALL(cluster, reserve_opening(cluster, "lottery", false), .subject = player,
                .server = server);
}

static struct ticket reveal_on(const char *server, const char *player, struct answer reserved)
{
    RevealOpening *reveal = LW_NEW(&cluster->arena, RevealOpening);
    reveal->opening_id = REPLY(reserved, OpeningReserved)->opening_id;
    return POST(cluster, reveal, .subject = player, .server = server);
}

static void lose_worker_and_redis(void)
{
    child_stop(worker);
    REDIS(cluster, "FLUSHALL");
    child_restart(worker);
}

TEST(one_key_opened_on_two_servers_at_once_gives_one_opening_and_no_key_back)
{
    const char *player = player_with_keys(10, 1);
    ReserveOpening *open = reserve_opening(cluster, "lottery", false);
    struct ticket on_a = POST(cluster, open, .subject = player, .server = "a");
    struct ticket on_b = POST(cluster, open, .subject = player, .server = "b");
    assert_refused(cluster_answer(cluster, on_b), "ALREADY_OPENING");
    POST(cluster, LW_NEW(&cluster->arena, CancelOpening), .subject = player, .server = "b");
    assert_applied(cluster_answer(cluster, reveal_on("a", player, cluster_answer(cluster, on_a))));
    assert_refused(reserve_on("b", player), "NO_KEY");
    assert_int_equal(crate_stats(cluster, "lottery", player)->openings, 1);
}

TEST(a_reveal_that_is_sent_twice_pays_one_reward)
{
    const char *player = player_with_keys(11, 2);
    struct answer reserved = reserve_on("a", player);
    struct ticket skipped = reveal_on("a", player, reserved);
    struct ticket ended = reveal_on("a", player, reserved);
    assert_applied(cluster_answer(cluster, skipped));
    assert_refused(cluster_answer(cluster, ended), "NO_OPENING");
    assert_true(cluster_answer(cluster, cluster_post(cluster, skipped)).header->repeated);
    assert_int_equal(owed(cluster, player, "DIAMOND"), 1);
    assert_int_equal(crate_stats(cluster, "lottery", player)->keys, 1);
}

TEST(a_player_who_quits_on_a_prize_gets_the_same_on_another_server_even_after_a_redis_wipe)
{
    const char *player = player_with_keys(12, 3);
    ReserveOpening *open = reserve_opening(cluster, "lottery", false);
    open->count = 3;
    const OpeningReserved *seen = REPLY(CALL(cluster, open, .subject = player), OpeningReserved);
    struct answer quit = CALL(cluster, LW_NEW(&cluster->arena, CancelOpening), .subject = player);
    assert_int_equal(REPLY(quit, OpeningRefunded)->keys, 3);
    lose_worker_and_redis();
    const OpeningReserved *again =
        REPLY(CALL(cluster, open, .subject = player, .server = "b"), OpeningReserved);
    for (size_t i = 0; i < 3; i++)
        assert_string_equal(again->prizes[i]->id, seen->prizes[i]->id);
}

TEST(a_reward_whose_player_has_just_quit_waits_and_arrives_once_on_the_next_server)
{
    const char *player = player_with_keys(13, 1);
    ClaimPlayer *join = LW_NEW(&cluster->arena, ClaimPlayer);
    assert_applied(CALL(cluster, join, .subject = player, .server = "left"));
    assert_applied(cluster_answer(cluster, reveal_on("left", player, reserve_on("left", player))));
    const Handover *late = REPLY(AWAIT_NOTICE(cluster, "mailbox", "left", Handover), Handover);
    assert_applied(
        CALL(cluster, LW_NEW(&cluster->arena, ReleasePlayer), .subject = player, .server = "left"));
    ReleaseDelivery *release = LW_NEW(&cluster->arena, ReleaseDelivery);
    release->delivery_id = late->delivery_id;
    release->handover = late->handover;
    assert_applied(CALL(cluster, release, .subject = player, .server = "left"));
    assert_int_equal(owed(cluster, player, "DIAMOND"), 1);

    assert_applied(CALL(cluster, join, .subject = player, .server = "next"));
    const Handover *given = REPLY(AWAIT_NOTICE(cluster, "mailbox", "next", Handover), Handover);
    assert_string_equal(given->goods[0]->item->material, "DIAMOND");
    ConfirmDelivery *confirm = LW_NEW(&cluster->arena, ConfirmDelivery);
    confirm->delivery_id = given->delivery_id;
    confirm->handover = given->handover;
    assert_applied(CALL(cluster, confirm, .subject = player, .server = "next"));
    assert_int_equal(owed(cluster, player, "DIAMOND"), 0);
}

TEST(keys_for_a_player_who_was_never_online_are_there_at_the_first_join)
{
    const char *player = cluster_player(cluster, 14);
    LOOTWORKS(0, "crate", "give", "lottery", "2", player);
    assert_contains(LOOTWORKS(0, "crate", "give", "lottery", "3", "Newcomer"),
                    "The first who does");
    ClaimPlayer *join = LW_NEW(&cluster->arena, ClaimPlayer);
    join->name = LW_BORROW("Newcomer");
    assert_applied(CALL(cluster, join, .subject = player, .server = "lobby"));
    EVENTUALLY(crate_stats(cluster, "lottery", player)->keys == 5);
}

TEST(a_server_that_restarts_has_its_openings_refunded_in_every_partition)
{
    enum {
        PLAYERS = 12
    };
    for (size_t i = 0; i < PLAYERS; i++)
        assert_applied(reserve_on(i == 0 ? "steady" : "crashed", player_with_keys(100 + i, 1)));
    assert_applied(CALL(cluster, LW_NEW(&cluster->arena, RefundServerOpenings),
                        .subject = "crashed", .server = "crashed"));
    for (size_t i = 1; i < PLAYERS; i++)
        AWAIT_NOTICE(cluster, "crates", "crashed", OpeningRefunded);
    for (size_t i = 0; i < PLAYERS; i++) {
        const CrateStats *stats = crate_stats(cluster, "lottery", cluster_player(cluster, 100 + i));
        assert_int_equal(stats->keys, 1);
        assert_int_equal(stats->keys_reserved, i == 0);
    }
}

TEST(a_pause_holds_in_every_partition_through_a_restart_and_settles_what_is_open)
{
    const char *early = player_with_keys(15, 1);
    struct answer reserved = reserve_on("a", early);
    LOOTWORKS(0, "crate", "pause", "lottery", "--reason", "wrong weights");
    lose_worker_and_redis();
    for (size_t i = 0; i < 12; i++)
        assert_refused(reserve_on("a", player_with_keys(200 + i, 1)), "CRATE_PAUSED");
    assert_applied(cluster_answer(cluster, reveal_on("a", early, reserved)));
    assert_contains(LOOTWORKS(0, "crate", "list"), "lottery (paused)");
    LOOTWORKS(0, "crate", "resume", "lottery");
    for (size_t i = 0; i < 12; i++)
        assert_applied(reserve_on("a", cluster_player(cluster, 200 + i)));
}

static json_int_t stat_of(const char *crate, const char *player, const char *name)
{
    json_t *json = cluster_json(cluster, LOOTWORKS(0, "crate", "stats", crate, player, "--json"));
    assert_true(json_is_integer(json_object_get(json, name)));
    return json_integer_value(json_object_get(json, name));
}

TEST(the_verbs_give_open_and_remove_and_rewards_reach_the_other_workers)
{
    LOOTWORKS(0, "crate", "give", "daily", "2", PLAYER, OTHER_PLAYER);
    LOOTWORKS(0, "crate", "give", "daily", "1", PLAYER, "--request-id", "order-1");
    LOOTWORKS(0, "crate", "give", "daily", "1", PLAYER, "--request-id", "order-1");
    assert_contains(LOOTWORKS(0, "crate", "odds", "daily", PLAYER), "100%");
    assert_contains(LOOTWORKS(0, "crate", "open", "daily", PLAYER), "Won purse");
    assert_contains(LOOTWORKS(1, "crate", "open", "daily", PLAYER, "--json"), "ON_COOLDOWN");
    assert_int_equal(stat_of("daily", PLAYER, "keys"), 2);
    assert_int_equal(stat_of("lottery", PLAYER, "keys"), 1);
    EVENTUALLY(strstr(LOOTWORKS(0, "coins", "show", PLAYER), "500") != NULL);
    EVENTUALLY(strstr(LOOTWORKS(0, "fragments", "show", PLAYER), "25") != NULL);

    LOOTWORKS(0, "crate", "remove", "daily", "1", OTHER_PLAYER);
    LOOTWORKS(1, "crate", "remove", "daily", "2", PLAYER, OTHER_PLAYER);
    assert_int_equal(stat_of("daily", PLAYER, "keys"), 0);
    assert_int_equal(stat_of("daily", OTHER_PLAYER, "keys"), 1);
}

TEST(the_audit_log_of_all_the_above_is_clean)
{
    assert_true(cluster_verify(cluster) > 0);
    cluster_close(cluster);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_key_opened_on_two_servers_at_once_gives_one_opening_and_no_key_back),
        cmocka_unit_test(a_reveal_that_is_sent_twice_pays_one_reward),
        cmocka_unit_test(
            a_player_who_quits_on_a_prize_gets_the_same_on_another_server_even_after_a_redis_wipe),
        cmocka_unit_test(
            a_reward_whose_player_has_just_quit_waits_and_arrives_once_on_the_next_server),
        cmocka_unit_test(keys_for_a_player_who_was_never_online_are_there_at_the_first_join),
        cmocka_unit_test(a_server_that_restarts_has_its_openings_refunded_in_every_partition),
        cmocka_unit_test(
            a_pause_holds_in_every_partition_through_a_restart_and_settles_what_is_open),
        cmocka_unit_test(the_verbs_give_open_and_remove_and_rewards_reach_the_other_workers),
        cmocka_unit_test(the_audit_log_of_all_the_above_is_clean),
    };
    return cmocka_run_group_tests(tests, open_cluster, NULL);
}

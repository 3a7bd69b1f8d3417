/* Redis as production has it: an ACL user, Sentinel, and a server for one worker. */
#include "proto/enchant.h"
#include "tests/integration/load.h"
#include "tests/integration/redis_servers.h"

#define SECRET "open-sesame-7391"
#define FORMAT(...) lw_text_format(&cluster->arena, __VA_ARGS__)
#define ASK_REDIS(server, ...)                                                                    \
    RUN(cluster, "redis-cli", "-h", "127.0.0.1", "-p", FORMAT("%d", (server)->port), __VA_ARGS__) \
        .out

static void give_a_key(struct cluster *cluster, int64_t total)
{
    assert_applied(CALL(cluster, give_keys(cluster, CRATE, 1)));
    assert_int_equal(crate_stats(cluster, CRATE, PLAYER)->keys, total);
}

TEST(the_acl_user_in_the_manual_is_enough_and_its_password_is_in_no_output)
{
    struct cluster *cluster = load_cluster("redis-acl");
    const char *user = acl_user_from_manual(cluster, SECRET);
    struct child *redis =
        start_server(cluster, REDIS_PROGRAM, "port", FORMAT("user default off\n%s", user));
    cluster_set(cluster, "LOOTWORKS_REDIS_ADDRESS", address_of(cluster, redis));
    cluster_set(cluster, "LOOTWORKS_LOG_LEVEL", "debug");
    cluster_file(cluster, "password", "not-" SECRET "\n");
    cluster_set(cluster, "LOOTWORKS_REDIS_PASSWORD_FILE", config_path(cluster, "password"));
    cluster_set(cluster, "LOOTWORKS_REDIS_USER", "lootworks");
    struct child *worker = cluster_spawn(cluster, "crates");
    await_reason(worker, "cannot sign in as 'lootworks'");
    assert_contains(run_expect(RUN(cluster, "lootworks", "doctor", "crates"), 1), "WRONGPASS");
    child_stop(worker);

    cluster_file(cluster, "password", SECRET "\r\n");
    child_restart(worker);
    give_a_key(cluster, 1);
    assert_applied(CALL(cluster, reserve_opening(cluster, CRATE, false)));
    EVENTUALLY(child_metric(worker, "lootworks_crates_opening_rows") == 1);
    EVENTUALLY(RUN(cluster, "lootworks", "doctor", "crates").status == 0);
    run_expect(RUN(cluster, "lootworks", "reload", "crates"), 0);
    run_expect(RUN(cluster, "lootworks", "config", "show", "--json"), 0);
    child_stop(worker);
    assert_null(strstr(child_log(worker), "NOPERM"));
    run_expect(RUN(cluster, "grep", "-rlF", SECRET, "--include=lootworks*", cluster->folder), 1);
    cluster_close(cluster);
}

TEST(a_worker_follows_sentinel_to_a_replica_that_missed_writes)
{
    struct cluster *cluster = load_cluster("redis-sentinel");
    struct child *master = cluster->redis;
    REDIS(cluster, "CONFIG", "SET", "repl-diskless-sync-delay", "0");
    struct child *replica = start_server(cluster, REDIS_PROGRAM, "port",
                                         FORMAT("replicaof 127.0.0.1 %d", master->port));
    EVENTUALLY(strstr(ASK_REDIS(replica, "INFO"), "master_link_status:up") != NULL);
    struct child *sentinel = start_server(
        cluster, REDIS_PROGRAM, "port",
        FORMAT("sentinel monitor loot 127.0.0.1 %d 1\nsentinel down-after-milliseconds loot 2000\n"
               "sentinel failover-timeout loot 3000\nrequirepass " SECRET,
               master->port));
    cluster_file(cluster, "password", SECRET);
    cluster_set(cluster, "LOOTWORKS_REDIS_SENTINEL_PASSWORD_FILE",
                config_path(cluster, "password"));
    /* The first one is down. */
    cluster_set(cluster, "LOOTWORKS_REDIS_SENTINELS",
                FORMAT("127.0.0.1:%d,%s", harness_free_port(), address_of(cluster, sentinel)));
    cluster_set(cluster, "LOOTWORKS_REDIS_ADDRESS", "sentinel:loot");
    cluster_start(cluster, "crates");
    give_a_key(cluster, 1);
    EVENTUALLY(strstr(harness_read_file(&cluster->arena, sentinel->out_path), "+slave") != NULL);

    REDIS(cluster, "ACL", "SETUSER", "default", "-psync", "-sync");
    REDIS(cluster, "CLIENT", "KILL", "TYPE", "replica");
    give_a_key(cluster, 2);
    assert_contains(ASK_REDIS(replica, "INFO"), "master_link_status:down");
    child_kill(master);

    give_a_key(cluster, 3);
    EVENTUALLY(strstr(RUN(cluster, "lootworks", "doctor", "crates").out,
                      FORMAT("%s takes writes", address_of(cluster, replica))) != NULL);
    cluster_close(cluster);
}

TEST(a_worker_with_a_redis_of_its_own_does_not_need_the_common_one)
{
    struct cluster *cluster = load_cluster("redis-own");
    struct child *own = start_server(cluster, REDIS_PROGRAM, "port", "save \"\"");
    cluster_set(cluster, "LOOTWORKS_REDIS_WORKERS_CRATES", address_of(cluster, own));
    START(cluster, "crates", "enchant");
    GiveCoins *coins = LW_NEW(&cluster->arena, GiveCoins);
    coins->amount = 5;
    assert_applied(CALL(cluster, coins));
    give_a_key(cluster, 1);
    assert_contains(ASK_REDIS(own, "KEYS", "*"), "{crates:");
    assert_null(strstr(ASK_REDIS(own, "KEYS", "*"), "enchant"));
    assert_contains(REDIS(cluster, "KEYS", "*"), "{enchant:");
    assert_null(strstr(REDIS(cluster, "KEYS", "*"), "crates"));
    run_expect(RUN(cluster, "lootworks", "reload", "crates", "enchant"), 0);

    child_kill(cluster->redis);
    give_a_key(cluster, 2);
    const char *findings = run_expect(RUN(cluster, "lootworks", "doctor", "crates", "enchant"), 1);
    assert_contains(findings, FORMAT("%s takes writes", address_of(cluster, own)));
    assert_contains(findings, FORMAT("%s: cannot connect", address_of(cluster, cluster->redis)));
    cluster_close(cluster);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_acl_user_in_the_manual_is_enough_and_its_password_is_in_no_output),
        cmocka_unit_test(a_worker_follows_sentinel_to_a_replica_that_missed_writes),
        cmocka_unit_test(a_worker_with_a_redis_of_its_own_does_not_need_the_common_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

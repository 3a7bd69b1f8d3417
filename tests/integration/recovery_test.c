/* Workers and Redis fail in mid-load, and nothing is lost or repeated. */
#include "tests/integration/load.h"

enum {
    BACKLOG_ROUNDS = 8,
    HEAD_START = 20,
};

/* Leaves the workers in the middle of a backlog. */
static void get_busy(struct load *load)
{
    load_await_all(load);
    load_post(load, BACKLOG_ROUNDS);
    load_await(load, HEAD_START);
}

static double rebuilds(struct child *crates)
{
    return child_metric(crates, "lootworks_restores_total{worker=\"crates\",kind=\"rebuild\"}");
}

TEST(killing_the_workers_loses_and_repeats_nothing)
{
    struct cluster *cluster = load_cluster("kill");
    cluster_set(cluster, "LOOTWORKS_SESSION_TIMEOUT_MS", "3000");
    struct child *mailbox = cluster_start(cluster, "mailbox");
    struct child *crates = cluster_start(cluster, "crates");
    struct load load = {.cluster = cluster};
    for (int i = 0; i < 2; i++) {
        get_busy(&load);
        child_kill(crates);
        child_kill(mailbox);
        child_launch(crates);
        child_launch(mailbox);
    }
    load_check(&load);
    /* Redis was warm, so the tail of the state topic was enough. */
    assert_int_equal(rebuilds(crates), 0);
    cluster_close(cluster);
}

TEST(a_stalled_owner_that_wakes_changes_nothing)
{
    struct cluster *cluster = load_cluster("stall");
    cluster_set(cluster, "LOOTWORKS_SESSION_TIMEOUT_MS", "3000");
    cluster_set(cluster, "LOOTWORKS_TRANSACTION_TIMEOUT_MS", "4000");
    cluster_start(cluster, "mailbox");
    struct child *stalled = cluster_start(cluster, "crates");
    struct load load = {.cluster = cluster};
    get_busy(&load);
    child_signal(stalled, SIGSTOP);
    cluster_spawn(cluster, "crates");
    get_busy(&load);
    child_signal(stalled, SIGCONT);
    get_busy(&load);
    load_check(&load);
    cluster_close(cluster);
}

TEST(flushall_loses_and_repeats_nothing)
{
    struct cluster *cluster = load_cluster("flushall");
    cluster_start(cluster, "mailbox");
    struct child *crates = cluster_start(cluster, "crates");
    struct load load = {.cluster = cluster};
    EVENTUALLY(serving(crates) == CLUSTER_PARTITIONS);
    double before = rebuilds(crates);
    for (int i = 0; i < 2; i++) {
        get_busy(&load);
        assert_string_equal(REDIS(cluster, "FLUSHALL"), "OK");
    }
    get_busy(&load);
    load_check(&load);
    EVENTUALLY(rebuilds(crates) >= before + CLUSTER_PARTITIONS);

    /* The receipts came back too. */
    assert_string_equal(REDIS(cluster, "FLUSHALL"), "OK");
    child_stop(crates);
    child_restart(crates);
    assert_true(cluster_answer(cluster, cluster_post(cluster, load.tickets[0])).header->repeated);
    cluster_close(cluster);
}

TEST(a_redis_that_comes_back_from_an_old_snapshot_is_caught_up)
{
    struct cluster *cluster = load_cluster("snapshot");
    START(cluster, "mailbox", "crates");
    struct load load = {.cluster = cluster};
    get_busy(&load);
    assert_string_equal(REDIS(cluster, "SAVE"), "OK");
    get_busy(&load);
    child_kill(cluster->redis);
    child_restart(cluster->redis);
    get_busy(&load);
    load_check(&load);
    cluster_close(cluster);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(killing_the_workers_loses_and_repeats_nothing),
        cmocka_unit_test(a_stalled_owner_that_wakes_changes_nothing),
        cmocka_unit_test(flushall_loses_and_repeats_nothing),
        cmocka_unit_test(a_redis_that_comes_back_from_an_old_snapshot_is_caught_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

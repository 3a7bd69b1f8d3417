/* Processes of one worker come and go, and share its partitions. */
#include "tests/integration/load.h"

enum {
    IDLE_PLAYERS = 16
};

TEST(a_second_worker_takes_half_the_partitions_and_their_idle_reservations_time_out)
{
    struct cluster *cluster = load_cluster("takeover");
    cluster_file(cluster, "crates/slow.yml",
                 "timeoutSeconds: 8\n"
                 "rewardSlots: 10-16\n"
                 "rarities: {Common: 1}\n"
                 "rewards: [{id: diamond, rarity: Common, item: DIAMOND}]\n");
    struct child *first = cluster_start(cluster, "crates");
    bool has_player[CLUSTER_PARTITIONS] = {0};
    struct ticket tickets[IDLE_PLAYERS];
    for (size_t i = 0; i < IDLE_PLAYERS; i++) {
        const char *player = cluster_player(cluster, i);
        has_player[lw_topic_partition(lw_text_bytes(player), CLUSTER_PARTITIONS)] = true;
        POST(cluster, give_keys(cluster, "slow", 1), .subject = player);
        tickets[i] = POST(cluster, reserve_opening(cluster, "slow", false), .subject = player);
    }
    for (size_t i = 0; i < IDLE_PLAYERS; i++)
        assert_applied(cluster_answer(cluster, tickets[i]));
    for (size_t i = 0; i < CLUSTER_PARTITIONS; i++)
        assert_true(has_player[i]);

    struct child *second = cluster_start(cluster, "crates");
    EVENTUALLY(serving(first) == CLUSTER_PARTITIONS / 2 &&
               serving(second) == CLUSTER_PARTITIONS / 2);
    for (size_t i = 0; i < IDLE_PLAYERS; i++) {
        struct answer notice = AWAIT_NOTICE(cluster, "crates", "a", OpeningRefunded);
        assert_int_equal(REPLY(notice, OpeningRefunded)->cause, OPENING_REFUND_CAUSE_TIMEOUT);
    }
    for (size_t i = 0; i < IDLE_PLAYERS; i++) {
        const CrateStats *stats = crate_stats(cluster, "slow", cluster_player(cluster, i));
        assert_int_equal(stats->keys, 1);
        assert_int_equal(stats->keys_reserved, 0);
    }
    cluster_close(cluster);
}

/* Each turn adds load, and waits for what the turn before added. */
static void keep_loaded(struct load *load)
{
    size_t waiting = load->count - load->answered;
    load_post(load, 1);
    load_await(load, waiting);
}

static bool share_all(struct child *const *workers, size_t count)
{
    int total = 0;
    for (size_t i = 0; i < count; i++) {
        if (child_page(workers[i], "/readyz").status != 200 || serving(workers[i]) == 0)
            return false;
        total += serving(workers[i]);
    }
    return total == CLUSTER_PARTITIONS;
}

TEST(crates_scales_from_1_to_3_to_1_under_load_and_no_other_worker_rebalances)
{
    struct cluster *cluster = load_cluster("scale");
    /* So long that only a worker that says goodbye lets the test end. */
    cluster_set(cluster, "LOOTWORKS_SESSION_TIMEOUT_MS", "120000");
    struct child *others[] = {cluster_spawn(cluster, "mailbox"), cluster_spawn(cluster, "skills")};
    struct child *crates[3] = {cluster_spawn(cluster, "crates")};
    double rebalances[LW_COUNT(others)];
    for (size_t i = 0; i < LW_COUNT(others); i++) {
        EVENTUALLY(share_all(&others[i], 1));
        rebalances[i] = child_metric(others[i], "lootworks_rebalances_total");
        assert_true(rebalances[i] > 0);
    }

    struct load load = {.cluster = cluster};
    EVENTUALLY((keep_loaded(&load), share_all(crates, 1)));
    crates[1] = cluster_spawn(cluster, "crates");
    crates[2] = cluster_spawn(cluster, "crates");
    EVENTUALLY((keep_loaded(&load), share_all(crates, 3)));
    for (size_t i = 0; i < LW_COUNT(crates); i++)
        EVENTUALLY((keep_loaded(&load), child_metric(crates[i], "lootworks_commands_total") > 0));

    load_post(&load, 4);
    child_stop(crates[0]);
    child_stop(crates[1]);
    EVENTUALLY((keep_loaded(&load), share_all(&crates[2], 1)));
    load_check(&load);
    for (size_t i = 0; i < LW_COUNT(others); i++)
        assert_true(child_metric(others[i], "lootworks_rebalances_total") == rebalances[i]);
    cluster_close(cluster);
}

/* The session's time-out outlasts the test. */
TEST(static_members_restart_and_leave_without_waiting_for_a_time_out)
{
    struct cluster *cluster = load_cluster("static");
    cluster_set(cluster, "LOOTWORKS_SESSION_TIMEOUT_MS", "600000");
    cluster_start(cluster, "mailbox");
    cluster_set(cluster, "LOOTWORKS_STATIC_MEMBER", "on");
    struct child *crates[2] = {cluster_spawn(cluster, "crates")};
    struct load load = {.cluster = cluster};
    EVENTUALLY((keep_loaded(&load), share_all(crates, 1)));

    child_stop(crates[0]);
    child_launch(crates[0]);
    EVENTUALLY((keep_loaded(&load), share_all(crates, 1)));
    child_kill(crates[0]);
    child_launch(crates[0]);
    EVENTUALLY((keep_loaded(&load), share_all(crates, 1)));

    crates[1] = cluster_spawn(cluster, "crates");
    EVENTUALLY((keep_loaded(&load), share_all(crates, 2)));
    child_stop(crates[0]);
    EVENTUALLY((keep_loaded(&load), share_all(&crates[1], 1)));
    load_check(&load);

    struct child *twin = SPAWN(cluster, "lootworks-crates", "--instance", crates[1]->name);
    struct run replaced = child_wait(crates[1]);
    assert_int_equal(replaced.status, 78);
    assert_contains(replaced.err, "its own 'instance' setting");
    child_await_log(twin, "Assigned 4 of 4");
    child_stop(twin);
    cluster_close(cluster);
}

TEST(a_verb_that_needs_stopped_workers_waits_for_a_static_member_that_has_just_stopped)
{
    struct cluster *cluster = load_cluster("static-stopped");
    cluster_set(cluster, "LOOTWORKS_STATIC_MEMBER", "on");
    child_stop(cluster_start(cluster, "mailbox"));
    /* The verb's own patience, so that a slow broker cannot outlast it. */
    cluster_set(cluster, "LOOTWORKS_SESSION_TIMEOUT_MS", "60000");
    run_expect(RUN(cluster, "lootworks", "topics", "grow", "8", "mailbox"), 0);
    cluster_close(cluster);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            a_second_worker_takes_half_the_partitions_and_their_idle_reservations_time_out),
        cmocka_unit_test(crates_scales_from_1_to_3_to_1_under_load_and_no_other_worker_rebalances),
        cmocka_unit_test(static_members_restart_and_leave_without_waiting_for_a_time_out),
        cmocka_unit_test(
            a_verb_that_needs_stopped_workers_waits_for_a_static_member_that_has_just_stopped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* A network need not run every worker, and verbs about the whole network still work on it. */
#include "tests/integration/verbs.h"

TEST(verbs_about_all_workers_leave_out_those_that_have_no_topics)
{
    struct cluster *cluster = cluster_open("few-workers");
    START(cluster, "mailbox", "fragments");
    CLI(0, "fragments", "give", "7", PLAYER);
    CLI(0, "booster", "start", "fragments", "2x", "--for", "1h");

    assert_contains(CLI(0, "booster", "list"), "2x fragments");
    assert_contains(CLI(0, "fairness", "show"), "fragments");
    assert_contains(CLI(0, "fairness", "rotate", "--reason", "a test"), "fragments");
    assert_contains(CLI(0, "player", "export", PLAYER), "7000");
    assert_contains(CLI(0, "export", "players"), PLAYER ",fragments,,7");
    CLI(0, "debts", "list");
    CLI(0, "season", "list");
    CLI(0, "realms", "show");
    CLI(0, "pause", "--reason", "a test");
    CLI(0, "resume");
    CLI(0, "player", "erase", PLAYER, "--reason", "asked");
    cluster_close(cluster);
}

TEST(a_worker_whose_state_topic_was_deleted_is_not_taken_for_one_that_is_absent)
{
    struct cluster *cluster = cluster_open("lost-worker");
    START(cluster, "mailbox");
    cluster_topics(cluster, "fragments");
    cluster_delete_topic(cluster, lw_topic_name(&cluster->arena, cluster->settings.prefix,
                                                "fragments", LW_TOPIC_STATE));
    assert_contains(CLI_ERROR("state", "backup", path_in(cluster, "backup")), "fragments.state");
    assert_contains(CLI_ERROR("player", "erase", PLAYER, "--reason", "asked"), "fragments.state");
    struct run export = RUN(cluster, "lootworks", "export", "players");
    run_expect(export, 1);
    assert_contains(export.err, "fragments.state");
    CLI(0, "topics", "create", "fragments");
    cluster_close(cluster);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(verbs_about_all_workers_leave_out_those_that_have_no_topics),
        cmocka_unit_test(
            a_worker_whose_state_topic_was_deleted_is_not_taken_for_one_that_is_absent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

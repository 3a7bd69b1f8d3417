/* `topics grow` while senders go on, with old and new partition counts, and after interruptions. */
#include "kafka/admin.h"
#include "tests/integration/load.h"
#include "tests/integration/verbs.h"

enum {
    GROWN = 2 * CLUSTER_PARTITIONS,
    PLAYERS = 24,
};

static void stop_workers(struct cluster *cluster)
{
    for (size_t i = 0; i < cluster->child_count; i++)
        if (cluster->children[i]->is_worker && child_runs(cluster->children[i]))
            child_stop(cluster->children[i]);
}

/* As a game server does that has not heard of the new partitions. */
static struct ticket post_stale(struct cluster *cluster, size_t player, const void *body)
{
    struct ticket ticket = cluster_pack(
        cluster, (struct ask){.body = body, .subject = cluster_player(cluster, player)});
    struct lw_bytes key = lw_text_bytes(ticket.header->subject);
    cluster_append(cluster, ticket.worker->name, LW_TOPIC_COMMANDS,
                   lw_topic_partition(key, CLUSTER_PARTITIONS), key, ticket.value);
    return ticket;
}

static void assert_settled(struct cluster *cluster)
{
    size_t dead;
    cluster_dead_letters(cluster, &dead);
    assert_int_equal(dead, 0);
    assert_int_equal(json_array_size(json_at(CLI_JSON(0, "verify", "--settled"), "violations")), 0);
}

TEST(commands_sent_before_during_and_after_a_growth_are_each_applied_once)
{
    struct cluster *cluster = load_cluster("grow-live");
    struct load load = {.cluster = cluster};
    START(cluster, "mailbox", "crates");
    load_post(&load, 3);
    load_await_all(&load);
    assert_contains(CLI_ERROR("topics", "grow", "8"), "is running");
    assert_contains(CLI(0, "topics", "grow", "8", "--dry-run"), "from 4 partitions to 8");
    assert_contains(CLI_ERROR("topics", "grow", "6", "--dry-run"), "a multiple of 4");
    assert_contains(CLI_ERROR("topics", "grow", "2", "--dry-run"), "a multiple of 4");

    load_post(&load, 5);
    stop_workers(cluster);
    struct child *verb = SPAWN(cluster, "lootworks", "topics", "grow", "8", "--json");
    /* Each player has keys to spare, so an opening that overtakes its keys still succeeds. */
    for (size_t round = 0; round < 20 && child_runs(verb); round++) {
        load_post(&load, 1);
        cluster_flush(cluster);
    }
    json_t *done = cluster_json(cluster, run_expect(child_wait(verb), 0));
    assert_int_equal(number_at(done, "workers.0.before"), CLUSTER_PARTITIONS);
    assert_true(number_at(done, "workers.0.rows") > 0);
    assert_contains(CLI(0, "topics", "grow", "8"), "has 8 partitions already");

    struct child *crates = cluster_start(cluster, "crates");
    START(cluster, "mailbox");
    EVENTUALLY(serving(crates) == GROWN);
    load_post(&load, 1);
    load_check(&load);

    for (size_t n = 0; n < PLAYERS; n++)
        assert_applied(
            cluster_answer(cluster, post_stale(cluster, n, give_keys(cluster, CRATE, 1))));
    /* The state topic still has progress records with the old count. */
    REDIS(cluster, "FLUSHALL");
    for (size_t n = 0; n < PLAYERS; n++)
        assert_int_equal(crate_stats(cluster, CRATE, cluster_player(cluster, n))->keys, 1);
    assert_settled(cluster);
    CLI(0, "topics", "check", "crates", "mailbox");
    cluster_close(cluster);
}

static const char *topic(struct cluster *cluster, const char *worker, enum lw_topic_kind kind)
{
    return lw_topic_name(&cluster->arena, cluster->settings.prefix, worker, kind);
}

static bool is_marked_or_grown(struct cluster *cluster, rd_kafka_t *kafka, const char *worker)
{
    struct lw_error error;
    struct lw_topic_layout layout;
    const char *state = topic(cluster, worker, LW_TOPIC_STATE);
    int64_t low, high = 0;
    return lw_admin_layout(kafka, &cluster->settings, state, &layout, &error) &&
           layout.partitions == GROWN &&
           rd_kafka_query_watermark_offsets(kafka, state, GROWN - 1, &low, &high, PATIENCE_MS) ==
               RD_KAFKA_RESP_ERR_NO_ERROR &&
           high > 0;
}

/* Left to itself, the verb could finish between two looks at it. */
static void run_a_little(struct child *verb)
{
    child_signal(verb, SIGCONT);
    lw_clock_sleep_ms(3);
    child_signal(verb, SIGSTOP);
}

TEST(an_interrupted_growth_stops_its_worker_and_is_finished_by_a_repeat)
{
    struct cluster *cluster = load_cluster("grow-interrupted");
    struct load load = {.cluster = cluster};
    struct child *mailbox = cluster_start(cluster, "mailbox");
    struct child *crates = cluster_start(cluster, "crates");
    load_post(&load, 2);
    load_await_all(&load);
    child_stop(mailbox);
    load_post(&load, 1);
    load_await_all(&load);
    child_stop(crates);

    /* A run ends after its first step, and somebody starts the workers. */
    struct lw_error error;
    rd_kafka_t *kafka = lw_admin_open(&cluster->settings, "tests", &error);
    require(lw_admin_grow(kafka, &cluster->settings, topic(cluster, "mailbox", LW_TOPIC_COMMANDS),
                          GROWN, &error));
    child_launch(mailbox);
    struct run refused = child_wait(mailbox);
    assert_int_equal(refused.status, 78);
    assert_contains(refused.err, "topics grow");
    /* Its later deposits go to the new partitions, while earlier ones wait in the old. */
    child_restart(crates);
    load_post(&load, 1);
    load_await_all(&load);
    child_stop(crates);
    load_post(&load, 1);
    cluster_flush(cluster);

    for (const char *const *worker = WORDS("mailbox", "crates"); *worker != NULL; worker++) {
        struct child *verb = SPAWN(cluster, "lootworks", "topics", "grow", "8", *worker);
        EVENTUALLY((run_a_little(verb), is_marked_or_grown(cluster, kafka, *worker)));
        child_signal(verb, SIGKILL);
        child_wait(verb);
    }
    rd_kafka_destroy(kafka);
    CLI(0, "topics", "grow", "8");
    /* No worker has yet passed the commands that the first growth copied. */
    CLI(0, "topics", "grow", "16");
    traffic_disconnect(cluster);
    child_restart(mailbox);
    child_restart(crates);
    load_check(&load);
    assert_settled(cluster);
    cluster_close(cluster);
}

TEST(new_partitions_inherit_pauses_and_seasons_and_a_backup_has_each_command_once)
{
    struct cluster *cluster = load_cluster("grow-shared");
    START(cluster, "mailbox", "crates");
    for (size_t n = 0; n < PLAYERS; n++)
        assert_applied(
            CALL(cluster, give_keys(cluster, CRATE, 5), .subject = cluster_player(cluster, n)));
    CLI(0, "season", "start", "winter", "--reset", "keys", "--reason", "test");
    stop_workers(cluster);

    PauseCrate *pause = LW_NEW(&cluster->arena, PauseCrate);
    pause->crate = CRATE;
    for (int32_t i = 0; i < CLUSTER_PARTITIONS; i++)
        POST(cluster, pause, .subject = lw_topic_partition_key(&cluster->arena, i));
    cluster_flush(cluster);
    assert_contains(CLI_ERROR("topics", "grow", "8"), "has not reached every partition");
    START(cluster, "crates");
    for (size_t n = 0; n < PLAYERS; n++)
        crate_stats(cluster, CRATE, cluster_player(cluster, n));
    stop_workers(cluster);

    for (size_t n = 0; n < PLAYERS; n++)
        post_stale(cluster, n, give_keys(cluster, CRATE, 1));
    /* A game server's acknowledgement names a partition too, and must not stop the growth. */
    AcknowledgeRequests *acknowledge = LW_NEW(&cluster->arena, AcknowledgeRequests);
    acknowledge->series = "a-ack:";
    acknowledge->below = 1;
    struct ticket ticket = cluster_pack(cluster, (struct ask){pause, "$p0", .request_id = ""});
    ticket.value =
        lw_command_pack(&cluster->arena, ticket.worker, ticket.header, NULL, acknowledge);
    cluster_post(cluster, ticket);
    cluster_flush(cluster);
    CLI(0, "topics", "grow", "8");
    const char *path = path_in(cluster, "backup");
    assert_int_equal(number_at(CLI_JSON(0, "state", "backup", path), "commands"), PLAYERS + 1);

    traffic_disconnect(cluster);
    START(cluster, "mailbox", "crates");
    for (size_t n = 0; n < PLAYERS; n++) {
        const char *player = cluster_player(cluster, n);
        assert_int_equal(crate_stats(cluster, CRATE, player)->keys, 1);
        assert_refused(CALL(cluster, reserve_opening(cluster, CRATE, true), .subject = player),
                       "CRATE_PAUSED");
    }
    CLI(0, "season", "start", "spring", "--reset", "keys", "--reason", "test");
    for (size_t n = 0; n < PLAYERS; n++)
        assert_int_equal(crate_stats(cluster, CRATE, cluster_player(cluster, n))->keys, 0);
    assert_settled(cluster);
    cluster_close(cluster);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(commands_sent_before_during_and_after_a_growth_are_each_applied_once),
        cmocka_unit_test(an_interrupted_growth_stops_its_worker_and_is_finished_by_a_repeat),
        cmocka_unit_test(
            new_partitions_inherit_pauses_and_seasons_and_a_backup_has_each_command_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

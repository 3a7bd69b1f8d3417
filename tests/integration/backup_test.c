/* Backup and restore, a change of the partition count, and a rolling restart. */
#include "game/contracts.h"
#include "kafka/reader.h"
#include "proto/admin.h"
#include "tests/integration/load.h"
#include "tests/integration/verbs.h"

enum {
    PLAYERS = 24
};

static const struct lw_worker crates_face = {.contract = &lw_crates_contract};

static void stop_workers(struct cluster *cluster)
{
    for (size_t i = 0; i < cluster->child_count; i++)
        if (cluster->children[i]->is_worker && child_runs(cluster->children[i]))
            child_stop(cluster->children[i]);
}

static struct cluster *empty_cluster(const char *name, const char *partitions)
{
    struct cluster *cluster = load_cluster(name);
    cluster_file(cluster, "crates/closed.yml",
                 "rewardSlots: 10\nrewards: [{id: a, item: BREAD}]\n");
    cluster_set(cluster, "LOOTWORKS_TOPICS_PARTITIONS", partitions);
    cluster_set(cluster, "LOOTWORKS_TOPICS_AUDIT_PARTITIONS", "0"); /* So that events move too. */
    return cluster;
}

/* The dice secret is no part of a backup, and `verify` recomputes the old rolls with it. */
static struct cluster *successor(const struct cluster *old, const char *name,
                                 const char *partitions)
{
    struct cluster *cluster = empty_cluster(name, partitions);
    cluster_set(cluster, "LOOTWORKS_DICE_FILE", old->settings.dice_file);
    return cluster;
}

static struct ask order(struct cluster *cluster, size_t n)
{
    return (struct ask){.body = give_keys(cluster, CRATE, 3),
                        .subject = cluster_player(cluster, n),
                        .request_id = "order"};
}

/* Each player ends with a season behind them, two keys, a diamond, and a gift that is undecided. */
static void live_a_little(struct cluster *cluster)
{
    START(cluster, "mailbox", "crates");
    for (size_t n = 0; n < PLAYERS; n++)
        POST(cluster, give_keys(cluster, CRATE, 50), .subject = cluster_player(cluster, n));
    cluster_flush(cluster);
    CLI(0, "season", "start", "one", "--reset", "keys", "--reason", "test");
    CLI(0, "pause", "--crate", "closed");
    for (size_t n = 0; n < PLAYERS; n++) {
        cluster_post(cluster, cluster_pack(cluster, order(cluster, n)));
        POST(cluster, reserve_opening(cluster, CRATE, true), .subject = cluster_player(cluster, n));
    }
    for (size_t n = 0; n < PLAYERS; n++)
        EVENTUALLY(owed(cluster, cluster_player(cluster, n), "DIAMOND") == 1);
    stop_workers(cluster);
    for (size_t n = 0; n < PLAYERS; n++)
        POST(cluster, give_keys(cluster, CRATE, 10), .subject = cluster_player(cluster, n));
    cluster_flush(cluster);
}

static void check_restored(struct cluster *cluster, int partitions, int64_t diamonds)
{
    START(cluster, "mailbox", "crates");
    for (size_t n = 0; n < PLAYERS; n++) {
        const char *player = cluster_player(cluster, n);
        struct ticket again = cluster_post(cluster, cluster_pack(cluster, order(cluster, n)));
        assert_true(cluster_answer(cluster, again).header->repeated);
        assert_int_equal(crate_stats(cluster, CRATE, player)->keys, 13 - diamonds);
        assert_true(crate_stats(cluster, "closed", player)->paused);
        POST(cluster, reserve_opening(cluster, CRATE, true), .subject = player,
             .request_id = lw_text_format(&cluster->arena, "open-%d", partitions));
    }
    for (size_t n = 0; n < PLAYERS; n++)
        EVENTUALLY(owed(cluster, cluster_player(cluster, n), "DIAMOND") == diamonds + 1);
    for (int32_t i = 0; i < partitions; i++) {
        struct answer answer =
            CALL(cluster, LW_NEW(&cluster->arena, GetPartition), .worker = &crates_face,
                 .subject = lw_topic_partition_key(&cluster->arena, i));
        assert_int_equal(REPLY(answer, PartitionState)->n_seasons, 1);
    }
    /* Each partition's own audit events must follow on too. */
    CLI(0, "pause", "--crate", "closed");
    assert_int_equal(json_array_size(json_at(CLI_JSON(0, "verify", "--settled"), "violations")), 0);
    stop_workers(cluster);
}

static void refuses_a_damaged_file(struct cluster *cluster, const char *path)
{
    const char *cut = path_in(cluster, "cut");
    run_expect(RUN(cluster, "cp", path, cut), 0);
    run_expect(RUN(cluster, "truncate", "--size=-1", cut), 0);
    assert_contains(CLI_ERROR("state", "restore", cut), "damaged or cut short");
    assert_contains(CLI_ERROR("state", "restore", file_with(cluster, "text", "hello")),
                    "not a backup");
}

TEST(every_row_outlives_a_move_to_fewer_partitions_and_then_to_more)
{
    struct cluster *first = empty_cluster("backup-four", "4"), *cluster = first;
    live_a_little(cluster);
    const char *path = path_in(first, "four.backup");
    json_t *saved = CLI_JSON(0, "state", "backup", path);
    assert_int_equal(number_at(saved, "commands"), PLAYERS);
    const char *balances = run_expect(SHELL(cluster, "lootworks export players | sort"), 0);
    assert_contains(CLI_ERROR("state", "restore", path), "not from this backup");

    struct cluster *second = cluster = successor(first, "backup-two", "2");
    refuses_a_damaged_file(cluster, path);
    assert_contains(CLI(0, "state", "restore", path, "--dry-run"), "from 4 partitions to 2");
    assert_int_equal(number_at(CLI_JSON(0, "state", "restore", path), "rows"),
                     number_at(saved, "rows"));
    assert_int_equal(number_at(CLI_JSON(0, "state", "restore", path), "written"), 0);
    assert_string_equal(run_expect(SHELL(cluster, "lootworks export players | sort"), 0), balances);
    check_restored(cluster, 2, 1);
    for (enum lw_topic_kind kind = LW_TOPIC_COMMANDS; kind <= LW_TOPIC_STATE; kind++)
        cluster_add_partition(
            cluster, lw_topic_name(&cluster->arena, cluster->settings.prefix, "crates", kind));
    path = path_in(second, "two.backup");
    assert_int_equal(number_at(CLI_JSON(0, "state", "backup", path, "--no-audit"), "events"), 0);

    cluster = successor(first, "backup-five", "5");
    CLI(0, "state", "restore", path);
    check_restored(cluster, 5, 2);
    cluster_close(cluster);
    cluster_close(second);
    cluster_close(first);
}

/* Copies the first two records of each state partition, as if a restore had been cut short there.
 */
static void copy_the_start(struct cluster *from, struct cluster *to)
{
    struct lw_error error;
    struct lw_reader_source source = {
        .topic = lw_topic_name(&from->arena, from->settings.prefix, "crates", LW_TOPIC_STATE)};
    struct lw_reader *reader = lw_reader_open(&from->settings, "test", &source, 1, &error);
    require(reader != NULL);
    for (struct lw_reader_record record;
         lw_reader_next_to_end(reader, &record, &error) == LW_READER_RECORD;)
        if (record.offset < 2)
            cluster_append(to, "crates", LW_TOPIC_STATE, record.partition, record.key,
                           record.value);
    lw_reader_close(reader);
    cluster_flush(to);
}

TEST(no_worker_starts_on_half_a_restore_and_a_second_run_finishes_it)
{
    struct cluster *old = empty_cluster("backup-old", "2"), *cluster = old;
    START(cluster, "crates");
    assert_applied(CALL(cluster, give_keys(cluster, CRATE, 3)));
    stop_workers(cluster);
    const char *path = path_in(old, "backup");
    CLI(0, "state", "backup", path);
    struct cluster *whole = cluster = empty_cluster("backup-whole", "2");
    int64_t records = number_at(CLI_JSON(0, "state", "restore", path), "written");
    cluster_topics(whole, "crates");

    cluster = empty_cluster("backup-half", "2");
    cluster_topics(cluster, "crates");
    copy_the_start(whole, cluster);
    struct child *worker = cluster_spawn(cluster, "crates");
    struct run refused = child_wait(worker);
    assert_int_equal(refused.status, LW_EXIT_BAD_SETTINGS);
    assert_contains(refused.err, "only partly restored");
    assert_int_equal(number_at(CLI_JSON(0, "state", "restore", path), "written"), records - 4);
    child_restart(worker);
    assert_int_equal(crate_stats(cluster, CRATE, PLAYER)->keys, 3);
    cluster_close(cluster);
    cluster_close(whole);
    cluster_close(old);
}

TEST(instances_are_replaced_one_by_one_under_load)
{
    struct cluster *cluster = load_cluster("rolling");
    const char *const workers[] = {"mailbox", "crates", "crates"};
    struct child *old[LW_COUNT(workers)];
    for (size_t i = 0; i < LW_COUNT(workers); i++)
        old[i] = cluster_spawn(cluster, workers[i]);
    for (size_t i = 0; i < LW_COUNT(workers); i++)
        child_await_ready(old[i]);

    struct load load = {.cluster = cluster};
    for (size_t i = 0; i < LW_COUNT(workers); i++) {
        load_post(&load, 1);
        cluster_start(cluster, workers[i]);
        load_post(&load, 1);
        load_await(&load, 1);
        child_stop(old[i]);
    }
    load_post(&load, 1);
    load_check(&load);
    cluster_close(cluster);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_row_outlives_a_move_to_fewer_partitions_and_then_to_more),
        cmocka_unit_test(no_worker_starts_on_half_a_restore_and_a_second_run_finishes_it),
        cmocka_unit_test(instances_are_replaced_one_by_one_under_load),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

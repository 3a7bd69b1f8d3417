/* A worker as a program: its flags, its pages, and the set-ups that it refuses. */
#include <sys/stat.h>

#include "game/contracts.h"
#include "kafka/admin.h"
#include "proto/crates.h"
#include "redis/fleet.h"
#include "tests/integration/harness/harness.h"

static GiveKeys *one_key(struct cluster *cluster)
{
    GiveKeys *give = LW_NEW(&cluster->arena, GiveKeys);
    give->crate = "vote";
    give->amount = 1;
    return give;
}

static const char *topic(struct cluster *cluster, enum lw_topic_kind kind)
{
    return lw_topic_name(&cluster->arena, cluster->settings.prefix, "crates", kind);
}

/* A worker that, unlike cluster_spawn's, does not get its topics made for it. */
static struct child *spawn_bare(struct cluster *cluster)
{
    int port = harness_free_port();
    struct child *child = SPAWN(cluster, "lootworks-crates", "--http-listen",
                                lw_text_format(&cluster->arena, "127.0.0.1:%d", port));
    child->port = port;
    child->is_worker = true;
    return child;
}

/* As someone might by hand: with the broker's defaults. */
static void create_plain_topic(struct cluster *cluster, const char *name)
{
    struct lw_error error;
    rd_kafka_t *admin = lw_admin_open(&cluster->settings, "tests", &error);
    rd_kafka_NewTopic_t *plain =
        rd_kafka_NewTopic_new(name, CLUSTER_PARTITIONS, 1, error.text, sizeof error.text);
    struct lw_admin_request request;
    lw_admin_begin(&request, admin, &cluster->settings);
    rd_kafka_CreateTopics(admin, &plain, 1, request.options, request.queue);
    assert_true(lw_admin_wait(&request, &cluster->settings, "create a topic", &error));
    lw_admin_end(&request);
    rd_kafka_NewTopic_destroy(plain);
    rd_kafka_destroy(admin);
}

static void assert_ends(struct run run, int status, const char *reason)
{
    run_expect(run, status);
    assert_contains(run.err, reason);
}

static void assert_doctor_finds(struct cluster *cluster, const char *fault)
{
    assert_contains(run_expect(RUN(cluster, "lootworks", "doctor", "crates"), 1), fault);
}

static size_t count_lines(const char *text)
{
    size_t count = 0;
    for (; *text != '\0'; text++)
        count += *text == '\n';
    return count;
}

TEST(every_worker_has_help_and_a_version)
{
    struct cluster *cluster = cluster_open("process-help");
    for (size_t i = 0; i < LW_CONTRACT_COUNT; i++) {
        const char *program =
            lw_text_format(&cluster->arena, "lootworks-%s", lw_contracts[i]->name);
        assert_contains(run_expect(RUN(cluster, program, "--version"), 0), program);
        assert_contains(run_expect(RUN(cluster, program, "--help"), 0), "--redis-address");
    }
    cluster_close(cluster);
}

TEST(a_wrong_flag_exits_with_2_and_a_wrong_setting_with_78)
{
    struct cluster *cluster = cluster_open("process-flags");
    const char *program = "lootworks-crates";
    assert_ends(RUN(cluster, program, "--broker", "x:1"), 2, "did you mean '--brokers'");
    assert_ends(RUN(cluster, program, "--prefix"), 2, "needs a value");
    assert_ends(RUN(cluster, program, "--batch-size", "0"), 78, "batch-size");
    assert_ends(RUN(cluster, program, "--dice-file", ""), 78, "dice.file");
    assert_ends(RUN(cluster, program, "-X", "acks=1"), 78, "lost or written twice");
    assert_ends(RUN(cluster, program, "-X", "no.such.key=1"), 78, "no.such.key");
    assert_ends(RUN(cluster, program, "--http-listen", cluster->settings.redis.address), 78,
                "Address already in use");
    struct run slip = RUN(cluster, program, "--redis-password=hunter2");
    assert_int_not_equal(slip.status, 0);
    assert_null(strstr(slip.err, "hunter2"));
    cluster_close(cluster);
}

TEST(without_kafka_a_worker_is_alive_and_says_why_it_is_not_ready_without_flooding_its_log)
{
    struct cluster *cluster = cluster_open("process-no-kafka");
    cluster_set(cluster, "LOOTWORKS_BROKERS",
                lw_text_format(&cluster->arena, "127.0.0.1:%d", harness_free_port()));
    cluster_set(cluster, "LOOTWORKS_CONNECT_TIMEOUT_MS", "300");
    cluster_set(cluster, "LOOTWORKS_LOG_FORMAT", "auto");
    struct child *worker = spawn_bare(cluster);
    EVENTUALLY(strstr(child_page(worker, "/readyz").body, "Connection refused") != NULL);
    assert_int_equal(child_page(worker, "/readyz").status, 503);
    assert_int_equal(child_page(worker, "/healthz").status, 200);
    assert_int_equal(child_page(worker, "/other").status, 404);
    assert_contains(child_page(worker, "/metrics").body, "lootworks_ready{worker=\"crates\"} 0");

    assert_doctor_finds(cluster, "Check that Kafka runs");
    /* On a busy machine, so short a time-out can end before the first attempt to connect has. */
    EVENTUALLY(strstr(run_expect(RUN(cluster, "lootworks", "status"), 1), "Connection refused"));
    assert_ends(RUN(cluster, "lootworks", "reload"), 1, "Kafka at");
    child_stop(worker);
    assert_in_range(count_lines(child_log(worker)), 4, 8);
    run_expect(RUN(cluster, "jq", "-e", ".level and .message", worker->err_path), 0);
    cluster_close(cluster);
}

TEST(a_worker_waits_for_its_topics_and_then_counts_what_it_decides)
{
    struct cluster *cluster = cluster_open("process-waits");
    struct child *worker = spawn_bare(cluster);
    EVENTUALLY(strstr(child_page(worker, "/readyz").body, "lootworks topics create") != NULL);
    assert_doctor_finds(cluster, "Missing: 6 of 6");
    cluster_topics(cluster, "crates");
    child_await_ready(worker);

    ReserveOpening *reserve = LW_NEW(&cluster->arena, ReserveOpening);
    reserve->crate = "vote";
    assert_refused(CALL(cluster, reserve), "NO_KEY");
    assert_applied(CALL(cluster, one_key(cluster)));
    assert_applied(CALL(cluster, reserve));
    cluster_append(cluster, "crates", LW_TOPIC_COMMANDS, -1, lw_text_bytes(PLAYER),
                   lw_text_bytes("\xff"));
    EVENTUALLY(child_metric(worker, "lootworks_dead_letters_total") == 1);
    EVENTUALLY(child_metric(worker, "lootworks_crates_opening_rows") == 1);
    const char *page = child_page(worker, "/metrics").body;
    assert_contains(page, "command=\"give_keys\",outcome=\"applied\",code=\"\"} 1\n");
    assert_contains(page, "command=\"reserve_opening\",outcome=\"refused\",code=\"NO_KEY\"} 1\n");
    assert_contains(page, "lootworks_partitions{worker=\"crates\",state=\"serving\"} 4\n");
    assert_true(child_metric(worker, "lootworks_commit_seconds_count") >= 4);

    EVENTUALLY(RUN(cluster, "lootworks", "doctor", "crates").status == 0);
    REDIS(cluster, "CONFIG", "SET", "maxmemory", "1gb");
    REDIS(cluster, "CONFIG", "SET", "maxmemory-policy", "allkeys-lru");
    assert_contains(run_expect(RUN(cluster, "lootworks", "doctor", "crates"), 0), "noeviction");
    assert_contains(
        run_expect(RUN(cluster, "lootworks", "doctor", "crates", "--session-timeout-ms=3600000"),
                   1),
        "group.max.session.timeout.ms");
    cluster_close(cluster);
}

TEST(doctor_names_a_wrong_clock_an_old_version_an_open_dice_file_and_a_replica)
{
    struct cluster *cluster = cluster_open("process-doctor");
    cluster_topics(cluster, "crates");
    struct lw_fleet fleet = {&cluster->arena, lw_redis_open(cluster->settings.redis),
                             cluster->settings.prefix, "crates"};
    struct lw_card card = {.instance = "far",
                           .version = "0.0.1",
                           .config_version = "v",
                           .dice_id = "9",
                           .dice_check = "",
                           .http = "",
                           .not_ready = "",
                           .clock_ms = lw_clock_wall_ms() + 3600000};
    struct lw_error error;
    const char *findings = "";
    EVENTUALLY(lw_fleet_show(&fleet, &card, &error) &&
               strstr(findings = RUN(cluster, "lootworks", "doctor", "crates").out,
                      "instance far") != NULL);
    lw_redis_close(fleet.redis);
    assert_contains(findings, "s ahead of this machine's");
    assert_contains(findings, "runs Lootworks 0.0.1");
    assert_contains(findings, "rolls with secret 9");
    assert_contains(findings, "Not in the consumer group");

    assert_int_equal(chmod(cluster->settings.dice_file, 0644), 0);
    assert_doctor_finds(cluster, "Every user may read");
    REDIS(cluster, "REPLICAOF", "127.0.0.1",
          lw_text_format(&cluster->arena, "%d", harness_free_port()));
    assert_doctor_finds(cluster, "is a replica");
    cluster_close(cluster);
}

TEST(a_state_topic_that_is_not_compacted_is_refused)
{
    struct cluster *cluster = cluster_open("process-compact");
    create_plain_topic(cluster, topic(cluster, LW_TOPIC_STATE));
    assert_ends(child_wait(cluster_spawn(cluster, "crates")), 78, "cleanup.policy=compact");
    assert_doctor_finds(cluster, "cleanup.policy=compact");
    cluster_close(cluster);
}

TEST(added_partitions_are_refused_even_once_both_topics_have_them)
{
    struct cluster *cluster = cluster_open("process-partitions");
    struct child *worker = cluster_start(cluster, "crates");
    assert_applied(CALL(cluster, one_key(cluster)));
    child_stop(worker);

    cluster_add_partition(cluster, topic(cluster, LW_TOPIC_COMMANDS));
    assert_ends(child_wait(cluster_spawn(cluster, "crates")), 78, "miss their players' rows");
    assert_doctor_finds(cluster, "miss their players' rows");
    cluster_add_partition(cluster, topic(cluster, LW_TOPIC_STATE));
    /* Before it joins, since it might be given only the partition that has no record. */
    struct run refused = child_wait(cluster_spawn(cluster, "crates"));
    assert_ends(refused, 78, "its rows were written for 4");
    assert_null(strstr(refused.err, "Assigned"));
    assert_doctor_finds(cluster, "its rows were written for 4");
    cluster_close(cluster);
}

TEST(a_redis_that_belongs_to_another_cluster_is_refused_and_left_alone)
{
    struct cluster *cluster = cluster_open("process-foreign");
    const char *key = lw_text_format(&cluster->arena, "%s:cluster", cluster->settings.prefix);
    REDIS(cluster, "SET", key, "another");
    assert_ends(child_wait(cluster_spawn(cluster, "crates")), 78, "another Kafka cluster");
    assert_string_equal(REDIS(cluster, "KEYS", "*"), key);
    assert_doctor_finds(cluster, "belongs to another Kafka cluster");
    cluster_close(cluster);
}

TEST(a_worker_that_is_stopped_while_it_waits_for_kafka_is_gone_from_status_at_once)
{
    struct cluster *cluster = cluster_open("process-early-stop");
    const char *names =
        lw_text_format(&cluster->arena, "%s:crates:fleet", cluster->settings.prefix);
    struct child *worker = spawn_bare(cluster);
    EVENTUALLY(lw_text_equal(REDIS(cluster, "SCARD", names), "1"));
    child_stop(worker);
    assert_string_equal(REDIS(cluster, "KEYS", "*"), "");
    cluster_close(cluster);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_worker_has_help_and_a_version),
        cmocka_unit_test(a_wrong_flag_exits_with_2_and_a_wrong_setting_with_78),
        cmocka_unit_test(
            without_kafka_a_worker_is_alive_and_says_why_it_is_not_ready_without_flooding_its_log),
        cmocka_unit_test(a_worker_waits_for_its_topics_and_then_counts_what_it_decides),
        cmocka_unit_test(doctor_names_a_wrong_clock_an_old_version_an_open_dice_file_and_a_replica),
        cmocka_unit_test(a_state_topic_that_is_not_compacted_is_refused),
        cmocka_unit_test(added_partitions_are_refused_even_once_both_topics_have_them),
        cmocka_unit_test(a_redis_that_belongs_to_another_cluster_is_refused_and_left_alone),
        cmocka_unit_test(
            a_worker_that_is_stopped_while_it_waits_for_kafka_is_gone_from_status_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

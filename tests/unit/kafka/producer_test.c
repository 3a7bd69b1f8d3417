/*
 * A commit ends, with an error, wherever in it a broker goes away. librdkafka's mock cluster puts
 * the outage at an exact step, which a real broker cannot.
 */
#include <librdkafka/rdkafka.h>
#include <librdkafka/rdkafka_mock.h>

#include "base/clock.h"
#include "base/text.h"
#include "kafka/broker_producer.h"
#include "kafka/timed_call.h"
#include "tests/support/test.h"

enum role {
    TRANSACTION_COORDINATOR = 1,
    GROUP_COORDINATOR,
    LEADER,
};

enum {
    PATIENCE_MS = 90000
};

static int64_t state_end; /* As a worker would find it by restoring. */

static bool commit(struct lw_producer *producer, struct lw_error *error)
{
    struct lw_output row = {LW_TOPIC_STATE, "crates", 0, lw_text_bytes("k"), lw_text_bytes("v")};
    struct lw_position position = {.input_offset = 1, .state_end = state_end, .state_offset = -1};
    rd_kafka_consumer_group_metadata_t *fence = rd_kafka_consumer_group_metadata_new("group");
    bool committed = lw_producer_commit(
        producer, fence, (struct lw_outputs){.items = &row, .count = 1}, &position, 1, error);
    rd_kafka_consumer_group_metadata_destroy(fence);
    if (position.state_offset >= 0)
        state_end = position.state_offset + 1;
    return committed;
}

static void await_commit(struct lw_producer *producer)
{
    struct lw_error error;
    for (int64_t give_up_ms = lw_clock_monotonic_ms() + PATIENCE_MS; !commit(producer, &error);)
        if (lw_clock_left_ms(give_up_ms) == 0)
            fail_msg("%s", error.text);
}

struct bench {
    rd_kafka_t *host;
    rd_kafka_mock_cluster_t *cluster;
    struct lw_settings settings;
    struct lw_producer producer;
};

static void set_up(struct bench *bench, int64_t transaction_timeout_ms)
{
    struct lw_error error;
    rd_kafka_conf_t *conf = rd_kafka_conf_new();
    lw_kafka_conf_set(conf, "log_level", "0");
    rd_kafka_t *host = lw_kafka_open(RD_KAFKA_PRODUCER, conf, &error);
    rd_kafka_mock_cluster_t *cluster = rd_kafka_mock_cluster_new(host, LEADER);
    rd_kafka_mock_topic_create(cluster, "lootworks.crates.commands", 1, 1);
    rd_kafka_mock_topic_create(cluster, "lootworks.crates.state", 1, 1);
    rd_kafka_mock_partition_set_leader(cluster, "lootworks.crates.state", 0, LEADER);
    rd_kafka_mock_coordinator_set(cluster, "group", "group", GROUP_COORDINATOR);
    rd_kafka_mock_coordinator_set(cluster, "transaction", "lootworks.crates.one",
                                  TRANSACTION_COORDINATOR);
    *bench = (struct bench){.host = host, .cluster = cluster};
    lw_settings_init(&bench->settings);
    bench->settings.brokers = rd_kafka_mock_cluster_bootstraps(cluster);
    bench->settings.instance = "one";
    bench->settings.transaction_timeout_ms = transaction_timeout_ms;
    bench->producer = (struct lw_producer){.settings = &bench->settings,
                                           .worker = "crates",
                                           .commands_topic = "lootworks.crates.commands"};
    await_commit(&bench->producer);
}

static void tear_down(struct bench *bench)
{
    lw_producer_stop(&bench->producer);
    for (int64_t give_up_ms = lw_clock_monotonic_ms() + PATIENCE_MS; lw_timed_calls_abandoned() > 0;
         lw_clock_sleep_ms(10))
        assert_true(lw_clock_left_ms(give_up_ms) > 0);
    lw_settings_deinit(&bench->settings);
    rd_kafka_mock_cluster_destroy(bench->cluster);
    rd_kafka_destroy(bench->host);
}

static void outlast_an_outage_of(enum role broker)
{
    struct bench bench;
    struct lw_error error;
    set_up(&bench, 1500);
    rd_kafka_mock_broker_set_down(bench.cluster, (int32_t)broker);
    assert_false(commit(&bench.producer, &error));
    assert_non_null(strstr(error.text, "Kafka at 127.0.0.1:"));

    rd_kafka_mock_broker_set_up(bench.cluster, (int32_t)broker);
    await_commit(&bench.producer);
    rd_kafka_consumer_group_metadata_t *fence = rd_kafka_consumer_group_metadata_new("group");
    lw_producer_end_dangling(&bench.producer, fence, 0);
    rd_kafka_consumer_group_metadata_destroy(fence);
    assert_null(bench.producer.handle);
    await_commit(&bench.producer);
    tear_down(&bench);
}

/* A producer that waited for its transaction's time-out would outlast the suite's. */
TEST(an_idle_producer_does_not_wait_for_a_coordinator_that_has_died)
{
    struct bench bench;
    set_up(&bench, INT64_C(15) * 60 * 1000);
    /* The producer hears of the death while it begins the transaction. */
    rd_kafka_mock_broker_set_rtt(bench.cluster, TRANSACTION_COORDINATOR, 200);
    rd_kafka_mock_coordinator_set(bench.cluster, "group", "group", LEADER);
    rd_kafka_mock_broker_set_down(bench.cluster, GROUP_COORDINATOR);
    await_commit(&bench.producer);
    rd_kafka_mock_broker_set_up(bench.cluster, GROUP_COORDINATOR);
    tear_down(&bench);
}

static int64_t default_timeout_ms(void)
{
    struct lw_settings settings;
    lw_settings_init(&settings);
    int64_t timeout_ms = settings.transaction_timeout_ms;
    lw_settings_deinit(&settings);
    return timeout_ms;
}

/* Kafka takes some 13 s if the coordinator was also its controller. An abort could tear the commit.
 */
TEST(a_commit_that_was_sent_outlasts_a_fail_over)
{
    enum {
        END_TXN = 26,
        THIRD_MS = 4500
    };
    struct bench bench;
    struct lw_error error;
    set_up(&bench, default_timeout_ms());
    for (int i = 0; i < 3; i++)
        rd_kafka_mock_broker_push_request_error_rtts(bench.cluster, TRANSACTION_COORDINATOR,
                                                     END_TXN, 1, RD_KAFKA_RESP_ERR_NOT_COORDINATOR,
                                                     THIRD_MS);
    assert_true(commit(&bench.producer, &error));
    tear_down(&bench);
}

TEST(a_commit_fails_while_the_transactions_coordinator_is_away)
{
    outlast_an_outage_of(TRANSACTION_COORDINATOR);
}

TEST(a_commit_fails_while_the_groups_coordinator_is_away)
{
    outlast_an_outage_of(GROUP_COORDINATOR);
}

TEST(a_commit_fails_while_a_partitions_leader_is_away)
{
    outlast_an_outage_of(LEADER);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_commit_fails_while_the_transactions_coordinator_is_away),
        cmocka_unit_test(a_commit_fails_while_the_groups_coordinator_is_away),
        cmocka_unit_test(an_idle_producer_does_not_wait_for_a_coordinator_that_has_died),
        cmocka_unit_test(a_commit_that_was_sent_outlasts_a_fail_over),
        cmocka_unit_test(a_commit_fails_while_a_partitions_leader_is_away),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

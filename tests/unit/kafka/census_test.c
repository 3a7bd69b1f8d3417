/* librdkafka's mock cluster moves a coordinator at an exact step, which a real broker cannot. */
#include <librdkafka/rdkafka.h>
#include <librdkafka/rdkafka_mock.h>

#include "kafka/census.h"
#include "tests/support/test.h"

enum {
    OFFSET_FETCH = 9 /* The request's key in Kafka's protocol. */
};

TEST(a_group_s_offsets_are_read_although_its_coordinator_has_just_moved)
{
    struct lw_arena arena = {0};
    struct lw_error error;
    rd_kafka_conf_t *conf = rd_kafka_conf_new();
    lw_kafka_conf_set(conf, "log_level", "0");
    rd_kafka_t *host = lw_kafka_open(RD_KAFKA_PRODUCER, conf, &error);
    rd_kafka_mock_cluster_t *cluster = rd_kafka_mock_cluster_new(host, 1);
    rd_kafka_mock_topic_create(cluster, "lootworks.crates.commands", 2, 1);
    rd_kafka_mock_push_request_errors(cluster, OFFSET_FETCH, 1, RD_KAFKA_RESP_ERR_NOT_COORDINATOR);
    struct lw_settings settings;
    lw_settings_init(&settings);
    settings.brokers = rd_kafka_mock_cluster_bootstraps(cluster);

    const int64_t *offsets = lw_census_offsets(&arena, &settings, "crates", 2, &error);
    require(offsets != NULL);
    assert_true(offsets[0] < 0 && offsets[1] < 0);

    lw_settings_deinit(&settings);
    rd_kafka_mock_cluster_destroy(cluster);
    rd_kafka_destroy(host);
    lw_arena_deinit(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_group_s_offsets_are_read_although_its_coordinator_has_just_moved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

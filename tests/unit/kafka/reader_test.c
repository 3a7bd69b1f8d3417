/* What a reader believes, on librdkafka's mock cluster with three replicas. */
#include "kafka/reader.h"

#include <librdkafka/rdkafka.h>
#include <librdkafka/rdkafka_mock.h>

#include "base/text.h"
#include "kafka/leaders.h"
#include "kafka/writer.h"
#include "tests/support/test.h"

#define TOPIC "log"

static rd_kafka_t *host;
static rd_kafka_mock_cluster_t *cluster;
static struct lw_settings settings;
static struct lw_error error;

static int set_up(void **state __attribute__((unused)))
{
    rd_kafka_conf_t *conf = rd_kafka_conf_new();
    lw_kafka_conf_set(conf, "log_level", "0");
    host = lw_kafka_open(RD_KAFKA_PRODUCER, conf, &error);
    cluster = rd_kafka_mock_cluster_new(host, 3);
    rd_kafka_mock_topic_create(cluster, TOPIC, 1, 3);
    rd_kafka_mock_partition_set_leader(cluster, TOPIC, 0, 1);
    lw_settings_init(&settings);
    settings.brokers = rd_kafka_mock_cluster_bootstraps(cluster);
    struct lw_writer *writer =
        lw_writer_open(&settings, &(struct lw_writer_options){.client_id = "test"}, &error);
    struct lw_writer_record record = {.topic = TOPIC, .value = lw_text_bytes("v")};
    bool written = lw_writer_send(writer, &record, &error) && lw_writer_flush(writer, &error);
    lw_writer_close(writer);
    return !written;
}

static int tear_down(void **state __attribute__((unused)))
{
    lw_settings_deinit(&settings);
    rd_kafka_mock_cluster_destroy(cluster);
    rd_kafka_destroy(host);
    return 0;
}

TEST(a_log_whose_replicas_agree_is_read_to_its_end)
{
    struct lw_reader *reader =
        lw_reader_open(&settings, "test", &(struct lw_reader_source){.topic = TOPIC}, 1, &error);
    require(reader != NULL);
    struct lw_reader_record record;
    assert_int_equal(lw_reader_next_to_end(reader, &record, &error), LW_READER_RECORD);
    assert_int_equal(lw_reader_next_to_end(reader, &record, &error), LW_READER_IDLE);
    lw_reader_close(reader);
}

TEST(an_offset_past_the_end_does_not_rewind_the_reader)
{
    struct lw_reader_source source = {.topic = TOPIC, .from = LW_FROM_OFFSET, .at = 5};
    assert_null(lw_reader_open(&settings, "test", &source, 1, &error));
    assert_contains(error.text, "shorter than");
}

/* That replica could be the leader's successor. */
TEST(a_leader_is_not_believed_while_a_replica_that_it_lists_is_silent)
{
    rd_kafka_mock_broker_set_rtt(cluster, 2, 60000);
    rd_kafka_t *admin = lw_admin_open(&settings, "test", &error);
    rd_kafka_topic_partition_list_t *list = lw_admin_partitions(TOPIC, 1, 0);
    struct lw_leaders leaders;
    assert_false(lw_leaders_confirm(&leaders, admin, &settings, list, 500, &error));
    assert_contains(error.text, "confirm who leads");
    lw_leaders_close(&leaders);
    rd_kafka_topic_partition_list_destroy(list);
    rd_kafka_destroy(admin);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_log_whose_replicas_agree_is_read_to_its_end),
        cmocka_unit_test(an_offset_past_the_end_does_not_rewind_the_reader),
        cmocka_unit_test(a_leader_is_not_believed_while_a_replica_that_it_lists_is_silent),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}

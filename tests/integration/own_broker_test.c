/* What we assume of Kafka itself, on a broker that expects two others and cleans its logs often. */
#include "kafka/admin.h"
#include "tests/integration/load.h"
#include "tests/integration/verbs.h"

/* A balance whose bytes nothing else in a segment has. */
#define AMOUNT "987654321"
#define AMOUNT_BYTES "\\xb1\\xd1\\xf9\\xd6\\x03"

static void compact_every_second(struct cluster *cluster, const char *topic)
{
    struct lw_error error;
    rd_kafka_t *admin = lw_admin_open(&cluster->settings, "tests", &error);
    rd_kafka_ConfigResource_t *config = rd_kafka_ConfigResource_new(RD_KAFKA_RESOURCE_TOPIC, topic);
    rd_kafka_ConfigResource_set_config(config, "cleanup.policy", "compact");
    rd_kafka_ConfigResource_set_config(config, "max.compaction.lag.ms", "1000");
    struct lw_admin_request request;
    lw_admin_begin(&request, admin, &cluster->settings);
    rd_kafka_AlterConfigs(admin, &config, 1, request.options, request.queue);
    require(lw_admin_wait(&request, &cluster->settings, "alter a topic", &error));
    lw_admin_end(&request);
    rd_kafka_ConfigResource_destroy(config);
    rd_kafka_destroy(admin);
}

static bool segments_hold_the_balance(struct cluster *cluster)
{
    return SHELL(cluster,
                 lw_text_format(&cluster->arena,
                                "find '%s' -path '*.crates.state-*' -name '*.log*' -print0 "
                                "| LC_ALL=C xargs -0 grep -laP '" AMOUNT_BYTES "' || true",
                                cluster->folder))
               .out[0] != '\0';
}

TEST(a_cold_start_makes_no_weak_topic_and_an_erasure_leaves_an_idle_partitions_segments)
{
    struct cluster *cluster = load_cluster("own-broker");
    cluster_own_broker(cluster,
                       WORDS("log.cleaner.backoff.ms=200", "log.segment.delete.delay.ms=0"));
    assert_contains(
        CLI_ERROR("topics", "create", "--topics-replication", "3", "--connect-timeout-ms", "2000"),
        "needs 3 replicas");
    START(cluster, "mailbox", "crates");
    const char *findings = RUN(cluster, "lootworks", "doctor", "crates").out;
    assert_contains(findings, "with 1 replica a record can be lost");
    assert_null(strstr(findings, "lose nothing"));

    CLI(0, "crate", "give", CRATE, AMOUNT, PLAYER);
    assert_true(segments_hold_the_balance(cluster));
    CLI(0, "player", "erase", PLAYER, "--reason", "asked");
    compact_every_second(cluster, lw_topic_name(&cluster->arena, cluster->settings.prefix, "crates",
                                                LW_TOPIC_STATE));
    EVENTUALLY(!segments_hold_the_balance(cluster));
    cluster_close(cluster);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            a_cold_start_makes_no_weak_topic_and_an_erasure_leaves_an_idle_partitions_segments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

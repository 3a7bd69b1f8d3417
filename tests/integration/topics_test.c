/* The CLI's verbs that need Kafka and no worker. */
#include <librdkafka/rdkafka.h>
#include <stdlib.h>

#include "tests/integration/harness/harness.h"

TEST(topics_are_missing_until_they_are_created_and_creating_twice_changes_nothing)
{
    struct cluster *cluster = cluster_open("topics");
    struct run check = RUN(cluster, "lootworks", "topics", "check", "mailbox");
    assert_contains(run_expect(check, 1), "missing");

    assert_contains(run_expect(RUN(cluster, "lootworks", "topics", "create", "mailbox"), 0),
                    "created");
    const char *again = run_expect(RUN(cluster, "lootworks", "topics", "create", "mailbox"), 0);
    assert_null(strstr(again, "created"));
    cluster_topics(cluster, "mailbox");
    cluster_close(cluster);
}

TEST(doctor_gives_the_versions_of_the_library_and_of_the_broker)
{
    struct cluster *cluster = cluster_open("versions");
    const char *findings = RUN(cluster, "lootworks", "doctor", "mailbox").out;
    assert_contains(findings,
                    lw_text_format(&cluster->arena, "librdkafka %s", rd_kafka_version_str()));
    /* The broker that the tests start, unless they were given another. */
    const char *release =
        run_expect(SHELL(cluster, "source deploy/lib/common.sh; source "
                                  "deploy/lib/kafka.sh; printf %s ${kafka_version%.*}"),
                   0);
    const char *line = strstr(findings, ", going by the requests");
    require(line != NULL);
    if (getenv("LW_TEST_BROKERS") == NULL)
        assert_contains(findings, lw_text_format(&cluster->arena, "Kafka %s", release));
    cluster_close(cluster);
}

TEST(tail_prints_what_is_there_and_names_a_record_that_does_not_decode)
{
    struct cluster *cluster = cluster_open("tail");
    AuditEvent *event = LW_NEW(&cluster->arena, AuditEvent);
    event->subject = PLAYER;
    event->sequence = 7;
    struct lw_bytes key = lw_text_bytes(PLAYER);
    cluster_append(cluster, "crates", LW_TOPIC_AUDIT, -1, key, lw_text_bytes("\xff\xff"));
    cluster_append(cluster, "crates", LW_TOPIC_AUDIT, -1, key,
                   lw_message_pack(&cluster->arena, event));
    cluster_flush(cluster);

    struct run tail = RUN(cluster, "lootworks", "tail", "crates", "audit", "--no-follow");
    json_t *line = cluster_json(cluster, run_expect(tail, 1));
    assert_string_equal(json_string_value(json_object_get(line, "sequence")), "7");
    assert_contains(tail.err, "Skipped offset 0");
    cluster_close(cluster);
}

TEST(a_request_that_no_worker_answers_says_what_to_check)
{
    struct cluster *cluster = cluster_open("unanswered");
    cluster_topics(cluster, "crates");
    struct run send = SHELL(cluster, "echo '{\"header\": {\"subject\": \"" PLAYER "\"}, "
                                     "\"listCrates\": {}}' |"
                                     "lootworks send crates --wait --timeout 0.1");
    run_expect(send, 1);
    assert_contains(send.err, "Check that lootworks-crates runs");
    cluster_close(cluster);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            topics_are_missing_until_they_are_created_and_creating_twice_changes_nothing),
        cmocka_unit_test(doctor_gives_the_versions_of_the_library_and_of_the_broker),
        cmocka_unit_test(tail_prints_what_is_there_and_names_a_record_that_does_not_decode),
        cmocka_unit_test(a_request_that_no_worker_answers_says_what_to_check),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

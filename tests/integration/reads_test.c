/* Fast reads on a real Kafka: with the answer topic, without it, and when no answer comes. */
#include "kafka/reader.h"
#include "tests/integration/load.h"
#include "tests/integration/verbs.h"

#define READ_KEYS                                                                               \
    "echo '{\"header\": {\"subject\": \"" PLAYER "\"}, \"getCrateStats\": {\"crate\": \"" CRATE \
    "\"}}' | lootworks send crates --wait --timeout 600"

static const char *topic_of(struct cluster *cluster, enum lw_topic_kind kind)
{
    return lw_topic_name(&cluster->arena, cluster->settings.prefix, "crates", kind);
}

static int64_t keys_in(struct cluster *cluster, struct run run)
{
    json_t *result = cluster_json(cluster, run_expect(run, 0));
    return strtoll(text_at(result, "crateStats.keys"), NULL, 10);
}

/* Each grant renews the worker's lease, and the read after it must show it. */
static bool is_read_fast(struct cluster *cluster, struct child *worker, int64_t *keys)
{
    assert_applied(CALL(cluster, give_keys(cluster, CRATE, 1)));
    assert_int_equal(keys_in(cluster, SHELL(cluster, READ_KEYS)), ++*keys);
    return child_metric(worker, "lootworks_fast_reads_total") > 0;
}

TEST(the_cli_reads_fast_where_the_answer_topic_exists_and_as_before_where_it_does_not)
{
    struct cluster *cluster = load_cluster("reads");
    struct child *worker = cluster_start(cluster, "crates");
    int64_t keys = 0;
    EVENTUALLY(is_read_fast(cluster, worker, &keys));

    child_stop(worker);
    cluster_delete_topic(cluster, topic_of(cluster, LW_TOPIC_ANSWERS));
    EVENTUALLY(strstr(CLI(0, "topics", "check", "crates"), "answers is missing, so reads") != NULL);
    child_restart(worker);
    assert_false(is_read_fast(cluster, worker, &keys));

    assert_contains(CLI(0, "topics", "create", "crates", "--topics-results-partitions", "7"),
                    "created");
    EVENTUALLY(is_read_fast(cluster, worker, &keys));
    cluster_close(cluster);
}

static bool next_is_fast(struct cluster *cluster, struct lw_reader *commands)
{
    struct lw_reader_record record;
    struct lw_error error;
    EVENTUALLY(lw_reader_next(commands, 100, &record, &error) == LW_READER_RECORD);
    return LW_UNPACK(&cluster->arena, CratesCommand, record.value)->header->fast_read;
}

TEST(a_fast_read_with_no_answer_is_sent_again_as_an_ordinary_command)
{
    struct cluster *cluster = load_cluster("reads-again");
    cluster_topics(cluster, "crates");
    struct child *reader = SPAWN(cluster, "bash", "-c", READ_KEYS);
    struct lw_reader_source source = {.topic = topic_of(cluster, LW_TOPIC_COMMANDS)};
    struct lw_error error;
    struct lw_reader *commands = lw_reader_open(&cluster->settings, "tests", &source, 1, &error);
    require(commands != NULL);
    assert_true(next_is_fast(cluster, commands));
    assert_false(next_is_fast(cluster, commands));
    lw_reader_close(commands);
    cluster_start(cluster, "crates");
    assert_contains(run_expect(child_wait(reader), 0), "crateStats");
    cluster_close(cluster);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            the_cli_reads_fast_where_the_answer_topic_exists_and_as_before_where_it_does_not),
        cmocka_unit_test(a_fast_read_with_no_answer_is_sent_again_as_an_ordinary_command),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

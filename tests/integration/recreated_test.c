/* Topics that are deleted and made again, under a running worker or a stopped one. */
#include "kafka/reader.h"
#include "kafka/trim.h"
#include "tests/integration/load.h"
#include "tests/integration/verbs.h"

enum {
    LONGER = 30 /* Records: more than any of the first topics has. */
};

static const char *topic_of(struct cluster *cluster, enum lw_topic_kind kind)
{
    return lw_topic_name(&cluster->arena, cluster->settings.prefix, "crates", kind);
}

static void recreate(struct cluster *cluster, enum lw_topic_kind kind)
{
    cluster_delete_topic(cluster, topic_of(cluster, kind));
    EVENTUALLY(strstr(RUN(cluster, "lootworks", "topics", "create", "crates").out, "created") !=
               NULL);
}

/* As happens by itself after a week. */
static void expire_offsets(struct cluster *cluster)
{
    struct lw_error error;
    rd_kafka_t *admin = lw_admin_open(&cluster->settings, "tests", &error);
    rd_kafka_DeleteGroup_t *group = rd_kafka_DeleteGroup_new(
        lw_text_format(&cluster->arena, "%s.crates", cluster->settings.prefix));
    struct lw_admin_request request;
    lw_admin_begin(&request, admin, &cluster->settings);
    rd_kafka_DeleteGroups(admin, &group, 1, request.options, request.queue);
    require(lw_admin_wait(&request, &cluster->settings, "delete a group", &error));
    size_t count;
    assert_null(rd_kafka_group_result_error(rd_kafka_DeleteGroups_result_groups(
        rd_kafka_event_DeleteGroups_result(request.answer), &count)[0]));
    lw_admin_end(&request);
    rd_kafka_DeleteGroup_destroy(group);
    rd_kafka_destroy(admin);
}

static void give(struct cluster *cluster, const char *amount)
{
    CLI(0, "crate", "give", CRATE, amount, PLAYER);
}

static int64_t keys(struct cluster *cluster)
{
    traffic_disconnect(cluster);
    return crate_stats(cluster, CRATE, PLAYER)->keys;
}

static struct child *start_with_five_keys(struct cluster *cluster)
{
    struct child *crates = cluster_start(cluster, "crates");
    give(cluster, "5");
    /* Its outputs are dated in the transaction after their first record. */
    CLI(0, "crate", "give", CRATE, "1", OTHER_PLAYER);
    return crates;
}

static void expect_doctor_to_name(struct cluster *cluster, enum lw_topic_kind kind)
{
    assert_contains(
        CLI(1, "doctor", "crates"),
        lw_text_format(&cluster->arena, "%s was deleted and made again", topic_of(cluster, kind)));
}

static void await_waiting(struct child *crates)
{
    EVENTUALLY(strstr(child_page(crates, "/readyz").body, "lacks rows") != NULL);
}

TEST(a_state_topic_stops_its_worker_and_is_mended_from_redis)
{
    struct cluster *cluster = load_cluster("new-state");
    struct child *crates = start_with_five_keys(cluster);
    recreate(cluster, LW_TOPIC_STATE);
    struct ticket waiting = POST(cluster, give_keys(cluster, CRATE, 1));
    cluster_flush(cluster);
    await_waiting(crates);
    expect_doctor_to_name(cluster, LW_TOPIC_STATE);
    child_stop(crates);
    assert_contains(CLI_ERROR("state", "backup", path_in(cluster, "backup")), "made again");
    assert_true(number_at(CLI_JSON(0, "state", "mend", "crates"), "rows") > 0);
    CLI(0, "state", "mend", "crates");

    REDIS(cluster, "FLUSHALL");
    child_restart(crates);
    assert_applied(cluster_answer(cluster, waiting));
    assert_int_equal(keys(cluster), 6);
    EVENTUALLY(RUN(cluster, "lootworks", "doctor", "crates").status == 0);
    cluster_verify(cluster);
    cluster_close(cluster);
}

TEST(a_state_topic_is_missed_even_without_redis_and_the_groups_offsets)
{
    struct cluster *cluster = load_cluster("lost-state");
    struct child *crates = start_with_five_keys(cluster);
    child_stop(crates);
    recreate(cluster, LW_TOPIC_STATE);
    expire_offsets(cluster);
    assert_contains(CLI_ERROR("state", "mend", "crates"), "may be behind");
    REDIS(cluster, "FLUSHALL");
    expect_doctor_to_name(cluster, LW_TOPIC_STATE);
    child_launch(crates);
    await_waiting(crates);
    child_stop(crates);
    assert_contains(CLI_ERROR("state", "mend", "crates", "--force"), "Restore a backup");
    cluster_close(cluster);
}

static void take_new(struct cluster *cluster, enum lw_topic_kind kind)
{
    expect_doctor_to_name(cluster, kind);
    assert_string_equal(text_at(CLI_JSON(0, "topics", "accept", "crates"), "accepted.0"),
                        topic_of(cluster, kind));
    EVENTUALLY(RUN(cluster, "lootworks", "doctor", "crates").status == 0);
}

static void post_keys(struct cluster *cluster)
{
    traffic_disconnect(cluster);
    for (int i = 0; i < LONGER; i++)
        POST(cluster, give_keys(cluster, CRATE, 1));
    cluster_flush(cluster);
}

TEST(a_command_topic_is_read_from_its_start_whatever_its_length)
{
    struct cluster *cluster = load_cluster("new-commands");
    struct child *crates = start_with_five_keys(cluster);
    child_signal(crates, SIGSTOP);
    recreate(cluster, LW_TOPIC_COMMANDS);
    post_keys(cluster);
    child_signal(crates, SIGCONT);
    assert_int_equal(keys(cluster), 5 + LONGER);
    take_new(cluster, LW_TOPIC_COMMANDS);

    recreate(cluster, LW_TOPIC_COMMANDS);
    give(cluster, "1");
    take_new(cluster, LW_TOPIC_COMMANDS);

    child_stop(crates);
    recreate(cluster, LW_TOPIC_COMMANDS);
    post_keys(cluster);
    REDIS(cluster, "FLUSHALL");
    assert_contains(CLI_ERROR("state", "backup", path_in(cluster, "backup")), "made again");
    child_restart(crates);
    assert_int_equal(keys(cluster), 6 + 2 * LONGER);
    take_new(cluster, LW_TOPIC_COMMANDS);
    cluster_close(cluster);
}

TEST(result_and_audit_topics_are_reported_empty_or_refilled)
{
    struct cluster *cluster = load_cluster("new-outputs");
    start_with_five_keys(cluster);
    const char *file = path_in(cluster, "audit.jsonl");
    CLI(0, "audit", "export", "--out", file);
    for (enum lw_topic_kind kind = LW_TOPIC_RESULTS; kind <= LW_TOPIC_AUDIT; kind++) {
        recreate(cluster, kind);
        expect_doctor_to_name(cluster, kind);
        for (int i = 0; i < 3; i++)
            give(cluster, "1");
        take_new(cluster, kind);
    }
    assert_contains(CLI(0, "crate", "give", CRATE, "1", PLAYER), "12");
    CLI(0, "verify", "--from", "1h");
    for (int i = 0; i < 3; i++)
        CLI(0, "crate", "give", CRATE, "1", OTHER_PLAYER);
    struct run resumed = RUN(cluster, "lootworks", "audit", "export", "--out", file, "--resume");
    run_expect(resumed, 1);
    assert_contains(resumed.err, "is not the log that it was");
    cluster_close(cluster);
}

static void append_records(struct cluster *cluster, enum lw_topic_kind kind, int count)
{
    traffic_disconnect(cluster);
    for (int i = 0; i < count; i++)
        cluster_append(cluster, "crates", kind, 0, lw_text_bytes("k"), lw_text_bytes("v"));
    cluster_flush(cluster);
}

static struct lw_reader_record next_record(struct lw_reader *reader)
{
    struct lw_reader_record record;
    struct lw_error error;
    EVENTUALLY(lw_reader_next(reader, 0, &record, &error) == LW_READER_RECORD);
    return record;
}

TEST(a_reader_goes_back_only_in_a_new_topic)
{
    struct cluster *cluster = cluster_open("new-reader");
    append_records(cluster, LW_TOPIC_RESULTS, 3);
    struct lw_reader_source source = {topic_of(cluster, LW_TOPIC_RESULTS), LW_PARTITIONS_ONE,
                                      .from = LW_FROM_OFFSET, .at = 2, .survives_recreation = true};
    struct lw_error error;
    struct lw_reader *reader = lw_reader_open(&cluster->settings, "test", &source, 1, &error);
    assert_int_equal(next_record(reader).offset, 2);
    recreate(cluster, LW_TOPIC_RESULTS);
    append_records(cluster, LW_TOPIC_RESULTS, 1);
    struct lw_reader_record first = next_record(reader);
    assert_int_equal(first.offset, 0);
    lw_reader_close(reader);

    source.at = 1;
    source.previous_ms = first.timestamp_ms;
    for (int is_new = 0; is_new <= 1; is_new++) {
        if (is_new)
            recreate(cluster, LW_TOPIC_RESULTS);
        append_records(cluster, LW_TOPIC_RESULTS, LONGER);
        reader = lw_reader_open(&cluster->settings, "test", &source, 1, &error);
        assert_int_equal(next_record(reader).offset, is_new ? 0 : 1);
        lw_reader_close(reader);
    }
    cluster_close(cluster);
}

TEST(only_commands_that_are_both_old_and_decided_are_deleted)
{
    struct cluster *cluster = cluster_open("trim");
    append_records(cluster, LW_TOPIC_COMMANDS, 5);
    const char *topic = topic_of(cluster, LW_TOPIC_COMMANDS);
    struct lw_settings settings = cluster->settings;
    struct lw_error error;
    rd_kafka_t *admin = lw_admin_open(&settings, "test", &error);
    /* With a day less than none, every record is old. */
    for (int days = 1; days >= -1; days -= 2) {
        settings.commands_retention_days = days;
        EVENTUALLY(lw_trim_commands(admin, &settings, topic, (int64_t[]){3}, 1, &error));
        rd_kafka_topic_partition_list_t *first =
            lw_admin_partitions(topic, 1, RD_KAFKA_OFFSET_BEGINNING);
        require(lw_admin_offsets(admin, &settings, first, &error));
        assert_int_equal(first->elems[0].offset, days > 0 ? 0 : 3);
        rd_kafka_topic_partition_list_destroy(first);
    }
    rd_kafka_destroy(admin);
    cluster_close(cluster);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_state_topic_stops_its_worker_and_is_mended_from_redis),
        cmocka_unit_test(a_state_topic_is_missed_even_without_redis_and_the_groups_offsets),
        cmocka_unit_test(a_command_topic_is_read_from_its_start_whatever_its_length),
        cmocka_unit_test(result_and_audit_topics_are_reported_empty_or_refilled),
        cmocka_unit_test(a_reader_goes_back_only_in_a_new_topic),
        cmocka_unit_test(only_commands_that_are_both_old_and_decided_are_deleted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

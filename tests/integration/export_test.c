/* An export that is interrupted, and a log whose start expires. No worker runs. */
#include "kafka/admin.h"
#include "tests/integration/harness/harness.h"

#define EXPORT "lootworks audit export --entry event --out $F/audit.csv --resume"
#define EXPORT_IS_THE_LOG \
    "cmp <(sort $F/audit.csv) <(lootworks audit export --entry event --format csv | sort)"

enum {
    PLAYERS = 50
};

static struct cluster *cluster;
static int64_t rounds_so_far;

static struct run shell(const char *script)
{
    return SHELL(cluster, lw_text_format(&cluster->arena, "F='%s'; %s", cluster->folder, script));
}

/* In each round, every player gets one coin. */
static void append_rounds(int rounds)
{
    AuditEvent *event = LW_NEW(&cluster->arena, AuditEvent);
    Movement *movement = LW_NEW(&cluster->arena, Movement);
    LW_APPEND(&cluster->arena, event->movements, event->n_movements, movement);
    event->worker = LW_BORROW("enchant");
    event->decided_at_ms = lw_clock_wall_ms();
    movement->ledger = LW_BORROW("coins");
    movement->delta = 1;
    for (int i = 0; i < rounds; i++) {
        movement->balance = ++rounds_so_far;
        event->sequence = (uint64_t)rounds_so_far;
        for (size_t player = 1; player <= PLAYERS; player++) {
            event->subject = LW_BORROW(cluster_player(cluster, player));
            cluster_append(cluster, "enchant", LW_TOPIC_AUDIT, -1, lw_text_bytes(event->subject),
                           lw_message_pack(&cluster->arena, event));
        }
    }
    cluster_flush(cluster);
}

/* As retention would, in time. */
static void expire_everything(void)
{
    struct lw_error error;
    rd_kafka_t *kafka = lw_admin_open(&cluster->settings, "test", &error);
    require(kafka != NULL);
    const char *topic =
        lw_topic_name(&cluster->arena, cluster->settings.prefix, "enchant", LW_TOPIC_AUDIT);
    rd_kafka_topic_partition_list_t *ends =
        lw_admin_partitions(topic, CLUSTER_AUDIT_PARTITIONS, RD_KAFKA_OFFSET_END);
    rd_kafka_DeleteRecords_t *deletion = rd_kafka_DeleteRecords_new(ends);
    struct lw_admin_request request;
    lw_admin_begin(&request, kafka, &cluster->settings);
    rd_kafka_DeleteRecords(kafka, &deletion, 1, request.options, request.queue);
    assert_true(lw_admin_wait(&request, &cluster->settings, "delete records", &error));
    lw_admin_end(&request);
    rd_kafka_DeleteRecords_destroy(deletion);
    rd_kafka_topic_partition_list_destroy(ends);
    rd_kafka_destroy(kafka);
}

static int open_cluster(void **state)
{
    (void)state;
    cluster = cluster_open("export");
    cluster_topics(cluster, "enchant");
    return 0;
}

static int close_cluster(void **state)
{
    (void)state;
    cluster_close(cluster);
    return 0;
}

/* A limit on file size, in KiB, stops it in mid-row: by a signal, or as a full disk would. */
TEST(an_export_that_is_killed_or_runs_out_of_room_resumes_with_no_gap_and_no_repeat)
{
    append_rounds(500);
    assert_int_equal(shell("ulimit -c 0 -f 1000; " EXPORT).status, 128 + SIGXFSZ);
    struct run full = shell("trap '' XFSZ; ulimit -f 4000; " EXPORT);
    assert_int_equal(full.status, 1);
    assert_contains(full.err, "Make room, then give --resume");
    assert_contains(run_expect(shell(EXPORT), 0), "Wrote 15,000 events");
    run_expect(shell(EXPORT_IS_THE_LOG), 0);
}

TEST(a_later_run_adds_what_is_new_and_must_have_the_same_options)
{
    append_rounds(2);
    assert_contains(shell(EXPORT " --server a").err, "Resume with the options");
    assert_contains(run_expect(shell(EXPORT), 0), "Wrote 100 events");
    assert_contains(run_expect(shell(EXPORT), 0), "Wrote 0 events");
    run_expect(shell(EXPORT_IS_THE_LOG), 0);
    assert_contains(run_expect(shell("lootworks verify --file $F/audit.csv"), 0), "25,100");
}

TEST(events_that_expired_unread_are_reported_and_the_rest_still_verifies)
{
    append_rounds(1);
    expire_everything();
    append_rounds(3);
    struct run run = shell(EXPORT);
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "expired unread");
    assert_contains(run.out, "Wrote 150 events");
    assert_contains(run_expect(shell("lootworks verify"), 0), "taken on trust: 50.");
    assert_contains(run_expect(shell("lootworks verify --file $F/audit.csv"), 1),
                    "Events 503 to 503 are missing");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            an_export_that_is_killed_or_runs_out_of_room_resumes_with_no_gap_and_no_repeat),
        cmocka_unit_test(a_later_run_adds_what_is_new_and_must_have_the_same_options),
        cmocka_unit_test(events_that_expired_unread_are_reported_and_the_rest_still_verifies),
    };
    return cmocka_run_group_tests(tests, open_cluster, close_cluster);
}

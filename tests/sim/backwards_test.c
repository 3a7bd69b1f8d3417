/* Nothing goes backwards on the word of a stale broker, a topic that was made again, or a clock. */
#include "proto/audit.h"
#include "runtime/progress.h"
#include "tests/sim/scene.h"

enum {
    HOUR_MS = 60 * 60 * 1000,
    /* More rounds of requests than the topics that they replace have had. */
    LONGER = 12,
};

static void expect_to_wait(struct scene *scene, const char *reason)
{
    size_t results = scene_count(scene, LW_TOPIC_RESULTS);
    lab_run(scene->lab, 40000);
    assert_null(scene->lab->problem);
    assert_int_equal(scene_count(scene, LW_TOPIC_RESULTS), results);
    assert_non_null(scene_stats(scene)->not_ready);
    assert_contains(scene_stats(scene)->not_ready, reason);
}

static void believe_the_stale_broker(struct scene *scene, bool believe)
{
    scene->lab->stale_until_ms = believe ? INT64_MAX : 0;
    scene->lab->stale_percent = 100;
}

/* The broker is cut off either before anything was written, or after the first five keys. */
static void outlast_a_stale_broker(bool from_the_start, bool wipe_redis)
{
    struct scene scene = scene_with_keys();
    if (!from_the_start)
        lab_cut_off_broker(scene.lab);
    scene_give_keys(&scene, 2);
    scene_settle(&scene);
    struct lw_mark mark = scene.crates->copies[0].mark;
    if (wipe_redis)
        lab_redis_wipe(scene.lab);
    believe_the_stale_broker(&scene, true);
    scene_restart(&scene);
    scene_give_keys(&scene, 1);
    lab_run(scene.lab, 40000);
    assert_int_equal(scene_count(&scene, LW_TOPIC_RESULTS), 2 * SCENE_PLAYERS);
    if (!wipe_redis) {
        assert_int_equal(scene.crates->copies[0].mark.offset, mark.offset);
        assert_contains(scene_stats(&scene)->not_ready, "a broker is cut off");
    }
    believe_the_stale_broker(&scene, false);
    scene_settle(&scene);
    scene_expect_keys(&scene, 8);
    assert_int_equal(scene_count(&scene, LW_TOPIC_RESULTS), 3 * SCENE_PLAYERS);
    assert_int_equal(scene_count(&scene, LW_TOPIC_DEAD_LETTERS), 0);
    scene_close(&scene);
}

TEST(a_stale_end_of_the_state_topic_is_waited_out)
{
    for (int i = 0; i < 4; i++)
        outlast_a_stale_broker(i / 2, i % 2);
}

/* Partition 1 has state and no command, as after a restore, so no transaction shows its end. */
TEST(an_idle_partition_that_a_stale_broker_called_empty_is_restored)
{
    struct scene scene = scene_open(1);
    struct lab_worker *crates = scene.crates;
    lab_log_append(
        &crates->logs[LW_TOPIC_COMMANDS][0], &scene.lab->arena,
        (struct lw_record){0, 0, scene.lab->now_ms, lw_text_bytes(LW_TICK_KEY), lw_text_bytes("")},
        NULL);
    scene_settle(&scene);
    uint64_t lineage = crates->copies[1].mark.lineage;
    assert_int_not_equal(lineage, 0);

    lab_cut_off_broker(scene.lab);
    crates->logs[LW_TOPIC_STATE][1].stale_high = 0;
    crates->stale_committed[1] = (struct lw_committed){-1, 0};
    lab_redis_wipe(scene.lab);
    believe_the_stale_broker(&scene, true);
    scene_restart(&scene);
    lab_run(scene.lab, 3000);
    assert_true(crates->copies[1].mark.whole);
    assert_int_equal(crates->copies[1].mark.lineage, 0);

    believe_the_stale_broker(&scene, false);
    lab_run(scene.lab, 3000);
    assert_int_equal(crates->copies[1].mark.lineage, lineage);
    scene_close(&scene);
}

TEST(a_stale_end_of_the_command_topic_lowers_no_offset)
{
    struct scene scene = scene_with_keys();
    lab_cut_off_broker(scene.lab);
    scene_give_keys(&scene, 2);
    scene_settle(&scene);
    believe_the_stale_broker(&scene, true);
    for (size_t i = 0; i < LAB_PARTITIONS; i++)
        scene.crates->nodes[0].cursors[0][i].stale = true;
    expect_to_wait(&scene, "old end of the command topic");
    believe_the_stale_broker(&scene, false);
    scene_give_keys(&scene, 1);
    scene_settle(&scene);
    assert_int_equal(scene_count(&scene, LW_TOPIC_RESULTS), 3 * SCENE_PLAYERS);
    assert_int_equal(scene_count(&scene, LW_TOPIC_DEAD_LETTERS), 0);
    scene_close(&scene);
}

enum {
    RESTARTS = 1,
    REDIS_WIPED = 2,
    OFFSETS_EXPIRE = 4,
    ALL_CIRCUMSTANCES = 8,
};

static void recreate(struct scene *scene, enum lw_topic_kind topic, int circumstances, int rounds)
{
    if (circumstances & RESTARTS)
        lab_node_stop(&scene->crates->nodes[0]);
    lab_recreate(scene->lab, scene->crates, topic);
    if (circumstances & REDIS_WIPED)
        lab_redis_wipe(scene->lab);
    if (circumstances & OFFSETS_EXPIRE)
        lab_expire_offsets(scene->crates);
    for (int i = 0; i < rounds; i++)
        scene_give_keys(scene, 1);
    if (circumstances & RESTARTS)
        lab_node_start(&scene->crates->nodes[0]);
}

TEST(nothing_is_served_from_a_state_topic_that_was_made_again)
{
    for (int circumstances = 0; circumstances < ALL_CIRCUMSTANCES; circumstances++) {
        struct scene scene = scene_with_keys();
        size_t rows = scene.crates->copies[0].rows.count;
        recreate(&scene, LW_TOPIC_STATE, circumstances, 1);
        expect_to_wait(&scene, "made again");
        /* By now the topic may hold aborted records, which must not pass for state. */
        scene_restart(&scene);
        expect_to_wait(&scene, "made again");
        assert_int_equal(scene.crates->copies[0].rows.count,
                         circumstances & REDIS_WIPED ? 0 : rows);
        lab_mend_state(scene.lab, scene.crates);
        scene_settle(&scene);
        scene_expect_keys(&scene, 6);
        scene_close(&scene);
    }
}

static bool redis_is_at_the_groups_offsets(const struct scene *scene)
{
    for (size_t i = 0; i < LAB_PARTITIONS; i++) {
        const Progress *copy =
            lw_progress_unpack(&scene->lab->arena, scene->crates->copies[i].progress);
        if (copy->input_offset != scene->crates->committed[i].offset)
            return false;
    }
    return true;
}

/* Several batches of a backlog have committed, and Redis has none of them. */
static struct scene scene_in_a_backlog(int rounds)
{
    struct scene scene = scene_with_keys();
    scene.lab->batch_size = SCENE_PLAYERS;
    scene.lab->cache_bytes = 1 << 20;
    scene_restart(&scene);
    scene_settle(&scene);
    int64_t copied = scene.crates->copies[0].mark.offset;
    for (int i = 0; i < rounds; i++)
        scene_give_keys(&scene, 1);
    for (uint64_t until = scene_stats(&scene)->batches + 10; scene_stats(&scene)->batches < until;)
        lab_node_step(&scene.crates->nodes[0]);
    assert_int_equal(scene.crates->copies[0].mark.offset, copied);
    assert_false(redis_is_at_the_groups_offsets(&scene));
    return scene;
}

TEST(rows_that_a_backlog_kept_from_redis_outlive_a_crash)
{
    struct scene scene = scene_in_a_backlog(40);
    lab_node_crash(&scene.crates->nodes[0], 1);
    scene_settle(&scene);
    scene_expect_keys(&scene, 45);
    scene_close(&scene);
}

TEST(a_state_topic_that_is_lost_in_a_backlog_can_be_mended)
{
    struct scene scene = scene_in_a_backlog(40);
    lab_recreate(scene.lab, scene.crates, LW_TOPIC_STATE);
    expect_to_wait(&scene, "made again");
    assert_true(redis_is_at_the_groups_offsets(&scene));
    lab_mend_state(scene.lab, scene.crates);
    scene_settle(&scene);
    scene_expect_keys(&scene, 45);
    scene_close(&scene);
}

TEST(a_stale_broker_does_not_hide_that_the_state_topic_was_made_again)
{
    struct scene scene = scene_with_keys();
    recreate(&scene, LW_TOPIC_STATE, ALL_CIRCUMSTANCES - 1, 1);
    believe_the_stale_broker(&scene, true);
    expect_to_wait(&scene, "made again");
    lab_close(scene.lab);
}

TEST(an_idle_worker_notices_that_its_state_topic_was_made_again)
{
    struct scene scene = scene_with_keys();
    lab_run(scene.lab, 100000);
    lab_recreate(scene.lab, scene.crates, LW_TOPIC_STATE);
    lab_run(scene.lab, 3000);
    assert_contains(scene_stats(&scene)->not_ready, "made again");
    lab_close(scene.lab);
}

TEST(a_state_topic_that_lost_its_tail_is_not_served)
{
    struct scene scene = scene_with_keys();
    struct lab_log before = scene.crates->logs[LW_TOPIC_STATE][0];
    scene_give_keys(&scene, 1);
    scene_settle(&scene);
    scene.crates->logs[LW_TOPIC_STATE][0] = before;
    lab_redis_wipe(scene.lab);
    scene_restart(&scene);
    expect_to_wait(&scene, "its commands were decided up to");
    lab_close(scene.lab);
}

static int64_t recreated_at_ms(struct scene *scene, enum lw_topic_kind topic)
{
    Progress *progress =
        lab_last_progress(&scene->lab->arena, &scene->crates->logs[LW_TOPIC_STATE][0]).progress;
    return *lw_progress_date(progress, topic).recreated_at_ms;
}

static void outlast_recreation(enum lw_topic_kind topic, int circumstances, int rounds)
{
    struct scene scene = scene_with_keys();
    recreate(&scene, topic, circumstances, rounds);
    lab_run(scene.lab, 10000);
    scene_expect_keys(&scene, 5 + rounds);
    assert_null(scene_stats(&scene)->not_ready);
    assert_int_equal(scene_count(&scene, LW_TOPIC_DEAD_LETTERS), LAB_PARTITIONS);
    LW_EACH_DATED_TOPIC(kind)
    assert_int_equal(recreated_at_ms(&scene, kind) != 0, kind == topic);

    lab_log_append(&scene.crates->logs[LW_TOPIC_COMMANDS][0], &scene.lab->arena,
                   (struct lw_record){0, 0, scene.lab->now_ms, lw_text_bytes(LW_TICK_KEY),
                                      lw_text_bytes(LW_ACCEPT_VALUE)},
                   NULL);
    lab_run(scene.lab, 10000);
    assert_int_equal(recreated_at_ms(&scene, topic), 0);
    assert_int_equal(scene_count(&scene, LW_TOPIC_DEAD_LETTERS), LAB_PARTITIONS);
    scene_close(&scene);
}

TEST(another_topic_that_was_made_again_is_reported_whatever_its_length)
{
    LW_EACH_DATED_TOPIC(topic)
    for (int circumstances = 0; circumstances < ALL_CIRCUMSTANCES; circumstances++)
        for (int rounds = 1; rounds <= LONGER; rounds += rounds < 3 ? 1 : LONGER - 3)
            outlast_recreation(topic, circumstances, rounds);
}

/* The commands come from the new topic's leader, and the question about its age goes elsewhere. */
TEST(a_stale_broker_does_not_hide_that_the_command_topic_was_made_again)
{
    struct scene scene = scene_with_keys();
    lab_recreate(scene.lab, scene.crates, LW_TOPIC_COMMANDS);
    lab_cut_off_broker(scene.lab);
    believe_the_stale_broker(&scene, true);
    for (int i = 0; i < 3; i++)
        scene_give_keys(&scene, 1);
    lab_run(scene.lab, 1000);
    believe_the_stale_broker(&scene, false);
    scene_settle(&scene);
    assert_int_equal(scene_count(&scene, LW_TOPIC_RESULTS), 4 * SCENE_PLAYERS);
    scene_expect_keys(&scene, 8);
    scene_close(&scene);
}

static void skew(struct scene *scene, int64_t broker_ms, int64_t worker_ms)
{
    scene->lab->broker_skew_ms = broker_ms;
    scene->crates->nodes[0].skew_ms = worker_ms;
}

TEST(two_clocks_that_jump_ahead_end_nothing_early)
{
    struct scene scene = scene_with_keys();
    scene_reserve(&scene, false);
    lab_run(scene.lab, 3000);
    struct lab_log *log = &scene.crates->logs[LW_TOPIC_STATE][0];
    int64_t began_ms = scene.lab->now_ms;
    skew(&scene, HOUR_MS, HOUR_MS);
    scene_give_keys(&scene, 1);
    lab_run(scene.lab, 20000);
    assert_int_equal(scene_open_reservations(&scene), SCENE_PLAYERS);
    assert_in_range(lab_last_progress(&scene.lab->arena, log).progress->now_ms, began_ms,
                    scene.lab->now_ms);
    skew(&scene, 0, 0);
    lab_run(scene.lab, 45000);
    assert_int_equal(scene_open_reservations(&scene), 0);
    scene_close(&scene);
}

TEST(a_broker_whose_clock_alone_is_ahead_does_not_move_time)
{
    struct scene scene = scene_with_keys();
    skew(&scene, 45000, 0);
    scene_give_keys(&scene, 1);
    scene_settle(&scene);
    assert_true(lab_last_progress(&scene.lab->arena, &scene.crates->logs[LW_TOPIC_STATE][0])
                    .progress->now_ms <= scene.lab->now_ms);
    scene_close(&scene);
}

TEST(clocks_that_stay_ahead_are_believed_in_the_end)
{
    struct scene scene = scene_with_keys();
    skew(&scene, HOUR_MS, HOUR_MS);
    lab_run(scene.lab, 6 * 60000);
    scene_give_keys(&scene, 1);
    scene_settle(&scene);
    assert_true(lab_last_progress(&scene.lab->arena, &scene.crates->logs[LW_TOPIC_STATE][0])
                    .progress->now_ms > scene.lab->now_ms + HOUR_MS - 5000);
    scene_close(&scene);
}

TEST(a_worker_whose_clock_is_ahead_sets_time_outs_of_the_right_length)
{
    struct scene scene = scene_with_keys();
    skew(&scene, 0, HOUR_MS);
    scene_restart(&scene);
    scene_reserve(&scene, false);
    lab_run(scene.lab, 55000);
    assert_int_equal(scene_open_reservations(&scene), SCENE_PLAYERS);
    lab_run(scene.lab, 15000);
    assert_int_equal(scene_open_reservations(&scene), 0);
    scene_close(&scene);
}

TEST(a_receipt_outlives_the_mending_of_clocks_that_were_behind)
{
    struct scene scene = scene_open(1);
    scene.sender_skew_ms = -48 * (int64_t)HOUR_MS;
    skew(&scene, scene.sender_skew_ms, 0);
    scene_give_keys(&scene, 5);
    scene_reserve(&scene, true);
    scene_settle(&scene);
    scene_expect_keys(&scene, 4);
    skew(&scene, 0, 0);
    lab_run(scene.lab, 10 * 60000);
    size_t events = scene_count(&scene, LW_TOPIC_AUDIT);
    size_t results = scene_count(&scene, LW_TOPIC_RESULTS);

    /* A repeat is answered, and not audited as TOO_OLD would be. */
    scene.requests -= SCENE_PLAYERS;
    scene_reserve(&scene, true);
    scene_settle(&scene);
    assert_int_equal(scene_count(&scene, LW_TOPIC_RESULTS), results + SCENE_PLAYERS);
    assert_int_equal(scene_count(&scene, LW_TOPIC_AUDIT), events);
    scene_close(&scene);
}

static size_t count_refusals(struct scene *scene, const char *code)
{
    size_t count = 0;
    for (size_t i = 0; i < LAB_PARTITIONS; i++) {
        const struct lab_log *log = &scene->crates->logs[LW_TOPIC_AUDIT][i];
        int64_t offset = 0;
        for (const struct lw_record *record; (record = lab_log_next(log, &offset)) != NULL;) {
            const AuditEvent *event = LW_UNPACK(&scene->lab->arena, AuditEvent, record->value);
            count += event->refusal != NULL && lw_text_equal(event->refusal->code, code);
        }
    }
    return count;
}

static void call_off(int64_t broker_skew_ms, int64_t mailbox_skew_ms)
{
    struct scene scene = scene_open(1);
    scene.calls_off = true;
    scene.sender_skew_ms = mailbox_skew_ms;
    skew(&scene, broker_skew_ms, 0);
    int64_t dated_ms = scene.lab->now_ms + mailbox_skew_ms;
    scene_reserve(&scene, true);
    scene_settle(&scene);
    assert_int_equal(count_refusals(&scene, "CALLED_OFF"), SCENE_PLAYERS);

    /* A copy that outlives the receipt is still not judged again. */
    skew(&scene, 0, 0);
    scene_skip(&scene, 25 * (int64_t)HOUR_MS);
    lab_run(scene.lab, 10 * 60000);
    scene.requests -= SCENE_PLAYERS;
    scene.sender_skew_ms = dated_ms - scene.lab->now_ms;
    scene_reserve(&scene, true);
    scene_settle(&scene);
    assert_int_equal(count_refusals(&scene, "TOO_OLD"), SCENE_PLAYERS);
    scene_close(&scene);
}

TEST(a_call_off_is_judged_though_a_clock_is_behind)
{
    call_off(-48 * (int64_t)HOUR_MS, 0);
    call_off(0, -48 * (int64_t)HOUR_MS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stale_end_of_the_state_topic_is_waited_out),
        cmocka_unit_test(an_idle_partition_that_a_stale_broker_called_empty_is_restored),
        cmocka_unit_test(a_stale_end_of_the_command_topic_lowers_no_offset),
        cmocka_unit_test(nothing_is_served_from_a_state_topic_that_was_made_again),
        cmocka_unit_test(rows_that_a_backlog_kept_from_redis_outlive_a_crash),
        cmocka_unit_test(a_state_topic_that_is_lost_in_a_backlog_can_be_mended),
        cmocka_unit_test(a_stale_broker_does_not_hide_that_the_state_topic_was_made_again),
        cmocka_unit_test(an_idle_worker_notices_that_its_state_topic_was_made_again),
        cmocka_unit_test(a_state_topic_that_lost_its_tail_is_not_served),
        cmocka_unit_test(another_topic_that_was_made_again_is_reported_whatever_its_length),
        cmocka_unit_test(a_stale_broker_does_not_hide_that_the_command_topic_was_made_again),
        cmocka_unit_test(two_clocks_that_jump_ahead_end_nothing_early),
        cmocka_unit_test(a_broker_whose_clock_alone_is_ahead_does_not_move_time),
        cmocka_unit_test(clocks_that_stay_ahead_are_believed_in_the_end),
        cmocka_unit_test(a_worker_whose_clock_is_ahead_sets_time_outs_of_the_right_length),
        cmocka_unit_test(a_receipt_outlives_the_mending_of_clocks_that_were_behind),
        cmocka_unit_test(a_call_off_is_judged_though_a_clock_is_behind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

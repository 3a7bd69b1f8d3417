/* The runtime in situations that a real broker cannot be brought into quickly. */
#include "runtime/progress.h"
#include "tests/sim/scene.h"

#define DAY_MS INT64_C(86400000)

static void expect_to_stop_with(struct scene *scene, const char *reason)
{
    lab_run(scene->lab, 5000);
    assert_null(scene->crates->nodes[0].runtime);
    assert_contains(scene->lab->problem, reason);
    lab_close(scene->lab);
}

static void write_state(struct scene *scene, const char *key, struct lw_bytes value)
{
    lab_log_append(&scene->crates->logs[LW_TOPIC_STATE][0], &scene->lab->arena,
                   (struct lw_record){.key = lw_text_bytes(key), .value = value}, NULL);
    scene_restart(scene);
}

TEST(a_takeover_with_redis_warm_reads_no_row_again)
{
    struct scene scene = scene_with_keys();
    scene_restart(&scene);
    scene_give_keys(&scene, 1);
    scene_settle(&scene);
    assert_int_equal(scene_stats(&scene)->catch_ups, LAB_PARTITIONS);
    assert_int_equal(scene_stats(&scene)->rebuilds, 0);
    assert_int_equal(scene_stats(&scene)->restored_rows, 0);
    scene_expect_keys(&scene, 6);
    scene_close(&scene);
}

TEST(a_restore_that_meets_a_later_owners_rows_starts_again)
{
    struct scene scene = scene_with_keys();
    scene.lab->batch_size = 1;
    for (int i = 0; i < 20; i++)
        scene_give_keys(&scene, 1);
    scene_settle(&scene);
    lab_redis_wipe(scene.lab);
    scene_restart(&scene);
    while (scene_stats(&scene)->rebuilds == 0)
        lab_round(scene.lab);
    struct lab_log *log = &scene.crates->logs[LW_TOPIC_STATE][0];
    lab_log_append(log, &scene.lab->arena, log->entries[log->count - 1].record, NULL);
    bool noticed = false;
    for (int i = 0; i < 200 && !noticed; i++) {
        lab_round(scene.lab);
        const char *reason = scene_stats(&scene)->not_ready;
        noticed = reason != NULL && strstr(reason, "Another instance has written") != NULL;
    }
    assert_true(noticed);
    scene_close(&scene);
}

TEST(a_stale_redis_is_caught_up_and_not_rebuilt)
{
    struct scene scene = scene_with_keys();
    lab_redis_snapshot(scene.lab);
    scene_reserve(&scene, true);
    scene_settle(&scene);
    lab_redis_roll_back(scene.lab);
    scene_settle(&scene);
    assert_int_equal(scene_stats(&scene)->rebuilds, 0);
    assert_true(scene_stats(&scene)->restored_rows >= SCENE_PLAYERS);
    scene_close(&scene);
}

TEST(an_evicted_index_is_rebuilt_and_its_wake_ups_still_come)
{
    struct scene scene = scene_with_keys();
    scene_reserve(&scene, false);
    lab_run(scene.lab, 3000);
    assert_int_equal(scene_open_reservations(&scene), SCENE_PLAYERS);
    sorted_clear(&scene.crates->copies[1].members);
    scene.crates->copies[1].members_evicted = true;
    lab_run(scene.lab, 70000);
    assert_int_equal(scene_stats(&scene)->rebuilds, 1);
    assert_int_equal(scene_open_reservations(&scene), 0);
    scene_close(&scene);
}

TEST(a_copy_from_before_tombstones_expired_is_rebuilt)
{
    struct scene scene = scene_with_keys();
    scene_reserve(&scene, false);
    scene_settle(&scene);
    lab_redis_snapshot(scene.lab);
    lab_run(scene.lab, 70000);
    lab_node_stop(&scene.crates->nodes[0]);
    scene.lab->now_ms += 8 * DAY_MS;
    for (size_t i = 0; i < LAB_PARTITIONS; i++)
        lab_log_compact(&scene.crates->logs[LW_TOPIC_STATE][i], &scene.lab->arena,
                        scene.lab->now_ms - LW_TOPIC_TOMBSTONE_RETENTION_MS);
    lab_redis_roll_back(scene.lab);
    lab_node_start(&scene.crates->nodes[0]);
    lab_run(scene.lab, 10000);
    assert_int_equal(scene_open_reservations(&scene), 0);
    scene_close(&scene);
}

/* As when the broker's clock jumps ahead: the copy is recent by the worker's clock. */
TEST(a_recent_copy_is_rebuilt_if_tombstones_expired_early)
{
    struct scene scene = scene_with_keys();
    scene_reserve(&scene, false);
    scene_settle(&scene);
    lab_redis_snapshot(scene.lab);
    lab_run(scene.lab, 70000);
    lab_node_stop(&scene.crates->nodes[0]);
    for (size_t i = 0; i < LAB_PARTITIONS; i++)
        lab_log_compact(&scene.crates->logs[LW_TOPIC_STATE][i], &scene.lab->arena, INT64_MAX);
    lab_redis_roll_back(scene.lab);
    lab_node_start(&scene.crates->nodes[0]);
    lab_run(scene.lab, 10000);
    assert_int_equal(scene_stats(&scene)->rebuilds, LAB_PARTITIONS);
    assert_int_equal(scene_open_reservations(&scene), 0);
    scene_close(&scene);
}

static void restore_some_rows(struct scene *scene)
{
    for (uint64_t rows = scene_stats(scene)->restored_rows;
         scene_stats(scene)->restored_rows == rows; scene->lab->now_ms += LAB_ROUND_MS) {
        lab_kafka_tend(scene->lab);
        lab_node_step(&scene->crates->nodes[0]);
    }
}

/* A compacted log has no progress record until its end. */
TEST(a_roll_back_in_the_middle_of_a_rebuild_is_noticed)
{
    struct scene scene = scene_with_keys();
    for (int i = 0; i < 10; i++)
        scene_give_keys(&scene, 1);
    scene_settle(&scene);
    lab_node_stop(&scene.crates->nodes[0]);
    for (size_t i = 0; i < LAB_PARTITIONS; i++) {
        lab_log_compact(&scene.crates->logs[LW_TOPIC_STATE][i], &scene.lab->arena, 0);
        lab_copy_clear(&scene.crates->copies[i]);
    }
    scene.lab->batch_size = 1;
    lab_node_start(&scene.crates->nodes[0]);
    restore_some_rows(&scene);
    lab_redis_snapshot(scene.lab);
    restore_some_rows(&scene);
    lab_redis_roll_back(scene.lab);
    scene_close(&scene);
}

TEST(a_copy_of_another_state_topic_is_not_trusted)
{
    struct scene scene = scene_with_keys();
    lab_redis_snapshot(scene.lab);
    lab_node_stop(&scene.crates->nodes[0]);
    memset(scene.crates->logs, 0, sizeof scene.crates->logs);
    lab_expire_offsets(scene.crates);
    lab_redis_wipe(scene.lab);
    lab_node_start(&scene.crates->nodes[0]);
    for (int i = 0; i < 3; i++) {
        scene_give_keys(&scene, 1);
        scene_settle(&scene);
    }
    lab_redis_roll_back(scene.lab);
    scene_settle(&scene);
    scene_expect_keys(&scene, 3);
    scene_close(&scene);
}

TEST(expired_group_offsets_replay_nothing)
{
    struct scene scene = scene_with_keys();
    lab_node_stop(&scene.crates->nodes[0]);
    lab_expire_offsets(scene.crates);
    lab_node_start(&scene.crates->nodes[0]);
    scene_give_keys(&scene, 1);
    scene_settle(&scene);
    assert_int_equal(scene_count(&scene, LW_TOPIC_RESULTS), 2 * SCENE_PLAYERS);
    scene_close(&scene);
}

static void expire_all_commands(struct scene *scene)
{
    for (size_t i = 0; i < LAB_PARTITIONS; i++) {
        struct lab_log *log = &scene->crates->logs[LW_TOPIC_COMMANDS][i];
        lab_log_truncate(log, log->high);
    }
}

TEST(commands_that_expired_unread_are_a_dead_letter_and_the_partition_goes_on)
{
    struct scene scene = scene_with_keys();
    lab_node_stop(&scene.crates->nodes[0]);
    scene_give_keys(&scene, 100);
    expire_all_commands(&scene);
    scene_give_keys(&scene, 1);
    lab_node_start(&scene.crates->nodes[0]);
    scene_settle(&scene);
    assert_int_equal(scene_count(&scene, LW_TOPIC_DEAD_LETTERS), LAB_PARTITIONS);
    scene_expect_keys(&scene, 6);
    scene_close(&scene);
}

TEST(a_command_topic_that_lost_its_tail_is_not_read_again)
{
    struct scene scene = scene_with_keys();
    scene_give_keys(&scene, 1);
    scene_settle(&scene);
    lab_node_stop(&scene.crates->nodes[0]);
    struct lab_log *log = &scene.crates->logs[LW_TOPIC_COMMANDS][0];
    log->high = log->entries[--log->count].record.offset;
    lab_node_start(&scene.crates->nodes[0]);
    scene_settle(&scene);
    assert_int_equal(scene_count(&scene, LW_TOPIC_DEAD_LETTERS), 1);
    assert_int_equal(scene_count(&scene, LW_TOPIC_RESULTS), 2 * SCENE_PLAYERS);
    scene_close(&scene);
}

TEST(expired_transaction_markers_are_not_lost_commands)
{
    struct scene scene = scene_with_keys();
    scene_reserve(&scene, false);
    lab_run(scene.lab, 80000);
    expire_all_commands(&scene);
    scene_restart(&scene);
    scene_give_keys(&scene, 1);
    scene_settle(&scene);
    assert_int_equal(scene_count(&scene, LW_TOPIC_DEAD_LETTERS), 0);
    scene_close(&scene);
}

/* Only a later append closes the segment that holds an erased row, or a command past its time. */
TEST(an_idle_partition_goes_on_writing_less_and_less_often)
{
    struct scene scene = scene_with_keys();
    uint64_t batches = scene_stats(&scene)->batches;
    lab_run(scene.lab, 60000);
    assert_in_range(scene_stats(&scene)->batches - batches, 2, 3);
    for (int hour = 0; hour < 24; hour++) {
        int64_t state_end = scene.crates->logs[LW_TOPIC_STATE][0].high;
        scene_skip(&scene, DAY_MS / 24);
        assert_in_range(scene.crates->logs[LW_TOPIC_STATE][0].high - state_end, 2, 8);
    }
    assert_true(scene_count(&scene, LW_TOPIC_COMMANDS) > SCENE_PLAYERS + 10 * LAB_PARTITIONS);
    assert_null(scene_stats(&scene)->not_ready);
    scene_close(&scene);
}

TEST(old_commands_are_deleted_only_once_they_are_decided)
{
    struct scene scene = scene_with_keys();
    lab_node_stop(&scene.crates->nodes[0]);
    scene_give_keys(&scene, 1);
    scene_skip(&scene, 20 * DAY_MS);
    lab_node_start(&scene.crates->nodes[0]);
    lab_run(scene.lab, 20000);
    scene_expect_keys(&scene, 6);
    assert_int_equal(scene_count(&scene, LW_TOPIC_DEAD_LETTERS), 0);
    for (size_t i = 0; i < LAB_PARTITIONS; i++)
        assert_true(scene.crates->logs[LW_TOPIC_COMMANDS][i].low >=
                    2 * SCENE_PLAYERS / LAB_PARTITIONS);
    scene_close(&scene);
}

TEST(a_broker_whose_clock_is_behind_is_not_flooded_with_ticks)
{
    struct scene scene = scene_with_keys();
    scene.lab->broker_skew_ms = -20000;
    scene_reserve(&scene, false);
    lab_run(scene.lab, 75000);
    assert_int_equal(scene_open_reservations(&scene), SCENE_PLAYERS);
    lab_run(scene.lab, 10000);
    assert_int_equal(scene_open_reservations(&scene), 0);
    assert_true(scene_count(&scene, LW_TOPIC_COMMANDS) < 30 * (size_t)LAB_PARTITIONS);
    scene_close(&scene);
}

TEST(with_redis_away_it_says_so_and_then_catches_up)
{
    struct scene scene = scene_with_keys();
    scene.lab->redis_back_ms = scene.lab->now_ms + 20000;
    scene_give_keys(&scene, 1);
    lab_run(scene.lab, 10000);
    assert_contains(scene_stats(&scene)->not_ready, "Redis is away");
    scene_settle(&scene);
    scene_expect_keys(&scene, 6);
    assert_null(scene_stats(&scene)->not_ready);
    scene_close(&scene);
}

TEST(a_step_of_very_large_records_is_split_into_transactions)
{
    enum {
        RECORDS = 24,
        RECORD_BYTES = 1000000
    };
    struct scene scene = scene_with_keys();
    uint64_t batches = scene_stats(&scene)->batches;
    struct lw_bytes large = {LW_ALLOC(&scene.lab->arena, uint8_t, RECORD_BYTES), RECORD_BYTES};
    for (int i = 0; i < RECORDS; i++)
        lab_kafka_send(scene.lab, scene.crates, "key", large);
    scene_give_keys(&scene, 1);
    scene_settle(&scene);
    assert_int_equal(scene_count(&scene, LW_TOPIC_DEAD_LETTERS), RECORDS);
    assert_true(scene_stats(&scene)->batches >= batches + 4);
    scene_expect_keys(&scene, 6);
    scene_close(&scene);
}

TEST(a_batch_that_outlasts_its_transaction_is_tried_again_smaller)
{
    enum {
        RECORDS = 40,
        RECORD_BYTES = 100000
    };
    struct scene scene = scene_with_keys();
    scene.lab->kafka_bytes_per_ms = 100;
    struct lw_bytes large = {LW_ALLOC(&scene.lab->arena, uint8_t, RECORD_BYTES), RECORD_BYTES};
    for (int i = 0; i < RECORDS; i++)
        lab_kafka_send(scene.lab, scene.crates, "key", large);
    scene_give_keys(&scene, 1);
    scene_settle(&scene);
    assert_int_equal(scene_count(&scene, LW_TOPIC_DEAD_LETTERS), RECORDS);
    assert_in_range(scene_stats(&scene)->dropped_batches, 1, 3);
    scene_expect_keys(&scene, 6);
    scene_close(&scene);
}

TEST(state_of_a_newer_format_stops_the_worker)
{
    struct scene scene = scene_with_keys();
    Row *row = LW_NEW(&scene.lab->arena, Row);
    row->format = LW_ROW_FORMAT + 1;
    write_state(&scene, "someone/", lw_message_pack(&scene.lab->arena, row));
    expect_to_stop_with(&scene, "Run the release that wrote it");
}

TEST(a_row_of_an_unknown_kind_stops_the_worker)
{
    struct scene scene = scene_with_keys();
    Row *row = LW_NEW(&scene.lab->arena, Row);
    row->format = LW_ROW_FORMAT;
    write_state(&scene, "someone/trophy/1", lw_message_pack(&scene.lab->arena, row));
    expect_to_stop_with(&scene,
                        "'someone/trophy/1', which is of a kind that this release does not know");
}

TEST(a_foreign_record_in_the_state_topic_stops_the_worker)
{
    struct scene scene = scene_with_keys();
    write_state(&scene, "hello", lw_text_bytes("world"));
    expect_to_stop_with(&scene, "a record that no worker wrote");
}

TEST(state_from_another_partition_count_stops_the_worker)
{
    struct scene scene = scene_with_keys();
    Progress *progress = LW_NEW(&scene.lab->arena, Progress);
    progress->partition_count = 2;
    write_state(&scene, LW_PROGRESS_KEY, lw_progress_pack(&scene.lab->arena, progress));
    expect_to_stop_with(&scene, "had 2 partitions, and they now have 3");
}

TEST(a_command_that_follows_new_partitions_stops_the_worker_and_is_no_dead_letter)
{
    struct scene scene = scene_with_keys();
    struct lab_log *logs = scene.crates->logs[LW_TOPIC_COMMANDS];
    scene.lab->partitions_told = LAB_PARTITIONS + 1;
    lab_log_append(&logs[1], &scene.lab->arena,
                   (struct lw_record){1, 0, scene.lab->now_ms, logs[0].entries[0].record.key,
                                      logs[0].entries[0].record.value},
                   NULL);
    lab_run(scene.lab, 1000);
    assert_int_equal(scene_count(&scene, LW_TOPIC_DEAD_LETTERS), 0);
    expect_to_stop_with(&scene, "partition count");
}

TEST(commits_that_time_out_now_and_then_do_not_add_up_to_tiny_batches)
{
    enum {
        OUTAGES = 3,
        RECORD_BYTES = 20000
    };
    struct scene scene = scene_with_keys();
    struct lw_bytes record = {LW_ALLOC(&scene.lab->arena, uint8_t, RECORD_BYTES), RECORD_BYTES};
    for (uint64_t outage = 1; outage <= OUTAGES; outage++) {
        scene.lab->kafka_bytes_per_ms = 1;
        lab_kafka_send(scene.lab, scene.crates, "key", record);
        while (scene_stats(&scene)->dropped_batches < outage)
            lab_run(scene.lab, 1);
        scene.lab->kafka_bytes_per_ms = 0;
        scene_settle(&scene);
    }
    uint64_t batches = scene_stats(&scene)->batches;
    for (int i = 0; i < 50; i++)
        lab_kafka_send(scene.lab, scene.crates, "key", record);
    scene_settle(&scene);
    assert_in_range(scene_stats(&scene)->batches - batches, 1, 2);
    scene_close(&scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_takeover_with_redis_warm_reads_no_row_again),
        cmocka_unit_test(a_restore_that_meets_a_later_owners_rows_starts_again),
        cmocka_unit_test(a_stale_redis_is_caught_up_and_not_rebuilt),
        cmocka_unit_test(an_evicted_index_is_rebuilt_and_its_wake_ups_still_come),
        cmocka_unit_test(a_copy_from_before_tombstones_expired_is_rebuilt),
        cmocka_unit_test(a_recent_copy_is_rebuilt_if_tombstones_expired_early),
        cmocka_unit_test(a_roll_back_in_the_middle_of_a_rebuild_is_noticed),
        cmocka_unit_test(a_copy_of_another_state_topic_is_not_trusted),
        cmocka_unit_test(expired_group_offsets_replay_nothing),
        cmocka_unit_test(commands_that_expired_unread_are_a_dead_letter_and_the_partition_goes_on),
        cmocka_unit_test(a_command_topic_that_lost_its_tail_is_not_read_again),
        cmocka_unit_test(expired_transaction_markers_are_not_lost_commands),
        cmocka_unit_test(an_idle_partition_goes_on_writing_less_and_less_often),
        cmocka_unit_test(old_commands_are_deleted_only_once_they_are_decided),
        cmocka_unit_test(a_broker_whose_clock_is_behind_is_not_flooded_with_ticks),
        cmocka_unit_test(with_redis_away_it_says_so_and_then_catches_up),
        cmocka_unit_test(a_step_of_very_large_records_is_split_into_transactions),
        cmocka_unit_test(a_batch_that_outlasts_its_transaction_is_tried_again_smaller),
        cmocka_unit_test(state_of_a_newer_format_stops_the_worker),
        cmocka_unit_test(a_row_of_an_unknown_kind_stops_the_worker),
        cmocka_unit_test(a_foreign_record_in_the_state_topic_stops_the_worker),
        cmocka_unit_test(state_from_another_partition_count_stops_the_worker),
        cmocka_unit_test(
            a_command_that_follows_new_partitions_stops_the_worker_and_is_no_dead_letter),
        cmocka_unit_test(commits_that_time_out_now_and_then_do_not_add_up_to_tiny_batches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

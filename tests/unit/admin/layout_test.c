/* The backup file, and where its records go under another partition count. */
#include "operations/backup/layout.h"
#include "runtime/progress.h"
#include "tests/support/test.h"

static struct lw_arena arena;
static struct archive archive;
static struct layout layout;
static struct lw_map laid; /* The last Row, by "<partition> <key>". */

static void put(BackupTopic topic, const char *key, struct lw_bytes value)
{
    BackupEntry *entry = LW_NEW(&arena, BackupEntry);
    entry->topic = topic;
    entry->worker = "crates";
    entry->key = lw_message_field(lw_text_bytes(key));
    entry->value = lw_message_field(value);
    archive_write(&archive, entry);
}

static void put_row(const char *key, const void *message)
{
    Row *row = LW_NEW(&arena, Row);
    row->format = LW_ROW_FORMAT;
    row->value = lw_message_field(lw_message_pack(&arena, message));
    put(BACKUP_TOPIC_STATE, key, lw_message_pack(&arena, row));
}

static void put_partition(int32_t number, int64_t forgotten_ms, size_t seasons, bool sweeping)
{
    Progress *progress = LW_NEW(&arena, Progress);
    progress->partition_count = 2;
    progress->input_offset = 77;
    progress->now_ms = 1000 + number;
    progress->forgotten_request_ms = forgotten_ms;
    progress->forgotten_grant_ms = 100 - forgotten_ms;
    progress->has_watermarks = number == 1;
    put_row(LW_PROGRESS_KEY, progress);
    Watermark *watermark = LW_NEW(&arena, Watermark);
    watermark->below = (uint64_t)forgotten_ms;
    watermark->ends_at_ms = progress->now_ms;
    put_row(lw_text_format(&arena, "$p%d/$acknowledged/both-ack:", number), watermark);
    put_row(lw_text_format(&arena, "$p%d/$acknowledged/only%d-ack:", number, number), watermark);
    PartitionState *state = LW_NEW(&arena, PartitionState);
    while (state->n_seasons < seasons)
        LW_APPEND(&arena, state->seasons, state->n_seasons, LW_NEW(&arena, Season));
    state->sweeping = sweeping;
    state->swept_to = "m";
    put_row(lw_text_format(&arena, "$p%d/$partition", number), state);
    put_row(lw_text_format(&arena, "$p%d/", number), LW_NEW(&arena, Head));
}

static bool collect(void *context, const struct layout_record *record)
{
    (void)context;
    lw_map_put(&arena, &laid,
               lw_text_format(&arena, "%d %.*s", record->partition, (int)record->key.size,
                              (const char *)record->key.data),
               LW_UNPACK(&arena, Row, record->value));
    return true;
}

static struct layout_worker *write_and_survey(size_t seasons_of_second)
{
    archive = (struct archive){.file = tmpfile()};
    archive_begin_writing(&archive);
    put_partition(0, 70, 1, false);
    put_partition(1, 20, seasons_of_second, true);
    put(BACKUP_TOPIC_NONE, "", lw_text_bytes(""));
    archive_end_writing(&archive);
    layout = (struct layout){.arena = &arena};
    assert_true(layout_survey(&layout, &archive));
    struct layout_worker *worker = layout.workers;
    while (!worker->present)
        worker++;
    return worker;
}

static void finish(void)
{
    archive_deinit(&archive);
    assert_int_equal(fclose(archive.file), 0);
}

static const Row *row_at(const char *place)
{
    const Row *row = lw_map_get(&laid, place);
    require(row != NULL);
    return row;
}

TEST(a_new_partition_gets_the_latest_forgotten_times_and_an_unfinished_sweep)
{
    write_and_survey(1)->partitions = 3;
    assert_true(layout_fill(&layout, &archive, collect, NULL) &&
                layout_close(&layout, collect, NULL));
    const Progress *progress =
        LW_UNPACK(&arena, Progress, lw_message_bytes(row_at("2 $progress")->value));
    assert_int_equal(progress->partition_count, 3);
    assert_int_equal(progress->input_offset, 0);
    assert_int_equal(progress->forgotten_request_ms, 70);
    assert_int_equal(progress->forgotten_grant_ms, 80);
    const Row *row = row_at("2 $p2/$partition");
    const PartitionState *sweep = LW_UNPACK(&arena, PartitionState, lw_message_bytes(row->value));
    assert_true(sweep->n_seasons == 1 && sweep->sweeping && row->wake_at_ms == 1001);
    assert_string_equal(sweep->swept_to, "");
    assert_non_null(row_at("1 $p1/"));
    finish();
}

TEST(a_new_partition_gets_the_highest_watermark_of_every_series)
{
    write_and_survey(1)->partitions = 3;
    assert_true(layout_fill(&layout, &archive, collect, NULL) &&
                layout_close(&layout, collect, NULL));
    const Watermark *both = LW_UNPACK(
        &arena, Watermark, lw_message_bytes(row_at("2 $p2/$acknowledged/both-ack:")->value));
    assert_true(both->below == 70 && both->ends_at_ms == 1001);
    assert_non_null(row_at("0 $p0/$acknowledged/only1-ack:"));
    assert_int_equal(row_at("2 $progress")->format, 2);
    finish();
}

TEST(a_season_that_reached_only_some_partitions_is_noticed)
{
    assert_false(write_and_survey(1)->unsettled);
    finish();
    assert_true(write_and_survey(2)->unsettled);
    finish();
}

TEST(a_change_to_any_byte_of_a_backup_is_noticed)
{
    write_and_survey(1);
    for (long at = 0, size = ftell(archive.file); at < size; at++) {
        require(fseek(archive.file, at, SEEK_SET) == 0);
        int byte = getc(archive.file);
        require(fseek(archive.file, at, SEEK_SET) == 0 && putc(byte ^ 1, archive.file) != EOF);
        assert_false(layout_survey(&(struct layout){.arena = &arena}, &archive));
        require(fseek(archive.file, at, SEEK_SET) == 0 && putc(byte, archive.file) != EOF);
    }
    finish();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_partition_gets_the_latest_forgotten_times_and_an_unfinished_sweep),
        cmocka_unit_test(a_new_partition_gets_the_highest_watermark_of_every_series),
        cmocka_unit_test(a_season_that_reached_only_some_partitions_is_noticed),
        cmocka_unit_test(a_change_to_any_byte_of_a_backup_is_noticed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

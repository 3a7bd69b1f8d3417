/* `audit export`, and reading what it writes. */
#include "audit/rows.h"
#include "base/times.h"
#include "tests/unit/audit/sample.h"

#define EXPORT(...) exported(LOOTWORKS("audit", "export", "--file", __VA_ARGS__))

static const char *exported(struct captured run)
{
    assert_string_equal(run.err, "");
    assert_int_equal(run.status, 0);
    return lw_text_copy(&arena, run.out);
}

static const char *file_with_actor(const char *actor)
{
    struct sample sample = sample_new();
    sample.lines[COINS_GIVEN] = replaced(sample.lines[COINS_GIVEN], "webstore", actor);
    return sample_file(sample);
}

TEST(a_movement_is_one_flat_row)
{
    const char *rows = EXPORT(sample_file(sample_new()), "--entry", "movement", "--server", "shop");
    assert_string_equal(
        rows, "{\"time\":\"2026-03-01T12:00:00.000Z\",\"worker\":\"enchant\",\"subject\":\"" ANN
              "\",\"sequence\":1,\"entry\":\"movement\",\"player\":\"" ANN
              "\",\"command\":\"give_coins\",\"request_id\":\"order-1\",\"server_id\":\"shop\","
              "\"actor\":\"webstore\",\"ledger\":\"coins\",\"delta\":1000,\"balance\":1000,"
              "\"reason\":\"grant\"}\n");
}

TEST(filters_choose_events_by_time_player_server_and_worker)
{
    static const struct {
        const char *flag, *value;
        size_t events;
    } cases[] = {
        {"--from", "2026-03-01T12:10", 3},
        {"--to", "2026-03-01T12:10", 10},
        {"--to", "2026-03-01", LINE_COUNT},
        {"--from", "2026-03-01T09:12-03:00", 1},
        {"--worker", "boss", 2},
        {"--server", "survival", 4},
        {"--player", BOB, 3},
        {"--player", "ANN", 9},
    };
    const char *file = sample_file(sample_new());
    for (size_t i = 0; i < LW_COUNT(cases); i++)
        assert_int_equal(
            occurrences(EXPORT(file, "--entry", "event", cases[i].flag, cases[i].value), "\n"),
            cases[i].events);
    assert_null(strstr(EXPORT(file, "--player", BOB, "--entry", "good"), ANN));
}

TEST(either_format_reads_back_as_the_same_events)
{
    const char *file = file_with_actor("a \\'b\\',\\nc\\r\\n\\n\xC3\xA9");
    const char *rows = EXPORT(file);
    const char *csv = EXPORT(file, "--format", "csv");
    assert_string_equal(EXPORT(scratch_write("a.jsonl", rows)), rows);
    assert_string_equal(EXPORT(scratch_write("a.csv", csv)), rows);
    assert_string_equal(EXPORT(scratch_write("a.csv", replaced(csv, "\n", "\r\n"))), rows);
}

TEST(text_stays_text_in_a_spreadsheet_and_numbers_stay_numbers)
{
    static const char *const cases[][2] = {
        {"=1+1", ",'=1+1,"},
        {"+1", ",'+1,"},
        {"-x", ",'-x,"},
        {"@SUM(A1)", ",'@SUM(A1),"},
        {" =1", ",' =1,"},
        {"\\t=1", ",\"'\t'=1\","},
        {"a;=1", ",\"a;'=1\","},
        {"007", ",'007,"},
        {"1e5", ",'1e5,"},
        {"Mar1", ",'Mar1,"},
        {"1/2", ",'1/2,"},
        {"TRUE", ",'TRUE,"},
        {"Mario1", ",Mario1,"},
        {"00000000-0000-0000-0009-012345678901", ",00000000-0000-0000-0009-012345678901,"},
        {"42", ",42,"},
        {"a,\\'b", ",\"a,\"\"b\","},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        const char *csv = EXPORT(file_with_actor(cases[i][0]), "--format", "csv");
        assert_contains(csv, cases[i][1]);
        assert_contains(csv, ",coins,,-100,900,");
    }
    assert_contains(EXPORT(file_with_actor("=1+1")), "\"actor\":\"=1+1\"");
}

TEST(a_file_that_is_no_whole_export_is_named_as_such)
{
    const char *file = sample_file(sample_new());
    const char *csv = EXPORT(file, "--format", "csv", "--entry", "event");
    const char *const cases[][2] = {
        {replaced(csv, ",", ";"), "is not as `lootworks audit export` writes it"},
        {lw_arena_copy(&arena, csv, strlen(csv) - 6), "x:14: This row's record is cut short"},
        {EXPORT(file, "--entry", "movement"), "has no `event` rows"},
        {"{\"player\":1}\n", "player"},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        struct captured run =
            LOOTWORKS("audit", "export", "--file", scratch_write("x", cases[i][0]));
        assert_int_equal(run.status, 1);
        assert_contains(run.err, cases[i][1]);
    }
}

TEST(an_existing_file_is_never_overwritten)
{
    const char *kept = scratch_write("kept.csv", "precious");
    struct captured run =
        LOOTWORKS("audit", "export", "--file", sample_file(sample_new()), "--out", kept);
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "Give --resume");
    run = LOOTWORKS("audit", "export", "--resume", "--out", kept);
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "Cannot resume from");
    assert_string_equal(scratch_read(kept), "precious");
}

TEST(times_are_read_in_iso_order_or_as_ages_and_nothing_is_guessed)
{
    const int64_t noon_ms = 1772366400000;
    static const char *const noons[] = {"2026-03-01T12:00", "2026-03-01 12:00:00.000Z",
                                        "2026-03-01T13:30:00+01:30", "90m"};
    static const char *const refused[] = {
        "01/03/2026",          "01-03-26", "2026-02-30", "2026-03-01T",
        "2026-03-01T12:00 pm", "7",        "-1d",        ""};
    int64_t ms;
    for (size_t i = 0; i < LW_COUNT(noons); i++) {
        assert_true(times_parse(noons[i], noon_ms + 90 * 60000, true, &ms));
        assert_int_equal(ms, noon_ms);
    }
    for (size_t i = 0; i < LW_COUNT(refused); i++)
        assert_false(times_parse(refused[i], noon_ms, false, &ms));
}

TEST(the_manual_describes_every_column_and_kind_of_row)
{
    const char *manual = scratch_read("docs/audit.md");
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        assert_contains(manual, lw_text_format(&arena, "`%s`", row_columns[i]));
    for (size_t i = 0; i < ENTRY_COUNT; i++)
        assert_contains(manual, lw_text_format(&arena, "| `%s` |", row_entries[i]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_movement_is_one_flat_row),
        cmocka_unit_test(filters_choose_events_by_time_player_server_and_worker),
        cmocka_unit_test(either_format_reads_back_as_the_same_events),
        cmocka_unit_test(text_stays_text_in_a_spreadsheet_and_numbers_stay_numbers),
        cmocka_unit_test(a_file_that_is_no_whole_export_is_named_as_such),
        cmocka_unit_test(an_existing_file_is_never_overwritten),
        cmocka_unit_test(times_are_read_in_iso_order_or_as_ages_and_nothing_is_guessed),
        cmocka_unit_test(the_manual_describes_every_column_and_kind_of_row),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

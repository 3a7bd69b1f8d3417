/* `report`, and the timeline behind its charts. */
#include "cli/report/timeline.h"
#include "tests/unit/audit/sample.h"

static const char *page_of(struct sample sample, const char *flag, const char *value)
{
    const char *path = scratch_path("report.html");
    struct captured run =
        LOOTWORKS("report", "--file", sample_file(sample), "--out", path, flag, value);
    assert_int_equal(run.status, 0);
    return replaced(scratch_read(path), "<td class=\"right\">", "|");
}

TEST(the_page_has_each_section_with_the_logs_figures)
{
    const char *page = page_of(sample_new(), "--title", "March");
    assert_contains(page, "<h1>March</h1>");
    assert_contains(page, "13 events from 2026-03-01 12:00 to 2026-03-01 12:12 UTC");
    assert_contains(page, "grant|1,000|\n");
    assert_contains(page, "enchant||100\n");
    assert_contains(page, "<title>12:01:00: 0 in, 100 out</title>");
    assert_contains(page, "<h3>XP points</h3>");
    assert_null(strstr(page, "<h3>group"));
    assert_contains(page, "challenge|100%|100%");
    assert_contains(page, "</svg>|1|1|0|61.5|2\n");
    assert_contains(page, ">Miner<");
    assert_contains(page, ":5:1|2026-03-01 12:11<td>LEASE_ENDED<td>survival");
}

TEST(a_case_counts_if_it_is_open_at_the_end_of_the_period)
{
    struct sample sample = sample_new();
    assert_contains(page_of(sample, "--from", "2026-03-01T12:12"), "1 open case ");
    assert_contains(page_of(sample, "--to", "2026-03-01T12:11"), "0 open cases");
    sample_append(&sample, replaced(sample.lines[LOOT_IN_DOUBT], "case_opened", "case_closed"));
    assert_contains(page_of(sample, "--to", "2026-03-01"), "0 open cases");
}

TEST(text_from_the_log_is_never_markup_and_nothing_is_fetched)
{
    static const struct {
        enum line line;
        const char *text;
    } places[] = {
        {COINS_GIVEN, "'grant'"},  {SWORD_STAKED, "'success'"},      {BOSS_DIED, "'king.yml'"},
        {GROUP_PICKED, "'Miner'"}, {LOOT_IN_DOUBT, "'LEASE_ENDED'"}, {LOOT_IN_DOUBT, "'survival'"},
    };
    struct sample sample = sample_new();
    for (size_t i = 0; i < LW_COUNT(places); i++)
        sample.lines[places[i].line] =
            replaced(sample.lines[places[i].line], places[i].text, "'\\'><img>'");
    sample.lines[SWORD_STAKED] =
        replaced(sample.lines[SWORD_STAKED], "'coins'", "'keys','id':'\\'><img>'");
    const char *page = page_of(sample, "--title", "\"><img>");
    assert_null(strstr(page, "<img"));
    /* The title stands twice, and so does a currency's name. */
    assert_int_equal(occurrences(page, "&#34;&#62;&#60;img&#62;"), LW_COUNT(places) + 4);
    assert_null(strstr(page, "//"));
    assert_null(strstr(page, "<script"));
}

TEST(an_empty_period_gives_a_page_that_says_so)
{
    const char *path = scratch_path("empty.html");
    const char *file = sample_file(sample_new());
    assert_int_equal(
        LOOTWORKS("report", "--file", file, "--out", path, "--to", "2020-01-01").status, 0);
    assert_contains(scratch_read(path), "no event in this period");
}

TEST(bars_widen_without_losing_or_moving_an_amount)
{
    const int64_t start_ms = 1772323200000, hour_ms = 3600000;
    const int hours = 24 * 60;
    struct timeline timeline = {0};
    for (int i = 0; i < hours; i++) {
        int hour = (hours / 2 + i * 7) % hours;
        timeline_add(&arena, &timeline, "coins", start_ms + hour * hour_ms, hour / 24 + 1);
        timeline_add(&arena, &timeline, "coins", start_ms + hour * hour_ms, -1);
    }
    assert_string_equal(timeline_bar_name(&timeline), "day");
    assert_int_equal(timeline_bar_count(&timeline), 60);
    for (size_t day = 0; day < 60; day++) {
        struct amounts bar = timeline_bar(&timeline, lw_map_get(&timeline.series, "coins"), day);
        assert_int_equal(bar.in, 24 * (day + 1));
        assert_int_equal(bar.out, 24);
    }
    timeline_add(&arena, &timeline, "coins", INT64_MAX, INT64_MIN);
    timeline_add(&arena, &timeline, "coins", INT64_MIN, INT64_MAX);
    assert_in_range(timeline_bar_count(&timeline), 1, TIMELINE_BARS_MAX);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_page_has_each_section_with_the_logs_figures),
        cmocka_unit_test(a_case_counts_if_it_is_open_at_the_end_of_the_period),
        cmocka_unit_test(text_from_the_log_is_never_markup_and_nothing_is_fetched),
        cmocka_unit_test(an_empty_period_gives_a_page_that_says_so),
        cmocka_unit_test(bars_widen_without_losing_or_moving_an_amount),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

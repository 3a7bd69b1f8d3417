/* `report`, and the timeline behind its charts. */
#include "tests/unit/audit/sample.h"
#include "tools/audit/report/sections.h"

static const char *page_of(struct sample sample, const char *flag, const char *value)
{
    const char *path = scratch_path("report.html");
    struct captured run =
        LOOTWORKS("report", "--file", sample_file(sample), "--out", path, flag, value);
    assert_int_equal(run.status, 0);
    return replaced(scratch_read(path), "<td class=\"right\">", "|");
}

static void add_grant(struct digest *digest, const char *reason, int64_t delta)
{
    Movement movement = {.ledger = "coins",
                         .id = "",
                         .realm = "",
                         .reason = lw_text_copy(&arena, reason),
                         .delta = delta};
    AuditEvent event = {.worker = "enchant",
                        .command = "give_coins",
                        .decided_at_ms = 1772366400000,
                        .n_movements = 1,
                        .movements = (Movement *[]){&movement}};
    digest_add(digest, &arena, &event);
}

static const char *page_of_digest(struct digest *digest)
{
    FILE *out = fopen(scratch_path("digest.html"), "w");
    require(out != NULL);
    report_write(out, digest, "Digest");
    assert_int_equal(fclose(out), 0);
    digest_deinit(digest);
    return replaced(scratch_read(scratch_path("digest.html")), "<td class=\"right\">", "|");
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

TEST(the_largest_reasons_come_first_however_many_small_ones_came_before)
{
    static const int counts[] = {110000, REASONS_MAX + 50000};
    for (size_t c = 0; c < LW_COUNT(counts); c++) {
        struct digest digest = {.arena = &arena};
        add_grant(&digest, "early", 5000);
        for (int i = 0; i < counts[c]; i++)
            add_grant(&digest, lw_text_format(&arena, "ticket %d", i), 1);
        add_grant(&digest, "huge", 900000000);
        const char *page = page_of_digest(&digest);
        const char *huge = strstr(page, "huge|900,000,000|");
        const char *early = strstr(page, "early|5,000|");
        assert_true(huge != NULL && huge < early && early < strstr(page, "ticket "));
        assert_contains(page, c == 0 ? "smaller)|109,902|" : "smaller)|249,902|");
        assert_int_equal(occurrences(page, "The totals are exact"), c);
    }
}

TEST(totals_beyond_64_bits_are_exact)
{
    struct digest digest = {.arena = &arena};
    for (int i = 0; i < 3; i++)
        add_grant(&digest, "grant", INT64_MAX);
    for (int i = 0; i < 5; i++)
        add_grant(&digest, "fine", -4000000000000000001);
    const char *page = page_of_digest(&digest);
    assert_contains(page, "grant|27,670,116,110,564,327,421|");
    assert_contains(page, ">20,000,000,000,000,000,005 out</b>, net +7,670,116,110,564,327,416<");
}

TEST(the_json_has_the_figures_in_whole_units_and_keeps_realms_apart)
{
    struct sample sample = sample_new();
    sample_append(&sample,
                  "{'worker':'fragments','subject':'@ann','decidedAtMs':1772367600000,'movements':["
                  "{'ledger':'fragments','realm':'sky','delta':2500,'reason':'import'},"
                  "{'ledger':'fragments','realm':'land','delta':7000,'reason':'import'}]}");
    const char *file = sample_file(sample), *page = scratch_path("figures.html");
    const char *json = LOOTWORKS("report", "--file", file, "--out", page, "--json").out;
    assert_contains(json, "{\"name\":\"coins\",\"in\":1000,\"out\":100,\"net\":900,");
    assert_contains(json, "{\"reason\":\"enchant\",\"in\":0,\"out\":100,\"net\":-100}");
    assert_contains(json, "{\"name\":\"fragments@sky\",\"in\":2.5,");
    assert_contains(json, "{\"name\":\"fragments@land\",\"in\":7,");
    assert_contains(json, "\"label\":\"challenge\",\"hits\":1,");
    assert_contains(json, "\"boss\":\"king.yml\",\"fights\":1,\"won\":1,");
    assert_contains(json, "\"group\":\"Miner\",\"picked\":1");
    assert_contains(json, "\"open_cases\":1,\"cases\":[{\"id\":\"mailbox:" ANN ":5:1\"");
    json = LOOTWORKS("report", "--file", file, "--out", page, "--json", "--realm", "sky").out;
    assert_contains(json, "fragments@sky");
    assert_null(strstr(json, "fragments@land"));
    assert_null(strstr(json, "coins"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_page_has_each_section_with_the_logs_figures),
        cmocka_unit_test(a_case_counts_if_it_is_open_at_the_end_of_the_period),
        cmocka_unit_test(text_from_the_log_is_never_markup_and_nothing_is_fetched),
        cmocka_unit_test(an_empty_period_gives_a_page_that_says_so),
        cmocka_unit_test(bars_widen_without_losing_or_moving_an_amount),
        cmocka_unit_test(the_largest_reasons_come_first_however_many_small_ones_came_before),
        cmocka_unit_test(totals_beyond_64_bits_are_exact),
        cmocka_unit_test(the_json_has_the_figures_in_whole_units_and_keeps_realms_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Reports, suggestions and the YAML writer. */
#include <stdlib.h>

#include "files/writer.h"
#include "tests/unit/files/reading.h"

#define AT(file, line) ((struct lw_place){file, line})

TEST(a_finding_made_twice_is_kept_once)
{
    report = (struct lw_report){.arena = &arena};
    for (int loader = 0; loader < 3; loader++) {
        lw_report_error(&report, AT("a.yml", 1), "Bad\x1B[0m.");
        lw_report_summary(&report, AT("a.yml", 2), "Old.");
        lw_report_summary(&report, AT("b.yml", 3), "Old.");
        lw_report_count(&report, "items", "sword");
    }
    assert_string_equal(lines_of(report.errors), "a.yml:1: Bad [0m.\n");
    assert_string_equal(lines_of(report.warnings), "a.yml:2: Old. (The first of 2 such files.)\n");
    assert_int_equal(lw_report_total(&report, "items"), 1);
    assert_int_equal(lw_report_total(&report, "bosses"), 0);
}

TEST(an_error_that_moved_is_not_new_but_a_second_one_is)
{
    struct lw_report before = {.arena = &arena};
    struct lw_report after = {.arena = &arena};
    lw_report_error(&before, AT("a.yml", 1), "Bad.");
    lw_report_error(&after, AT("a.yml", 9), "Bad.");
    lw_report_warn(&after, AT("a.yml", 9), "Odd.");
    assert_null(lw_report_new_error(&before, &after));
    lw_report_error(&after, AT("a.yml", 12), "Bad.");
    assert_ptr_equal(lw_report_new_error(&before, &after), &after.errors.items[1]);
}

TEST(findings_past_the_limit_become_one)
{
    report = (struct lw_report){.arena = &arena};
    for (int line = 1; line < LW_REPORT_FINDINGS_MAX + 9; line++)
        lw_report_warn(&report, AT("a.yml", line), "Odd.");
    lw_report_summary(&report, AT("a.yml", 1), "Old.");
    assert_int_equal(report.warnings.count, LW_REPORT_FINDINGS_MAX + 1);
    assert_contains(report.warnings.items[LW_REPORT_FINDINGS_MAX].message, "too many findings");
}

TEST(the_nearest_name_is_suggested_and_a_far_one_is_not)
{
    const char *const names[] = {"vote", "legendary", "legend", "rare_key"};
    assert_string_equal(lw_suggest_among(&arena, "voet", names, 4), "; did you mean 'vote'?");
    assert_contains(lw_suggest_among(&arena, "legendry", names, 4), "'legendary'");
    assert_contains(lw_suggest_among(&arena, "RARE KEY", names, 4), "'rare_key'");
    assert_string_equal(lw_suggest_among(&arena, "mythic", names, 4), ".");
    assert_string_equal(lw_suggest_among(&arena, "", names, 4), ".");
}

TEST(what_is_written_reads_back_the_same)
{
    const char *awkward = "&6 \"it's\" \\ #1: \n\t\x01 \xC2\x85\u2028\uFFFF\U0001F600 ";
    char *text = NULL;
    size_t size = 0;
    struct lw_yaml_writer writer = {.out = open_memstream(&text, &size)};
    lw_write_comment(&writer, "two\nlines: 1");
    lw_write_list(&writer, "rewards");
    lw_write_map(&writer, NULL);
    lw_write_text(&writer, "a: b", awkward);
    lw_write_number(&writer, "weight", 0.1);
    lw_write_list(&writer, "none");
    lw_write_end(&writer);
    lw_write_end(&writer);
    lw_write_int(&writer, NULL, INT64_MIN);
    lw_write_end(&writer);
    lw_write_bool(&writer, "on", true);
    fclose(writer.out);

    const struct lw_yaml *root = parse(text);
    assert_contains(text, "weight: 0.1\n    none: []\n");
    free(text);
    const struct lw_yaml *rewards = lw_yaml_list(root, "rewards");
    require(rewards != NULL && rewards->count == 2 && root->count == 2);
    assert_string_equal(lw_yaml_text(rewards->items[0], "a: b", ""), awkward);
    assert_int_equal(lw_yaml_int(rewards->items[1], "", 0, INT64_MIN, 0), INT64_MIN);
    assert_true(lw_yaml_bool(root, "on", false));
    assert_no_findings();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_finding_made_twice_is_kept_once),
        cmocka_unit_test(an_error_that_moved_is_not_new_but_a_second_one_is),
        cmocka_unit_test(findings_past_the_limit_become_one),
        cmocka_unit_test(the_nearest_name_is_suggested_and_a_far_one_is_not),
        cmocka_unit_test(what_is_written_reads_back_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Typed values, paths and unknown keys. */
#include "tests/unit/files/reading.h"

static const struct lw_yaml *value(const char *text)
{
    return parse(lw_text_format(&arena, "v: %s\n", text));
}

TEST(numbers_are_read_however_they_are_quoted_or_padded)
{
    const char *twelve[] = {"12",    "'12'", "\" 12 \"", "+12",        "12.0",
                            "1.2e1", "0xC",  "1_2",      "12\xC2\xA0", "'012'"};
    for (size_t i = 0; i < LW_COUNT(twelve); i++) {
        assert_int_equal(lw_yaml_int(value(twelve[i]), "v", 0, 0, 99), 12);
        assert_no_findings();
        assert_true(lw_yaml_number(value(twelve[i]), "v", 0, 0, 99) == 12);
    }
    assert_int_equal(lw_yaml_int(value("9223372036854775807"), "v", 0, 0, INT64_MAX), INT64_MAX);
}

TEST(a_bad_or_ambiguous_whole_number_gives_the_fallback_and_its_cause)
{
    const char *cases[][2] = {
        {"1,5", "comma"},
        {"1,000", "comma"},
        {"1.000", "point may mark"},
        {"1 000", "separator"},
        {"2.5", "whole number"},
        {"5%", "no percent sign"},
        {"-1", "at least 0"},
        {"5001", "at most 5000"},
        {"9223372036854775808", "too large"},
        {"1e999", "too large"},
        {".nan", "not a number"},
        {"inf", "not a number"},
        {"1:30", "not a number"},
        {"'%'", "not a number"},
        {"[1]", "not a list"},
        {"{a: 1}", "not a section"},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        assert_int_equal(lw_yaml_int(value(cases[i][0]), "v", 7, 0, 5000), 7);
        assert_contains(lines_of(report.errors), "a.yml:1: 'v' ");
        assert_contains(lines_of(report.errors), cases[i][1]);
    }
}

TEST(an_unquoted_leading_zero_is_octal_with_a_warning)
{
    assert_int_equal(lw_yaml_int(value("010"), "v", 0, 0, 99), 8);
    assert_contains(lines_of(report.warnings), "For 10, remove the leading zero");
    assert_int_equal(lw_yaml_int(value("09"), "v", 0, 0, 99), 9);
    assert_no_findings();
}

TEST(a_percentage_is_not_a_fraction)
{
    assert_true(lw_yaml_fraction(value("0.6"), "v", -1) == 0.6);
    assert_true(lw_yaml_fraction(value("60%"), "v", -1) == -1);
    assert_contains(lines_of(report.errors), "For 60%, write 0.6.");
    assert_true(lw_yaml_fraction(value("60"), "v", -1) == -1);
    assert_true(lw_yaml_fraction(value("0.5%"), "v", -1) == -1);
    assert_true(lw_yaml_percent(value("60 %"), "v", -1) == 60);
    assert_true(lw_yaml_percent(value("101"), "v", -1) == -1);
}

TEST(booleans_take_bukkits_six_words_in_any_case)
{
    const char *words[] = {"False", "TRUE", "no", "'Yes'", "OFF", "' on '"};
    for (size_t i = 0; i < LW_COUNT(words); i++)
        assert_int_equal(lw_yaml_bool(value(words[i]), "v", i % 2 == 0), i % 2 == 1);
    assert_false(lw_yaml_bool(value("ture"), "v", false));
    assert_contains(lines_of(report.errors), "did you mean 'true'?");
}

TEST(a_choice_ignores_case_and_separators)
{
    const char *const names[] = {NULL, "repair_scrap", "unbind"};
    assert_int_equal(lw_yaml_choice(value("Repair-Scrap"), "v", 0, names, 3), 1);
    assert_int_equal(lw_yaml_choice(value("unbnd"), "v", 0, names, 3), 0);
    assert_contains(lines_of(report.errors),
                    "one of repair_scrap, unbind, not 'unbnd'; did you mean 'unbind'?");
}

TEST(every_empty_form_gives_the_fallback_in_silence)
{
    const char *empty[] = {"", "~", "null", "''", "[]", "{}"};
    for (size_t i = 0; i < LW_COUNT(empty); i++) {
        const struct lw_yaml *root = value(empty[i]);
        assert_int_equal(lw_yaml_int(root, "v", 7, 0, 9), 7);
        assert_int_equal(lw_yaml_int(root, "v.inner", 7, 0, 9), 7);
        assert_int_equal(lw_yaml_texts(root, "v").count, 0);
        assert_no_findings();
    }
    assert_int_equal(lw_yaml_int(NULL, "v", 7, 0, 9), 7);
}

TEST(a_lone_scalar_is_a_list_and_null_items_are_left_out)
{
    assert_string_equal(lw_yaml_texts(value("one"), "v").items[0], "one");
    assert_int_equal(lw_yaml_texts(value("[a, ~, '', b]"), "v").count, 3);
}

TEST(dotted_keys_and_sections_mean_the_same)
{
    const struct lw_yaml *root = parse("a:\n  b: 1\nc.d: 2\n");
    assert_int_equal(lw_yaml_int(root, "a.b", 0, 0, 9), 1);
    assert_int_equal(lw_yaml_int(lw_yaml_map(root, "c"), "d", 0, 0, 9), 2);
    lw_yaml_warn_unknown(root, "");
    assert_no_findings();
    assert_int_equal(lw_yaml_int(root, "a.b.c", 0, 0, 9), 0);
    assert_contains(lines_of(report.errors), "a.yml:2: 'b' must be a section");
}

TEST(a_key_in_another_case_is_read_with_a_warning)
{
    assert_false(lw_yaml_bool(parse("isenabled: false\n"), "isEnabled", true));
    assert_contains(lines_of(report.warnings), "'isenabled' is read as 'isEnabled'");
}

TEST(an_unknown_key_is_matched_against_those_that_were_asked_for)
{
    const struct lw_yaml *root = parse("name: a\nhelth: 2\ntrails: x\nzzz: 1\n");
    lw_yaml_text(root, "name", "");
    lw_yaml_int(root, "health", 0, 0, 9);
    lw_yaml_warn_misspelt(root, "trails");
    assert_string_equal(lines_of(report.warnings), "a.yml:2: 'helth' is not a known key here, and "
                                                   "is ignored; did you mean 'health'?\n");
    lw_yaml_warn_unknown(root, "trails");
    assert_int_equal(report.warnings.count, 2);
    assert_contains(lines_of(report.warnings), "a.yml:4: 'zzz'");
}

TEST(an_error_counts_against_its_entry_and_not_its_neighbours)
{
    const struct lw_yaml *root = parse("a: &a {n: x}\nb: {n: 1}\nc: *a\n");
    LW_YAML_EACH (entry, root) {
        lw_yaml_int(lw_yaml_part(entry, lw_yaml_text(entry, "n", "")), "", 0, 0, 9);
        assert_int_equal(lw_yaml_error_count(entry), entry->key[0] != 'b');
    }
    assert_int_equal(lw_yaml_error_count(root), 2);
}

TEST(a_required_key_must_be_there_and_have_a_value)
{
    const struct lw_yaml *root = parse("a:\n  b:\n");
    assert_null(lw_yaml_require(root, "a.b"));
    assert_null(lw_yaml_require(root, "a.c"));
    assert_string_equal(lines_of(report.errors),
                        "a.yml:2: 'b' has no value.\na.yml:1: 'a.c' is missing.\n");
}

TEST(a_lenient_node_warns_and_drops_decimals_as_bukkit_does)
{
    const struct lw_yaml *root = lw_yaml_lenient(parse("a: 2.9\nb: x\n"));
    assert_int_equal(lw_yaml_int(root, "a", 7, 0, 9), 2);
    assert_int_equal(lw_yaml_int(root, "b", 7, 0, 9), 7);
    assert_int_equal(report.errors.count + lw_yaml_error_count(root), 0);
    assert_int_equal(report.warnings.count, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_read_however_they_are_quoted_or_padded),
        cmocka_unit_test(a_bad_or_ambiguous_whole_number_gives_the_fallback_and_its_cause),
        cmocka_unit_test(an_unquoted_leading_zero_is_octal_with_a_warning),
        cmocka_unit_test(a_percentage_is_not_a_fraction),
        cmocka_unit_test(booleans_take_bukkits_six_words_in_any_case),
        cmocka_unit_test(a_choice_ignores_case_and_separators),
        cmocka_unit_test(every_empty_form_gives_the_fallback_in_silence),
        cmocka_unit_test(a_lone_scalar_is_a_list_and_null_items_are_left_out),
        cmocka_unit_test(dotted_keys_and_sections_mean_the_same),
        cmocka_unit_test(a_key_in_another_case_is_read_with_a_warning),
        cmocka_unit_test(an_unknown_key_is_matched_against_those_that_were_asked_for),
        cmocka_unit_test(an_error_counts_against_its_entry_and_not_its_neighbours),
        cmocka_unit_test(a_required_key_must_be_there_and_have_a_value),
        cmocka_unit_test(a_lenient_node_warns_and_drops_decimals_as_bukkit_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

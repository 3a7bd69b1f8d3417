/* Encodings, YAML's structure as Bukkit reads it, and the limits. */
#include "tests/unit/files/reading.h"

TEST(every_encoding_and_line_end_gives_the_same_text_and_line)
{
#define SAVED(text)                               \
    {                                             \
        (const uint8_t *)(text), sizeof(text) - 1 \
    }
    const struct lw_bytes files[] = {
        SAVED("\nn: \xC3\xA9\xE2\x82\xAC\n"),
        SAVED("\xEF\xBB\xBF\r\nn: \xC3\xA9\xE2\x82\xAC\r\n\x1A"),
        SAVED("\rn: \xC3\xA9\xE2\x82\xAC\r"),
        SAVED("\xFF\xFE\n\0n\0:\0 \0\xE9\0\xAC\x20"),
        SAVED("\xFE\xFF\0\n\0n\0:\0 \0\xE9\x20\xAC"),
        SAVED("\n\0n\0:\0 \0\xE9\0\xAC\x20"),
    };
    for (size_t i = 0; i < LW_COUNT(files); i++) {
        const struct lw_yaml *root = parse_bytes(files[i].data, files[i].size);
        assert_string_equal(lw_yaml_text(root, "n", ""), "\u00E9\u20AC");
        assert_int_equal(lw_yaml_get(root, "n")->place.line, 2);
        assert_no_findings();
    }
}

TEST(utf16_keeps_characters_past_the_basic_plane)
{
    const struct lw_yaml *root = parse_bytes("\xFF\xFEn\0:\0 \0\x3D\xD8\x00\xDE", 12);
    assert_string_equal(lw_yaml_text(root, "n", ""), "\U0001F600");
    assert_null(parse_bytes("\xFF\xFEn\0:\0 \0\x3D\xD8", 10));
    assert_null(parse_bytes("\xFF\xFEn\0:\0 ", 7));
}

TEST(windows_1252_is_read_with_a_warning_even_among_utf8)
{
    const struct lw_yaml *root = parse("a: \xC3\xA9\nb: \xE9\x80\n");
    assert_string_equal(lw_yaml_text(root, "a", ""), "\u00E9");
    assert_string_equal(lw_yaml_text(root, "b", ""), "\u00E9\u20AC");
    assert_contains(lines_of(report.warnings), "a.yml:2: This file is not UTF-8");
}

TEST(an_empty_file_is_an_empty_map)
{
    const char *files[] = {"", "# nothing\n", "---\n", "{}\n", "\xEF\xBB\xBF", "---\n...\n---\n"};
    for (size_t i = 0; i < LW_COUNT(files); i++) {
        const struct lw_yaml *root = parse(files[i]);
        require(root != NULL);
        assert_int_equal(root->kind, LW_YAML_MAP);
        assert_int_equal(root->count, 0);
        assert_no_findings();
    }
}

TEST(a_broken_file_names_its_line_and_the_likely_cause)
{
    const char *cases[][3] = {
        {"a:\n\tb: 1\n", ":2:", "indented with a tab"},
        {"a:\n\xC2\xA0\xC2\xA0"
         "b: 1\n",
         ":2:", "no-break spaces"},
        {"```yaml\na: 1\n```\n", ":1:", "code fence"},
        {"a:\u00A01\n# note\n\nb: 2\n", ":1:", "followed by a no-break space"},
        {"a: 1\nb:\u00A02\n", ":2:", "followed by a no-break space"},
        {"a:\u00A01\n", ":1:", "followed by a no-break space"},
        {"l:\n- id:\u00A0x\n  n: 2\n", ":2:", "followed by a no-break space"},
        {"a: 1\nb\uFF1A2\nc: 3\n", ":2:", "full-width colon"},
        {"a: 1\nb: 'open\nc: 2\n", ":2:", "never closed"},
        {"a: 1\nb:2\nc: 3\n", ":2:", "colon and a space"},
        {"a: 1\nb: 'it's'\n", ":2:", "apostrophe twice"},
        {"a: %player%\n", ":1:", "in quotes"},
        {"a: &6&lKing\n", ":1:", "colour code"},
        {"a: !vip\n", ":1:", "as a tag"},
        {"a: &base 1\nb: *bsae\n", ":2:", "did you mean 'base'?"},
        {"a: &self [*self]\n", ":1:", "no anchor"},
        {"a: 1\n---\nb: 2\n", ":3:", "second YAML document"},
        {"a:1\n", ":1:", "space after each colon"},
        {"a: 1\nb: \x01\n", ":2:", "invisible character"},
        {"a: \"x\\0y\"\n", ":1:", "zero byte"},
        {"a:\n  <<: 1\n", ":2:", "merges sections"},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        assert_null(parse(cases[i][0]));
        assert_contains(lines_of(report.errors), cases[i][1]);
        assert_contains(lines_of(report.errors), cases[i][2]);
    }
}

TEST(valid_yaml_that_loses_text_gets_a_warning)
{
    assert_string_equal(lw_yaml_text(parse("name: &6Ember King\n"), "name", ""), "King");
    assert_contains(lines_of(report.warnings), "a.yml:1: YAML reads '&6Ember' as an anchor");
    assert_non_null(parse("name: \u201CKing\u201D\n"));
    assert_contains(lines_of(report.warnings), "curly quotes");
    assert_int_equal(lw_yaml_texts(parse("l:\n  -a\n  -b\n"), "l").count, 1);
    assert_contains(lines_of(report.warnings), "space after each '-'");
}

TEST(the_last_duplicate_key_wins_and_keeps_the_first_position)
{
    const struct lw_yaml *root = parse("a: 1\nb: 2\na: 3\n");
    require(root != NULL && root->count == 2);
    assert_string_equal(root->items[0]->text, "3");
    assert_contains(lines_of(report.warnings), "a.yml:3: 'a' is also set on line 1");
}

TEST(own_keys_beat_merged_ones_and_the_first_merge_wins)
{
    const struct lw_yaml *root = parse("x: &x {a: 1, b: 1, c: 1}\n"
                                       "y: &y {c: 2, d: 2}\n"
                                       "m:\n  a: 3\n  <<: [*x, *y]\n  b: 3\n");
    assert_string_equal(lw_yaml_text(root, "m.a", ""), "3");
    assert_string_equal(lw_yaml_text(root, "m.b", ""), "3");
    assert_string_equal(lw_yaml_text(root, "m.c", ""), "1");
    assert_string_equal(lw_yaml_text(root, "m.d", ""), "2");
    lw_yaml_warn_unknown(root, "");
    assert_no_findings();
}

TEST(binary_text_is_decoded)
{
    assert_string_equal(lw_yaml_text(parse("a: !!binary |\n  S2luZw==\n"), "a", ""), "King");
}

static const char *nested(size_t levels)
{
    char *text = lw_arena_alloc(&arena, 2 * levels + 4, 1);
    memset(stpcpy(text, "a: "), '[', levels - 1);
    memset(text + strlen(text), ']', levels - 1);
    return text;
}

TEST(depth_is_limited_through_aliases_too)
{
    assert_non_null(parse(nested(LW_YAML_DEPTH_MAX)));
    assert_null(parse(nested(LW_YAML_DEPTH_MAX + 1)));
    assert_null(parse(nested(1000000)));
    assert_contains(lines_of(report.errors), "limit of 64 levels");
    assert_null(parse(lw_text_format(&arena, "a: &a %s\nb: [*a]", nested(LW_YAML_DEPTH_MAX) + 3)));
    assert_contains(lines_of(report.errors), "a.yml:2: This file is nested deeper");
}

TEST(aliases_past_the_limit_are_refused_before_they_are_expanded)
{
    char *long_text = memset(lw_arena_alloc(&arena, 100001, 1), 'x', 100000);
    const struct {
        const char *seed;
        int levels;
    } cases[] = {{"x", 12}, {long_text, 4}};
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        const char *text = lw_text_format(&arena, "l0: &l0 %s\n", cases[i].seed);
        for (int n = 0; n < cases[i].levels; n++)
            text = lw_text_format(&arena, "%sl%d: &l%d [*l%d,*l%d,*l%d,*l%d,*l%d]\n", text, n + 1,
                                  n + 1, n, n, n, n, n);
        size_t before = arena.used_bytes;
        assert_null(parse(text));
        assert_contains(lines_of(report.errors), "With its aliases expanded");
        assert_true(arena.used_bytes - before < 200000);
    }
}

TEST(pasted_text_that_is_valid_yaml_still_has_its_cause_named)
{
    static const char *const layouts[] = {"SIMPLE", "FLEX"};
    const struct lw_yaml *root =
        parse("stats:\n  level:\u00A03\nlayout: \uFF26\uFF2C\uFF25\uFF38\n");
    assert_int_equal(lw_yaml_int(root, "stats.level", 1, 1, 9), 1);
    assert_contains(lines_of(report.errors), "followed by a no-break space");
    assert_int_equal(lw_yaml_choice(root, "layout", 0, layouts, 2), 0);
    assert_contains(lines_of(report.errors), "did you mean 'FLEX'?");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_encoding_and_line_end_gives_the_same_text_and_line),
        cmocka_unit_test(utf16_keeps_characters_past_the_basic_plane),
        cmocka_unit_test(windows_1252_is_read_with_a_warning_even_among_utf8),
        cmocka_unit_test(an_empty_file_is_an_empty_map),
        cmocka_unit_test(a_broken_file_names_its_line_and_the_likely_cause),
        cmocka_unit_test(valid_yaml_that_loses_text_gets_a_warning),
        cmocka_unit_test(the_last_duplicate_key_wins_and_keeps_the_first_position),
        cmocka_unit_test(own_keys_beat_merged_ones_and_the_first_merge_wins),
        cmocka_unit_test(binary_text_is_decoded),
        cmocka_unit_test(depth_is_limited_through_aliases_too),
        cmocka_unit_test(aliases_past_the_limit_are_refused_before_they_are_expanded),
        cmocka_unit_test(pasted_text_that_is_valid_yaml_still_has_its_cause_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

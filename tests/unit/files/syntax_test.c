/* Encodings, YAML's structure as Bukkit reads it, and the limits. */
#include "files/encoding.h"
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
        SAVED("\xFF\xFE\0\0\n\0\0\0n\0\0\0:\0\0\0 \0\0\0\xE9\0\0\0\xAC\x20\0\0"),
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

TEST(text_in_an_undeclared_encoding_is_refused_at_its_line)
{
    assert_null(parse("a: \xC3\xA9\r\nb: caf\xE9\n"));
    assert_contains(lines_of(report.errors), "a.yml:2: This line is not text in UTF-8");
    assert_contains(lines_of(report.errors), "save it as UTF-8");
    assert_null(parse_bytes("n\0:\0 \0x\0", 8));
    assert_contains(lines_of(report.errors), "a.yml:1: This line is not text in UTF-8");
}

TEST(a_character_may_lie_across_any_two_chunks_of_a_long_file)
{
    for (int size = LW_DECODER_CHUNK_BYTES - 12; size < LW_DECODER_CHUNK_BYTES; size++) {
        const struct lw_yaml *root =
            parse(lw_text_format(&arena, "#%*s\r\nn: \U0001F600", size, ""));
        assert_string_equal(lw_yaml_text(root, "n", ""), "\U0001F600");
        assert_int_equal(lw_yaml_get(root, "n")->place.line, 2);
    }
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
        assert_contains(lines_of(report.errors), "aliases expand to is past the limit");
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

/* Loads that many copies of a file, and returns how many were read. */
static size_t load_copies(const char *text, size_t count, const char *reason)
{
    struct lw_arena own = {0};
    struct lw_memory_file *files = LW_ALLOC(&own, struct lw_memory_file, count);
    for (size_t i = 0; i < count; i++)
        files[i] = (struct lw_memory_file){lw_text_format(&own, "crates/%zu.yml", i), text, 0};
    struct lw_folder folder = {.files = files, .file_count = count};
    struct lw_loader loader;
    lw_loader_init(&loader, &own, &folder);
    struct lw_documents documents = lw_loader_read_all(&loader, "crates");
    size_t read = 0;
    for (size_t i = 0; i < documents.count; i++)
        read += documents.items[i].root != NULL;
    assert_int_equal(loader.report->errors.count, count - read);
    if (read < count)
        assert_contains(loader.report->errors.items[0].message, reason);
    assert_non_null(lw_loader_read(&loader, "skills.yml"));
    assert_true(own.used_bytes < (size_t)2 * LW_YAML_FOLDER_MAX_BYTES);
    lw_arena_deinit(&own);
    return read;
}

TEST(copies_of_a_file_share_one_budget)
{
    const char *bomb = "l0: &l0 x\n";
    for (int n = 0; n < 6; n++)
        bomb = lw_text_format(&arena, "%sl%d: &l%d [*l%d,*l%d,*l%d,*l%d,*l%d]\n", bomb, n + 1,
                              n + 1, n, n, n, n, n);
    assert_in_range(load_copies(bomb, 100, "aliases expand to"), 1, 9);
    assert_int_equal(load_copies("a: &a {b: 1, c: 2}\nd: [*a, *a, *a]", 1000, ""), 1000);

    const char *comment = lw_text_format(&arena, "#%*s", LW_FILE_MAX_BYTES - 1, "");
    assert_int_equal(load_copies(comment, 50, "limit of 64 MiB for a folder"), 9);

    enum {
        VALUES = 300000
    };
    char *list = LW_ALLOC(&arena, char, 2 * VALUES + 8);
    char *end = stpcpy(list, "a: [");
    for (size_t i = 0; i < VALUES; i++)
        end = stpcpy(end, "1,");
    *end = ']';
    assert_int_equal(load_copies(list, 6, "the folder is past the limit"), 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_encoding_and_line_end_gives_the_same_text_and_line),
        cmocka_unit_test(utf16_keeps_characters_past_the_basic_plane),
        cmocka_unit_test(text_in_an_undeclared_encoding_is_refused_at_its_line),
        cmocka_unit_test(a_character_may_lie_across_any_two_chunks_of_a_long_file),
        cmocka_unit_test(an_empty_file_is_an_empty_map),
        cmocka_unit_test(a_broken_file_names_its_line_and_the_likely_cause),
        cmocka_unit_test(valid_yaml_that_loses_text_gets_a_warning),
        cmocka_unit_test(the_last_duplicate_key_wins_and_keeps_the_first_position),
        cmocka_unit_test(own_keys_beat_merged_ones_and_the_first_merge_wins),
        cmocka_unit_test(binary_text_is_decoded),
        cmocka_unit_test(depth_is_limited_through_aliases_too),
        cmocka_unit_test(aliases_past_the_limit_are_refused_before_they_are_expanded),
        cmocka_unit_test(pasted_text_that_is_valid_yaml_still_has_its_cause_named),
        cmocka_unit_test(copies_of_a_file_share_one_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Strings, arrays and maps in an arena, and checked arithmetic. */
#include "base/checked.h"
#include "base/map.h"
#include "base/suggest.h"
#include "base/text.h"
#include "tests/support/test.h"

static struct lw_arena arena;

TEST(utf8_refuses_what_java_would)
{
    assert_true(lw_text_is_utf8(lw_text_bytes("a\xC3\xA9\xE2\x82\xAC\xF0\x9F\x98\x80")));
    const char *bad[] = {"\x80",         "\xC0\xAF",         "\xE2\x82",
                         "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xFF"};
    for (size_t i = 0; i < LW_COUNT(bad); i++)
        assert_false(lw_text_is_utf8(lw_text_bytes(bad[i])));
    assert_false(lw_text_is_utf8((struct lw_bytes){(const uint8_t *)"a\0b", 3}));
}

TEST(clipping_never_cuts_a_character)
{
    assert_string_equal(lw_text_clip(&arena, "a\xE2\x82\xAC", 3), "a");
    assert_string_equal(lw_text_clip(&arena, "a\xE2\x82\xAC", 4), "a\xE2\x82\xAC");
}

TEST(a_filled_value_is_never_read_as_a_token)
{
    const struct lw_token tokens[] = {{"$player", "$players"}, {"$players", "all"}};
    assert_string_equal(lw_text_fill(&arena, "$player and $players", tokens, 2),
                        "$players and all");
}

TEST(splitting_keeps_empty_parts)
{
    size_t count;
    char **parts = lw_text_split(&arena, "a::b:", ':', &count);
    assert_int_equal(count, 4);
    assert_string_equal(parts[1], "");
    assert_string_equal(parts[2], "b");
}

TEST(a_map_keeps_every_key_in_order)
{
    struct lw_map map = {0};
    for (int i = 0; i < 5000; i++)
        lw_map_put(&arena, &map, lw_text_format(&arena, "k%d", i), lw_text_format(&arena, "%d", i));
    lw_map_put(&arena, &map, "k7", "seven");
    assert_int_equal(map.count, 5000);
    assert_string_equal(map.entries[7].value, "seven");
    assert_string_equal(lw_map_get(&map, "k4999"), "4999");
    assert_null(lw_map_get(&map, "k5000"));
}

TEST(rounding_is_half_up_and_checked)
{
    int64_t result = 0;
    assert_true(lw_checked_round(2.5, &result) && result == 3);
    assert_true(lw_checked_round(-2.5, &result) && result == -2);
    assert_true(lw_checked_round(0.49999999999999994, &result) && result == 0);
    assert_false(lw_checked_round(0x1p63, &result));
    assert_false(lw_checked_round(NAN, &result));
    assert_true(lw_saturating_add(INT64_MAX, 1) == INT64_MAX);
}

TEST(a_join_puts_the_separator_only_between_parts)
{
    struct lw_arena scratch = {0};
    const char *const parts[] = {"", "a", "bc"};
    assert_string_equal(lw_text_join(&scratch, NULL, 0, ", "), "");
    assert_string_equal(lw_text_join(&scratch, parts + 2, 1, ", "), "bc");
    assert_string_equal(lw_text_join(&scratch, parts, 3, ", "), ", a, bc");
    lw_arena_deinit(&scratch);
}

TEST(one_byte_anywhere_in_ascii_is_utf8_only_if_it_is_ascii_and_no_nul)
{
    uint8_t text[19];
    for (size_t at = 0; at < sizeof text; at++) {
        for (unsigned byte = 0; byte <= UINT8_MAX; byte++) {
            memset(text, at % 2 == 0 ? 0x01 : 0x7f, sizeof text);
            text[at] = (uint8_t)byte;
            assert_int_equal(lw_text_is_utf8((struct lw_bytes){text, sizeof text}),
                             byte > 0 && byte < 0x80);
        }
    }
    assert_true(lw_text_is_utf8(lw_text_bytes("1234567\xC3\xA9 and then eight more")));
}

TEST(case_is_ignored_in_every_script_as_java_ignores_it)
{
    static const char *const same[][2] = {
        {"ÉPICO", "épico"}, {"E\u0301pico", "épico"}, {"СУНДУК", "сундук"},
        {"宝箱A", "宝箱a"}, {"ΘΕΟΣ", "θεος"},         {"İZMİR", "izmir"},
    };
    for (size_t i = 0; i < LW_COUNT(same); i++) {
        char key[32];
        assert_true(lw_text_equal_any_case(same[i][0], same[i][1]));
        assert_true(lw_text_caseless_into(key, sizeof key, same[i][0]));
        assert_string_equal(key, lw_text_caseless(&arena, same[i][1]));
    }
    assert_false(lw_text_equal_any_case("épico", "epico"));
    assert_false(lw_text_equal_any_case("straße", "STRASSE"));
    assert_false(lw_text_equal_any_case("a", "aé"));
    assert_string_equal(lw_text_caseless(&arena, "A\xFF"), "a\xFF");
}

TEST(a_slip_is_counted_in_letters_and_not_in_bytes)
{
    const char *names[] = {"легендарный", "传说宝箱"};
    assert_contains(lw_suggest_among(&arena, "ЛЕГЕНДРНЙ", names, 2), names[0]);
    assert_contains(lw_suggest_among(&arena, "传说箱", names, 2), names[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(utf8_refuses_what_java_would),
        cmocka_unit_test(clipping_never_cuts_a_character),
        cmocka_unit_test(a_filled_value_is_never_read_as_a_token),
        cmocka_unit_test(splitting_keeps_empty_parts),
        cmocka_unit_test(a_map_keeps_every_key_in_order),
        cmocka_unit_test(rounding_is_half_up_and_checked),
        cmocka_unit_test(a_join_puts_the_separator_only_between_parts),
        cmocka_unit_test(one_byte_anywhere_in_ascii_is_utf8_only_if_it_is_ascii_and_no_nul),
        cmocka_unit_test(case_is_ignored_in_every_script_as_java_ignores_it),
        cmocka_unit_test(a_slip_is_counted_in_letters_and_not_in_bytes),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    lw_arena_deinit(&arena);
    return failed;
}

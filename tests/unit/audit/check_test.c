/* `check` and `explain`, on folders on disk. */
#include "base/words.h"
#include "game/colours.h"
#include "tests/unit/audit/sample.h"

/* A config folder with one crate of two rewards. */
static const char *folder_with(const char *name, const char *title, const char *second_reward)
{
    scratch_write(lw_text_format(&arena, "%s/crates/vote.yml", name),
                  lw_text_format(&arena,
                                 "name: '%s'\nrewardSlots: 10-11\nrewards:\n"
                                 "- {id: bread, item: BREAD, weight: 3}\n- {%s}\n",
                                 title, second_reward));
    return scratch_path(name);
}

TEST(the_shipped_config_has_no_finding)
{
    struct captured run = LOOTWORKS("check", "config", "--json");
    assert_int_equal(run.status, 0);
    assert_contains(run.out, "\"warnings\":[],\"errors\":[]");
    /* Every count is above 0 but two: a new network has no realms and no daily reward. */
    assert_contains(run.out, "\"realms\":0,");
    const char *zero = strstr(strstr(run.out, "\"items\":"), ":0,");
    assert_ptr_equal(zero, strstr(run.out, "\"dailies\":0,") + strlen("\"dailies\""));
    assert_null(strstr(zero + 1, ":0,"));
}

TEST(one_run_reports_every_workers_errors_each_once_and_counts_the_rest)
{
    const char *folder = folder_with("broken", "Vote", "id: cake, item: CAKE");
    scratch_write("broken/crates/bad.yml", "rewards:\n\t- x\n");
    scratch_write("broken/EliteMobs/customitems/a.yml", "material: STONE\nname: 'open\n");
    scratch_write("broken/lootworks.yml", "# Settings\nprefx: a\n");
    struct captured run = LOOTWORKS("check", folder, "--json");
    assert_int_equal(run.status, 1);
    assert_contains(run.out, "{\"file\":\"crates/bad.yml\",\"line\":2,");
    assert_contains(run.out, "{\"file\":\"lootworks.yml\",\"line\":2,");
    assert_int_equal(occurrences(run.out, "never closed"), 1);
    assert_contains(run.out, "\"crates\":1,");
    assert_contains(LOOTWORKS("check", folder).out, "crates/bad.yml:2: error: ");
}

TEST(a_wrong_path_never_passes_in_silence)
{
    const char *file = scratch_write("other/notes.txt", "");
    assert_contains(LOOTWORKS("check", scratch_path("other")).out, "nothing that Lootworks reads");
    assert_contains(LOOTWORKS("check", file).err, "is a file");
    assert_int_equal(LOOTWORKS("check", scratch_path("absent")).status, 1);
    assert_int_equal(LOOTWORKS("check", "config", "--against", scratch_path("absent")).status, 1);
}

TEST(against_lists_each_changed_chance_and_nothing_else)
{
    const char *old = folder_with("old", "Vote", "id: cake, item: CAKE, weight: 1");
    const char *new = folder_with("new", "Vote", "id: cake, item: CAKE, weight: 5");
    const char *out = LOOTWORKS("check", new, "--against", old, "--json").out;
    assert_contains(out, "\"table\":\"vote\",\"row\":\"bread\",\"column\":\"Chance\","
                         "\"old\":0.75,\"new\":0.375}");
    assert_int_equal(occurrences(out, "\"column\""), 2);
    assert_contains(LOOTWORKS("check", new, "--against", old).out, "Chance  25%  62.5%\n");
    assert_contains(LOOTWORKS("check", old, "--against", old).out, "0 changes");

    new = folder_with("new", "Vote", "id: pie, item: PUMPKIN_PIE, weight: 1");
    out = LOOTWORKS("check", new, "--against", old, "--json").out;
    assert_contains(out, "\"row\":\"pie\",\"column\":\"Chance\",\"old\":null,\"new\":0.25");
    assert_contains(out, "\"row\":\"cake\",\"column\":\"Chance\",\"old\":0.25,\"new\":null");
}

TEST(the_odds_page_shows_names_as_text_without_colour_codes)
{
    const char *folder =
        folder_with("page", "&6<b>Vote <script>x</script>", "id: c, item: CAKE, weight: 1");
    struct captured run = LOOTWORKS("explain", "--html", "--config", folder);
    assert_int_equal(run.status, 0);
    assert_contains(run.out, "<h3>Vote &#60;script&#62;x&#60;/script&#62;</h3>");
    assert_contains(run.out, ">75%");
    assert_null(strstr(run.out, "<script"));
}

TEST(rounding_never_makes_a_chance_look_impossible_or_certain)
{
    assert_string_equal(words_chance(&arena, 0), "0%");
    assert_string_equal(words_chance(&arena, 1e-9), "0.0000001%");
    assert_string_equal(words_chance(&arena, 1.0 / 3), "33.33%");
    assert_string_equal(words_chance(&arena, 0.999999), "99.9999%");
    assert_string_equal(words_chance(&arena, 1 - 1e-16), "100%");
    assert_string_equal(words_integer(&arena, INT64_MIN), "-9,223,372,036,854,775,808");
    assert_string_equal(words_number(&arena, 1200.5), "1,200.5");
}

TEST(only_colour_codes_are_dropped_from_a_name)
{
    assert_string_equal(
        lw_without_colours(&arena, "&6&lA §cB &#ffaa00C <gradient:red:blue>D</gradient>"),
        "A B C D");
    assert_string_equal(lw_without_colours(&arena, "<Admin> salt & pepper <3 &"),
                        "<Admin> salt & pepper <3 &");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_shipped_config_has_no_finding),
        cmocka_unit_test(one_run_reports_every_workers_errors_each_once_and_counts_the_rest),
        cmocka_unit_test(a_wrong_path_never_passes_in_silence),
        cmocka_unit_test(against_lists_each_changed_chance_and_nothing_else),
        cmocka_unit_test(the_odds_page_shows_names_as_text_without_colour_codes),
        cmocka_unit_test(rounding_never_makes_a_chance_look_impossible_or_certain),
        cmocka_unit_test(only_colour_codes_are_dropped_from_a_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

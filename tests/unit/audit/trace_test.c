/* `trace` and `player history`. */
#include <unistd.h>

#include "base/json.h"
#include "tests/unit/audit/sample.h"

/* The sample's lines that a verb shows, in its order: "1 2 3". */
static const char *lines_shown(struct captured run)
{
    assert_int_equal(run.status, 0);
    json_t *json = json_loads(run.out, 0, NULL);
    json_t *events = json_object_get(json, "events");
    const char *text = "";
    for (size_t i = 0; i < json_array_size(events); i++) {
        const char *error = NULL;
        const AuditEvent *event = lw_json_to_message(&arena, LW_DESCRIPTOR(AuditEvent),
                                                     json_array_get(events, i), &error);
        require(event != NULL);
        text = lw_text_format(&arena, "%s%s%d", text, i > 0 ? " " : "",
                              (int)(event->decided_at_ms / 60000 % 60));
    }
    json_decref(json);
    return text;
}

static struct sample mailbox_first(void)
{
    struct sample sample = sample_new(), reordered = {0};
    for (int first = 1; first >= 0; first--)
        for (size_t i = 0; i < sample.count; i++)
            if ((strstr(sample.lines[i], ",'worker':'mailbox'") != NULL) == first)
                sample_append(&reordered, sample.lines[i]);
    return reordered;
}

TEST(every_id_on_a_trail_leads_to_the_whole_trail_and_to_no_other)
{
    static const char *const cases[][2] = {
        {"attempt-1", "1 2 3 8 10"},
        {"end-1", "1 2 3 8 10"},
        {"sword-1", "1 2 3 8 10"},
        {"enchant:" ANN ":2:1", "1 2 3 8 10"},
        {"enchant:" ANN ":3:1", "1 2 3 8 10"},
        {"delivery:" ANN ":1", "1 2 3 8 10"},
        {"mailbox:" ANN ":5:1", "5 6 8 11"},
        {"delivery:" BOB ":1", "5 7"},
        {"fight-1", "4 5 6 7 8 11"},
        {"order-1", "0"},
    };
    for (int order = 0; order < 2; order++) {
        const char *file = sample_file(order == 0 ? sample_new() : mailbox_first());
        for (size_t i = 0; i < LW_COUNT(cases); i++)
            assert_string_equal(
                lines_shown(LOOTWORKS("trace", cases[i][0], "--file", file, "--json")),
                cases[i][1]);
    }
}

TEST(a_trace_ends_with_where_things_stand)
{
    struct sample sample = sample_new();
    const char *file = sample_file(sample);
    const char *out = LOOTWORKS("trace", "sword-1", "--file", file).out;
    assert_contains(out, "staked      DIAMOND_SWORD \"Ember\" (serial sword-1 revision 0)");
    assert_contains(out,
                    ":1 was given and confirmed by server survival (2026-03-01 12:10:00 UTC).");
    assert_null(strstr(out, "delivery:" ANN ":2"));

    out = LOOTWORKS("trace", "delivery:" ANN ":2", "--file", file).out;
    assert_contains(out, ":2 is in doubt, as case mailbox:" ANN ":5:1");
    assert_contains(out, ":5:1 is open");
    assert_null(strstr(out, BOB));
    assert_contains(LOOTWORKS("trace", "fight-1", "--file", file).out, "waits for the player");

    sample.count = CHALLENGE_WON;
    assert_contains(LOOTWORKS("trace", "sword-1", "--file", sample_file(sample)).out,
                    "Item sword-1 was held by enchant attempt_enchant: challenge");
}

TEST(an_unknown_id_or_name_fails_and_says_what_to_do)
{
    const char *file = sample_file(sample_new());
    struct captured run = LOOTWORKS("trace", "sword-2", "--file", file);
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "player history");
    run = LOOTWORKS("player", "history", "Zed", "--file", file);
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "Give the player's UUID");
}

TEST(a_pipe_is_refused_where_a_second_reading_would_find_it_empty)
{
    int ends[2];
    require(pipe(ends) == 0);
    const char *path = lw_text_format(&arena, "/dev/fd/%d", ends[0]);
    assert_contains(LOOTWORKS("trace", "sword-1", "--file", path).err, "is a pipe");
    assert_contains(LOOTWORKS("player", "history", "Ann", "--file", path).err, "is a pipe");
    assert_contains(LOOTWORKS("report", "--from", "7d", "--file", path).err, "is a pipe");
    close(ends[0]);
    close(ends[1]);
}

#define HISTORY(...) LOOTWORKS("player", "history", "--file", file, __VA_ARGS__)

TEST(a_history_is_in_order_of_time_and_shows_only_that_players_part)
{
    const char *file = sample_file(mailbox_first());
    assert_string_equal(lines_shown(HISTORY("Ann", "--json")), "0 1 2 3 5 6 8 10 11");
    assert_string_equal(lines_shown(HISTORY("Ann", "--json", "--limit", "2")), "10 11");
    assert_string_equal(lines_shown(HISTORY("Ann", "--json", "--item", "ember")), "1 2 3 8 10");
    assert_string_equal(lines_shown(HISTORY(BOB, "--json", "--item", "rod")), "");
    assert_contains(HISTORY("Ann", "--limit", "2").out, "the latest 2 of 9 events");
    assert_contains(HISTORY("Ann").out, "coins -100, leaving 900 (enchant)");
    assert_null(strstr(HISTORY("Ann").out, BOB));
}

TEST(an_items_history_has_its_whole_story_and_no_other_good)
{
    struct sample sample = sample_new();
    sample.lines[CHALLENGE_WON] = replaced(sample.lines[CHALLENGE_WON], "&6Ember", "Renamed");
    sample.lines[SWORD_DEPOSITED] = replaced(
        sample.lines[SWORD_DEPOSITED], "'goods':[",
        "'goods':[{'xpPoints':7},{'item':{'material':'BOW','amount':1,'serial':'sword-10'}},");
    const char *file = sample_file(sample);
    static const char *const spellings[] = {"sword-1", "EMBER", " diamond sword"};
    for (size_t i = 0; i < LW_COUNT(spellings); i++) {
        assert_string_equal(lines_shown(HISTORY(ANN, "--json", "--item", spellings[i])),
                            "1 2 3 8 10");
        const char *text = HISTORY(ANN, "--item", spellings[i]).out;
        assert_null(strstr(text, "BOW"));
        assert_null(strstr(text, "XP points"));
        assert_null(strstr(text, "delivery:" ANN ":2"));
    }
    assert_string_equal(lines_shown(HISTORY(ANN, "--json", "--item", "rod")), "5 6 8 11");
}

TEST(filters_choose_by_realm_actor_and_crate)
{
    struct sample sample = sample_new();
    sample.lines[SWORD_STAKED] =
        replaced(sample.lines[SWORD_STAKED], "'serverId'", "'realm':'Sky','serverId'");
    sample.lines[COINS_GIVEN] =
        replaced(sample.lines[COINS_GIVEN], "'reason'", "'realm':'sky','reason'");
    sample_append(&sample, "{'worker':'crates','subject':'@ann','decidedAtMs':1772367600000,"
                           "'movements':[{'ledger':'keys','id':'vote','delta':1}]}");
    const char *file = sample_file(sample);
    assert_string_equal(lines_shown(HISTORY(ANN, "--json", "--realm", "sky")), "0 1");
    assert_string_equal(lines_shown(HISTORY(ANN, "--json", "--actor", "WebStore")), "0");
    assert_string_equal(lines_shown(HISTORY(ANN, "--json", "--crate", "Vote")), "20");
    assert_string_equal(lines_shown(HISTORY(ANN, "--json", "--crate", "vote", "--realm", "sky")),
                        "");
    assert_int_equal(HISTORY(ANN, "--actor", " ").status, 2);

    struct captured run = LOOTWORKS("trace", "end-1", "--file", file, "--json", "--realm", "sky");
    assert_string_equal(lines_shown(run), "1");
    assert_contains(run.out, "was given and confirmed");
    run = LOOTWORKS("audit", "export", "--file", file, "--realm", "sky", "--entry", "movement");
    assert_int_equal(occurrences(run.out, "\n"), 2);
    assert_contains(run.out, "\"realm\":\"sky\"");
}

TEST(fragments_are_shown_in_whole_units)
{
    struct sample sample = sample_new();
    sample.lines[SWORD_STAKED] = replaced(sample.lines[SWORD_STAKED], "'coins'", "'fragments'");
    sample.lines[SWORD_STAKED] = replaced(sample.lines[SWORD_STAKED], ":900", ":1234567005");
    const char *file = sample_file(sample);
    assert_contains(HISTORY(ANN).out, "fragments -0.1, leaving 1,234,567.005");
}

TEST(an_items_name_can_neither_start_a_line_nor_steer_the_terminal)
{
    struct sample sample = sample_new();
    sample.lines[SWORD_STAKED] = replaced(sample.lines[SWORD_STAKED], "Ember", "a\\nb\\u001b[2J");
    const char *file = sample_file(sample);
    assert_contains(HISTORY(ANN).out, "\"a\\nb\\u001b[2J\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_id_on_a_trail_leads_to_the_whole_trail_and_to_no_other),
        cmocka_unit_test(a_trace_ends_with_where_things_stand),
        cmocka_unit_test(an_unknown_id_or_name_fails_and_says_what_to_do),
        cmocka_unit_test(a_pipe_is_refused_where_a_second_reading_would_find_it_empty),
        cmocka_unit_test(a_history_is_in_order_of_time_and_shows_only_that_players_part),
        cmocka_unit_test(an_items_history_has_its_whole_story_and_no_other_good),
        cmocka_unit_test(filters_choose_by_realm_actor_and_crate),
        cmocka_unit_test(fragments_are_shown_in_whole_units),
        cmocka_unit_test(an_items_name_can_neither_start_a_line_nor_steer_the_terminal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

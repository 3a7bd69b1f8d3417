/* Crates and rewards that are available only at certain times. */
#include "base/date.h"
#include "tests/unit/crates/table.h"

#define BERLIN PLAIN_REWARDS "timeZone: Europe/Berlin\n"

static int64_t moment(struct testbed *bed, const char *text)
{
    struct lw_date date;
    assert_null(lw_date_parse(&bed->arena, text, NULL, &date));
    return date.utc_ms;
}

static void go_to(struct testbed *bed, const char *text)
{
    require(moment(bed, text) >= bed->now_ms);
    testbed_advance(bed, moment(bed, text) - bed->now_ms);
}

/* "open until 2037-03-01 18:00 UTC", "closed until ...", or either word alone. */
static const char *standing(struct testbed *bed)
{
    const CrateStats *now = stats(bed);
    int64_t until_ms = now->closed ? now->opens_at_ms : now->closes_at_ms;
    const char *word = now->closed ? "closed" : "open";
    return until_ms == 0 ? word
                         : lw_text_format(&bed->arena, "%s until %s", word,
                                          lw_zone_format(&bed->arena, NULL, until_ms));
}

TEST(a_crate_opens_only_in_its_window_and_keeps_the_keys)
{
    struct testbed *bed = *state;
    load_vote(bed, PLAIN_REWARDS "opensAt: 2037-03-01T18:00Z\nclosesAt: 2037-03-02T18:00Z");
    give(bed, 3);
    go_to(bed, "2037-03-01T17:59:59.999Z");
    struct answer early = ASK(bed, reserving(bed, "vote", 1));
    assert_refused(early, "CRATE_CLOSED");
    assert_contains(early.header->refusal->message, "opens in 1s, at 2037-03-01 18:00 UTC");
    testbed_advance(bed, 1);
    open_now(bed, 1);
    assert_string_equal(lore_in_menu(bed, "", 0), "&7Ends in &f1d 0h");

    go_to(bed, "2037-03-02T17:59:59.999Z");
    const char *id = reserve(bed, 1)->opening_id;
    testbed_advance(bed, 1);
    assert_applied(ASK(bed, revealing(bed, id)));
    assert_refused(ASK(bed, reserving(bed, "vote", 1)), "CRATE_CLOSED");
    assert_string_equal(standing(bed), "closed");
    assert_int_equal(stats(bed)->keys, 1);
}

TEST(a_closed_reward_leaves_the_draw_and_the_odds)
{
    struct testbed *bed = *state;
    load_vote(bed, PLAIN_REWARDS "  - {id: egg, weight: 1e9, opensAt: 2037-03-01T18:00Z, "
                                 "closesAt: 2037-03-02 UTC}");
    give(bed, 3);
    go_to(bed, "2037-03-01T15:30Z");
    assert_near(odds(bed)->rewards[0]->chance, 0.5);
    assert_int_equal(odds(bed)->rewards[2]->bar, CRATE_REWARD_BAR_CLOSED);
    assert_string_equal(lore_in_menu(bed, "vote", 12), "&7Chance: &f0%|&cAvailable in 2h 30m");
    assert_string_not_equal(open_now(bed, 1)->prizes[0]->id, "egg");
    go_to(bed, "2037-03-02T23:59Z");
    assert_string_equal(open_now(bed, 1)->prizes[0]->id, "egg");
    go_to(bed, "2037-03-03T00:00Z");
    assert_string_not_equal(open_now(bed, 1)->prizes[0]->id, "egg");
}

/* Berlin's clocks go forward on Sunday 29 March 2037, and back on Sunday 25 October. */
TEST(weekly_hours_follow_daylight_saving)
{
    struct testbed *bed = *state;
    load_vote(bed, BERLIN "weekly: Fri 18:00 - Sun 22:00");
    go_to(bed, "2037-03-27T12:00Z");
    assert_string_equal(standing(bed), "closed until 2037-03-27 17:00 UTC");
    go_to(bed, "2037-03-27T17:00Z");
    assert_string_equal(standing(bed), "open until 2037-03-29 20:00 UTC");
    load_vote(bed, BERLIN "weekly: Sun 02:10-02:50");
    assert_string_equal(standing(bed), "closed until 2037-04-05 00:10 UTC");
    go_to(bed, "2037-10-25T00:20Z");
    assert_string_equal(standing(bed), "open until 2037-10-25 00:50 UTC");
    go_to(bed, "2037-10-25T01:20Z");
    assert_string_equal(standing(bed), "closed until 2037-11-01 01:10 UTC");
}

TEST(weekly_hours_are_read_as_people_write_them)
{
    static const char *const cases[][2] = {
        {"Sat-Sun", "open until 2037-01-04 23:00 UTC"},
        {"[saturday, SUNDAYS, Mon]", "open until 2037-01-05 23:00 UTC"},
        {"weekends", "open until 2037-01-04 23:00 UTC"},
        {"Fri to Tues", "open until 2037-01-06 23:00 UTC"},
        {"Sat, Sun and Wed 6pm \u2013 8:30 PM", "closed until 2037-01-03 17:00 UTC"},
        {"Mon-Fri 18:00-20:00", "closed until 2037-01-05 17:00 UTC"},
        {"Friday 22:00-14:00", "open until 2037-01-03 13:00 UTC"},
        {"daily from noon until midnight", "open until 2037-01-03 23:00 UTC"},
        {"12h-14h", "open until 2037-01-03 13:00 UTC"},
        {"{days: [sat, sun], from: 9:00, to: 17:00}", "open until 2037-01-03 16:00 UTC"},
        {"[{from: Fri 18:00, to: Mon 06:00}, Mon 05:00-07:00]", "open until 2037-01-05 06:00 UTC"},
        {"[Mon-Thu, Fri-Sun]", "open"},
        {"Sun\nclosesAt: 2037-01-03", "closed"},
        {"Sun\nopensAt: 2037-01-11 12:00", "closed until 2037-01-11 11:00 UTC"},
    };
    struct testbed *bed = *state;
    go_to(bed, "Saturday 2037-01-03 12:00Z");
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        load_vote(bed, lw_text_format(&bed->arena, BERLIN "weekly: %s", cases[i][0]));
        if (!lw_text_equal(standing(bed), cases[i][1]))
            fail_msg("%s: %s", cases[i][0], standing(bed));
    }
}

TEST(a_window_that_cannot_be_read_breaks_its_crate)
{
    static const char *const broken[] = {
        "weekly: Samstag",
        "weekly: Sat 18:00",
        "weekly: Sat 18-20",
        "weekly: []",
        "weekly: Sat 18:00-20:00 CET",
        "weekly: {day: Sat}",
        "timeZone: Mars/Olympus",
        "opensAt: 01/03/2037",
        "opensAt: 2037-03-02T00:00Z\nclosesAt: 2037-03-01T00:00Z",
        "openAt: 2037-03-01",
    };
    struct testbed *bed = *state;
    for (size_t i = 0; i < LW_COUNT(broken); i++)
        if (try_vote(bed, lw_text_format(&bed->arena, PLAIN_REWARDS "%s", broken[i]))
                ->errors.count == 0)
            fail_msg("%s is accepted", broken[i]);
    assert_int_equal(try_vote(bed, PLAIN_REWARDS "opensAt: 2037-03-01 18:00")->warnings.count, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BED_TEST(a_crate_opens_only_in_its_window_and_keeps_the_keys),
        BED_TEST(a_closed_reward_leaves_the_draw_and_the_odds),
        BED_TEST(weekly_hours_follow_daylight_saving),
        BED_TEST(weekly_hours_are_read_as_people_write_them),
        BED_TEST(a_window_that_cannot_be_read_breaks_its_crate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

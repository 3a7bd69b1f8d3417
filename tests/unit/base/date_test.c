/* Dates as people type them, and time zones across daylight saving. */
#include "base/date.h"
#include "base/message.h"
#include "tests/support/test.h"

#define MARCH_1_MS INT64_C(1803859200000) /* Monday 2027-03-01, 00:00 UTC. */

static struct lw_arena arena;

static const struct lw_zone *zone_named(const char *name)
{
    const struct lw_zone *zone;
    assert_null(lw_zone_find(&arena, name, &zone));
    return zone;
}

static struct lw_date date_of(const char *text, const struct lw_zone *zone)
{
    struct lw_date date;
    const char *fault = lw_date_parse(&arena, text, zone, &date);
    if (fault != NULL)
        fail_msg("%s", fault);
    return date;
}

static const char *in_utc(const char *text)
{
    return lw_zone_format(&arena, NULL, date_of(text, NULL).utc_ms);
}

TEST(every_spelling_of_a_moment_gives_that_moment)
{
    static const char *const spellings[] = {
        "2027-03-01T18:00Z",
        "2027-03-01t18:00:00z",
        "2027-03-01T18:00:00.000Z",
        "2027-3-1 18:00",
        " 2027-03-01  18:00 UTC ",
        "2027/03/01 6pm",
        "Mar\u00a01, 2027, 6:00\u202fp.m.",
        "2027-03-01 15:00 UTC\u22123",
        "2027.03.01 18.00",
        "01.03.2027 18:00",
        "1 March 2027, 6:00 PM",
        "1st mar 2027 at 18h",
        "March 1, 2027 18h00",
        "1-Mar-2027 18:00",
        "Mon, 01 Mar 2027 18:00:00 GMT",
        "2027-03-01T15:00-03:00",
        "2027-03-01 23:30 +0530",
        "2027-03-01 15:00 UTC-3",
        "2027-03-01 19:00 europe/berlin",
        "20270301 18:00",
        "2027-03-01T15:00[America/Sao Paulo]",
        "2027-03-01 noon GMT-6",
    };
    for (size_t i = 0; i < LW_COUNT(spellings); i++)
        if (date_of(spellings[i], NULL).utc_ms != MARCH_1_MS + 18 * LW_HOUR_MS)
            fail_msg("%s is read as %s", spellings[i], in_utc(spellings[i]));
    assert_string_equal(in_utc("2027-02-28 24:00 -14:00"), "2027-03-01 14:00 UTC");
    assert_string_equal(in_utc("25/03/2027"), "2027-03-25 00:00 UTC");
    assert_string_equal(in_utc("3/25/2027 12am"), "2027-03-25 00:00 UTC");
    assert_string_equal(in_utc("3/3/2027 12:00:30 pm"), "2027-03-03 12:00:30 UTC");
}

TEST(a_date_that_is_ambiguous_or_impossible_is_refused_with_its_cause)
{
    static const char *const refused[][2] = {
        {"01/03/2027", "day/month or month/day"},
        {"2027-02-30", "Write a date"},
        {"2027-13-01", "Write a date"},
        {"27-03-01", "Write a date"},
        {"2027-03-01 25:00", "Write a date"},
        {"2027-03-01 18:61", "Write a date"},
        {"2027-03-01 18", "Write a date"},
        {"2027-03-01 -18:00", "Write a date"},
        {"1803859200", "Write a date"},
        {"tomorrow", "Write a date"},
        {"Friday 1 March 2027", "another day of the week"},
        {"2027-03-01 18:00 EST", "not a time zone"},
        {"2027-03-01 18:00 Berlin", "did you mean 'Europe/Berlin'"},
        {"2027-03-01 18:00 Europe/Berlim", "did you mean 'Europe/Berlin'"},
        {"2027-03-01 18:00 +15", "not a time zone"},
        {"2027-03-01 18:00 Europe/../UTC", "not a time zone"},
    };
    struct lw_date date;
    for (size_t i = 0; i < LW_COUNT(refused); i++)
        assert_contains(lw_date_parse(&arena, refused[i][0], NULL, &date), refused[i][1]);
}

TEST(a_date_alone_is_a_whole_local_day)
{
    struct lw_date short_day = date_of("2027-03-28", zone_named("Europe/Berlin"));
    assert_false(short_day.has_zone);
    assert_int_equal(short_day.utc_ms, date_of("2027-03-27T23:00Z", NULL).utc_ms);
    assert_int_equal(short_day.end_ms - short_day.utc_ms, 23 * LW_HOUR_MS);
}

TEST(a_skipped_time_is_the_end_of_the_skip_and_a_repeated_one_is_the_first)
{
    assert_string_equal(in_utc("2027-03-28 02:30 Europe/Berlin"), "2027-03-28 01:00 UTC");
    assert_string_equal(in_utc("2027-10-31 02:30 Europe/Berlin"), "2027-10-31 00:30 UTC");
    assert_string_equal(in_utc("2027-10-31 03:00 Europe/Berlin"), "2027-10-31 02:00 UTC");
    assert_string_equal(in_utc("2027-09-05 America/Santiago"), "2027-09-05 04:00 UTC");
    assert_string_equal(in_utc("2060-07-01 12:00 America/New_York"), "2060-07-01 16:00 UTC");
}

TEST(each_local_day_starts_where_the_one_before_ends)
{
    static const char *const names[] = {"Europe/Dublin",       "America/Santiago",
                                        "Australia/Lord_Howe", "America/Havana",
                                        "Pacific/Kiritimati",  "UTC"};
    for (size_t i = 0; i < LW_COUNT(names); i++) {
        const struct lw_zone *zone = zone_named(names[i]);
        for (int64_t day = MARCH_1_MS / LW_DAY_MS; day < MARCH_1_MS / LW_DAY_MS + 366; day++) {
            int64_t start_ms = lw_zone_utc_ms(zone, day * LW_DAY_MS);
            assert_int_equal(lw_zone_day(zone, start_ms), day);
            assert_int_equal(lw_zone_day(zone, start_ms - 1), day - 1);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_of_a_moment_gives_that_moment),
        cmocka_unit_test(a_date_that_is_ambiguous_or_impossible_is_refused_with_its_cause),
        cmocka_unit_test(a_date_alone_is_a_whole_local_day),
        cmocka_unit_test(a_skipped_time_is_the_end_of_the_skip_and_a_repeated_one_is_the_first),
        cmocka_unit_test(each_local_day_starts_where_the_one_before_ends),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    lw_arena_deinit(&arena);
    return failures;
}

/* XP points from a level and a bar, and back. */
#include "workers/skills/experience.h"

#include <math.h>

#include "tests/unit/skills/school.h"

static int64_t to_next(int64_t level)
{
    return level < 16 ? 2 * level + 7 : level < 31 ? 5 * level - 38 : 9 * level - 158;
}

TEST(the_round_trip_is_exact_for_every_state_up_to_level_100)
{
    int64_t points = 0;
    for (uint32_t level = 0; level <= 100; level++) {
        for (int64_t into = 0; into < to_next(level); into++, points++) {
            struct experience shown = {level, (float)into / (float)to_next(level)};
            assert_int_equal(experience_points(shown), points);
            struct experience back = experience_of_points(points);
            assert_int_equal(back.level, level);
            assert_true(back.bar == shown.bar);
        }
    }
    assert_int_equal(points, 30970 + 742);
}

TEST(the_round_trip_is_exact_at_the_highest_level)
{
    int64_t first = experience_points((struct experience){EXPERIENCE_MAX_LEVEL, 0});
    for (int64_t into = 0; into <= to_next(EXPERIENCE_MAX_LEVEL); into += 997)
        assert_int_equal(experience_points(experience_of_points(first + into)), first + into);
    assert_true(experience_is_valid(experience_of_points(INT64_MAX)));
}

TEST(level_8_with_the_float_nearest_to_7_of_23_is_119_points)
{
    assert_int_equal(experience_points((struct experience){8, 7.0F / 23}), 119);
}

TEST(a_full_bar_is_the_next_level)
{
    assert_int_equal(experience_points((struct experience){15, 1}), 352);
    assert_int_equal(experience_points((struct experience){30, 1}), 1507);
}

TEST(a_bar_outside_0_to_1_or_a_level_that_no_player_has_is_refused)
{
    static const struct {
        struct experience shown;
        const char *refusal;
    } cases[] = {
        {{5, 1}, ""},
        {{5, 1.001F}, "BAD_EXPERIENCE"},
        {{5, -0.001F}, "BAD_EXPERIENCE"},
        {{UINT32_MAX, 0}, "BAD_EXPERIENCE"},
        {{5, NAN}, "BAD_FIELD"},
    };
    struct testbed *bed = school_open(NULL);
    GetSkillMenu *get = LW_NEW(&bed->arena, GetSkillMenu);
    get->experience = LW_NEW(&bed->arena, PlayerExperience);
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        get->experience->level = cases[i].shown.level;
        get->experience->bar = cases[i].shown.bar;
        assert_refused(ASK(bed, get), cases[i].refusal);
    }
    testbed_close(bed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_round_trip_is_exact_for_every_state_up_to_level_100),
        cmocka_unit_test(the_round_trip_is_exact_at_the_highest_level),
        cmocka_unit_test(level_8_with_the_float_nearest_to_7_of_23_is_119_points),
        cmocka_unit_test(a_full_bar_is_the_next_level),
        cmocka_unit_test(a_bar_outside_0_to_1_or_a_level_that_no_player_has_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

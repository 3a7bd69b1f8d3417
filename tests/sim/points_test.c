/* Every kind of fault, at every point of a short story, one at a time. */
#include "tests/sim/scene.h"

/* Returns how many points it passed. */
static uint64_t play(enum lab_fault fault, uint64_t point)
{
    struct scene scene = scene_open(point);
    scene.lab->planned = fault;
    scene.lab->planned_point = point;
    lab_node_start(&scene.crates->nodes[1]);
    scene_give_keys(&scene, 3);
    lab_run(scene.lab, 1000);
    lab_redis_snapshot(scene.lab);
    scene_reserve(&scene, true);
    lab_run(scene.lab, 200);
    lab_node_start(&scene.crates->nodes[2]);
    for (int i = 0; i < 4; i++) {
        scene_give_keys(&scene, 10);
        lab_run(scene.lab, 200);
    }
    scene_reserve(&scene, true);
    lab_run(scene.lab, 200);
    uint64_t points = scene.lab->points;
    scene_settle(&scene);
    scene_expect_keys(&scene, 41);
    assert_int_equal(scene_count(&scene, LW_TOPIC_RESULTS), 7 * SCENE_PLAYERS);
    scene_close(&scene);
    return points;
}

static void play_at_every_point(enum lab_fault fault)
{
    uint64_t point = 1;
    while (play(fault, point) >= point)
        point++;
    assert_true(point > 100);
}

TEST(a_crash_at_any_point_loses_and_repeats_nothing)
{
    play_at_every_point(LAB_CRASH);
}

TEST(an_error_or_an_unknown_outcome_at_any_point_loses_and_repeats_nothing)
{
    play_at_every_point(LAB_ERROR);
}

TEST(an_owner_that_stalls_at_any_point_and_wakes_too_late_changes_nothing)
{
    play_at_every_point(LAB_LONG_STALL);
}

TEST(redis_wiped_at_any_point_loses_nothing)
{
    play_at_every_point(LAB_WIPE);
}

TEST(redis_rolled_back_at_any_point_loses_nothing)
{
    play_at_every_point(LAB_ROLL_BACK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crash_at_any_point_loses_and_repeats_nothing),
        cmocka_unit_test(an_error_or_an_unknown_outcome_at_any_point_loses_and_repeats_nothing),
        cmocka_unit_test(an_owner_that_stalls_at_any_point_and_wakes_too_late_changes_nothing),
        cmocka_unit_test(redis_wiped_at_any_point_loses_nothing),
        cmocka_unit_test(redis_rolled_back_at_any_point_loses_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* `explain boss`, and the boss verbs' checks on what is typed. */
#include <jansson.h>

#include "tests/support/test.h"
#include "tests/unit/cli/capture.h"

static void assert_phase(const char *out, size_t index, const char *file, double fraction,
                         double max_health)
{
    json_t *json = json_loads(out, 0, NULL);
    const json_t *phase = json_array_get(json_object_get(json, "phases"), index);
    require(phase != NULL);
    assert_string_equal(json_string_value(json_object_get(phase, "file")), file);
    assert_true(json_number_value(json_object_get(phase, "fraction")) == fraction);
    assert_true(json_number_value(json_object_get(phase, "max_health")) == max_health);
    json_decref(json);
}

TEST(it_lists_each_phase_with_its_fraction_and_max_health)
{
    struct captured run = LOOTWORKS("explain", "boss", "ember_king.yml", "--json");
    assert_int_equal(run.status, 0);
    assert_phase(run.out, 0, "ember_king.yml", 1, 350);
    assert_phase(run.out, 2, "ember_king_ashen.yml", 0.25, 560);
    assert_contains(LOOTWORKS("explain", "boss", "custombosses/Ember_King").out, "25%");
}

TEST(a_dynamic_boss_takes_the_level_that_is_given)
{
    assert_phase(LOOTWORKS("explain", "boss", "cinder_imp", "--level", "30", "--json").out, 0,
                 "cinder_imp.yml", 1, 280);
    assert_contains(LOOTWORKS("explain", "boss", "cinder_imp").err, "is dynamic");
    assert_int_equal(LOOTWORKS("explain", "boss", "cinder_imp", "--level", "0").status, 2);
}

TEST(an_unknown_boss_fails_with_a_suggestion)
{
    struct captured run = LOOTWORKS("explain", "boss", "ember_kin.yml");
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "did you mean 'ember_king.yml'");
}

TEST(a_malformed_id_or_location_is_a_usage_error_before_anything_is_sent)
{
    struct captured run = LOOTWORKS("boss", "show", "my raid");
    assert_int_equal(run.status, 2);
    assert_contains(run.err, "'my raid' is not an id");
    run = LOOTWORKS("boss", "spawn", "ember_king", "raid", "--at", "world,1,two,3");
    assert_int_equal(run.status, 2);
    assert_contains(run.err, "WORLD,X,Y,Z");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_lists_each_phase_with_its_fraction_and_max_health),
        cmocka_unit_test(a_dynamic_boss_takes_the_level_that_is_given),
        cmocka_unit_test(an_unknown_boss_fails_with_a_suggestion),
        cmocka_unit_test(a_malformed_id_or_location_is_a_usage_error_before_anything_is_sent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

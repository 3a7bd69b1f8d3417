/* What the skills do that look at health, distance or potions. */
#include "tests/unit/skills/school.h"

static SkillScene *prepare(struct testbed *bed, const char *group, const char *skill,
                           uint32_t level)
{
    assert_applied(ASK(bed, LW_NEW(&bed->arena, ClearSkillCooldowns)));
    learn(bed, group, skill, level);
    return scene_for(bed, skill);
}

static const SkillUsed *used(struct testbed *bed, const char *skill, SkillScene *scene)
{
    return REPLY(ASK(bed, activation(bed, skill, scene)), SkillUsed);
}

TEST(last_stand_acts_on_damage_that_leaves_20_percent_or_less_and_then_cools_down)
{
    struct testbed *bed = school_open(NULL);
    SkillScene *scene = prepare(bed, "Warrior", "LastStand", 1);
    scene->health = 10.1F;
    scene->damage = 6.09;
    assert_refused(ASK(bed, report(bed, "LastStand", scene)), "CONDITION_NOT_MET");
    scene->damage = 6.1;
    assert_applied(ASK(bed, report(bed, "LastStand", scene)));
    assert_refused(ASK(bed, report(bed, "LastStand", scene)), "ON_COOLDOWN");
    testbed_close(bed);
}

TEST(heal_restores_2_points_a_level_and_never_passes_the_maximum)
{
    struct testbed *bed = school_open(NULL);
    const SkillUsed *small = used(bed, "heal", prepare(bed, "Healer", "Heal", 3));
    assert_true(small->health == 6);
    assert_string_equal(small->target, OTHER_PLAYER);
    assert_true(used(bed, "heal", prepare(bed, "Healer", "Heal", 10))->health == 17);
    testbed_close(bed);
}

TEST(a_use_that_is_refused_starts_no_cooldown)
{
    struct testbed *bed = school_open(NULL);
    SkillScene *scene = prepare(bed, "Healer", "Heal", 1);
    ActivateSkill *heal = activation(bed, "heal", scene);
    scene->health = 20;
    assert_refused(ASK(bed, heal), "NO_EFFECT");
    scene->health = -1;
    assert_refused(ASK(bed, heal), "BAD_FIELD");
    scene->health = 5;
    scene->max_health = 0;
    assert_refused(ASK(bed, heal), "BAD_FIELD");
    scene->max_health = 20;
    scene->target = "Notch";
    assert_refused(ASK(bed, heal), "BAD_TARGET");
    scene->target = PLAYER;
    assert_applied(ASK(bed, heal));
    testbed_close(bed);
}

TEST(purify_removes_up_to_one_harmful_effect_a_level)
{
    struct testbed *bed = school_open(NULL);
    SkillScene *scene = prepare(bed, "Healer", "Purify", 2);
    add_potion(bed, scene, "SPEED", POTION_CATEGORY_BENEFICIAL, 100);
    add_potion(bed, scene, "GLOWING", POTION_CATEGORY_UNSPECIFIED, 100);
    assert_refused(ASK(bed, activation(bed, "purify", scene)), "NO_EFFECT");
    add_potion(bed, scene, "POISON", POTION_CATEGORY_HARMFUL, 100);
    add_potion(bed, scene, "WITHER", POTION_CATEGORY_HARMFUL, -1);
    add_potion(bed, scene, "SLOWNESS", POTION_CATEGORY_HARMFUL, 100);
    const SkillUsed *purified = used(bed, "purify", scene);
    assert_int_equal(purified->n_removed_effects, 2);
    assert_string_equal(purified->removed_effects[0], "POISON");
    assert_string_equal(purified->removed_effects[1], "WITHER");
    testbed_close(bed);
}

TEST(resurrection_gives_half_the_health_plus_1_a_level_up_to_the_maximum_and_no_items)
{
    struct testbed *bed = school_open(NULL);
    assert_true(used(bed, "resurrection", prepare(bed, "Healer", "Resurrection", 3))->health == 13);
    assert_int_equal(bed->last.sent_count, 0);
    SkillScene *frail = prepare(bed, "Healer", "Resurrection", 10);
    frail->max_health = 12;
    assert_true(used(bed, "resurrection", frail)->health == 12);
    testbed_close(bed);
}

TEST(shadow_step_reaches_12_blocks)
{
    struct testbed *bed = school_open(NULL);
    SkillScene *scene = prepare(bed, "Assassin", "ShadowStep", 12);
    scene->distance_blocks = 12.01;
    assert_refused(ASK(bed, activation(bed, "shadowstep", scene)), "CONDITION_NOT_MET");
    scene->distance_blocks = 12;
    assert_applied(ASK(bed, activation(bed, "shadowstep", scene)));
    testbed_close(bed);
}

TEST(duration_extender_adds_10_percent_a_level_up_to_30_minutes_and_shortens_nothing)
{
    struct testbed *bed = school_open(NULL);
    SkillScene *scene = prepare(bed, "Alchemist", "DurationExtender", 15);
    add_potion(bed, scene, "SPEED", POTION_CATEGORY_BENEFICIAL, 3600);
    add_potion(bed, scene, "LUCK", POTION_CATEGORY_BENEFICIAL, 20000);
    add_potion(bed, scene, "STRENGTH", POTION_CATEGORY_BENEFICIAL, INT32_MAX);
    const SkillUsed *longer = used(bed, "extendduration", scene);
    assert_int_equal(longer->n_extended_effects, 2);
    assert_int_equal(longer->extended_effects[0]->duration_ticks, 9000);
    assert_int_equal(longer->extended_effects[1]->duration_ticks, 36000);
    testbed_close(bed);
}

TEST(duration_extender_ignores_harmful_instant_and_infinite_effects_unless_settings_say_otherwise)
{
    struct testbed *bed = school_open(NULL);
    SkillScene *scene = prepare(bed, "Alchemist", "DurationExtender", 1);
    add_potion(bed, scene, "POISON", POTION_CATEGORY_HARMFUL, 900);
    add_potion(bed, scene, "INSTANT_HEALTH", POTION_CATEGORY_BENEFICIAL, 10);
    add_potion(bed, scene, "SPEED", POTION_CATEGORY_BENEFICIAL, -1);
    assert_refused(ASK(bed, activation(bed, "extendduration", scene)), "NO_EFFECT");

    testbed_file(bed, "skills.yml",
                 "Skills: {DurationExtender: {Settings: {IgnoreHarmful: no, IgnoreInstant: no}}}");
    testbed_start(bed, &skills_worker);
    const SkillUsed *longer = used(bed, "extendduration", scene);
    assert_int_equal(longer->n_extended_effects, 2);
    assert_int_equal(longer->extended_effects[0]->duration_ticks, 990);
    testbed_close(bed);
}

TEST(a_dead_player_cannot_resurrect_themselves)
{
    struct testbed *bed = school_open(NULL);
    learn(bed, "Healer", "Resurrection", 1);
    SkillScene *scene = scene_for(bed, "Resurrection");
    scene->target = PLAYER;
    assert_refused(ASK(bed, activation(bed, "Resurrection", scene)), "BAD_TARGET");
    testbed_close(bed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            last_stand_acts_on_damage_that_leaves_20_percent_or_less_and_then_cools_down),
        cmocka_unit_test(heal_restores_2_points_a_level_and_never_passes_the_maximum),
        cmocka_unit_test(a_use_that_is_refused_starts_no_cooldown),
        cmocka_unit_test(purify_removes_up_to_one_harmful_effect_a_level),
        cmocka_unit_test(
            resurrection_gives_half_the_health_plus_1_a_level_up_to_the_maximum_and_no_items),
        cmocka_unit_test(shadow_step_reaches_12_blocks),
        cmocka_unit_test(
            duration_extender_adds_10_percent_a_level_up_to_30_minutes_and_shortens_nothing),
        cmocka_unit_test(
            duration_extender_ignores_harmful_instant_and_infinite_effects_unless_settings_say_otherwise),
        cmocka_unit_test(a_dead_player_cannot_resurrect_themselves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

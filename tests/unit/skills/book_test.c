/* Each of the 35 skills against SkillFusion 1.5.3's guide. Prices are from exact decimals. */
#include "tests/unit/skills/school.h"

enum {
    PAST_EVERY_CAP = 24
};

static const struct row {
    const char *group;
    const char *skill;
    uint32_t max_level;
    int64_t prices[15];
    const char *nature; /* Its mode, trigger, target and conditions. */
    struct {
        const char *name;
        double at_first, at_max, past_caps;
    } settings[4];
} rows[] = {
    // clang-format off
    {"Warrior", "BrutalStrength", 10, {45, 53, 63, 74, 87, 103, 121, 143, 169, 200},
     "PASSIVE MELEE_HIT OF_TRIGGER",
     {{"DamageBonusPercent", 10, 100, 240}}},
    {"Warrior", "BattleFury", 10, {70, 84, 101, 121, 145, 174, 209, 251, 301, 361},
     "REPORTED KILL SELF",
     {{"AttackSpeedBonusPercent", 5, 50, 50}, {"DurationSeconds", 10, 10, 10}}},
    {"Warrior", "ShieldWall", 10, {80, 96, 115, 138, 166, 199, 239, 287, 344, 413},
     "PASSIVE DAMAGED_BY_ENTITY SELF SHIELD_IN_EITHER_HAND",
     {{"DamageReductionPercent", 5, 50, 75}}},
    {"Warrior", "WarCry", 10, {100, 122, 149, 182, 222, 270, 330, 402, 491, 599},
     "ACTIVE COMMAND SELF_AND_NEARBY",
     {{"DamageBonusPercent", 5, 50, 50}, {"DurationSeconds", 10, 10, 10}}},
    {"Warrior", "LastStand", 10, {120, 149, 185, 229, 284, 352, 436, 541, 671, 832},
     "REPORTED DAMAGED SELF",
     {{"TriggerHealthPercent", 20, 20, 20}, {"DamageReductionPercent", 5, 50, 50},
      {"DurationSeconds", 10, 10, 10}}},
    {"Miner", "EfficientMining", 5, {60, 81, 109, 148, 199},
     "PASSIVE ALWAYS SELF",
     {{"HasteLevel", 1, 5, 24}}},
    {"Miner", "LuckyFind", 10, {65, 78, 94, 112, 135, 162, 194, 233, 279, 335},
     "ROLLED BLOCK_BREAK OF_TRIGGER NATURAL_BLOCK",
     {{"ChancePercent", 2, 20, 48}}},
    {"Miner", "VeinMiner", 11, {85, 102, 122, 147, 176, 212, 254, 305, 365, 439, 526},
     "REPORTED BLOCK_BREAK OF_TRIGGER SNEAKING",
     {{"MaxBlocks", 64, 64, 64}, {"SameChunkOnly", 1, 1, 1}}},
    {"Miner", "StoneSkin", 15,
     {80, 93, 108, 125, 145, 168, 195, 226, 262, 304, 353, 409, 475, 551, 639},
     "PASSIVE DAMAGED_BY_EXPLOSION SELF",
     {{"DamageReductionPercent", 5, 75, 75}}},
    {"Miner", "Geologist", 10, {95, 116, 141, 173, 210, 257, 313, 382, 466, 569},
     "ACTIVE COMMAND SELF",
     {{"RadiusBlocks", 7, 25, 32}, {"LoadedChunksOnly", 1, 1, 1}}},
    {"Healer", "Heal", 10, {55, 65, 77, 90, 107, 126, 148, 175, 207, 244},
     "ACTIVE COMMAND NAMED_PLAYER TARGET_ONLINE TARGET_ALIVE",
     {{"HealthPoints", 2, 20, 48}}},
    {"Healer", "Regeneration", 10, {65, 77, 91, 107, 126, 149, 175, 207, 244, 288},
     "ACTIVE COMMAND SELF",
     {{"RegenerationLevel", 1, 1, 1}, {"DurationSeconds", 12, 30, 58}}},
    {"Healer", "Purify", 10, {75, 90, 108, 130, 156, 187, 224, 269, 322, 387},
     "ACTIVE COMMAND NAMED_PLAYER TARGET_ONLINE",
     {{"EffectsRemoved", 1, 10, 24}}},
    {"Healer", "Blessing", 10, {100, 122, 149, 182, 222, 270, 330, 402, 491, 599},
     "ACTIVE COMMAND SELF_AND_NEARBY",
     {{"ArmorBonusPercent", 5, 50, 50}, {"DurationSeconds", 12, 30, 58}}},
    {"Healer", "Resurrection", 10, {140, 175, 219, 273, 342, 427, 534, 668, 834, 1043},
     "ACTIVE COMMAND NAMED_PLAYER TARGET_ONLINE TARGET_DEAD",
     {{"MaxHealthPercent", 50, 50, 50}, {"HealthPoints", 1, 10, 24}}},
    {"Assassin", "Backstab", 12, {90, 106, 125, 148, 174, 206, 243, 287, 338, 399, 471, 556},
     "PASSIVE MELEE_HIT OF_TRIGGER FROM_BEHIND",
     {{"DamageBonusPercent", 10, 120, 120}}},
    {"Assassin", "CriticalStrike", 12,
     {110, 132, 158, 190, 228, 274, 328, 394, 473, 568, 681, 817},
     "PASSIVE MELEE_HIT OF_TRIGGER",
     {{"ChancePercent", 2.5, 30, 50}, {"DamageMultiplier", 1.52, 1.74, 1.98}}},
    {"Assassin", "PoisonBlade", 12, {80, 94, 111, 131, 155, 183, 216, 255, 301, 355, 419, 494},
     "PASSIVE MELEE_HIT OF_TRIGGER",
     {{"ChancePercent", 3, 36, 72}, {"DurationSeconds", 3.5, 9, 15}, {"PoisonLevel", 1, 2, 2}}},
    {"Assassin", "ShadowStep", 12,
     {130, 159, 193, 236, 288, 351, 429, 523, 638, 778, 950, 1159},
     "ACTIVE COMMAND AIMED_ENTITY TARGET_IN_SIGHT SAFE_DESTINATION",
     {{"RangeBlocks", 12, 12, 12}, {"InvisibilitySeconds", 2, 2, 2}, {"SpeedSeconds", 3, 3, 3}}},
    {"Assassin", "Stealth", 12,
     {115, 138, 166, 199, 238, 286, 343, 412, 494, 593, 712, 854},
     "ACTIVE COMMAND SELF",
     {{"InvisibilitySeconds", 12, 34, 58}, {"SpeedSeconds", 5, 5, 5},
      {"EndsOnAttack", 1, 1, 1}, {"EndsOnDamage", 1, 1, 1}}},
    {"Fisherman", "QuickCatch", 10, {35, 41, 47, 55, 63, 74, 85, 99, 115, 133},
     "PASSIVE CAST SELF",
     {{"WaitReductionPercent", 5, 50, 100}, {"MinWaitTicks", 20, 20, 20}}},
    {"Fisherman", "TreasureHunter", 10, {60, 71, 84, 99, 116, 137, 162, 191, 226, 266},
     "REPORTED CATCH OF_TRIGGER",
     {{"ChancePercent", 2, 20, 48}}},
    {"Fisherman", "LuckyCatch", 10, {55, 65, 77, 90, 107, 126, 148, 175, 207, 244},
     "ROLLED CATCH OF_TRIGGER",
     {{"ChancePercent", 4, 40, 96}}},
    {"Fisherman", "NetFishing", 10, {90, 108, 130, 156, 187, 224, 269, 322, 387, 464},
     "ACTIVE COMMAND SELF ROD_CAST",
     {{"Draws", 2, 11, 25}}},
    {"Fisherman", "DeepSeaAngler", 10, {75, 90, 108, 130, 156, 187, 224, 269, 322, 387},
     "REPORTED CATCH OF_TRIGGER",
     {{"ChancePercent", 5, 50, 50}}},
    {"Farmer", "GreenThumb", 7, {40, 48, 58, 69, 83, 100, 119},
     "PASSIVE CROP_GROWTH OF_TRIGGER PLANTED_BY_PLAYER",
     {{"ExtraStages", 1, 7, 24}}},
    {"Farmer", "BountifulHarvest", 10, {50, 59, 70, 82, 97, 114, 135, 159, 188, 222},
     "ROLLED BLOCK_BREAK OF_TRIGGER CROP_MATURE",
     {{"ChancePercent", 5, 50, 100}}},
    {"Farmer", "AnimalBreeder", 10, {50, 59, 70, 82, 97, 114, 135, 159, 188, 222},
     "PASSIVE BREED OF_TRIGGER",
     {{"GrowthSeconds", 30, 300, 720}}},
    {"Farmer", "Rancher", 10, {60, 72, 86, 104, 124, 149, 179, 215, 258, 310},
     "ROLLED KILL OF_TRIGGER VICTIM_IS_ANIMAL",
     {{"ExtraDropsPercent", 5, 50, 120}}},
    {"Farmer", "Fertilizer", 7, {70, 88, 109, 137, 171, 214, 267},
     "PASSIVE BONE_MEAL OF_TRIGGER CROP_GROWING",
     {{"Stages", 1, 7, 24}, {"BoneMealUsed", 1, 1, 1}}},
    {"Alchemist", "SplashExpert", 10, {80, 96, 115, 138, 166, 199, 239, 287, 344, 413},
     "PASSIVE POTION_THROWN OF_TRIGGER",
     {{"IntensityBonusPercent", 5, 50, 50}, {"CloudRadiusBonusPercent", 5, 50, 50},
      {"CloudDurationBonusPercent", 5, 50, 50}, {"CloudMaxRadiusBlocks", 4.5, 4.5, 4.5}}},
    {"Alchemist", "EfficientBrewing", 10, {70, 83, 97, 115, 136, 160, 189, 223, 263, 310},
     "PASSIVE BREW_START OF_TRIGGER BREWER_ONLINE",
     {{"TimeReductionPercent", 6, 60, 60}, {"MinBrewTicks", 100, 100, 100}}},
    {"Alchemist", "ReagentSaver", 10, {75, 90, 108, 130, 156, 187, 224, 269, 322, 387},
     "ROLLED BREW_END OF_TRIGGER BREWER_ONLINE",
     {{"ChancePercent", 3, 30, 30}}},
    {"Alchemist", "PotionMastery", 4, {160, 216, 292, 394},
     "PASSIVE POTION_DRUNK SELF",
     {{"AmplifierBonus", 1, 2, 2}, {"DurationBonusPercent", 5, 20, 20}}},
    {"Alchemist", "DurationExtender", 15,
     {90, 105, 123, 144, 169, 197, 231, 270, 316, 370, 433, 506, 592, 693, 811},
     "ACTIVE COMMAND HELD_POTION POTION_NOT_EXTENDED",
     {{"DurationBonusPercent", 10, 150, 150}, {"MaxDurationSeconds", 1800, 1800, 1800}}},
    // clang-format on
};

static const char *enum_word(const SkillEffect *effect, const char *field, int value)
{
    const ProtobufCEnumDescriptor *type =
        protobuf_c_message_descriptor_get_field_by_name(effect->base.descriptor, field)->descriptor;
    const char *name = protobuf_c_enum_descriptor_get_value(type, value)->name;
    return strchr(name + strlen("SKILL_"), '_') + 1;
}

static void check_settings(struct testbed *bed, const struct row *row, uint32_t level)
{
    learn(bed, row->group, row->skill, level);
    const SkillEffect *effect = effect_of(bed, row->skill);
    for (size_t i = 0; i < LW_COUNT(row->settings) && row->settings[i].name != NULL; i++) {
        double expected = level == 1                ? row->settings[i].at_first
                          : level == row->max_level ? row->settings[i].at_max
                                                    : row->settings[i].past_caps;
        double value = setting_of(effect, row->settings[i].name);
        if (value != expected)
            fail_msg("%s at level %u: %s is %.17g, not %g", row->skill, level,
                     row->settings[i].name, value, expected);
    }
    assert_applied(deselect_group(bed, row->group));
}

TEST(there_are_7_groups_and_35_skills)
{
    struct testbed *bed = school_open(NULL);
    const SkillProgress *progress =
        REPLY(ASK(bed, LW_NEW(&bed->arena, GetSkillProgress)), SkillProgress);
    assert_int_equal(progress->n_groups, 7);
    assert_int_equal(progress->n_skills, 35);
    assert_int_equal(LW_COUNT(rows), 35);
    for (const struct row *row = rows; row < rows + LW_COUNT(rows); row++) {
        assert_string_equal(progress->skills[row - rows]->skill, row->skill);
        assert_string_equal(progress->skills[row - rows]->group, row->group);
    }
    testbed_close(bed);
}

TEST(each_level_costs_exactly_its_price_up_to_the_skills_maximum)
{
    struct testbed *bed = school_open(NULL);
    for (const struct row *row = rows; row < rows + LW_COUNT(rows); row++) {
        assert_applied(select_group(bed, row->group));
        for (uint32_t level = 1; level <= row->max_level; level++) {
            int64_t price = row->prices[level - 1];
            assert_refused(buy(bed, row->skill, level, price - 1), "NOT_ENOUGH_XP");
            assert_applied(buy(bed, row->skill, level, price));
            assert_int_equal(xp_delivered(bed), 0);
        }
        assert_refused(buy(bed, row->skill, row->max_level + 1, 100000), "MAX_LEVEL");
        assert_applied(deselect_group(bed, row->group));
        testbed_forget(bed);
    }
    testbed_close(bed);
}

TEST(each_skill_has_its_numbers_at_level_1_and_at_its_maximum)
{
    struct testbed *bed = school_open(NULL);
    for (const struct row *row = rows; row < rows + LW_COUNT(rows); row++) {
        check_settings(bed, row, 1);
        check_settings(bed, row, row->max_level);
    }
    testbed_close(bed);
}

TEST(each_cap_holds_when_the_maximum_is_raised)
{
    struct lw_arena arena = {0};
    const char *yaml = "Skills:\n";
    for (const struct row *row = rows; row < rows + LW_COUNT(rows); row++)
        yaml = lw_text_format(&arena, "%s  %s: {MaxLevel: %d}\n", yaml, row->skill, PAST_EVERY_CAP);
    struct testbed *bed = school_open(yaml);
    for (const struct row *row = rows; row < rows + LW_COUNT(rows); row++)
        check_settings(bed, row, PAST_EVERY_CAP);
    testbed_close(bed);
    lw_arena_deinit(&arena);
}

TEST(each_skill_says_when_on_whom_and_on_what_condition_it_acts)
{
    struct testbed *bed = school_open(NULL);
    for (const struct row *row = rows; row < rows + LW_COUNT(rows); row++) {
        learn(bed, row->group, row->skill, 1);
        const SkillEffect *effect = effect_of(bed, row->skill);
        const char *nature =
            lw_text_format(&bed->arena, "%s %s %s", enum_word(effect, "mode", (int)effect->mode),
                           enum_word(effect, "trigger", (int)effect->trigger),
                           enum_word(effect, "target", (int)effect->target));
        for (size_t i = 0; i < effect->n_conditions; i++)
            nature = lw_text_format(&bed->arena, "%s %s", nature,
                                    enum_word(effect, "conditions", (int)effect->conditions[i]));
        assert_string_equal(nature, row->nature);
        assert_applied(deselect_group(bed, row->group));
    }
    testbed_close(bed);
}

static struct answer use(struct testbed *bed, const char *skill, SkillScene *scene)
{
    SkillMode mode = effect_of(bed, skill)->mode;
    if (mode == SKILL_MODE_ACTIVE)
        return ASK(bed, activation(bed, skill, scene));
    if (mode != SKILL_MODE_ROLLED)
        return ASK(bed, report(bed, skill, scene));
    RollSkillDrops *roll = LW_NEW(&bed->arena, RollSkillDrops);
    roll->skill = LW_BORROW(skill);
    roll->scene = scene;
    LW_APPEND(&bed->arena, roll->drops, roll->n_drops, lw_item_new(&bed->arena, "BONE", 1));
    return ASK(bed, roll);
}

TEST(each_skill_acts_only_when_all_its_conditions_hold_and_every_use_is_audited)
{
    struct testbed *bed = school_open(NULL);
    for (const struct row *row = rows; row < rows + LW_COUNT(rows); row++) {
        learn(bed, row->group, row->skill, 1);
        SkillScene *scene = scene_for(bed, row->skill);
        add_potion(bed, scene, "SPEED", POTION_CATEGORY_BENEFICIAL, 100);
        add_potion(bed, scene, "POISON", POTION_CATEGORY_HARMFUL, 100);
        for (size_t i = 0; i < scene->n_conditions; i++) {
            SkillScene *lacking = lw_message_clone(&bed->arena, scene);
            lacking->conditions[i] = SKILL_CONDITION_UNSPECIFIED;
            assert_refused(use(bed, row->skill, lacking), "CONDITION_NOT_MET");
        }
        assert_applied(use(bed, row->skill, scene));
        assert_string_equal(fact(bed, "skill"), row->skill);
        assert_applied(deselect_group(bed, row->group));
    }
    testbed_close(bed);
}

TEST(potion_mastery_adds_one_amplifier_at_levels_1_and_2_and_two_from_level_3)
{
    struct testbed *bed = school_open(NULL);
    for (uint32_t level = 1; level <= 4; level++) {
        learn(bed, "Alchemist", "PotionMastery", level);
        assert_true(setting_of(effect_of(bed, "PotionMastery"), "AmplifierBonus") ==
                    (level < 3 ? 1 : 2));
    }
    testbed_close(bed);
}

TEST(some_skills_apply_only_to_their_ores_weapons_crops_biomes_or_effects)
{
    static const char *const cases[][4] = {
        {"Miner", "LuckyFind", "minecraft:deepslate_iron_ore", "STONE"},
        {"Miner", "VeinMiner", "COAL_ORE", "OAK_LOG"},
        {"Assassin", "PoisonBlade", "IRON_SWORD", "IRON_PICKAXE"},
        {"Assassin", "PoisonBlade", "NETHERITE_AXE", "BOW"},
        {"Fisherman", "DeepSeaAngler", "deep_cold_ocean", "OCEAN"},
        {"Farmer", "GreenThumb", "WHEAT", "CACTUS"},
        {"Farmer", "BountifulHarvest", "CARROTS", "MELON"},
        {"Farmer", "Fertilizer", "POTATOES", ""},
        {"Alchemist", "PotionMastery", "SPEED", "POISON"},
        {"Alchemist", "PotionMastery", "STRENGTH", "INSTANT_HEALTH"},
    };
    struct testbed *bed = school_open(NULL);
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        learn(bed, cases[i][0], cases[i][1], 1);
        SkillScene *scene = scene_for(bed, cases[i][1]);
        scene->material = LW_BORROW(cases[i][3]);
        assert_refused(use(bed, cases[i][1], scene), "CONDITION_NOT_MET");
        scene->material = LW_BORROW(cases[i][2]);
        assert_applied(use(bed, cases[i][1], scene));
        assert_applied(deselect_group(bed, cases[i][0]));
    }
    testbed_close(bed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(there_are_7_groups_and_35_skills),
        cmocka_unit_test(each_level_costs_exactly_its_price_up_to_the_skills_maximum),
        cmocka_unit_test(each_skill_has_its_numbers_at_level_1_and_at_its_maximum),
        cmocka_unit_test(each_cap_holds_when_the_maximum_is_raised),
        cmocka_unit_test(each_skill_says_when_on_whom_and_on_what_condition_it_acts),
        cmocka_unit_test(
            each_skill_acts_only_when_all_its_conditions_hold_and_every_use_is_audited),
        cmocka_unit_test(potion_mastery_adds_one_amplifier_at_levels_1_and_2_and_two_from_level_3),
        cmocka_unit_test(some_skills_apply_only_to_their_ores_weapons_crops_biomes_or_effects),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

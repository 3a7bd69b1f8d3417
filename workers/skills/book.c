/* The seven groups and their skills. Every number is in skills.yml. */
#include "workers/skills/book.h"

#include "workers/skills/use.h"

#define PASSIVE(trigger) SKILL_MODE_PASSIVE, SKILL_TRIGGER_##trigger
#define REPORTED(trigger) SKILL_MODE_REPORTED, SKILL_TRIGGER_##trigger
#define ROLLED(trigger) SKILL_MODE_ROLLED, SKILL_TRIGGER_##trigger
#define ACTIVE SKILL_MODE_ACTIVE, SKILL_TRIGGER_COMMAND
#define ON(whom) .target = SKILL_TARGET_##whom
#define IF(a) .conditions = {SKILL_CONDITION_##a}
#define IF_BOTH(a, b) .conditions = {SKILL_CONDITION_##a, SKILL_CONDITION_##b}

// clang-format off
const struct skill_group_nature skill_book[SKILL_GROUP_COUNT] = {
    {"Warrior", {
        {"BrutalStrength", PASSIVE(MELEE_HIT), ON(OF_TRIGGER)},
        {"BattleFury", REPORTED(KILL), ON(SELF)},
        {"ShieldWall", PASSIVE(DAMAGED_BY_ENTITY), ON(SELF), IF(SHIELD_IN_EITHER_HAND)},
        {"WarCry", ACTIVE, ON(SELF_AND_NEARBY)},
        {"LastStand", REPORTED(DAMAGED), ON(SELF), .outcome = skill_needs_low_health},
    }},
    {"Miner", {
        {"EfficientMining", PASSIVE(ALWAYS), ON(SELF)},
        {"LuckyFind", ROLLED(BLOCK_BREAK), ON(OF_TRIGGER), IF(NATURAL_BLOCK), skill_copies_drops},
        {"VeinMiner", REPORTED(BLOCK_BREAK), ON(OF_TRIGGER), IF(SNEAKING)},
        {"StoneSkin", PASSIVE(DAMAGED_BY_EXPLOSION), ON(SELF)},
        {"Geologist", ACTIVE, ON(SELF)},
    }},
    {"Healer", {
        {"Heal", ACTIVE, ON(NAMED_PLAYER), IF_BOTH(TARGET_ONLINE, TARGET_ALIVE), skill_heals},
        {"Regeneration", ACTIVE, ON(SELF)},
        {"Purify", ACTIVE, ON(NAMED_PLAYER), IF(TARGET_ONLINE), skill_purifies},
        {"Blessing", ACTIVE, ON(SELF_AND_NEARBY)},
        {"Resurrection", ACTIVE, ON(NAMED_PLAYER), IF_BOTH(TARGET_ONLINE, TARGET_DEAD),
         skill_resurrects},
    }},
    {"Assassin", {
        {"Backstab", PASSIVE(MELEE_HIT), ON(OF_TRIGGER), IF(FROM_BEHIND)},
        {"CriticalStrike", PASSIVE(MELEE_HIT), ON(OF_TRIGGER)},
        {"PoisonBlade", PASSIVE(MELEE_HIT), ON(OF_TRIGGER)},
        {"ShadowStep", ACTIVE, ON(AIMED_ENTITY), IF_BOTH(TARGET_IN_SIGHT, SAFE_DESTINATION),
         skill_needs_range},
        {"Stealth", ACTIVE, ON(SELF)},
    }},
    {"Fisherman", {
        {"QuickCatch", PASSIVE(CAST), ON(SELF)},
        {"TreasureHunter", REPORTED(CATCH), ON(OF_TRIGGER)},
        {"LuckyCatch", ROLLED(CATCH), ON(OF_TRIGGER), .outcome = skill_copies_drops},
        {"NetFishing", ACTIVE, ON(SELF), IF(ROD_CAST), skill_draws_loot, .has_loot = true},
        {"DeepSeaAngler", REPORTED(CATCH), ON(OF_TRIGGER)},
    }},
    {"Farmer", {
        {"GreenThumb", PASSIVE(CROP_GROWTH), ON(OF_TRIGGER), IF(PLANTED_BY_PLAYER)},
        {"BountifulHarvest", ROLLED(BLOCK_BREAK), ON(OF_TRIGGER), IF(CROP_MATURE),
         skill_copies_drops},
        {"AnimalBreeder", PASSIVE(BREED), ON(OF_TRIGGER)},
        {"Rancher", ROLLED(KILL), ON(OF_TRIGGER), IF(VICTIM_IS_ANIMAL), skill_scales_drops},
        {"Fertilizer", PASSIVE(BONE_MEAL), ON(OF_TRIGGER), IF(CROP_GROWING)},
    }},
    {"Alchemist", {
        {"SplashExpert", PASSIVE(POTION_THROWN), ON(OF_TRIGGER)},
        {"EfficientBrewing", PASSIVE(BREW_START), ON(OF_TRIGGER), IF(BREWER_ONLINE)},
        {"ReagentSaver", ROLLED(BREW_END), ON(OF_TRIGGER), IF(BREWER_ONLINE),
         skill_returns_ingredient},
        {"PotionMastery", PASSIVE(POTION_DRUNK), ON(SELF)},
        {"DurationExtender", ACTIVE, ON(HELD_POTION), IF(POTION_NOT_EXTENDED),
         skill_extends_potion},
    }},
};
// clang-format on

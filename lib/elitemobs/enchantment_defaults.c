/* The caps that EliteMobs ships with: its own for twelve natives, and vanilla's for the rest. */
#include "elitemobs/enchantment_defaults.h"

#include "elitemobs/gear.h"

// clang-format off
const struct lw_native_default lw_native_defaults[] = {
    {"aqua_affinity",           1, "water_worker"},
    {"bane_of_arthropods",    100, "damage_arthropods"},
    {"binding_curse",           1, NULL},
    {"blast_protection",      100, "protection_explosions"},
    {"breach",                  4, NULL},
    {"channeling",              1, NULL},
    {"density",                 5, NULL},
    {"depth_strider",           3, NULL},
    {"efficiency",              5, "dig_speed"},
    {"feather_falling",       100, "protection_fall"},
    {"fire_aspect",             2, NULL},
    {"fire_protection",         4, "protection_fire"},
    {"flame",                   1, "arrow_fire"},
    {"fortune",                 3, "loot_bonus_blocks"},
    {"frost_walker",            2, NULL},
    {"impaling",                5, NULL},
    {"infinity",                1, "arrow_infinite"},
    {"knockback",              10, NULL},
    {"looting",                 3, "loot_bonus_mobs"},
    {"loyalty",                 3, NULL},
    {"luck_of_the_sea",         3, "luck"},
    {"lunge",                   3, NULL},
    {"lure",                    3, NULL},
    {"mending",                 1, NULL},
    {"multishot",               1, NULL},
    {"piercing",                4, NULL},
    {"power",                 100, "arrow_damage"},
    {"projectile_protection", 100, "protection_projectile"},
    {"protection",            100, "protection_environmental"},
    {"punch",                  10, "arrow_knockback"},
    {"quick_charge",            3, NULL},
    {"respiration",             3, "oxygen"},
    {"riptide",                 3, NULL},
    {"sharpness",             100, "damage_all"},
    {"silk_touch",              1, NULL},
    {"smite",                 100, "damage_undead"},
    {"soul_speed",              3, NULL},
    {"sweeping_edge",           3, "sweeping"},
    {"swift_sneak",             3, NULL},
    {"thorns",                 10, NULL},
    {"unbreaking",             10, "durability"},
    {"vanishing_curse",         1, NULL},
    {"wind_burst",              3, NULL},
    {0},
};

#define ANYWHERE 0U
#define MAIN_HAND LW_BIT(LW_SLOT_MAINHAND)
#define HANDS (MAIN_HAND | LW_BIT(LW_SLOT_OFFHAND))
#define FEET LW_BIT(LW_SLOT_FEET)
#define ARMOUR (LW_BIT(LW_SLOT_HEAD) | LW_BIT(LW_SLOT_CHEST) | LW_BIT(LW_SLOT_LEGS) | FEET)

const struct lw_effect_default lw_effect_defaults[] = {
    {"critical_strikes", 3, ANYWHERE,  NULL},
    {"drilling",         4, MAIN_HAND, NULL},
    {"earthquake",       5, ARMOUR,    NULL},
    {"flamethrower",     1, MAIN_HAND, NULL},
    {"grappling_hook",   1, HANDS,     NULL},
    {"hunter",           3, ANYWHERE,  NULL},
    {"ice_breaker",      2, MAIN_HAND, NULL},
    {"lightning",        5, MAIN_HAND, NULL},
    {"loud_strikes",    10, ANYWHERE,  NULL},
    {"meteor_shower",    1, MAIN_HAND, NULL},
    {"plasma_boots",     3, FEET,      "elitemobs:earthquake"},
    {"summon_merchant",  1, ANYWHERE,  NULL},
    {"summon_wolf",      1, HANDS,     NULL},
    {0},
};
// clang-format on

/* The caps that EliteMobs ships with: its own for twelve natives, and vanilla's for the rest. */
#include "elitemobs/enchantment_defaults.h"

#include "elitemobs/gear.h"

// clang-format off
const struct lw_native_default lw_native_defaults[] = {
    {"aqua_affinity",           1},
    {"bane_of_arthropods",    100},
    {"binding_curse",           1},
    {"blast_protection",      100},
    {"breach",                  4},
    {"channeling",              1},
    {"density",                 5},
    {"depth_strider",           3},
    {"efficiency",              5},
    {"feather_falling",       100},
    {"fire_aspect",             2},
    {"fire_protection",         4},
    {"flame",                   1},
    {"fortune",                 3},
    {"frost_walker",            2},
    {"impaling",                5},
    {"infinity",                1},
    {"knockback",              10},
    {"looting",                 3},
    {"loyalty",                 3},
    {"luck_of_the_sea",         3},
    {"lunge",                   3},
    {"lure",                    3},
    {"mending",                 1},
    {"multishot",               1},
    {"piercing",                4},
    {"power",                 100},
    {"projectile_protection", 100},
    {"protection",            100},
    {"punch",                  10},
    {"quick_charge",            3},
    {"respiration",             3},
    {"riptide",                 3},
    {"sharpness",             100},
    {"silk_touch",              1},
    {"smite",                 100},
    {"soul_speed",              3},
    {"sweeping_edge",           3},
    {"swift_sneak",             3},
    {"thorns",                 10},
    {"unbreaking",             10},
    {"vanishing_curse",         1},
    {"wind_burst",              3},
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

/* Class loot: its families of gear, and EliteMobs' settings for it. */
#pragma once

#include "elitemobs/catalog.h"
#include "proto/boss_state.h"
#include "workers/boss/difficulty.h"

enum boss_rank {
    BOSS_RANK_TRASH,
    BOSS_RANK_MINIBOSS,
    BOSS_RANK_BOSS,
    BOSS_RANK_COUNT,
};

enum class_category {
    CLASS_CATEGORY_WEAPONS,
    CLASS_CATEGORY_ARMOR,
    CLASS_CATEGORY_SHIELDS,
    CLASS_CATEGORY_COUNT,
};

struct class_family {
    const char *name;  /* "TANK_HELMETS" */
    const char *label; /* For $weapon and $item: "Tank Helmet". */
    enum lw_gear gear;
    enum class_category category;
};

struct class_settings {
    double chances[BOSS_RANK_COUNT];
    double category_weights[CLASS_CATEGORY_COUNT];
    bool bias;
    double suited_chance;
    enum boss_tier default_tier;
    struct lw_map tiers_by_id; /* `difficultyIds`. Each value is one of boss_tier_names. */
    struct lw_map profiles[BOSS_TIER_COUNT][BOSS_RANK_COUNT]; /* BossClassProfile, by family. */
};

/* NULL for an item that is no weapon, armour or shield. Armour that names no family is DPS armour.
 */
const struct class_family *class_family_of(const struct lw_custom_item *item);

enum class_category class_category_of(const char *family);

void class_settings_read(struct lw_loader *loader, const struct lw_catalog *catalog,
                         struct class_settings *settings);

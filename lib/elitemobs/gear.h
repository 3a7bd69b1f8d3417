/* What a material says about an item: its kind, where it is worn, and whether it wears out. */
#pragma once

#include <stdbool.h>

enum lw_gear {
    LW_GEAR_OTHER,
    LW_GEAR_SWORD,
    LW_GEAR_AXE,
    LW_GEAR_PICKAXE,
    LW_GEAR_SHOVEL,
    LW_GEAR_HOE,
    LW_GEAR_BOW,
    LW_GEAR_CROSSBOW,
    LW_GEAR_TRIDENT,
    LW_GEAR_MACE,
    LW_GEAR_SPEAR,
    LW_GEAR_SHIELD,
    LW_GEAR_FISHING_ROD,
    LW_GEAR_SHEARS,
    LW_GEAR_HELMET,
    LW_GEAR_CHESTPLATE,
    LW_GEAR_LEGGINGS,
    LW_GEAR_BOOTS,
    LW_GEAR_ELYTRA,
    /* The material cannot identify these kinds. The item's file or the game server must. */
    LW_GEAR_WAND,
    LW_GEAR_STAFF,
    LW_GEAR_COUNT,
};

enum lw_slot {
    LW_SLOT_MAINHAND,
    LW_SLOT_OFFHAND,
    LW_SLOT_HEAD,
    LW_SLOT_CHEST,
    LW_SLOT_LEGS,
    LW_SLOT_FEET,
    LW_SLOT_COUNT,
};

/* The bit for one slot or one kind of gear, in a bit set. */
#define LW_BIT(member) (1U << (unsigned)(member))

/* As `itemTypes` and `validSlots` spell them. */
extern const char *const lw_gear_names[LW_GEAR_COUNT];
extern const char *const lw_slot_names[LW_SLOT_COUNT];

/* Materials are Bukkit's names, in any letter case. */
enum lw_gear lw_gear_of(const char *material);
bool lw_gear_has_durability(const char *material);

/* The set of slots that it can be used in. */
unsigned lw_gear_slots(enum lw_gear gear);

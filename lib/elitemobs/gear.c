/* Tells gear from the end of its material's name, so that a new metal needs no entry. */
#include "elitemobs/gear.h"

#include "base/text.h"

const char *const lw_gear_names[LW_GEAR_COUNT] = {
    [LW_GEAR_OTHER] = "OTHER",       [LW_GEAR_SWORD] = "SWORD",
    [LW_GEAR_AXE] = "AXE",           [LW_GEAR_PICKAXE] = "PICKAXE",
    [LW_GEAR_SHOVEL] = "SHOVEL",     [LW_GEAR_HOE] = "HOE",
    [LW_GEAR_BOW] = "BOW",           [LW_GEAR_CROSSBOW] = "CROSSBOW",
    [LW_GEAR_TRIDENT] = "TRIDENT",   [LW_GEAR_MACE] = "MACE",
    [LW_GEAR_SPEAR] = "SPEAR",       [LW_GEAR_SHIELD] = "SHIELD",
    [LW_GEAR_SHEARS] = "SHEARS",     [LW_GEAR_FISHING_ROD] = "FISHING_ROD",
    [LW_GEAR_HELMET] = "HELMET",     [LW_GEAR_CHESTPLATE] = "CHESTPLATE",
    [LW_GEAR_LEGGINGS] = "LEGGINGS", [LW_GEAR_BOOTS] = "BOOTS",
    [LW_GEAR_ELYTRA] = "ELYTRA",     [LW_GEAR_WAND] = "WAND",
    [LW_GEAR_STAFF] = "STAFF",
};

const char *const lw_slot_names[LW_SLOT_COUNT] = {
    [LW_SLOT_MAINHAND] = "MAINHAND", [LW_SLOT_OFFHAND] = "OFFHAND", [LW_SLOT_HEAD] = "HEAD",
    [LW_SLOT_CHEST] = "CHEST",       [LW_SLOT_LEGS] = "LEGS",       [LW_SLOT_FEET] = "FEET",
};

static const char *const other_materials_that_wear[] = {
    "BRUSH", "CARROT_ON_A_STICK", "FLINT_AND_STEEL", "WARPED_FUNGUS_ON_A_STICK", "WOLF_ARMOR",
};

/* "AXE" is the last word of "IRON_AXE" and "minecraft:iron_axe", but not of "IRON_PICKAXE". */
static bool ends_with_word(const char *material, const char *word)
{
    size_t size = strlen(material);
    size_t word_size = strlen(word);
    if (size < word_size)
        return false;
    const char *end = material + size - word_size;
    return lw_text_equal_any_case(end, word) &&
           (end == material || end[-1] == '_' || end[-1] == ':');
}

enum lw_gear lw_gear_of(const char *material)
{
    for (enum lw_gear gear = LW_GEAR_SWORD; gear < LW_GEAR_WAND; gear++)
        if (ends_with_word(material, lw_gear_names[gear]))
            return gear;
    return LW_GEAR_OTHER;
}

bool lw_gear_has_durability(const char *material)
{
    for (size_t i = 0; i < LW_COUNT(other_materials_that_wear); i++)
        if (ends_with_word(material, other_materials_that_wear[i]))
            return true;
    return lw_gear_of(material) != LW_GEAR_OTHER;
}

unsigned lw_gear_slots(enum lw_gear gear)
{
    switch (gear) {
    case LW_GEAR_HELMET:
        return LW_BIT(LW_SLOT_HEAD);
    case LW_GEAR_CHESTPLATE:
    case LW_GEAR_ELYTRA:
        return LW_BIT(LW_SLOT_CHEST);
    case LW_GEAR_LEGGINGS:
        return LW_BIT(LW_SLOT_LEGS);
    case LW_GEAR_BOOTS:
        return LW_BIT(LW_SLOT_FEET);
    default:
        return LW_BIT(LW_SLOT_MAINHAND) | LW_BIT(LW_SLOT_OFFHAND);
    }
}

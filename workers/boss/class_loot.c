/* Reads how often a boss gives one of the CLASS_LOOT items of its list, and how it is enchanted. */
#include "workers/boss/class_loot.h"

#include "base/checked.h"
#include "workers/boss/reading.h"

#define CLASS_LOOT_FILE "EliteMobs/ClassLootSettings.yml"

enum boss_type {
    TYPE_NORMAL,
    TYPE_MINIBOSS,
    TYPE_BOSS,
    TYPE_EVENT,
    TYPE_REINFORCEMENT,
};

static const char *const type_names[] = {"NORMAL", "MINIBOSS", "BOSS", "EVENT", "REINFORCEMENT"};
static const char *const rank_names[] = {"TRASH", "MINIBOSS", "BOSS", [BOSS_RANK_COUNT] = "AUTO"};

enum {
    PROFILE_LEVEL_MAX = 100,
    PROFILE_LEVELS_MAX = 300, /* In all. Each takes a roll. */
    CATEGORY_WEIGHT_MAX = 10000,
};

#define WEAPON(name, label, gear)                           \
    {                                                       \
        name, label, LW_GEAR_##gear, CLASS_CATEGORY_WEAPONS \
    }
#define ARMOR(name, label, gear)                                          \
    {"DPS_" name, "DPS " label, LW_GEAR_##gear, CLASS_CATEGORY_ARMOR},    \
    {                                                                     \
        "TANK_" name, "Tank " label, LW_GEAR_##gear, CLASS_CATEGORY_ARMOR \
    }

static const struct class_family families[] = {
    WEAPON("SWORDS", "Sword", SWORD),
    WEAPON("AXES", "Axe", AXE),
    WEAPON("BOWS", "Bow", BOW),
    WEAPON("CROSSBOWS", "Crossbow", CROSSBOW),
    WEAPON("TRIDENTS", "Trident", TRIDENT),
    WEAPON("HOES", "Scythe", HOE),
    WEAPON("MACES", "Mace", MACE),
    WEAPON("SPEARS", "Spear", SPEAR),
    WEAPON("STAVES", "Staff", STAFF),
    WEAPON("WANDS", "Wand", WAND),
    ARMOR("HELMETS", "Helmet", HELMET),
    ARMOR("CHESTPLATES", "Chestplate", CHESTPLATE),
    ARMOR("LEGGINGS", "Leggings", LEGGINGS),
    ARMOR("BOOTS", "Boots", BOOTS),
    {"SHIELDS", "Shield", LW_GEAR_SHIELD, CLASS_CATEGORY_SHIELDS},
};

const struct class_family *class_family_of(const struct lw_custom_item *item)
{
    enum lw_gear gear =
        item->magic_weapon != LW_GEAR_OTHER ? item->magic_weapon : lw_gear_of(item->material);
    const struct class_family *found = NULL;
    for (const struct class_family *family = families; family < families + LW_COUNT(families);
         family++)
        if (family->gear == (gear == LW_GEAR_ELYTRA ? LW_GEAR_CHESTPLATE : gear) &&
            (found == NULL || lw_text_equal_any_case(family->name, item->class_family)))
            found = family;
    return found;
}

enum class_category class_category_of(const char *family)
{
    for (size_t i = 0; i < LW_COUNT(families); i++)
        if (lw_text_equal(families[i].name, family))
            return families[i].category;
    return CLASS_CATEGORY_WEAPONS;
}

static Enchantment *new_enchantment(struct lw_arena *arena, const char *name, uint32_t level)
{
    Enchantment *enchantment = LW_NEW(arena, Enchantment);
    enchantment->name = LW_BORROW(name);
    enchantment->level = level;
    return enchantment;
}

static void read_enchantments(struct lw_loader *loader, const struct lw_catalog *catalog,
                              const struct lw_yaml *map, BossClassProfile *profile)
{
    struct lw_arena *arena = loader->arena;
    uint32_t levels = 0;
    for (size_t i = 0; i < profile->n_enchantments; i++)
        levels += profile->enchantments[i]->highest->level;
    LW_YAML_EACH (entry, map) {
        const struct lw_enchantment *known =
            lw_enchantment_find(&catalog->enchantments, entry->key);
        if (known == NULL)
            lw_report_summary(
                loader->report, entry->place,
                "Class loot skips any enchantment that is not defined in enchantments/.");
        if (known == NULL || !known->enabled)
            continue;
        uint32_t level =
            LW_MIN(lw_yaml_u32(entry, "level", 1, 0, PROFILE_LEVEL_MAX), known->max_level);
        levels += level;
        if (levels > PROFILE_LEVELS_MAX) {
            lw_yaml_warn(entry, "This entry is ignored: a profile has at most %d levels.",
                         PROFILE_LEVELS_MAX);
            return;
        }
        BossClassEnchantment *rule = LW_NEW(arena, BossClassEnchantment);
        rule->highest = new_enchantment(arena, known->name, level);
        rule->chance = lw_yaml_fraction(entry, "chance", 0);
        rule->native = known->provider == NULL;
        if (level > 0)
            LW_APPEND(arena, profile->enchantments, profile->n_enchantments, rule);
    }
}

static void read_profiles(struct lw_loader *loader, const struct lw_catalog *catalog,
                          const struct lw_yaml *root, const struct lw_yaml *map,
                          struct lw_map *profiles)
{
    struct lw_arena *arena = loader->arena;
    for (size_t i = 0; i < LW_COUNT(families); i++) {
        const struct lw_yaml *node = lw_yaml_map(map, families[i].name);
        if (node == NULL)
            continue;
        BossClassProfile *profile = LW_NEW(arena, BossClassProfile);
        profile->family = LW_BORROW(families[i].name);
        profile->budget_fraction = lw_yaml_fraction(root, "enchantmentBudgetFraction", 0.5);
        const struct lw_enchantment *primary = lw_enchantment_find(
            &catalog->enchantments, lw_yaml_word(node, "primaryEnchantment", ""));
        profile->primary =
            new_enchantment(arena, primary != NULL ? primary->name : "",
                            lw_yaml_u32(root, "minimumPrimaryLevel", 1, 0, PROFILE_LEVEL_MAX));
        read_enchantments(loader, catalog, lw_yaml_map(node, "enchantments"), profile);
        read_enchantments(loader, catalog, lw_yaml_map(node, "rareEnchantments"), profile);
        lw_map_put(arena, profiles, profile->family, profile);
    }
}

static void read_selection(const struct lw_yaml *selection, struct class_settings *settings)
{
    static const char *const names[CLASS_CATEGORY_COUNT] = {"WEAPONS", "ARMOR", "SHIELDS"};
    static const double defaults[CLASS_CATEGORY_COUNT] = {50, 45, 5};
    settings->bias = lw_yaml_bool(selection, "classBiasEnabled", true);
    settings->suited_chance = lw_yaml_fraction(selection, "relevantChance", 0.8);
    const struct lw_yaml *weights = lw_yaml_map(selection, "categoryWeights");
    for (size_t i = 0; i < CLASS_CATEGORY_COUNT; i++)
        settings->category_weights[i] =
            lw_yaml_number(weights, names[i], defaults[i], 0, CATEGORY_WEIGHT_MAX);
}

static enum boss_tier read_tier(const struct lw_yaml *node, enum boss_tier fallback)
{
    return (enum boss_tier)lw_yaml_choice(node, "", (int)fallback, boss_tier_names,
                                          BOSS_TIER_COUNT);
}

void class_settings_read(struct lw_loader *loader, const struct lw_catalog *catalog,
                         struct class_settings *settings)
{
    static const double defaults[BOSS_RANK_COUNT] = {0.05, 0.25, 1};
    const struct lw_yaml *root = lw_yaml_lenient(lw_loader_read(loader, CLASS_LOOT_FILE));
    bool is_broken = root == NULL && lw_loader_has(loader, CLASS_LOOT_FILE);
    if (is_broken || !lw_yaml_bool(root, "enabled", true))
        return;
    read_selection(lw_yaml_map(root, "selection"), settings);
    settings->default_tier = read_tier(lw_yaml_get(root, "defaultDifficulty"), BOSS_TIER_NORMAL);
    LW_YAML_EACH (entry, lw_yaml_map(root, "difficultyIds"))
        lw_map_put(loader->arena, &settings->tiers_by_id, entry->key,
                   LW_BORROW(boss_tier_names[read_tier(entry, settings->default_tier)]));
    for (size_t rank = 0; rank < BOSS_RANK_COUNT; rank++) {
        settings->chances[rank] =
            lw_yaml_fraction(lw_yaml_map(root, "dropChance"), rank_names[rank], defaults[rank]);
        for (size_t tier = 0; tier < BOSS_TIER_COUNT; tier++) {
            const struct lw_yaml *of_tier =
                lw_yaml_map(lw_yaml_map(root, "profiles"), boss_tier_names[tier]);
            read_profiles(loader, catalog, root, lw_yaml_map(of_tier, rank_names[rank]),
                          &settings->profiles[tier][rank]);
        }
    }
}

/* Files from before `bossType` tell their rank by the level placeholder in the name. */
static enum boss_rank rank_of(const struct boss_reader *reader, enum boss_type type)
{
    int chosen = lw_yaml_choice(boss_field(reader, "classLootRank"), "", BOSS_RANK_COUNT,
                                rank_names, LW_COUNT(rank_names));
    if (chosen != BOSS_RANK_COUNT)
        return (enum boss_rank)chosen;
    if (type == TYPE_BOSS || type == TYPE_EVENT)
        return BOSS_RANK_BOSS;
    const char *name = reader->file->as_phase->body->name;
    if (type == TYPE_MINIBOSS || strstr(name, "$minibossLevel") != NULL)
        return BOSS_RANK_MINIBOSS;
    bool is_boss = strstr(name, "$bossLevel") != NULL || strstr(name, "$eventBossLevel") != NULL;
    return is_boss ? BOSS_RANK_BOSS : BOSS_RANK_TRASH;
}

void boss_read_class_terms(const struct boss_reader *reader)
{
    struct boss_file *file = reader->file;
    enum boss_type type = (enum boss_type)lw_yaml_choice(
        boss_field(reader, "bossType"), "", TYPE_NORMAL, type_names, LW_COUNT(type_names));
    file->class_rank = rank_of(reader, type);
    const struct lw_yaml *tier = boss_field(reader, "classLootDifficulty");
    file->class_tier = lw_text_equal_any_case(lw_yaml_word(tier, "", "AUTO"), "AUTO")
                           ? BOSS_TIER_COUNT
                           : read_tier(tier, reader->config->class_loot.default_tier);
    if (lw_yaml_bool(boss_field(reader, "classLoot"), "", type != TYPE_REINFORCEMENT) &&
        !lw_yaml_bool(boss_field(reader, "reinforcement"), "", false))
        file->class_loot_chance = reader->config->class_loot.chances[file->class_rank];
}

/* Reading items and enchantments, in the current format and as real servers have them. */
#include "elitemobs/catalog.h"
#include "tests/support/armoury.h"
#include "tests/support/findings.h"

#define ITEMS "EliteMobs/customitems/"
#define ENCHANTMENTS "EliteMobs/enchantments/"

static struct lw_arena arena;
static const struct lw_catalog *catalog;
static const struct lw_report *report;

static void load(const struct lw_folder *folder)
{
    struct lw_loader loader;
    lw_loader_init(&loader, &arena, folder);
    catalog = lw_catalog_load(&loader);
    report = loader.report;
}

#define LOAD(...) load(LW_FOLDER(__VA_ARGS__))
#define ERRORS findings_text(&arena, report->errors)
#define WARNINGS findings_text(&arena, report->warnings)

/* NULL if the file defines no item. */
static const struct lw_custom_item *try_item(const char *text)
{
    LOAD({ITEMS "thing.yml", text, 0});
    return lw_catalog_item(catalog, "thing.yml");
}

static const struct lw_custom_item *item_of(const char *text)
{
    const struct lw_custom_item *item = try_item(text);
    assert_string_equal(ERRORS, "");
    require(item != NULL);
    return item;
}

static const char *levels_of(const struct lw_custom_item *item)
{
    return armoury_levels(&arena, item->enchantments, item->enchantment_count);
}

static const struct lw_enchantment *enchantment(const char *name)
{
    const struct lw_enchantment *found = lw_enchantment_find(&catalog->enchantments, name);
    require(found != NULL);
    return found;
}

TEST(the_default_config_loads_without_a_finding)
{
    load(NULL);
    assert_string_equal(ERRORS, "");
    assert_string_equal(WARNINGS, "");
    assert_int_equal(lw_report_total(report, "scrap"), 5);
    assert_int_equal(catalog->special.table.count, 5);
}

TEST(a_book_in_the_current_format_loads_without_a_finding)
{
    const struct lw_custom_item *book =
        item_of("isEnabled: true\nmaterial: ENCHANTED_BOOK\nname: '&5Mining'\nlore:\n- '&2Dig'\n"
                "enchantments:\n- MENDING,1\n- elitemobs:drilling,1\n"
                "itemType: UNIQUE\nsoulbound: false\n");
    assert_string_equal(WARNINGS, "");
    assert_true(book->is_book && !book->soulbound && book->type == LW_ITEM_TYPE_UNIQUE);
    assert_string_equal(levels_of(book), "mending 1, elitemobs:drilling 1");
}

TEST(an_item_is_enabled_and_soulbound_unless_its_file_says_otherwise)
{
    assert_true(item_of("material: BOW")->soulbound);
    assert_null(try_item("{material: BOW, isEnabled: false}"));
    assert_string_equal(WARNINGS, "");
    assert_contains(lw_catalog_why_missing(&arena, catalog, "thing", true), "disabled");
}

TEST(scrap_takes_a_whole_tier_from_1_to_5_and_the_other_consumables_take_none)
{
    assert_int_equal(item_of("{material: FLINT, consumable: {type: repair_scrap, tier: 5}}")->tier,
                     5);
    assert_int_equal(item_of("{material: PAPER, consumable: {type: unbind}}")->consumable,
                     LW_CONSUMABLE_UNBIND);
    assert_int_equal(item_of("{material: PAPER, consumable: {type: lucky_ticket}}")->consumable,
                     LW_CONSUMABLE_LUCKY_TICKET);
}

TEST(an_invalid_consumable_disables_that_item_alone)
{
    static const char *const invalid[] = {
        "{type: repair_scrap}",
        "{type: repair_scrap, tier: 0}",
        "{type: repair_scrap, tier: 6}",
        "{type: repair_scrap, tier: 1.5}",
        "{type: unbind, tier: 1}",
        "{type: lucky_ticket, tier: 1}",
        "{type: teleport}",
        "{tier: 1}",
        "unbind",
    };
    for (size_t i = 0; i < LW_COUNT(invalid); i++) {
        const char *text = lw_text_format(&arena, "material: PAPER\nconsumable: %s", invalid[i]);
        LOAD({ITEMS "bad.yml", text, 0}, {ITEMS "good.yml", "material: BOW", 0});
        assert_contains(ERRORS, ITEMS "bad.yml:2: ");
        assert_null(lw_catalog_item(catalog, "bad"));
        assert_non_null(lw_catalog_item(catalog, "good"));
    }
}

TEST(older_markers_mean_a_book_scrap_a_scroll_and_a_ticket)
{
    const struct lw_custom_item *book =
        item_of("material: BOOK\nenchantments:\n- ENCHANTED_SOURCE,1\n- EARTHQUAKE,1");
    assert_true(book->is_book);
    assert_string_equal(levels_of(book), "elitemobs:earthquake 1");
    assert_false(item_of("material: BOOK\nenchantments:\n- EARTHQUAKE,1")->is_book);

    const struct lw_custom_item *scrap = item_of("material: FLINT\nenchantments:\n- repair,3");
    assert_true(scrap->consumable == LW_CONSUMABLE_REPAIR_SCRAP && scrap->tier == 3);
    assert_int_equal(item_of("material: PAPER\nenchantments:\n- UNBIND,1")->consumable,
                     LW_CONSUMABLE_UNBIND);
    assert_int_equal(item_of("material: PAPER\nenchantments:\n- LUCKY_SOURCE,1")->consumable,
                     LW_CONSUMABLE_LUCKY_TICKET);
    assert_null(try_item("material: FLINT\nenchantments:\n- repair,6"));
}

TEST(all_older_files_share_one_warning)
{
    LOAD({ITEMS "a.yml", "material: BOW\nenchantments:\n- ARROW_DAMAGE,2\n- DURABILITY,1", 0},
         {ITEMS "b.yml", "material: PAPER\nenchantments:\n- UNBIND,1", 0},
         {ENCHANTMENTS "oxygen.yml", "maxEnchantmentLevel: 7", 0});
    assert_int_equal(report->warnings.count, 1);
    assert_int_equal(report->warnings.items[0].file_count, 3);
    assert_string_equal(levels_of(lw_catalog_item(catalog, "a")), "power 2, unbreaking 1");
    assert_int_equal(enchantment("respiration")->max_level, 7);
}

TEST(quoted_numbers_any_case_crlf_level_0_and_duplicate_keys_are_read_as_the_plugin_does)
{
    const struct lw_custom_item *item =
        item_of("material: STONE\r\nmaterial: minecraft:diamond_sword\r\nlevel: '40'\r\nlore:\r\n"
                "scalability: FIXED\r\nenchantments:\r\n- Damage_All, 3\r\n- KNOCKBACK,0\r\n");
    assert_string_equal(item->material, "DIAMOND_SWORD");
    assert_true(item->level == 40 && item->scalability == LW_FIXED && item->lore.count == 0);
    assert_string_equal(levels_of(item), "sharpness 3");
}

TEST(what_the_plugin_runs_with_is_a_warning_with_its_line_and_a_suggestion)
{
    static const char *const rows[][2] = {
        {"material: BOW\nenchantments:\n- VAMPIRISM,1", "thing.yml:3: No enchantment is called"},
        {"material: PIXELMON_RUBY", "so the item is a WOODEN_SWORD"},
        {"material: BOW\nenchantmets: []", "'enchantments'"},
        {"material: BOW\nenchantments:\n- POWER", "read as level 1"},
        {"material: BOW\nenchantments:\n- POWER,V", "thing.yml:3: "},
        {"material: BOW\nitemType: uniqe", "'unique'"},
        {"material: BOW\nenchantments:\n- FLAME,2", "cannot be enchanted further"},
        {"name: Nothing", "WOODEN_SWORD"},
        {"material: ENCHANTED_BOOK", "holds no enchantment"},
        {"material: ENCHANTED_BOOK\nenchantments:\n- MENDING,2", "stops at level 1"},
    };
    for (size_t i = 0; i < LW_COUNT(rows); i++) {
        item_of(rows[i][0]);
        assert_contains(WARNINGS, rows[i][1]);
    }
}

TEST(a_misspelt_name_is_an_error_and_the_item_loads_as_in_the_plugin)
{
    static const char *const rows[][3] = {
        {"material: DIAMOND_SWROD", "did you mean 'DIAMOND_SWORD'?", "WOODEN_SWORD"},
        {"material: BOW\nenchantments:\n- SHARPNES,1", "did you mean 'sharpness'?", "BOW"},
        {"material: BOW\npotionEffects:\n- SPEDE,1,self,onHit", "did you mean 'speed'?", "BOW"},
    };
    for (size_t i = 0; i < LW_COUNT(rows); i++) {
        const struct lw_custom_item *item = try_item(rows[i][0]);
        require(item != NULL);
        assert_contains(ERRORS, rows[i][1]);
        assert_string_equal(item->material, rows[i][2]);
    }
}

TEST(sub_folders_are_read_and_a_name_in_two_folders_counts_once)
{
    LOAD({ITEMS "a pack/Blade.yml", "material: IRON_SWORD", 0},
         {ITEMS "b/blade.yml", "material: BOW", 0}, {ITEMS "empty.yml", "", 0});
    assert_string_equal(ERRORS, "");
    assert_contains(WARNINGS, "b/blade.yml: This file is ignored");
    assert_contains(WARNINGS, "empty.yml: The file is empty");
    assert_int_equal(lw_report_total(report, "items"), 1);
    assert_string_equal(lw_catalog_item(catalog, "BLADE.yml")->material, "IRON_SWORD");
}

TEST(our_items_are_not_mixed_into_a_supplied_folder)
{
    item_of("material: BOW");
    assert_int_equal(catalog->items.count, 1);
}

TEST(a_cap_is_max_enchantment_level_or_in_the_oldest_files_max_level)
{
    LOAD({ENCHANTMENTS "smite.yml", "{maxLevelV2: 5, maxEnchantmentLevel: 40}", 0},
         {ENCHANTMENTS "lure.yml", "maxLevel: 2", 0},
         {ENCHANTMENTS "thorns.yml", "maxLevelV2: 3", 0},
         {ENCHANTMENTS "hunter.yml", "maxLevel: 7", 0});
    assert_int_equal(enchantment("smite")->max_level, 40);
    assert_int_equal(enchantment("lure")->max_level, 2);
    assert_int_equal(enchantment("thorns")->max_level, 10);
    assert_int_equal(enchantment("elitemobs:hunter")->max_level, 7);
}

TEST(of_an_old_and_a_new_file_for_one_enchantment_the_new_one_counts)
{
    LOAD({ENCHANTMENTS "damage_all.yml", "maxEnchantmentLevel: 5", 0},
         {ENCHANTMENTS "sharpness.yml", "maxEnchantmentLevel: 6", 0},
         {ENCHANTMENTS "protection.yml", "maxEnchantmentLevel: 7", 0},
         {ENCHANTMENTS "protection_environmental.yml", "maxEnchantmentLevel: 8", 0});
    assert_int_equal(enchantment("DAMAGE_ALL")->max_level, 6);
    assert_int_equal(enchantment("protection")->max_level, 7);
}

TEST(a_broken_enchantment_file_disables_that_enchantment_alone)
{
    LOAD({ENCHANTMENTS "smite.yml", "maxEnchantmentLevel: [", 0});
    assert_int_equal(report->errors.count, 1);
    assert_false(enchantment("smite")->enabled);
    assert_true(enchantment("sharpness")->enabled);
}

TEST(a_misspelt_slot_allows_no_slot_rather_than_every_slot)
{
    LOAD({ENCHANTMENTS "dash.yml", "validSlots: [FEAT]", 0});
    assert_contains(WARNINGS, "FEET");
    unsigned slots = enchantment("elitemobs:dash")->slots;
    assert_true(slots != 0 && slots % LW_BIT(LW_SLOT_COUNT) == 0);
}

TEST(special_loot_leaves_out_missing_items_and_those_that_weigh_nothing)
{
    LOAD({ITEMS "a.yml", "material: BOW", 0}, {ITEMS "b.yml", "material: BOW", 0},
         {LW_SPECIAL_ITEMS_FILE, "enchantedBookWeightedDropChance: {a: 2, b: 0, gone: 5}", 0});
    assert_string_equal(ERRORS, "");
    assert_contains(WARNINGS, "'gone'");
    assert_int_equal(catalog->special.table.count, 1);
    assert_true(catalog->special.table.weights[0] == 2);
}

TEST(gear_is_told_by_the_last_word_of_its_material)
{
    assert_int_equal(lw_gear_of("minecraft:copper_axe"), LW_GEAR_AXE);
    assert_int_equal(lw_gear_of("IRON_PICKAXE"), LW_GEAR_PICKAXE);
    assert_int_equal(lw_gear_of("CROSSBOW"), LW_GEAR_CROSSBOW);
    assert_int_equal(lw_gear_of("BOWL"), LW_GEAR_OTHER);
    assert_true(lw_gear_has_durability("FLINT_AND_STEEL"));
    assert_false(lw_gear_has_durability("FLINT"));
}

TEST(real_servers_folders_load_whole_with_no_error)
{
    static const struct {
        const char *folder;
        size_t items, books, scrap;
    } servers[] = {
        {"real-configs/server-a", 275, 45, 5},
        {"real-configs/server-b", 225, 45, 5},
        {"real-configs/server-c", 27, 0, 0},
    };
    for (size_t i = 0; i < LW_COUNT(servers); i++) {
        load(&(struct lw_folder){.root = armoury_shared(&arena, servers[i].folder)});
        assert_string_equal(ERRORS, "");
        assert_int_equal(lw_report_total(report, "items"), servers[i].items);
        assert_int_equal(lw_report_total(report, "books"), servers[i].books);
        assert_int_equal(lw_report_total(report, "scrap"), servers[i].scrap);
    }
}

TEST(an_items_effects_and_model_travel_in_its_components)
{
    const char *file = "material: BOW\ncustomModelV2: elitemobs:gear/bow\ncustomModelID: 7\n"
                       "potionEffects: ['FAST_DIGGING,1', 'POISON,0,target,onHit', 'SPEED,x']";
    assert_string_equal(item_of(file)->components,
                        "{\"minecraft:custom_model_data\":{floats:[7f]},\"minecraft:custom_data\":"
                        "{PublicBukkitValues:{"
                        "\"elitemobs:continuouspotioneffect\":\"haste,1,self,continuous:\","
                        "\"elitemobs:onhitpotioneffect\":\"poison,0,target,onhit:\"}}}");
    LOAD({ITEMS "thing.yml", file, 0}, {"ResourcePackManager/config.yml", "", 0});
    assert_contains(lw_catalog_item(catalog, "thing")->components,
                    "\"minecraft:item_model\":\"elitemobs:gear/bow\"");
    assert_string_equal(item_of("material: BOW")->components, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_config_loads_without_a_finding),
        cmocka_unit_test(a_book_in_the_current_format_loads_without_a_finding),
        cmocka_unit_test(an_item_is_enabled_and_soulbound_unless_its_file_says_otherwise),
        cmocka_unit_test(scrap_takes_a_whole_tier_from_1_to_5_and_the_other_consumables_take_none),
        cmocka_unit_test(an_invalid_consumable_disables_that_item_alone),
        cmocka_unit_test(older_markers_mean_a_book_scrap_a_scroll_and_a_ticket),
        cmocka_unit_test(all_older_files_share_one_warning),
        cmocka_unit_test(
            quoted_numbers_any_case_crlf_level_0_and_duplicate_keys_are_read_as_the_plugin_does),
        cmocka_unit_test(what_the_plugin_runs_with_is_a_warning_with_its_line_and_a_suggestion),
        cmocka_unit_test(a_misspelt_name_is_an_error_and_the_item_loads_as_in_the_plugin),
        cmocka_unit_test(sub_folders_are_read_and_a_name_in_two_folders_counts_once),
        cmocka_unit_test(our_items_are_not_mixed_into_a_supplied_folder),
        cmocka_unit_test(a_cap_is_max_enchantment_level_or_in_the_oldest_files_max_level),
        cmocka_unit_test(of_an_old_and_a_new_file_for_one_enchantment_the_new_one_counts),
        cmocka_unit_test(a_broken_enchantment_file_disables_that_enchantment_alone),
        cmocka_unit_test(a_misspelt_slot_allows_no_slot_rather_than_every_slot),
        cmocka_unit_test(special_loot_leaves_out_missing_items_and_those_that_weigh_nothing),
        cmocka_unit_test(gear_is_told_by_the_last_word_of_its_material),
        cmocka_unit_test(real_servers_folders_load_whole_with_no_error),
        cmocka_unit_test(an_items_effects_and_model_travel_in_its_components),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

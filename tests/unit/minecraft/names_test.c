/* The game's names, in every spelling. */
#include "minecraft/tables.h"
#include "tests/support/test.h"

TEST(each_spelling_leads_to_todays_name)
{
    static const struct {
        enum lw_mc_kind kind;
        enum lw_mc_fit fit;
        const char *written;
        const char *name;
    } cases[] = {
        {LW_MC_ITEM, LW_MC_KNOWN, " diamond sword", "DIAMOND_SWORD"},
        {LW_MC_ITEM, LW_MC_KNOWN, "Minecraft:Diamond_Sword", "DIAMOND_SWORD"},
        {LW_MC_ITEM, LW_MC_KNOWN, "276", "DIAMOND_SWORD"},
        {LW_MC_ITEM, LW_MC_KNOWN, "GOLD_SPADE", "GOLDEN_SHOVEL"},
        {LW_MC_ITEM, LW_MC_KNOWN, "WOOL:14", "RED_WOOL"},
        {LW_MC_ITEM, LW_MC_KNOWN, "dye:4", "LAPIS_LAZULI"},
        {LW_MC_ITEM, LW_MC_KNOWN, "PLAYER_HEAD:3", "PLAYER_HEAD"},
        {LW_MC_ITEM, LW_MC_KNOWN, "MELON", "MELON"},
        {LW_MC_ITEM, LW_MC_KNOWN, "LEGACY_MELON", "MELON_SLICE"},
        {LW_MC_ITEM, LW_MC_KNOWN, "LEGACY_MAP", "FILLED_MAP"},
        {LW_MC_ITEM, LW_MC_KNOWN, "SCUTE", "TURTLE_SCUTE"},
        {LW_MC_ITEM, LW_MC_UNKNOWN, "WATER", "WATER"},
        {LW_MC_ITEM, LW_MC_UNKNOWN, "minecraft:diamond_swrod", "DIAMOND_SWROD"},
        {LW_MC_ITEM, LW_MC_NO_VARIANT, "WOOL:16", NULL},
        {LW_MC_ITEM, LW_MC_MALFORMED, "a:b:c", NULL},
        {LW_MC_ITEM, LW_MC_FOREIGN, "unchecked:poplar_log", "POPLAR_LOG"},
        {LW_MC_ITEM, LW_MC_FOREIGN, "unchecked:GOLD_SWORD", "GOLD_SWORD"},
        {LW_MC_MATERIAL, LW_MC_KNOWN, "water", "WATER"},
        {LW_MC_BLOCK, LW_MC_KNOWN, "GRASS", "GRASS_BLOCK"},
        {LW_MC_BLOCK, LW_MC_KNOWN, "50", "TORCH"},
        {LW_MC_ENTITY, LW_MC_KNOWN, "PigZombie", "ZOMBIFIED_PIGLIN"},
        {LW_MC_ENCHANTMENT, LW_MC_KNOWN, "DAMAGE_ALL", "sharpness"},
        {LW_MC_ENCHANTMENT, LW_MC_FOREIGN, "My-Plugin:Life-Steal", "my-plugin:life-steal"},
        {LW_MC_EFFECT, LW_MC_KNOWN, "FAST_DIGGING", "haste"},
        {LW_MC_EFFECT, LW_MC_KNOWN, "unluck", "unluck"},
    };
    struct lw_arena arena = {0};
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        struct lw_mc_name read = lw_mc_name_read(&arena, cases[i].kind, cases[i].written);
        if (read.fit != cases[i].fit)
            fail_msg("%s has the fit %d", cases[i].written, read.fit);
        if (cases[i].name != NULL)
            assert_string_equal(read.name, cases[i].name);
    }
    lw_arena_deinit(&arena);
}

TEST(every_name_of_today_and_each_of_its_old_names_is_read_as_it)
{
    const struct lw_mc_table *tables[] = {
        [LW_MC_BLOCK] = &lw_mc_blocks,
        [LW_MC_ENTITY] = &lw_mc_entities,
        [LW_MC_ITEM] = &lw_mc_items,
        [LW_MC_MATERIAL] = &lw_mc_items,
        [LW_MC_ENCHANTMENT] = &lw_mc_enchantments,
        [LW_MC_EFFECT] = &lw_mc_effects,
    };
    struct lw_arena arena = {0};
    size_t old_count = 0;
    for (enum lw_mc_kind kind = LW_MC_BLOCK; kind <= LW_MC_EFFECT; kind++) {
        for (size_t i = 0; i < tables[kind]->count; i++) {
            const char *today = tables[kind]->names[i];
            struct lw_mc_name read = lw_mc_name_read(&arena, kind, today);
            assert_int_equal(read.fit, LW_MC_KNOWN);
            assert_string_equal(read.name, today);
            struct lw_texts old = lw_mc_old_names(&arena, kind, today);
            for (size_t n = 0; n < old.count; n++, old_count++)
                assert_string_equal(lw_mc_name_read(&arena, kind, old.items[n]).name, today);
        }
    }
    assert_true(old_count > lw_mc_legacy_count);
    lw_arena_deinit(&arena);
}

TEST(an_item_has_the_games_stack_size)
{
    assert_int_equal(lw_mc_stack_size("STONE"), 64);
    assert_int_equal(lw_mc_stack_size("ENDER_PEARL"), 16);
    assert_int_equal(lw_mc_stack_size("DIAMOND_SWORD"), 1);
    assert_int_equal(lw_mc_stack_size("POPLAR_LOG"), 0);
}

TEST(a_misspelt_name_in_a_file_is_an_error_that_suggests_the_nearest)
{
    static const struct {
        enum lw_mc_kind kind;
        const char *written;
        const char *message;
    } cases[] = {
        {LW_MC_ITEM, "DIAMOND_SWROD", "did you mean 'DIAMOND_SWORD'?"},
        {LW_MC_ITEM, "POPLAR_LOG", "write 'unchecked:POPLAR_LOG'"},
        {LW_MC_ITEM, "LAVA", "no inventory can hold"},
        {LW_MC_ENCHANTMENT, "sharpnes", "did you mean 'sharpness'?"},
        {LW_MC_ENTITY, "ZOMBEI", "did you mean 'ZOMBIE'?"},
        {LW_MC_EFFECT, "regenration", "did you mean 'regeneration'?"},
    };
    struct lw_arena arena = {0};
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        struct lw_report report = {.arena = &arena};
        const struct lw_yaml *root = lw_yaml_parse(&report, "a.yml", lw_text_bytes("a: b"));
        assert_null(lw_mc_yaml_name(root, cases[i].kind, cases[i].written));
        assert_int_equal(report.errors.count, 1);
        assert_contains(report.errors.items[0].message, cases[i].message);
    }
    lw_arena_deinit(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_spelling_leads_to_todays_name),
        cmocka_unit_test(every_name_of_today_and_each_of_its_old_names_is_read_as_it),
        cmocka_unit_test(an_item_has_the_games_stack_size),
        cmocka_unit_test(a_misspelt_name_in_a_file_is_an_error_that_suggests_the_nearest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

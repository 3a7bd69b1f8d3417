/* Items in the encodings that the plugins' editors save, and in older forms. */
#include <sodium.h>
#define ZLIB_CONST
#include <zlib.h>

#include "tests/unit/crate_import/bench.h"
#include "workers/crates/import/carry.h"
#include "workers/crates/import/nbt.h"

/* {id:"minecraft:coal",Count:12b} */
#define COAL "5000080016ip001pmmirj5cdp62pjk79hmuobc0400agrfeln78300"
/* An unbreakable iron sword named Bane, with Smite III, as Minecraft 1.19 saves it. */
#define SWORD                                                                                  \
    "a0000g002d5i0053dd5n6aoric5j78ej9e9nmsnrjetnn4p01002k6rrldpq022g00dq62po300348obdc5jma00" \
    "00000i00c8ln66q31dpq6qpbeehpgk000000gg002d5i003rdd5n6aoric5j78ejjdlkn8p82001motjc001g02g" \
    "00ti6isrgdhgni2000h762rb500f7m8jkcls788hq49162rj548m24orfdhnn48hq49jmur3449ug00801damsoj" \
    "iclgmmob2dhig2000"
/* One value of each kind. */
#define KINDS                                                                                  \
    "a00002001cbvg4001ec00410005mfvvvvvvvvvvvt0k002phv000001g005i3vt00000000001c002o800000400" \
    "0000vvvvvvo4g00b50000000010002t0010her85ttms80n00"
/* A bow with Power II and a repair cost of 3, as Paper 1.21 serialises it. */
#define BOW                                                                                    \
    "H4sIAAAAAAACA0WNQQ7CMAwEl0YgFIR6gsdw5g29omCMiNTYkWPo96HikOvuaCYCAYdr8jSxtawCjG2PIT9wLFmY" \
    "LD39ctclYEv6FgewiYikpaqweIs4d5CFXkm8/I/dzB+eW8DYiaoL208yrOFT341rynYjbWsiAF+jGlX2mgAAAA=="

static const Item *given(struct bench *bench, const char *crate)
{
    bench_import(bench, LW_FOLDER({"crates/vote.yml", crate, 0}));
    assert_string_equal(bench_findings(bench, bench->report.errors), "");
    const CratePayout *payout = bench_reward(bench, "vote", "a")->draw->payout;
    require(payout->n_goods == 1);
    return payout->goods[0]->item;
}

static const char *crazy(struct bench *bench, const char *fields)
{
    return lw_text_format(&bench->arena, "Crate: {Prizes: {a: {Weight: 1, %s}}}", fields);
}

TEST(binary_nbt_becomes_snbt_with_each_values_type)
{
    assert_string_equal(
        nbt_from_base32(&((struct bench *)*state)->arena, KINDS),
        "{\"b\":-1b,\"s\":2s,\"l\":-3L,\"f\":0.5f,\"d\":1.25d,\"a\":[I;1,-2],\"e\":[],"
        "\"t\":\"\\\"\xf0\x9f\x98\x80\\\\\"}");
}

TEST(no_cut_item_is_read_in_either_encoding)
{
    struct lw_arena *arena = &((struct bench *)*state)->arena;
    for (size_t size = 0; size < strlen(SWORD); size++)
        assert_null(nbt_from_base32(arena, lw_arena_copy(arena, SWORD, size)));
    for (size_t size = 0; size < strlen(BOW); size++)
        assert_null(nbt_from_base64(arena, lw_arena_copy(arena, BOW, size)));
}

TEST(excellent_crates_4_and_5_have_their_items_and_previews_decoded)
{
    struct bench *bench = *state;
    const Item *sword =
        given(bench, "Rewards: {List: {a: {Chance: 1, Preview: " COAL ", Items: [" SWORD "]}}}");
    assert_string_equal(sword->material, "IRON_SWORD");
    assert_string_equal(sword->name, "&6Bane");
    assert_string_equal(sword->enchantments[0]->name, "smite");
    assert_int_equal(sword->enchantments[0]->level, 3);
    assert_string_equal(sword->components, "{\"minecraft:unbreakable\":{}}");
    assert_int_equal(bench_reward(bench, "vote", "a")->draw->prize->item->amount, 12);
}

TEST(data_from_before_components_takes_todays_form)
{
    static const char *const cases[][2] = {
        {"Damage:7,HideFlags:1", "{\"minecraft:damage\":7}"},
        {"CustomModelData:108,RepairCost:2",
         "{\"minecraft:custom_model_data\":{floats:[108f]},\"minecraft:repair_cost\":2}"},
        {"Charged:0b,ChargedProjectiles:[],Damage:0", ""},
        {"Fireworks:{Flight:3b}", "{\"minecraft:fireworks\":{flight_duration:3b}}"},
        {"Potion:\"minecraft:luck\"",
         "{\"minecraft:potion_contents\":{potion:\"minecraft:luck\"}}"},
        {"SkullOwner:{Name:Notch}", "{\"minecraft:profile\":{name:\"Notch\"}}"},
        {"PublicBukkitValues:{\"a:b\":1b}",
         "{\"minecraft:custom_data\":{PublicBukkitValues:{\"a:b\":1b}}}"},
    };
    struct bench *bench = *state;
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        const char *file = lw_text_format(&bench->arena,
                                          "Rewards: {List: {a: {Weight: 1, ItemsData: "
                                          "[{Tag: {Value: '{id:stick,tag:{%s}}'}}]}}}",
                                          cases[i][0]);
        assert_string_equal(given(bench, file)->components, cases[i][1]);
    }
}

TEST(crazy_crates_editor_data_is_decoded_in_a_line_and_in_a_map)
{
    static const char *const forms[] = {"Items: ['Data:" BOW ", Amount:2']",
                                        "Items: {x: {amount: 2, data: '" BOW "'}}"};
    for (size_t i = 0; i < LW_COUNT(forms); i++) {
        const Item *bow = given(*state, crazy(*state, forms[i]));
        assert_string_equal(bow->material, "BOW");
        assert_int_equal(bow->amount, 2);
        assert_int_equal(bow->enchantments[0]->level, 2);
        assert_string_equal(bow->components, "{\"minecraft:repair_cost\":3}");
    }
}

TEST(saved_data_that_cannot_be_read_is_never_given_as_the_plain_material)
{
    const char *file = crazy(*state, "Items: ['Item:bow, Data:rO0ABXNy']");
    bench_import(*state, LW_FOLDER({"vote.yml", file, 0}));
    assert_int_equal(bench_crate(*state, "vote")->state, CRATE_DISABLED);
}

TEST(an_item_that_bukkit_wrote_as_yaml_keeps_its_name_lore_and_enchantments)
{
    const Item *pick = given(
        *state, crazy(*state, "Editor-Items: [{'==': org.bukkit.inventory.ItemStack, v: 2586, "
                              "type: GOLD_PICKAXE, amount: 2, meta: {'==': ItemMeta, "
                              "meta-type: UNSPECIFIC, display-name: '{\"text\":\"Digger\"}', "
                              "lore: [Old], enchants: {DIG_SPEED: 4}, Damage: 5}}]"));
    assert_string_equal(pick->material, "GOLDEN_PICKAXE");
    assert_int_equal(pick->amount, 2);
    assert_string_equal(pick->name, "Digger");
    assert_string_equal(pick->lore[0], "Old");
    assert_string_equal(pick->enchantments[0]->name, "efficiency");
    assert_string_equal(pick->components, "{\"minecraft:damage\":5}");
}

TEST(crazy_crates_damage_model_and_trim_become_components)
{
    static const char *const cases[][2] = {
        {"Items: ['Item:PAPER#6027']", "{\"minecraft:custom_model_data\":{floats:[6027f]}}"},
        {"Items: ['Item:276:50']", "{\"minecraft:damage\":50}"},
        {"Items: ['Item:iron_boots, Trim-Pattern:sentry, Trim-Material:gold']",
         "{\"minecraft:trim\":{pattern:\"minecraft:sentry\",material:\"minecraft:gold\"}}"},
        {"Items: {1: {material: iron_boots, custom-model-data: -1, settings: {damage: 25}}}",
         "{\"minecraft:damage\":25}"},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++)
        assert_string_equal(given(*state, crazy(*state, cases[i][0]))->components, cases[i][1]);
}

TEST(a_name_that_was_a_block_and_is_an_item_today_means_the_item)
{
    static const char *const names[] = {"CARROT", "POTATO", "BRICK", "NETHER_BRICK"};
    for (size_t i = 0; i < LW_COUNT(names); i++)
        assert_string_equal(carry_material(&((struct bench *)*state)->arena, names[i]), names[i]);
}

TEST(an_editor_item_means_what_its_version_of_bukkit_meant)
{
    static const char *const cases[][3] = {
        {"type: MELON", "MELON_SLICE", ""},
        {"type: MELON, v: 1631", "MELON", ""},
        {"type: WOOL, damage: 11", "BLUE_WOOL", ""},
        {"type: GOLD_AXE, damage: 9", "GOLDEN_AXE", "{\"minecraft:damage\":9}"},
        {"type: SHIELD, v: 3218, meta: {blockMaterial: SHIELD}", "SHIELD", ""},
        {"type: CROSSBOW, v: 3218, meta: {charged: false}", "CROSSBOW", ""},
        {"id: 'minecraft:poplar_log', count: 2, components: {'minecraft:rarity': '\"epic\"'}",
         "POPLAR_LOG", "{\"minecraft:rarity\":\"epic\"}"},
    };
    struct bench *bench = *state;
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        const char *fields = lw_text_format(&bench->arena, "Editor-Items: [{%s}]", cases[i][0]);
        const Item *item = given(bench, crazy(bench, fields));
        assert_string_equal(item->material, cases[i][1]);
        assert_string_equal(item->components, cases[i][2]);
    }
}

/* An item whose one entry is an array of that many zero bytes, as gzip in Base64. */
static const char *packed_zeros(struct lw_arena *arena, uint32_t count)
{
    const uint8_t head[] = {
        10, 0, 0, 7, 0, 1, 'a', 0, (uint8_t)(count >> 16), (uint8_t)(count >> 8), (uint8_t)count};
    size_t size = sizeof head + count + 1;
    uint8_t packed[16384];
    z_stream stream = {.next_in = memcpy(LW_ALLOC(arena, uint8_t, size), head, sizeof head),
                       .avail_in = (uInt)size,
                       .next_out = packed,
                       .avail_out = sizeof packed};
    assert_int_equal(deflateInit2(&stream, 9, Z_DEFLATED, 31, 8, Z_DEFAULT_STRATEGY), Z_OK);
    assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
    deflateEnd(&stream);
    return sodium_bin2base64(LW_ALLOC(arena, char, 2 * sizeof packed), 2 * sizeof packed, packed,
                             stream.total_out, sodium_base64_VARIANT_ORIGINAL);
}

TEST(packed_items_cannot_take_unbounded_memory_alone_or_together)
{
    struct bench *bench = *state;
    assert_null(nbt_from_base64(&bench->arena, packed_zeros(&bench->arena, 8000000)));

    const char *line =
        lw_text_format(&bench->arena, "'Data:%s'", packed_zeros(&bench->arena, 20000));
    const char *lines[2000];
    for (size_t i = 0; i < LW_COUNT(lines); i++)
        lines[i] = line;
    const char *items = lw_text_format(&bench->arena, "Items: [%s]",
                                       lw_text_join(&bench->arena, lines, LW_COUNT(lines), ","));
    bench_import(bench, LW_FOLDER({"crates/vote.yml", crazy(bench, items), 0}));
    assert_int_equal(bench->imported.count, 0);
    assert_contains(bench_findings(bench, bench->report.errors), "for one import");
    assert_true(bench->arena.used_bytes < (size_t)128 << 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BENCH_TEST(binary_nbt_becomes_snbt_with_each_values_type),
        BENCH_TEST(no_cut_item_is_read_in_either_encoding),
        BENCH_TEST(excellent_crates_4_and_5_have_their_items_and_previews_decoded),
        BENCH_TEST(data_from_before_components_takes_todays_form),
        BENCH_TEST(crazy_crates_editor_data_is_decoded_in_a_line_and_in_a_map),
        BENCH_TEST(saved_data_that_cannot_be_read_is_never_given_as_the_plain_material),
        BENCH_TEST(an_item_that_bukkit_wrote_as_yaml_keeps_its_name_lore_and_enchantments),
        BENCH_TEST(crazy_crates_damage_model_and_trim_become_components),
        BENCH_TEST(a_name_that_was_a_block_and_is_an_item_today_means_the_item),
        BENCH_TEST(an_editor_item_means_what_its_version_of_bukkit_meant),
        BENCH_TEST(packed_items_cannot_take_unbounded_memory_alone_or_together),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Which books go on which items. */
#include "tests/unit/enchant/enchanter.h"

#define ENCHANTMENTS "EliteMobs/enchantments/"
#define ITEMS "EliteMobs/customitems/"

/* The result's levels, or the refusal. A refused attempt must agree, and cost nothing. */
static const char *combine(struct visit visit)
{
    struct answer answer = quote(visit);
    if (answer.header->refusal == NULL) {
        const EnchantQuote *terms = REPLY(answer, EnchantQuote);
        return armoury_levels(&bed->arena, terms->upgraded, terms->n_upgraded);
    }
    set_coins(PURSE);
    assert_refused(attempt(visit), refusal_of(answer));
    assert_int_equal(SENT(bed, PLAYER, Deposit)->n_goods, visit.ticket != NULL ? 3 : 2);
    assert_int_equal(coins(), PURSE);
    return refusal_of(answer);
}

#define assert_gives(expected, ...) assert_string_equal(combine(VISIT(__VA_ARGS__)), expected)

TEST(sharpness_3_and_sharpness_2_make_sharpness_5)
{
    assert_gives("sharpness 5", sword("sharpness 3"), book("sharpness 2"));
}

TEST(old_and_namespaced_names_are_the_same_enchantment)
{
    assert_gives("sharpness 5, elitemobs:hunter 2", sword("DAMAGE_ALL 3, HUNTER 1"),
                 book("minecraft:sharpness 2, elitemobs:hunter 1"));
}

TEST(an_older_books_marker_is_not_transferred_and_an_items_stays)
{
    assert_gives("smite 1, SOULBIND 1", sword("SOULBIND 1, looting 0"),
                 book("ENCHANTED_SOURCE 1, smite 1"));
}

TEST(the_default_caps_are_the_plugins)
{
    static const struct {
        const char *names;
        unsigned cap;
    } caps[] = {
        {"sharpness smite bane_of_arthropods power protection blast_protection "
         "projectile_protection feather_falling",
         100},
        {"knockback punch thorns unbreaking elitemobs:loud_strikes", 10},
        {"efficiency elitemobs:lightning", 5},
        {"fire_protection elitemobs:drilling", 4},
        {"looting elitemobs:critical_strikes elitemobs:hunter", 3},
        {"fire_aspect elitemobs:ice_breaker", 2},
        {"mending elitemobs:flamethrower elitemobs:meteor_shower elitemobs:grappling_hook "
         "elitemobs:summon_wolf elitemobs:summon_merchant",
         1},
    };
    for (size_t i = 0; i < LW_COUNT(caps); i++) {
        size_t count;
        char **names = lw_text_split(&bed->arena, caps[i].names, ' ', &count);
        for (size_t j = 0; j < count; j++) {
            const char *full = lw_text_format(&bed->arena, "%s %u", names[j], caps[i].cap);
            assert_gives(full, sword(""), book(full));
            assert_gives("LEVEL_CAP", sword(full),
                         book(lw_text_format(&bed->arena, "%s 1", names[j])));
        }
    }
}

TEST(the_whole_result_must_be_within_the_caps_and_not_only_what_the_book_adds)
{
    configure(ENCHANTMENTS "unbreaking.yml", "maxEnchantmentLevel: 2");
    assert_gives("LEVEL_CAP", sword("unbreaking 3"), book("sharpness 1"));
    assert_gives("LEVEL_CAP", sword("smite 1"), book("smite 4294967295"));
}

TEST(a_native_enchantment_must_be_enabled)
{
    configure(ENCHANTMENTS "mending.yml", "isEnabled: false");
    assert_gives("ENCHANTMENT_DISABLED", sword(""), book("mending 1"));
    assert_gives("ENCHANTMENT_DISABLED", sword("mending 1"), book("smite 1"));
}

TEST(natives_get_no_check_of_material_or_conflict)
{
    assert_gives("sharpness 1, smite 1", gear("IRON_BOOTS", "sharpness 1"), book("smite 1"));
}

TEST(wands_and_staves_take_only_four_natives)
{
    const char *allowed = "power 1, unbreaking 1, mending 1, vanishing_curse 1";
    assert_gives(allowed, gear("STICK", ""), book(allowed), .magic_weapon = MAGIC_WEAPON_WAND);
    assert_gives("INCOMPATIBLE", gear("STICK", ""), book("sharpness 1"),
                 .magic_weapon = MAGIC_WEAPON_STAFF);

    configure(ITEMS "wand.yml", "{material: STICK, weaponType: WANDS}");
    assert_gives("INCOMPATIBLE", armoury_custom(&bed->arena, "wand.yml", "STICK"), book("smite 1"));
}

TEST(a_custom_effect_must_suit_the_items_slot)
{
    assert_gives("INCOMPATIBLE", sword(""), book("elitemobs:earthquake 1"));
    assert_gives("elitemobs:earthquake 5", gear("IRON_HELMET", ""), book("elitemobs:earthquake 5"));
    assert_gives("INCOMPATIBLE", gear("IRON_HELMET", ""), book("elitemobs:plasma_boots 1"));
    assert_gives("INCOMPATIBLE", gear("IRON_BOOTS", ""), book("elitemobs:drilling 1"));
}

TEST(a_custom_effect_must_suit_the_items_type_or_magic_weapon)
{
    configure(ENCHANTMENTS "volley.yml", "{maxLevel: 2, itemTypes: [BOW, WAND]}");
    Item *volley = book("elitemobs:volley 2");
    assert_gives("elitemobs:volley 2", gear("BOW", ""), volley);
    assert_gives("INCOMPATIBLE", gear("CROSSBOW", ""), volley);
    assert_gives("elitemobs:volley 2", gear("STICK", ""), volley,
                 .magic_weapon = MAGIC_WEAPON_WAND);
    assert_gives("INCOMPATIBLE", gear("STICK", ""), volley, .magic_weapon = MAGIC_WEAPON_STAFF);
}

TEST(a_conflict_holds_whichever_effect_came_first)
{
    assert_gives("CONFLICT", gear("IRON_BOOTS", "elitemobs:earthquake 1"),
                 book("elitemobs:plasma_boots 1"));
    assert_gives("CONFLICT", gear("IRON_BOOTS", "elitemobs:plasma_boots 1"),
                 book("elitemobs:earthquake 1"));
}

TEST(a_custom_effect_needs_a_provider_on_the_asking_server)
{
    Item *hunter = book("elitemobs:hunter 1");
    assert_gives("elitemobs:hunter 1", sword(""), hunter, .provider = "EliteMobs:Hunter");
    assert_gives("NO_PROVIDER", sword(""), hunter, .provider = "elitemobs:drilling");
    assert_gives("NO_PROVIDER", sword(""), hunter, .provider = "elite");
    assert_gives("NO_PROVIDER", sword("elitemobs:hunter 1"), book("smite 1"), .provider = "");
    assert_gives("smite 1", sword(""), book("smite 1"), .provider = "");
}

TEST(another_plugins_effect_needs_an_enabled_definition_and_that_plugin)
{
    Item *frost = book("runes:frost 1");
    assert_gives("UNKNOWN_ENCHANTMENT", sword(""), frost, .provider = "runes");
    configure(ENCHANTMENTS "frost.yml", "provider: runes");
    assert_gives("runes:frost 1", sword(""), frost, .provider = "runes");
    assert_gives("NO_PROVIDER", sword(""), frost);
    configure(ENCHANTMENTS "frost.yml", "{provider: runes, isEnabled: false}");
    assert_gives("ENCHANTMENT_DISABLED", sword(""), frost, .provider = "runes");
}

TEST(only_an_elite_item_is_enchanted)
{
    Item *plain = sword("");
    plain->elite = false;
    assert_gives("NOT_ENCHANTABLE", plain, book("smite 1"));
    assert_gives("NOT_ENCHANTABLE", gear("ENCHANTED_BOOK", "smite 1"), book("smite 1"));
    assert_gives("NOT_ENCHANTABLE", ticket(), book("smite 1"));
}

TEST(a_native_book_needs_no_custom_id_but_needs_supported_enchantments)
{
    assert_gives("smite 1", sword(""), book("smite 1"));
    assert_gives("EMPTY_BOOK", sword(""), book(""));
    assert_gives("EMPTY_BOOK", sword(""), book("smite 0, ENCHANTED_SOURCE 1"));
    assert_gives("UNKNOWN_ENCHANTMENT", sword(""), book("smite 1, telepathy 1"));
}

TEST(a_plain_book_with_enchantments_is_refused_unless_an_older_file_defines_it)
{
    configure(ITEMS "old.yml", "{material: BOOK, enchantments: ['ENCHANTED_SOURCE,1', 'SMITE,1']}");
    configure(ITEMS "diary.yml", "{material: BOOK, enchantments: ['SMITE,1']}");
    Item *plain = gear("BOOK", "smite 1, ENCHANTED_SOURCE 1");
    assert_gives("NOT_A_BOOK", sword(""), plain);
    plain->custom_item_id = "diary.yml";
    assert_gives("NOT_A_BOOK", sword(""), plain);
    plain->custom_item_id = "old.yml";
    assert_gives("smite 1", sword(""), plain);
}

TEST(a_ticket_is_known_by_its_file_and_material_and_never_by_its_name)
{
    Item *forged = gear("PAPER", "");
    forged->name = "&6Lucky Ticket";
    assert_gives("NOT_A_TICKET", sword(""), book("smite 1"), forged);
    assert_gives("NOT_A_TICKET", sword(""), book("smite 1"),
                 armoury_custom(&bed->arena, "elite_lucky_ticket.yml", "MAP"));
    assert_gives("NOT_A_TICKET", sword(""), book("smite 1"),
                 armoury_custom(&bed->arena, "unbind_scroll.yml", "PAPER"));
}

TEST(a_list_with_a_repeat_or_past_the_limit_is_refused)
{
    assert_gives("BAD_ENCHANTMENTS", sword("sharpness 1, DAMAGE_ALL 1"), book("smite 1"));
    const char *long_list = "smite 1";
    for (int i = 0; i < 128; i++)
        long_list = lw_text_format(&bed->arena, "%s, lure 0", long_list);
    assert_gives("BAD_ENCHANTMENTS", sword(""), book(long_list));
}

TEST(the_example_mining_book_puts_mending_and_drilling_on_a_pickaxe)
{
    Item *mining = book("mending 1, elitemobs:drilling 1");
    mining->custom_item_id = "book_mining.yml";
    assert_gives("mending 1, elitemobs:drilling 1", gear("DIAMOND_PICKAXE", ""), mining);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BED_TEST(sharpness_3_and_sharpness_2_make_sharpness_5),
        BED_TEST(old_and_namespaced_names_are_the_same_enchantment),
        BED_TEST(an_older_books_marker_is_not_transferred_and_an_items_stays),
        BED_TEST(the_default_caps_are_the_plugins),
        BED_TEST(the_whole_result_must_be_within_the_caps_and_not_only_what_the_book_adds),
        BED_TEST(a_native_enchantment_must_be_enabled),
        BED_TEST(natives_get_no_check_of_material_or_conflict),
        BED_TEST(wands_and_staves_take_only_four_natives),
        BED_TEST(a_custom_effect_must_suit_the_items_slot),
        BED_TEST(a_custom_effect_must_suit_the_items_type_or_magic_weapon),
        BED_TEST(a_conflict_holds_whichever_effect_came_first),
        BED_TEST(a_custom_effect_needs_a_provider_on_the_asking_server),
        BED_TEST(another_plugins_effect_needs_an_enabled_definition_and_that_plugin),
        BED_TEST(only_an_elite_item_is_enchanted),
        BED_TEST(a_native_book_needs_no_custom_id_but_needs_supported_enchantments),
        BED_TEST(a_plain_book_with_enchantments_is_refused_unless_an_older_file_defines_it),
        BED_TEST(a_ticket_is_known_by_its_file_and_material_and_never_by_its_name),
        BED_TEST(a_list_with_a_repeat_or_past_the_limit_is_refused),
        BED_TEST(the_example_mining_book_puts_mending_and_drilling_on_a_pickaxe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

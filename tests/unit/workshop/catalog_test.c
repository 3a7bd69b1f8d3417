/* Listing, giving and drawing custom items. */
#include "tests/unit/workshop/bench.h"

static const CustomItemPage *page_of(CustomItemFilter filter, uint32_t start)
{
    ListCustomItems *list = LW_NEW(&bed->arena, ListCustomItems);
    list->filter = filter;
    list->start = start;
    return REPLY(ASK(bed, list, .subject = "shop"), CustomItemPage);
}

static const char *listed(CustomItemFilter filter)
{
    const CustomItemPage *page = page_of(filter, 0);
    const char *text = "";
    for (size_t i = 0; i < page->n_entries; i++)
        text = lw_text_format(&bed->arena, "%s%s ", text, page->entries[i]->item->custom_item_id);
    return text;
}

static struct answer give(const char *id, uint32_t amount, uint32_t level)
{
    GiveCustomItem *body = LW_NEW(&bed->arena, GiveCustomItem);
    body->custom_item_id = LW_BORROW(id);
    body->amount = amount;
    body->level = level;
    return ASK(bed, body);
}

static const Item *given(const char *file, uint32_t level)
{
    configure(ITEMS "thing.yml", file);
    assert_applied(give("thing", 1, level));
    return armoury_delivered_item(bed, 0);
}

static struct answer draw(const char *node, bool shop_only)
{
    DrawCustomItem *body = LW_NEW(&bed->arena, DrawCustomItem);
    body->permissions = permission(node);
    body->n_permissions = 1;
    body->shop_only = shop_only;
    return ASK(bed, body);
}

static void configure_many(int count)
{
    for (int i = 0; i < count; i++)
        testbed_file(bed, lw_text_format(&bed->arena, ITEMS "item%03d.yml", i), "material: BOW");
    testbed_start(bed, &workshop_worker);
}

TEST(custom_items_drop_and_are_sold_and_unique_ones_come_only_from_loot_tables)
{
    configure(ITEMS "a.yml", "{material: ENCHANTED_BOOK, itemType: custom}");
    configure(ITEMS "b.yml", "{material: ENCHANTED_BOOK, itemType: UNIQUE}");
    configure(ITEMS "c.yml", "{material: PAPER, itemType: droppable, consumable: {type: unbind}}");
    assert_string_equal(listed(CUSTOM_ITEM_FILTER_UNSPECIFIED), "a.yml b.yml c.yml ");
    assert_string_equal(listed(CUSTOM_ITEM_FILTER_DROPS), "a.yml c.yml ");
    assert_string_equal(listed(CUSTOM_ITEM_FILTER_SHOP), "a.yml ");
    assert_string_equal(listed(CUSTOM_ITEM_FILTER_BOOKS), "a.yml b.yml ");
    assert_string_equal(listed(CUSTOM_ITEM_FILTER_CONSUMABLES), "c.yml ");
    for (int i = 0; i < 20; i++) {
        assert_applied(draw("", true));
        assert_delivered("a.yml");
    }
}

TEST(pages_hold_each_item_once)
{
    configure_many(64);
    assert_int_equal(page_of(0, 0)->next, 32);
    const CustomItemPage *last = page_of(0, 32);
    assert_int_equal(last->n_entries, 32);
    assert_string_equal(last->entries[0]->item->custom_item_id, "item032.yml");
    assert_int_equal(last->next, 0);
    assert_int_equal(last->total, 64);
    assert_int_equal(page_of(0, UINT32_MAX)->next, 0);
}

TEST(a_book_is_made_with_its_name_lore_and_enchantments)
{
    const Item *book = given("material: ENCHANTED_BOOK\nname: '&5Deep'\nlore: ['&2One', Two]\n"
                             "enchantments:\n- MENDING,1\n- elitemobs:drilling,1\n",
                             1);
    assert_delivered("thing.yml (mending 1, elitemobs:drilling 1)");
    assert_string_equal(book->name, "&5Deep");
    assert_int_equal(book->n_lore, 2);
    assert_string_equal(book->lore[0], "&2One");
    assert_null(book->durability);
}

TEST(an_item_is_bound_to_its_recipient_unless_soulbound_is_false)
{
    assert_string_equal(given("material: BOW", 1)->owner, PLAYER);
    assert_string_equal(given("{material: BOW, soulbound: false}", 1)->owner, "");
}

TEST(each_piece_of_gear_gets_its_own_serial_and_what_stacks_gets_none)
{
    const char *first = given("material: BOW", 1)->serial;
    assert_string_not_equal(first, "");
    assert_string_not_equal(given("material: BOW", 1)->serial, first);
    assert_string_equal(given("material: PAPER", 1)->serial, "");
}

TEST(an_items_level_scales_is_limited_or_is_fixed)
{
    assert_int_equal(given("{material: BOW, level: 20}", 70)->level, 70);
    assert_int_equal(given("{material: BOW, level: 20, scalability: limited}", 70)->level, 20);
    assert_int_equal(given("{material: BOW, level: 20, scalability: limited}", 7)->level, 7);
    assert_int_equal(given("{material: BOW, level: 20, scalability: fixed}", 7)->level, 20);
}

TEST(a_gift_needs_a_known_item_and_an_amount_and_a_level_in_range)
{
    struct answer answer = give("ember_blaed.yml", 1, 1);
    assert_refused(answer, "UNKNOWN_ITEM");
    assert_contains(answer.header->refusal->message, "'ember_blade.yml'");
    assert_refused(give("ember_blade", 0, 1), "BAD_AMOUNT");
    assert_refused(give("ember_blade", 10001, 1), "BAD_AMOUNT");
    assert_refused(give("ember_blade", 1, UINT32_MAX), "BAD_FIELD");
}

TEST(a_draw_goes_by_weight_and_leaves_out_what_the_player_may_not_get)
{
    configure(ITEMS "vip.yml", "{material: BOW, permission: rank.vip, dropWeight: 3}");
    assert_refused(draw("", false), "EMPTY_POOL");
    configure(ITEMS "never.yml", "{material: BOW, dropWeight: 0}");
    configure(ITEMS "plain.yml", "material: BOW");
    assert_applied(draw("rank.vip", false));
    const Roll *roll = bed->last.events[0]->rolls[0];
    assert_int_equal(roll->n_chances, 2);
    assert_true(roll->chances[0] == 0.25 && roll->chances[1] == 0.75);
    assert_delivered(roll->labels[roll->picks[0]]);
}

TEST(a_draw_from_a_large_pool_is_audited_without_labels)
{
    configure_many(300);
    assert_applied(draw("", false));
    const Roll *roll = bed->last.events[0]->rolls[0];
    assert_int_equal(roll->table_draw->table->n_weights, 300);
    assert_int_equal(roll->table_draw->table->n_labels, 0);
    assert_delivered(
        lw_text_format(&bed->arena, "item%03u.yml", roll->table_draw->outcomes[0]->index));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BED_TEST(custom_items_drop_and_are_sold_and_unique_ones_come_only_from_loot_tables),
        BED_TEST(pages_hold_each_item_once),
        BED_TEST(a_book_is_made_with_its_name_lore_and_enchantments),
        BED_TEST(an_item_is_bound_to_its_recipient_unless_soulbound_is_false),
        BED_TEST(each_piece_of_gear_gets_its_own_serial_and_what_stacks_gets_none),
        BED_TEST(an_items_level_scales_is_limited_or_is_fixed),
        BED_TEST(a_gift_needs_a_known_item_and_an_amount_and_a_level_in_range),
        BED_TEST(a_draw_goes_by_weight_and_leaves_out_what_the_player_may_not_get),
        BED_TEST(a_draw_from_a_large_pool_is_audited_without_labels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

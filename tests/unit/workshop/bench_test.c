/* Repair and unbinding. */
#include "proto/mailbox.h"
#include "tests/unit/workshop/bench.h"
#include "workers/mailbox/mailbox.h"

static Item *damaged(uint32_t damage)
{
    Item *item = sword(1);
    item->durability->damage = damage;
    return item;
}

static Item *tiny_scrap(void)
{
    return custom("elite_scrap_tiny.yml", "IRON_NUGGET");
}

static Item *scroll(void)
{
    return custom("unbind_scroll.yml", "PAPER");
}

static struct answer unbind_with(const char *node, const Stake *stake)
{
    UnbindItem *body = LW_NEW(&bed->arena, UnbindItem);
    body->permissions = permission(node);
    body->n_permissions = 1;
    return ASK(bed, body, .stake = stake);
}

#define REPAIR(...) ASK(bed, LW_NEW(&bed->arena, RepairItem), .stake = STAKE(__VA_ARGS__))
#define UNBIND(...) unbind_with("chat.use", STAKE(__VA_ARGS__))

TEST(tiny_to_huge_scrap_restores_100_to_500_durability)
{
    static const char *const scraps[][2] = {
        {"elite_scrap_tiny.yml", "IRON_NUGGET"},     {"elite_scrap_small.yml", "COPPER_INGOT"},
        {"elite_scrap_medium.yml", "IRON_INGOT"},    {"elite_scrap_large.yml", "GOLD_INGOT"},
        {"elite_scrap_huge.yml", "NETHERITE_SCRAP"},
    };
    for (size_t i = 0; i < LW_COUNT(scraps); i++) {
        struct answer answer = REPAIR(damaged(1000), custom(scraps[i][0], scraps[i][1]));
        assert_int_equal(REPLY(answer, WorkshopItem)->repaired, 100 * (i + 1));
        assert_int_equal(armoury_delivered_item(bed, 0)->durability->damage, 900 - 100 * i);
    }
}

TEST(a_badly_damaged_item_takes_several_repairs_and_never_passes_full_durability)
{
    Item *item = damaged(250);
    static const uint32_t damage_left[] = {150, 50, 0};
    for (size_t i = 0; i < LW_COUNT(damage_left); i++) {
        assert_applied(REPAIR(item, tiny_scrap()));
        item = armoury_delivered_item(bed, 0);
        assert_int_equal(item->durability->damage, damage_left[i]);
        assert_int_equal(item->revision, i + 1);
    }
}

TEST(one_scrap_of_a_stack_is_spent_even_on_an_undamaged_item)
{
    assert_int_equal(REPLY(REPAIR(damaged(0), stack_of(5, tiny_scrap())), WorkshopItem)->repaired,
                     0);
    assert_delivered("IRON_SWORD; 4 elite_scrap_tiny.yml");
}

TEST(repair_has_no_owner_check_and_keeps_the_owner_and_the_blob)
{
    Item *item = owned_by(OTHER_PLAYER, damaged(10));
    item->blob = lw_message_field(lw_text_bytes("nbt"));
    struct answer answer = REPAIR(item, owned_by(OTHER_PLAYER, tiny_scrap()));
    assert_int_equal(REPLY(answer, WorkshopItem)->item->blob.len, 0);
    assert_string_equal(armoury_delivered_item(bed, 0)->owner, OTHER_PLAYER);
    assert_memory_equal(armoury_delivered_item(bed, 0)->blob.data, "nbt", 3);
}

TEST(a_repaired_item_waits_in_the_mailbox_for_a_player_who_has_left)
{
    testbed_start(bed, &mailbox_worker);
    assert_applied(REPAIR(damaged(130), tiny_scrap()));
    assert_null(NOTICE(bed, "a", Handover));
    assert_applied(ASK(bed, LW_NEW(&bed->arena, ClaimPlayer), .server = "b"));
    const Handover *handover = NOTICE(bed, "b", Handover);
    require(handover != NULL && handover->n_goods == 1);
    assert_int_equal(handover->goods[0]->item->durability->damage, 30);
}

TEST(a_consumable_needs_an_enabled_file_of_its_type_and_material_and_a_name_is_not_enough)
{
    Item *forged = custom("", "IRON_NUGGET");
    forged->name = "&fTiny Scrap";
    assert_refused(REPAIR(damaged(1), forged), "NOT_SCRAP");
    assert_refused(REPAIR(damaged(1), custom("elite_scrap_huge.yml", "DIRT")), "NOT_SCRAP");
    assert_refused(REPAIR(damaged(1), scroll()), "NOT_SCRAP");
    assert_refused(UNBIND(sword(1), custom("elite_lucky_ticket.yml", "PAPER")), "NOT_A_SCROLL");
    configure(ITEMS "unbind_scroll.yml",
              "{isEnabled: false, material: PAPER, consumable: {type: unbind}}");
    assert_refused(UNBIND(sword(1), scroll()), "NOT_A_SCROLL");
    assert_delivered("IRON_SWORD; unbind_scroll.yml");
}

TEST(both_take_only_an_elite_item_with_durability_and_one_consumable)
{
    Item *plain = sword(1);
    plain->elite = false;
    assert_refused(REPAIR(plain, tiny_scrap()), "NOT_ELITE");
    assert_refused(UNBIND(plain, scroll()), "NOT_ELITE");
    assert_refused(REPAIR(custom("", "DIAMOND"), tiny_scrap()), "NO_DURABILITY");
    assert_refused(UNBIND(custom("", "DIAMOND"), scroll()), "NO_DURABILITY");
    assert_refused(REPAIR(damaged(1)), "BAD_STAKE");
    assert_refused(UNBIND(sword(1), scroll(), scroll()), "BAD_STAKE");
    assert_delivered("IRON_SWORD; unbind_scroll.yml; unbind_scroll.yml");
}

TEST(one_scroll_removes_the_owner_and_the_prestige_tag_and_nothing_else)
{
    Item *item = owned_by(PLAYER, armoury_item(&bed->arena, "BOW", "SOULBIND 1, power 2"));
    item->prestige_tag = "3";
    item->durability->damage = 7;
    assert_applied(UNBIND(item, stack_of(3, scroll())));
    assert_delivered("BOW (power 2); 2 unbind_scroll.yml");
    const Item *freed = armoury_delivered_item(bed, 0);
    assert_string_equal(freed->owner, "");
    assert_string_equal(freed->prestige_tag, "");
    assert_int_equal(freed->durability->damage, 7);
    assert_int_equal(freed->revision, 1);
}

TEST(unbinding_checks_the_scrolls_owner_and_not_the_items)
{
    assert_applied(UNBIND(owned_by(OTHER_PLAYER, sword(1)), owned_by(PLAYER, scroll())));
    Stake *borrowed = STAKE(owned_by(PLAYER, sword(1)), owned_by(OTHER_PLAYER, scroll()));
    assert_refused(unbind_with("", borrowed), "NOT_OWNER");
    assert_applied(unbind_with(BYPASS, borrowed));
}

TEST(an_unbound_item_is_free_for_another_player_to_use)
{
    assert_applied(UNBIND(owned_by(PLAYER, sword(1)), scroll()));
    assert_applied(ASK(bed, LW_NEW(&bed->arena, ScrapItems), .subject = OTHER_PLAYER,
                       .stake = STAKE(armoury_delivered_item(bed, 0))));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BED_TEST(tiny_to_huge_scrap_restores_100_to_500_durability),
        BED_TEST(a_badly_damaged_item_takes_several_repairs_and_never_passes_full_durability),
        BED_TEST(one_scrap_of_a_stack_is_spent_even_on_an_undamaged_item),
        BED_TEST(repair_has_no_owner_check_and_keeps_the_owner_and_the_blob),
        BED_TEST(a_repaired_item_waits_in_the_mailbox_for_a_player_who_has_left),
        BED_TEST(
            a_consumable_needs_an_enabled_file_of_its_type_and_material_and_a_name_is_not_enough),
        BED_TEST(both_take_only_an_elite_item_with_durability_and_one_consumable),
        BED_TEST(one_scroll_removes_the_owner_and_the_prestige_tag_and_nothing_else),
        BED_TEST(unbinding_checks_the_scrolls_owner_and_not_the_items),
        BED_TEST(an_unbound_item_is_free_for_another_player_to_use),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Permissions, announcements and serials. */
#include "proto/mailbox.h"
#include "tests/unit/crates/table.h"

/* Opens the crate once for a player who holds that node, or none for "". */
static struct answer open_with(struct testbed *bed, const char *node)
{
    give(bed, 1);
    ReserveOpening *open = reserving(bed, "vote", 1);
    open->reveal_now = true;
    if (node != NULL) {
        open->permissions = LW_NEW(&bed->arena, CratePermissions);
        open->permissions->lacks_all_others = true;
        LW_APPEND(&bed->arena, open->permissions->held, open->permissions->n_held, LW_BORROW(node));
    }
    return ASK(bed, open);
}

static const char *won_with(struct testbed *bed, const char *node)
{
    return REPLY(open_with(bed, node), OpeningRevealed)->prizes[0]->id;
}

TEST(a_crate_needs_one_of_its_permissions)
{
    struct testbed *bed = *state;
    load_vote(bed, PLAIN_REWARDS "permission: [crates.VIP, crates.mvp]");
    struct answer refused = open_with(bed, NULL);
    assert_refused(refused, "NO_PERMISSION");
    assert_contains(refused.header->refusal->message, "crates.vip or crates.mvp");
    assert_int_equal(REPLY(refused, CrateStats)->n_permissions, 2);
    assert_refused(open_with(bed, "crates.other"), "NO_PERMISSION");
    assert_applied(open_with(bed, "Crates.Mvp"));
    assert_int_equal(stats(bed)->keys, 2);
    assert_string_equal(lore_in_menu(bed, "", 0), "&cNot available to you");
}

TEST(a_server_that_has_not_tested_every_node_is_refused)
{
    struct testbed *bed = *state;
    load_vote(bed, PLAIN_REWARDS "  - {id: rank, blockedBy: group.vip}");
    give(bed, 1);
    ReserveOpening *open = reserving(bed, "vote", 1);
    open->permissions = LW_NEW(&bed->arena, CratePermissions);
    struct answer refused = ASK(bed, open);
    assert_refused(refused, "NO_PERMISSION");
    open->permissions->lacked = REPLY(refused, CrateStats)->permissions;
    open->permissions->n_lacked = REPLY(refused, CrateStats)->n_permissions;
    assert_applied(ASK(bed, open));
}

TEST(a_crate_can_be_limited_to_some_realms)
{
    struct testbed *bed = *state;
    testbed_file(bed, "realms.yml", "realms: [survival, skyblock]\nseparate: [coins]");
    load_vote(bed, PLAIN_REWARDS "realms: [Skyblock]");
    give(bed, 1);
    assert_refused(ASK(bed, reserving(bed, "vote", 1), .realm = "survival"), "WRONG_REALM");
    GetCrateMenu *menu = LW_NEW(&bed->arena, GetCrateMenu);
    assert_int_equal(REPLY(ASK(bed, menu, .realm = "survival"), CrateMenu)->n_slots, 0);
    assert_int_equal(REPLY(ASK(bed, menu, .realm = "skyblock"), CrateMenu)->n_slots, 1);
    assert_applied(ASK(bed, reserving(bed, "vote", 1), .realm = "skyblock"));
    quit(bed);

    load_vote(bed, PLAIN_REWARDS "  - {id: purse, action: [{coins: 5}]}");
    assert_refused(ASK(bed, reserving(bed, "vote", 1)), "NO_REALM");
}

TEST(permissions_choose_the_rewards_with_or_without_stock)
{
    struct testbed *bed = *state;
    for (int limited = 0; limited < 2; limited++) {
        load_vote(bed, lw_text_format(&bed->arena,
                                      "rewardSlots: 10-12\nrewards:\n"
                                      "  - {id: rank, weight: 1e9, blockedBy: group.vip%s}\n"
                                      "  - {id: perk, weight: 1e9, permission: group.vip}\n"
                                      "  - {id: bread}",
                                      limited ? ", globalWinLimit: 9" : ""));
        assert_string_equal(won_with(bed, ""), "rank");
        assert_string_equal(won_with(bed, "group.vip"), "perk");
        assert_string_equal(won_with(bed, NULL), "bread");
        assert_int_equal(odds(bed)->rewards[1]->bar, CRATE_REWARD_BAR_NO_PERMISSION);
        assert_near(odds(bed)->rewards[2]->chance, 1);
    }
}

TEST(a_win_is_announced_to_every_server_once_it_is_paid)
{
    struct testbed *bed = *state;
    load_vote(bed, "name: Vote Crate\nannounceRarities: [rare]\nrewardSlots: 10\n"
                   "rewards: [{id: gem, name: '{player} Gem', rarity: Rare}]");
    give(bed, 5);
    const char *id = reserve(bed, 3)->opening_id;
    assert_null(NOTICE(bed, "*", CrateAnnouncement));
    assert_applied(ASK(bed, revealing(bed, id)));
    assert_int_equal(bed->last.result_count, 2);
    const CrateAnnouncement *notice = NOTICE(bed, "*", CrateAnnouncement);
    require(notice != NULL);
    assert_int_equal(notice->count, 3);
    assert_string_equal(notice->message, "&6Player_1 &ewon &6{player} Gem &efrom &6Vote Crate&e!");

    load_vote(bed, "rewardSlots: 10\nrewards: [{id: gem, announce: '{count} for {player}'}]");
    open_now(bed, 1);
    assert_string_equal(NOTICE(bed, "*", CrateAnnouncement)->message, "1 for Player_1");
    load_vote(bed, "announceRarities: Rare\nrewardSlots: 10\n"
                   "rewards: [{id: gem, rarity: Rare, announce: false}]");
    open_now(bed, 1);
    assert_null(NOTICE(bed, "*", CrateAnnouncement));
}

TEST(valuable_items_get_a_serial_each)
{
    static const struct {
        const char *reward;
        bool has_serial;
    } cases[] = {
        {"item: DIAMOND_SWORD", true},
        {"id: kit, action: [{item: ELYTRA}]", true},
        {"item: NETHER_STAR, globalWinLimit: 9", true},
        {"item: NETHER_STAR, announce: true", true},
        {"item: NETHER_STAR, serial: true", true},
        {"item: NETHER_STAR", false},
        {"item: NETHER_STAR, amount: 2, announce: true", false},
        {"item: DIAMOND_SWORD, serial: false", false},
    };
    struct testbed *bed = *state;
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        load_vote(bed,
                  lw_text_format(&bed->arena, "rewardSlots: 10\nrewards: [{%s}]", cases[i].reward));
        give(bed, 2);
        const OpeningRevealed *revealed = open_now(bed, 2);
        Good *const *goods = SENT(bed, PLAYER, Deposit)->goods;
        assert_int_equal(goods[0]->item->serial[0] != '\0', cases[i].has_serial);
        assert_int_equal(lw_text_equal(goods[0]->item->serial, goods[1]->item->serial),
                         !cases[i].has_serial);
        assert_true(revealed->prizes[0]->item == NULL ||
                    revealed->prizes[0]->item->serial[0] == '\0');
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BED_TEST(a_crate_needs_one_of_its_permissions),
        BED_TEST(a_server_that_has_not_tested_every_node_is_refused),
        BED_TEST(a_crate_can_be_limited_to_some_realms),
        BED_TEST(permissions_choose_the_rewards_with_or_without_stock),
        BED_TEST(a_win_is_announced_to_every_server_once_it_is_paid),
        BED_TEST(valuable_items_get_a_serial_each),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

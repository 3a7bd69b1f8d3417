/* The global menu and the reward menu. In a picture, each slot is a character: see `picture`. */
#include "tests/unit/crates/table.h"

#define BREAD "rewardSlots: 10\nrewards: [{id: bread, item: BREAD}]\n"

static GetCrateMenu *asking(struct testbed *bed, const char *crate, uint32_t page)
{
    GetCrateMenu *get = LW_NEW(&bed->arena, GetCrateMenu);
    get->crate = LW_BORROW(crate);
    get->page = page;
    return get;
}

static const CrateMenu *menu(struct testbed *bed, const char *crate, uint32_t page)
{
    struct answer answer = ASK(bed, asking(bed, crate, page));
    assert_applied(answer);
    return REPLY(answer, CrateMenu);
}

/* A reward or an icon is its id's first letter, an arrow < or >, and the rest their material's. */
static const char *picture(struct testbed *bed, const char *crate, uint32_t page)
{
    const CrateMenu *shown = menu(bed, crate, page);
    char *text = LW_ALLOC(&bed->arena, char, shown->rows * 10);
    for (size_t i = 0; i + 1 < shown->rows * 10; i++)
        text[i] = i % 10 == 9 ? ' ' : '.';
    for (size_t i = 0; i < shown->n_slots; i++) {
        const CrateMenuSlot *slot = shown->slots[i];
        char *at = &text[slot->slot + slot->slot / 9];
        require(slot->slot < shown->rows * 9 && *at == '.');
        bool opens_menu = slot->click == CRATE_CLICK__CRATE_CLICK_MENU;
        if (slot->reward[0] != '\0')
            *at = slot->reward[0];
        else if (opens_menu && lw_text_equal(slot->crate, shown->crate))
            *at = slot->page > shown->page ? '>' : '<';
        else if (opens_menu && slot->crate[0] != '\0')
            *at = slot->crate[0];
        else
            *at = slot->item->material[0];
    }
    return text;
}

static const CrateMenuSlot *slot_at(const CrateMenu *shown, uint32_t number)
{
    size_t i = 0;
    while (i < shown->n_slots && shown->slots[i]->slot != number)
        i++;
    require(i < shown->n_slots);
    return shown->slots[i];
}

/* The rewards are a, b, c and so on. */
static const struct lw_report *load_rewards(struct testbed *bed, int count, const char *settings)
{
    const char *text = lw_text_format(&bed->arena, "%s\nrewards:\n", settings);
    for (int i = 0; i < count; i++)
        text = lw_text_format(&bed->arena, "%s- {id: %c, item: STICK}\n", text, 'a' + i);
    const struct lw_report *report = try_vote(bed, text);
    assert_int_equal(report->errors.count, 0);
    return report;
}

TEST(rewards_fill_the_reward_slots_in_order_counted_from_0)
{
    load_rewards(*state, 4, "rewardSlots: [10-12, 0, 13]");
    assert_string_equal(picture(*state, "vote", 0), "d........ .abc..... .........");
}

TEST(a_paginated_menu_has_pages_and_only_the_arrows_that_lead_somewhere)
{
    load_rewards(*state, 7, "rewardSlots: 10-12");
    assert_string_equal(picture(*state, "vote", 0), "......... .abc..... ........>");
    assert_string_equal(picture(*state, "vote", 1), "........< .def..... ........>");
    assert_string_equal(picture(*state, "vote", 2), "........< .g....... .........");
    assert_int_equal(menu(*state, "vote", UINT32_MAX)->page, 2);
    assert_int_equal(menu(*state, "vote", 0)->page_count, 3);
}

TEST(items_per_page_and_the_pagination_column_adjust_the_pages)
{
    load_rewards(*state, 5, "rewardSlots: 9-17\nitemsPerPage: 2\npaginationColumn: 0");
    assert_string_equal(picture(*state, "vote", 1), "<........ .cd...... >........");
}

TEST(arrows_never_cover_a_reward)
{
    load_rewards(*state, 10, "rewardSlots: 0-8");
    assert_string_equal(picture(*state, "vote", 0), "abcdefgh. ........>");
    assert_string_equal(picture(*state, "vote", 1), "ij......< .........");
    load_rewards(*state, 2, "rewardSlots: 8");
    assert_string_equal(picture(*state, "vote", 0), "........a >........");
}

TEST(next_and_previous_buttons_replace_the_arrows)
{
    load_rewards(
        *state, 3,
        "rewardSlots: 4\nbuttons: [{type: PREVIOUS, x: 3, y: 1}, {type: NEXT, x: 5, y: 1}]");
    assert_string_equal(picture(*state, "vote", 1), "....b.... ...<.>...");
}

TEST(a_flex_menu_is_centred_in_four_columns)
{
    load_rewards(*state, 11, "guiLayout: FLEX\nrewardSlots: 10-16, 19-25");
    assert_string_equal(picture(*state, "vote", 0), "......... .a.b.c.d. .e.f.g.h. ........>");
    assert_string_equal(picture(*state, "vote", 1), "........< ..i.j.k.. ......... .........");
    load_rewards(*state, 5, "guiLayout: flex\nrewardSlots: 10, 19");
    assert_string_equal(picture(*state, "vote", 0), "......... .a.b.c.d. ....e.... .........");
}

TEST(a_simple_menu_has_one_page_and_warns_of_what_it_hides)
{
    const struct lw_report *report = load_rewards(*state, 4, "guiLayout: SIMPLE\nrewardSlots: 0-2");
    assert_contains(report->warnings.items[0].message, "only 3 of the 4 rewards");
    assert_string_equal(picture(*state, "vote", 1), "abc...... .........");
}

TEST(the_frame_takes_the_border_and_a_fill_button_every_other_empty_slot)
{
    load_rewards(*state, 2,
                 "rewardSlots: 10-12\nframeItem: GLASS\n"
                 "buttons: [{type: FILL, item: FERN}, {x: 4, y: 2, item: BOOK}]");
    assert_string_equal(picture(*state, "vote", 0), "GGGGGGGGG GabFFFFFG GGGGBGGGG");
    load_rewards(*state, 2, "rewardSlots: 1\nbuttons: [{type: FILL, item: FERN}]");
    assert_string_equal(picture(*state, "vote", 0), "FaFFFFFFF FFFFFFFF>");
}

TEST(a_reward_shows_its_name_its_lore_and_the_chance_and_rarity_lines)
{
    load_vote(*state, "rewardSlots: 0-1\nchanceLore: '{chance}% to win'\nrarityLore: 'A {rarity}'\n"
                      "rewards: [{id: a, rarity: Rare, name: Loaf, lore: Fresh, amount: 8, "
                      "item: {material: BREAD, lore: Baked}}, {id: b, weight: 3}]");
    const Item *item = slot_at(menu(*state, "vote", 0), 0)->item;
    assert_string_equal(item->name, "Loaf");
    assert_int_equal(item->amount, 8);
    const char *lore[] = {"Baked", "Fresh", "25% to win", "A Rare"};
    assert_int_equal(item->n_lore, LW_COUNT(lore));
    for (size_t i = 0; i < LW_COUNT(lore); i++)
        assert_string_equal(item->lore[i], lore[i]);

    load_vote(*state, PLAIN_REWARDS "chanceLore: ''\nrarityLore: ''");
    assert_int_equal(slot_at(menu(*state, "vote", 0), 10)->item->n_lore, 0);
}

static const char *chance_line(struct testbed *bed, uint32_t number)
{
    return slot_at(menu(bed, "vote", 0), number)->item->lore[0];
}

TEST(a_weight_of_1_among_five_that_weigh_299_shows_as_0_33_percent)
{
    load_vote(
        *state,
        "rewardSlots: 0-5\nrewards: [{id: a, weight: 1}, {id: b, weight: 100}, "
        "{id: c, weight: 99}, {id: d, weight: 50}, {id: e, weight: 30}, {id: f, weight: 20}]");
    assert_string_equal(chance_line(*state, 0), "&7Chance: &f0.33%");
    assert_string_equal(chance_line(*state, 4), "&7Chance: &f10%");
}

TEST(a_possible_reward_never_shows_as_0_nor_an_unsure_one_as_100)
{
    load_vote(*state, "rewardSlots: 0-1\nchanceLore: '{chance}'\n"
                      "rewards: [{id: a, weight: 1}, {id: b, weight: 2999999}]");
    assert_string_equal(chance_line(*state, 0), "0.000033");
    assert_string_equal(chance_line(*state, 1), "99.999967");
}

TEST(a_menu_shows_the_players_own_odds_under_pity_and_limits)
{
    struct testbed *bed = *state;
    load_vote(bed,
              "rewardSlots: 0-2\nchanceLore: '{chance} {pity}'\npity: {after: 1, rarities: X}\n"
              "rewards: [{id: a, weight: 1000000000}, {id: b, rarity: X, winLimit: 1}]");
    give(bed, 2);
    open_now(bed, 1);
    assert_string_equal(chance_line(bed, 0), "0 1");
    assert_string_equal(chance_line(bed, 1), "100 1");
    open_now(bed, 1);
    assert_string_equal(chance_line(bed, 0), "100 0");
    assert_string_equal(chance_line(bed, 1), "0 0");
}

static struct answer press(struct testbed *bed, const char *crate, const char *button)
{
    PressCrateButton *command = LW_NEW(&bed->arena, PressCrateButton);
    command->crate = LW_BORROW(crate);
    command->button = LW_BORROW(button);
    command->player_name = LW_BORROW("Player_1");
    return ASK(bed, command);
}

TEST(clicking_a_reward_never_grants_it)
{
    struct testbed *bed = *state;
    load_vote(bed, "rewardSlots: 10\nrewards: [{id: a, item: BREAD, action: [{command: op me}]}]");
    const CrateMenuSlot *slot = slot_at(menu(bed, "vote", 0), 10);
    assert_int_equal(slot->click, CRATE_CLICK__CRATE_CLICK_UNSPECIFIED);
    assert_string_equal(slot->button, "");
    assert_refused(press(bed, "vote", "10"), "UNKNOWN_BUTTON");
    assert_refused(press(bed, "vote", "a"), "UNKNOWN_BUTTON");
    assert_string_equal(mailed(bed), "");
}

TEST(a_custom_button_runs_its_action)
{
    struct testbed *bed = *state;
    load_vote(bed, BREAD "buttons: [{type: INFORMATION, x: 2, y: 0, name: '{keys} keys', "
                         "action: [{command: 'shop {player}'}, {trigger: help}]}]");
    give(bed, 3);
    const CrateMenuSlot *slot = slot_at(menu(bed, "vote", 0), 2);
    assert_string_equal(slot->item->name, "3 keys");
    assert_applied(press(bed, "vote", slot->button));
    assert_string_equal(mailed(bed), "/shop Player_1; !help");
    assert_refused(press(bed, "", slot->button), "UNKNOWN_BUTTON");
}

TEST(the_six_markers_are_working_buttons)
{
    load_rewards(*state, 1,
                 "buttons: [{type: CRATE_OPEN, x: 0, y: 0}, {type: CRATE_PREVIEW, x: 1, y: 0},"
                 "{type: CRATE_GLOBAL_BROWSE, x: 2, y: 0}, {type: NAV_BACK, x: 3, y: 0},"
                 "{type: NAV_CLOSE, x: 4, y: 0}, {type: CRATE_REWARD_SLOT, x: 5, y: 0}]");
    const struct {
        CrateClick click;
        const char *crate;
    } expected[] = {
        {CRATE_CLICK__CRATE_CLICK_OPEN, "vote"}, {CRATE_CLICK__CRATE_CLICK_PREVIEW, "vote"},
        {CRATE_CLICK__CRATE_CLICK_MENU, ""},     {CRATE_CLICK__CRATE_CLICK_MENU, ""},
        {CRATE_CLICK__CRATE_CLICK_CLOSE, ""},
    };
    const CrateMenu *shown = menu(*state, "vote", 0);
    for (uint32_t i = 0; i < LW_COUNT(expected); i++) {
        assert_int_equal(slot_at(shown, i)->click, expected[i].click);
        assert_string_equal(slot_at(shown, i)->crate, expected[i].crate);
    }
    assert_string_equal(slot_at(shown, 5)->reward, "a");
}

TEST(the_global_menu_has_an_icon_for_each_crate_that_opens_its_reward_menu)
{
    struct testbed *bed = *state;
    testbed_file(bed, "crates/any.yml", BREAD);
    testbed_file(bed, "crates/broken.yml", "icon: {x: 1, y: 1}");
    testbed_file(bed, "crates/corner.yml", BREAD "icon: {x: 0, y: 0}");
    testbed_file(bed, "crates/hidden.yml", BREAD "icon: {x: 2, y: 1, hidden: true}");
    testbed_file(bed, "crates/off.yml", BREAD "enabled: false");
    try_vote(bed, BREAD "icon: {x: 4, y: 1, item: BARREL, name: Votes, lore: '{keys} keys'}");
    give(bed, 2);
    assert_string_equal(picture(bed, "", 0), "ca....... ....v.... .........");
    const Item *icon = slot_at(menu(bed, "", 0), 13)->item;
    assert_string_equal(icon->material, "BARREL");
    assert_string_equal(icon->name, "Votes");
    assert_string_equal(icon->lore[0], "2 keys");
    assert_string_equal(menu(bed, "vote", 0)->title, "Votes");
}

TEST(the_main_menu_file_sets_size_title_frame_buttons_page_length_and_arrow_column)
{
    struct testbed *bed = *state;
    testbed_file(bed, "crates/_menu.yml",
                 "rows: 4\ntitle: Loot\nframeItem: GLASS\nitemsPerPage: 2\npaginationColumn: 0\n"
                 "buttons: [{x: 4, y: 3, item: BOOK, action: {trigger: help}}]");
    testbed_file(bed, "crates/a.yml", BREAD "icon: {x: 2, y: 1}");
    testbed_file(bed, "crates/b.yml", BREAD "icon: {x: 3, y: 1}");
    load_vote(bed, BREAD "icon: {x: 4, y: 1}");
    assert_string_equal(menu(bed, "", 0)->title, "Loot");
    assert_string_equal(picture(bed, "", 0), "GGGGGGGGG G.ab....G G.......G >GGGBGGGG");
    assert_string_equal(picture(bed, "", 1), "<GGGGGGGG G...v...G G.......G GGGGBGGGG");
    assert_applied(press(bed, "", "31"));
    assert_string_equal(mailed(bed), "!help");
}

TEST(two_icons_in_one_slot_go_on_two_pages)
{
    testbed_file(*state, "crates/a.yml", BREAD "icon: {x: 4, y: 1}");
    load_vote(*state, BREAD "icon: {x: 4, y: 1}");
    assert_string_equal(picture(*state, "", 0), "......... ....a.... ........>");
    assert_string_equal(picture(*state, "", 1), "........< ....v.... .........");
}

TEST(a_broken_main_menu_file_hides_no_crate)
{
    testbed_file(*state, "crates/_menu.yml", "rows: 1\nitemsPerPage: 1");
    testbed_file(*state, "crates/a.yml", BREAD);
    assert_contains(try_vote(*state, BREAD)->errors.items[0].message, "no free slot for the NEXT");
    assert_string_equal(picture(*state, "", 0), "av....... ......... .........");
}

TEST(the_menu_command_needs_the_base_node_and_the_menu_node)
{
    struct testbed *bed = *state;
    load_vote(bed, BREAD);
    GetCrateMenu *get = asking(bed, "", 0);
    get->sender = LW_NEW(&bed->arena, CrateSender);
    LW_APPEND(&bed->arena, get->sender->permissions, get->sender->n_permissions,
              LW_BORROW("typewriter.crate"));
    assert_refused(ASK(bed, get), "NO_PERMISSION");
    LW_APPEND(&bed->arena, get->sender->permissions, get->sender->n_permissions,
              LW_BORROW("typewriter.crate.menu"));
    assert_applied(ASK(bed, get));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BED_TEST(rewards_fill_the_reward_slots_in_order_counted_from_0),
        BED_TEST(a_paginated_menu_has_pages_and_only_the_arrows_that_lead_somewhere),
        BED_TEST(items_per_page_and_the_pagination_column_adjust_the_pages),
        BED_TEST(arrows_never_cover_a_reward),
        BED_TEST(next_and_previous_buttons_replace_the_arrows),
        BED_TEST(a_flex_menu_is_centred_in_four_columns),
        BED_TEST(a_simple_menu_has_one_page_and_warns_of_what_it_hides),
        BED_TEST(the_frame_takes_the_border_and_a_fill_button_every_other_empty_slot),
        BED_TEST(a_reward_shows_its_name_its_lore_and_the_chance_and_rarity_lines),
        BED_TEST(a_weight_of_1_among_five_that_weigh_299_shows_as_0_33_percent),
        BED_TEST(a_possible_reward_never_shows_as_0_nor_an_unsure_one_as_100),
        BED_TEST(a_menu_shows_the_players_own_odds_under_pity_and_limits),
        BED_TEST(clicking_a_reward_never_grants_it),
        BED_TEST(a_custom_button_runs_its_action),
        BED_TEST(the_six_markers_are_working_buttons),
        BED_TEST(the_global_menu_has_an_icon_for_each_crate_that_opens_its_reward_menu),
        BED_TEST(the_main_menu_file_sets_size_title_frame_buttons_page_length_and_arrow_column),
        BED_TEST(two_icons_in_one_slot_go_on_two_pages),
        BED_TEST(a_broken_main_menu_file_hides_no_crate),
        BED_TEST(the_menu_command_needs_the_base_node_and_the_menu_node),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

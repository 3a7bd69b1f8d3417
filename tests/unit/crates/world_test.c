/* What a crate shows in the world: the preview and the cards. */
#include "tests/unit/crates/table.h"

#define FIVE_ITEMS                                                                            \
    "rewardSlots: 10-16\n"                                                                    \
    "rewards: [{id: a, item: APPLE}, {id: none}, {id: b, item: BONE}, {id: air, item: AIR}, " \
    "{id: c, item: COAL}, {id: empty, item: ''}, {id: d, item: DIRT}, {id: e, item: EGG}]\n"

static const CratePreview *preview(struct testbed *bed, uint32_t page)
{
    GetCratePreview *get = LW_NEW(&bed->arena, GetCratePreview);
    get->crate = LW_BORROW("vote");
    get->page = page;
    struct answer answer = ASK(bed, get);
    assert_applied(answer);
    return REPLY(answer, CratePreview);
}

static double tidy(double blocks)
{
    return round(blocks * 100) / 100 + 0.0;
}

static const char *place(struct testbed *bed, const CrateOffset *offset)
{
    return lw_text_format(&bed->arena, "(%g %g %g)", tidy(offset->x), tidy(offset->y),
                          tidy(offset->z));
}

static const char *floating(struct testbed *bed, uint32_t page)
{
    const CratePreview *shown = preview(bed, page);
    const char *text = "";
    for (size_t i = 0; i < shown->n_rewards; i++)
        text = lw_text_format(&bed->arena, "%s%s%s", text, shown->rewards[i]->reward,
                              place(bed, shown->rewards[i]->offset));
    return text;
}

TEST(the_preview_shows_each_rewards_item_and_skips_empty_ones)
{
    load_vote(*state, FIVE_ITEMS "preview: {spacing: 1}");
    assert_string_equal(floating(*state, 0), "a(-2 0 3)b(-1 0 3)c(0 0 3)d(1 0 3)e(2 0 3)");
    const CratePreview *shown = preview(*state, 0);
    assert_string_equal(shown->rewards[1]->item->material, "BONE");
    assert_contains(shown->rewards[1]->item->lore[0], "12.5%");
    assert_null(shown->npc);
    assert_null(shown->hologram);

    load_vote(*state, "rewardSlots: 1\nrewards: [{id: none}]");
    assert_string_equal(floating(*state, 3), "");
}

TEST(max_visible_rewards_limits_how_many_show_at_once)
{
    load_vote(*state, FIVE_ITEMS "preview: {spacing: 1, maxVisibleRewards: 2}");
    assert_int_equal(preview(*state, 0)->page_count, 3);
    assert_string_equal(floating(*state, 1), "c(-0.5 0 3)d(0.5 0 3)");
    assert_string_equal(floating(*state, 9), "e(0 0 3)");
}

TEST(a_flex_preview_has_centred_rows_of_four)
{
    load_vote(*state, FIVE_ITEMS "preview: {layout: FLEX, spacing: 2}");
    assert_string_equal(floating(*state, 0), "a(-3 1 3)b(-1 1 3)c(1 1 3)d(3 1 3)e(0 -1 3)");
}

TEST(a_simple_preview_is_one_ring_around_the_player)
{
    load_vote(*state, FIVE_ITEMS "preview: {layout: SIMPLE, maxVisibleRewards: 4, distance: 2}");
    assert_string_equal(floating(*state, 1), "a(0 0 2)b(2 0 0)c(0 0 -2)d(-2 0 0)");
}

TEST(the_distance_and_the_locations_move_the_rewards_the_npc_and_the_hologram)
{
    struct testbed *bed = *state;
    load_vote(bed, FIVE_ITEMS
              "preview:\n"
              "  {maxVisibleRewards: 1, distance: 5, rewardsLocation: {x: 1, y: 2, z: 3},\n"
              "   npc: {name: Keeper, skin: abc}, npcLocation: {x: -2},\n"
              "   hologramLines: Hello, hologramLocation: {y: 4, z: -1}}");
    assert_string_equal(floating(bed, 0), "a(1 2 8)");
    const CratePreview *shown = preview(bed, 0);
    assert_string_equal(shown->npc->name, "Keeper");
    assert_string_equal(shown->npc->skin, "abc");
    assert_string_equal(place(bed, shown->npc->offset), "(-2 -1.62 6)");
    assert_string_equal(place(bed, shown->hologram->offset), "(0 4 4)");
}

TEST(hologram_lines_have_tokens_for_openings_keys_last_open_and_milestone)
{
    struct testbed *bed = *state;
    load_vote(bed, PLAIN_REWARDS
              "milestones: [{openings: 2}]\n"
              "hologramLines: ['{openings} {keys} {milestone} {other}', '{last_open}']");
    give(bed, 7);
    open_now(bed, 3);
    const CrateHologram *hologram = preview(bed, 0)->hologram;
    assert_string_equal(hologram->lines[0], "3 4 2 {other}");
    assert_string_equal(hologram->lines[1],
                        lw_text_format(&bed->arena, "%lld", (long long)bed->now_ms));
}

static const CrateCards *deal(struct testbed *bed, const char *minigame, size_t warnings)
{
    const struct lw_report *report =
        try_vote(bed, lw_text_format(&bed->arena, PLAIN_REWARDS "%s", minigame));
    assert_int_equal(report->warnings.count, warnings);
    give(bed, 1);
    const CrateCards *cards = reserve(bed, 1)->cards;
    quit(bed);
    return cards;
}

TEST(cards_are_dealt_only_with_a_minigame_and_one_key)
{
    struct testbed *bed = *state;
    assert_null(deal(bed, "", 0));
    const CrateCards *cards =
        deal(bed, "minigame: {columns: 2, cardCount: 3, item: MAP}\npreview: {spacing: 2}", 0);
    assert_int_equal(cards->rows, 2);
    assert_int_equal(cards->n_cards, 3);
    assert_string_equal(cards->back->material, "MAP");
    assert_string_equal(place(bed, cards->cards[0]), "(-1 1 3)");
    assert_string_equal(place(bed, cards->cards[2]), "(0 -1 3)");
    assert_null(reserve(bed, 2)->cards);
}

TEST(columns_and_rows_go_up_to_10_and_the_card_count_to_100)
{
    assert_int_equal(deal(*state, "minigame: {columns: 10, rows: 10, cardCount: 100}", 0)->n_cards,
                     100);
    const CrateCards *cards = deal(*state, "minigame: {columns: 11, rows: 50, cardCount: 101}", 3);
    assert_int_equal(cards->columns, 10);
    assert_int_equal(cards->rows, 10);
    assert_int_equal(cards->n_cards, 100);
    assert_int_equal(deal(*state, "minigame: {columns: 2, rows: 2, cardCount: 5}", 1)->n_cards, 4);
    assert_int_equal(deal(*state, "minigame: {}", 0)->n_cards, 9);
}

TEST(whichever_card_is_turned_the_reward_is_the_one_already_drawn)
{
    struct testbed *bed = *state;
    load_vote(bed, PLAIN_REWARDS "minigame: {columns: 5, rows: 4}");
    give(bed, 20);
    for (uint32_t card = 1; card <= 20; card++) {
        const OpeningReserved *opening = reserve(bed, 1);
        RevealOpening *reveal = revealing(bed, opening->opening_id);
        reveal->card = 21;
        assert_refused(ASK(bed, reveal), "BAD_CARD");
        reveal->card = card;
        assert_string_equal(REPLY(ASK(bed, reveal), OpeningRevealed)->prizes[0]->id,
                            opening->prizes[0]->id);
        assert_string_equal(facts(bed, "card"), lw_text_format(&bed->arena, "%u", card));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BED_TEST(the_preview_shows_each_rewards_item_and_skips_empty_ones),
        BED_TEST(max_visible_rewards_limits_how_many_show_at_once),
        BED_TEST(a_flex_preview_has_centred_rows_of_four),
        BED_TEST(a_simple_preview_is_one_ring_around_the_player),
        BED_TEST(the_distance_and_the_locations_move_the_rewards_the_npc_and_the_hologram),
        BED_TEST(hologram_lines_have_tokens_for_openings_keys_last_open_and_milestone),
        BED_TEST(cards_are_dealt_only_with_a_minigame_and_one_key),
        BED_TEST(columns_and_rows_go_up_to_10_and_the_card_count_to_100),
        BED_TEST(whichever_card_is_turned_the_reward_is_the_one_already_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

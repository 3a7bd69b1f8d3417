/* Weights, pity, win limits and kept draws. */
#include "tests/support/season.h"
#include "tests/unit/crates/table.h"

#define SLOTS "rewardSlots: 10-16\n"

/* A hit is so unlikely that only pity brings one. */
#define LONG_SHOT                                          \
    SLOTS "pity: {after: 3, rarities: [Epic]}\n"           \
          "rewards:\n"                                     \
          "- {id: dirt, weight: 1000000000, item: DIRT}\n" \
          "- {id: gem, rarity: Epic, weight: 1, item: EMERALD"

/* Thirty rewards that are all as likely, so that no repeat is a coincidence. */
static const char *many_rewards(struct testbed *bed, const char *left_out)
{
    const char *text = SLOTS "rewards:\n";
    for (int i = 0; i < 30; i++) {
        const char *id = lw_text_format(&bed->arena, "r%d", i);
        if (!lw_text_equal(id, left_out))
            text = lw_text_format(&bed->arena, "%s- {id: %s, item: STICK}\n", text, id);
    }
    return text;
}

/* "dirt dirt gem!", where "!" marks pity. */
static const char *listed(struct testbed *bed, CratePrize *const *prizes, size_t count)
{
    const char *text = "";
    for (size_t i = 0; i < count; i++)
        text = lw_text_format(&bed->arena, "%s%s%s%s", text, i > 0 ? " " : "", prizes[i]->id,
                              prizes[i]->guaranteed ? "!" : "");
    return text;
}

static const char *won(struct testbed *bed, uint32_t count)
{
    return listed(bed, open_now(bed, count)->prizes, count);
}

TEST(a_chance_is_its_raritys_weight_over_the_weight_of_all_rewards)
{
    load_vote(*state, SLOTS "rarities: {Common: 70, Rare: 30}\n"
                            "rewards: [{id: a, rarity: Common}, {id: b, rarity: common}, "
                            "{id: c, rarity: Rare}]");
    const CrateOdds *shown = odds(*state);
    assert_near(shown->rewards[0]->chance, 70.0 / 170);
    assert_near(shown->rewards[1]->chance, 70.0 / 170);
    assert_near(shown->rewards[2]->chance, 30.0 / 170);
    assert_near(shown->rewards[2]->long_run_chance, 30.0 / 170);
}

TEST(a_reward_whose_rarity_is_not_listed_weighs_1)
{
    load_vote(*state, SLOTS "rarities: {Common: 8}\n"
                            "rewards: [{id: a, rarity: Common}, {id: b, rarity: Mythic}, {id: c}]");
    assert_near(odds(*state)->rewards[1]->chance, 0.1);
    assert_near(odds(*state)->rewards[2]->chance, 0.1);
}

TEST(a_rewards_own_weight_replaces_its_raritys)
{
    load_vote(*state,
              SLOTS "rarities: {Common: 70}\n"
                    "rewards: [{id: a, rarity: Common}, {id: b, rarity: Common, weight: 17.5}]");
    assert_near(odds(*state)->rewards[1]->chance, 0.2);
}

TEST(pity_guarantees_its_rarity_after_that_many_misses_and_starts_again)
{
    struct testbed *bed = *state;
    load_vote(bed, LONG_SHOT "}");
    give(bed, 20);
    assert_string_equal(won(bed, 2), "dirt dirt");
    assert_false(odds(bed)->guaranteed);
    assert_string_equal(won(bed, 1), "dirt");
    assert_true(odds(bed)->guaranteed);
    assert_near(odds(bed)->rewards[1]->chance, 1);
    assert_string_equal(won(bed, 10), "gem! dirt dirt dirt gem! dirt dirt dirt gem! dirt");
    assert_int_equal(stats(bed)->pity_misses, 1);
}

TEST(a_natural_hit_starts_pity_again)
{
    struct testbed *bed = *state;
    load_vote(bed, SLOTS "pity: {after: 50, rarities: [Rare]}\n"
                         "rewards: [{id: a, weight: 3}, {id: b, rarity: Rare, weight: 1}]");
    give(bed, 40);
    uint32_t misses = 0;
    int hits = 0;
    for (int i = 0; i < 40; i++) {
        bool hit = lw_text_equal(won(bed, 1), "b");
        hits += hit;
        misses = hit ? 0 : misses + 1;
        assert_int_equal(stats(bed)->pity_misses, misses);
    }
    assert_in_range(hits, 1, 39);
}

TEST(the_long_run_chance_counts_pity)
{
    /* A run is one draw (1/4), two (3/16) or three (9/16): 37/16 draws for each hit. */
    load_vote(*state, SLOTS "pity: {after: 2, rarities: [Rare]}\n"
                            "rewards: [{id: a, weight: 3}, {id: b, rarity: Rare, weight: 1}]");
    assert_near(odds(*state)->rewards[1]->chance, 0.25);
    assert_near(odds(*state)->rewards[1]->long_run_chance, 16.0 / 37);
    assert_near(odds(*state)->rewards[0]->long_run_chance, 21.0 / 37);
}

TEST(pity_and_limits_move_only_at_the_reveal)
{
    struct testbed *bed = *state;
    load_vote(bed, LONG_SHOT ", winLimit: 1}");
    give(bed, 4);
    for (int i = 0; i < 5; i++) {
        reserve(bed, 4);
        quit(bed);
    }
    assert_int_equal(stats(bed)->pity_misses, 0);
    assert_true(odds(bed)->rewards[1]->chance > 0);
    assert_string_equal(won(bed, 4), "dirt dirt dirt gem!");
}

TEST(a_reward_at_its_win_limit_leaves_that_players_draws)
{
    struct testbed *bed = *state;
    load_vote(bed, SLOTS "rewards: [{id: a, weight: 1000000000, winLimit: 2}, {id: b}]");
    give(bed, 5);
    assert_string_equal(won(bed, 1), "a");
    assert_string_equal(won(bed, 4), "a b b b");
    assert_true(odds(bed)->rewards[0]->chance == 0 && odds(bed)->rewards[1]->chance == 1);
    assert_applied(ASK(bed, giving(bed, "vote", 1), .subject = OTHER_PLAYER));
    struct answer other = ASK(bed, reserving(bed, "vote", 1), .subject = OTHER_PLAYER);
    assert_string_equal(REPLY(other, OpeningReserved)->prizes[0]->id, "a");
}

TEST(pity_lapses_once_its_rewards_are_at_their_limits)
{
    struct testbed *bed = *state;
    load_vote(bed, LONG_SHOT ", winLimit: 1}");
    give(bed, 9);
    assert_string_equal(won(bed, 9), "dirt dirt dirt gem! dirt dirt dirt dirt dirt");
    assert_false(odds(bed)->guaranteed);
    assert_near(odds(bed)->rewards[0]->long_run_chance, 1);
}

TEST(a_player_who_has_won_everything_keeps_the_key)
{
    struct testbed *bed = *state;
    load_vote(bed, SLOTS "rewards: [{id: a, winLimit: 2}, {id: b, winLimit: 1}]");
    give(bed, 5);
    struct answer too_many = ASK(bed, reserving(bed, "vote", 4));
    assert_refused(too_many, "NOTHING_LEFT");
    assert_contains(too_many.header->refusal->message, "only 3 more");
    reserve(bed, 2);
    quit(bed);
    assert_refused(ASK(bed, reserving(bed, "vote", 4)), "NOTHING_LEFT");
    open_now(bed, 3);
    assert_refused(ASK(bed, reserving(bed, "vote", 1)), "NOTHING_LEFT");
    assert_int_equal(stats(bed)->keys, 2);
}

TEST(the_odds_shown_are_the_odds_drawn_under_pity_and_limits)
{
    struct testbed *bed = *state;
    load_vote(bed, SLOTS "pity: {after: 4, rarities: [Rare, Epic]}\n"
                         "rewards: [{id: a, weight: 50}, {id: b, weight: 20, winLimit: 5}, "
                         "{id: c, rarity: Rare, weight: 4}, "
                         "{id: d, rarity: Epic, weight: 2, winLimit: 2}]");
    give(bed, 200);
    int guaranteed = 0;
    for (int i = 0; i < 200; i++) {
        const CrateOdds *shown = odds(bed);
        assert_int_equal(open_now(bed, 1)->prizes[0]->guaranteed, shown->guaranteed);
        const Roll *roll = bed->last.events[0]->rolls[0];
        for (size_t j = 0; j < shown->n_rewards; j++)
            assert_true(roll->chances[j] == shown->rewards[j]->chance);
        guaranteed += shown->guaranteed;
    }
    assert_true(guaranteed > 0);
    assert_true(odds(bed)->rewards[1]->chance == 0 && odds(bed)->rewards[3]->chance == 0);
}

TEST(a_player_who_quits_on_a_poor_prize_gets_the_key_back_and_the_same_prize)
{
    struct testbed *bed = *state;
    load_vote(bed, many_rewards(bed, ""));
    give(bed, 1);
    const char *first = listed(bed, reserve(bed, 1)->prizes, 1);
    quit(bed);
    assert_string_equal(listed(bed, reserve(bed, 1)->prizes, 1), first);
    assert_int_equal(bed->last.events[0]->n_rolls, 0);
    testbed_advance(bed, 3600 * 1000);
    assert_near(odds(bed)->rewards[0]->chance, 1.0 / 30);
    assert_string_equal(won(bed, 1), first);
}

TEST(the_kept_draws_of_a_mass_opening_come_back_in_order_at_any_pace)
{
    struct testbed *bed = *state;
    load_vote(bed, many_rewards(bed, ""));
    give(bed, 8);
    const OpeningReserved *seen = reserve(bed, 6);
    quit(bed);
    assert_string_equal(won(bed, 1), listed(bed, seen->prizes, 1));
    reserve(bed, 2);
    quit(bed);
    assert_string_equal(won(bed, 3), listed(bed, seen->prizes + 1, 3));
    assert_string_equal(listed(bed, open_now(bed, 4)->prizes, 2), listed(bed, seen->prizes + 4, 2));
    assert_int_equal(bed->last.events[0]->rolls[0]->n_picks, 2);
}

TEST(a_kept_draw_is_drawn_again_and_audited_only_if_its_reward_is_gone)
{
    struct testbed *bed = *state;
    load_vote(bed, many_rewards(bed, ""));
    give(bed, 1);
    const char *first = reserve(bed, 1)->prizes[0]->id;
    quit(bed);
    load_vote(bed, many_rewards(bed, lw_text_equal(first, "r0") ? "r1" : "r0"));
    assert_string_equal(reserve(bed, 1)->prizes[0]->id, first);
    assert_string_equal(facts(bed, "redrawn"), "");
    quit(bed);
    load_vote(bed, many_rewards(bed, first));
    assert_string_not_equal(won(bed, 1), first);
    assert_string_equal(facts(bed, "redrawn"), first);
}

TEST(a_season_that_resets_openings_starts_pity_limits_and_keys_used_again)
{
    struct testbed *bed = *state;
    load_vote(bed, LONG_SHOT ", winLimit: 1}");
    give(bed, 7);
    assert_string_equal(won(bed, 6), "dirt dirt dirt gem! dirt dirt");
    start_season(bed, "keys", "");
    assert_int_equal(stats(bed)->keys_used, 6);
    assert_int_equal(stats(bed)->pity_misses, 2);
    assert_true(odds(bed)->rewards[1]->chance == 0);

    start_season(bed, "openings", "");
    assert_int_equal(stats(bed)->keys_used, 0);
    assert_int_equal(stats(bed)->pity_misses, 0);
    assert_int_equal(stats(bed)->last_open, bed->now_ms);
    give(bed, 4);
    assert_string_equal(won(bed, 4), "dirt dirt dirt gem!");
}

/* Reserves ten openings, notes their prizes and quits. */
static const char *peek(struct testbed *bed)
{
    give(bed, 10);
    const OpeningReserved *reserved = reserve(bed, 10);
    const char *prizes = "";
    for (size_t i = 0; i < reserved->n_prizes; i++)
        prizes = lw_text_format(&bed->arena, "%s %s", prizes, reserved->prizes[i]->id);
    quit(bed);
    return prizes;
}

TEST(a_season_that_resets_the_crate_draws_afresh_and_quitting_still_does_not)
{
    struct testbed *bed = *state;
    testbed_file(bed, "crates/other.yml", PLAIN_REWARDS);
    load_vote(bed, many_rewards(bed, ""));
    const char *known = peek(bed);
    start_season(bed, "keys", "other");
    assert_string_equal(peek(bed), known);

    /* The player has no openings, so the second of these moves none of their balances. */
    const char *const resets[][2] = {{"keys", ""}, {"openings", ""}, {"keys", "vote"}};
    for (size_t i = 0; i < LW_COUNT(resets); i++) {
        start_season(bed, resets[i][0], resets[i][1]);
        const char *fresh = peek(bed);
        assert_string_not_equal(fresh, known);
        assert_string_equal(peek(bed), fresh);
        known = fresh;
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BED_TEST(a_chance_is_its_raritys_weight_over_the_weight_of_all_rewards),
        BED_TEST(a_reward_whose_rarity_is_not_listed_weighs_1),
        BED_TEST(a_rewards_own_weight_replaces_its_raritys),
        BED_TEST(pity_guarantees_its_rarity_after_that_many_misses_and_starts_again),
        BED_TEST(a_natural_hit_starts_pity_again),
        BED_TEST(the_long_run_chance_counts_pity),
        BED_TEST(pity_and_limits_move_only_at_the_reveal),
        BED_TEST(a_reward_at_its_win_limit_leaves_that_players_draws),
        BED_TEST(pity_lapses_once_its_rewards_are_at_their_limits),
        BED_TEST(a_player_who_has_won_everything_keeps_the_key),
        BED_TEST(the_odds_shown_are_the_odds_drawn_under_pity_and_limits),
        BED_TEST(a_player_who_quits_on_a_poor_prize_gets_the_key_back_and_the_same_prize),
        BED_TEST(the_kept_draws_of_a_mass_opening_come_back_in_order_at_any_pace),
        BED_TEST(a_kept_draw_is_drawn_again_and_audited_only_if_its_reward_is_gone),
        BED_TEST(a_season_that_resets_openings_starts_pity_limits_and_keys_used_again),
        BED_TEST(a_season_that_resets_the_crate_draws_afresh_and_quitting_still_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

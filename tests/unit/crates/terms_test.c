/* What an opening costs and gives, and what limits it. */
#include <stdlib.h>

#include "tests/unit/crates/table.h"

#define BREAD "rewardSlots: 10\nrewards: [{id: bread, item: BREAD}]\n"

TEST(an_opening_costs_its_keys_and_draws_its_rewards)
{
    struct testbed *bed = *state;
    load_vote(bed, BREAD "keysPerOpening: 3\nrewardsPerOpening: 2\n"
                         "milestones: [{openings: 2, action: [{xp: 5}]}]");
    give(bed, 2);
    assert_refused(ASK(bed, reserving(bed, "vote", 1)), "NO_KEY");
    give(bed, 5);
    assert_int_equal(reserve(bed, 2)->n_prizes, 4);
    assert_int_equal(stats(bed)->keys_reserved, 6);
    assert_refused(ASK(bed, removing(bed, "vote", 2)), "NOT_ENOUGH");
    quit(bed);

    const OpeningRevealed *revealed = open_now(bed, 2);
    assert_string_equal(mailed(bed), "1 BREAD; 1 BREAD; 5 xp; 1 BREAD; 1 BREAD");
    assert_int_equal(revealed->stats->keys, 1);
    assert_int_equal(revealed->stats->keys_used, 6);
    assert_int_equal(revealed->stats->openings, 2);
}

TEST(a_reload_does_not_change_the_cost_of_a_reserved_opening)
{
    struct testbed *bed = *state;
    load_vote(bed, BREAD "keysPerOpening: 3");
    give(bed, 10);
    const char *id = reserve(bed, 1)->opening_id;
    load_vote(bed, BREAD "keysPerOpening: 9\nrewardsPerOpening: 5");
    assert_int_equal(REPLY(ASK(bed, revealing(bed, id)), OpeningRevealed)->stats->keys, 7);
}

TEST(an_opening_limit_holds_and_spends_no_key)
{
    struct testbed *bed = *state;
    load_vote(bed, BREAD "openingLimit: 2");
    give(bed, 5);
    assert_refused(ASK(bed, reserving(bed, "vote", 3)), "OPENING_LIMIT");
    open_now(bed, 2);
    assert_refused(ASK(bed, reserving(bed, "vote", 1)), "OPENING_LIMIT");
    assert_int_equal(stats(bed)->keys, 3);
}

TEST(a_reward_in_its_cooldown_is_not_drawn_even_within_one_opening)
{
    struct testbed *bed = *state;
    load_vote(bed, "rewardSlots: 10\nrewards: [{id: cake, weight: 1000000000, cooldownSeconds: 60},"
                   " {id: bread, weight: 0.001}]");
    give(bed, 9);
    const OpeningRevealed *revealed = open_now(bed, 2);
    assert_string_equal(revealed->prizes[0]->id, "cake");
    assert_string_equal(revealed->prizes[1]->id, "bread");
    testbed_advance(bed, 59000);
    assert_near(odds(bed)->rewards[0]->chance, 0);
    testbed_advance(bed, 1000);
    assert_string_equal(open_now(bed, 1)->prizes[0]->id, "cake");
}

TEST(a_spent_rewards_chance_can_stay_within_its_rarity)
{
    struct testbed *bed = *state;
    load_vote(bed, "rewardSlots: 10\nkeepRarityOdds: true\nrewards:\n"
                   "- {id: once, rarity: Common, weight: 999999998, winLimit: 1}\n"
                   "- {id: bread, rarity: common, weight: 1}\n"
                   "- {id: gem, rarity: Rare, weight: 1}\n");
    give(bed, 1);
    assert_string_equal(open_now(bed, 1)->prizes[0]->id, "once");
    assert_near(odds(bed)->rewards[2]->chance, 1e-9);
}

TEST(milestones_can_start_again_after_the_last)
{
    struct testbed *bed = *state;
    load_vote(bed, BREAD "milestonesRepeat: true\nmilestones: [{openings: 1, action: [{xp: 1}]},"
                         " {openings: 3, action: [{xp: 3}]}]");
    give(bed, 9);
    open_now(bed, 2);
    const OpeningRevealed *revealed = open_now(bed, 6);
    const int64_t reached[] = {3, 4, 6, 7};
    assert_int_equal(revealed->n_milestones, LW_COUNT(reached));
    assert_memory_equal(revealed->milestones, reached, sizeof reached);
}

TEST(a_command_can_run_as_the_player_and_roll_a_number)
{
    struct testbed *bed = *state;
    load_vote(
        bed, "rewardSlots: 10\nrewards: [{id: a, action: [{playerCommand: 'pay {random:7-9}!'}]}]");
    give(bed, 60);
    unsigned seen = 0;
    for (int i = 0; i < 60; i++) {
        open_now(bed, 1);
        const char *text = mailed(bed);
        assert_true(lw_text_starts_with(text, "player /pay ") && lw_text_ends_with(text, "!"));
        seen |= 1U << strtol(text + strlen("player /pay "), NULL, 10);
    }
    assert_int_equal(seen, 7U << 7);
    const struct lw_report *report =
        try_vote(bed, "rewardSlots: 10\nrewards: [{id: a, action: [{command: 'a {random:9-7}'}]}]");
    require(report->errors.count == 1);
    assert_contains(report->errors.items[0].message, "the lower end first");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BED_TEST(an_opening_costs_its_keys_and_draws_its_rewards),
        BED_TEST(a_reload_does_not_change_the_cost_of_a_reserved_opening),
        BED_TEST(an_opening_limit_holds_and_spends_no_key),
        BED_TEST(a_reward_in_its_cooldown_is_not_drawn_even_within_one_opening),
        BED_TEST(a_spent_rewards_chance_can_stay_within_its_rarity),
        BED_TEST(milestones_can_start_again_after_the_last),
        BED_TEST(a_command_can_run_as_the_player_and_roll_a_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

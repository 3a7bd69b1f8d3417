/* Every validation of a crate file, with its reason. */
#include "tests/unit/crates/table.h"

#define SLOTS "rewardSlots: 10-12\n"
#define BREAD "rewards: [{id: bread, item: BREAD}]\n"
#define REWARD(fields) SLOTS "rewards: [{id: a, " fields "}]\n"

struct fault {
    const char *text;
    const char *reason;
};

/* Each has just that one error, and refuses to open without costing a key. */
static void assert_broken(struct testbed *bed, const struct fault *faults, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const struct lw_report *report = try_vote(bed, faults[i].text);
        if (report->errors.count != 1)
            fail_msg("%zu errors in:\n%s", report->errors.count, faults[i].text);
        assert_contains(report->errors.items[0].message, faults[i].reason);
        assert_string_equal(report->errors.items[0].place.file, "crates/vote.yml");
        assert_int_equal(lw_report_total(report, "crates"), 0);
        give(bed, 1);
        struct answer answer = ASK(bed, reserving(bed, "vote", 1));
        assert_refused(answer, "CRATE_BROKEN");
        assert_string_equal(answer.header->refusal->message,
                            "This crate is not configured correctly.");
        assert_int_equal(stats(bed)->keys, i + 1);
    }
}

#define BROKEN(bed, ...)                                \
    do {                                                \
        const struct fault faults[] = {__VA_ARGS__};    \
        assert_broken((bed), faults, LW_COUNT(faults)); \
    } while (0)

static void assert_warned(struct testbed *bed, const char *text, const char *reason)
{
    const struct lw_report *report = try_vote(bed, text);
    assert_int_equal(report->errors.count, 0);
    assert_int_equal(report->warnings.count, 1);
    assert_contains(report->warnings.items[0].message, reason);
}

TEST(the_default_crates_load_with_no_finding)
{
    const struct lw_report *report = testbed_start(*state, &crates_worker);
    assert_int_equal(report->errors.count + report->warnings.count, 0);
    assert_int_equal(lw_report_total(report, "crates"), 3);
}

TEST(only_rewards_and_reward_slots_are_required)
{
    const struct lw_report *report = try_vote(*state, "rewardSlots: 10\nrewards: [{item: BREAD}]");
    assert_int_equal(report->errors.count + report->warnings.count, 0);
    assert_int_equal(lw_report_total(report, "crates"), 1);
    give(*state, 1);
    assert_string_equal(open_now(*state, 1)->prizes[0]->id, "bread");
}

TEST(a_crate_needs_a_reward)
{
    BROKEN(*state, {SLOTS, "no rewards"}, {SLOTS "rewards: []", "no rewards"});
}

TEST(a_weight_must_be_greater_than_zero)
{
    BROKEN(*state, {SLOTS BREAD "rarities: {Rare: 0}", "'Rare' must be greater than zero"},
           {SLOTS BREAD "rarities: {Rare: -5}", "'Rare' must be greater than zero"},
           {SLOTS BREAD "rarities: {Rare: }", "'Rare' must be greater than zero"},
           {SLOTS BREAD "rarities: {Rare: .nan}", "Rare"},
           {SLOTS BREAD "rarities: {Rare: .inf}", "Rare"},
           {REWARD("weight: 0"), "'a' must be greater than zero"});
}

TEST(a_crate_with_no_reward_slot_refuses_to_open)
{
    BROKEN(*state, {BREAD, "no rewardSlots"}, {BREAD "rewardSlots: []", "no rewardSlots"},
           {BREAD "rewardSlots: ''", "no rewardSlots"});
}

TEST(reward_slots_are_0_to_53_and_each_is_listed_once)
{
    BROKEN(*state, {BREAD "rewardSlots: 54", "54 is outside 0 to 53"},
           {BREAD "rewardSlots: [-1]", "-1 is outside 0 to 53"},
           {BREAD "rewardSlots: 50-99999999999999999999", "outside 0 to 53"},
           {BREAD "rewardSlots: 10-12, 11", "11 is listed twice"},
           {BREAD "rewardSlots: [3, 3]", "3 is listed twice"},
           {BREAD "rewardSlots: 12-10", "not a slot or a range"},
           {BREAD "rewardSlots: ten", "not a slot or a range"},
           {BREAD "rewardSlots: [1, 30]\nrows: 3", "row 4 of only 3"});
    load_vote(*state, BREAD "rewardSlots: [0, '1 - 3, 5', 53]");
}

TEST(a_button_or_an_icon_must_be_inside_the_9_by_6_grid)
{
    BROKEN(*state, {SLOTS BREAD "icon: {x: 9, y: 0}", "icon is outside the 9 by 6 grid"},
           {SLOTS BREAD "icon: {x: 0, y: 6}", "icon is outside the 9 by 6 grid"},
           {SLOTS BREAD "icon: {x: 1}", "'y'"},
           {SLOTS BREAD "buttons: [{x: -1, y: 0}]", "button is outside the 9 by 6 grid"},
           {SLOTS BREAD "buttons: [{type: NEXT, x: 8, y: 6}]", "button is outside the 9 by 6 grid"},
           {SLOTS BREAD "buttons: [{type: NEXT}]", "needs an 'x' and a 'y'"});
    load_vote(*state, SLOTS BREAD "icon: {x: 8, y: 5}\nbuttons: [{x: 8, y: 5}]");
}

TEST(a_milestone_is_not_at_zero_and_not_listed_twice)
{
    BROKEN(*state, {SLOTS BREAD "milestones: [{openings: 0}]", "at 1 opening or more"},
           {SLOTS BREAD "milestones: [{openings: 5}, {openings: 5}]", "Two milestones are at 5"},
           {SLOTS BREAD "milestones: [{action: []}]", "openings"});
}

TEST(a_reward_has_an_id_of_its_own_and_a_real_item)
{
    BROKEN(*state, {SLOTS "rewards: [{item: BREAD}, {item: BREAD}]", "Two rewards have the id"},
           {SLOTS "rewards: [{rarity: Rare}]", "needs an 'id'"},
           {REWARD("item: DIAMOND_SWROD"), "did you mean 'DIAMOND_SWORD'?"},
           {REWARD("item: 'minecraft:bred'"), "did you mean 'BREAD'?"},
           {REWARD("item: {material: BOW, enchantments: {powr: 5}}"), "did you mean 'power'?"},
           {REWARD("item: BREAD, ammount: 5"), "did you mean 'amount'?"},
           {SLOTS BREAD "cooldownSecond: 5", "did you mean 'cooldownSeconds'?"},
           {REWARD("item: {name: Sword}"), "material"},
           {REWARD("item: BREAD, amount: 0"), "amount"},
           {REWARD("item: {material: BREAD, components: unbreakable}"), "SNBT"});
}

TEST(an_action_is_one_thing_that_can_be_paid)
{
    BROKEN(*state, {REWARD("action: [{coins: 1, xp: 2}]"), "exactly one of"},
           {REWARD("action: [{coin: 1}]"), "did you mean 'coins'?"},
           {REWARD("action: [{coins: -1}]"), "coins"},
           {REWARD("action: [{command: \"say a\\nop b\"}]"), "one line"},
           {REWARD("action: [{command: /}]"), "not empty"},
           {REWARD("action: [{keys: voet}]"), "did you mean 'vote'?"});
}

TEST(a_button_may_not_pay)
{
    BROKEN(*state, {SLOTS BREAD "buttons: [{x: 0, y: 0, action: [{coins: 5}]}]", "free to press"},
           {SLOTS BREAD "buttons: [{x: 0, y: 0, action: [{item: DIAMOND}]}]", "free to press"});
}

TEST(pity_names_a_rarity_that_some_reward_has)
{
    BROKEN(*state,
           {REWARD("rarity: Rare") "pity: {after: 5, rarities: Rare_}", "did you mean 'rare'?"},
           {REWARD("rarity: Rare") "pity: {after: 5}", "needs 'rarities'"},
           {REWARD("rarity: Rare") "pity: {after: 0, rarities: Rare}", "after"});
}

TEST(an_item_given_by_grant_item_and_by_the_action_is_a_warning)
{
    assert_warned(*state, REWARD("item: BREAD, action: [{item: BREAD}]"), "gives its item twice");
}

TEST(likely_mistakes_are_warnings)
{
    assert_warned(*state, REWARD("rarity: Comon") "rarities: {Common: 5}",
                  "did you mean 'common'?");
    assert_warned(*state, REWARD("action: [{command: 'say %player%'}]"), "{player}");
}

TEST(an_old_name_is_paid_as_todays_and_a_foreign_one_as_written)
{
    const struct lw_report *report =
        try_vote(*state, SLOTS "rewards: [{item: {material: GOLD_SWORD, enchantments: "
                               "{DAMAGE_ALL: 2, 'my:leech': 1, 'unchecked:newer': 1}}}]");
    assert_int_equal(report->errors.count + report->warnings.count, 0);
    give(*state, 1);
    const CratePrize *prize = open_now(*state, 1)->prizes[0];
    assert_string_equal(prize->id, "gold_sword");
    assert_string_equal(prize->item->material, "GOLDEN_SWORD");
    assert_string_equal(prize->item->enchantments[0]->name, "sharpness");
    assert_string_equal(prize->item->enchantments[1]->name, "my:leech");
    assert_string_equal(prize->item->enchantments[2]->name, "newer");
}

TEST(a_broken_file_breaks_only_its_own_crate)
{
    struct testbed *bed = *state;
    testbed_file(bed, "crates/daily.yml", "rewards: [");
    testbed_file(bed, "crates/old/Vote.yml", PLAIN_REWARDS);
    testbed_file(bed, "crates/my crate.yml", PLAIN_REWARDS);
    const struct lw_report *report = try_vote(bed, PLAIN_REWARDS);
    assert_int_equal(report->errors.count, 3);
    assert_int_equal(lw_report_total(report, "crates"), 1);
    give(bed, 1);
    assert_int_equal(open_now(bed, 1)->n_prizes, 1);
}

TEST(an_opening_is_never_too_large_to_pay)
{
    struct testbed *bed = *state;
    char *tokens = LW_BORROW("");
    for (int i = 0; i < 300; i++)
        tokens = lw_text_format(&bed->arena, "%s{uuid}", tokens);
    const char *text = lw_text_format(
        &bed->arena, "maxOpenAtOnce: 100\n" REWARD("action: [{command: '%s'}]"), tokens);
    assert_warned(bed, text, "the crate opens at most");
    give(bed, 100);
    uint32_t most = stats(bed)->max_open_at_once;
    assert_in_range(most, 2, 99);
    assert_applied(ASK(bed, revealing(bed, reserve(bed, most)->opening_id)));
}

TEST(a_crate_and_its_rarities_may_be_named_in_any_script)
{
    struct testbed *bed = *state;
    testbed_file(bed, "crates/Сундук.yml",
                 SLOTS "rarities: {Comum: 75, Épico: 25}\n"
                       "rewards: [{id: a, rarity: comum}, {id: b, rarity: éPICO}]\n");
    load_vote(bed, REWARD("action: [{keys: СУНДУК}]"));
    give(bed, 1);
    open_now(bed, 1);
    GetCrateOdds *ask = LW_NEW(&bed->arena, GetCrateOdds);
    ask->crate = LW_BORROW("сУндук");
    const CrateOdds *chances = REPLY(ASK(bed, ask), CrateOdds);
    assert_string_equal(chances->crate, "сундук");
    assert_near(chances->rewards[1]->chance, 0.25);
    assert_null(ASK(bed, reserving(bed, "Сундук", 1)).header->refusal);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BED_TEST(the_default_crates_load_with_no_finding),
        BED_TEST(only_rewards_and_reward_slots_are_required),
        BED_TEST(a_crate_needs_a_reward),
        BED_TEST(a_weight_must_be_greater_than_zero),
        BED_TEST(a_crate_with_no_reward_slot_refuses_to_open),
        BED_TEST(reward_slots_are_0_to_53_and_each_is_listed_once),
        BED_TEST(a_button_or_an_icon_must_be_inside_the_9_by_6_grid),
        BED_TEST(a_milestone_is_not_at_zero_and_not_listed_twice),
        BED_TEST(a_reward_has_an_id_of_its_own_and_a_real_item),
        BED_TEST(an_action_is_one_thing_that_can_be_paid),
        BED_TEST(a_button_may_not_pay),
        BED_TEST(pity_names_a_rarity_that_some_reward_has),
        BED_TEST(an_item_given_by_grant_item_and_by_the_action_is_a_warning),
        BED_TEST(likely_mistakes_are_warnings),
        BED_TEST(an_old_name_is_paid_as_todays_and_a_foreign_one_as_written),
        BED_TEST(a_broken_file_breaks_only_its_own_crate),
        BED_TEST(an_opening_is_never_too_large_to_pay),
        BED_TEST(a_crate_and_its_rarities_may_be_named_in_any_script),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

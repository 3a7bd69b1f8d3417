/* Scrapping. */
#include "tests/support/findings.h"
#include "tests/unit/workshop/bench.h"

#define SCRAP_OF_TIER(tier) "{material: FLINT, consumable: {type: repair_scrap, tier: " #tier "}}"

static struct answer scrap_with(const char *node, const Stake *stake)
{
    ScrapItems *body = LW_NEW(&bed->arena, ScrapItems);
    body->permissions = permission(node);
    body->n_permissions = 1;
    return ASK(bed, body, .stake = stake);
}

#define SCRAP(...) scrap_with("chat.use", STAKE(__VA_ARGS__))

/* Only the two smallest sizes exist, and every roll has that chance. */
static void configure_chance(const char *chance)
{
    configure(ITEMS "elite_scrap_tiny.yml", SCRAP_OF_TIER(1));
    configure(ITEMS "elite_scrap_small.yml", SCRAP_OF_TIER(2));
    configure(SCRAPPER, lw_text_format(&bed->arena, "scrapChance: %s", chance));
}

TEST(the_size_of_scrap_follows_the_level_rounded_half_up)
{
    static const struct {
        double level;
        const char *size;
    } rows[] = {
        {-1e300, "tiny"}, {0, "tiny"},    {49, "tiny"},     {49.49, "tiny"}, {49.5, "small"},
        {50, "small"},    {99, "small"},  {99.5, "medium"}, {100, "medium"}, {149, "medium"},
        {150, "large"},   {199, "large"}, {199.5, "huge"},  {200, "huge"},   {1e300, "huge"},
    };
    for (size_t i = 0; i < LW_COUNT(rows); i++) {
        assert_applied(SCRAP(stack_of(64, sword(rows[i].level))));
        assert_string_equal(armoury_delivered_item(bed, 0)->custom_item_id,
                            lw_text_format(&bed->arena, "elite_scrap_%s.yml", rows[i].size));
    }
}

TEST(each_unit_rolls_at_75_percent_and_successes_and_failures_are_counted)
{
    const ScrapReport *report = REPLY(SCRAP(stack_of(10000, sword(1))), ScrapReport);
    assert_in_range(report->successes, 7500 - 173, 7500 + 173); /* Four standard deviations. */
    assert_int_equal(report->successes + report->failures, 10000);
    assert_int_equal(bed->last.events[0]->rolls[0]->n_values, 10000);
    assert_delivered(lw_text_format(&bed->arena, "%u elite_scrap_tiny.yml", report->successes));
}

TEST(items_are_consumed_even_when_their_roll_fails)
{
    configure_chance("0");
    assert_int_equal(REPLY(SCRAP(stack_of(3, sword(1))), ScrapReport)->failures, 3);
    assert_delivered("");
}

TEST(scrap_of_one_size_arrives_as_one_stack_bound_as_its_file_says)
{
    configure_chance("1");
    assert_applied(SCRAP(sword(1), sword(60), stack_of(2, sword(2))));
    assert_delivered("3 elite_scrap_tiny.yml; elite_scrap_small.yml");
    assert_string_equal(armoury_delivered_item(bed, 0)->owner, PLAYER);
}

TEST(an_item_whose_scrap_is_disabled_invalid_or_of_another_tier_comes_back_with_the_reason)
{
    static const char *const files[] = {"isEnabled: false", SCRAP_OF_TIER(9), SCRAP_OF_TIER(1),
                                        "material: FLINT"};
    for (size_t i = 0; i < LW_COUNT(files); i++) {
        const struct lw_report *report = configure(ITEMS "elite_scrap_small.yml", files[i]);
        assert_contains(findings_text(&bed->arena, report->warnings),
                        "level 50 to 99 cannot be scrapped");
        struct answer answer = SCRAP(sword(50));
        assert_refused(answer, "SCRAP_UNAVAILABLE");
        assert_contains(answer.header->refusal->message, "elite_scrap_small.yml");
        assert_delivered("IRON_SWORD");
    }
}

TEST(a_stack_that_cannot_be_scrapped_comes_back_and_the_others_go_on)
{
    configure_chance("1");
    Item *plain = sword(1);
    plain->elite = false;
    struct answer answer =
        SCRAP(stack_of(2, sword(100)), sword(1), plain, owned_by(OTHER_PLAYER, sword(1)));
    assert_applied(answer);
    assert_delivered("elite_scrap_tiny.yml; 2 IRON_SWORD; IRON_SWORD; IRON_SWORD");
    ScrappedStack *const *stacks = REPLY(answer, ScrapReport)->stacks;
    assert_string_equal(stacks[0]->refusal->code, "SCRAP_UNAVAILABLE");
    assert_null(stacks[1]->refusal);
    assert_string_equal(stacks[2]->refusal->code, "NOT_ELITE");
    assert_string_equal(stacks[3]->refusal->code, "NOT_OWNER");
}

TEST(the_owner_check_passes_for_an_unbound_item_its_owner_or_the_bypass)
{
    assert_applied(SCRAP(sword(1)));
    assert_applied(SCRAP(owned_by(PLAYER, sword(1))));
    assert_applied(scrap_with(BYPASS, STAKE(owned_by(OTHER_PLAYER, sword(1)))));
    assert_refused(SCRAP(owned_by(OTHER_PLAYER, sword(1))), "NOT_OWNER");
    assert_delivered("IRON_SWORD");
}

TEST(there_is_no_owner_check_where_soulbind_is_disabled)
{
    configure_chance("1");
    configure("EliteMobs/enchantments/soulbind.yml", "isEnabled: false");
    assert_applied(SCRAP(owned_by(OTHER_PLAYER, sword(1))));
    assert_string_equal(armoury_delivered_item(bed, 0)->owner, "");
}

TEST(scrapping_costs_no_money)
{
    configure_chance("0");
    Stake *stake = STAKE(sword(1));
    stake->money = 5;
    assert_applied(scrap_with("", stake));
    assert_delivered("5 money");
}

TEST(an_invalid_chance_scraps_nothing)
{
    static const char *const chances[] = {"75", "75%", "'0,75'", "["};
    for (size_t i = 0; i < LW_COUNT(chances); i++) {
        configure_chance(chances[i]);
        assert_refused(SCRAP(sword(1)), "BAD_CONFIG");
        assert_delivered("IRON_SWORD");
    }
}

TEST(an_empty_stake_and_one_past_10000_units_are_refused)
{
    assert_refused(scrap_with("", NULL), "BAD_STAKE");
    assert_refused(SCRAP(stack_of(10000, sword(1)), sword(1)), "BAD_AMOUNT");
    assert_delivered("10000 IRON_SWORD; IRON_SWORD");
}

TEST(the_menu_is_told_the_chance_and_which_sizes_are_available)
{
    configure_chance("0.4");
    DescribeWorkshop *describe = LW_NEW(&bed->arena, DescribeWorkshop);
    const WorkshopTerms *terms = REPLY(ASK(bed, describe, .subject = "menu"), WorkshopTerms);
    assert_true(terms->scrap_chance == 0.4);
    assert_int_equal(terms->n_tiers, 5);
    for (size_t i = 0; i < terms->n_tiers; i++) {
        assert_int_equal(terms->tiers[i]->min_level, 50 * i);
        assert_int_equal(terms->tiers[i]->repairs, 100 * (i + 1));
        assert_int_equal(terms->tiers[i]->available, i < 2);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BED_TEST(the_size_of_scrap_follows_the_level_rounded_half_up),
        BED_TEST(each_unit_rolls_at_75_percent_and_successes_and_failures_are_counted),
        BED_TEST(items_are_consumed_even_when_their_roll_fails),
        BED_TEST(scrap_of_one_size_arrives_as_one_stack_bound_as_its_file_says),
        BED_TEST(
            an_item_whose_scrap_is_disabled_invalid_or_of_another_tier_comes_back_with_the_reason),
        BED_TEST(a_stack_that_cannot_be_scrapped_comes_back_and_the_others_go_on),
        BED_TEST(the_owner_check_passes_for_an_unbound_item_its_owner_or_the_bypass),
        BED_TEST(there_is_no_owner_check_where_soulbind_is_disabled),
        BED_TEST(scrapping_costs_no_money),
        BED_TEST(an_invalid_chance_scraps_nothing),
        BED_TEST(an_empty_stake_and_one_past_10000_units_are_refused),
        BED_TEST(the_menu_is_told_the_chance_and_which_sizes_are_available),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

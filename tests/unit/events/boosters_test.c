/* Boosters: what they multiply, for whom and when, and how several of them stack. */
#include <math.h>

#include "base/duration.h"
#include "base/json.h"
#include "tests/support/armoury.h"
#include "tests/unit/events/party.h"

#define NETWORK LW_BOOSTERS_SUBJECT
#define HOUR LW_HOUR_MS

static StartBooster *fragments_times(double multiplier, int64_t duration_ms)
{
    return booster(BOOST_TARGET_FRAGMENTS, multiplier, duration_ms);
}

static const Booster *end_booster(const char *subject, const Booster *running)
{
    EndBooster *end = NEW(EndBooster);
    end->booster_id = running->id;
    end->reason = "test";
    return REPLY(SAY(end, .subject = subject, .worker = lw_worker_named("fragments")), BoosterList)
        ->changed;
}

static const BoosterList *listed(const char *subject)
{
    return REPLY(SAY(NEW(ListBoosters), .subject = subject, .worker = lw_worker_named("fragments")),
                 BoosterList);
}

TEST(twenty_doubled_with_a_tenth_more_is_44_until_the_booster_ends_by_itself)
{
    const Booster *running = run_booster(NETWORK, fragments_times(2, HOUR));
    assert_int_equal(NOTICE(bed, LW_ALL_SERVERS, BoosterList)->n_boosters, 1);
    assert_int_equal(mine(PLAYER, NULL, "yrankup.vip"), 44000);
    const Boost *boost = party_event("block_broken")->boost;
    assert_true(boost->multiplier == 2 && boost->unboosted == 22000 && boost->paid == 44000);
    assert_string_equal(boost->booster_ids[0], running->id);

    party_wait(HOUR - 1);
    assert_int_equal(mine(OTHER_PLAYER, NULL, NULL), 40000);
    party_wait(1);
    assert_int_equal(mine(PLAYER, NULL, "yrankup.vip"), 22000);
    assert_null(party_event("block_broken")->boost);
    assert_int_equal(listed(PLAYER)->n_boosters, 0);
}

TEST(a_booster_has_its_time_left_once_clocks_that_were_all_ahead_are_put_right)
{
    const Booster *running = run_booster(PLAYER, fragments_times(2, HOUR));
    party_wait(2 * HOUR);
    assert_int_equal(mine(PLAYER, NULL, NULL), 20000);
    assert_null(end_booster(PLAYER, running));
    bed->now_ms -= 2 * HOUR;
    assert_int_equal(mine(PLAYER, NULL, NULL), 40000);
}

static int64_t told_change_ms(void)
{
    BlockBroken *broken = NEW(BlockBroken);
    broken->material = "DIRT";
    return REPLY(SAY(broken), FragmentsEarned)->boost_changes_in_ms;
}

TEST(a_miners_server_is_told_when_the_next_booster_starts_or_ends)
{
    assert_int_equal(told_change_ms(), 0);
    run_booster(PLAYER, fragments_times(2, HOUR));
    StartBooster *planned = fragments_times(3, HOUR);
    planned->starts_at_ms = bed->now_ms + 3 * HOUR;
    run_booster(NETWORK, planned);
    assert_int_equal(told_change_ms(), HOUR);
    party_wait(HOUR);
    assert_int_equal(told_change_ms(), 2 * HOUR);
    party_wait(3 * HOUR);
    assert_int_equal(told_change_ms(), 0);
}

TEST(an_earning_is_rounded_once_after_the_booster)
{
    run_booster(PLAYER, fragments_times(4, HOUR));
    BlockBroken *broken = NEW(BlockBroken);
    broken->material = "DIRT";
    assert_int_equal(REPLY(SAY(broken), FragmentsEarned)->thousandths, 2);
}

TEST(boosters_of_the_network_a_realm_and_a_player_multiply_up_to_a_hundred)
{
    StartBooster *in_skyblock = fragments_times(1.5, HOUR);
    in_skyblock->realm = "SkyBlock";
    run_booster(NETWORK, fragments_times(2, HOUR));
    run_booster(NETWORK, in_skyblock);
    run_booster(PLAYER, fragments_times(2, HOUR));
    assert_int_equal(mine(OTHER_PLAYER, "survival", NULL), 40000);
    assert_int_equal(mine(OTHER_PLAYER, "skyblock", NULL), 60000);
    assert_int_equal(mine(PLAYER, "SKYBLOCK", NULL), 120000);
    assert_int_equal(listed(PLAYER)->n_boosters, 3);
    assert_int_equal(listed(OTHER_PLAYER)->n_boosters, 2);
    run_booster(PLAYER, fragments_times(50, HOUR));
    assert_int_equal(mine(PLAYER, NULL, NULL), 100 * 20000);
}

TEST(an_equal_booster_waits_its_turn_and_moves_up_when_the_first_is_ended)
{
    int64_t began_ms = bed->now_ms;
    const Booster *first = run_booster(NETWORK, fragments_times(2, HOUR));
    const Booster *second = run_booster(NETWORK, fragments_times(2, 2 * HOUR));
    assert_true(second->queued);
    assert_int_equal(second->starts_at_ms, began_ms + HOUR);
    assert_int_equal(run_booster(NETWORK, fragments_times(2, HOUR))->ends_at_ms,
                     began_ms + 4 * HOUR);
    assert_int_equal(mine(PLAYER, NULL, NULL), 40000);

    party_wait(HOUR / 2);
    assert_non_null(end_booster(NETWORK, first));
    assert_null(end_booster(NETWORK, first));
    assert_int_equal(mine(PLAYER, NULL, NULL), 40000);
    party_wait(3 * HOUR - 1);
    assert_int_equal(mine(PLAYER, NULL, NULL), 40000);
    party_wait(1);
    assert_int_equal(mine(PLAYER, NULL, NULL), 20000);
}

TEST(a_bought_booster_runs_before_a_planned_weekend_if_it_fits_and_else_after_it)
{
    StartBooster *weekend = fragments_times(2, 0);
    weekend->starts_at_ms = bed->now_ms + 2 * HOUR;
    weekend->ends_at_ms = bed->now_ms + 50 * HOUR;
    run_booster(NETWORK, weekend);
    run_booster(NETWORK, weekend);
    assert_int_equal(mine(PLAYER, NULL, NULL), 20000);
    assert_int_equal(run_booster(NETWORK, fragments_times(2, HOUR))->starts_at_ms, bed->now_ms);
    assert_int_equal(run_booster(NETWORK, fragments_times(2, 2 * HOUR))->starts_at_ms,
                     weekend->ends_at_ms);
    party_wait(2 * HOUR);
    assert_int_equal(mine(PLAYER, NULL, NULL), 40000);
}

TEST(grants_and_transfers_are_not_multiplied_and_prizes_are)
{
    run_booster(NETWORK, fragments_times(2, HOUR));
    run_booster(NETWORK, booster(BOOST_TARGET_COINS, 1.5, HOUR));
    GiveFragments *fragments = NEW(GiveFragments);
    SendFragments *send = NEW(SendFragments);
    GiveCoins *coins = NEW(GiveCoins);
    fragments->thousandths = send->thousandths = coins->amount = 1000;
    send->to = OTHER_PLAYER;
    assert_applied(SAY(fragments));
    assert_applied(SAY(send));
    assert_applied(SAY(coins));
    assert_int_equal(testbed_balance(bed, OTHER_PLAYER, "fragments", ""), 1000);
    assert_int_equal(testbed_balance(bed, PLAYER, "coins", ""), 1000);

    assert_applied(open_crate("purse", 1, true));
    assert_int_equal(testbed_balance(bed, PLAYER, "fragments", ""), 10000);
    assert_int_equal(testbed_balance(bed, PLAYER, "coins", ""), 1150);

    party_file("crates/slots.yml", "rewardSlots: 10\nopenCost: {coins: 100}\n"
                                   "rewards: [{id: back, action: [{coins: 90}]}]");
    GiveKeys *key = NEW(GiveKeys);
    ReserveOpening *reserve = NEW(ReserveOpening);
    key->crate = reserve->crate = "slots";
    key->amount = 1;
    reserve->reveal_now = true;
    SAY(key);
    assert_applied(SAY(reserve));
    assert_int_equal(testbed_balance(bed, PLAYER, "coins", ""), 1140);
}

static const ScrapReport *scrap(Item *item, uint32_t amount)
{
    item->amount = amount;
    item->elite = true;
    return REPLY(SAY(NEW(ScrapItems), .stake = ARMOURY_STAKE(&bed->arena, item)), ScrapReport);
}

TEST(scrap_is_multiplied_with_its_fractions_rolled_but_scrap_does_not_breed)
{
    run_booster(PLAYER, booster(BOOST_TARGET_SCRAP, 1.5, HOUR));
    uint32_t successes = 0, added = 0;
    for (int i = 0; i < 400; i++) {
        const ScrapReport *report = scrap(armoury_item(&bed->arena, "IRON_SWORD", ""), 1);
        successes += report->successes;
        added += report->booster_scrap;
    }
    assert_true(fabs(added - successes / 2.0) < 4 * sqrt(successes / 4.0));
    assert_int_equal(
        scrap(armoury_custom(&bed->arena, "elite_scrap_tiny.yml", "FLINT"), 100)->booster_scrap, 0);

    run_booster(PLAYER, booster(BOOST_TARGET_SCRAP, 2, HOUR));
    const ScrapReport *report = scrap(armoury_item(&bed->arena, "IRON_SWORD", ""), 10000);
    assert_int_equal(report->booster_scrap, 2 * report->successes);
    assert_int_equal(armoury_delivered_item(bed, 2)->amount, 3 * report->successes - 20000);
}

static const CrateOdds *odds_of(const char *crate)
{
    GetCrateOdds *get = NEW(GetCrateOdds);
    get->crate = LW_BORROW(crate);
    return REPLY(SAY(get), CrateOdds);
}

TEST(the_odds_that_are_shown_and_those_that_are_drawn_follow_a_booster_of_rare_rewards)
{
    StartBooster *start = booster(BOOST_TARGET_RARE, 3, HOUR);
    start->crate = "VOTE";
    run_booster(NETWORK, start);
    assert_true(odds_of("purse")->booster_multiplier == 0);
    assert_true(odds_of("vote")->booster_multiplier == 3);
    assert_true(odds_of("vote")->rewards[1]->chance == 0.25);
    GetCrateMenu *menu = NEW(GetCrateMenu);
    menu->crate = "vote";
    assert_contains(lw_json_format(&bed->arena, REPLY(SAY(menu), CrateMenu), 0), "25%");

    assert_applied(open_crate("vote", 5, true));
    const AuditEvent *event = party_event("reserve_opening");
    assert_true(event->rolls[0]->chances[1] == 0.25 && event->boost->multiplier == 3);
    party_wait(HOUR);
    assert_true(odds_of("vote")->rewards[1]->chance == 0.1);
}

TEST(starting_a_booster_does_not_reroll_a_draw_that_was_refunded)
{
    assert_applied(open_crate("vote", 1, false));
    assert_applied(SAY(NEW(CancelOpening)));
    run_booster(PLAYER, booster(BOOST_TARGET_RARE, 100, HOUR));
    assert_applied(open_crate("vote", 1, true));
    assert_int_equal(party_event("reserve_opening")->n_rolls, 0);
}

TEST(a_reward_is_rare_by_its_own_word_or_else_by_its_rarity_or_its_weight)
{
    static const char *const rows[][2] = {
        {"{rarity: Comum, weight: 50}|{rarity: Raro, weight: 40}|{rarity: Lendario, weight: 10}",
         "011"},
        {"{rarity: Common, weight: 70}|{rarity: Uncommon, weight: 25}|{rarity: Epic}", "001"},
        {"{weight: 75}|{weight: 20}|{weight: 5}", "011"},
        {"{weight: 0.1}|{weight: 0.1}|{weight: 0.1}", "000"},
        {"{weight: 75, rare: true}|{weight: 20, rare: false}|{weight: 5}", "101"},
    };
    for (size_t i = 0; i < LW_COUNT(rows); i++) {
        size_t count;
        char **rewards = lw_text_split(&bed->arena, rows[i][0], '|', &count);
        const char *file = "rewardSlots: 10-12\nrewards:\n";
        for (size_t j = 0; j < count; j++)
            file = lw_text_format(&bed->arena, "%s- {id: r%zu, item: DIRT, %s\n", file, j,
                                  rewards[j] + 1);
        assert_string_equal(party_file("crates/mixed.yml", file), "");
        for (size_t j = 0; j < count; j++)
            assert_int_equal(odds_of("mixed")->rewards[j]->rare, rows[i][1][j] == '1');
    }
}

static const char *prize(const char *settings)
{
    return party_file("crates/rush.yml",
                      lw_text_format(&bed->arena,
                                     "rewardSlots: 10\nmaxOpenAtOnce: 100\n"
                                     "rewards: [{id: rush, action: [{booster: {%s}}]}]",
                                     settings));
}

TEST(prizes_lengthen_one_booster_however_many_are_won)
{
    assert_string_equal(prize("target: Fragments, multiplier: 2x, duration: 30 minutes"), "");
    assert_applied(open_crate("rush", 100, true));
    assert_applied(open_crate("rush", 100, true));
    assert_int_equal(listed(PLAYER)->n_boosters, 1);
    assert_int_equal(listed(PLAYER)->boosters[0]->ends_at_ms, bed->now_ms + 100 * HOUR);
    assert_int_equal(mine(OTHER_PLAYER, NULL, NULL), 20000);

    assert_string_equal(prize("target: fragments, multiplier: '1,5', duration: 1h, for: network"),
                        "");
    assert_applied(open_crate("rush", 1, true));
    assert_int_equal(mine(OTHER_PLAYER, NULL, NULL), 30000);

    assert_contains(prize("target: xp, multiplier: 2, duration: 1h"), "fragments");
    assert_contains(prize("target: coins, multiplier: 50%, duration: 1h"), "from 1.01 to 100");
    assert_contains(prize("target: coins, multiplier: 2, duration: 30"), "30m");
    assert_contains(prize("target: rare, multiplier: 2, duration: 1h, crate: vot"), "vote");
}

TEST(an_order_starts_its_booster_once_by_any_route)
{
    StartBooster *bought = fragments_times(2, HOUR);
    bought->for_everyone = true;
    assert_applied(try_booster(PLAYER, bought, "order-1"));
    assert_true(try_booster(PLAYER, bought, "order-1").header->repeated);
    assert_true(try_booster(NETWORK, fragments_times(2, HOUR), "order-1").header->repeated);
    assert_refused(try_booster(NETWORK, fragments_times(2, 2 * HOUR), "order-1"), "ID_REUSED");
    assert_int_equal(listed(NETWORK)->n_boosters, 1);

    GrantByName *grant = NEW(GrantByName);
    ClaimPlayer *join = NEW(ClaimPlayer);
    lw_message_set_body(grant, fragments_times(3, HOUR));
    assert_applied(SAY(grant, .subject = "name:steve", .request_id = "order-1"));
    party_wait(5 * HOUR);
    join->name = "Steve";
    assert_applied(SAY(join));
    assert_true(try_booster(PLAYER, fragments_times(3, HOUR), "order-1").header->repeated);
    assert_int_equal(mine(PLAYER, NULL, NULL), 60000);
}

TEST(a_booster_that_makes_no_sense_is_refused)
{
    static const double multipliers[] = {0, 1, -2, 1.005, 100.01};
    for (size_t i = 0; i < LW_COUNT(multipliers); i++)
        assert_refused(try_booster(NETWORK, fragments_times(multipliers[i], HOUR), NULL),
                       "BAD_AMOUNT");
    const int64_t now_ms = bed->now_ms;
    const int64_t times[][3] = {
        {0, 0, 0},
        {-1, 0, 0},
        {INT64_MAX, 0, 0},
        {HOUR, 0, now_ms + HOUR},
        {0, 0, now_ms},
        {0, 0, INT64_MAX},
        {HOUR, now_ms - HOUR, 0},
        {HOUR, INT64_MAX, 0},
        {HOUR, INT64_MIN, 0},
        {0, now_ms + 2, now_ms + 1},
    };
    for (size_t i = 0; i < LW_COUNT(times); i++) {
        StartBooster *start = fragments_times(2, times[i][0]);
        start->starts_at_ms = times[i][1];
        start->ends_at_ms = times[i][2];
        assert_refused(try_booster(NETWORK, start, NULL), "BAD_FIELD");
    }
    StartBooster *rare = booster(BOOST_TARGET_RARE, 2, HOUR);
    rare->crate = "none";
    assert_refused(try_booster(NETWORK, rare, NULL), "UNKNOWN_CRATE");
    assert_refused(try_booster("everyone", fragments_times(2, HOUR), NULL), "BAD_SUBJECT");
    assert_refused(SAY(fragments_times(2, HOUR), .worker = lw_worker_named("skills")), "BAD_FIELD");
    assert_refused(SAY(NEW(SetBoosters), .subject = "$p0", .worker = lw_worker_named("fragments")),
                   "BAD_HEADER");
    party_file("realms.yml", "realms: [survival, skyblock]");
    StartBooster *misspelt = fragments_times(2, HOUR);
    misspelt->realm = "skyblok";
    assert_refused(try_booster(NETWORK, misspelt, NULL), "UNKNOWN_REALM");
    for (int i = 0; i < LW_BOOSTERS_MAX; i++)
        run_booster(PLAYER, fragments_times(2, HOUR));
    assert_refused(try_booster(PLAYER, fragments_times(2, HOUR), NULL), "OVERFLOW");
}

TEST(durations_are_read_as_people_type_them)
{
    static const struct {
        const char *text;
        int64_t seconds; /* -1 if it is refused. */
    } rows[] = {{"90s", 90},    {"1h30m", 5400}, {" 2 Days", 172800}, {"1 hour, 5 mins", 3900},
                {"1w", 604800}, {"", -1},        {"30", -1},          {"1.5h", -1},
                {"5ms", -1},    {"1 month", -1}, {"-1h", -1},         {"999999999999d", -1}};
    for (size_t i = 0; i < LW_COUNT(rows); i++) {
        int64_t ms;
        assert_int_equal(lw_duration_parse(rows[i].text, &ms) ? ms / 1000 : -1, rows[i].seconds);
    }
}

TEST(verify_notices_an_earning_that_missed_its_booster)
{
    mine(PLAYER, NULL, NULL);
    party_wait(1000);
    run_booster(NETWORK, fragments_times(2, HOUR));
    party_event("block_broken")->decided_at_ms += 2000;
    party_expect_violation("multiplied by 1, but the boosters in force give 2");
}

TEST(verify_notices_a_booster_that_was_used_after_it_was_ended)
{
    const Booster *running = run_booster(NETWORK, fragments_times(2, HOUR));
    mine(PLAYER, NULL, NULL);
    end_booster(NETWORK, running);
    party_event("block_broken")->decided_at_ms += 1;
    party_expect_violation("multiplied by 2, but the boosters in force give 1");
}

TEST(verify_notices_a_wrong_product_and_a_boosted_grant)
{
    run_booster(PLAYER, fragments_times(2, HOUR));
    mine(PLAYER, NULL, NULL);
    Boost *boost = party_event("block_broken")->boost;
    boost->unboosted = 15000;
    assert_contains(party_violations((struct lw_verify_options){0}), "15000 multiplied by 2");
    GiveFragments *give = NEW(GiveFragments);
    give->thousandths = 1;
    SAY(give);
    party_event("give_fragments")->boost = boost;
    party_expect_violation("'give_fragments', which boosters do not apply to");
}

TEST(a_realms_booster_that_is_won_with_no_realm_boosts_no_realm)
{
    assert_string_equal(
        party_file("crates/lobby.yml",
                   "rewardSlots: 10\nrewards:\n  - {id: a, item: BREAD, action: [booster: {target: "
                   "fragments, multiplier: 2, duration: 1h, for: realm}]}\n"),
        "");
    party_file("realms.yml", "realms: [survival]");
    assert_applied(open_crate("lobby", 1, true));
    assert_int_equal(mine(OTHER_PLAYER, NULL, NULL), 40000);
    assert_int_equal(mine(OTHER_PLAYER, "survival", NULL), 20000);
}

TEST(a_booster_that_moves_to_a_realm_with_its_equal_loses_no_time)
{
    StartBooster *start = fragments_times(2, HOUR);
    start->realm = "old";
    run_booster(NETWORK, start);
    start->realm = "new";
    run_booster(NETWORK, start);
    MoveBoosters *move = NEW(MoveBoosters);
    move->from_realm = "Old";
    move->to_realm = move->reason = "new";
    assert_applied(SAY(move, .subject = NETWORK, .worker = lw_worker_named("fragments")));
    party_wait(2 * HOUR - 1);
    assert_int_equal(mine(PLAYER, "new", NULL), 40000);
    party_wait(1);
    assert_int_equal(mine(PLAYER, "new", NULL), 20000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PARTY_TEST(twenty_doubled_with_a_tenth_more_is_44_until_the_booster_ends_by_itself),
        PARTY_TEST(a_booster_has_its_time_left_once_clocks_that_were_all_ahead_are_put_right),
        PARTY_TEST(a_miners_server_is_told_when_the_next_booster_starts_or_ends),
        PARTY_TEST(an_earning_is_rounded_once_after_the_booster),
        PARTY_TEST(boosters_of_the_network_a_realm_and_a_player_multiply_up_to_a_hundred),
        PARTY_TEST(an_equal_booster_waits_its_turn_and_moves_up_when_the_first_is_ended),
        PARTY_TEST(a_bought_booster_runs_before_a_planned_weekend_if_it_fits_and_else_after_it),
        PARTY_TEST(grants_and_transfers_are_not_multiplied_and_prizes_are),
        PARTY_TEST(scrap_is_multiplied_with_its_fractions_rolled_but_scrap_does_not_breed),
        PARTY_TEST(
            the_odds_that_are_shown_and_those_that_are_drawn_follow_a_booster_of_rare_rewards),
        PARTY_TEST(starting_a_booster_does_not_reroll_a_draw_that_was_refunded),
        PARTY_TEST(a_reward_is_rare_by_its_own_word_or_else_by_its_rarity_or_its_weight),
        PARTY_TEST(prizes_lengthen_one_booster_however_many_are_won),
        PARTY_TEST(an_order_starts_its_booster_once_by_any_route),
        PARTY_TEST(a_booster_that_makes_no_sense_is_refused),
        PARTY_TEST(durations_are_read_as_people_type_them),
        PARTY_TEST(verify_notices_an_earning_that_missed_its_booster),
        PARTY_TEST(verify_notices_a_booster_that_was_used_after_it_was_ended),
        PARTY_TEST(verify_notices_a_wrong_product_and_a_boosted_grant),
        PARTY_TEST(a_realms_booster_that_is_won_with_no_realm_boosts_no_realm),
        PARTY_TEST(a_booster_that_moves_to_a_realm_with_its_equal_loses_no_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Daily rewards and streaks. The bed starts on 2026-01-01 at 00:00 UTC. */
#include "tests/unit/events/party.h"

#define DAY LW_DAY_MS
#define HOUR LW_HOUR_MS
#define ONE_KEY "rewards: [{action: [{keys: vote}]}]\n"

static void configure(const char *text)
{
    assert_string_equal(party_file("daily/login.yml", text), "");
}

static struct answer claim_on(const char *server, const char *realm)
{
    return SAY(NEW(ClaimDaily), .server = server, .realm = realm);
}

static const DailyStatus *claim(void)
{
    struct answer answer = claim_on("a", NULL);
    assert_applied(answer);
    return REPLY(answer, DailyStatus);
}

static const DailyStatus *status(void)
{
    const DailyList *list = REPLY(SAY(NEW(ListDailies)), DailyList);
    return list->n_dailies > 0 ? list->dailies[0] : NULL;
}

static int64_t keys(void)
{
    return testbed_balance(bed, PLAYER, "keys", "vote");
}

TEST(a_day_is_claimed_once_on_all_servers_and_ends_at_midnight_in_its_zone)
{
    configure("timeZone: America/Sao_Paulo\n" ONE_KEY);
    assert_true(status()->ready);
    assert_string_equal(claim()->rewards[0], "1 vote key");
    struct answer again = claim_on("b", "skyblock");
    assert_refused(again, "ALREADY_CLAIMED");
    assert_int_equal(REPLY(again, DailyStatus)->next_day_at_ms, bed->now_ms + 3 * HOUR);
    party_wait(3 * HOUR - 1);
    assert_refused(claim_on("a", NULL), "ALREADY_CLAIMED");
    party_wait(1);
    assert_int_equal(claim()->streak, 2);
    assert_int_equal(keys(), 2);
}

TEST(a_year_with_daylight_saving_has_one_claim_for_each_day)
{
    configure("timeZone: Europe/Berlin\ndayStartsAt: '02:30'\n" ONE_KEY);
    size_t odd_days = 0;
    int64_t wait_ms = claim()->next_day_at_ms - bed->now_ms;
    for (uint32_t day = 2; day <= 366; day++) {
        party_wait(wait_ms - 1);
        assert_false(status()->ready);
        party_wait(1);
        const DailyStatus *claimed = claim();
        assert_int_equal(claimed->streak, day);
        wait_ms = claimed->next_day_at_ms - bed->now_ms;
        assert_in_range(wait_ms, 23 * HOUR, 25 * HOUR);
        odd_days += wait_ms != DAY;
    }
    assert_int_equal(odd_days, 3);
}

TEST(a_streak_pays_each_reward_on_its_days_and_starts_again_after_the_last)
{
    configure("repeatAfter: 3\nrewards:\n- {action: [{keys: vote}]}\n"
              "- {fromDay: 2, action: [{coins: 10}]}\n"
              "- {day: 3, name: Jackpot, action: [{keys: vote, amount: 5}]}\n");
    static const int64_t totals[] = {1, 2, 8, 9, 10, 16};
    for (size_t i = 0; i < LW_COUNT(totals); i++) {
        assert_int_equal(status()->n_next_rewards, i % 3 + 1);
        assert_int_equal(claim()->n_rewards, i % 3 + 1);
        assert_int_equal(keys(), totals[i]);
        party_wait(DAY);
    }
    assert_int_equal(testbed_balance(bed, PLAYER, "coins", ""), 40);
}

static void build_streak(uint32_t days)
{
    for (uint32_t i = 0; i < days; i++) {
        party_wait(DAY);
        claim();
    }
}

TEST(a_missed_day_ends_the_streak_unless_the_file_is_kinder)
{
    configure(ONE_KEY);
    build_streak(5);
    assert_int_equal(status()->streak_lasts_until_ms, bed->now_ms + 2 * DAY);
    party_wait(2 * DAY - 1);
    assert_int_equal(status()->streak, 5);
    party_wait(1);
    const DailyStatus *claimed = claim();
    assert_true(claimed->streak == 1 && claimed->best_streak == 5);

    configure("graceDays: 1\nmissedDayCosts: 2\n" ONE_KEY);
    build_streak(5);
    party_wait(2 * DAY);
    assert_int_equal(status()->streak, 6);
    party_wait(2 * DAY);
    assert_int_equal(claim()->streak, 3);
}

TEST(neither_another_zone_nor_a_set_streak_allows_a_second_claim)
{
    configure(ONE_KEY);
    party_wait(13 * HOUR);
    claim();
    configure("timeZone: Pacific/Auckland\n" ONE_KEY);
    assert_refused(claim_on("a", NULL), "ALREADY_CLAIMED");
    SetDailyStreak *set = NEW(SetDailyStreak);
    set->streak = 30;
    assert_refused(SAY(set), "BAD_FIELD");
    set->reason = "outage";
    assert_int_equal(REPLY(SAY(set), DailyStatus)->streak, 30);
    assert_refused(claim_on("a", NULL), "ALREADY_CLAIMED");
    party_wait(DAY);
    assert_int_equal(claim()->streak, 31);
}

TEST(a_claim_that_is_refused_is_not_used_up)
{
    party_file("realms.yml", "realms: [survival, skyblock]\nseparate: [keys]");
    configure("permission: daily.vip\nrealms: [skyblock]\nopensAt: 2026-01-02\n"
              "closesAt: 2026-01-02\n" ONE_KEY);
    ClaimDaily *vip = NEW(ClaimDaily);
    LW_APPEND(&bed->arena, vip->permissions, vip->n_permissions, "daily.vip");
    assert_refused(SAY(vip, .realm = "skyblock"), "DAILY_CLOSED");
    assert_null(status());
    party_wait(DAY);
    assert_refused(claim_on("a", "skyblock"), "NO_PERMISSION");
    assert_refused(SAY(vip, .realm = "survival"), "WRONG_REALM");
    assert_applied(SAY(vip, .realm = "skyblock"));
    assert_int_equal(testbed_balance(bed, PLAYER, "keys@skyblock", "vote"), 1);
    party_wait(DAY);
    assert_refused(SAY(vip, .realm = "skyblock"), "DAILY_CLOSED");
}

TEST(a_claim_with_no_realm_is_refused_if_it_pays_a_separate_currency)
{
    party_file("realms.yml", "realms: [survival, skyblock]\nseparate: [coins, fragments]");
    configure("rewards: [{action: [{fragments: 2}]}]");
    assert_refused(claim_on("a", NULL), "NO_REALM");
    configure("rewards: [{action: [{coins: 10}]}]");
    assert_refused(claim_on("a", NULL), "NO_REALM");
    assert_applied(claim_on("a", "skyblock"));
    assert_int_equal(testbed_balance(bed, PLAYER, "coins@skyblock", ""), 10);
}

TEST(a_daily_reward_is_a_gift_that_no_booster_multiplies)
{
    configure("rewards: [{action: [{coins: 10}]}]");
    run_booster(PLAYER, booster(BOOST_TARGET_COINS, 2, HOUR));
    claim();
    assert_int_equal(testbed_balance(bed, PLAYER, "coins", ""), 10);
}

TEST(a_file_with_an_error_is_named_and_pays_nothing)
{
    static const char *const rows[][2] = {
        {"timeZone: Europe/Berln\n" ONE_KEY, "Europe/Berln"},
        {"graceDay: 1\n" ONE_KEY, "graceDays"},
        {"name: Empty", "needs a list of rewards"},
        {"rewards: [{day: 2}]", "action"},
        {"rewards: [{action: [{keys: vot}]}]", "vote"},
        {"repeatAfter: 7\nrewards: [{day: 8, action: [{coins: 1}]}]", "day 8 never comes"},
        {"rewards: [{fromDay: 3, toDay: 2, action: [{coins: 1}]}]", "never be paid"},
    };
    for (size_t i = 0; i < LW_COUNT(rows); i++) {
        assert_contains(party_file("daily/login.yml", rows[i][0]), rows[i][1]);
        assert_refused(claim_on("a", NULL), "UNKNOWN_DAILY");
    }
}

TEST(verify_notices_a_second_claim_in_a_day)
{
    configure(ONE_KEY);
    build_streak(2);
    party_event("claim_daily")->decided_at_ms -= HOUR;
    party_expect_violation("claimed again on the day");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PARTY_TEST(a_day_is_claimed_once_on_all_servers_and_ends_at_midnight_in_its_zone),
        PARTY_TEST(a_year_with_daylight_saving_has_one_claim_for_each_day),
        PARTY_TEST(a_streak_pays_each_reward_on_its_days_and_starts_again_after_the_last),
        PARTY_TEST(a_missed_day_ends_the_streak_unless_the_file_is_kinder),
        PARTY_TEST(neither_another_zone_nor_a_set_streak_allows_a_second_claim),
        PARTY_TEST(a_claim_that_is_refused_is_not_used_up),
        PARTY_TEST(a_claim_with_no_realm_is_refused_if_it_pays_a_separate_currency),
        PARTY_TEST(a_daily_reward_is_a_gift_that_no_booster_multiplies),
        PARTY_TEST(a_file_with_an_error_is_named_and_pays_nothing),
        PARTY_TEST(verify_notices_a_second_claim_in_a_day),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

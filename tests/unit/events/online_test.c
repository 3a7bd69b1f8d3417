/* Gifts to everyone online. */
#include "game/name.h"
#include "tests/unit/events/party.h"

static const char *player(int number)
{
    return lw_text_format(&bed->arena, "00000000-0000-4000-8000-%012d", number);
}

static void join(int number, const char *server, const char *realm, const char *visit)
{
    ClaimPlayer *claim = NEW(ClaimPlayer);
    claim->visit = NEW(Visit);
    claim->visit->id = lw_text_format(&bed->arena, "%s-%d", visit, number);
    assert_applied(SAY(claim, .subject = player(number), .server = server, .realm = realm));
}

static void quit(int number, const char *server)
{
    assert_applied(SAY(NEW(ReleasePlayer), .subject = player(number), .server = server));
}

static struct answer give(int64_t coins, const char *realm, const char *order)
{
    GiveToOnline *gift = NEW(GiveToOnline);
    GiveCoins *grant = NEW(GiveCoins);
    grant->amount = coins;
    gift->realm = LW_BORROW(realm);
    lw_message_set_body(gift, grant);
    party_wait(1);
    return SAY(gift, .subject = LW_ONLINE_SUBJECT, .request_id = order);
}

static uint32_t players_of(struct answer given)
{
    GetOnlineGift *get = NEW(GetOnlineGift);
    get->gift_id = REPLY(given, OnlineGift)->gift_id;
    const OnlineGift *gift = REPLY(SAY(get, .subject = LW_ONLINE_SUBJECT), OnlineGift);
    assert_int_equal(gift->partitions_left, 0);
    return gift->players;
}

static int64_t coins(int number)
{
    return testbed_balance(bed, player(number), "coins", "");
}

TEST(each_player_who_is_online_is_paid_once_however_often_it_is_repeated)
{
    for (int i = 1; i <= 4; i++)
        join(i, "a", NULL, "run1");
    quit(3, "a");
    join(4, "b", NULL, "run1");
    assert_int_equal(players_of(give(5, "", "party")), 3);

    party_wait(30 * LW_DAY_MS);
    join(5, "a", NULL, "run1");
    struct answer again = give(5, "", "party");
    assert_true(again.header->repeated);
    assert_int_equal(players_of(again), 3);
    assert_refused(give(6, "", "party"), "ID_REUSED");
    static const int64_t paid[] = {5, 5, 0, 5, 0};
    for (int i = 1; i <= 5; i++)
        assert_int_equal(coins(i), paid[i - 1]);
}

TEST(a_player_whom_the_order_has_paid_already_gets_no_more)
{
    join(1, "a", NULL, "run1");
    GiveCoins *grant = NEW(GiveCoins);
    grant->amount = 5;
    assert_applied(SAY(grant, .request_id = "party"));
    give(5, "", "party");
    assert_int_equal(coins(1), 5);
}

TEST(a_gift_can_be_for_one_realm_and_pays_each_player_in_their_own)
{
    party_file("realms.yml", "realms: [survival, skyblock]\nseparate: [coins]");
    join(1, "a", "survival", "run1");
    join(2, "b", "Skyblock", "run1");
    assert_int_equal(players_of(give(5, "skyblock", NULL)), 1);
    assert_int_equal(players_of(give(1, "", NULL)), 2);
    assert_int_equal(testbed_balance(bed, player(1), "coins@survival", ""), 1);
    assert_int_equal(testbed_balance(bed, player(2), "coins@skyblock", ""), 6);
    assert_refused(give(5, "skyblok", NULL), "UNKNOWN_REALM");
    assert_refused(give(0, "", NULL), "BAD_AMOUNT");
}

TEST(a_gift_reads_no_row_of_a_player_who_has_left)
{
    join(1, "a", NULL, "run1");
    give(1, "", NULL);
    size_t rows_read = bed->last.rows_read;
    for (int i = 2; i < 500; i++) {
        join(i, "a", NULL, "run1");
        quit(i, "a");
    }
    give(1, "", NULL);
    assert_int_equal(bed->last.rows_read, rows_read);
}

TEST(a_gift_reaches_more_players_than_one_step_takes)
{
    enum {
        PLAYERS = 1100 * TESTBED_PARTITIONS
    };
    for (int i = 1; i <= PLAYERS; i++)
        join(i, "a", NULL, "run1");
    assert_int_equal(players_of(give(1, "", NULL)), PLAYERS);
    for (int i = 1; i <= PLAYERS; i++)
        assert_int_equal(coins(i), 1);
}

TEST(a_server_that_starts_again_ends_the_claims_of_its_last_run_alone)
{
    join(1, "a", NULL, "run1");
    join(2, "b", NULL, "run1");
    join(3, "a", NULL, "run2");
    ReleaseServer *release = NEW(ReleaseServer);
    release->current_visits = "run2";
    assert_applied(SAY(release, .subject = LW_ONLINE_SUBJECT));
    assert_string_equal(NOTICE(bed, "a", PlayerClaimEnded)->visit_id, "run1-1");
    assert_int_equal(REPLY(SAY(NEW(ListOnline)), OnlinePage)->n_players, 2);
    give(1, "", NULL);
    assert_true(coins(1) == 0 && coins(2) == 1 && coins(3) == 1);
}

TEST(a_sender_cannot_take_the_mailboxs_own_steps)
{
    assert_refused(SAY(NEW(VisitOnline), .subject = "$p0"), "WORKERS_ONLY");
    assert_refused(SAY(NEW(CountOnlineGift), .subject = LW_ONLINE_SUBJECT), "WORKERS_ONLY");
    assert_refused(SAY(NEW(EndServerClaim)), "WORKERS_ONLY");
    assert_refused(SAY(NEW(GiveToOnline)), "BAD_SUBJECT");
}

TEST(verify_notices_who_was_left_out_and_who_was_not_there)
{
    join(1, "a", NULL, "run1");
    give(1, "", NULL);
    party_wait(10);
    join(2, "a", NULL, "run1");
    quit(1, "a");
    party_event("claim_player")->decided_at_ms -= 11;
    party_event("release_player")->decided_at_ms -= 11;
    assert_contains(party_violations((struct lw_verify_options){.settled = true}),
                    "left out " OTHER_PLAYER);
    party_expect_violation("went to " PLAYER ", who was offline");
}

TEST(a_player_between_two_servers_gets_the_gift_once_on_arrival)
{
    for (int i = 1; i <= 4; i++)
        join(i, "a", i == 4 ? "sky" : "land", "run1");
    quit(3, "a");
    party_wait(31000);
    quit(1, "a");
    quit(2, "a");
    quit(4, "a");
    give(5, "", "party");
    give(100, "sky", "sky-party");
    party_wait(2000);
    for (int visit = 0; visit < 2; visit++) {
        join(1, "b", "land", "run1");
        quit(1, "b");
    }
    join(3, "b", "land", "run1");
    join(4, "b", "land", "run1");
    join(5, "b", "land", "run1");
    party_wait(30000);
    join(2, "b", "land", "run1");
    static const int64_t paid[] = {5, 0, 0, 105, 0};
    for (int i = 1; i <= 5; i++)
        assert_int_equal(coins(i), paid[i - 1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PARTY_TEST(each_player_who_is_online_is_paid_once_however_often_it_is_repeated),
        PARTY_TEST(a_player_whom_the_order_has_paid_already_gets_no_more),
        PARTY_TEST(a_gift_can_be_for_one_realm_and_pays_each_player_in_their_own),
        PARTY_TEST(a_gift_reads_no_row_of_a_player_who_has_left),
        PARTY_TEST(a_gift_reaches_more_players_than_one_step_takes),
        PARTY_TEST(a_server_that_starts_again_ends_the_claims_of_its_last_run_alone),
        PARTY_TEST(a_sender_cannot_take_the_mailboxs_own_steps),
        PARTY_TEST(verify_notices_who_was_left_out_and_who_was_not_there),
        PARTY_TEST(a_player_between_two_servers_gets_the_gift_once_on_arrival),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* A challenge, from its start to each of its endings. */
#include "tests/support/season.h"
#include "tests/unit/enchant/enchanter.h"

#define PRICE 160000 /* Of weight 19. */
#define ORIGINAL "IRON_SWORD (sharpness 19)"
#define UPGRADED "IRON_SWORD (sharpness 19, elitemobs:hunter 1)"
#define ALL_INPUTS ORIGINAL "; ENCHANTED_BOOK (elitemobs:hunter 1); elite_lucky_ticket.yml"
#define LOSS_DESTROYS "criticalFailureChanceDuringChallengeChance: "

#define OPEN(...)                                                                         \
    ATTEMPT_UNTIL(CHALLENGE, sword("sharpness 19"), book("elitemobs:hunter 1"), ticket(), \
                  __VA_ARGS__)

static const char *open_one(void)
{
    return OPEN(.money = 0)->challenge_id;
}

static void assert_settled(const EnchantReport *report, EnchantOutcome outcome, const char *goods,
                           int64_t paid)
{
    require(report != NULL);
    assert_int_equal(report->outcome, outcome);
    assert_delivered(goods);
    assert_int_equal(coins(), PURSE - paid);
    assert_int_equal(report->balance->coins, coins());
    assert_int_equal(testbed_row_count(bed, &enchant_worker, PLAYER, "challenge"), 0);
}

#define assert_ends(answer, outcome, goods, paid) \
    assert_settled(REPLY(answer, EnchantReport), ENCHANT_OUTCOME_##outcome, goods, paid)

TEST(a_challenge_holds_the_inputs_and_states_its_terms)
{
    const EnchantReport *report = OPEN(.money = 0);
    assert_delivered("");
    assert_int_equal(coins(), PURSE - PRICE);
    assert_int_equal(report->expires_at_ms, bed->now_ms + 60000);
    assert_int_equal(report->renew_every_ms, 20000);
    assert_true(report->loss_destroys_chance == 0.1);
    assert_int_equal(testbed_row_count(bed, &enchant_worker, PLAYER, "challenge"), 1);
}

TEST(the_rest_of_a_stack_and_the_change_do_not_wait_for_the_fight)
{
    Item *books = book("smite 1");
    books->amount = 16;
    ATTEMPT_UNTIL(CHALLENGE, sword("sharpness 19"), books, .money = PRICE + 7);
    assert_delivered("15 ENCHANTED_BOOK (smite 1); 7 money");
}

TEST(a_win_enchants_the_item)
{
    assert_ends(END(open_one(), WON), SUCCESS, UPGRADED, PRICE);
}

TEST(no_installed_arena_means_success)
{
    assert_ends(END(open_one(), UNAVAILABLE), SUCCESS, UPGRADED, PRICE);
}

TEST(a_cancelled_launch_means_success)
{
    assert_ends(END(open_one(), CANCELLED), SUCCESS, UPGRADED, PRICE);
}

TEST(a_loss_spends_the_purchase_and_returns_the_item)
{
    configure(SPECIAL_FILE, LOSS_DESTROYS "0");
    assert_ends(END(open_one(), LOST), FAILURE, ORIGINAL, PRICE);
    assert_ends(END(OPEN(.money = PRICE)->challenge_id, LOST), FAILURE, ORIGINAL, 0);
}

TEST(a_loss_rolls_again_and_destroys_the_item_below_the_configured_chance)
{
    configure(SPECIAL_FILE, LOSS_DESTROYS "1");
    assert_ends(END(open_one(), LOST), CRITICAL_FAILURE, "", PRICE);
}

TEST(an_abort_returns_the_item_the_book_the_ticket_and_the_payment)
{
    assert_ends(END(open_one(), ABORTED), ABORTED, ALL_INPUTS, 0);
    assert_ends(END(OPEN(.money = PRICE)->challenge_id, ABORTED), ABORTED,
                ALL_INPUTS "; 160000 money", 0);
}

TEST(a_silent_server_lets_it_abort_and_is_told)
{
    const char *id = open_one();
    testbed_advance(bed, 59999);
    assert_delivered("");
    testbed_advance(bed, 1);
    const EnchantReport *notice = NOTICE(bed, "a", EnchantReport);
    assert_settled(notice, ENCHANT_OUTCOME_ABORTED, ALL_INPUTS, 0);
    assert_string_equal(notice->abort_reason, "timed_out");
    assert_refused(END(id, WON), "NO_CHALLENGE");
}

TEST(renewals_keep_it_open_for_as_long_as_the_fight_lasts)
{
    const char *id = open_one();
    for (int i = 0; i < 10; i++) {
        testbed_advance(bed, 59999);
        struct answer answer = ASK(bed, renewal(id, "elitemobs"), .request_id = "");
        assert_int_equal(REPLY(answer, EnchantReport)->expires_at_ms, bed->now_ms + 60000);
    }
    assert_ends(END(id, WON), SUCCESS, UPGRADED, PRICE);
    testbed_advance(bed, 120000);
    assert_int_equal(bed->last.event_count, 0);
}

TEST(a_provider_that_is_gone_at_a_renewal_aborts_it)
{
    struct answer answer = ASK(bed, renewal(open_one(), "other"));
    assert_ends(answer, ABORTED, ALL_INPUTS, 0);
    assert_string_equal(REPLY(answer, EnchantReport)->abort_reason, "provider_gone");
}

TEST(a_provider_that_is_gone_at_the_end_aborts_a_win_but_undoes_no_loss)
{
    assert_ends(ASK(bed, ending(open_one(), CHALLENGE_ENDING_WON, "")), ABORTED, ALL_INPUTS, 0);
    configure(SPECIAL_FILE, LOSS_DESTROYS "0");
    assert_ends(ASK(bed, ending(open_one(), CHALLENGE_ENDING_LOST, "")), FAILURE, ORIGINAL, PRICE);
}

TEST(it_is_private_to_its_player_and_its_server)
{
    const char *id = open_one();
    EndChallenge *won = ending(id, CHALLENGE_ENDING_WON, "elitemobs");
    assert_refused(ASK(bed, won, .subject = OTHER_PLAYER), "NO_CHALLENGE");
    assert_refused(ASK(bed, won, .server = "b"), "PRIVATE_CHALLENGE");
    assert_refused(ASK(bed, renewal(id, ""), .server = "b"), "PRIVATE_CHALLENGE");
    assert_refused(END(id, UNSPECIFIED), "BAD_FIELD");
    assert_ends(ASK(bed, won), SUCCESS, UPGRADED, PRICE);
}

TEST(it_settles_once_and_its_id_never_ends_a_later_one)
{
    const char *first = open_one();
    assert_applied(END(first, WON));
    assert_refused(END(first, ABORTED), "NO_CHALLENGE");
    assert_delivered("");
    open_one();
    assert_refused(END(first, WON), "NO_CHALLENGE");
}

TEST(a_player_has_one_challenge_at_a_time)
{
    open_one();
    assert_refused(ATTEMPT(sword(""), book("smite 1")), "CHALLENGE_OPEN");
    assert_delivered("IRON_SWORD; ENCHANTED_BOOK (smite 1)");
}

TEST(it_ends_on_the_terms_that_it_began_with)
{
    configure(SPECIAL_FILE, LOSS_DESTROYS "0");
    const char *id = open_one();
    configure(SPECIAL_FILE, LOSS_DESTROYS "1");
    configure("enchant.yml", "challengeTimeoutSeconds: 5");
    assert_int_equal(REPLY(ASK(bed, renewal(id, NULL)), EnchantReport)->renew_every_ms, 20000);
    assert_ends(END(id, LOST), FAILURE, ORIGINAL, PRICE);

    id = open_one();
    configure("EliteMobs/enchantments/hunter.yml", "isEnabled: false");
    assert_ends(END(id, WON), SUCCESS, UPGRADED, PRICE);
}

TEST(the_goods_go_back_to_the_realm_that_they_came_from)
{
    const char *id = OPEN(.realm = "survival")->challenge_id;
    assert_applied(ASK(bed, ending(id, CHALLENGE_ENDING_WON, NULL), .realm = "arena"));
    assert_string_equal(bed->last.sent[0].header->realm, "survival");
    OPEN(.realm = "survival");
    testbed_advance(bed, 60000);
    assert_string_equal(bed->last.sent[0].header->realm, "survival");
}

TEST(a_refund_that_the_ledger_cannot_take_becomes_a_case_and_the_items_still_return)
{
    const char *id = open_one();
    set_coins(INT64_MAX);
    assert_applied(END(id, ABORTED));
    assert_delivered(ALL_INPUTS);
    const OpenCase *opened = SENT(bed, PLAYER, OpenCase);
    require(opened != NULL);
    assert_string_equal(opened->cause->code, "OVERFLOW");
    EnchantCommand *refund =
        LW_UNPACK(&bed->arena, EnchantCommand, lw_message_bytes(opened->command));
    assert_int_equal(LW_BODY(refund, GiveCoins)->amount, PRICE);
}

TEST(a_refund_follows_the_network_to_an_outside_economy)
{
    const char *id = open_one();
    configure("enchant.yml", "economy: outside");
    assert_applied(END(id, ABORTED));
    const Deposit *last = LW_BODY(bed->last.sent[bed->last.sent_count - 1].envelope, Deposit);
    require(last != NULL);
    assert_int_equal(last->goods[0]->money, PRICE);
    assert_int_equal(coins(), PURSE - PRICE);
}

static const ChallengeStatus *look_up(const char *server)
{
    return REPLY(ASK(bed, LW_NEW(&bed->arena, GetChallenge), .server = server), ChallengeStatus);
}

TEST(a_restarted_server_looks_up_its_players_challenge_and_ends_it)
{
    assert_string_equal(look_up("a")->challenge_id, "");
    open_one();
    const ChallengeStatus *found = look_up("a");
    assert_string_equal(found->server_id, "a");
    assert_string_equal(found->item->material, "IRON_SWORD");
    assert_int_equal(found->price, PRICE);
    assert_int_equal(found->renew_every_ms, 20000);
    assert_ends(END(found->challenge_id, ABORTED), ABORTED, ALL_INPUTS, 0);
    assert_string_equal(look_up("a")->challenge_id, "");
}

TEST(any_server_sees_when_a_challenge_expires_and_looking_renews_nothing)
{
    const char *id = open_one();
    testbed_advance(bed, 30000);
    assert_applied(ASK(bed, renewal(id, "elitemobs")));
    testbed_advance(bed, 59999);
    assert_int_equal(look_up("b")->expires_at_ms, bed->now_ms + 1);
    testbed_advance(bed, 1);
    assert_string_equal(look_up("b")->challenge_id, "");
}

TEST(an_abort_carries_no_coins_into_a_new_season)
{
    const char *id = open_one();
    start_season(bed, "coins", "");
    assert_ends(END(id, ABORTED), ABORTED, ALL_INPUTS, PURSE);
    assert_ends(END(open_one(), ABORTED), ABORTED, ALL_INPUTS, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BED_TEST(a_challenge_holds_the_inputs_and_states_its_terms),
        BED_TEST(the_rest_of_a_stack_and_the_change_do_not_wait_for_the_fight),
        BED_TEST(a_win_enchants_the_item),
        BED_TEST(no_installed_arena_means_success),
        BED_TEST(a_cancelled_launch_means_success),
        BED_TEST(a_loss_spends_the_purchase_and_returns_the_item),
        BED_TEST(a_loss_rolls_again_and_destroys_the_item_below_the_configured_chance),
        BED_TEST(an_abort_returns_the_item_the_book_the_ticket_and_the_payment),
        BED_TEST(a_silent_server_lets_it_abort_and_is_told),
        BED_TEST(renewals_keep_it_open_for_as_long_as_the_fight_lasts),
        BED_TEST(a_provider_that_is_gone_at_a_renewal_aborts_it),
        BED_TEST(a_provider_that_is_gone_at_the_end_aborts_a_win_but_undoes_no_loss),
        BED_TEST(it_is_private_to_its_player_and_its_server),
        BED_TEST(it_settles_once_and_its_id_never_ends_a_later_one),
        BED_TEST(a_player_has_one_challenge_at_a_time),
        BED_TEST(it_ends_on_the_terms_that_it_began_with),
        BED_TEST(the_goods_go_back_to_the_realm_that_they_came_from),
        BED_TEST(a_refund_that_the_ledger_cannot_take_becomes_a_case_and_the_items_still_return),
        BED_TEST(a_refund_follows_the_network_to_an_outside_economy),
        BED_TEST(a_restarted_server_looks_up_its_players_challenge_and_ends_it),
        BED_TEST(any_server_sees_when_a_challenge_expires_and_looking_renews_nothing),
        BED_TEST(an_abort_carries_no_coins_into_a_new_season),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

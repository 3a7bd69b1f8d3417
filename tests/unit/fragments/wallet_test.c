/* Balances, transfers and the leaderboard. */
#include "game/goods.h"
#include "proto/mailbox.h"
#include "tests/support/season.h"
#include "tests/unit/fragments/quarry.h"
#include "workers/fragments/amount.h"

#define AMOUNT(bed, Type, amount) \
    ((Type *)with_amount(LW_NEW(&(bed)->arena, Type), offsetof(Type, thousandths), (amount)))

static void *with_amount(void *body, size_t offset, int64_t thousandths)
{
    memcpy((char *)body + offset, &thousandths, sizeof thousandths);
    return body;
}

static struct answer send_to(struct testbed *bed, const char *to, int64_t thousandths)
{
    SendFragments *send = AMOUNT(bed, SendFragments, thousandths);
    send->to = LW_BORROW(to);
    return ASK(bed, send);
}

TEST(give_adds_take_stops_at_zero_and_every_server_hears)
{
    struct testbed *bed = quarry_open(quarry_sources, "");
    assert_applied(ASK(bed, AMOUNT(bed, GiveFragments, 12500)));
    assert_string_equal(NOTICE(bed, "*", FragmentsBalance)->text, "12.5");
    const FragmentsBalance *left =
        REPLY(ASK(bed, AMOUNT(bed, TakeFragments, 20000)), FragmentsBalance);
    assert_int_equal(left->change_thousandths, -12500);
    assert_int_equal(left->missing_thousandths, 7500);
    assert_int_equal(balance(bed, PLAYER), 0);
    testbed_close(bed);
}

TEST(set_0_then_set_98668_leaves_98668)
{
    struct testbed *bed = quarry_open(quarry_sources, "");
    ASK(bed, AMOUNT(bed, GiveFragments, 5));
    assert_applied(ASK(bed, AMOUNT(bed, SetFragments, 0), .request_id = "zero"));
    assert_applied(ASK(bed, AMOUNT(bed, SetFragments, 98668000)));
    assert_true(ASK(bed, AMOUNT(bed, SetFragments, 0), .request_id = "zero").header->repeated);
    assert_string_equal(REPLY(ASK(bed, LW_NEW(&bed->arena, GetFragments)), FragmentsBalance)->text,
                        "98668");
    testbed_close(bed);
}

TEST(spend_is_refused_when_short_and_says_by_how_much)
{
    struct testbed *bed = quarry_open(quarry_sources, "");
    ASK(bed, AMOUNT(bed, GiveFragments, 1000));
    struct answer answer = ASK(bed, AMOUNT(bed, SpendFragments, 1001));
    assert_refused(answer, "NOT_ENOUGH");
    assert_int_equal(REPLY(answer, FragmentsBalance)->missing_thousandths, 1);
    assert_int_equal(balance(bed, PLAYER), 1000);
    assert_applied(ASK(bed, AMOUNT(bed, SpendFragments, 1000)));
    assert_int_equal(balance(bed, PLAYER), 0);
    testbed_close(bed);
}

TEST(send_moves_fragments_to_another_player_or_nothing_at_all)
{
    struct testbed *bed = quarry_open(quarry_sources, "");
    ASK(bed, AMOUNT(bed, GiveFragments, 1000));
    assert_applied(send_to(bed, OTHER_PLAYER, 400));
    assert_refused(send_to(bed, OTHER_PLAYER, 601), "NOT_ENOUGH");
    assert_refused(send_to(bed, OTHER_PLAYER, -1), "BAD_AMOUNT");
    assert_refused(send_to(bed, PLAYER, 1), "BAD_RECEIVER");
    assert_refused(send_to(bed, "Notch", 1), "BAD_RECEIVER");
    assert_int_equal(balance(bed, PLAYER), 600);
    assert_int_equal(balance(bed, OTHER_PLAYER), 400);
    testbed_close(bed);
}

TEST(a_transfer_that_the_receiver_cannot_hold_becomes_a_case)
{
    struct testbed *bed = quarry_open(quarry_sources, "");
    ASK(bed, AMOUNT(bed, SetFragments, INT64_MAX), .subject = OTHER_PLAYER);
    ASK(bed, AMOUNT(bed, GiveFragments, 1000));
    assert_applied(send_to(bed, OTHER_PLAYER, 400));
    assert_int_equal(bed->last.event_count, 2);
    assert_int_equal(bed->last.events[1]->n_case_ids, 1);
    assert_int_equal(balance(bed, OTHER_PLAYER), INT64_MAX);
    testbed_close(bed);
}

TEST(bad_amounts_and_overflow_change_nothing)
{
    struct testbed *bed = quarry_open(quarry_sources, "");
    ASK(bed, AMOUNT(bed, GiveFragments, 7));
    assert_refused(ASK(bed, AMOUNT(bed, GiveFragments, 0)), "BAD_AMOUNT");
    assert_refused(ASK(bed, AMOUNT(bed, TakeFragments, -1)), "BAD_AMOUNT");
    assert_refused(ASK(bed, AMOUNT(bed, SpendFragments, INT64_MIN)), "BAD_AMOUNT");
    assert_refused(ASK(bed, AMOUNT(bed, SetFragments, -1)), "BAD_AMOUNT");
    assert_refused(ASK(bed, AMOUNT(bed, GiveFragments, INT64_MAX)), "OVERFLOW");
    assert_int_equal(balance(bed, PLAYER), 7);
    testbed_close(bed);
}

TEST(the_leaderboard_lists_the_richest_first_in_pages_and_drops_who_has_nothing)
{
    struct testbed *bed = quarry_open(quarry_sources, "");
    for (int i = 1; i <= 25; i++)
        ASK(bed, AMOUNT(bed, GiveFragments, (1LL << 60) + i),
            .subject = lw_text_format(&bed->arena, "00000000-0000-4000-8000-%012d", i));
    ASK(bed, AMOUNT(bed, SetFragments, 0));

    GetFragmentsTop *get = LW_NEW(&bed->arena, GetFragmentsTop);
    int next = 25;
    do {
        const FragmentsTop *top = REPLY(ASK(bed, get, .subject = "any"), FragmentsTop);
        assert_int_equal(top->n_entries, next > 10 ? 10 : 4);
        for (size_t i = 0; i < top->n_entries; i++)
            assert_int_equal(top->entries[i]->thousandths, (1LL << 60) + next--);
        get->after = top->next;
    } while (get->after[0] != '\0');
    assert_int_equal(next, 1);
    get->limit = 1001;
    assert_refused(ASK(bed, get), "BAD_AMOUNT");
    testbed_close(bed);
}

TEST(amounts_are_read_and_written_exactly)
{
    static const char *const exact[] = {"0", "0.001", "12.5", "100", "9223372036854775.807"};
    static const char *const bad[] = {
        "", ".", "-1", "1e3", "1,5", "0.0001", "9223372036854775.808"};
    struct lw_arena arena = {0};
    int64_t thousandths = 0;
    for (size_t i = 0; i < LW_COUNT(exact); i++) {
        assert_true(fragments_parse(exact[i], &thousandths));
        assert_string_equal(fragments_format(&arena, thousandths), exact[i]);
    }
    for (size_t i = 0; i < LW_COUNT(bad); i++)
        assert_false(fragments_parse(bad[i], &thousandths));
    lw_arena_deinit(&arena);
}

TEST(a_transfer_that_a_season_overtakes_is_reset_with_the_rest)
{
    struct testbed *bed = quarry_open(quarry_sources, "");
    ASK(bed, AMOUNT(bed, GiveFragments, 1000));
    assert_applied(send_to(bed, OTHER_PLAYER, 1000));
    const GiveFragments *under_way = SENT(bed, OTHER_PLAYER, GiveFragments);
    start_season(bed, "fragments", "");
    assert_applied(ASK(bed, under_way, .subject = OTHER_PLAYER));
    assert_int_equal(REPLY(ASK(bed, LW_NEW(&bed->arena, GetFragments), .subject = OTHER_PLAYER),
                           FragmentsBalance)
                         ->thousandths,
                     0);

    ASK(bed, AMOUNT(bed, GiveFragments, 7));
    assert_applied(send_to(bed, OTHER_PLAYER, 7));
    assert_int_equal(balance(bed, OTHER_PLAYER), 7);
    testbed_close(bed);
}

TEST(what_a_spend_buys_is_a_delivery_if_and_only_if_the_price_is_paid)
{
    struct testbed *bed = quarry_open(quarry_sources, "");
    SpendFragments *spend = AMOUNT(bed, SpendFragments, 1000);
    LW_APPEND(&bed->arena, spend->goods, spend->n_goods,
              lw_good_console_command(&bed->arena, "rank up Steve"));
    assert_refused(ASK(bed, spend), "NOT_ENOUGH");
    assert_null(SENT(bed, PLAYER, Deposit));
    ASK(bed, AMOUNT(bed, GiveFragments, 2000));
    assert_applied(ASK(bed, spend));
    assert_string_equal(SENT(bed, PLAYER, Deposit)->goods[0]->console_command, "rank up Steve");

    spend->goods[0] = LW_NEW(&bed->arena, Good);
    assert_refused(ASK(bed, spend), "BAD_FIELD");
    assert_int_equal(balance(bed, PLAYER), 1000);
    testbed_close(bed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(give_adds_take_stops_at_zero_and_every_server_hears),
        cmocka_unit_test(set_0_then_set_98668_leaves_98668),
        cmocka_unit_test(spend_is_refused_when_short_and_says_by_how_much),
        cmocka_unit_test(send_moves_fragments_to_another_player_or_nothing_at_all),
        cmocka_unit_test(a_transfer_that_the_receiver_cannot_hold_becomes_a_case),
        cmocka_unit_test(bad_amounts_and_overflow_change_nothing),
        cmocka_unit_test(
            the_leaderboard_lists_the_richest_first_in_pages_and_drops_who_has_nothing),
        cmocka_unit_test(amounts_are_read_and_written_exactly),
        cmocka_unit_test(a_transfer_that_a_season_overtakes_is_reset_with_the_rest),
        cmocka_unit_test(what_a_spend_buys_is_a_delivery_if_and_only_if_the_price_is_paid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

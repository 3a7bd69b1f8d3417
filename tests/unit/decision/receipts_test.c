/* A request is applied once, and what cannot be judged is never refunded. */
#include "tests/unit/decision/requests.h"

TEST(a_repeat_gets_the_first_result_at_its_own_address_and_changes_nothing)
{
    struct testbed *bed = open_bed();
    struct answer first = ASK(bed, give(bed, 5), .request_id = "r");
    assert_applied(ASK(bed, give(bed, 1)));
    struct answer again =
        ASK(bed, give(bed, 5), .request_id = "r", .server = "b", .issued_at_ms = bed->now_ms + 9);
    assert_true(again.header->repeated && !first.header->repeated);
    assert_int_equal(again.header->sequence, first.header->sequence);
    assert_int_equal(REPLY(again, FragmentsBalance)->thousandths, 5);
    assert_int_equal(bed->last.event_count, 0);
    assert_int_equal(balance(bed), 6);
    testbed_close(bed);
}

TEST(a_refusal_is_repeated_even_once_the_request_would_pass)
{
    struct testbed *bed = open_bed();
    assert_refused(ASK(bed, spend(bed, 5), .request_id = "r"), "NOT_ENOUGH");
    assert_applied(ASK(bed, give(bed, 5)));
    assert_refused(ASK(bed, spend(bed, 5), .request_id = "r"), "NOT_ENOUGH");
    assert_int_equal(balance(bed), 5);
    testbed_close(bed);
}

TEST(a_repeated_refusal_returns_its_stake_once)
{
    struct testbed *bed = open_bed();
    assert_refused(ASK(bed, spend(bed, 5), .request_id = "r", .stake = xp_stake(bed, 30)),
                   "BAD_STAKE");
    const Deposit *deposit = SENT(bed, PLAYER, Deposit);
    require(deposit != NULL && deposit->n_goods == 1);
    assert_int_equal(deposit->goods[0]->xp_points, 30);
    assert_refused(ASK(bed, spend(bed, 5), .request_id = "r", .stake = xp_stake(bed, 30)),
                   "BAD_STAKE");
    assert_int_equal(bed->last.sent_count, 0);
    testbed_close(bed);
}

TEST(the_same_id_for_two_subjects_is_two_requests)
{
    struct testbed *bed = open_bed();
    assert_applied(ASK(bed, give(bed, 5), .request_id = "r", .subject = OTHER_PLAYER));
    assert_false(ASK(bed, give(bed, 5), .request_id = "r").header->repeated);
    testbed_close(bed);
}

static void expect_one_case(struct testbed *bed, struct ask ask, const char *code)
{
    ask.stake = xp_stake(bed, 30);
    struct answer first = testbed_ask(bed, ask);
    assert_refused(first, code);
    const OpenCase *opened = SENT(bed, PLAYER, OpenCase);
    require(opened != NULL && opened->n_goods == 1);
    assert_string_equal(opened->case_id, first.header->case_id);
    assert_null(SENT(bed, PLAYER, Deposit));
    for (int64_t wait_ms = 0; wait_ms < 100 * DAY_MS; wait_ms = wait_ms * 8 + HOUR_MS) {
        testbed_advance(bed, wait_ms);
        assert_string_equal(testbed_ask(bed, ask).header->case_id, first.header->case_id);
        assert_int_equal(bed->last.sent_count, 0);
    }
    testbed_close(bed);
}

TEST(a_stake_that_is_too_old_opens_one_case_however_often_it_is_resent)
{
    struct testbed *bed = open_bed();
    expect_one_case(
        bed,
        (struct ask){spend(bed, 1), .request_id = "r", .issued_at_ms = bed->now_ms - DAY_MS - 1},
        "TOO_OLD");
}

TEST(a_stake_from_the_future_opens_one_case_and_is_not_applied_when_its_time_comes)
{
    struct testbed *bed = open_bed();
    expect_one_case(
        bed,
        (struct ask){spend(bed, 1), .request_id = "r", .issued_at_ms = bed->now_ms + 2 * HOUR_MS},
        "FROM_THE_FUTURE");
}

TEST(a_stake_under_a_used_id_opens_one_case)
{
    struct testbed *bed = open_bed();
    assert_applied(ASK(bed, give(bed, 5), .request_id = "r"));
    expect_one_case(bed,
                    (struct ask){spend(bed, 1), .request_id = "r", .issued_at_ms = bed->now_ms},
                    "ID_REUSED");
}

static void expect_life(struct testbed *bed, const void *body, int64_t life_ms)
{
    struct ask ask = {body, .request_id = "r", .issued_at_ms = bed->now_ms};
    testbed_ask(bed, ask);
    int64_t after = balance(bed);
    testbed_advance(bed, life_ms);
    assert_true(testbed_ask(bed, ask).header->repeated);
    testbed_advance(bed, 2000);
    assert_refused(testbed_ask(bed, ask), "TOO_OLD");

    bed->now_ms = ask.issued_at_ms; /* Even if every clock goes back. */
    assert_refused(testbed_ask(bed, ask), "TOO_OLD");
    assert_int_equal(balance(bed), after);
    testbed_close(bed);
}

TEST(a_receipt_lasts_a_day_and_then_its_request_is_too_old)
{
    struct testbed *bed = open_bed();
    assert_applied(ASK(bed, give(bed, 9)));
    expect_life(bed, spend(bed, 1), DAY_MS);
}

TEST(a_refused_grants_receipt_lasts_fourteen_days)
{
    struct testbed *bed = open_bed();
    expect_life(bed, give(bed, -1), 14 * DAY_MS);
}

TEST(expired_receipts_leave_only_the_head)
{
    struct testbed *bed = open_bed();
    for (int i = 0; i < 700; i++)
        assert_refused(ASK(bed, give(bed, 0)), "BAD_AMOUNT");
    assert_int_equal(testbed_row_count(bed, &fragments_worker, PLAYER, "$receipt/"), 700);
    testbed_advance(bed, 15 * DAY_MS);
    assert_int_equal(testbed_row_count(bed, &fragments_worker, PLAYER, ""), 1);
    testbed_close(bed);
}

TEST(a_request_that_moves_value_needs_an_id)
{
    struct testbed *bed = open_bed();
    assert_refused(ASK(bed, give(bed, 5), .request_id = ""), "NO_REQUEST_ID");
    assert_int_equal(balance(bed), 0);
    testbed_close(bed);
}

TEST(a_late_call_off_returns_a_stake_only_if_its_request_cannot_have_been_decided)
{
    struct testbed *bed = open_bed();
    struct ask decided = {spend(bed, 1), .stake = xp_stake(bed, 30), .request_id = "sent"};
    struct ask unsent = {spend(bed, 1), .stake = xp_stake(bed, 30), .request_id = "unsent"};
    int64_t issued_ms = bed->now_ms;
    assert_refused(testbed_ask(bed, decided), "BAD_STAKE");
    assert_non_null(SENT(bed, PLAYER, Deposit));
    testbed_advance(bed, 1000);
    assert_applied(ASK(bed, give(bed, 5)));
    assert_applied(ASK(bed, spend(bed, 1)));
    testbed_advance(bed, 30 * DAY_MS);

    decided.called_off_from_ms = issued_ms;
    assert_refused(testbed_ask(bed, decided), "TOO_OLD");
    assert_null(SENT(bed, PLAYER, Deposit));
    assert_non_null(SENT(bed, PLAYER, OpenCase));
    unsent.called_off_from_ms = issued_ms + 1;
    assert_non_null(testbed_ask(bed, unsent).header->refusal);
    assert_non_null(SENT(bed, PLAYER, Deposit));
    testbed_close(bed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_repeat_gets_the_first_result_at_its_own_address_and_changes_nothing),
        cmocka_unit_test(a_refusal_is_repeated_even_once_the_request_would_pass),
        cmocka_unit_test(a_repeated_refusal_returns_its_stake_once),
        cmocka_unit_test(the_same_id_for_two_subjects_is_two_requests),
        cmocka_unit_test(a_stake_that_is_too_old_opens_one_case_however_often_it_is_resent),
        cmocka_unit_test(
            a_stake_from_the_future_opens_one_case_and_is_not_applied_when_its_time_comes),
        cmocka_unit_test(a_stake_under_a_used_id_opens_one_case),
        cmocka_unit_test(a_receipt_lasts_a_day_and_then_its_request_is_too_old),
        cmocka_unit_test(a_refused_grants_receipt_lasts_fourteen_days),
        cmocka_unit_test(expired_receipts_leave_only_the_head),
        cmocka_unit_test(a_request_that_moves_value_needs_an_id),
        cmocka_unit_test(
            a_late_call_off_returns_a_stake_only_if_its_request_cannot_have_been_decided),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

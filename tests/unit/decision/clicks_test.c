/* A click that is free to repeat stores nothing for long, and a late copy still changes nothing. */
#include "tests/unit/decision/requests.h"

#define MINUTES_MS (2 * INT64_C(60000))

static size_t receipts(struct testbed *bed)
{
    return testbed_row_count(bed, &fragments_worker, PLAYER, "$receipt/");
}

TEST(any_number_of_refusals_leave_one_row_after_a_minute_and_none_after_a_day)
{
    struct testbed *bed = open_bed();
    for (int i = 0; i < 900; i++) {
        assert_refused(ASK(bed, spend(bed, 5), .server = i % 2 == 0 ? "a" : "b"), "NOT_ENOUGH");
        testbed_advance(bed, 10);
    }
    assert_int_equal(receipts(bed), 900);
    testbed_advance(bed, MINUTES_MS);
    assert_int_equal(receipts(bed), 1);
    testbed_advance(bed, DAY_MS);
    assert_int_equal(receipts(bed), 0);
    testbed_close(bed);
}

TEST(a_late_copy_of_a_refused_request_is_never_applied)
{
    struct testbed *bed = open_bed();
    struct ask click = {spend(bed, 5), .request_id = "r", .issued_at_ms = bed->now_ms};
    assert_refused(testbed_ask(bed, click), "NOT_ENOUGH");
    assert_applied(ASK(bed, give(bed, 5)));
    for (int64_t wait_ms = MINUTES_MS; wait_ms < 4 * DAY_MS; wait_ms *= 3) {
        testbed_advance(bed, wait_ms);
        assert_refused(testbed_ask(bed, click), "TOO_OLD");
        assert_refused(ASK(bed, spend(bed, 50), .server = "b"), "NOT_ENOUGH");
    }
    assert_int_equal(balance(bed), 5);
    testbed_close(bed);
}

TEST(a_forgotten_click_makes_no_other_server_s_command_or_stake_too_old)
{
    struct testbed *bed = open_bed();
    assert_applied(ASK(bed, give(bed, 5)));
    int64_t earlier_ms = bed->now_ms;
    testbed_advance(bed, 1000);
    assert_refused(ASK(bed, spend(bed, 50)), "NOT_ENOUGH");
    testbed_advance(bed, HOUR_MS);

    assert_applied(ASK(bed, spend(bed, 1), .server = "b", .issued_at_ms = earlier_ms));
    SendFragments *send = LW_NEW(&bed->arena, SendFragments);
    send->to = OTHER_PLAYER;
    send->thousandths = 1;
    assert_applied(ASK(bed, send, .issued_at_ms = earlier_ms));
    assert_refused(ASK(bed, spend(bed, 1), .stake = xp_stake(bed, 3), .issued_at_ms = earlier_ms),
                   "BAD_STAKE");
    assert_non_null(SENT(bed, PLAYER, Deposit));
    testbed_close(bed);
}

TEST(a_request_that_moved_value_or_returned_a_stake_keeps_its_receipt_for_a_day)
{
    struct testbed *bed = open_bed();
    assert_applied(ASK(bed, give(bed, 5)));
    struct ask asks[] = {
        {spend(bed, 1), .request_id = "paid", .issued_at_ms = bed->now_ms},
        {spend(bed, 1), .stake = xp_stake(bed, 3), .request_id = "s", .issued_at_ms = bed->now_ms},
    };
    for (size_t i = 0; i < LW_COUNT(asks); i++)
        assert_false(testbed_ask(bed, asks[i]).header->repeated);
    testbed_advance(bed, DAY_MS - HOUR_MS);
    for (size_t i = 0; i < LW_COUNT(asks); i++)
        assert_true(testbed_ask(bed, asks[i]).header->repeated);
    testbed_close(bed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_number_of_refusals_leave_one_row_after_a_minute_and_none_after_a_day),
        cmocka_unit_test(a_late_copy_of_a_refused_request_is_never_applied),
        cmocka_unit_test(a_forgotten_click_makes_no_other_server_s_command_or_stake_too_old),
        cmocka_unit_test(
            a_request_that_moved_value_or_returned_a_stake_keeps_its_receipt_for_a_day),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

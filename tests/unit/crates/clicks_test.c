/* What a player can repeat for nothing at a crate stores nothing for long. */
#include "tests/unit/crates/table.h"

static size_t rows(struct testbed *bed)
{
    return testbed_row_count(bed, &crates_worker, PLAYER, "");
}

TEST(reserving_and_cancelling_leaves_no_more_rows_the_hundredth_time_than_the_first)
{
    struct testbed *bed = *state;
    load_vote(bed, PLAIN_REWARDS);
    give(bed, 1);
    size_t after_first = 0;
    for (int round = 1; round <= 100; round++) {
        assert_applied(ASK(bed, cancelling(bed, reserve(bed, 1)->opening_id)));
        assert_refused(ASK(bed, reserving(bed, "vote", 2)), "NO_KEY");
        if (round == 1 || round == 100)
            testbed_advance(bed, 62000);
        after_first = round == 1 ? rows(bed) : after_first;
    }
    assert_int_equal(rows(bed), after_first);
}

TEST(an_opening_that_paid_is_no_free_click_and_a_late_reservation_is_refused)
{
    struct testbed *bed = *state;
    load_vote(bed, PLAIN_REWARDS);
    give(bed, 3);
    ReserveOpening *at_once = reserving(bed, "vote", 1);
    at_once->reveal_now = true;
    struct ask paid = {at_once, .request_id = "paid", .issued_at_ms = bed->now_ms};
    struct ask held = {reserving(bed, "vote", 1), .request_id = "held",
                       .issued_at_ms = bed->now_ms};
    assert_applied(testbed_ask(bed, paid));
    assert_applied(testbed_ask(bed, held));
    quit(bed);
    testbed_advance(bed, 3600000);
    assert_true(testbed_ask(bed, paid).header->repeated);
    assert_refused(testbed_ask(bed, held), "TOO_OLD");
    assert_int_equal(stats(bed)->keys, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BED_TEST(reserving_and_cancelling_leaves_no_more_rows_the_hundredth_time_than_the_first),
        BED_TEST(an_opening_that_paid_is_no_free_click_and_a_late_reservation_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

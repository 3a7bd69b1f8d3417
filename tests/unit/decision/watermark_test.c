/* An acknowledgement removes receipts, and a later copy still pays and refunds nothing. */
#include "base/topic.h"
#include "proto/admin.h"
#include "tests/unit/decision/requests.h"

#define SERIES "a:1-ack:"

static struct testbed *open_new_cluster(void)
{
    struct testbed *bed = open_bed();
    testbed_never_upgraded(bed);
    assert_applied(ASK(bed, give(bed, 100000), .request_id = "order"));
    return bed;
}

static const char *home(struct testbed *bed)
{
    return lw_topic_partition_key(&bed->arena,
                                  lw_topic_partition(lw_text_bytes(PLAYER), TESTBED_PARTITIONS));
}

/* Besides that of the order with which each test begins. */
static size_t receipts(struct testbed *bed)
{
    return testbed_row_count(bed, &fragments_worker, PLAYER, "$receipt/") - 1;
}

static size_t watermarks(struct testbed *bed)
{
    return testbed_row_count(bed, &fragments_worker, home(bed), "$acknowledged/");
}

static struct ask spending(struct testbed *bed, int number)
{
    return (struct ask){spend(bed, 1), .issued_at_ms = bed->now_ms,
                        .request_id = lw_text_format(&bed->arena, SERIES "%d", number)};
}

/* The worker takes no stake for this, so deciding the request refunds it. */
static struct ask staking(struct testbed *bed, int number)
{
    struct ask ask = spending(bed, number);
    ask.stake = xp_stake(bed, 3);
    return ask;
}

static struct ask calling_off(struct ask request)
{
    request.called_off_from_ms = request.issued_at_ms;
    request.issued_at_ms = 0;
    return request;
}

/* With an exception, unless that is 0. */
static struct ask acknowledging(struct testbed *bed, uint64_t below, uint64_t except)
{
    AcknowledgeRequests *body = LW_NEW(&bed->arena, AcknowledgeRequests);
    body->series = SERIES;
    body->below = below;
    if (except != 0)
        LW_APPEND(&bed->arena, body->except, body->n_except, except);
    return (struct ask){body, home(bed), .request_id = "", .issued_at_ms = bed->now_ms};
}

static void acknowledge(struct testbed *bed, uint64_t below, uint64_t except)
{
    assert_applied(testbed_ask(bed, acknowledging(bed, below, except)));
    assert_int_equal(bed->last.event_count, 0);
}

static void assert_does_nothing(struct testbed *bed, struct ask copy)
{
    struct answer answer = testbed_ask(bed, copy);
    assert_refused(answer, "ACKNOWLEDGED");
    assert_true(answer.header->repeated);
    assert_int_equal(bed->last.event_count + bed->last.sent_count, 0);
}

TEST(one_row_replaces_any_number_of_receipts_and_is_gone_after_a_day)
{
    struct testbed *bed = open_new_cluster();
    struct ask first = spending(bed, 1);
    assert_string_equal(testbed_ask(bed, first).header->acknowledge_to, home(bed));
    for (int number = 2; number <= 1300; number++)
        assert_applied(testbed_ask(bed, spending(bed, number)));
    acknowledge(bed, 1300, 0);
    assert_does_nothing(bed, spending(bed, 1));
    testbed_advance(bed, 1);
    assert_int_equal(bed->last.event_count, 0);
    assert_int_equal(receipts(bed), 1);
    assert_int_equal(watermarks(bed), 1);

    testbed_advance(bed, DAY_MS - HOUR_MS);
    assert_does_nothing(bed, first);
    testbed_advance(bed, 2 * HOUR_MS);
    assert_int_equal(receipts(bed) + watermarks(bed), 0);
    assert_refused(testbed_ask(bed, first), "TOO_OLD");
    assert_int_equal(balance(bed), 100000 - 1300);
    testbed_close(bed);
}

TEST(an_acknowledged_stake_is_not_refunded_again_by_a_copy_or_a_call_off)
{
    struct testbed *bed = open_new_cluster();
    struct ask stake = staking(bed, 1);
    assert_refused(testbed_ask(bed, stake), "BAD_STAKE");
    assert_non_null(SENT(bed, PLAYER, Deposit));
    acknowledge(bed, 2, 0);
    assert_int_equal(receipts(bed), 0);
    testbed_advance(bed, HOUR_MS);
    assert_does_nothing(bed, stake);
    assert_does_nothing(bed, calling_off(stake));
    testbed_close(bed);
}

TEST(an_excepted_stake_comes_back_once_whenever_it_is_called_off)
{
    for (int early = 0; early < 2; early++) {
        struct testbed *bed = open_new_cluster();
        struct ask call_off = calling_off(staking(bed, 1));
        assert_applied(testbed_ask(bed, spending(bed, 2)));
        if (!early)
            acknowledge(bed, 3, 1);
        assert_refused(testbed_ask(bed, call_off), "BAD_STAKE");
        assert_non_null(SENT(bed, PLAYER, Deposit));
        acknowledge(bed, 4, 1);
        assert_true(testbed_ask(bed, call_off).header->repeated);
        assert_null(SENT(bed, PLAYER, Deposit));
        assert_int_equal(receipts(bed), 1);
        testbed_close(bed);
    }
}

TEST(a_late_acknowledgement_lowers_nothing)
{
    struct testbed *bed = open_new_cluster();
    struct ask late = acknowledging(bed, 2, 0), second = spending(bed, 2);
    assert_applied(testbed_ask(bed, second));
    acknowledge(bed, 4, 3);
    assert_applied(testbed_ask(bed, late));
    assert_does_nothing(bed, second);
    assert_applied(testbed_ask(bed, spending(bed, 3)));
    testbed_close(bed);
}

/* A process that is put back to a snapshot of its memory uses its numbers again. */
TEST(a_new_stake_under_an_acknowledged_id_becomes_a_case)
{
    struct testbed *bed = open_new_cluster();
    assert_applied(testbed_ask(bed, spending(bed, 1)));
    acknowledge(bed, 2, 0);
    testbed_advance(bed, 1000);
    assert_refused(testbed_ask(bed, staking(bed, 1)), "ID_REUSED");
    assert_non_null(SENT(bed, PLAYER, OpenCase));
    assert_null(SENT(bed, PLAYER, Deposit));
    testbed_close(bed);
}

TEST(orders_and_other_ids_keep_their_receipts)
{
    static const char *const OTHERS[] = {"a:1:1",     "a:2-ack:1", SERIES "01",
                                         SERIES "1x", SERIES,      SERIES "1000000000000000000"};
    struct testbed *bed = open_new_cluster();
    struct ask order = {give(bed, 7), .request_id = SERIES "2"};
    assert_string_equal(testbed_ask(bed, order).header->acknowledge_to, "");
    for (size_t i = 0; i < LW_COUNT(OTHERS); i++)
        assert_applied(ASK(bed, spend(bed, 1), .request_id = OTHERS[i]));
    assert_applied(testbed_ask(bed, spending(bed, 3)));
    acknowledge(bed, UINT64_MAX, 0);
    assert_int_equal(receipts(bed), 1 + LW_COUNT(OTHERS));
    assert_applied(testbed_ask(bed, order));
    assert_applied(ASK(bed, give(bed, 7), .request_id = SERIES "4"));
    assert_int_equal(balance(bed), 100000 + 14 - 1 - (int64_t)LW_COUNT(OTHERS));
    testbed_close(bed);
}

TEST(an_order_that_was_closed_under_a_request_s_id_stays_closed)
{
    struct testbed *bed = open_new_cluster();
    assert_applied(testbed_ask(bed, spending(bed, 1)));
    CloseOrder *close = LW_NEW(&bed->arena, CloseOrder);
    close->order_id = SERIES "1";
    close->command = "give_fragments";
    assert_applied(ASK(bed, close));
    acknowledge(bed, 2, 0);
    assert_refused(ASK(bed, give(bed, 7), .request_id = SERIES "1"), "CLOSED");
    testbed_close(bed);
}

TEST(an_erased_player_s_copies_change_nothing)
{
    struct testbed *bed = open_new_cluster();
    struct ask before = spending(bed, 1), after = spending(bed, 2);
    assert_applied(testbed_ask(bed, before));
    assert_applied(testbed_ask(bed, after));
    acknowledge(bed, 2, 0);
    EraseSubject *erase = LW_NEW(&bed->arena, EraseSubject);
    erase->reason = "asked to";
    assert_applied(ASK(bed, erase, .actor = "staff"));
    assert_refused(testbed_ask(bed, after), "TOO_OLD");
    acknowledge(bed, 3, 0);
    assert_does_nothing(bed, before);
    assert_does_nothing(bed, after);
    testbed_close(bed);
}

TEST(receipts_stay_while_a_worker_of_the_last_release_may_take_over)
{
    struct testbed *bed = open_bed();
    assert_applied(ASK(bed, give(bed, 5)));
    assert_string_equal(testbed_ask(bed, spending(bed, 1)).header->acknowledge_to, "");
    acknowledge(bed, 2, 0);
    assert_int_equal(receipts(bed), 1);
    assert_int_equal(watermarks(bed), 0);

    testbed_advance(bed, 8 * DAY_MS);
    assert_string_equal(testbed_ask(bed, spending(bed, 2)).header->acknowledge_to, home(bed));
    acknowledge(bed, 3, 0);
    assert_int_equal(receipts(bed), 0);
    testbed_close(bed);
}

TEST(a_malformed_acknowledgement_or_a_dry_run_removes_nothing)
{
    struct testbed *bed = open_new_cluster();
    assert_applied(testbed_ask(bed, spending(bed, 1)));
    struct ask asks[] = {acknowledging(bed, 2, 0), acknowledging(bed, 2, 0),
                         acknowledging(bed, 2, 0), acknowledging(bed, 2, 0)};
    ((AcknowledgeRequests *)asks[0].body)->series = "$debtors";
    assert_refused(testbed_ask(bed, asks[0]), "BAD_FIELD");
    asks[1].issued_at_ms = -1;
    assert_refused(testbed_ask(bed, asks[1]), "BAD_FIELD");
    asks[2].subject = PLAYER;
    assert_refused(testbed_ask(bed, asks[2]), "BAD_SUBJECT");
    asks[3].dry_run = true;
    assert_applied(testbed_ask(bed, asks[3]));
    assert_int_equal(receipts(bed), 1);
    testbed_close(bed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_row_replaces_any_number_of_receipts_and_is_gone_after_a_day),
        cmocka_unit_test(an_acknowledged_stake_is_not_refunded_again_by_a_copy_or_a_call_off),
        cmocka_unit_test(an_excepted_stake_comes_back_once_whenever_it_is_called_off),
        cmocka_unit_test(a_late_acknowledgement_lowers_nothing),
        cmocka_unit_test(a_new_stake_under_an_acknowledged_id_becomes_a_case),
        cmocka_unit_test(orders_and_other_ids_keep_their_receipts),
        cmocka_unit_test(an_order_that_was_closed_under_a_request_s_id_stays_closed),
        cmocka_unit_test(an_erased_player_s_copies_change_nothing),
        cmocka_unit_test(receipts_stay_while_a_worker_of_the_last_release_may_take_over),
        cmocka_unit_test(a_malformed_acknowledgement_or_a_dry_run_removes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

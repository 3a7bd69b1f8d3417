/* Deposits, claims, realms and hand-overs. */
#include "tests/unit/mailbox/counter.h"

TEST(a_delivery_waits_for_a_claim_and_ends_with_its_confirmation)
{
    struct testbed *bed = counter_open();
    const char *id = owe(bed);
    assert_int_equal(handover_count(bed), 0);
    assert_int_equal(listed(bed)->deliveries[0]->state, DELIVERY_STATE_PENDING);

    join(bed, "a");
    const Handover *handover = NOTICE(bed, "a", Handover);
    require(handover != NULL);
    assert_string_equal(handover->delivery_id, id);
    assert_int_equal(handover->lease_ends_at_ms, bed->now_ms + LEASE_MS);
    assert_true(confirm(bed, "a", handover));
    assert_int_equal(testbed_row_count(bed, &mailbox_worker, PLAYER, "delivery"), 0);
    assert_int_equal(testbed_row_count(bed, &mailbox_worker, PLAYER, "pending"), 0);
    testbed_advance(bed, 2 * LEASE_MS);
    assert_int_equal(bed->last.event_count, 0);
    testbed_close(bed);
}

TEST(a_shops_retry_deposits_once)
{
    struct testbed *bed = counter_open();
    ASK(bed, diamonds(bed, 1), .request_id = "order");
    testbed_advance(bed, 13 * DAY_MS);
    assert_true(ASK(bed, diamonds(bed, 1), .request_id = "order").header->repeated);
    assert_int_equal(listed(bed)->n_deliveries, 1);
    testbed_close(bed);
}

TEST(goods_that_no_server_could_give_are_refused)
{
    struct testbed *bed = counter_open();
    assert_refused(ASK(bed, LW_NEW(&bed->arena, Deposit)), "BAD_GOODS");
    assert_refused(ASK(bed, diamonds(bed, 0)), "BAD_GOODS");
    assert_refused(ASK(bed, diamonds(bed, 10001)), "BAD_GOODS");
    Deposit *debt = diamonds(bed, 1);
    debt->goods[0] = lw_good_money(&bed->arena, -5);
    assert_refused(ASK(bed, debt), "BAD_GOODS");
    assert_refused(ASK(bed, diamonds(bed, 1), .subject = "Steve"), "BAD_SUBJECT");
    assert_int_equal(listed(bed)->n_deliveries, 0);
    testbed_close(bed);
}

TEST(a_delivery_goes_only_to_a_server_of_its_realm)
{
    struct testbed *bed = counter_open();
    ASK(bed, diamonds(bed, 1), .realm = "a/b");
    ASK(bed, claim_as(bed, ""), .server = "lobby", .realm = "a");
    assert_int_equal(handover_count(bed), 0);
    ASK(bed, diamonds(bed, 2), .realm = "a/b");
    assert_int_equal(handover_count(bed), 0);
    ASK(bed, claim_as(bed, ""), .server = "survival", .realm = "a/b");
    assert_int_equal(handover_count(bed), 2);
    assert_non_null(NOTICE(bed, "lobby", PlayerClaimEnded));
    testbed_close(bed);
}

TEST(a_long_queue_is_handed_over_in_steps_and_in_order)
{
    struct testbed *bed = counter_open();
    for (uint32_t amount = 1; amount <= 100; amount++)
        ASK(bed, diamonds(bed, amount));
    uint32_t next = 1;
    for (int step = 0; step < 10; step++) {
        if (step == 0)
            join(bed, "a");
        else if (step == 1)
            ASK(bed, diamonds(bed, 101)); /* It does not jump the queue. */
        else
            testbed_advance(bed, 1);
        assert_true(handover_count(bed) <= 32);
        for (size_t i = 0; i < bed->last.result_count; i++) {
            const Handover *handover = LW_BODY(bed->last.results[i].envelope, Handover);
            if (handover != NULL)
                assert_int_equal(handover->goods[0]->item->amount, next++);
        }
    }
    assert_int_equal(next, 102);
    testbed_close(bed);
}

TEST(a_listing_comes_in_pages_and_without_blobs)
{
    struct testbed *bed = counter_open();
    Deposit *deposit = diamonds(bed, 1);
    deposit->goods[0]->item->blob = lw_message_field(lw_text_bytes("nbt"));
    for (int i = 0; i < 70; i++)
        ASK(bed, deposit);
    ListMailbox *list = LW_NEW(&bed->arena, ListMailbox);
    size_t count = 0;
    do {
        const MailboxPage *page = REPLY(ASK(bed, list), MailboxPage);
        assert_int_equal(page->deliveries[0]->goods[0]->item->blob.len, 0);
        count += page->n_deliveries;
        list->after = page->next;
    } while (*list->after != '\0');
    assert_int_equal(count, 70);
    list->after = "nonsense";
    assert_refused(ASK(bed, list), "BAD_FIELD");
    join(bed, "a");
    assert_int_equal(NOTICE(bed, "a", Handover)->goods[0]->item->blob.len, 3);
    testbed_close(bed);
}

TEST(a_hop_leaves_what_is_held_until_its_server_releases_it)
{
    struct testbed *bed = counter_open();
    const Handover *first = held_by_a(bed);
    join(bed, "b");
    assert_int_equal(handover_count(bed), 0);
    assert_true(release(bed, "a", first));
    const Handover *second = NOTICE(bed, "b", Handover);
    require(second != NULL);
    assert_int_equal(second->handover, 2);

    assert_false(release(bed, "a", first));
    assert_false(confirm(bed, "a", first));
    assert_false(confirm(bed, "a", second));
    assert_int_equal(bed->last.events[0]->delivery_steps[0]->kind, DELIVERY_STEP_KIND_IGNORED);
    assert_true(confirm(bed, "b", second));
    assert_false(confirm(bed, "b", second));
    testbed_close(bed);
}

TEST(a_late_quit_does_not_end_the_next_servers_claim)
{
    struct testbed *bed = counter_open();
    join(bed, "a");
    join(bed, "b");
    ASK(bed, LW_NEW(&bed->arena, ReleasePlayer), .server = "a");
    assert_string_equal(listed(bed)->server_id, "b");
    ASK(bed, LW_NEW(&bed->arena, ReleasePlayer), .server = "b");
    assert_string_equal(listed(bed)->server_id, "");
    testbed_close(bed);
}

TEST(a_server_that_releases_is_offered_it_again_only_a_second_later)
{
    struct testbed *bed = counter_open();
    assert_true(release(bed, "a", held_by_a(bed)));
    assert_int_equal(handover_count(bed), 0);
    testbed_advance(bed, 1000);
    assert_int_equal(handover_count(bed), 1);
    testbed_close(bed);
}

TEST(an_id_that_is_not_a_deliverys_is_ignored)
{
    struct testbed *bed = counter_open();
    Handover forged = *held_by_a(bed);
    const char *const ids[] = {"", "claim", "delivery:" PLAYER ":02", "delivery:" OTHER_PLAYER ":2",
                               "delivery:" PLAYER ":999999999999999999999"};
    for (size_t i = 0; i < LW_COUNT(ids); i++) {
        forged.delivery_id = LW_BORROW(ids[i]);
        assert_false(confirm(bed, "a", &forged) || release(bed, "a", &forged) ||
                     doubt(bed, "a", &forged));
    }
    assert_int_equal(listed(bed)->n_deliveries, 1);
    testbed_close(bed);
}

TEST(a_claim_needs_a_server_and_a_lease_in_range)
{
    struct testbed *bed = counter_open();
    ClaimPlayer *claim = claim_as(bed, "");
    assert_refused(ASK(bed, claim, .server = "*"), "NO_SERVER");
    claim->lease_ms = 4999;
    assert_refused(ASK(bed, claim), "BAD_FIELD");
    claim->lease_ms = INT64_MAX;
    assert_refused(ASK(bed, claim), "BAD_FIELD");
    claim->lease_ms = 5000;
    assert_int_equal(REPLY(ASK(bed, claim), PlayerClaimed)->lease_ms, 5000);
    testbed_close(bed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_delivery_waits_for_a_claim_and_ends_with_its_confirmation),
        cmocka_unit_test(a_shops_retry_deposits_once),
        cmocka_unit_test(goods_that_no_server_could_give_are_refused),
        cmocka_unit_test(a_delivery_goes_only_to_a_server_of_its_realm),
        cmocka_unit_test(a_long_queue_is_handed_over_in_steps_and_in_order),
        cmocka_unit_test(a_listing_comes_in_pages_and_without_blobs),
        cmocka_unit_test(a_hop_leaves_what_is_held_until_its_server_releases_it),
        cmocka_unit_test(a_late_quit_does_not_end_the_next_servers_claim),
        cmocka_unit_test(a_server_that_releases_is_offered_it_again_only_a_second_later),
        cmocka_unit_test(an_id_that_is_not_a_deliverys_is_ignored),
        cmocka_unit_test(a_claim_needs_a_server_and_a_lease_in_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

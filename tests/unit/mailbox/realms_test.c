/* Realms, the window, long mailboxes, and moving what waits. */
#include "tests/unit/mailbox/counter.h"

static const char *owe_in(struct testbed *bed, const char *realm)
{
    return REPLY(ASK(bed, diamonds(bed, 1), .server = "shop", .realm = realm), Deposited)
        ->delivery_id;
}

static void join_in(struct testbed *bed, const char *player, const char *realm)
{
    assert_applied(
        ASK(bed, claim_as(bed, ""), .subject = player, .realm = realm, .request_id = ""));
}

static const Handover *nth_handover(const struct testbed *bed, size_t nth)
{
    for (size_t i = 0; i < bed->last.result_count; i++)
        if (LW_BODY(bed->last.results[i].envelope, Handover) != NULL && nth-- == 0)
            return LW_BODY(bed->last.results[i].envelope, Handover);
    fail();
    return NULL;
}

static struct answer move(struct testbed *bed, const char *id, const char *realm)
{
    MoveDelivery *body = LW_NEW(&bed->arena, MoveDelivery);
    body->delivery_id = LW_BORROW(id);
    body->to_realm = LW_BORROW(realm);
    body->reason = "typo";
    return ASK(bed, body, .server = "desk", .actor = "admin");
}

TEST(a_server_gets_its_realm_in_any_case_and_what_has_none_oldest_first)
{
    static const char *const realms[] = {"Survival", "", "survivl", "SURVIVAL", "", "survival"};
    struct testbed *bed = counter_open();
    const char *ids[LW_COUNT(realms)];
    for (size_t i = 0; i < LW_COUNT(realms); i++)
        ids[i] = owe_in(bed, realms[i]);
    join_in(bed, PLAYER, "surVival");
    assert_int_equal(handover_count(bed), 5);
    for (size_t i = 0; i < 5; i++) {
        assert_string_equal(nth_handover(bed, i)->delivery_id, ids[i < 2 ? i : i + 1]);
        assert_string_equal(nth_handover(bed, i)->realm, "surVival");
    }
    owe_in(bed, "");
    assert_int_equal(handover_count(bed), 1);
    testbed_close(bed);
}

TEST(a_stake_from_a_server_with_no_realm_goes_back_to_no_other_realm)
{
    struct testbed *bed = counter_open();
    Stake *stake = LW_NEW(&bed->arena, Stake);
    stake->xp_points = 5;
    assert_refused(ASK(bed, diamonds(bed, 1), .stake = stake), "BAD_STAKE");
    const char *gift = owe_in(bed, "");
    join_in(bed, PLAYER, "survival");
    assert_int_equal(handover_count(bed), 1);
    assert_string_equal(nth_handover(bed, 0)->delivery_id, gift);
    join_in(bed, PLAYER, "");
    assert_int_equal(nth_handover(bed, 0)->goods[0]->xp_points, 5);
    testbed_close(bed);
}

TEST(a_silent_server_puts_at_most_a_window_in_doubt)
{
    struct testbed *bed = counter_open();
    for (int i = 0; i < 1000; i++)
        owe(bed);
    join(bed, "a");
    testbed_advance(bed, 10 * LEASE_MS);
    assert_int_equal(testbed_row_count(bed, &mailbox_worker, PLAYER, "case"), 128);
    assert_int_equal(testbed_row_count(bed, &mailbox_worker, PLAYER, "pending"), 1000 - 128);
    testbed_close(bed);
}

TEST(each_acknowledgement_lets_one_more_through_the_window)
{
    struct testbed *bed = counter_open();
    join(bed, "a");
    owe(bed);
    const Handover *first = nth_handover(bed, 0);
    for (int i = 1; i < 131; i++) {
        owe(bed);
        assert_int_equal(handover_count(bed), i < 128);
    }
    assert_true(confirm(bed, "a", first));
    testbed_advance(bed, 1000);
    assert_int_equal(handover_count(bed), 1);
    testbed_close(bed);
}

TEST(a_delivery_in_a_misspelt_realm_is_listed_and_moved)
{
    struct testbed *bed = counter_open();
    join_in(bed, PLAYER, "survival");
    const char *id = owe_in(bed, "survivl/1");
    const PendingPage *page = REPLY(ASK(bed, LW_NEW(&bed->arena, ListPending)), PendingPage);
    require(page->n_deliveries == 1);
    assert_string_equal(page->deliveries[0]->realm, "survivl/1");
    assert_string_equal(page->deliveries[0]->player, PLAYER);
    assert_int_equal(page->deliveries[0]->deposited_at_ms, bed->now_ms);

    assert_string_equal(REPLY(move(bed, id, "Survival"), DeliveryMoved)->from_realm, "survivl/1");
    assert_int_equal(handover_count(bed), 1);
    assert_int_equal(testbed_row_count(bed, &mailbox_worker, PLAYER, "pending"), 0);
    assert_refused(move(bed, id, "creative"), "NOT_PENDING");
    testbed_close(bed);
}

TEST(each_realm_that_a_player_has_joined_is_listed_once)
{
    struct testbed *bed = counter_open();
    join_in(bed, PLAYER, "survival");
    join_in(bed, PLAYER, "creative");
    join_in(bed, OTHER_PLAYER, "Survival");
    join_in(bed, OTHER_PLAYER, "");
    assert_int_equal(REPLY(ASK(bed, LW_NEW(&bed->arena, ListRealms)), RealmList)->n_realms, 2);
    testbed_close(bed);
}

TEST(a_page_is_as_long_as_was_asked)
{
    struct testbed *bed = counter_open();
    for (int i = 0; i < 1100; i++)
        owe(bed);
    ListMailbox *list = LW_NEW(&bed->arena, ListMailbox);
    static const uint32_t pages[][2] = {{0, 32}, {50, 50}, {5000, 1000}, {18, 18}};
    for (size_t i = 0; i < LW_COUNT(pages); i++) {
        list->limit = pages[i][0];
        const MailboxPage *page = REPLY(ASK(bed, list), MailboxPage);
        assert_int_equal(page->n_deliveries, pages[i][1]);
        list->after = page->next;
    }
    assert_string_equal(list->after, "");
    testbed_close(bed);
}

TEST(a_command_or_a_trigger_with_a_control_character_is_refused)
{
    static const char *const texts[] = {
        "say a\nop b",       "say a\rop b",      "a\tb", "a\x1b[2J", "a\x7f", "a\xc2\x85op b",
        "a\xe2\x80\xa8op b", "a\xe2\x80\xa9op b"};
    static Good *(*const makers[])(struct lw_arena *, const char *) = {
        lw_good_console_command, lw_good_player_command, lw_good_trigger};
    struct testbed *bed = counter_open();
    Deposit *deposit = diamonds(bed, 1);
    for (size_t i = 0; i < LW_COUNT(texts) * LW_COUNT(makers); i++) {
        deposit->goods[0] = makers[i % LW_COUNT(makers)](&bed->arena, texts[i / LW_COUNT(makers)]);
        assert_refused(ASK(bed, deposit), "BAD_GOODS");
    }
    deposit->goods[0] = lw_good_console_command(&bed->arena, "say ol\xc3\xa1 \xc2\xa7"
                                                             "6Steve");
    assert_applied(ASK(bed, deposit));
    testbed_close(bed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_server_gets_its_realm_in_any_case_and_what_has_none_oldest_first),
        cmocka_unit_test(a_stake_from_a_server_with_no_realm_goes_back_to_no_other_realm),
        cmocka_unit_test(a_silent_server_puts_at_most_a_window_in_doubt),
        cmocka_unit_test(each_acknowledgement_lets_one_more_through_the_window),
        cmocka_unit_test(a_delivery_in_a_misspelt_realm_is_listed_and_moved),
        cmocka_unit_test(each_realm_that_a_player_has_joined_is_listed_once),
        cmocka_unit_test(a_page_is_as_long_as_was_asked),
        cmocka_unit_test(a_command_or_a_trigger_with_a_control_character_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

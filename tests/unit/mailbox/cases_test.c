/* Cases, and what an operator can do. */
#include "tests/unit/mailbox/counter.h"

static const Handover *in_doubt(struct testbed *bed)
{
    const Handover *handover = held_by_a(bed);
    testbed_advance(bed, LEASE_MS);
    return handover;
}

static const char *open_with_goods(struct testbed *bed, const char *subject)
{
    OpenCase *open = LW_NEW(&bed->arena, OpenCase);
    open->goods = diamonds(bed, 3)->goods;
    open->n_goods = 1;
    return ASK(bed, open, .subject = subject, .realm = "survival").header->case_id;
}

TEST(a_lease_that_ends_opens_a_case_and_pays_nobody_again)
{
    struct testbed *bed = counter_open();
    in_doubt(bed);
    assert_non_null(NOTICE(bed, "a", PlayerClaimEnded));
    assert_string_equal(the_only_case(bed)->cause->code, "LEASE_ENDED");
    join(bed, "b");
    assert_int_equal(handover_count(bed), 0);
    testbed_advance(bed, 400 * DAY_MS);
    assert_int_equal(listed(bed)->deliveries[0]->state, DELIVERY_STATE_IN_DOUBT);
    testbed_close(bed);
}

TEST(its_server_can_still_close_the_case)
{
    struct testbed *bed = counter_open();
    assert_true(confirm(bed, "a", in_doubt(bed)));
    assert_int_equal(open_cases(bed)->n_cases + listed(bed)->n_deliveries, 0);
    assert_true(release(bed, "a", in_doubt(bed)));
    assert_int_equal(open_cases(bed)->n_cases, 0);
    assert_int_equal(listed(bed)->deliveries[0]->state, DELIVERY_STATE_PENDING);
    testbed_close(bed);
}

TEST(a_servers_doubt_restates_the_case_and_opens_no_second)
{
    struct testbed *bed = counter_open();
    const Handover *handover = in_doubt(bed);
    assert_true(doubt(bed, "a", handover) && doubt(bed, "a", handover));
    assert_string_equal(the_only_case(bed)->cause->code, "CANNOT_GIVE");
    testbed_close(bed);
}

TEST(received_and_discard_end_a_delivery_and_record_who_and_why)
{
    struct testbed *bed = counter_open();
    const CaseResolution ways[] = {CASE_RESOLUTION_RECEIVED, CASE_RESOLUTION_DISCARD};
    const DeliveryStepKind steps[] = {DELIVERY_STEP_KIND_CONFIRMED, DELIVERY_STEP_KIND_DISCARDED};
    for (size_t i = 0; i < LW_COUNT(ways); i++) {
        in_doubt(bed);
        resolve(bed, the_only_case(bed)->case_id, ways[i]);
        const AuditEvent *event = bed->last.events[0];
        assert_int_equal(event->delivery_steps[0]->kind, steps[i]);
        assert_string_equal(event->actor, "admin");
        assert_string_equal(fact_of(event, "reason"), "ticket 41");
        assert_int_equal(open_cases(bed)->n_cases + listed(bed)->n_deliveries, 0);
    }
    testbed_close(bed);
}

TEST(a_confirmation_of_what_an_operator_paid_again_opens_one_case)
{
    struct testbed *bed = counter_open();
    const Handover *first = in_doubt(bed);
    join(bed, "b");
    resolve(bed, the_only_case(bed)->case_id, CASE_RESOLUTION_PAY);
    assert_true(confirm(bed, "b", NOTICE(bed, "b", Handover)));
    assert_false(confirm(bed, "a", first) || confirm(bed, "a", first));
    const Case *twice = the_only_case(bed);
    assert_int_equal(twice->kind, CASE_KIND_PAID_TWICE);
    assert_contains(twice->cause->message, "admin");
    assert_refused(ASK(bed, resolution(bed, twice->case_id, CASE_RESOLUTION_PAY), .actor = "admin"),
                   "CANNOT_PAY");
    testbed_close(bed);
}

/* One has the player and gives it. The other has not, and releases it before the first has saved.
 */
TEST(two_servers_with_one_id_do_not_give_a_delivery_for_ever)
{
    struct testbed *bed = counter_open();
    const Handover *first = held_by_a(bed);
    assert_true(release(bed, "a", first));
    assert_false(confirm(bed, "a", first));
    testbed_advance(bed, 1000);
    const Handover *second = NOTICE(bed, "a", Handover);
    require(second != NULL);

    for (int resent = 0; resent < 2; resent++) {
        assert_true(release(bed, "a", second));
        testbed_advance(bed, 1000);
        assert_int_equal(handover_count(bed), 0);
        assert_string_equal(the_only_case(bed)->cause->code, "SERVER_ID_SHARED");
    }
    assert_true(confirm(bed, "a", second));
    assert_false(confirm(bed, "a", second));
    assert_int_equal(listed(bed)->n_deliveries, 0);
    assert_int_equal(the_only_case(bed)->kind, CASE_KIND_PAID_TWICE);
    assert_string_equal(the_only_case(bed)->cause->code, "SERVER_ID_SHARED");
    testbed_close(bed);
}

TEST(only_the_server_that_released_a_handover_can_contradict_that)
{
    struct testbed *bed = counter_open();
    const Handover *first = held_by_a(bed);
    join(bed, "b");
    assert_true(release(bed, "a", first));
    const Handover *second = NOTICE(bed, "b", Handover);
    require(second != NULL);
    assert_false(confirm(bed, "b", first) || confirm(bed, "a", second));
    assert_true(confirm(bed, "b", second));
    assert_int_equal(open_cases(bed)->n_cases, 0);
    testbed_close(bed);
}

TEST(a_case_of_goods_is_paid_once_in_its_own_realm)
{
    struct testbed *bed = counter_open();
    const char *id = open_with_goods(bed, PLAYER);
    resolve(bed, id, CASE_RESOLUTION_PAY);
    assert_refused(ASK(bed, resolution(bed, id, CASE_RESOLUTION_PAY), .actor = "another"),
                   "NO_SUCH_CASE");
    const MailboxPage *page = listed(bed);
    assert_int_equal(page->n_deliveries, 1);
    assert_string_equal(page->deliveries[0]->realm, "survival");
    assert_int_equal(page->deliveries[0]->goods[0]->item->amount, 3);
    testbed_close(bed);
}

TEST(only_a_case_about_no_player_can_be_paid_to_a_chosen_one)
{
    struct testbed *bed = counter_open();
    ResolveCase *pay = resolution(bed, open_with_goods(bed, OTHER_PLAYER), CASE_RESOLUTION_PAY);
    pay->player = PLAYER;
    assert_refused(ASK(bed, pay, .subject = OTHER_PLAYER, .actor = "admin"), "BAD_FIELD");
    pay = resolution(bed, open_with_goods(bed, "fight-1"), CASE_RESOLUTION_PAY);
    assert_refused(ASK(bed, pay, .subject = "fight-1", .actor = "admin"), "CANNOT_PAY");
    pay->player = PLAYER;
    assert_applied(ASK(bed, pay, .subject = "fight-1", .actor = "admin"));
    assert_int_equal(listed(bed)->n_deliveries, 1);
    testbed_close(bed);
}

TEST(a_workers_command_that_was_refused_is_a_case_that_sends_it_again)
{
    struct testbed *bed = counter_open();
    Header *header = LW_NEW(&bed->arena, Header);
    header->subject = PLAYER;
    header->origin = "crates";
    header->request_id = "crates:x:1:1";
    MailboxCommand *command = LW_NEW(&bed->arena, MailboxCommand);
    command->header = header;
    lw_message_set_body(command, diamonds(bed, 0));
    testbed_raw(bed, &mailbox_worker, PLAYER, lw_message_pack(&bed->arena, command));

    const Case *first = the_only_case(bed);
    assert_int_equal(first->kind, CASE_KIND_COMMAND);
    assert_string_equal(first->cause->code, "BAD_GOODS");
    resolve(bed, first->case_id, CASE_RESOLUTION_PAY);
    assert_non_null(SENT(bed, PLAYER, Deposit));
    assert_string_not_equal(the_only_case(bed)->case_id, first->case_id);
    testbed_close(bed);
}

TEST(resolving_needs_who_why_and_how_and_a_dry_run_changes_nothing)
{
    struct testbed *bed = counter_open();
    ResolveCase *pay = resolution(bed, open_with_goods(bed, PLAYER), CASE_RESOLUTION_UNSPECIFIED);
    assert_refused(ASK(bed, pay, .actor = "admin"), "BAD_FIELD");
    pay->resolution = CASE_RESOLUTION_PAY;
    assert_refused(ASK(bed, pay), "NO_WHO_OR_WHY");
    pay->dry_run = true;
    struct answer answer = ASK(bed, pay, .actor = "admin");
    assert_refused(answer, "DRY_RUN");
    assert_string_equal(REPLY(answer, Case)->case_id, pay->case_id);
    assert_string_equal(bed->last.events[0]->outcome, "dry_run");
    pay->reason = " ";
    assert_refused(ASK(bed, pay, .actor = "admin"), "NO_WHO_OR_WHY");
    assert_int_equal(open_cases(bed)->n_cases, 1);
    assert_int_equal(listed(bed)->n_deliveries, 0);
    testbed_close(bed);
}

TEST(cases_are_listed_oldest_first_in_pages)
{
    struct testbed *bed = counter_open();
    for (int i = 0; i < 130; i++) {
        open_with_goods(bed, lw_text_format(&bed->arena, "fight-%d", i % 7));
        testbed_advance(bed, 1);
    }
    ListCases *list = LW_NEW(&bed->arena, ListCases);
    int64_t next_ms = bed->now_ms - 130;
    do {
        const CasePage *page = REPLY(ASK(bed, list), CasePage);
        for (size_t i = 0; i < page->n_cases; i++)
            assert_int_equal(page->cases[i]->opened_at_ms, next_ms++);
        list->after = page->next;
    } while (*list->after != '\0');
    assert_int_equal(next_ms, bed->now_ms);
    list->of_subject = true;
    assert_int_equal(REPLY(ASK(bed, list, .subject = "fight-0"), CasePage)->n_cases, 19);
    testbed_close(bed);
}

static Reissue *reissue_of(struct testbed *bed, const char *record, uint32_t position,
                           const char *serial)
{
    RecordedItem *recorded = LW_NEW(&bed->arena, RecordedItem);
    recorded->position = position;
    recorded->item = lw_item_new(&bed->arena, "BOW", 1);
    recorded->item->serial = LW_BORROW(serial);
    Reissue *reissue = LW_NEW(&bed->arena, Reissue);
    reissue->record = LW_BORROW(record);
    reissue->reason = "rollback";
    LW_APPEND(&bed->arena, reissue->items, reissue->n_items, recorded);
    return reissue;
}

TEST(an_item_is_reissued_once_for_ever_and_never_while_it_is_owed)
{
    struct testbed *bed = counter_open();
    const Handover *handover = held_by_a(bed);
    Reissue *reissue = reissue_of(bed, handover->delivery_id, 1, "");
    assert_refused(ASK(bed, reissue, .actor = "admin"), "STILL_OWED");
    confirm(bed, "a", handover);
    assert_refused(ASK(bed, reissue), "NO_WHO_OR_WHY");
    reissue->dry_run = true;
    assert_refused(ASK(bed, reissue, .actor = "admin"), "DRY_RUN");
    assert_int_equal(handover_count(bed), 0);
    reissue->dry_run = false;
    assert_applied(ASK(bed, reissue, .actor = "admin"));
    assert_true(confirm(bed, "a", NOTICE(bed, "a", Handover)));

    testbed_advance(bed, 400 * DAY_MS);
    assert_refused(ASK(bed, reissue, .actor = "another"), "ALREADY_REISSUED");
    assert_applied(ASK(bed, reissue_of(bed, handover->delivery_id, 2, ""), .actor = "admin"));
    testbed_close(bed);
}

TEST(an_item_with_a_serial_is_reissued_once_whichever_record_names_it)
{
    struct testbed *bed = counter_open();
    assert_applied(ASK(bed, reissue_of(bed, "enchant:r1", 1, "bow-7"), .actor = "admin"));
    assert_refused(ASK(bed, reissue_of(bed, "workshop:r2", 3, "bow-7"), .actor = "admin"),
                   "ALREADY_REISSUED");
    testbed_close(bed);
}

TEST(a_malformed_reissue_is_refused)
{
    struct testbed *bed = counter_open();
    assert_refused(ASK(bed, reissue_of(bed, "", 1, ""), .actor = "admin"), "BAD_FIELD");
    assert_refused(ASK(bed, reissue_of(bed, "r", 0, ""), .actor = "admin"), "BAD_FIELD");
    Reissue *reissue = reissue_of(bed, "r", 1, "");
    LW_APPEND(&bed->arena, reissue->items, reissue->n_items, reissue->items[0]);
    assert_refused(ASK(bed, reissue, .actor = "admin"), "BAD_FIELD");
    reissue->items[0]->item = NULL;
    assert_refused(ASK(bed, reissue, .actor = "admin"), "BAD_FIELD");
    reissue->n_items = 0;
    assert_refused(ASK(bed, reissue, .actor = "admin"), "BAD_GOODS");
    assert_int_equal(listed(bed)->n_deliveries, 0);
    testbed_close(bed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lease_that_ends_opens_a_case_and_pays_nobody_again),
        cmocka_unit_test(its_server_can_still_close_the_case),
        cmocka_unit_test(a_servers_doubt_restates_the_case_and_opens_no_second),
        cmocka_unit_test(received_and_discard_end_a_delivery_and_record_who_and_why),
        cmocka_unit_test(a_confirmation_of_what_an_operator_paid_again_opens_one_case),
        cmocka_unit_test(two_servers_with_one_id_do_not_give_a_delivery_for_ever),
        cmocka_unit_test(only_the_server_that_released_a_handover_can_contradict_that),
        cmocka_unit_test(a_case_of_goods_is_paid_once_in_its_own_realm),
        cmocka_unit_test(only_a_case_about_no_player_can_be_paid_to_a_chosen_one),
        cmocka_unit_test(a_workers_command_that_was_refused_is_a_case_that_sends_it_again),
        cmocka_unit_test(resolving_needs_who_why_and_how_and_a_dry_run_changes_nothing),
        cmocka_unit_test(cases_are_listed_oldest_first_in_pages),
        cmocka_unit_test(an_item_is_reissued_once_for_ever_and_never_while_it_is_owed),
        cmocka_unit_test(an_item_with_a_serial_is_reissued_once_whichever_record_names_it),
        cmocka_unit_test(a_malformed_reissue_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

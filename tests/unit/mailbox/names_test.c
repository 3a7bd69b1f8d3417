/* Players' names, and grants to them. */
#include "game/name.h"
#include "tests/unit/mailbox/counter.h"

static void join_as(struct testbed *bed, const char *player, const char *name)
{
    testbed_advance(bed, 1);
    assert_applied(ASK(bed, claim_as(bed, name), .subject = player, .request_id = ""));
}

/* "" if nobody has the name. */
static const char *owner_of(struct testbed *bed, const char *name)
{
    struct answer answer =
        ASK(bed, LW_NEW(&bed->arena, LookUpName), .subject = lw_name_subject(&bed->arena, name));
    return lw_text_equal(refusal_of(answer), "UNKNOWN_NAME") ? ""
                                                             : REPLY(answer, NameOwner)->player;
}

static GrantByName *grant_of(struct testbed *bed, const void *body)
{
    GrantByName *grant = LW_NEW(&bed->arena, GrantByName);
    lw_message_set_body(grant, body);
    return grant;
}

TEST(a_join_records_a_name_that_is_found_in_any_letter_case)
{
    struct testbed *bed = counter_open();
    assert_string_equal(owner_of(bed, "Steve"), "");
    join_as(bed, PLAYER, "Steve");
    assert_string_equal(owner_of(bed, "sTEVE"), PLAYER);
    assert_string_equal(listed(bed)->name, "Steve");
    testbed_close(bed);
}

TEST(a_bedrock_name_is_not_the_java_name_that_it_resembles)
{
    struct testbed *bed = counter_open();
    join_as(bed, PLAYER, ".Big_Steve");
    join_as(bed, OTHER_PLAYER, "*Big Steve");
    assert_string_equal(owner_of(bed, ".big steve"), PLAYER);
    assert_string_equal(owner_of(bed, "*BIG_STEVE"), OTHER_PLAYER);
    assert_string_equal(owner_of(bed, "Big_Steve"), "");
    testbed_close(bed);
}

TEST(a_name_follows_its_latest_join)
{
    struct testbed *bed = counter_open();
    join_as(bed, PLAYER, "Steve");
    join_as(bed, OTHER_PLAYER, "steve");
    join_as(bed, PLAYER, "Alex");
    assert_string_equal(owner_of(bed, "Steve"), OTHER_PLAYER);
    join_as(bed, PLAYER, "Sunny");
    assert_string_equal(owner_of(bed, "Alex"), "");
    testbed_close(bed);
}

TEST(a_name_that_cannot_be_recorded_does_not_stop_deliveries)
{
    struct testbed *bed = counter_open();
    owe(bed);
    join_as(bed, PLAYER, "a; op b");
    assert_int_equal(handover_count(bed), 1);
    assert_string_equal(listed(bed)->name, "");
    testbed_close(bed);
}

TEST(only_the_mailbox_records_names)
{
    struct testbed *bed = counter_open();
    RecordName *record = LW_NEW(&bed->arena, RecordName);
    record->owner = LW_NEW(&bed->arena, NameOwner);
    record->owner->player = PLAYER;
    assert_refused(ASK(bed, record, .subject = "name:steve"), "WORKERS_ONLY");
    assert_refused(ASK(bed, LW_NEW(&bed->arena, LookUpName), .subject = "name:Steve"),
                   "BAD_SUBJECT");
    testbed_close(bed);
}

TEST(grants_to_an_unknown_name_wait_for_its_first_join)
{
    struct testbed *bed = counter_open();
    for (int i = 0; i < 40; i++) {
        struct answer answer =
            ASK(bed, grant_of(bed, diamonds(bed, 1)), .subject = "name:steve", .realm = "survival");
        assert_true(REPLY(answer, NameGrant)->taken);
    }
    struct answer unknown = ASK(bed, LW_NEW(&bed->arena, LookUpName), .subject = "name:steve");
    assert_contains(unknown.header->refusal->message, "wait for it: 32 or more");
    testbed_advance(bed, 100 * DAY_MS);
    join_as(bed, PLAYER, "STEVE");
    join_as(bed, OTHER_PLAYER, "Alex");
    join_as(bed, PLAYER, "STEVE");
    assert_int_equal(testbed_row_count(bed, &mailbox_worker, PLAYER, "delivery/"), 40);
    assert_string_equal(listed(bed)->deliveries[0]->realm, "survival");
    testbed_close(bed);
}

TEST(a_retry_pays_once_even_if_the_grant_outwaited_its_receipt)
{
    struct testbed *bed = counter_open();
    const GrantByName *grant = grant_of(bed, diamonds(bed, 1));
    ASK(bed, grant, .subject = "name:steve", .request_id = "order");
    testbed_advance(bed, 20 * DAY_MS);
    assert_applied(ASK(bed, grant, .subject = "name:steve", .request_id = "order"));
    testbed_advance(bed, 20 * DAY_MS);
    join_as(bed, PLAYER, "Steve");
    assert_applied(ASK(bed, grant, .subject = "name:steve", .request_id = "order"));
    assert_int_equal(listed(bed)->n_deliveries, 1);
    testbed_close(bed);
}

TEST(a_grant_to_a_known_name_is_passed_on_unless_its_sender_will)
{
    struct testbed *bed = counter_open();
    join_as(bed, PLAYER, "Steve");
    GiveKeys *keys = LW_NEW(&bed->arena, GiveKeys);
    keys->crate = "vote";
    GrantByName *grant = grant_of(bed, keys);
    assert_refused(ASK(bed, grant, .subject = "name:steve"), "BAD_AMOUNT");
    keys->amount = 2;
    assert_true(REPLY(ASK(bed, grant, .subject = "name:steve"), NameGrant)->taken);
    assert_int_equal(SENT(bed, PLAYER, GiveKeys)->amount, 2);

    grant->sender_forwards = true;
    const NameGrant *answer = REPLY(ASK(bed, grant, .subject = "name:steve"), NameGrant);
    assert_false(answer->taken);
    assert_string_equal(answer->player, PLAYER);
    assert_int_equal(bed->last.sent_count, 0);
    testbed_close(bed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_join_records_a_name_that_is_found_in_any_letter_case),
        cmocka_unit_test(a_bedrock_name_is_not_the_java_name_that_it_resembles),
        cmocka_unit_test(a_name_follows_its_latest_join),
        cmocka_unit_test(a_name_that_cannot_be_recorded_does_not_stop_deliveries),
        cmocka_unit_test(only_the_mailbox_records_names),
        cmocka_unit_test(grants_to_an_unknown_name_wait_for_its_first_join),
        cmocka_unit_test(a_retry_pays_once_even_if_the_grant_outwaited_its_receipt),
        cmocka_unit_test(a_grant_to_a_known_name_is_passed_on_unless_its_sender_will),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

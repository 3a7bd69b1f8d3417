/* The commands that every worker takes. */
#include "base/text.h"
#include "proto/admin.h"
#include "tests/unit/decision/requests.h"

static Balance **only_balance(struct testbed *bed, const char *ledger, int64_t amount)
{
    Balance **list = LW_ALLOC(&bed->arena, Balance *, 1);
    list[0] = LW_NEW(&bed->arena, Balance);
    list[0]->ledger = LW_BORROW(ledger);
    list[0]->amount = amount;
    return list;
}

static ImportBalances *import(struct testbed *bed, const char *source, int64_t amount)
{
    ImportBalances *body = LW_NEW(&bed->arena, ImportBalances);
    body->source = LW_BORROW(source);
    body->balances = only_balance(bed, "fragments", amount);
    body->n_balances = 1;
    return body;
}

TEST(an_import_adds_once_and_a_corrected_one_corrects)
{
    struct testbed *bed = open_bed();
    assert_applied(ASK(bed, give(bed, 5)));
    assert_applied(ASK(bed, import(bed, "", 100)));
    assert_int_equal(balance(bed), 105);
    testbed_advance(bed, 400 * DAY_MS);
    assert_int_equal(REPLY(ASK(bed, import(bed, "", 100)), BalancesChanged)->changes[0]->delta, 0);
    assert_int_equal(bed->last.event_count, 0);
    assert_applied(ASK(bed, import(bed, "", 70)));
    assert_applied(ASK(bed, import(bed, "skyblock", 70)));
    assert_int_equal(balance(bed), 145);
    assert_int_equal(testbed_row_count(bed, &fragments_worker, PLAYER, "$receipt/"), 1);
    testbed_close(bed);
}

TEST(a_dry_run_answers_and_leaves_no_trace)
{
    struct testbed *bed = open_bed();
    ImportBalances *body = import(bed, "", 100);
    body->dry_run = true;
    assert_int_equal(REPLY(ASK(bed, body), BalancesChanged)->changes[0]->balance, 100);
    assert_int_equal(bed->last.event_count, 0);
    assert_int_equal(testbed_row_count(bed, &fragments_worker, PLAYER, ""), 0);
    testbed_close(bed);
}

TEST(a_bad_import_names_its_fault_and_changes_nothing)
{
    struct testbed *bed = open_bed();
    assert_refused(ASK(bed, import(bed, "", -1)), "BAD_AMOUNT");
    assert_refused(ASK(bed, import(bed, "a/b", 1)), "BAD_FIELD");
    ImportBalances *body = import(bed, "", 1);
    LW_APPEND_COPY(&bed->arena, body->balances, body->n_balances, only_balance(bed, "gems", 1)[0]);
    assert_contains(ASK(bed, body).header->refusal->message, "no ledger 'gems'");
    body->balances[1] = body->balances[0];
    assert_contains(ASK(bed, body).header->refusal->message, "twice");
    assert_int_equal(balance(bed), 0);
    testbed_close(bed);
}

TEST(a_revocation_takes_what_is_left_once_and_records_the_shortfall)
{
    struct testbed *bed = open_bed();
    assert_applied(ASK(bed, give(bed, 100), .request_id = "order-7"));
    assert_applied(ASK(bed, spend(bed, 30)));
    RevokeGrant *revoke = LW_NEW(&bed->arena, RevokeGrant);
    revoke->grant_id = LW_BORROW("order-7");
    revoke->granted = only_balance(bed, "fragments", 100);
    revoke->n_granted = 1;
    assert_refused(ASK(bed, revoke), "BAD_FIELD");
    revoke->reason = LW_BORROW("chargeback");
    assert_int_equal(REPLY(ASK(bed, revoke), BalancesChanged)->changes[0]->shortfall, 30);
    assert_string_equal(bed->last.events[0]->facts[2]->value, "fragments 30");

    assert_applied(ASK(bed, give(bed, 38)));
    testbed_advance(bed, 400 * DAY_MS);
    assert_true(REPLY(ASK(bed, revoke), BalancesChanged)->done_before);
    assert_int_equal(balance(bed), 8);
    testbed_close(bed);
}

static StartSeason *season(struct testbed *bed, const char *name)
{
    StartSeason *start = LW_NEW(&bed->arena, StartSeason);
    start->name = LW_BORROW(name);
    start->reason = LW_BORROW("a new map");
    LW_APPEND(&bed->arena, start->resets, start->n_resets, LW_NEW(&bed->arena, LedgerPart));
    start->resets[0]->ledger = LW_BORROW("fragments");
    return start;
}

static size_t on_the_leaderboard(struct testbed *bed)
{
    return REPLY(ASK(bed, LW_NEW(&bed->arena, GetFragmentsTop)), FragmentsTop)->n_entries;
}

TEST(a_season_holds_from_its_start_before_the_sweep_has_come)
{
    struct testbed *bed = open_bed();
    assert_applied(ASK(bed, give(bed, 100), .request_id = "order-7"));
    assert_applied(ASK(bed, give(bed, 100), .subject = OTHER_PLAYER));
    assert_int_equal(on_the_leaderboard(bed), 2);
    assert_applied(ASK(bed, season(bed, "two"), .subject = "$p0", .actor = "admin"));

    assert_refused(ASK(bed, spend(bed, 1)), "NOT_ENOUGH");
    assert_string_equal(bed->last.events[0]->command, "season_reset");
    assert_string_equal(bed->last.events[0]->actor, "admin");
    assert_int_equal(on_the_leaderboard(bed), 0);
    assert_true(ASK(bed, give(bed, 100), .request_id = "order-7").header->repeated);
    assert_applied(ASK(bed, give(bed, 3)));

    testbed_advance(bed, 1);
    assert_applied(ASK(bed, season(bed, "two"), .subject = "$p0"));
    assert_int_equal(balance(bed), 3);
    assert_int_equal(testbed_balance(bed, OTHER_PLAYER, "fragments", ""), 0);
    assert_int_equal(on_the_leaderboard(bed), 1);
    testbed_close(bed);
}

TEST(the_sweep_reaches_every_subject_in_steps)
{
    enum {
        PLAYERS = 2000
    };
    struct testbed *bed = open_bed();
    for (int i = 0; i < PLAYERS; i++)
        assert_applied(
            ASK(bed, give(bed, 1),
                .subject = lw_text_format(&bed->arena, "00000000-0000-4000-8000-%012d", i)));
    assert_applied(ASK(bed, season(bed, "two"), .subject = "$p0"));
    testbed_advance(bed, 1);
    size_t movements = 0;
    for (size_t i = 0; i < bed->last.event_count; i++)
        movements += bed->last.events[i]->n_movements;
    assert_int_equal(movements, PLAYERS);
    assert_false(
        REPLY(ASK(bed, LW_NEW(&bed->arena, GetPartition), .subject = "$p2"), PartitionState)
            ->sweeping);
    testbed_close(bed);
}

TEST(a_pause_refuses_what_is_new_and_still_pays_grants)
{
    struct testbed *bed = open_bed();
    SetPause *pause = LW_NEW(&bed->arena, SetPause);
    pause->paused = true;
    pause->reason = LW_BORROW("back at six");
    assert_applied(ASK(bed, pause, .subject = "$p0", .request_id = "first"));
    assert_applied(ASK(bed, give(bed, 5)));
    struct answer answer = ASK(bed, spend(bed, 1));
    assert_refused(answer, "PAUSED");
    assert_contains(answer.header->refusal->message, "back at six");
    pause->paused = false;
    assert_applied(ASK(bed, pause, .subject = "$p0"));
    pause->paused = true; /* A late copy of the first. */
    assert_true(ASK(bed, pause, .subject = "$p0", .request_id = "first").header->repeated);
    assert_applied(ASK(bed, spend(bed, 1)));
    testbed_close(bed);
}

TEST(an_erasure_leaves_only_counters_and_marks_and_no_old_request_is_paid_again)
{
    struct testbed *bed = open_bed();
    struct ask early = {give(bed, 5), .request_id = "r", .issued_at_ms = bed->now_ms + 60000};
    assert_applied(testbed_ask(bed, early));
    for (int i = 0; i < 1100; i++)
        assert_applied(ASK(bed, give(bed, 1)));
    EraseSubject *erase = LW_NEW(&bed->arena, EraseSubject);
    erase->reason = LW_BORROW("asked for");
    assert_int_equal(REPLY(ASK(bed, erase), SubjectErased)->rows, 400);
    assert_true(REPLY(ASK(bed, erase), SubjectErased)->more);
    assert_false(REPLY(ASK(bed, erase), SubjectErased)->more);
    assert_int_equal(testbed_row_count(bed, &fragments_worker, PLAYER, ""), 1 + 1101);
    assert_int_equal(testbed_row_count(bed, &fragments_worker, PLAYER, "$import/#"), 1101);
    assert_int_equal(REPLY(ASK(bed, erase), SubjectErased)->rows, 0);
    assert_int_equal(on_the_leaderboard(bed), 0);
    assert_refused(testbed_ask(bed, early), "ERASED");
    early.request_id = "never paid";
    assert_refused(testbed_ask(bed, early), "TOO_OLD");
    assert_int_equal(balance(bed), 0);

    assert_applied(ASK(bed, erase, .subject = OTHER_PLAYER));
    assert_int_equal(testbed_row_count(bed, &fragments_worker, OTHER_PLAYER, ""), 0);
    testbed_close(bed);
}

TEST(a_chosen_id_applies_once_at_any_age_and_after_an_erasure)
{
    struct testbed *bed = open_bed();
    struct ask chosen = {spend(bed, 3), .request_id = "rank", .keep_receipt = true};
    assert_refused(testbed_ask(bed, chosen), "NOT_ENOUGH");
    testbed_advance(bed, HOUR_MS);
    assert_applied(ASK(bed, give(bed, 10)));
    assert_false(testbed_ask(bed, chosen).header->repeated);
    assert_applied(ASK(bed, spend(bed, 1), .request_id = "brief"));

    testbed_advance(bed, 400 * DAY_MS);
    assert_true(testbed_ask(bed, chosen).header->repeated);
    assert_int_equal(balance(bed), 6);
    assert_int_equal(testbed_row_count(bed, &fragments_worker, PLAYER, "$receipt/brief"), 0);
    assert_refused(ASK(bed, spend(bed, 4), .request_id = "rank", .keep_receipt = true),
                   "ID_REUSED");

    EraseSubject *erase = LW_NEW(&bed->arena, EraseSubject);
    erase->reason = LW_BORROW("asked for");
    assert_applied(ASK(bed, erase));
    testbed_advance(bed, DAY_MS);
    assert_applied(ASK(bed, give(bed, 10)));
    assert_refused(testbed_ask(bed, chosen), "ERASED");
    testbed_close(bed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_import_adds_once_and_a_corrected_one_corrects),
        cmocka_unit_test(a_dry_run_answers_and_leaves_no_trace),
        cmocka_unit_test(a_bad_import_names_its_fault_and_changes_nothing),
        cmocka_unit_test(a_revocation_takes_what_is_left_once_and_records_the_shortfall),
        cmocka_unit_test(a_season_holds_from_its_start_before_the_sweep_has_come),
        cmocka_unit_test(the_sweep_reaches_every_subject_in_steps),
        cmocka_unit_test(a_pause_refuses_what_is_new_and_still_pays_grants),
        cmocka_unit_test(
            an_erasure_leaves_only_counters_and_marks_and_no_old_request_is_paid_again),
        cmocka_unit_test(a_chosen_id_applies_once_at_any_age_and_after_an_erasure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

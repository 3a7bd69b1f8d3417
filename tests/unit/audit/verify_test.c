/* Each check of the verifier, on a sound log with one thing wrong. */
#include "base/message.h"
#include "tests/unit/audit/sample.h"
#include "tools/audit/verify/verifier.h"

#define WHOLE ((struct lw_verify_options){.keys = &sample_keys, .settled = true})

/* "kind: message" for each violation, then "unchecked: sentence", one to a line. */
static const char *findings(struct sample sample, struct lw_verify_options options)
{
    struct lw_verifier *verifier = lw_verifier_open(options);
    for (size_t i = 0; i < sample.count; i++)
        if (sample.lines[i] != NULL)
            lw_verifier_feed(verifier, sample_event(sample.lines[i]));
    const struct lw_verification *result = lw_verifier_finish(verifier);
    const char *text = "";
    for (size_t i = 0; i < result->violation_count; i++)
        text = lw_text_format(&arena, "%s%s: %s\n", text, result->violations[i].kind,
                              result->violations[i].message);
    for (size_t i = 0; i < result->unchecked_count; i++)
        text = lw_text_format(&arena, "%sunchecked: %s\n", text, result->unchecked[i]);
    lw_verifier_close(verifier);
    return text;
}

static bool has_violation(const char *text)
{
    return occurrences(text, "\n") != occurrences(text, "unchecked: ");
}

/* As Kafka may hand them over: each topic in order, and the topics in any. */
static struct sample with_worker_first(struct sample sample, const char *worker)
{
    struct sample reordered = {0};
    const char *mark = lw_text_format(&arena, ",'worker':'%s'", worker);
    for (int first = 1; first >= 0; first--)
        for (size_t i = 0; i < sample.count; i++)
            if ((strstr(sample.lines[i], mark) != NULL) == first)
                sample_append(&reordered, sample.lines[i]);
    return reordered;
}

TEST(a_sound_log_passes_whichever_topic_is_read_first)
{
    assert_string_equal(findings(sample_new(), WHOLE), "");
    assert_string_equal(findings(with_worker_first(sample_new(), "mailbox"), WHOLE), "");
}

/* A player who holds 100 shared coins, and then has one event with these fields. */
static const char *findings_after_coins(const char *fields)
{
    struct sample sample = {0};
    sample_append(&sample,
                  "{'worker':'enchant','subject':'@ann','sequence':1,'command':'give_coins',"
                  "'movements':[{'ledger':'coins','delta':100,'balance':100}]}");
    sample_append(
        &sample,
        lw_text_format(&arena, "{'worker':'enchant','subject':'@ann','sequence':2,%s}", fields));
    return findings(sample, WHOLE);
}

#define SHARED_COINS_LEAVE \
    "'command':'realm_move','movements':[{'ledger':'coins','delta':-100,'reason':'split'},"

TEST(each_realm_is_balanced_by_itself)
{
    assert_string_equal(
        findings_after_coins(
            SHARED_COINS_LEAVE
            "{'ledger':'coins','realm':'sky','delta':100,'balance':100,'reason':'split'}]"),
        "");
    static const char *const faults[][2] = {
        {SHARED_COINS_LEAVE
         "{'ledger':'coins','realm':'sky','delta':99,'balance':99,'reason':'split'}]",
         "does not give out what it takes"},
        {SHARED_COINS_LEAVE
         "{'ledger':'coins','realm':'sky','delta':100,'balance':100,'reason':'split'},"
         "{'ledger':'coins','realm':'sea','delta':100,'balance':100,'reason':'split'}]",
         "does not give out what it takes"},
        {"'command':'take_coins','realm':'sky','movements':[{'ledger':'coins','realm':'sky','delta'"
         ":-1,'balance':99}]",
         "coins in sky was 0"},
        {"'command':'give_coins','realm':'sky','movements':[{'ledger':'coins','realm':'sky','delta'"
         ":1,'balance':1}]",
         "both as a shared balance and in the realm 'sky'"},
        {"'command':'give_coins','realm':'sea','movements':[{'ledger':'coins','realm':'sky','delta'"
         ":1,'balance':1}]",
         "of the realm 'sea' moves coins in the realm 'sky'"},
    };
    for (size_t i = 0; i < LW_COUNT(faults); i++)
        assert_contains(findings_after_coins(faults[i][0]), faults[i][1]);
}

TEST(each_forged_field_is_reported)
{
    static const struct {
        enum line line;
        const char *old, *new, *finding;
    } forgeries[] = {
        {COINS_GIVEN, "'balance':1000", "'balance':1001", "ledger: coins was 0, so"},
        {COINS_GIVEN, "'delta':1000", "'delta':1001", "ledger: A movement of +1001"},
        {SWORD_STAKED, "'delta':-100", "'delta':-9223372036854775808", "past the limit"},
        {SWORD_STAKED, "'balance':900", "'balance':1000", "ledger: coins was 1000, so"},
        {SWORD_STAKED, "@roll", "0.5", "roll: The roll for 'enchant' has a value that the key"},
        {SWORD_STAKED, "@roll", "'NaN'", "has a value outside [0, 1)"},
        {SWORD_STAKED, "'picks':[1]", "'picks':[0]", "picked outcome 0, but"},
        {SWORD_STAKED, "'picks':[1]", "'picks':[]", "not as many picks as values"},
        {SWORD_STAKED, "[0,1]", "[0,2]", "do not add up to 1"},
        {SWORD_STAKED, "'firstCounter':0", "'firstCounter':5", "skipped or used twice"},
        {SWORD_STAKED, "'diceKeyId':'k1',", "", "names no dice secret"},
        {SWORD_STAKED, "'outcome':'challenge'", "'refusal':{}", "event: A refused command"},
        {SWORD_STAKED, "KIND_HELD", "KIND_CREATED", "goods: What was staked"},
        {SWORD_STAKED, "KIND_HELD", "KIND_CONSUMED", "More is taken out of a reservation"},
        {SWORD_STAKED, "KIND_HELD", "KIND_IMPOUNDED", "impounded, but no case"},
        {CHALLENGE_WON, "'end-1'", "'order-1'", "request: Request 'order-1' is applied a second"},
        {CHALLENGE_WON, "'player':'@ann'", "'player':'@bob'", "nothing goes to that mailbox"},
        {CHALLENGE_WON, "'sequence':3", "'sequence':5", "sequence: Events 3 to 4 are missing"},
        {ANNS_LOOT_DEPOSITED, "'amount':4", "'amount':5", "other goods in the mailbox"},
        {ANNS_LOOT_DEPOSITED, "delivery:@ann:2", "delivery:@ann:1", "is deposited twice"},
        {BOBS_LOOT_DEPOSITED, "fight-1:2:2", "fight-1:1:1", "applied twice, or was never sent"},
        {NAME_RECORDED, "'origin'", "'refusal':{},'origin'", "refused, and no case was opened"},
        {SWORD_CONFIRMED, "'handover':1", "'handover':2", "hand-over 2, but its latest is 1"},
        {SWORD_CONFIRMED, "CONFIRMED", "HANDED_OVER", "handed over while it is held"},
        {GROUP_PICKED, "'skills'", "'casino'", "event: This event names no known worker"},
    };
    for (size_t i = 0; i < LW_COUNT(forgeries); i++) {
        struct sample sample = sample_new();
        const char **line = &sample.lines[forgeries[i].line];
        *line = replaced(*line, forgeries[i].old, forgeries[i].new);
        assert_contains(findings(sample, WHOLE), forgeries[i].finding);
        assert_contains(findings(with_worker_first(sample, "mailbox"), WHOLE),
                        forgeries[i].finding);
    }
}

/* Each is what follows the sequence number in an event of Ann's at the fragments worker. */
static const char *findings_for(const char *first, const char *second)
{
    struct sample sample = {0};
    const char *const events[] = {first, second};
    for (size_t i = 0; i < LW_COUNT(events); i++)
        sample_append(&sample,
                      lw_text_format(&arena,
                                     "{'worker':'fragments','subject':'@ann','sequence':%zu,"
                                     "'decidedAtMs':%zu,%s}",
                                     i + 1, i * 40000000000, events[i]));
    return findings(sample, WHOLE);
}

TEST(a_line_of_an_order_is_paid_once_at_any_age)
{
    const char *first = "'requestId':'o1','orderLines':['keys:vote']";
    assert_string_equal(findings_for(first, "'requestId':'o1','orderLines':['keys:relic']"), "");
    assert_contains(
        findings_for(first, "'requestId':'r','orderId':'o1','orderLines':['keys:vote']"),
        "Order 'o1' gives 'keys:vote' a second time");
}

TEST(a_request_whose_receipt_is_kept_is_applied_once_at_any_age)
{
    const char *plain = "'requestId':'fine'", *kept = "'requestId':'fine','receiptKept':true";
    assert_string_equal(findings_for(plain, plain), "");
    assert_contains(findings_for(kept, plain), "Request 'fine' is applied a second time");
}

TEST(a_debt_follows_on_and_is_repaid_from_its_balance)
{
    const char *revoked = "'command':'revoke_grant','debts':[{'ledger':'f','delta':9,'balance':9}]";
    const char *repaid = "'movements':[{'ledger':'f','delta':5,'balance':5},"
                         "{'ledger':'f','delta':-5,'reason':'debt'}],"
                         "'debts':[{'ledger':'f','delta':-5,'balance':4,'reason':'repaid'}]";
    assert_string_equal(findings_for(revoked, repaid), "");
    assert_contains(findings_for(revoked, replaced(repaid, "'balance':4", "'balance':3")),
                    "the debt in f was 9");
    assert_contains(findings_for(revoked, replaced(repaid, "'debt'}", "'spend'}")), "to match");
    assert_contains(findings_for(replaced(revoked, "revoke_grant", "spend"), repaid), "to match");
}

TEST(any_event_that_comes_twice_is_reported)
{
    for (size_t i = 0; i < LINE_COUNT; i++) {
        struct sample sample = sample_new();
        sample_append(&sample, sample.lines[i]);
        assert_contains(findings(sample, WHOLE), "repeated or out of order");
    }
}

TEST(a_missing_event_is_reported_unless_nothing_follows_from_it)
{
    for (size_t i = 0; i < LINE_COUNT; i++) {
        struct sample sample = sample_new();
        sample.lines[i] = NULL;
        assert_int_equal(has_violation(findings(sample, WHOLE)),
                         i != LOOT_IN_DOUBT && i != GROUP_PICKED);
    }
}

TEST(a_delivery_is_confirmed_at_most_once)
{
    struct sample sample = sample_new();
    sample_append(&sample, replaced(sample.lines[SWORD_CONFIRMED], "'sequence':4", "'sequence':6"));
    assert_contains(findings(sample, WHOLE), "is confirmed after it ended");
}

TEST(a_command_not_yet_applied_is_lost_only_once_the_cluster_has_settled)
{
    struct sample sample = sample_new();
    sample.lines[BOBS_LOOT_DEPOSITED] = NULL;
    const char *running = findings(sample, (struct lw_verify_options){.keys = &sample_keys});
    assert_false(has_violation(running));
    assert_contains(running, "may be on their way: 1.");
    assert_contains(findings(sample, WHOLE), "and never applied");
}

TEST(a_log_that_starts_anywhere_passes_and_says_what_it_took_on_trust)
{
    struct lw_verify_options options = WHOLE;
    options.start_expired = true;
    struct sample sample = sample_new();
    for (size_t i = 0; i < SWORD_CONFIRMED; i++) {
        sample.lines[i] = NULL;
        assert_false(has_violation(findings(sample, options)));
        assert_contains(findings(sample, options), "unchecked: ");
    }
    sample = sample_new();
    sample.lines[SWORD_STAKED] = NULL;
    assert_contains(findings(sample, options), "Events 2 to 2 are missing");
}

TEST(without_the_secret_picks_are_checked_and_values_are_not)
{
    struct lw_verify_options options = {.settled = true};
    struct sample sample = sample_new();
    sample.lines[SWORD_STAKED] = replaced(sample.lines[SWORD_STAKED], "@roll", "0.5");
    assert_string_equal(findings(sample, options),
                        "unchecked: Rolls not recomputed, because there is no dice secret: 1.\n");
    sample.lines[SWORD_STAKED] = replaced(sample.lines[SWORD_STAKED], "'picks':[1]", "'picks':[0]");
    assert_contains(findings(sample, options), "picked outcome 0");
}

static const char *odds_findings(int hits, int throws, double chance)
{
    struct sample sample = {0};
    for (int i = 0; i < throws; i++)
        sample_append(
            &sample,
            lw_text_format(&arena,
                           "{'worker':'workshop','subject':'@ann','sequence':%d,"
                           "'diceKeyId':'k1','rolls':[{'purpose':'scrap','firstCounter':%d,"
                           "'values':[%s],'picks':[%d],'chances':[%g,%g]}]}",
                           i + 1, i, i < hits ? "0" : "0.9", i >= hits, chance, 1 - chance));
    return findings(sample, (struct lw_verify_options){0});
}

TEST(loaded_dice_show_without_the_secret_and_luck_does_not)
{
    assert_contains(odds_findings(400, 1000, 0.25), "odds: 'scrap' gave 'hit' 400 times in 1000");
    assert_false(has_violation(odds_findings(290, 1000, 0.25)));
    assert_false(has_violation(odds_findings(1, 3, 0.00001)));
}

static struct sample with_a_scrapping(int revision, int minute, int amount)
{
    const char *item = lw_text_format(
        &arena,
        "{'item':{'material':'DIAMOND_SWORD','amount':%d,'serial':'sword-1','revision':%d}}",
        amount, revision);
    struct sample sample = sample_new();
    sample_append(&sample,
                  lw_text_format(&arena,
                                 "{'decidedAtMs':%lld,'worker':'workshop','subject':'@bob',"
                                 "'sequence':1,'serverId':'skyblock','flows':["
                                 "{'kind':'FLOW_KIND_STAKED','good':%s},"
                                 "{'kind':'FLOW_KIND_CONSUMED','good':%s}]}",
                                 1772366400001LL + minute * 60000, item, item));
    return sample;
}

TEST(a_revision_staked_twice_is_a_copy_whichever_stake_is_read_first)
{
    const int while_held = SWORD_STAKED, after_consumed = LINE_COUNT;
    for (int minute = while_held; minute <= after_consumed; minute++) {
        struct sample sample = with_a_scrapping(0, minute, 1);
        const char *expected = "duplicate_item: Revision 0 of item 'sword-1' is staked from server "
                               "'skyblock'";
        assert_contains(findings(sample, WHOLE), expected);
        assert_contains(findings(with_worker_first(sample, "workshop"), WHOLE), expected);
    }
}

TEST(the_next_revision_a_stack_and_an_item_that_came_back_are_no_copies)
{
    assert_string_equal(findings(with_a_scrapping(1, LINE_COUNT, 1), WHOLE), "");
    assert_string_equal(findings(with_a_scrapping(0, LINE_COUNT, 2), WHOLE), "");
    struct sample sample = with_a_scrapping(0, LINE_COUNT, 1);
    for (size_t i = CHALLENGE_WON; i <= SWORD_DEPOSITED; i++)
        sample.lines[i] = replaced(sample.lines[i], "'revision':1", "'revision':0");
    assert_string_equal(findings(with_worker_first(sample, "workshop"), WHOLE), "");
}

TEST(the_verb_exits_with_1_and_lists_violations)
{
    struct sample sample = sample_new();
    struct captured run = LOOTWORKS("verify", "--file", sample_file(sample), "--json");
    assert_int_equal(run.status, 0);
    assert_contains(run.out, "\"events\":13,");
    assert_contains(run.out, "\"violations\":[]");

    sample_append(&sample, "{'worker':");
    run = LOOTWORKS("verify", "--file", sample_file(sample));
    assert_int_equal(run.status, 1);
    assert_contains(run.out, "sample.jsonl:14: This line is not a whole JSON object.");
}

TEST(a_repeated_request_shows_after_any_number_of_others_and_across_midnight)
{
    const int64_t before_midnight_ms = 1772409599000, day_ms = 86400000;
    const struct {
        int64_t later_ms;
        uint64_t violations;
    } repeats[] = {{2000, 1}, {day_ms - 1, 1}, {day_ms, 0}};
    for (size_t r = 0; r < LW_COUNT(repeats); r++) {
        struct lw_verifier *verifier = lw_verifier_open(WHOLE);
        AuditEvent *event = LW_NEW(&arena, AuditEvent);
        event->worker = "crates";
        event->subject = ANN;
        event->command = "reserve";
        for (size_t i = 0; i <= 5000; i++) {
            event->sequence = i + 1;
            event->request_id = lw_text_format(&arena, "click-%zu", i % 5000);
            event->decided_at_ms = before_midnight_ms + (i < 5000 ? 0 : repeats[r].later_ms);
            lw_verifier_feed(verifier, event);
        }
        assert_int_equal(lw_verifier_finish(verifier)->violation_total, repeats[r].violations);
        lw_verifier_close(verifier);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sound_log_passes_whichever_topic_is_read_first),
        cmocka_unit_test(each_realm_is_balanced_by_itself),
        cmocka_unit_test(each_forged_field_is_reported),
        cmocka_unit_test(a_line_of_an_order_is_paid_once_at_any_age),
        cmocka_unit_test(a_request_whose_receipt_is_kept_is_applied_once_at_any_age),
        cmocka_unit_test(a_debt_follows_on_and_is_repaid_from_its_balance),
        cmocka_unit_test(any_event_that_comes_twice_is_reported),
        cmocka_unit_test(a_missing_event_is_reported_unless_nothing_follows_from_it),
        cmocka_unit_test(a_delivery_is_confirmed_at_most_once),
        cmocka_unit_test(a_command_not_yet_applied_is_lost_only_once_the_cluster_has_settled),
        cmocka_unit_test(a_log_that_starts_anywhere_passes_and_says_what_it_took_on_trust),
        cmocka_unit_test(without_the_secret_picks_are_checked_and_values_are_not),
        cmocka_unit_test(loaded_dice_show_without_the_secret_and_luck_does_not),
        cmocka_unit_test(a_revision_staked_twice_is_a_copy_whichever_stake_is_read_first),
        cmocka_unit_test(the_next_revision_a_stack_and_an_item_that_came_back_are_no_copies),
        cmocka_unit_test(the_verb_exits_with_1_and_lists_violations),
        cmocka_unit_test(a_repeated_request_shows_after_any_number_of_others_and_across_midnight),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Dice periods: what is published when, and what it lets anyone check. */
#include "decision/admin.h"
#include "tests/unit/events/party.h"

#define TODAY 1 /* Its place in an answer, after yesterday. */

static struct lw_published_dice published;

static const DicePeriods *ask_periods(void)
{
    const DicePeriods *periods =
        REPLY(SAY(NEW(GetDicePeriods), .worker = lw_worker_named("crates")), DicePeriods);
    for (size_t i = 0; i < periods->n_periods; i++)
        assert_null(lw_published_dice_add(&bed->arena, &published, periods->periods[i]));
    return periods;
}

static struct answer end_period(int partition, uint32_t next, bool dry_run)
{
    EndDicePeriod *end = NEW(EndDicePeriod);
    end->next = next;
    return SAY(end, .subject = lw_text_format(&bed->arena, "$p%d", partition),
               .worker = lw_worker_named("crates"), .dry_run = dry_run);
}

/* With 0, the partitions only learn what time it is. */
static void end_everywhere(uint32_t next)
{
    for (int i = 0; i < TESTBED_PARTITIONS; i++)
        assert_applied(end_period(i, next, false));
}

static int open_table(void **state)
{
    published = (struct lw_published_dice){0};
    party_open(state);
    end_everywhere(0);
    return 0;
}

#define TABLE_TEST(name) cmocka_unit_test_setup_teardown(name, open_table, party_close)

static uint64_t rolls_confirmed(void)
{
    struct lw_verifier *verifier =
        lw_verifier_open((struct lw_verify_options){.published = &published, .rolls_only = true});
    for (size_t i = 0; i < party_log_count; i++)
        lw_verifier_feed(verifier, party_log[i]);
    const struct lw_verification *result = lw_verifier_finish(verifier);
    assert_int_equal(result->violation_total, 0);
    uint64_t count = result->rolls_recomputed;
    lw_verifier_close(verifier);
    return count;
}

TEST(a_day_is_committed_to_the_day_before_and_revealed_the_day_after)
{
    const DicePeriod *tomorrow = ask_periods()->periods[TODAY + 1];
    party_wait(LW_DAY_MS);
    assert_applied(open_crate("vote", 7, true));
    assert_string_equal(party_event("reserve_opening")->dice_key_id,
                        lw_text_format(&bed->arena, "%s/2026-01-02/0", tomorrow->secret));
    end_everywhere(0);
    const DicePeriod *today = ask_periods()->periods[TODAY];
    assert_string_equal(today->commitment, tomorrow->commitment);
    assert_string_equal(today->key, "");
    assert_int_equal(rolls_confirmed(), 0);

    party_wait(LW_DAY_MS);
    end_everywhere(0);
    assert_int_equal(ask_periods()->periods[TODAY - 1]->revealed_parts, LW_DICE_PARTS);
    assert_int_equal(rolls_confirmed(), 7);
}

TEST(a_key_stays_secret_until_every_partition_has_moved_on)
{
    uint32_t next = ask_periods()->running + 1;
    for (int i = 0; i < TESTBED_PARTITIONS; i++) {
        assert_applied(end_period(i, next + 1, true));
        assert_string_equal(ask_periods()->periods[TODAY]->key, "");
        assert_applied(end_period(i, next, false));
    }
    assert_int_equal(ask_periods()->periods[TODAY]->revealed_parts, 1);
    bed->other_partitions = TESTBED_RESTORING;
    assert_string_equal(ask_periods()->periods[TODAY]->key, "");
    assert_refused(end_period(0, UINT32_MAX, false), "BAD_FIELD");
}

TEST(a_revealed_part_confirms_its_own_rolls_and_none_of_the_next)
{
    assert_applied(open_crate("vote", 3, true));
    end_everywhere(ask_periods()->running + 1);
    assert_applied(open_crate("vote", 4, true));
    ask_periods();
    assert_int_equal(rolls_confirmed(), 3);
    end_everywhere(ask_periods()->running + 1);
    ask_periods();
    assert_int_equal(rolls_confirmed(), 7);
}

TEST(an_open_opening_holds_its_key_back_and_a_refund_still_does_not_reroll)
{
    const OpeningReserved *first = REPLY(open_crate("vote", 50, false), OpeningReserved);
    end_everywhere(ask_periods()->running + 1);
    assert_string_equal(ask_periods()->periods[TODAY]->key, "");
    assert_applied(SAY(NEW(CancelOpening)));
    assert_int_equal(ask_periods()->periods[TODAY]->revealed_parts, 1);

    party_wait(3 * LW_DAY_MS);
    const OpeningRevealed *second = REPLY(open_crate("vote", 50, true), OpeningRevealed);
    for (size_t i = 0; i < 50; i++)
        assert_string_equal(second->prizes[i]->id, first->prizes[i]->id);
}

TEST(clocks_that_were_ahead_never_bring_a_revealed_key_back)
{
    bed->now_ms += 10 * LW_DAY_MS;
    end_everywhere(0);
    ask_periods();
    bed->now_ms -= 10 * LW_DAY_MS;
    assert_applied(open_crate("vote", 1, true));
    assert_int_equal(party_event("reserve_opening")->decided_at_ms, bed->now_ms);
    assert_contains(party_event("reserve_opening")->dice_key_id, "/2026-01-11/0");
}

TEST(a_partition_from_a_backup_or_an_older_release_skips_the_keys_of_today)
{
    uint32_t today = lw_dice_period_at(bed->now_ms);
    Progress fresh = {.now_ms = bed->now_ms}, inherited = fresh;
    lw_dice_period_advance(&fresh, 0);
    lw_dice_period_advance(&inherited, bed->now_ms - 1);
    assert_int_equal(fresh.dice_period, today);
    assert_int_equal(inherited.dice_period, today + LW_DICE_PARTS);
}

TEST(a_forged_key_commitment_or_roll_is_noticed)
{
    assert_applied(open_crate("vote", 1, true));
    end_everywhere(ask_periods()->running + 1);
    const DicePeriods *periods = ask_periods();
    DicePeriod forged = *periods->periods[TODAY];
    forged.key = periods->periods[TODAY - 1]->key;
    assert_contains(lw_published_dice_add(&bed->arena, &published, &forged), "does not match");
    forged = *periods->periods[TODAY - 1];
    forged.day = periods->periods[TODAY]->day;
    assert_contains(lw_published_dice_add(&bed->arena, &published, &forged), "two different");

    struct lw_verify_options options = {.published = &published, .rolls_only = true};
    AuditEvent *event = party_event("reserve_opening");
    event->rolls[0]->values[0] /= 2;
    assert_contains(party_violations(options), "does not give");
    event->dice_key_id = "other/2026-01-01/0";
    assert_contains(party_violations(options), "not among that day's commitments");
    event->dice_key_id = lw_text_format(&bed->arena, "%s/2025-12-31/0", forged.secret);
    party_expect_violation("whose period had ended");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TABLE_TEST(a_day_is_committed_to_the_day_before_and_revealed_the_day_after),
        TABLE_TEST(a_key_stays_secret_until_every_partition_has_moved_on),
        TABLE_TEST(a_revealed_part_confirms_its_own_rolls_and_none_of_the_next),
        TABLE_TEST(an_open_opening_holds_its_key_back_and_a_refund_still_does_not_reroll),
        TABLE_TEST(clocks_that_were_ahead_never_bring_a_revealed_key_back),
        TABLE_TEST(a_partition_from_a_backup_or_an_older_release_skips_the_keys_of_today),
        TABLE_TEST(a_forged_key_commitment_or_roll_is_noticed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

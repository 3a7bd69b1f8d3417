/* A sweep and a mass expiry proceed in steps that are small enough for players not to notice. */
#include "decision/background.h"
#include "proto/admin.h"
#include "proto/crates.h"
#include "tests/unit/events/party.h"

enum {
    PLAYERS = 1200,
    SHARE = LW_BACKGROUND_DECISIONS_PER_BATCH / TESTBED_PARTITIONS,
};

static const char *player(int number)
{
    return lw_text_format(&bed->arena, "00000000-0000-4000-8000-%012d", number);
}

TEST(a_step_of_a_sweep_resets_no_more_than_its_share_and_the_sweep_reaches_all)
{
    for (int i = 0; i < PLAYERS; i++)
        mine(player(i), NULL, NULL);
    StartSeason *start = NEW(StartSeason);
    start->name = start->reason = LW_BORROW("spring");
    LW_APPEND(&bed->arena, start->resets, start->n_resets, NEW(LedgerPart));
    start->resets[0]->ledger = LW_BORROW("fragments");
    size_t first = party_log_count;
    assert_applied(SAY(start, .subject = "$p0", .worker = lw_worker_named("fragments")));
    party_wait(1000);
    size_t in_step = 0, all = 0;
    for (size_t i = first; i < party_log_count; i++) {
        bool is_reset = lw_text_equal(party_log[i]->command, "season_reset");
        all += is_reset;
        in_step = is_reset ? in_step + 1 : 0;
        assert_true(in_step <= SHARE);
    }
    assert_int_equal(all, PLAYERS);
}

TEST(a_tick_refunds_no_more_than_its_share_of_openings_and_all_are_refunded)
{
    GiveKeys *give = NEW(GiveKeys);
    ReserveOpening *reserve = NEW(ReserveOpening);
    give->crate = reserve->crate = LW_BORROW("vote");
    give->amount = 1;
    for (int i = 0; i < PLAYERS; i++) {
        assert_applied(SAY(give, .subject = player(i)));
        assert_applied(SAY(reserve, .subject = player(i)));
    }
    bed->now_ms += LW_HOUR_MS;
    size_t all = 0;
    for (int ticks = 0; ticks < PLAYERS; ticks++) {
        testbed_raw(bed, lw_worker_named("crates"), LW_TICK_KEY, lw_text_bytes(""));
        assert_true(bed->last.event_count <= SHARE);
        all += bed->last.event_count;
    }
    assert_true(all > SHARE);
    party_wait(1);
    assert_int_equal(all + bed->last.event_count, PLAYERS);
    party_log_count = 0; /* It lacks the events of the raw ticks. */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PARTY_TEST(a_step_of_a_sweep_resets_no_more_than_its_share_and_the_sweep_reaches_all),
        PARTY_TEST(a_tick_refunds_no_more_than_its_share_of_openings_and_all_are_refunded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The rules of an undo, and the command that the audit log's events are turned into. */
#include "base/random.h"
#include "decision/admin.h"
#include "operations/balances/changed.h"
#include "proto/enchant.h"
#include "tests/support/season.h"
#include "workers/enchant/enchant.h"

#define NEW(Type) LW_NEW(&bed->arena, Type)
#define DAY_MS INT64_C(86400000)

static struct testbed *bed;

static void start(void)
{
    bed = testbed_open();
    testbed_start(bed, &enchant_worker);
}

/* The command that undoes what the last ask did, or NULL if it moved nothing. */
static UndoChange *undo_of_last(void)
{
    static unsigned count;
    UndoChange *undo = NEW(UndoChange);
    undo->change_id = undo->reason = lw_text_format(&bed->arena, "change-%u", ++count);
    for (size_t i = 0; i < bed->last.event_count; i++)
        changed_add_event(&bed->arena, undo, bed->last.events[i]);
    return undo->n_changed > 0 ? undo : NULL;
}

static UndoChange *give(int64_t amount)
{
    GiveCoins *body = NEW(GiveCoins);
    body->amount = amount;
    assert_applied(ASK(bed, body));
    return undo_of_last();
}

static UndoChange *set(int64_t amount)
{
    SetCoins *body = NEW(SetCoins);
    body->amount = amount;
    assert_applied(ASK(bed, body));
    return undo_of_last();
}

static int64_t coins_less_debt(void)
{
    const DebtPage *page = REPLY(ASK(bed, NEW(ListDebts)), DebtPage);
    return testbed_balance(bed, PLAYER, "coins", "") -
           (page->n_debts > 0 ? page->debts[0]->amount : 0);
}

TEST(undoing_every_change_in_any_order_and_twice_leaves_what_was_there)
{
    enum {
        CHANGES = 12
    };
    for (uint64_t seed = 1; seed <= 40; seed++) {
        uint64_t random = seed;
        start();
        give(70);
        UndoChange *undos[CHANGES];
        for (size_t i = 0; i < CHANGES; i++) {
            int64_t amount = (int64_t)(lw_random_next(&random) % 100);
            undos[i] = amount % 2 == 0 ? set(amount) : give(amount);
            const UndoChange *early = undos[lw_random_next(&random) % (i + 1)];
            if (early != NULL && amount % 3 == 0)
                assert_applied(ASK(bed, early));
        }
        for (size_t i = 0; i < (size_t)2 * CHANGES; i++)
            if (undos[(seed + i * 5) % CHANGES] != NULL)
                assert_applied(ASK(bed, undos[(seed + i * 5) % CHANGES]));
        assert_int_equal(coins_less_debt(), 70);
        testbed_close(bed);
    }
}

TEST(an_undo_that_cannot_be_right_is_refused_and_can_come_again)
{
    start();
    give(10);
    UndoChange *undo = set(0);
    set(INT64_MAX);
    assert_refused(ASK(bed, undo), "OVERFLOW");
    set(1);
    undo->reason = " ";
    assert_refused(ASK(bed, undo), "BAD_FIELD");
    undo->reason = "mistake";
    undo->changed[0]->delta = INT64_MIN;
    assert_refused(ASK(bed, undo), "BAD_AMOUNT");
    undo->changed[0]->delta = -10;
    assert_applied(ASK(bed, undo));
    assert_int_equal(coins_less_debt(), 11);
    testbed_close(bed);
}

static struct answer undo_season(size_t number)
{
    const PartitionState *state =
        REPLY(ASK(bed, NEW(GetPartition), .subject = "$p0"), PartitionState);
    UndoSeason *undo = NEW(UndoSeason);
    undo->name = undo->reason = state->seasons[number]->name;
    return ASK(bed, undo, .subject = "$p0");
}

TEST(a_season_can_be_undone_for_30_days_and_that_undo_finished_at_any_age)
{
    start();
    start_season(bed, "coins", "");
    testbed_advance(bed, 2 * DAY_MS);
    start_season(bed, "coins", "");
    testbed_advance(bed, 29 * DAY_MS);
    assert_applied(undo_season(1));
    assert_refused(undo_season(0), "TOO_OLD");
    testbed_advance(bed, 100 * DAY_MS);
    assert_applied(undo_season(1));
    testbed_close(bed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(undoing_every_change_in_any_order_and_twice_leaves_what_was_there),
        cmocka_unit_test(an_undo_that_cannot_be_right_is_refused_and_can_come_again),
        cmocka_unit_test(a_season_can_be_undone_for_30_days_and_that_undo_finished_at_any_age),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

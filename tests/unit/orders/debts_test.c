/* What a revocation cannot take back is owed, and later income pays it first. */
#include "tests/unit/orders/shop.h"
#include "workers/crates/crates.h"
#include "workers/fragments/fragments.h"

static int64_t held(const char *player)
{
    return testbed_balance(bed, player, "fragments", "");
}

static int64_t owed(void)
{
    const DebtPage *page = REPLY(ASK(bed, NEW(ListDebts), .worker = &fragments_worker), DebtPage);
    return page->n_debts > 0 ? page->debts[0]->amount : 0;
}

static void transfer(const char *from, const char *to, int64_t thousandths)
{
    SendFragments *send = NEW(SendFragments);
    send->to = LW_BORROW(to);
    send->thousandths = thousandths;
    assert_applied(ASK(bed, send, .subject = from));
}

static RevokeGrant *revocation(Balance *granted)
{
    RevokeGrant *revoke = NEW(RevokeGrant);
    revoke->grant_id = "o1";
    revoke->reason = "chargeback";
    LW_APPEND(&bed->arena, revoke->granted, revoke->n_granted, granted);
    return revoke;
}

/* The player buys 100, sends 90 to a friend and charges back. */
static void charge_back(void)
{
    shop_open();
    assert_applied(ASK(bed, fragments(100), .request_id = "o1"));
    transfer(PLAYER, OTHER_PLAYER, 90);
    struct answer answer =
        ASK(bed, revocation(balance("fragments", "", 100)), .worker = &fragments_worker);
    assert_int_equal(REPLY(answer, BalancesChanged)->changes[0]->debt, 90);
}

TEST(every_kind_of_income_pays_the_debt_first)
{
    charge_back();
    transfer(OTHER_PLAYER, PLAYER, 50);
    assert_int_equal(REPLY(ASK(bed, fragments(20)), FragmentsBalance)->thousandths, 0);
    assert_int_equal(owed(), 20);
    assert_applied(ASK(bed, import_of(balance("fragments", "", 25)), .worker = &fragments_worker));
    assert_int_equal(owed(), 0);
    assert_int_equal(held(PLAYER), 5);
    testbed_close(bed);
}

TEST(a_debt_outlasts_a_season_and_ends_with_an_erasure)
{
    charge_back();
    StartSeason *season = NEW(StartSeason);
    season->name = season->reason = "spring";
    LW_APPEND(&bed->arena, season->resets, season->n_resets, NEW(LedgerPart));
    season->resets[0]->ledger = "fragments";
    assert_applied(ASK(bed, season, .subject = "$p0", .worker = &fragments_worker));
    testbed_advance(bed, DAY_MS);
    assert_int_equal(owed(), 90);
    shop_erase(PLAYER);
    assert_refused(ASK(bed, revocation(balance("fragments", "", 100)), .worker = &fragments_worker),
                   "ERASED");
    assert_int_equal(owed(), 0);
    testbed_close(bed);
}

TEST(staff_list_debts_and_forgive_some_or_all)
{
    charge_back();
    ListDebts *list = NEW(ListDebts);
    list->everyone = true;
    struct ask listing = {list, .subject = "debts", .worker = &fragments_worker};
    assert_string_equal(REPLY(testbed_ask(bed, listing), DebtPage)->debts[0]->subject, PLAYER);

    ForgiveDebt *forgive = NEW(ForgiveDebt);
    forgive->amount = 30;
    assert_refused(ASK(bed, forgive, .worker = &fragments_worker), "BAD_FIELD");
    forgive->reason = "paid by transfer";
    for (int i = 0; i < 2; i++)
        assert_applied(ASK(bed, forgive, .worker = &fragments_worker, .request_id = "f"));
    assert_int_equal(owed(), 60);
    forgive->amount = 0;
    assert_applied(ASK(bed, forgive, .worker = &fragments_worker));
    assert_int_equal(REPLY(testbed_ask(bed, listing), DebtPage)->n_debts, 0);
    assert_int_equal(REPLY(ASK(bed, fragments(1)), FragmentsBalance)->thousandths, 1);
    testbed_close(bed);
}

TEST(a_line_that_is_paid_after_a_revocation_is_taken_by_the_next)
{
    shop_open();
    assert_applied(ASK(bed, keys("vote", 3), .request_id = "o1"));
    RevokeGrant *revoke = revocation(balance("keys", "vote", 3));
    assert_applied(ASK(bed, revoke, .worker = &crates_worker));
    assert_applied(ASK(bed, keys("vote", 4), .request_id = "o2"));
    assert_applied(ASK(bed, keys("relic", 1), .request_id = "o1"));
    LW_APPEND(&bed->arena, revoke->granted, revoke->n_granted, balance("keys", "relic", 1));
    assert_applied(ASK(bed, revoke, .worker = &crates_worker));
    assert_int_equal(testbed_balance(bed, PLAYER, "keys", "relic"), 0);
    assert_int_equal(vote_keys(PLAYER), 4);
    testbed_close(bed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_income_pays_the_debt_first),
        cmocka_unit_test(a_debt_outlasts_a_season_and_ends_with_an_erasure),
        cmocka_unit_test(staff_list_debts_and_forgive_some_or_all),
        cmocka_unit_test(a_line_that_is_paid_after_a_revocation_is_taken_by_the_next),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

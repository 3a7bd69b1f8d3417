/* Separate ledgers, as realms.yml gives them to a new cluster. */
#include "tests/unit/realms/modes.h"

#define SEPARATE_FRAGMENTS TWO_MODES "separate: [fragments]\n"

TEST(a_new_cluster_keeps_apart_what_the_file_lists_and_shares_the_rest)
{
    modes_open(SEPARATE_FRAGMENTS);
    assert_applied(ASK(bed, fragments(1000), .realm = "survival"));
    struct answer given = ASK(bed, fragments(9000), .realm = "SkyBlock");
    assert_string_equal(given.header->realm, "skyblock");
    assert_int_equal(fragments_in("survival"), 1000);
    assert_int_equal(fragments_in("skyblock"), 9000);

    assert_applied(ASK(bed, coins(1), .realm = "survival"));
    assert_string_equal(ASK(bed, coins(2), .realm = "skyblock").header->realm, "");
    assert_applied(ASK(bed, coins(4)));
    assert_int_equal(held("coins", ""), 7);
    testbed_close(bed);
}

TEST(a_missing_or_misspelt_realm_is_refused_with_the_nearest_name)
{
    modes_open(SEPARATE_FRAGMENTS);
    assert_refused(ASK(bed, fragments(1)), "NO_REALM");
    assert_refused(ASK(bed, NEW(GetFragments)), "NO_REALM");
    assert_refused(ASK(bed, NEW(GetFragmentsTop)), "NO_REALM");
    SpendFragments *spend = NEW(SpendFragments);
    spend->thousandths = 1;
    assert_refused(ASK(bed, spend), "NO_REALM");

    Deposit *deposit = NEW(Deposit);
    Good *xp = NEW(Good);
    xp->kind_case = GOOD__KIND_XP_POINTS;
    xp->xp_points = 1;
    LW_APPEND(&bed->arena, deposit->goods, deposit->n_goods, xp);
    const void *bodies[] = {fragments(1), coins(1), NEW(GetCoins), opening(true), deposit};
    for (size_t i = 0; i < LW_COUNT(bodies); i++) {
        struct answer answer = ASK(bed, bodies[i], .realm = "skyblok");
        assert_refused(answer, "UNKNOWN_REALM");
        assert_contains(answer.header->refusal->message, "did you mean 'skyblock'");
    }
    testbed_close(bed);
}

TEST(each_realm_has_its_own_leaderboard_and_season)
{
    modes_open(SEPARATE_FRAGMENTS);
    assert_applied(ASK(bed, fragments(5), .realm = "survival"));
    assert_applied(ASK(bed, fragments(7), .realm = "skyblock"));
    assert_applied(ASK(bed, fragments(9), .realm = "skyblock", .subject = OTHER_PLAYER));
    testbed_advance(bed, 1);
    assert_int_equal(
        REPLY(ASK(bed, NEW(GetFragmentsTop), .realm = "skyblock"), FragmentsTop)->n_entries, 2);

    assert_refused(season(&fragments_worker, "s2", "fragments", ""), "NO_REALM");
    assert_refused(season(&enchant_worker, "s2", "coins", "skyblock"), "SHARED_LEDGER");
    assert_applied(season(&fragments_worker, "s2", "fragments", "skyblock"));
    assert_int_equal(
        REPLY(ASK(bed, NEW(GetFragmentsTop), .realm = "skyblock"), FragmentsTop)->n_entries, 0);
    const FragmentsTop *top =
        REPLY(ASK(bed, NEW(GetFragmentsTop), .realm = "survival"), FragmentsTop);
    assert_int_equal(top->n_entries, 1);
    assert_int_equal(top->entries[0]->thousandths, 5);
    assert_int_equal(fragments_in("skyblock"), 0);
    assert_int_equal(fragments_in("survival"), 5);

    assert_applied(season(&fragments_worker, "s2", "fragments", "survival"));
    assert_int_equal(fragments_in("survival"), 0);
    testbed_close(bed);
}

TEST(an_opening_counts_cools_down_and_pays_in_the_realm_of_its_reservation)
{
    modes_open(TWO_MODES "separate: [fragments, keys, openings]\n");
    assert_applied(ASK(bed, keys(2), .realm = "skyblock"));
    assert_refused(ASK(bed, opening(true), .realm = "survival"), "NO_KEY");
    RevealOpening *reveal = NEW(RevealOpening);
    reveal->opening_id = lw_text_copy(
        &bed->arena,
        REPLY(ASK(bed, opening(false), .realm = "skyblock"), OpeningReserved)->opening_id);
    assert_applied(ASK(bed, reveal, .realm = "survival"));
    assert_int_equal(held("fragments@skyblock", ""), 5000);
    assert_int_equal(held("openings@skyblock", "vote"), 1);
    assert_refused(ASK(bed, opening(true), .realm = "skyblock"), "ON_COOLDOWN");

    assert_applied(ASK(bed, keys(1), .realm = "survival"));
    assert_applied(ASK(bed, opening(true), .realm = "survival"));
    assert_int_equal(held("fragments@survival", ""), 5000);
    testbed_close(bed);
}

TEST(shared_keys_need_no_realm_though_openings_are_separate)
{
    modes_open(TWO_MODES "separate: openings\n");
    assert_applied(ASK(bed, keys(1)));
    assert_refused(ASK(bed, opening(false)), "NO_REALM");
    assert_applied(ASK(bed, opening(true), .realm = "skyblock"));
    assert_int_equal(held("keys", "vote"), 0);
    testbed_close(bed);
}

TEST(one_modes_skill_level_leaves_the_others_alone)
{
    modes_open(TWO_MODES "separate: [skills]\n");
    assert_applied(ASK(bed, level(3), .realm = "survival"));
    assert_applied(ASK(bed, level(1), .realm = "skyblock"));
    for (size_t i = 0; i < bed->last.result_count; i++)
        assert_string_equal(bed->last.results[i].header->realm, "skyblock");
    assert_int_equal(held("skill@survival", "VeinMiner"), 3);
    assert_int_equal(held("skill@skyblock", "VeinMiner"), 1);
    testbed_close(bed);
}

TEST(a_debt_is_repaid_only_by_its_own_realms_income)
{
    modes_open(SEPARATE_FRAGMENTS);
    RevokeGrant *revoke = NEW(RevokeGrant);
    revoke->grant_id = revoke->reason = "o1";
    LW_APPEND(&bed->arena, revoke->granted, revoke->n_granted,
              balance("fragments", "skyblock", 10));
    assert_applied(ASK(bed, fragments(50), .realm = "survival"));
    assert_applied(ASK(bed, revoke, .worker = &fragments_worker));
    assert_applied(ASK(bed, fragments(4), .realm = "skyblock"));
    assert_int_equal(fragments_in("survival"), 50);

    const DebtPage *page = REPLY(ASK(bed, NEW(ListDebts), .worker = &fragments_worker), DebtPage);
    assert_int_equal(page->debts[0]->amount, 6);
    assert_string_equal(page->debts[0]->realm, "skyblock");
    ForgiveDebt *forgive = NEW(ForgiveDebt);
    forgive->reason = "goodwill";
    assert_refused(ASK(bed, forgive, .worker = &fragments_worker), "NO_REALM");
    assert_int_equal(
        REPLY(ASK(bed, forgive, .worker = &fragments_worker, .realm = "survival"), DebtPage)
            ->n_debts,
        0);
    assert_int_equal(
        REPLY(ASK(bed, forgive, .worker = &fragments_worker, .realm = "skyblock"), DebtPage)
            ->n_debts,
        1);
    testbed_close(bed);
}

TEST(an_erasure_takes_every_realms_balance)
{
    modes_open(SEPARATE_FRAGMENTS);
    assert_applied(ASK(bed, fragments(1), .realm = "survival"));
    assert_applied(ASK(bed, fragments(2), .realm = "skyblock"));
    EraseSubject *erase = NEW(EraseSubject);
    erase->reason = "asked for";
    assert_int_equal(REPLY(ASK(bed, erase, .worker = &fragments_worker), SubjectErased)->balances,
                     2);
    assert_int_equal(held("fragments@survival", "") + held("fragments@skyblock", ""), 0);
    testbed_close(bed);
}

TEST(a_source_pays_only_in_its_realms_and_each_realm_may_have_its_own_amount)
{
    modes_open(TWO_MODES);
    testbed_file(bed, "yRankup/fragments.yml",
                 "blocks:\n  stone: {material: STONE, chance: 100, amount: 1}\n"
                 "  rare: {material: STONE, chance: 100, amount: 9, realms: skyblock}\n"
                 "  sand: {material: SAND, chance: 100, amount: 2, realms: [Skyblock]}\n");
    modes_reload(NULL);
    static const struct {
        char *material;
        const char *realm;
        int64_t thousandths;
    } cases[] = {{"STONE", "survival", 1000},
                 {"STONE", "skyblock", 9000},
                 {"SAND", "survival", 0},
                 {"SAND", "", 0},
                 {"SAND", "skyblock", 2000}};
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        BlockBroken *broken = NEW(BlockBroken);
        broken->material = cases[i].material;
        assert_int_equal(
            REPLY(ASK(bed, broken, .realm = cases[i].realm), FragmentsEarned)->thousandths,
            cases[i].thousandths);
    }
    assert_int_equal(
        REPLY(ASK(bed, NEW(GetFragmentSources), .realm = "survival"), FragmentSources)->n_blocks,
        1);
    testbed_close(bed);
}

TEST(what_would_be_paid_later_with_no_realm_is_refused_at_once)
{
    modes_open(TWO_MODES "separate: [keys, fragments]\n");
    GiveKeysToMany *many = NEW(GiveKeysToMany);
    many->keys = keys(1);
    LW_APPEND(&bed->arena, many->players, many->n_players, PLAYER);
    assert_refused(ASK(bed, many), "NO_REALM");
    assert_refused(by_name(fragments(1), ""), "NO_REALM");
    assert_applied(by_name(fragments(7), "skyblock"));
    join_as_steve("survival");
    assert_int_equal(fragments_in("skyblock"), 7);
    testbed_close(bed);
}

TEST(a_misnamed_file_is_an_error)
{
    bed = testbed_open();
    testbed_file(bed, "realm.yml", SEPARATE_FRAGMENTS);
    assert_int_equal(testbed_start(bed, &fragments_worker)->errors.count, 1);
    testbed_close(bed);
}

TEST(a_slip_in_the_file_is_an_error_with_the_nearest_name)
{
    static const char *const cases[][2] = {
        {TWO_MODES "separate: [fragmnts]\n", "fragments"},
        {TWO_MODES "seperate: [coins]\n", "separate"},
        {"separate: [coins]\n", "lists the realms"},
        {"realms: [a/b]\n", "no '/'"},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        bed = testbed_open();
        testbed_file(bed, "realms.yml", cases[i][0]);
        const struct lw_report *report = testbed_start(bed, &fragments_worker);
        assert_int_equal(report->errors.count, 1);
        assert_contains(lw_finding_format(&bed->arena, &report->errors.items[0]), cases[i][1]);
        testbed_close(bed);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_cluster_keeps_apart_what_the_file_lists_and_shares_the_rest),
        cmocka_unit_test(a_missing_or_misspelt_realm_is_refused_with_the_nearest_name),
        cmocka_unit_test(each_realm_has_its_own_leaderboard_and_season),
        cmocka_unit_test(an_opening_counts_cools_down_and_pays_in_the_realm_of_its_reservation),
        cmocka_unit_test(shared_keys_need_no_realm_though_openings_are_separate),
        cmocka_unit_test(one_modes_skill_level_leaves_the_others_alone),
        cmocka_unit_test(a_debt_is_repaid_only_by_its_own_realms_income),
        cmocka_unit_test(an_erasure_takes_every_realms_balance),
        cmocka_unit_test(a_source_pays_only_in_its_realms_and_each_realm_may_have_its_own_amount),
        cmocka_unit_test(what_would_be_paid_later_with_no_realm_is_refused_at_once),
        cmocka_unit_test(a_misnamed_file_is_an_error),
        cmocka_unit_test(a_slip_in_the_file_is_an_error_with_the_nearest_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

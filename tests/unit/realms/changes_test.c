/* The stored policy: what a reload may change, and what splits and merges do. */
#include "tests/unit/realms/modes.h"

static int64_t import_in(const char *realm, int64_t amount)
{
    ImportBalances *import = NEW(ImportBalances);
    LW_APPEND(&bed->arena, import->balances, import->n_balances, balance("fragments", "", amount));
    struct answer answer = ASK(bed, import, .worker = &fragments_worker, .realm = realm);
    return REPLY(answer, BalancesChanged)->changes[0]->delta;
}

TEST(a_reload_splits_only_a_ledger_with_no_balances)
{
    modes_open(NULL);
    assert_applied(ASK(bed, fragments(10)));
    assert_applied(ASK(bed, NEW(GetCoins)));
    modes_reload(TWO_MODES "separate: [fragments, coins]\n");
    for (int i = 1; i <= 9; i++) {
        const char *player =
            lw_text_format(&bed->arena, "00000000-0000-4000-8000-00000000001%d", i);
        assert_applied(ASK(bed, fragments(1), .subject = player));
        assert_refused(ASK(bed, coins(1), .subject = player), "NO_REALM");
    }
    assert_int_equal(fragments_in("skyblock"), 10);
    testbed_close(bed);
}

TEST(a_reload_adds_a_realm_but_drops_none_and_merges_nothing)
{
    modes_open(TWO_MODES "separate: [fragments]\n");
    assert_applied(ASK(bed, fragments(10), .realm = "skyblock"));
    modes_reload("realms: [survival, prison]\n");
    assert_applied(ASK(bed, fragments(3), .realm = "prison"));
    modes_reload("# Nothing is left.\n");
    assert_int_equal(fragments_in("skyblock"), 10);
    assert_int_equal(fragments_in("prison"), 3);
    for (int32_t i = 0; i < TESTBED_PARTITIONS; i++) {
        struct answer answer = ASK(bed, NEW(GetPartition), .worker = &fragments_worker,
                                   .subject = lw_text_format(&bed->arena, "$p%d", i));
        assert_int_equal(REPLY(answer, PartitionState)->n_realms, 3);
    }
    assert_int_equal(fragments_in("survival"), 0);
    testbed_close(bed);
}

TEST(a_split_gives_the_balances_to_one_realm_and_a_merge_adds_them_up)
{
    modes_open(TWO_MODES);
    assert_applied(ASK(bed, fragments(10)));
    assert_applied(ASK(bed, fragments(20), .subject = OTHER_PLAYER));
    assert_refused(split(&fragments_worker, "fragments", ""), "NO_REALM");
    assert_refused(split(&fragments_worker, "fragments", "survivl"), "UNKNOWN_REALM");
    assert_refused(
        change(&fragments_worker,
               (RealmChange){.kind = REALM_CHANGE_KIND_SPLIT, .ledger = "fragments", .copy = true}),
        "BAD_FIELD");
    assert_applied(split(&fragments_worker, "fragments", "Survival"));
    assert_int_equal(fragments_in("survival"), 10);
    assert_int_equal(fragments_in("skyblock"), 0);
    testbed_advance(bed, 1);
    assert_int_equal(testbed_balance(bed, OTHER_PLAYER, "fragments@survival", ""), 20);

    assert_applied(ASK(bed, fragments(5), .realm = "skyblock"));
    assert_applied(split(&fragments_worker, "fragments", "skyblock"));
    assert_int_equal(fragments_in("skyblock"), 5);
    assert_applied(merge(&fragments_worker, "fragments"));
    testbed_advance(bed, 1);
    assert_int_equal(fragments_in(""), 15);
    assert_int_equal(REPLY(ASK(bed, NEW(GetFragmentsTop)), FragmentsTop)->n_entries, 2);
    testbed_close(bed);
}

TEST(an_absent_player_gets_seasons_splits_and_merges_in_their_order)
{
    modes_open(TWO_MODES "separate: [fragments]\n");
    assert_applied(ASK(bed, fragments(1), .realm = "survival"));
    assert_applied(ASK(bed, fragments(20), .realm = "skyblock"));
    assert_applied(season(&fragments_worker, "s2", "fragments", "survival"));
    assert_applied(merge(&fragments_worker, "fragments"));
    assert_applied(split(&fragments_worker, "fragments", "survival"));
    assert_applied(season(&fragments_worker, "s2", "fragments", "skyblock"));
    assert_int_equal(held("fragments@skyblock", ""), 20);
    assert_int_equal(fragments_in("survival"), 20);
    assert_int_equal(fragments_in("skyblock"), 0);
    testbed_close(bed);
}

TEST(levels_can_be_copied_and_the_highest_survives_a_merge)
{
    modes_open(TWO_MODES);
    assert_applied(ASK(bed, level(2)));
    assert_applied(
        change(&skills_worker,
               (RealmChange){.kind = REALM_CHANGE_KIND_SPLIT, .ledger = "skills", .copy = true}));
    assert_applied(ASK(bed, level(3), .realm = "skyblock"));
    assert_int_equal(held("skill@survival", "VeinMiner"), 2);
    assert_applied(merge(&skills_worker, "skills"));
    testbed_advance(bed, 1);
    assert_int_equal(held("skill", "VeinMiner"), 3);
    testbed_close(bed);
}

TEST(a_crates_cooldown_moves_with_its_openings)
{
    modes_open(TWO_MODES);
    assert_applied(ASK(bed, keys(5)));
    assert_applied(ASK(bed, opening(true)));
    assert_applied(split(&crates_worker, "openings", "survival"));
    assert_refused(ASK(bed, opening(true), .realm = "survival"), "ON_COOLDOWN");
    assert_applied(ASK(bed, opening(true), .realm = "skyblock"));
    assert_applied(merge(&crates_worker, "openings"));
    struct answer refused = ASK(bed, opening(true));
    assert_refused(refused, "ON_COOLDOWN");
    assert_int_equal(REPLY(refused, CrateStats)->openings, 2);
    assert_int_equal(REPLY(refused, CrateStats)->keys_used, 2);
    testbed_close(bed);
}

TEST(a_split_refunds_a_reserved_opening)
{
    modes_open(TWO_MODES);
    assert_applied(ASK(bed, keys(1)));
    assert_applied(ASK(bed, opening(false), .realm = "skyblock"));
    assert_applied(split(&crates_worker, "keys", "survival"));
    testbed_advance(bed, 1);
    assert_non_null(NOTICE(bed, "a", OpeningRefunded));
    assert_applied(ASK(bed, opening(true), .realm = "survival"));
    testbed_close(bed);
}

TEST(a_retired_realm_leaves_its_balances_to_another)
{
    modes_open(TWO_MODES "separate: [fragments]\n");
    assert_applied(ASK(bed, fragments(1), .realm = "survival"));
    assert_applied(ASK(bed, fragments(20), .realm = "skyblock"));
    assert_applied(ASK(bed, keys(1)));
    RevealOpening *reveal = NEW(RevealOpening);
    reveal->opening_id = lw_text_copy(
        &bed->arena,
        REPLY(ASK(bed, opening(false), .realm = "skyblock"), OpeningReserved)->opening_id);
    RealmChange retire = {
        .kind = REALM_CHANGE_KIND_RETIRE, .retired = "skyblock", .into = "survival"};
    assert_refused(change(&fragments_worker, retire), "IN_USE");
    modes_reload("realms: [survival]\nseparate: [fragments]\n");
    assert_applied(change(&fragments_worker, retire));
    assert_refused(ASK(bed, fragments(1), .realm = "skyblock"), "UNKNOWN_REALM");
    assert_applied(ASK(bed, reveal, .realm = "skyblock"));
    assert_int_equal(fragments_in("survival"), 5021);
    testbed_close(bed);
}

TEST(an_import_is_not_counted_again_after_a_split_or_a_merge)
{
    modes_open(TWO_MODES);
    assert_int_equal(import_in("", 100), 100);
    assert_applied(split(&fragments_worker, "fragments", "survival"));
    assert_int_equal(import_in("survival", 100), 0);
    assert_int_equal(import_in("skyblock", 30), 30);
    assert_applied(merge(&fragments_worker, "fragments"));
    assert_int_equal(import_in("survival", 100), 0);
    assert_int_equal(import_in("skyblock", 30), 0);
    assert_int_equal(fragments_in(""), 130);
    testbed_close(bed);
}

TEST(a_revocation_follows_its_grant_through_merges_and_splits)
{
    modes_open(TWO_MODES "separate: [fragments]\n");
    RevokeGrant *revoke = NEW(RevokeGrant);
    revoke->grant_id = revoke->reason = "o1";
    LW_APPEND(&bed->arena, revoke->granted, revoke->n_granted,
              balance("fragments", "skyblock", 10));
    revoke->granted_at_ms =
        ASK(bed, fragments(10), .realm = "skyblock", .request_id = "o1").header->decided_at_ms;
    testbed_advance(bed, 1);
    assert_applied(merge(&fragments_worker, "fragments"));
    assert_applied(split(&fragments_worker, "fragments", "survival"));
    const BalanceChange *taken =
        REPLY(ASK(bed, revoke, .worker = &fragments_worker), BalancesChanged)->changes[0];
    assert_string_equal(taken->realm, "survival");
    assert_int_equal(taken->delta, -10);
    testbed_close(bed);
}

TEST(a_grant_that_waits_for_a_name_over_a_split_and_a_season_follows_the_balances)
{
    modes_open(TWO_MODES);
    assert_applied(by_name(fragments(7), ""));
    testbed_advance(bed, 1000);
    assert_applied(split(&fragments_worker, "fragments", "skyblock"));
    assert_applied(season(&fragments_worker, "s2", "fragments", "skyblock"));
    testbed_advance(bed, 1000);
    join_as_steve("survival");
    assert_int_equal(fragments_in("skyblock"), 7);
    testbed_close(bed);
}

/* Opens a crate while the fragments worker is away, and returns the payout that waits for it. */
static struct lw_bytes payout_on_its_way(const char *realms_file, const char *realm)
{
    modes_open(realms_file);
    assert_applied(ASK(bed, keys(1)));
    assert_applied(ASK(bed, opening(true), .realm = realm));
    struct lw_bytes payout = bed->last.sent[0].record;
    struct testbed *first = bed;
    modes_open(realms_file);
    payout = lw_arena_copy_bytes(&bed->arena, payout);
    testbed_close(first);
    testbed_advance(bed, 1000);
    return payout;
}

TEST(a_payout_that_a_season_overtakes_is_reset_with_the_rest)
{
    static const struct {
        const char *file, *paid_in, *reset_in;
        int64_t left;
    } cases[] = {
        {NULL, "", "", 0},
        {TWO_MODES "separate: [fragments]\n", "skyblock", "skyblock", 0},
        {TWO_MODES "separate: [fragments]\n", "skyblock", "survival", 5000},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        struct lw_bytes payout = payout_on_its_way(cases[i].file, cases[i].paid_in);
        assert_applied(season(&fragments_worker, "s2", "fragments", cases[i].reset_in));
        testbed_raw(bed, &fragments_worker, PLAYER, payout);
        assert_int_equal(bed->last.events[0]->movements[0]->delta, 5000);
        assert_int_equal(fragments_in(cases[i].paid_in), cases[i].left);

        assert_applied(ASK(bed, keys(1), .subject = OTHER_PLAYER));
        assert_applied(ASK(bed, opening(true), .subject = OTHER_PLAYER, .realm = cases[i].paid_in));
        struct answer later =
            ASK(bed, NEW(GetFragments), .subject = OTHER_PLAYER, .realm = cases[i].paid_in);
        assert_int_equal(REPLY(later, FragmentsBalance)->thousandths, 5000);
        testbed_close(bed);
    }
}

TEST(a_payout_with_no_realm_becomes_a_case_that_staff_pay_in_a_realm)
{
    struct lw_bytes payout = payout_on_its_way(NULL, "");
    modes_reload(TWO_MODES "separate: [fragments]\n");
    testbed_raw(bed, &fragments_worker, PLAYER, payout);
    const OpenCase *opened = SENT(bed, PLAYER, OpenCase);
    assert_string_equal(opened->cause->code, "NO_REALM");
    ResolveCase *pay = NEW(ResolveCase);
    pay->case_id = lw_text_copy(&bed->arena, opened->case_id);
    pay->resolution = CASE_RESOLUTION_PAY;
    pay->reason = "They were on Skyblock.";
    assert_refused(ASK(bed, pay, .actor = "ann", .realm = "skyblok"), "UNKNOWN_REALM");
    assert_applied(ASK(bed, pay, .actor = "ann", .realm = "skyblock"));
    assert_int_equal(fragments_in("skyblock"), 5000);
    testbed_close(bed);
}

TEST(a_payout_with_no_realm_that_a_split_overtakes_goes_where_the_balances_went)
{
    struct lw_bytes payout = payout_on_its_way(TWO_MODES, "");
    assert_applied(split(&fragments_worker, "fragments", "skyblock"));
    testbed_raw(bed, &fragments_worker, PLAYER, payout);
    assert_int_equal(fragments_in("skyblock"), 5000);
    testbed_close(bed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reload_splits_only_a_ledger_with_no_balances),
        cmocka_unit_test(a_reload_adds_a_realm_but_drops_none_and_merges_nothing),
        cmocka_unit_test(a_split_gives_the_balances_to_one_realm_and_a_merge_adds_them_up),
        cmocka_unit_test(an_absent_player_gets_seasons_splits_and_merges_in_their_order),
        cmocka_unit_test(levels_can_be_copied_and_the_highest_survives_a_merge),
        cmocka_unit_test(a_crates_cooldown_moves_with_its_openings),
        cmocka_unit_test(a_split_refunds_a_reserved_opening),
        cmocka_unit_test(a_retired_realm_leaves_its_balances_to_another),
        cmocka_unit_test(an_import_is_not_counted_again_after_a_split_or_a_merge),
        cmocka_unit_test(a_revocation_follows_its_grant_through_merges_and_splits),
        cmocka_unit_test(
            a_grant_that_waits_for_a_name_over_a_split_and_a_season_follows_the_balances),
        cmocka_unit_test(a_payout_that_a_season_overtakes_is_reset_with_the_rest),
        cmocka_unit_test(a_payout_with_no_realm_becomes_a_case_that_staff_pay_in_a_realm),
        cmocka_unit_test(
            a_payout_with_no_realm_that_a_split_overtakes_goes_where_the_balances_went),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The largest balances, and ranking the heads that release 0.1.0 wrote. */
#include "proto/admin.h"
#include "proto/enchant.h"
#include "tests/unit/events/party.h"

enum {
    PLAYERS = 900 /* More than one step of ranking in each partition. */
};

static struct answer to_partition(int partition, const void *body)
{
    return SAY(body, .subject = lw_text_format(&bed->arena, "$p%d", partition),
               .worker = lw_worker_named("enchant"));
}

static const TopBalances *top_of(int partition, uint32_t limit)
{
    GetTopBalances *get = NEW(GetTopBalances);
    get->ledger = LW_BORROW("coins");
    get->limit = limit;
    return REPLY(to_partition(partition, get), TopBalances);
}

TEST(heads_with_no_score_are_not_reported_until_they_are_ranked)
{
    struct lw_worker old = *lw_worker_named("enchant");
    struct lw_ledger unranked = old.ledgers[0];
    unranked.ranked = false;
    old.ledgers = &unranked;
    testbed_start(bed, &old);
    GiveCoins *give = NEW(GiveCoins);
    for (int i = 1; i <= PLAYERS; i++) {
        give->amount = i;
        assert_applied(
            SAY(give, .subject = lw_text_format(&bed->arena, "00000000-0000-4000-8000-%012d", i)));
    }
    testbed_start(bed, lw_worker_named("enchant"));

    size_t count = 0;
    for (int i = 0; i < TESTBED_PARTITIONS; i++) {
        assert_true(top_of(i, 1)->needs_ranking);
        assert_false(top_of(i, 1)->complete);
        assert_applied(to_partition(i, NEW(RankBalances)));
        const TopBalances *top = top_of(i, PLAYERS);
        assert_true(top->complete);
        for (size_t j = 1; j < top->n_entries; j++)
            assert_true(top->entries[j - 1]->amount > top->entries[j]->amount);
        count += top->n_entries;
        assert_int_equal(top_of(i, 5)->n_entries, 5);
        assert_true(bed->last.rows_read < 10);
    }
    assert_int_equal(count, PLAYERS);
}

TEST(a_partition_whose_heads_are_being_indexed_is_not_complete_and_needs_no_ranking)
{
    assert_applied(to_partition(0, NEW(RankBalances)));
    testbed_heads_pending(bed, true);
    assert_false(top_of(0, 1)->complete);
    assert_false(top_of(0, 1)->needs_ranking);
    testbed_heads_pending(bed, false);
    assert_true(top_of(0, 1)->complete);
}

TEST(an_unranked_ledger_and_a_bad_limit_are_refused)
{
    GetTopBalances *get = NEW(GetTopBalances);
    get->ledger = LW_BORROW("coins");
    assert_refused(to_partition(0, get), "BAD_AMOUNT");
    get->ledger = LW_BORROW("keys");
    assert_refused(to_partition(0, get), "BAD_FIELD");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PARTY_TEST(heads_with_no_score_are_not_reported_until_they_are_ranked),
        PARTY_TEST(a_partition_whose_heads_are_being_indexed_is_not_complete_and_needs_no_ranking),
        PARTY_TEST(an_unranked_ledger_and_a_bad_limit_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

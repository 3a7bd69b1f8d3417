/* Pausing and resuming one crate. */
#include "base/topic.h"
#include "tests/unit/crates/table.h"

static const char *partition_of_player(struct testbed *bed)
{
    return lw_topic_partition_key(&bed->arena,
                                  lw_topic_partition(lw_text_bytes(PLAYER), TESTBED_PARTITIONS));
}

static struct answer pause_crate(struct testbed *bed, const char *crate)
{
    PauseCrate *command = LW_NEW(&bed->arena, PauseCrate);
    command->crate = LW_BORROW(crate);
    command->reason = LW_BORROW("wrong weights");
    return ASK(bed, command, .subject = partition_of_player(bed));
}

static struct answer resume_crate(struct testbed *bed, const char *crate)
{
    ResumeCrate *command = LW_NEW(&bed->arena, ResumeCrate);
    command->crate = LW_BORROW(crate);
    return ASK(bed, command, .subject = partition_of_player(bed));
}

TEST(a_paused_crate_refuses_new_openings_until_it_is_resumed)
{
    struct testbed *bed = *state;
    load_vote(bed, PLAIN_REWARDS);
    assert_applied(pause_crate(bed, "Vote"));
    assert_string_equal(facts(bed, "reason"), "wrong weights");
    assert_applied(pause_crate(bed, "vote"));
    give(bed, 1);
    load_vote(bed, PLAIN_REWARDS);
    assert_refused(ASK(bed, reserving(bed, "vote", 1)), "CRATE_PAUSED");
    assert_true(stats(bed)->paused);
    assert_applied(resume_crate(bed, "VOTE"));
    assert_false(open_now(bed, 1)->stats->paused);
}

TEST(a_paused_crate_settles_its_open_openings)
{
    struct testbed *bed = *state;
    load_vote(bed, PLAIN_REWARDS);
    give(bed, 2);
    const OpeningReserved *opening = reserve(bed, 1);
    assert_applied(pause_crate(bed, "vote"));
    assert_applied(ASK(bed, revealing(bed, opening->opening_id)));
    assert_string_not_equal(mailed(bed), "");

    assert_applied(resume_crate(bed, "vote"));
    reserve(bed, 1);
    assert_applied(pause_crate(bed, "vote"));
    testbed_advance(bed, 60 * 1000);
    assert_non_null(NOTICE(bed, "a", OpeningRefunded));
    assert_int_equal(stats(bed)->keys, 1);
}

TEST(a_pause_touches_no_other_crate)
{
    struct testbed *bed = *state;
    testbed_file(bed, "crates/daily.yml", PLAIN_REWARDS);
    load_vote(bed, PLAIN_REWARDS);
    assert_applied(pause_crate(bed, "daily"));
    give(bed, 2);
    open_now(bed, 1);
    assert_applied(pause_crate(bed, "vote"));
    assert_applied(resume_crate(bed, "daily"));
    assert_refused(ASK(bed, reserving(bed, "vote", 1)), "CRATE_PAUSED");
}

TEST(only_a_known_or_a_paused_crate_is_resumed)
{
    struct testbed *bed = *state;
    testbed_start(bed, &crates_worker);
    assert_applied(pause_crate(bed, "relic"));
    load_vote(bed, PLAIN_REWARDS);
    assert_refused(pause_crate(bed, "voet"), "UNKNOWN_CRATE");
    assert_applied(resume_crate(bed, "relic"));
    assert_refused(resume_crate(bed, "relic"), "UNKNOWN_CRATE");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BED_TEST(a_paused_crate_refuses_new_openings_until_it_is_resumed),
        BED_TEST(a_paused_crate_settles_its_open_openings),
        BED_TEST(a_pause_touches_no_other_crate),
        BED_TEST(only_a_known_or_a_paused_crate_is_resumed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

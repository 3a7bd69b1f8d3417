/* The draw against its odds, without pity. */
#include "tests/unit/crates/sample.h"

TEST(a_million_openings_land_within_sampling_error_of_the_shown_odds)
{
    struct testbed *bed = *state;
    load_vote(bed, SAMPLE_REWARDS);
    struct sample sample = sample_openings(bed);
    assert_sample_fits(bed, &sample);
    assert_true(sample.most_misses > 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BED_TEST(a_million_openings_land_within_sampling_error_of_the_shown_odds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

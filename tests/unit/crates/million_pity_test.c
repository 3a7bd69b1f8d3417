/* The draw against its odds, with pity. */
#include "tests/unit/crates/sample.h"

TEST(a_million_openings_with_pity_land_within_sampling_error_of_the_shown_odds)
{
    struct testbed *bed = *state;
    load_vote(bed, SAMPLE_REWARDS "pity: {after: 19, rarities: [Epic]}");
    double without_pity = odds(bed)->rewards[3]->chance;
    struct sample sample = sample_openings(bed);
    assert_sample_fits(bed, &sample);
    assert_int_equal(sample.most_misses, 19);
    assert_true(sample_deviations(sample.wins[3], without_pity) > 10 * SAMPLE_DEVIATIONS_MAX);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BED_TEST(a_million_openings_with_pity_land_within_sampling_error_of_the_shown_odds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Opens through the whole engine, a hundred keys to a request. */
#include "tests/unit/crates/sample.h"

enum {
    KEYS_AT_ONCE = 100,
    /* A day passes between requests, so that their receipts do not pile up. */
    PAUSE_MS = 25 * 60 * 60 * 1000,
};

struct sample sample_openings(struct testbed *bed)
{
    struct sample sample = {0};
    int64_t misses = 0;
    give(bed, SAMPLE_OPENINGS);
    for (int i = 0; i < SAMPLE_OPENINGS / KEYS_AT_ONCE; i++) {
        const OpeningRevealed *revealed = open_now(bed, KEYS_AT_ONCE);
        for (size_t j = 0; j < revealed->n_prizes; j++) {
            sample.wins[revealed->prizes[j]->id[0] - 'a']++;
            misses = revealed->prizes[j]->rarity[0] == 'E' ? 0 : misses + 1;
            if (misses > sample.most_misses)
                sample.most_misses = misses;
        }
        testbed_advance(bed, PAUSE_MS);
        testbed_forget(bed);
    }
    assert_int_equal(stats(bed)->openings, SAMPLE_OPENINGS);
    return sample;
}

double sample_deviations(int64_t wins, double chance)
{
    double expected = SAMPLE_OPENINGS * chance;
    return fabs((double)wins - expected) / sqrt(expected * (1 - chance));
}

void assert_sample_fits(struct testbed *bed, const struct sample *sample)
{
    const CrateOdds *shown = odds(bed);
    for (size_t i = 0; i < SAMPLE_REWARD_COUNT; i++) {
        double chance = shown->rewards[i]->long_run_chance;
        double deviations = sample_deviations(sample->wins[i], chance);
        print_message("%s: shown %.4f%%, won %.4f%%, %.2f standard deviations\n",
                      shown->rewards[i]->id, 100 * chance,
                      100.0 * (double)sample->wins[i] / SAMPLE_OPENINGS, deviations);
        assert_true(deviations < SAMPLE_DEVIATIONS_MAX);
    }
}

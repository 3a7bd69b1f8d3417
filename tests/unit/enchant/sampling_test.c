/* Whole attempts, through the engine and its dice, land on the quoted odds. */
#include <math.h>

#include "tests/unit/enchant/enchanter.h"

enum {
/* The sanitizers make each attempt many times slower, and find nothing new in the millionth. */
#ifdef LW_SANITIZE
    ATTEMPTS = 10000,
#else
    ATTEMPTS = 1000000,
#endif
    /* Each bed has a seed of its own, and keeps a receipt for every attempt. */
    ATTEMPTS_PER_BED = 250,
    SIGMAS = 4,
};

struct counts {
    long by_outcome[ENCHANT_OUTCOME_ABORTED + 1];
    long destroyed_in_losses;
};

static void play(uint64_t seed, struct counts *counts)
{
    enchanter_close(NULL);
    bed = testbed_open();
    testbed_seed(bed, seed);
    configure(SPECIAL_FILE, "");
    set_coins(PURSE);
    AttemptEnchant *body = LW_NEW(&bed->arena, AttemptEnchant);
    body->price = 14641;
    Stake *stake = ARMOURY_STAKE(&bed->arena, sword("sharpness 10"), book("smite 1"));
    for (int i = 0; i < ATTEMPTS_PER_BED; i++) {
        const EnchantReport *report = REPLY(ASK(bed, body, .stake = stake), EnchantReport);
        counts->by_outcome[report->outcome]++;
        if (report->outcome == ENCHANT_OUTCOME_CHALLENGE)
            counts->destroyed_in_losses +=
                REPLY(END(report->challenge_id, LOST), EnchantReport)->outcome ==
                ENCHANT_OUTCOME_CRITICAL_FAILURE;
        testbed_forget(bed);
    }
}

static void assert_near(const char *what, long hits, long trials, double chance)
{
    double expected = (double)trials * chance;
    double sigmas = ((double)hits - expected) / sqrt(expected * (1 - chance));
    print_message("%s: %ld of %ld, %+.2f standard deviations\n", what, hits, trials, sigmas);
    assert_true(fabs(sigmas) < SIGMAS);
}

TEST(attempts_and_lost_challenges_land_within_sampling_error_of_the_quoted_odds)
{
    EnchantQuote quoted = *REPLY(QUOTE(sword("sharpness 10")), EnchantQuote);
    struct counts counts = {0};
    for (uint64_t seed = 1; seed <= ATTEMPTS / ATTEMPTS_PER_BED; seed++)
        play(seed, &counts);
    const long *seen = counts.by_outcome;
    assert_near("success", seen[ENCHANT_OUTCOME_SUCCESS], ATTEMPTS, quoted.success_percent / 100.0);
    assert_near("critical", seen[ENCHANT_OUTCOME_CRITICAL_FAILURE], ATTEMPTS,
                quoted.critical_percent / 100.0);
    assert_near("challenge", seen[ENCHANT_OUTCOME_CHALLENGE], ATTEMPTS,
                quoted.challenge_percent / 100.0);
    assert_near("failure", seen[ENCHANT_OUTCOME_FAILURE], ATTEMPTS, quoted.failure_percent / 100.0);
    assert_near("destroyed in a loss", counts.destroyed_in_losses, seen[ENCHANT_OUTCOME_CHALLENGE],
                0.1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BED_TEST(attempts_and_lost_challenges_land_within_sampling_error_of_the_quoted_odds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

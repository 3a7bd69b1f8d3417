/* A million openings on seeded dice, against the odds that the worker shows. */
#pragma once

#include "tests/unit/crates/table.h"

#define SAMPLE_REWARDS                                                                    \
    "rewardSlots: 10-16\n"                                                                \
    "maxOpenAtOnce: 100\n"                                                                \
    "rarities: {Common: 70, Rare: 25, Epic: 4.5}\n"                                       \
    "rewards: [{id: a, rarity: Common}, {id: b, rarity: Common}, {id: c, rarity: Rare}, " \
    "{id: d, rarity: Epic}, {id: e, rarity: Epic, weight: 0.5}]\n"

enum {
    SAMPLE_OPENINGS = 1000000,
    SAMPLE_REWARD_COUNT = 5,
    /* Chance alone passes this for one of the rewards about once in 3,000 seeds. */
    SAMPLE_DEVIATIONS_MAX = 4,
};

struct sample {
    int64_t wins[SAMPLE_REWARD_COUNT];
    int64_t most_misses; /* In a row, with no Epic. */
};

struct sample sample_openings(struct testbed *bed);

/* How many standard deviations the count is from that chance's. */
double sample_deviations(int64_t wins, double chance);

/* Prints each reward's figures, and fails unless all fit its long-run chance. */
void assert_sample_fits(struct testbed *bed, const struct sample *sample);

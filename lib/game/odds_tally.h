/* How often each outcome came up, against how often the odds in the log say it should. */
#pragma once

#include <stdbool.h>

#include "base/map.h"
#include "proto/audit.h"

enum {
    LW_ODDS_OUTCOMES_MAX = 50000
};

/* Some throws that gave one outcome the same chance. */
struct lw_odds_sample {
    const char *label;
    double chance;
    uint64_t throws;
    uint64_t hits;
};

/* One outcome of one purpose. Its chance may differ from throw to throw, so these are sums. */
struct lw_odds_tally {
    const char *worker;
    const char *purpose;
    const char *label;
    uint64_t throws;
    uint64_t hits;
    double expected;
    double variance;
};

/* A zeroed struct is an empty table. Each value of the map is a tally. */
struct lw_odds_table {
    struct lw_map tallies;
    struct lw_map latest; /* Private. For each purpose, the tallies of its last roll, in order. */
    bool full;
};

/* One for each outcome. A die of many sides counts as two outcomes, its lower and upper half. */
struct lw_odds_sample *lw_odds_samples(struct lw_arena *arena, const Roll *roll, size_t *count);

/* The table grows in the arena. A roll that names its odds must be expanded first. */
void lw_odds_add_roll(struct lw_arena *arena, struct lw_arena *scratch, struct lw_odds_table *table,
                      const char *worker, const Roll *roll);

/* The margin around the expected count that fair dice exceed with at most that chance. */
double lw_odds_margin(const struct lw_odds_tally *tally, double chance);

/* Fair dice would do this less than once in a billion logs. */
bool lw_odds_is_implausible(const struct lw_odds_table *table, const struct lw_odds_tally *tally);

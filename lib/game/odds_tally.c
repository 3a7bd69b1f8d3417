/* Tallies of outcomes, and bounds on how far fair dice stray. */
#include "game/odds_tally.h"

#include <math.h>
#include <stdio.h>

#include "base/text.h"

#define FALSE_ALARM_CHANCE 1e-9

enum {
    KEY_MAX_BYTES = 512
};

static const char *label_of(struct lw_arena *arena, const Roll *roll, size_t outcome)
{
    if (outcome < roll->n_labels)
        return roll->labels[outcome];
    if (roll->n_chances == 2)
        return outcome == 0 ? "hit" : "miss";
    return lw_text_format(arena, "%zu", outcome);
}

struct lw_odds_sample *lw_odds_samples(struct lw_arena *arena, const Roll *roll, size_t *count)
{
    *count = roll->sides != 0 ? 2 : roll->n_chances;
    struct lw_odds_sample *samples = LW_ALLOC(arena, struct lw_odds_sample, *count);
    uint32_t half = roll->sides / 2;
    if (roll->sides != 0) {
        double lower = (double)half / roll->sides;
        samples[0] = (struct lw_odds_sample){"lower half", lower, roll->n_picks, 0};
        samples[1] = (struct lw_odds_sample){"upper half", 1 - lower, roll->n_picks, 0};
    }
    for (size_t i = 0; roll->sides == 0 && i < *count; i++)
        samples[i] =
            (struct lw_odds_sample){label_of(arena, roll, i), roll->chances[i], roll->n_picks, 0};
    for (size_t i = 0; i < roll->n_picks; i++) {
        size_t outcome = roll->sides != 0 ? roll->picks[i] >= half : roll->picks[i];
        if (outcome < *count)
            samples[outcome].hits++;
    }
    return samples;
}

/* NULL if the table is full. */
static struct lw_odds_tally *tally_of(struct lw_arena *arena, struct lw_odds_table *table,
                                      const char *worker, const char *purpose, const char *label)
{
    char key[KEY_MAX_BYTES];
    snprintf(key, sizeof(key), "%.30s\n%.230s\n%.230s", worker, purpose, label);
    struct lw_odds_tally *tally = lw_map_get(&table->tallies, key);
    if (tally != NULL)
        return tally;
    if (table->tallies.count == LW_ODDS_OUTCOMES_MAX) {
        table->full = true;
        return NULL;
    }
    tally = LW_ALLOC(arena, struct lw_odds_tally, 1);
    tally->worker = lw_text_copy(arena, worker);
    tally->purpose = lw_text_copy(arena, purpose);
    tally->label = lw_text_copy(arena, label);
    lw_map_put(arena, &table->tallies, key, tally);
    return tally;
}

struct latest {
    struct lw_odds_tally **tallies;
    size_t count;
};

/* A purpose's outcomes rarely change, so remembering their order saves a look-up for each. */
static struct lw_odds_tally **latest_of(struct lw_arena *arena, struct lw_arena *scratch,
                                        struct lw_odds_table *table, const char *worker,
                                        const char *purpose, size_t count)
{
    if (table->full)
        return LW_ALLOC(scratch, struct lw_odds_tally *, count);
    struct lw_map_entry *entry =
        lw_map_enter(arena, &table->latest, lw_text_format(scratch, "%s\n%s", worker, purpose));
    if (entry->value == NULL)
        entry->value = LW_ALLOC(arena, struct latest, 1);
    struct latest *latest = entry->value;
    while (latest->count < count)
        LW_APPEND(arena, latest->tallies, latest->count, NULL);
    return latest->tallies;
}

void lw_odds_add_roll(struct lw_arena *arena, struct lw_arena *scratch, struct lw_odds_table *table,
                      const char *worker, const Roll *roll)
{
    size_t count = 0;
    const struct lw_odds_sample *samples = lw_odds_samples(scratch, roll, &count);
    struct lw_odds_tally **tallies = latest_of(arena, scratch, table, worker, roll->purpose, count);
    for (size_t i = 0; i < count; i++) {
        struct lw_odds_sample sample = samples[i];
        if (!(sample.chance >= 0 && sample.chance <= 1))
            continue;
        if (tallies[i] == NULL || !lw_text_equal(tallies[i]->label, sample.label))
            tallies[i] = tally_of(arena, table, worker, roll->purpose, sample.label);
        struct lw_odds_tally *tally = tallies[i];
        if (tally == NULL)
            continue;
        tally->throws += sample.throws;
        tally->hits += sample.hits;
        tally->expected += (double)sample.throws * sample.chance;
        tally->variance += (double)sample.throws * sample.chance * (1 - sample.chance);
    }
}

/*
 * Bernstein's inequality, solved for the distance. Unlike the normal approximation it holds for
 * few throws, and for a rare reward that comes up early.
 */
double lw_odds_margin(const struct lw_odds_tally *tally, double chance)
{
    double surprise = log(2 / chance);
    return surprise / 3 + sqrt(surprise * surprise / 9 + 2 * surprise * tally->variance);
}

bool lw_odds_is_implausible(const struct lw_odds_table *table, const struct lw_odds_tally *tally)
{
    double margin = lw_odds_margin(tally, FALSE_ALARM_CHANCE / (double)table->tallies.count);
    return fabs((double)tally->hits - tally->expected) > margin;
}

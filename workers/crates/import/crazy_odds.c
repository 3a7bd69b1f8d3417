/*
 * If no entry passes its roll, CrazyCrates rolls again. So each function ends by scaling the
 * chances to add up to 1.
 */
#include "workers/crates/import/crazy_odds.h"

#include <string.h>

void crazy_by_weight(double *odds, size_t count)
{
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += odds[i];
    for (size_t i = 0; i < count && total > 0; i++)
        odds[i] /= total;
}

struct passing {
    const double *chances;
    double *shares;
    size_t count;
};

/* spread[k] is the chance that k entries pass. This counts those from `first` to `end` in. */
static size_t count_in(const struct passing *passing, double *spread, size_t size, size_t first,
                       size_t end)
{
    for (size_t i = first; i < end; i++) {
        double passes = passing->chances[i];
        if (passes == 0)
            continue;
        spread[size++] = 0;
        for (size_t k = size - 1; k > 0; k--)
            spread[k] = spread[k] * (1 - passes) + spread[k - 1] * passes;
        spread[0] *= 1 - passes;
    }
    return size;
}

/*
 * An entry that passes is picked with the mean of 1 / (1 + k), where k is how many others pass. The
 * spread has counted all outside the range, and halving the range shares that work among entries.
 */
static void find_shares(const struct passing *passing, double *spread, size_t size, size_t first,
                        size_t end)
{
    if (end - first == 1) {
        for (size_t k = 0; k < size; k++)
            passing->shares[first] += passing->chances[first] * spread[k] / (double)(k + 1);
        return;
    }
    size_t middle = first + (end - first) / 2;
    double *copy = memcpy(spread + passing->count, spread, size * sizeof *spread);
    find_shares(passing, copy, count_in(passing, copy, size, middle, end), first, middle);
    memcpy(copy, spread, size * sizeof *spread);
    find_shares(passing, copy, count_in(passing, copy, size, first, middle), middle, end);
}

void crazy_among_passing(double *odds, size_t count)
{
    if (count == 0)
        return;
    struct lw_arena scratch = {0};
    struct passing passing = {lw_arena_copy(&scratch, odds, count * sizeof *odds), odds, count};
    size_t levels = 1;
    while ((size_t)1 << (levels - 1) < count)
        levels++;
    double *spreads = LW_ALLOC(&scratch, double, levels *count);
    spreads[0] = 1;
    memset(odds, 0, count * sizeof *odds);
    find_shares(&passing, spreads, 1, 0, count);
    lw_arena_deinit(&scratch);
    crazy_by_weight(odds, count);
}

void crazy_first_passing(double *odds, size_t count)
{
    double none_yet = 1;
    for (size_t i = 0; i < count; i++) {
        double passes = odds[i];
        odds[i] = none_yet * passes;
        none_yet *= 1 - passes;
    }
    crazy_by_weight(odds, count);
}

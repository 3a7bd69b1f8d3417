/* Where nothing passes the plugin rolls again, so each draw ends by scaling the chances to 1. */
#include "cli/crate_import/crazy_odds.h"

void crazy_by_weight(double *odds, size_t count)
{
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += odds[i];
    for (size_t i = 0; i < count && total > 0; i++)
        odds[i] /= total;
}

/* The mean of 1 / (1 + k), where k is how many of the others pass. `spread` has room for count. */
static double mean_share(const double *passes, size_t count, size_t own, double *spread)
{
    size_t size = 1;
    spread[0] = 1;
    for (size_t i = 0; i < count; i++) {
        if (i == own || passes[i] == 0)
            continue;
        spread[size++] = 0;
        for (size_t k = size - 1; k > 0; k--)
            spread[k] = spread[k] * (1 - passes[i]) + spread[k - 1] * passes[i];
        spread[0] *= 1 - passes[i];
    }
    double share = 0;
    for (size_t k = 0; k < size; k++)
        share += spread[k] / (double)(k + 1);
    return share;
}

void crazy_among_passing(struct lw_arena *arena, double *odds, size_t count)
{
    const double *passes = lw_arena_copy(arena, odds, count * sizeof *odds);
    double *spread = LW_ALLOC(arena, double, count);
    for (size_t i = 0; i < count; i++) {
        size_t twin = 0;
        while (twin < i && passes[twin] != passes[i])
            twin++;
        odds[i] = twin < i ? odds[twin] : passes[i] * mean_share(passes, count, i, spread);
    }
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

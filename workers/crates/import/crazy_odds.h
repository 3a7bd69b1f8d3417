/* The true chances under CrazyCrates' draws, which are not the ones that its files state. */
#pragma once

#include "base/arena.h"

/* Each turns every entry's own odds into its chance of being the one that is drawn, in place. */

/* Newer versions: in proportion to the weights. */
void crazy_by_weight(double *odds, size_t count);

/* Prizes: each passes its own roll or not, and one of those that pass is picked evenly. */
void crazy_among_passing(double *odds, size_t count);

/* Tiers: each rolls in its turn, and the first to pass is taken. */
void crazy_first_passing(double *odds, size_t count);

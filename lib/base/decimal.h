/*
 * Exact decimal text for amounts that are stored as whole numbers. `unit` is a power of ten, the
 * stored amount that people call 1: with a unit of 1000, "12.5" is 12500.
 */
#pragma once

#include "base/arena.h"
#include "base/checked.h"

enum {
    /* Dropped decimals are counted in this many parts of the smallest stored amount. */
    LW_DECIMAL_DROPPED_PARTS = 1000000
};

enum lw_decimal_fault {
    LW_DECIMAL_OK,
    LW_DECIMAL_MALFORMED,
    LW_DECIMAL_TOO_LARGE,
    LW_DECIMAL_TOO_PRECISE,
};

/*
 * Reads digits with an optional decimal point, and no sign. If `dropped` is not NULL, decimals
 * beyond the unit's are added to it. Otherwise they must be zeros.
 */
enum lw_decimal_fault lw_decimal_parse(const char *text, int64_t unit, int64_t *amount,
                                       int64_t *dropped);

/* Returns "1234.5", or "1,234.5" if `grouped`, with no more decimals than it needs. */
char *lw_decimal_format(struct lw_arena *arena, lw_sum amount, int64_t unit, bool grouped);

/* A ledger's amounts as people and spreadsheets write them. Nothing is rounded or guessed. */
#pragma once

#include "base/text.h"

/* A sum of balances, which may pass what one can hold. */
__extension__ typedef __int128 amount_sum;

struct amount_style {
    char decimal;      /* '.' or ',' if the user said which. */
    bool comma_parted; /* The file is, so a point in a fractional ledger is a decimal point. */
};

/* `unit` is a power of ten: how much of the ledger's amounts makes one. NULL, or why it is bad. */
const char *amount_parse(struct lw_arena *arena, const char *text, int64_t unit,
                         struct amount_style style, int64_t *amount);

/* "1234.5", or with `grouped` "1,234.5". */
const char *amount_format(struct lw_arena *arena, amount_sum amount, int64_t unit, bool grouped);

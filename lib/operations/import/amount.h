/* A ledger's amounts as people and spreadsheets write them. Nothing is guessed. */
#pragma once

#include "base/decimal.h"
#include "base/text.h"

struct amount_style {
    char decimal;      /* '.' or ',' if the user said which. */
    bool comma_parted; /* The file is, so a point in a fractional ledger is a decimal point. */
    /* Gets what a value had in further decimals, which are dropped. NULL refuses such a value. */
    int64_t *rounded_away;
};

/* `unit` is a power of ten: how much of the ledger's amounts makes one. NULL, or why it is bad. */
const char *amount_parse(struct lw_arena *arena, const char *text, int64_t unit,
                         struct amount_style style, int64_t *amount);

/* A ledger's amounts as people and spreadsheets write them. Nothing is guessed. */
#pragma once

#include "base/decimal.h"
#include "base/text.h"

struct amount_style {
    char decimal; /* '.' or ',' if the user said which. */
    /* The file is comma-separated, so a point in a fractional ledger is a decimal point. */
    bool comma_parted;
    /*
     * Receives the excess decimals that are dropped from a value. If this is NULL, such a value is
     * refused.
     */
    int64_t *rounded_away;
};

/*
 * `unit` is a power of ten: the stored amount that people count as 1. Returns NULL, or why the text
 * is invalid.
 */
const char *amount_parse(struct lw_arena *arena, const char *text, int64_t unit,
                         struct amount_style style, int64_t *amount);

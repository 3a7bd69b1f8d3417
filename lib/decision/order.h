/*
 * An order is an id, a subject and lines. Each line pays once, whichever command or route brings it
 * and however late. The receipts keep that promise; lib/game says what each grant's lines are.
 */
#pragma once

#include "base/arena.h"

struct lw_line {
    const char *what; /* The same for every way to write it: "keys:vote". */
    uint64_t terms;   /* How much, or a hash of that. The same line on other terms is refused. */
};

/* No two are the same `what`. */
struct lw_lines {
    struct lw_line *items;
    size_t count;
};

/* These hashes are stored, so the function must never change. */
uint64_t lw_order_hash(struct lw_bytes bytes);

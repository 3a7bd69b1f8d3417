/*
 * An order is an id, a subject and lines. Each line pays once, whichever command or route brings it
 * and however late. The receipts keep that promise; lib/game says what each grant's lines are.
 */
#pragma once

#include "base/arena.h"

struct lw_line {
    const char *what; /* The line's canonical name: "keys:vote". */
    uint64_t terms;   /* The amount, or a hash of it. The same line with other terms is refused. */
};

/* Each line has a different `what`. */
struct lw_lines {
    struct lw_line *items;
    size_t count;
};

/* These hashes are stored, so the function must never change. */
uint64_t lw_order_hash(struct lw_bytes bytes);

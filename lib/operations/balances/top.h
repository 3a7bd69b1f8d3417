/* The largest balances of any ledger. */
#pragma once

#include "operations/workers.h"

struct lw_top_entry {
    const char *player; /* A UUID. */
    const char *realm;  /* "" in a ledger that all realms share. */
    int64_t amount;
};

struct lw_top {
    struct lw_top_entry *entries; /* The largest first. Equal ones are in order of UUID. */
    size_t count;
};

/*
 * The balance is "coins" or "keys:vote". With a realm in the call, other realms' balances are left
 * out. A ranked ledger is read from its leaderboards. For any other, and while those are incomplete
 * or their worker is away, it scans the state topic.
 */
bool lw_top(struct lw_call *call, const char *balance, size_t limit, struct lw_top *top);

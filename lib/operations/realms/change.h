/* Splits a ledger among the realms, merges one, or retires a realm. */
#pragma once

#include "base/checked.h"
#include "operations/call.h"
#include "proto/admin.h"

/* The balances or the debts of one ledger that go from one realm to another. "" is shared. */
struct lw_realm_move {
    const char *ledger;
    bool of_debts;
    const char *from;
    const char *to;
    uint64_t count;
    lw_sum amount;
};

struct lw_realms_changed {
    struct lw_names workers; /* That it concerns. */
    bool in_force_before;    /* Nothing was left to do. */
    uint64_t players;        /* Whom the sweep reached before any command of theirs did. */
    uint64_t boosters;       /* That a retired realm had. */
    size_t deliveries;       /* That waited in a retired realm. */
    /* Only after a dry run. */
    struct lw_realm_move *moves;
    size_t move_count;
};

/*
 * Takes the change's kind, `ledger`, `into`, `copy` and `retired`, and needs the call's reason. It
 * returns once every player's balances have moved.
 */
bool lw_realms_change(struct lw_call *call, RealmChange *change, struct lw_realms_changed *result);

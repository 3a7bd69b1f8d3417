/* The engine's tests borrow the fragments worker, whose rules are the simplest. */
#pragma once

#include "proto/fragments.h"
#include "proto/mailbox.h"
#include "tests/support/testbed.h"
#include "workers/fragments/fragments.h"

#define HOUR_MS INT64_C(3600000)
#define DAY_MS (24 * HOUR_MS)

static inline struct testbed *open_bed(void)
{
    struct testbed *bed = testbed_open();
    testbed_start(bed, &fragments_worker);
    return bed;
}

static inline GiveFragments *give(struct testbed *bed, int64_t thousandths)
{
    GiveFragments *body = LW_NEW(&bed->arena, GiveFragments);
    body->thousandths = thousandths;
    return body;
}

static inline SpendFragments *spend(struct testbed *bed, int64_t thousandths)
{
    SpendFragments *body = LW_NEW(&bed->arena, SpendFragments);
    body->thousandths = thousandths;
    return body;
}

static inline Stake *xp_stake(struct testbed *bed, int64_t points)
{
    Stake *stake = LW_NEW(&bed->arena, Stake);
    stake->xp_points = points;
    return stake;
}

static inline int64_t balance(const struct testbed *bed)
{
    return testbed_balance(bed, PLAYER, "fragments", "");
}

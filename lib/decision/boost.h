/*
 * Boosters, as a rule that pays earnings sees them. docs/events.md says how they stack.
 *
 * A player's own are in their head row, and the network's are in the partition's row. Every
 * decision has both in hand already, so looking for a booster reads nothing more.
 */
#pragma once

#include "decision/decision.h"

/* The subject that keeps the boosters of the network and of its realms. */
#define LW_BOOSTERS_SUBJECT "network"

/* As a booster's realm: the servers that have no realm. */
#define LW_BOOSTER_NO_REALM "(none)"

#define LW_BOOSTER_MULTIPLIER_MIN 1.01
#define LW_BOOSTER_MULTIPLIER_MAX 100.0 /* Of one booster, and of all that apply together. */
#define LW_BOOSTER_DURATION_MAX_MS (INT64_C(366) * 24 * 60 * 60 * 1000)

enum {
    LW_BOOSTERS_MAX = 100, /* That one subject has at one worker, running or waiting. */
    LW_BOOSTER_NAME_MAX_BYTES = 100,
    LW_BOOST_ONE = 1000000, /* A multiplier of 1, in millionths. */
};

/* NULL, or a sentence that says why no booster can have this multiplier. */
const char *lw_booster_multiplier_fault(double multiplier);

/* Judges all of a booster that does not depend on its worker. */
lw_verdict lw_booster_check(struct lw_decision *decision, const StartBooster *start);

/* The boosters in force for the subject in the decision's realm, or NULL. `crate` may be "". */
Boost *lw_boost_find(struct lw_decision *decision, const char *crate);

/* How long until one of the subject's or the network's boosters starts or ends. 0 if none will. */
int64_t lw_boost_changes_in_ms(struct lw_decision *decision);

/* The multiplier in millionths, for exact arithmetic. LW_BOOST_ONE for NULL. */
uint32_t lw_boost_millionths(const Boost *boost);

/* Records in the audit event what the boost changed. Does nothing for NULL. */
void lw_boost_audit(struct lw_decision *decision, Boost *boost, int64_t unboosted, int64_t paid);

/* Multiplies an earned amount, rounds it half up, and audits that. May refuse with OVERFLOW. */
lw_verdict lw_boost_earnings(struct lw_decision *decision, int64_t *amount);

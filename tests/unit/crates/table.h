/* A testbed with the crates worker, and a player's moves at a crate. */
#pragma once

#include <math.h>

#include "proto/crates.h"
#include "tests/support/testbed.h"
#include "workers/crates/crates.h"

/* Two rewards that differ, for tests in which the draw is not the point. */
#define PLAIN_REWARDS                                           \
    "rewardSlots: 10-12\n"                                      \
    "rewards:\n"                                                \
    "  - {id: bread, rarity: Common, item: BREAD, amount: 8}\n" \
    "  - {id: diamond, rarity: Rare, item: DIAMOND}\n"

/* cmocka's set-up and tear-down of a bed, which is the test's state. */
int bed_up(void **state);
int bed_down(void **state);
#define BED_TEST(test) cmocka_unit_test_setup_teardown(test, bed_up, bed_down)

/* Makes the text the crate "vote", or replaces it. The first fails the test on any error. */
void load_vote(struct testbed *bed, const char *text);
const struct lw_report *try_vote(struct testbed *bed, const char *text);

/* Commands, to change and then ASK. */
GiveKeys *giving(struct testbed *bed, const char *crate, int64_t amount);
RemoveKeys *removing(struct testbed *bed, const char *crate, int64_t amount);
ReserveOpening *reserving(struct testbed *bed, const char *crate, uint32_t count);
RevealOpening *revealing(struct testbed *bed, const char *opening_id);
CancelOpening *cancelling(struct testbed *bed, const char *opening_id);

/* PLAYER's moves at "vote". Each fails the test if it is refused. */
void give(struct testbed *bed, int64_t amount);
const OpeningReserved *reserve(struct testbed *bed, uint32_t count);
const OpeningRevealed *open_now(struct testbed *bed, uint32_t count);
void quit(struct testbed *bed);
const CrateStats *stats(struct testbed *bed);
const CrateOdds *odds(struct testbed *bed);

/* The lore of that slot in a crate's menu, or with "" in the global one, joined by "|". */
const char *lore_in_menu(struct testbed *bed, const char *crate, uint32_t slot);

/* What the last command sent to the mailbox, in order: "8 BREAD; /say hi". */
const char *mailed(struct testbed *bed);

/* The values of the last audit event's facts of that name, joined by spaces. */
const char *facts(struct testbed *bed, const char *name);

#define assert_near(value, expected) assert_true(fabs((value) - (expected)) < 1e-12)

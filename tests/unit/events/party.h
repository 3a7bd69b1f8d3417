/* Every worker on a testbed that keeps its audit log, so that `verify` can check each test. */
#pragma once

#include "base/zone.h"
#include "game/boosters.h"
#include "game/workers.h"
#include "proto/mailbox.h"
#include "tests/support/testbed.h"
#include "tools/audit/verify/verifier.h"

#define NEW(Type) LW_NEW(&bed->arena, Type)

extern struct testbed *bed;
extern AuditEvent **party_log;
extern size_t party_log_count;

/*
 * STONE pays 20, and yrankup.vip adds 10%. The crate "vote" has bread (Common, 90) and a gem (Rare,
 * 10). The crate "purse" always pays 100 coins and 5 fragments. Closing runs `verify` on the log.
 */
int party_open(void **state);
int party_close(void **state);
#define PARTY_TEST(name) cmocka_unit_test_setup_teardown(name, party_open, party_close)

/* Adds a file and reloads. Returns the first error, or "". */
const char *party_file(const char *path, const char *text);

/* ASK and testbed_advance, which also keep the events. */
#define SAY(...) party_say((struct ask){.body = __VA_ARGS__})
struct answer party_say(struct ask ask);
void party_wait(int64_t ms);

/* The violations in the log, one on each line. */
const char *party_violations(struct lw_verify_options options);

/* The latest event of that command. Changing it changes the log. */
AuditEvent *party_event(const char *command);
/* For a test that has forged the log. */
void party_expect_violation(const char *part);

StartBooster *booster(BoostTarget target, double multiplier, int64_t duration_ms);
/* For a player's UUID or LW_BOOSTERS_SUBJECT. The order's id may be NULL. */
struct answer try_booster(const char *subject, const StartBooster *start, const char *order);
const Booster *run_booster(const char *subject, const StartBooster *start);

/* The thousandths that one stone pays. The realm and the permission may be NULL. */
int64_t mine(const char *player, const char *realm, const char *permission);

/* Gives PLAYER that many keys, and opens them. */
struct answer open_crate(const char *crate, uint32_t count, bool reveal_now);

/* The workers that a shop's orders reach, on a testbed, and those orders in one line each. */
#pragma once

#include "base/text.h"
#include "proto/mailbox.h"
#include "tests/support/testbed.h"

#define DAY_MS (INT64_C(24) * 60 * 60 * 1000)
#define NEW(Type) LW_NEW(&bed->arena, Type)

extern struct testbed *bed;

/* With the crates "vote" and "relic". */
void shop_open(void);
void shop_join(const char *player, const char *name);
void shop_erase(const char *subject);

GiveKeys *keys(const char *crate, int64_t amount);
GiveCoins *coins(int64_t amount);
GiveFragments *fragments(int64_t thousandths);
Balance *balance(const char *ledger, const char *id, int64_t amount);
ImportBalances *import_of(Balance *only);

struct answer by_name(const char *name, const void *body, const char *order);

int64_t vote_keys(const char *player);
size_t deliveries(const char *player);
size_t cases(const char *subject);

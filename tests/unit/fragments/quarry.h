/* Short ways to set up the fragments worker, and to earn. */
#pragma once

#include "proto/fragments.h"
#include "tests/support/testbed.h"
#include "workers/fragments/fragments.h"

/* STONE and PIG, which always pay 10. */
extern const char quarry_sources[];

/* Loads, or loads again, with those two files. */
const struct lw_report *quarry_load(struct testbed *bed, const char *sources, const char *settings);

/* A bed with files that must have no error. */
struct testbed *quarry_open(const char *sources, const char *settings);

BlockBroken *block(struct testbed *bed, const char *material);
MobKilled *mob(struct testbed *bed, const char *entity);

/* The thousandths that an event pays to PLAYER. */
int64_t paid(struct testbed *bed, const void *event);
int64_t balance(const struct testbed *bed, const char *player);

/* Imports a folder, and loads the result as the crates worker does. */
#pragma once

#include <math.h>

#include "tests/support/test.h"
#include "workers/crates/config.h"
#include "workers/crates/import/import.h"

struct bench {
    struct lw_arena arena;
    int version;             /* The plugin's, or 0. */
    struct lw_report report; /* The import's. */
    struct imported_crates imported;
    const struct crates_config *config;
};

int bench_up(void **state);
int bench_down(void **state);
#define BENCH_TEST(test) cmocka_unit_test_setup_teardown(test, bench_up, bench_down)

/* Fails the test if what was written has a warning. */
void bench_import(struct bench *bench, const struct lw_folder *folder);

/* Each fails the test if there is none. */
const struct crate *bench_crate(struct bench *bench, const char *id);
const struct crate_reward *bench_reward(struct bench *bench, const char *crate, const char *id);
double bench_chance(struct bench *bench, const char *crate, const char *id);

/* What a payout gives, as JSON with single quotes. */
const char *bench_json(struct bench *bench, const CratePayout *payout);

/* Every finding, a line for each. */
const char *bench_findings(struct bench *bench, struct lw_findings findings);

#define assert_near(value, expected) assert_true(fabs((value) - (expected)) < 1e-12)

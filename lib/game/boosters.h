/* What boosters can multiply: each target's name, and the worker that keeps its boosters. */
#pragma once

#include "decision/boost.h"

enum {
    LW_BOOST_TARGETS_END = BOOST_TARGET_RARE + 1
};

/* "fragments", "coins", "scrap" and "rare", by BoostTarget. The first entry is NULL. */
extern const char *const lw_boost_target_names[LW_BOOST_TARGETS_END];

/* NULL for BOOST_TARGET_UNSPECIFIED. */
const struct lw_contract *lw_booster_contract(BoostTarget target);

/* For people: "2x fragments in skyblock", "1.5x rare rewards of vote". */
char *lw_booster_text(struct lw_arena *arena, BoostTarget target, double multiplier,
                      const char *crate, const char *realm);

/* Reads "2", "1.5", "1,5", "2x" or "x2". Returns NULL, or a sentence that says what is wrong. */
const char *lw_booster_read_multiplier(const char *text, double *multiplier);

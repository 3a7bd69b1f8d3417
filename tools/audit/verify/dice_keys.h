/* Finds the key that an event's rolls came from: from the secret, or from what was published. */
#pragma once

#include "base/dice_period.h"
#include "base/map.h"
#include "proto/fairness.h"

/* Commitments and revealed keys that agree with each other. A zeroed struct is empty. */
struct lw_published_dice {
    struct lw_map days;
};

/*
 * Adds one entry of `lootworks fairness show --json`. Returns NULL, or a sentence if the entry is
 * malformed, if its key does not match its commitment, or if an earlier entry has another one.
 */
const char *lw_published_dice_add(struct lw_arena *arena, struct lw_published_dice *published,
                                  const DicePeriod *period);

struct lw_roll_key {
    const struct lw_dice_key *key; /* NULL if the rolls cannot be recomputed. */
    const char *why_not;           /* Then it ends the sentence "not recomputed, because ...". */
    bool is_uncommitted;           /* That day has commitments, and none is for this secret. */
    bool has_period;
    uint32_t period;
};

/* Either source may be NULL. The result is in the arena. */
const struct lw_roll_key *lw_roll_key_find(struct lw_arena *arena,
                                           const struct lw_dice_keys *secrets,
                                           const struct lw_published_dice *published,
                                           const char *worker, const char *key_id);

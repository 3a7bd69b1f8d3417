/* What a block or a mob is worth, before the dice. The rules and `explain` both ask here. */
#pragma once

#include "decision/boost.h"
#include "proto/fragments.h"
#include "workers/fragments/config.h"

enum {
    BLOCKS_MAX_COUNT = 4096
};

struct offer {
    enum source_kind kind;
    struct lw_mc_name name;
    FragmentsOutcome outcome;    /* PAID, or why nothing is rolled. */
    const struct source *source; /* NULL if it is not listed. */
    const struct bonus *bonus;   /* NULL if there is none. */
    uint32_t rolls;
    uint32_t units_per_hit;
};

struct offer offer_for_block(struct lw_arena *arena, const struct fragments_config *config,
                             const BlockBroken *broken);
struct offer offer_for_mob(struct lw_arena *arena, const struct fragments_config *config,
                           const MobKilled *killed);

/* What that many hits of a listed source pay. False if it is too large. */
bool offer_reward(const struct offer *offer, uint32_t hits, uint32_t boost, int64_t *thousandths);

/* The odds of a draw. The draw, the menus and `explain` all take theirs from here. */
#pragma once

#include "decision/odds_table.h"
#include "workers/crates/config.h"

/* What a player's odds depend on. */
struct crate_luck {
    uint32_t pity_misses;
    Boost *boost;         /* Of the rare rewards' weights, or NULL. Set by crates_apply_gates. */
    uint32_t *wins_left;  /* For each reward: how often it can still be won, or UINT32_MAX. */
    RewardStock **stocks; /* Set by crates_apply_gates if the crate has any. See crates_stocks. */
};

struct crate_odds {
    double *chances; /* For each of the crate's rewards. All 0 if none is left to win. */
    bool guaranteed; /* Pity narrowed them to its rarities. */
};

/* The history is NULL for a new player. */
struct crate_luck crate_luck_of(struct lw_arena *arena, const struct crate *crate,
                                const CrateHistory *history, int64_t now_ms);

/* Counts a draw of that reward as a win. */
void crate_luck_spend(struct crate_luck *luck, size_t reward);

/* How many more draws the win limits and cooldowns allow, or UINT64_MAX. */
uint64_t crate_draws_left(const struct crate *crate, const struct crate_luck *luck);

struct crate_odds crate_next_odds(struct lw_arena *arena, const struct crate *crate,
                                  const struct crate_luck *luck);

/* Groups the rewards whose chances pity, boosters and keepRarityOdds always scale alike. */
const struct lw_hashed_odds *crate_odds_table(struct lw_arena *arena, const struct crate *crate);

/* Within how many draws pity guarantees a hit. 0 if it has nothing left to guarantee. */
uint32_t crate_draws_to_pity(const struct crate *crate, const struct crate_luck *luck);

/* Each reward's share of many draws with pity, while no further win limit is reached. */
double *crate_long_run_chances(struct lw_arena *arena, const struct crate *crate,
                               const struct crate_luck *luck);

/* The misses in a row after one more draw. */
static inline uint32_t crate_misses_after(uint32_t misses, const CrateDraw *draw)
{
    return draw->miss ? misses + (misses < UINT32_MAX) : 0;
}

/* A reward's chance is its weight over the weight of all that the draw can give. */
#include "workers/crates/odds.h"

#include <math.h>

struct crate_luck crate_luck_of(struct lw_arena *arena, const struct crate *crate,
                                const CrateHistory *history)
{
    struct crate_luck luck = {.wins = LW_ALLOC(arena, uint32_t, crate->reward_count)};
    if (history == NULL)
        return luck;
    luck.pity_misses = history->pity_misses;
    for (size_t i = 0; i < history->n_wins; i++) {
        const struct crate_reward *reward =
            lw_map_get(&crate->rewards_by_id, history->wins[i]->reward);
        if (reward != NULL)
            luck.wins[reward - crate->rewards] = history->wins[i]->count;
    }
    return luck;
}

static bool can_win(const struct crate *crate, const struct crate_luck *luck, size_t i)
{
    return crate->rewards[i].win_limit == 0 || luck->wins[i] < crate->rewards[i].win_limit;
}

uint64_t crate_draws_left(const struct crate *crate, const struct crate_luck *luck)
{
    uint64_t left = 0;
    for (size_t i = 0; i < crate->reward_count; i++) {
        if (crate->rewards[i].win_limit == 0)
            return UINT64_MAX;
        if (can_win(crate, luck, i))
            left += crate->rewards[i].win_limit - luck->wins[i];
    }
    return left;
}

/* Of the rewards still to be won that meet pity, or of those that miss it. */
static double weight_left(const struct crate *crate, const struct crate_luck *luck, bool meets_pity)
{
    double weight = 0;
    for (size_t i = 0; i < crate->reward_count; i++)
        if (crate->rewards[i].meets_pity == meets_pity && can_win(crate, luck, i))
            weight += crate->rewards[i].weight;
    return weight;
}

struct crate_odds crate_next_odds(struct lw_arena *arena, const struct crate *crate,
                                  const struct crate_luck *luck)
{
    double hits = weight_left(crate, luck, true);
    struct crate_odds odds = {
        .chances = LW_ALLOC(arena, double, crate->reward_count),
        .guaranteed = hits > 0 && luck->pity_misses >= crate->pity_after,
    };
    double total = odds.guaranteed ? hits : hits + weight_left(crate, luck, false);
    for (size_t i = 0; i < crate->reward_count; i++)
        if (can_win(crate, luck, i) && (crate->rewards[i].meets_pity || !odds.guaranteed))
            odds.chances[i] = crate->rewards[i].weight / total;
    return odds;
}

uint32_t crate_draws_to_pity(const struct crate *crate, const struct crate_luck *luck)
{
    if (weight_left(crate, luck, true) == 0)
        return 0;
    return luck->pity_misses < crate->pity_after ? crate->pity_after - luck->pity_misses + 1 : 1;
}

/*
 * Draws fall into runs that each end with one hit. With p the chance of a hit and N misses allowed,
 * a run has a k+1-th draw with chance (1-p)^k for k up to N, so its mean length is
 * (1 - (1-p)^(N+1)) / p. Hits are one over that of all draws.
 */
double *crate_long_run_chances(struct lw_arena *arena, const struct crate *crate,
                               const struct crate_luck *luck)
{
    double hits = weight_left(crate, luck, true);
    double misses = weight_left(crate, luck, false);
    if (hits == 0 || misses == 0)
        return crate_next_odds(arena, crate, luck).chances;

    double p = hits / (hits + misses);
    double hit_share = p / -expm1((crate->pity_after + 1.0) * log1p(-p));
    double *chances = LW_ALLOC(arena, double, crate->reward_count);
    for (size_t i = 0; i < crate->reward_count; i++) {
        const struct crate_reward *reward = &crate->rewards[i];
        if (can_win(crate, luck, i))
            chances[i] = reward->meets_pity ? hit_share * reward->weight / hits
                                            : (1 - hit_share) * reward->weight / misses;
    }
    return chances;
}

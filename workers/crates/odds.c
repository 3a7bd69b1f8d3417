/* A reward's chance is its weight over the weight of all that the draw can give. */
#include "workers/crates/odds.h"

#include <math.h>

#include "base/checked.h"

static uint32_t wins_left(const struct crate_reward *reward, const CrateWins *wins, int64_t now_ms)
{
    uint32_t left = UINT32_MAX;
    if (reward->win_limit > 0)
        left = reward->win_limit - (wins != NULL ? LW_MIN(wins->count, reward->win_limit) : 0);
    if (reward->cooldown_ms == 0)
        return left;
    return wins != NULL && wins->last_won_ms + reward->cooldown_ms > now_ms ? 0 : LW_MIN(left, 1U);
}

struct crate_luck crate_luck_of(struct lw_arena *arena, const struct crate *crate,
                                const CrateHistory *history, int64_t now_ms)
{
    struct crate_luck luck = {.wins_left = LW_ALLOC(arena, uint32_t, crate->reward_count)};
    for (size_t i = 0; i < crate->reward_count; i++)
        luck.wins_left[i] = wins_left(&crate->rewards[i], NULL, now_ms);
    if (history == NULL)
        return luck;
    luck.pity_misses = history->pity_misses;
    for (size_t i = 0; i < history->n_wins; i++) {
        const struct crate_reward *reward =
            lw_map_get(&crate->rewards_by_id, history->wins[i]->reward);
        if (reward != NULL)
            luck.wins_left[reward - crate->rewards] = wins_left(reward, history->wins[i], now_ms);
    }
    return luck;
}

void crate_luck_spend(struct crate_luck *luck, size_t reward)
{
    if (luck->wins_left[reward] != UINT32_MAX && luck->wins_left[reward] > 0)
        luck->wins_left[reward]--;
}

uint64_t crate_draws_left(const struct crate *crate, const struct crate_luck *luck)
{
    uint64_t left = 0;
    for (size_t i = 0; i < crate->reward_count; i++) {
        if (luck->wins_left[i] == UINT32_MAX)
            return UINT64_MAX;
        left += luck->wins_left[i];
    }
    return left;
}

static double weight_of(const struct crate_reward *reward, const struct crate_luck *luck)
{
    return luck->boost != NULL && reward->rare ? reward->weight * luck->boost->multiplier
                                               : reward->weight;
}

/* Each reward's weight for this player, which is 0 for one that they cannot win. */
static double *weights_left(struct lw_arena *arena, const struct crate *crate,
                            const struct crate_luck *luck)
{
    double *weights = LW_ALLOC(arena, double, crate->reward_count);
    for (size_t i = 0; i < crate->reward_count; i++)
        weights[i] = luck->wins_left[i] > 0 ? weight_of(&crate->rewards[i], luck) : 0;
    if (!crate->keeps_rarity_odds)
        return weights;
    double *whole = LW_ALLOC(arena, double, crate->reward_count);
    double *left = LW_ALLOC(arena, double, crate->reward_count);
    for (size_t i = 0; i < crate->reward_count; i++) {
        whole[crate->rewards[i].rarity_index] += weight_of(&crate->rewards[i], luck);
        left[crate->rewards[i].rarity_index] += weights[i];
    }
    for (size_t i = 0; i < crate->reward_count; i++) {
        size_t rarity = crate->rewards[i].rarity_index;
        if (weights[i] > 0)
            weights[i] *= whole[rarity] / left[rarity];
    }
    return weights;
}

/* Of the rewards that meet pity, or of those that miss it. */
static double total_weight(const struct crate *crate, const double *weights, bool meets_pity)
{
    double total = 0;
    for (size_t i = 0; i < crate->reward_count; i++)
        if (crate->rewards[i].meets_pity == meets_pity)
            total += weights[i];
    return total;
}

struct crate_odds crate_next_odds(struct lw_arena *arena, const struct crate *crate,
                                  const struct crate_luck *luck)
{
    double *weights = weights_left(arena, crate, luck);
    double hits = total_weight(crate, weights, true);
    bool guaranteed = hits > 0 && luck->pity_misses >= crate->pity_after;
    double total = guaranteed ? hits : hits + total_weight(crate, weights, false);
    for (size_t i = 0; i < crate->reward_count; i++) {
        bool is_drawn = weights[i] > 0 && (crate->rewards[i].meets_pity || !guaranteed);
        weights[i] = is_drawn ? weights[i] / total : 0;
    }
    return (struct crate_odds){weights, guaranteed};
}

const struct lw_hashed_odds *crate_odds_table(struct lw_arena *arena, const struct crate *crate)
{
    size_t count = crate->reward_count;
    OddsTable *table = LW_NEW(arena, OddsTable);
    table->n_labels = table->n_weights = table->n_groups = count;
    table->labels = LW_ALLOC(arena, char *, count);
    table->weights = LW_ALLOC(arena, double, count);
    table->groups = LW_ALLOC(arena, uint32_t, count);
    /* Each kind of reward gets a group, numbered here from 1. */
    uint32_t *numbers = LW_ALLOC(arena, uint32_t, 2 * (count + 1));
    uint32_t group_count = 0;
    for (size_t i = 0; i < count; i++) {
        const struct crate_reward *reward = &crate->rewards[i];
        size_t kind = crate->keeps_rarity_odds ? reward->rarity_index : reward->meets_pity;
        uint32_t *number = &numbers[2 * kind + reward->rare];
        if (*number == 0)
            *number = ++group_count;
        table->labels[i] = LW_BORROW(reward->id);
        table->weights[i] = reward->weight;
        table->groups[i] = *number - 1;
    }
    return lw_odds_table_hash(arena, table);
}

uint32_t crate_draws_to_pity(const struct crate *crate, const struct crate_luck *luck)
{
    bool has_hits = false;
    for (size_t i = 0; i < crate->reward_count; i++)
        has_hits |= crate->rewards[i].meets_pity && luck->wins_left[i] > 0;
    if (!has_hits)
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
    double *weights = weights_left(arena, crate, luck);
    double hits = total_weight(crate, weights, true);
    double misses = total_weight(crate, weights, false);
    if (hits == 0 || misses == 0)
        return crate_next_odds(arena, crate, luck).chances;

    double p = hits / (hits + misses);
    double hit_share = p / -expm1((crate->pity_after + 1.0) * log1p(-p));
    for (size_t i = 0; i < crate->reward_count; i++)
        weights[i] = crate->rewards[i].meets_pity ? hit_share * weights[i] / hits
                                                  : (1 - hit_share) * weights[i] / misses;
    return weights;
}

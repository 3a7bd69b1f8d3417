/*
 * A crate's draws use the odds that were published for it, times the booster that the event
 * records. A reward may be out of a draw, by pity or a limit, and the others then keep their
 * proportions.
 */
#include <math.h>

#include "tools/audit/verify/checks.h"

#define TOLERANCE 1e-9

struct rarity {
    double whole;
    double drawn;
};

static double weight_of(const struct lw_published_reward *reward, double multiplier)
{
    return reward->chance * (reward->rare ? multiplier : 1);
}

static struct rarity *rarity_of(struct lw_arena *arena, struct lw_map *rarities, const char *name)
{
    struct lw_map_entry *entry = lw_map_enter(arena, rarities, name);
    if (entry->value == NULL)
        entry->value = LW_ALLOC(arena, struct rarity, 1);
    return entry->value;
}

/* The weight of each of the roll's outcomes. NULL if one of them is not among the published. */
static double *weights_due(struct lw_verifier *verifier, const struct lw_published_odds *odds,
                           const Roll *roll)
{
    struct lw_arena *arena = &verifier->scratch;
    const Boost *boost = verifier->event->boost;
    double multiplier = boost != NULL ? boost->multiplier : 1;
    double *weights = LW_ALLOC(arena, double, roll->n_labels);
    struct rarity **groups = LW_ALLOC(arena, struct rarity *, roll->n_labels);
    struct lw_map rarities = {0}, seen = {0};
    for (size_t i = 0; i < roll->n_labels; i++) {
        const struct lw_published_reward *reward = lw_map_get(&odds->rewards, roll->labels[i]);
        if (reward == NULL || lw_map_get(&seen, roll->labels[i]) != NULL)
            return NULL;
        lw_map_put(arena, &seen, roll->labels[i], reward);
        weights[i] = roll->chances[i] > 0 ? weight_of(reward, multiplier) : 0;
        groups[i] = rarity_of(arena, &rarities, reward->rarity);
        groups[i]->whole += weight_of(reward, multiplier);
        groups[i]->drawn += weights[i];
    }
    for (size_t i = 0; odds->keeps_rarity_odds && i < roll->n_labels; i++)
        if (weights[i] > 0)
            weights[i] *= groups[i]->whole / groups[i]->drawn;
    return roll->n_labels == odds->rewards.count ? weights : NULL;
}

void check_published_odds(struct lw_verifier *verifier, const Roll *roll)
{
    const struct lw_published_odds *odds =
        lw_text_starts_with(roll->purpose, "reward:")
            ? lw_map_get(&verifier->options.published_odds, roll->purpose + strlen("reward:"))
            : NULL;
    if (odds == NULL)
        return;
    const double *weights = weights_due(verifier, odds, roll);
    if (weights == NULL) {
        violate(verifier, "odds", "The roll for '%s' has other rewards than were published.",
                roll->purpose);
        return;
    }
    double total = 0;
    bool is_narrowed = false;
    for (size_t i = 0; i < roll->n_labels; i++) {
        total += weights[i];
        is_narrowed |= roll->chances[i] == 0;
    }
    verifier->result.draws_at_published_odds += roll->n_values;
    verifier->draws_narrowed += is_narrowed ? roll->n_values : 0;
    for (size_t i = 0; i < roll->n_labels; i++) {
        double due = weights[i] / total;
        if (!(fabs(roll->chances[i] - due) <= due * TOLERANCE)) {
            violate(verifier, "odds",
                    "The roll for '%s' gave '%s' a chance of %g. The published odds give %g.",
                    roll->purpose, roll->labels[i], roll->chances[i], due);
            return;
        }
    }
}

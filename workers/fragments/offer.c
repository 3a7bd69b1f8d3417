/* What a block or a mob is worth, before the dice. */
#include "workers/fragments/offer.h"

#include "base/checked.h"
#include "game/player.h"

static bool is_blacklisted(const struct fragments_config *config, const char *world)
{
    for (size_t i = 0; i < config->world_blacklist.count; i++)
        if (lw_text_equal_any_case(config->world_blacklist.items[i], world))
            return true;
    return false;
}

/* One bonus applies: the highest order among the player's, then the larger. */
static const struct bonus *best_bonus(const struct fragments_config *config,
                                      char *const *permissions, size_t count)
{
    for (size_t i = 0; count > 0 && i < config->bonus_count; i++)
        if (lw_player_has_permission(permissions, count, config->bonuses[i].permission))
            return &config->bonuses[i];
    return NULL;
}

static struct offer look_up(struct lw_arena *arena, const struct fragments_config *config,
                            enum source_kind kind, const char *name, const char *world)
{
    struct offer offer = {.kind = kind, .rolls = 1, .units_per_hit = 1};
    /* Nearly every event has a listed name in today's spelling, which needs no parsing. */
    offer.source = lw_map_get(&config->sources[kind], name);
    if (offer.source != NULL) {
        offer.name.name = offer.source->name;
    } else {
        offer.name = lw_mc_name_read(arena, (enum lw_mc_kind)kind, name);
        if (offer.name.name != NULL)
            offer.source = lw_map_get(&config->sources[kind], offer.name.name);
    }

    if (offer.source == NULL)
        offer.outcome = FRAGMENTS_OUTCOME_UNLISTED;
    else if (is_blacklisted(config, world))
        offer.outcome = FRAGMENTS_OUTCOME_WORLD_BLACKLISTED;
    else
        offer.outcome = FRAGMENTS_OUTCOME_PAID;
    return offer;
}

struct offer offer_for_block(struct lw_arena *arena, const struct fragments_config *config,
                             const BlockBroken *broken)
{
    struct offer offer = look_up(arena, config, SOURCE_BLOCK, broken->material, broken->world);
    if (offer.outcome == FRAGMENTS_OUTCOME_PAID && broken->placed_by_player &&
        !config->placed_blocks_pay)
        offer.outcome = FRAGMENTS_OUTCOME_PLACED_BY_PLAYER;
    offer.rolls = LW_MAX(broken->count, 1U);
    offer.bonus = best_bonus(config, broken->permissions, broken->n_permissions);
    return offer;
}

struct offer offer_for_mob(struct lw_arena *arena, const struct fragments_config *config,
                           const MobKilled *killed)
{
    struct offer offer = look_up(arena, config, SOURCE_ENTITY, killed->entity, killed->world);
    if ((killed->sneaking ? config->sneaking_pays_stack : config->standing_pays_stack) &&
        killed->stack > killed->survivors)
        offer.units_per_hit = killed->stack - killed->survivors;
    offer.bonus = best_bonus(config, killed->permissions, killed->n_permissions);
    return offer;
}

bool offer_reward(const struct offer *offer, uint32_t hits, uint32_t boost, int64_t *thousandths)
{
    return fragments_reward(offer->source->exact_amount, (uint64_t)hits * offer->units_per_hit,
                            offer->bonus != NULL ? offer->bonus->exact_percent : 0, boost,
                            thousandths);
}

/* Blocks and mobs pay fragments. This is the cluster's busiest path. */
#include <inttypes.h>

#include "decision/roll.h"
#include "workers/fragments/offer.h"
#include "workers/fragments/rules.h"

static const double always_percent = 100;

/* A certain outcome needs no dice, and most servers' blocks always pay. */
static uint32_t roll_hits(struct lw_decision *decision, const struct offer *offer)
{
    double percent = offer->source->chance_percent;
    if (percent >= always_percent)
        return offer->rolls;
    if (percent <= 0)
        return 0;
    return lw_roll_hits(decision, offer->source->roll_purpose, percent / always_percent,
                        offer->rolls);
}

/* As lw_audit_fact, for a name from the config. Formatting it would double the rule's cost. */
static void audit_name(struct lw_decision *decision, const char *what, const char *name)
{
    Fact *fact = LW_NEW(decision->arena, Fact);
    fact->name = LW_BORROW(what);
    fact->value = LW_BORROW(name);
    LW_APPEND(decision->arena, decision->audit->facts, decision->audit->n_facts, fact);
}

static void audit_offer(struct lw_decision *decision, const struct offer *offer)
{
    audit_name(decision, source_words[offer->kind], offer->source->name);
    if (offer->rolls > 1)
        lw_audit_fact(decision, "count", "%" PRIu32, offer->rolls);
    if (offer->units_per_hit > 1)
        lw_audit_fact(decision, "stack", "%" PRIu32, offer->units_per_hit);
    if (offer->bonus != NULL)
        audit_name(decision, "bonus", offer->bonus->name);
}

static lw_verdict pay(struct lw_decision *decision, const struct offer *offer, int64_t balance,
                      FragmentsEarned *earned)
{
    /* Judged on the best case, since a refusal that depended on a roll would give it away. */
    Boost *boost = lw_boost_find(decision, "");
    uint32_t multiplier = lw_boost_millionths(boost);
    int64_t reward = 0;
    if (!offer_reward(offer, offer->rolls, multiplier, &reward) || reward > INT64_MAX - balance)
        return REFUSAL_OVERFLOW;

    earned->hits = roll_hits(decision, offer);
    if (earned->hits == 0) {
        earned->outcome = FRAGMENTS_OUTCOME_MISSED;
        return REFUSAL_NONE;
    }
    if (earned->hits < offer->rolls && !offer_reward(offer, earned->hits, multiplier, &reward))
        return REFUSAL_OVERFLOW;
    LW_TRY(lw_ledger_credit(decision, FRAGMENTS_LEDGER, "", reward, source_words[offer->kind]));
    audit_offer(decision, offer);
    int64_t unboosted = 0;
    if (boost != NULL && reward > 0 &&
        offer_reward(offer, earned->hits, LW_BOOST_ONE, &unboosted)) {
        lw_boost_audit(decision, boost, unboosted, reward);
        earned->booster_multiplier = boost->multiplier;
    }
    earned->outcome = FRAGMENTS_OUTCOME_PAID;
    earned->thousandths = reward;
    earned->balance_thousandths = balance + reward;
    earned->bonus_percent = offer->bonus != NULL ? offer->bonus->percent : 0;
    return REFUSAL_NONE;
}

static lw_verdict earn(struct lw_decision *decision, struct offer *offer)
{
    const struct fragments_config *config = decision->config;
    if (config->stopped[offer->kind])
        return REFUSAL_BAD_CONFIG;
    if (offer->name.fit == LW_MC_MALFORMED)
        return REFUSAL_BAD_NAME;
    offer->source = source_in(offer->source, decision->realm);
    if (offer->source == NULL)
        offer->outcome = FRAGMENTS_OUTCOME_UNLISTED;
    FragmentsEarned *earned = LW_REPLY(decision, FragmentsEarned);
    earned->balance_thousandths = lw_ledger_balance(decision, FRAGMENTS_LEDGER, "");
    earned->boost_changes_in_ms = lw_boost_changes_in_ms(decision);
    if (offer->outcome == FRAGMENTS_OUTCOME_PAID)
        return pay(decision, offer, earned->balance_thousandths, earned);
    earned->outcome = offer->outcome;
    return REFUSAL_NONE;
}

lw_verdict fragments_block_broken(struct lw_decision *decision)
{
    const BlockBroken *broken = LW_COMMAND(decision, BlockBroken);
    if (broken->count > BLOCKS_MAX_COUNT)
        return lw_refuse(decision, REFUSAL_BAD_AMOUNT, "One command carries at most %d blocks.",
                         BLOCKS_MAX_COUNT);
    struct offer offer = offer_for_block(decision->arena, decision->config, broken);
    return earn(decision, &offer);
}

lw_verdict fragments_mob_killed(struct lw_decision *decision)
{
    const MobKilled *killed = LW_COMMAND(decision, MobKilled);
    /* No server has a stack so large, but a negative int from Java arrives as one. */
    if (killed->stack > INT32_MAX)
        return lw_refuse(decision, REFUSAL_BAD_AMOUNT, "A stack has at most %d mobs.", INT32_MAX);
    struct offer offer = offer_for_mob(decision->arena, decision->config, killed);
    return earn(decision, &offer);
}

static FragmentSource **list_sources(struct lw_decision *decision, const struct lw_map *sources,
                                     size_t *count)
{
    FragmentSource **list = LW_ALLOC(decision->arena, FragmentSource *, sources->count);
    for (size_t i = 0; i < sources->count; i++) {
        const struct source *source = source_in(sources->entries[i].value, decision->realm);
        if (source == NULL)
            continue;
        FragmentSource *listed = list[(*count)++] = LW_NEW(decision->arena, FragmentSource);
        listed->name = LW_BORROW(source->name);
        listed->chance_percent = source->chance_percent;
        listed->amount = source->amount;
        listed->legacy_names = source->legacy_names.items;
        listed->n_legacy_names = source->legacy_names.count;
    }
    return list;
}

lw_verdict fragments_get_sources(struct lw_decision *decision)
{
    const struct fragments_config *config = decision->config;
    FragmentSources *sources = LW_REPLY(decision, FragmentSources);
    sources->blocks = list_sources(decision, &config->sources[SOURCE_BLOCK], &sources->n_blocks);
    sources->entities =
        list_sources(decision, &config->sources[SOURCE_ENTITY], &sources->n_entities);
    for (size_t i = 0; i < config->bonus_count; i++) {
        FragmentBonus *bonus = LW_NEW(decision->arena, FragmentBonus);
        bonus->name = LW_BORROW(config->bonuses[i].name);
        bonus->permission = LW_BORROW(config->bonuses[i].permission);
        bonus->percent = config->bonuses[i].percent;
        LW_APPEND(decision->arena, sources->bonuses, sources->n_bonuses, bonus);
    }
    sources->world_blacklist = config->world_blacklist.items;
    sources->n_world_blacklist = config->world_blacklist.count;
    sources->stack_metadata = LW_BORROW(config->stack_metadata);
    sources->placed_blocks_pay = config->placed_blocks_pay;
    return REFUSAL_NONE;
}

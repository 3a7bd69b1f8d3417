/* Scrapping: each unit is used up, and rolls for one scrap of its level's tier. */
#include "base/checked.h"
#include "decision/boost.h"
#include "decision/roll.h"
#include "elitemobs/loot.h"
#include "game/stake.h"
#include "workers/workshop/rules.h"

enum {
    /* Bounds the audit event, which records each roll. */
    UNITS_MAX = LW_ITEM_MAX_AMOUNT
};

/* What the stacks of one tier have given. */
struct yield {
    uint32_t units;
    uint32_t boostable; /* Scrap that comes from scrap is not, or a booster would breed it. */
};

static lw_verdict check_stake(struct lw_decision *decision)
{
    const struct workshop_config *config = decision->config;
    if (!config->scrap_chance_is_valid)
        return REFUSAL_BAD_CONFIG;
    uint32_t units = 0;
    for (size_t i = 0; i < lw_stake_item_count(decision); i++)
        units += lw_stake_item(decision, i)->amount;
    if (units == 0)
        return lw_refuse(decision, REFUSAL_BAD_STAKE, "Stake the items to scrap.");
    if (units > UNITS_MAX)
        return lw_refuse(decision, REFUSAL_BAD_AMOUNT,
                         "The stake has %u units, and at most %d are scrapped at once.", units,
                         UNITS_MAX);
    return REFUSAL_NONE;
}

static lw_verdict check_stack(const struct lw_decision *decision, const Item *item,
                              const struct scrap_tier *tier)
{
    const ScrapItems *scrap = LW_COMMAND(decision, ScrapItems);
    if (!item->elite)
        return REFUSAL_NOT_ELITE;
    if (!soulbind_allows(decision, item, scrap->permissions, scrap->n_permissions))
        return REFUSAL_NOT_OWNER;
    return tier->scrap != NULL ? REFUSAL_NONE : REFUSAL_SCRAP_UNAVAILABLE;
}

static Refusal *turn_away(struct lw_decision *decision, size_t position, lw_verdict verdict,
                          const struct scrap_tier *tier)
{
    const struct lw_refusal *known = lw_worker_refusal(decision->worker, verdict);
    Refusal *refusal = LW_NEW(decision->arena, Refusal);
    refusal->code = LW_BORROW(known->code);
    refusal->message =
        LW_BORROW(verdict == REFUSAL_SCRAP_UNAVAILABLE ? tier->why_not : known->meaning);
    lw_audit_fact(decision, "returned", "stack %zu: %s", position + 1, refusal->code);
    return refusal;
}

static bool is_scrap(struct lw_decision *decision, const Item *item)
{
    const struct workshop_config *config = decision->config;
    const struct lw_custom_item *kind = lw_catalog_item(config->catalog, item->custom_item_id);
    for (size_t i = 0; kind != NULL && i < LW_SCRAP_TIER_MAX; i++)
        if (kind == config->tiers[i].scrap)
            return true;
    return false;
}

/* Adds the stack's line to the report, and its scrap to what each tier has yielded. */
static lw_verdict scrap_stack(struct lw_decision *decision, size_t position, ScrapReport *report,
                              struct yield yields[LW_SCRAP_TIER_MAX])
{
    const struct workshop_config *config = decision->config;
    const Item *item = lw_stake_item(decision, position);
    const struct scrap_tier *tier = workshop_tier_of(config, item->level);
    ScrappedStack *stack = LW_NEW(decision->arena, ScrappedStack);
    LW_APPEND(decision->arena, report->stacks, report->n_stacks, stack);
    stack->scrap_id = LW_BORROW(tier->file);

    lw_verdict verdict = check_stack(decision, item, tier);
    if (verdict != REFUSAL_NONE) {
        stack->refusal = turn_away(decision, position, verdict, tier);
        return verdict;
    }
    lw_stake_consume(decision, position, item->amount);
    stack->successes = lw_roll_hits(decision, "scrap", config->scrap_chance, item->amount);
    stack->failures = item->amount - stack->successes;
    report->successes += stack->successes;
    report->failures += stack->failures;
    yields[tier->tier - 1].units += stack->successes;
    yields[tier->tier - 1].boostable += is_scrap(decision, item) ? 0 : stack->successes;
    return REFUSAL_NONE;
}

/* A fraction of a unit is rolled for, so one item at a time gains as much as a whole stack. */
static uint32_t boost_yields(struct lw_decision *decision, struct yield yields[LW_SCRAP_TIER_MAX])
{
    Boost *boost = lw_boost_find(decision, "");
    uint32_t unboosted = 0, added = 0;
    for (size_t i = 0; boost != NULL && i < LW_SCRAP_TIER_MAX; i++) {
        uint64_t millionths =
            (uint64_t)yields[i].boostable * (lw_boost_millionths(boost) - LW_BOOST_ONE);
        uint32_t extra = (uint32_t)(millionths / LW_BOOST_ONE);
        double fraction = (double)(millionths % LW_BOOST_ONE) / LW_BOOST_ONE;
        extra += fraction > 0 && lw_roll_chance(decision, "scrap:booster", fraction);
        unboosted += yields[i].boostable;
        added += extra;
        yields[i].units += extra;
    }
    lw_boost_audit(decision, boost, unboosted, unboosted + added);
    return added;
}

static void deliver_scrap(struct lw_decision *decision, const struct lw_custom_item *scrap,
                          uint32_t units)
{
    for (uint32_t amount; units > 0; units -= amount) {
        amount = LW_MIN(units, (uint32_t)LW_ITEM_MAX_AMOUNT);
        Item *made = lw_loot_make(decision->arena, scrap, scrap->level, amount, decision->subject);
        lw_deliver(decision, lw_good_item(decision->arena, made));
    }
}

lw_verdict scrap_items(struct lw_decision *decision)
{
    const struct workshop_config *config = decision->config;
    LW_TRY(check_stake(decision));
    ScrapReport *report = LW_REPLY(decision, ScrapReport);
    struct yield yields[LW_SCRAP_TIER_MAX] = {0};
    lw_verdict first = scrap_stack(decision, 0, report, yields);
    for (size_t i = 1; i < lw_stake_item_count(decision); i++)
        scrap_stack(decision, i, report, yields);
    if (first != REFUSAL_NONE && report->successes + report->failures == 0)
        return lw_refuse(decision, first, "%s", report->stacks[0]->refusal->message);

    report->booster_scrap = boost_yields(decision, yields);
    for (size_t i = 0; i < LW_SCRAP_TIER_MAX; i++)
        deliver_scrap(decision, config->tiers[i].scrap, yields[i].units);
    return REFUSAL_NONE;
}

lw_verdict scrap_describe(struct lw_decision *decision)
{
    const struct workshop_config *config = decision->config;
    if (!config->scrap_chance_is_valid)
        return REFUSAL_BAD_CONFIG;
    WorkshopTerms *terms = LW_REPLY(decision, WorkshopTerms);
    terms->scrap_chance = config->scrap_chance;
    terms->soulbind_disabled = !config->catalog->enchantments.soulbind_enabled;
    for (uint32_t i = 0; i < LW_SCRAP_TIER_MAX; i++) {
        ScrapTier *tier = LW_NEW(decision->arena, ScrapTier);
        tier->tier = config->tiers[i].tier;
        tier->min_level = i * LEVELS_PER_TIER;
        tier->repairs = tier->tier * DURABILITY_PER_TIER;
        tier->scrap_id = LW_BORROW(config->tiers[i].file);
        tier->available = config->tiers[i].scrap != NULL;
        LW_APPEND(decision->arena, terms->tiers, terms->n_tiers, tier);
    }
    return REFUSAL_NONE;
}

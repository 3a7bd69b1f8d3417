/* Quotes and attempts. Both take their terms from one function, so the menu shows what is rolled.
 */
#include <inttypes.h>

#include "decision/ledger.h"
#include "decision/roll.h"
#include "game/stake.h"
#include "workers/enchant/challenge.h"
#include "workers/enchant/coins.h"
#include "workers/enchant/messages.h"
#include "workers/enchant/upgrade.h"

/* Positions in the stake. */
enum {
    ITEM,
    BOOK,
    TICKET,
};

struct terms {
    struct upgrade upgrade;
    struct enchant_odds odds;
    struct wording wording; /* It holds the item and the price. */
};

static lw_verdict find_terms(struct lw_decision *decision, const struct inputs *inputs,
                             const char *player_name, struct terms *terms)
{
    const struct enchant_config *config = decision->config;
    if (!config->odds_are_valid)
        return lw_refuse(decision, REFUSAL_BAD_CONFIG,
                         "Nothing is enchanted until the chances in %s are valid.",
                         LW_SPECIAL_ITEMS_FILE);
    LW_TRY(upgrade_plan(decision, inputs, &terms->upgrade));
    terms->odds = enchant_odds(&config->chances, terms->upgrade.weight, inputs->ticket != NULL);
    terms->wording = (struct wording){
        .player_name = player_name,
        .item = inputs->item,
        .price = enchant_price(terms->upgrade.weight),
        .funds = coins_available(decision),
    };
    return REFUSAL_NONE;
}

static void reply_with_quote(struct lw_decision *decision, const struct terms *terms)
{
    const struct enchant_config *config = decision->config;
    EnchantQuote *quote = LW_REPLY(decision, EnchantQuote);
    quote->weight = terms->upgrade.weight;
    quote->price = terms->wording.price;
    quote->success_percent = enchant_percent(&terms->odds, FATE_SUCCESS);
    quote->critical_percent = enchant_percent(&terms->odds, FATE_CRITICAL);
    quote->challenge_percent = enchant_percent(&terms->odds, FATE_CHALLENGE);
    quote->failure_percent = enchant_percent(&terms->odds, FATE_FAILURE);
    quote->upgraded = terms->upgrade.enchantments;
    quote->n_upgraded = terms->upgrade.enchantment_count;
    quote->balance = coins_balance(decision);
    bool funds_are_known = coins_pay_from_ledger(decision) || lw_stake_money(decision) > 0;
    if (funds_are_known && terms->wording.funds < quote->price)
        quote->message = message_fill(decision, config->messages.cannot_pay, &terms->wording);
}

lw_verdict enchant_quote(struct lw_decision *decision)
{
    const QuoteEnchant *ask = LW_COMMAND(decision, QuoteEnchant);
    if (ask->item == NULL)
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "A quote needs an item.");
    struct inputs inputs = {
        .item = ask->item,
        .book = ask->book,
        .ticket = ask->ticket,
        .providers = {ask->providers, ask->n_providers},
        .magic_weapon = ask->magic_weapon,
    };
    struct terms terms = {0};
    LW_TRY(find_terms(decision, &inputs, "", &terms));
    reply_with_quote(decision, &terms);
    return REFUSAL_NONE;
}

static lw_verdict check_purchase(struct lw_decision *decision, const struct terms *terms,
                                 int64_t named_price)
{
    int64_t price = terms->wording.price;
    lw_audit_fact(decision, "weight", "%" PRIu32, terms->upgrade.weight);
    lw_audit_fact(decision, "price", "%" PRId64, price);
    if (lw_row_get(decision, CHALLENGE_ROW, LW_DESCRIPTOR(ChallengeRow)) != NULL)
        return REFUSAL_CHALLENGE_OPEN;
    lw_verdict verdict =
        named_price == price
            ? coins_require(decision, price)
            : lw_refuse(decision, REFUSAL_PRICE_CHANGED,
                        "The price is %" PRId64 ", not %" PRId64 ".", price, named_price);
    if (verdict != REFUSAL_NONE)
        reply_with_quote(decision, terms);
    return verdict;
}

static EnchantReport *start_challenge(struct lw_decision *decision, const struct terms *terms)
{
    const struct enchant_config *config = decision->config;
    const struct upgrade *upgrade = &terms->upgrade;
    ChallengeRow *row = LW_NEW(decision->arena, ChallengeRow);
    row->price = terms->wording.price;
    row->paid_in_coins = coins_pay_from_ledger(decision);
    for (size_t i = 0; i < lw_stake_item_count(decision); i++)
        LW_APPEND(decision->arena, row->held, row->n_held, lw_stake_hold(decision, i, 1));
    if (!row->paid_in_coins)
        LW_APPEND(decision->arena, row->held, row->n_held,
                  lw_stake_hold_money(decision, row->price));

    row->upgraded = upgrade->enchantments;
    row->n_upgraded = upgrade->enchantment_count;
    row->effects = upgrade->effects.items;
    row->n_effects = upgrade->effects.count;
    row->loss_destroys_chance = config->loss_destroys_chance;
    row->timeout_ms = config->challenge_timeout_ms;
    row->success_announcement = message_announcement(decision, config->messages.success,
                                                     &terms->wording, upgrade->upgraded_weight);
    row->critical_announcement = message_announcement(decision, config->messages.critical,
                                                      &terms->wording, upgrade->upgraded_weight);
    return challenge_open(decision, row);
}

/* Every fate but a challenge uses up the book, the ticket and the payment at once. */
static EnchantReport *finish(struct lw_decision *decision, const struct terms *terms,
                             enum enchant_fate fate)
{
    const Item *item = terms->wording.item;
    int64_t price = terms->wording.price;
    for (size_t i = BOOK; i < lw_stake_item_count(decision); i++)
        lw_stake_consume(decision, i, 1);
    if (!coins_pay_from_ledger(decision))
        lw_stake_consume_money(decision, price);

    if (fate == FATE_FAILURE)
        return message_report(decision, ENCHANT_OUTCOME_FAILURE, item, price);
    if (fate == FATE_CRITICAL) {
        lw_stake_consume(decision, ITEM, 1);
        return message_report(decision, ENCHANT_OUTCOME_CRITICAL_FAILURE, item, price);
    }
    Item *upgraded = upgrade_apply(decision->arena, item, terms->upgrade.enchantments,
                                   terms->upgrade.enchantment_count);
    lw_stake_replace(decision, ITEM, upgraded);
    return message_report(decision, ENCHANT_OUTCOME_SUCCESS, upgraded, price);
}

static void tell_players(struct lw_decision *decision, const struct terms *terms,
                         enum enchant_fate fate, EnchantReport *report)
{
    const struct enchant_config *config = decision->config;
    /* What an outside economy's account now holds is not known here. */
    if (coins_pay_from_ledger(decision))
        report->message = message_fill(decision, config->messages.paid, &terms->wording);

    const char *const templates[FATE_COUNT] = {
        [FATE_SUCCESS] = config->messages.success,
        [FATE_CRITICAL] = config->messages.critical,
        [FATE_CHALLENGE] = config->messages.challenge,
        [FATE_FAILURE] = "",
    };
    uint64_t weight = fate == FATE_SUCCESS ? terms->upgrade.upgraded_weight : terms->upgrade.weight;
    message_announce(
        decision, message_announcement(decision, templates[fate], &terms->wording, weight), report);
}

lw_verdict enchant_attempt(struct lw_decision *decision)
{
    const AttemptEnchant *attempt = LW_COMMAND(decision, AttemptEnchant);
    struct inputs inputs = {
        .item = lw_stake_item(decision, ITEM),
        .book = lw_stake_item(decision, BOOK),
        .ticket = lw_stake_item(decision, TICKET),
        .providers = {attempt->providers, attempt->n_providers},
        .magic_weapon = attempt->magic_weapon,
    };
    if (inputs.book == NULL || lw_stake_item_count(decision) > TICKET + 1)
        return lw_refuse(decision, REFUSAL_BAD_STAKE,
                         "Stake the item, then the book, then a lucky ticket if there is one.");
    struct terms terms = {0};
    LW_TRY(find_terms(decision, &inputs, attempt->player_name, &terms));
    LW_TRY(check_purchase(decision, &terms, attempt->price));
    if (coins_pay_from_ledger(decision))
        LW_TRY(lw_ledger_debit(decision, COINS_LEDGER, "", attempt->price, "enchant"));
    terms.wording.funds -= attempt->price;

    struct lw_odds odds = {enchant_fate_names, terms.odds.chances, FATE_COUNT};
    enum enchant_fate fate = (enum enchant_fate)lw_roll_pick(decision, "enchant", odds);
    lw_audit_outcome(decision, enchant_fate_names[fate]);
    EnchantReport *report =
        fate == FATE_CHALLENGE ? start_challenge(decision, &terms) : finish(decision, &terms, fate);
    tell_players(decision, &terms, fate, report);
    lw_reply(decision, report);
    return REFUSAL_NONE;
}

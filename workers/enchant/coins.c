/* Coins: in the cluster's ledger, or as stakes and deliveries of an outside economy's money. */
#include "workers/enchant/coins.h"

#include <inttypes.h>

#include "decision/boost.h"
#include "decision/ledger.h"
#include "game/contracts.h"
#include "game/cost.h"
#include "game/purchase.h"

enum {
    REASON_MAX_BYTES = 200
};

static enum economy economy_of(const struct lw_decision *decision)
{
    return ((const struct enchant_config *)decision->config)->economy;
}

CoinBalance *coins_balance(struct lw_decision *decision)
{
    const struct enchant_config *config = decision->config;
    CoinBalance *balance = LW_NEW(decision->arena, CoinBalance);
    balance->coins = lw_ledger_balance(decision, COINS_LEDGER, "");
    balance->outside_economy = config->economy == ECONOMY_OUTSIDE;
    balance->currency_name = LW_BORROW(config->currency_name);
    return balance;
}

static lw_verdict require_economy(struct lw_decision *decision)
{
    if (economy_of(decision) != ECONOMY_UNKNOWN)
        return REFUSAL_NONE;
    return lw_refuse(decision, REFUSAL_BAD_CONFIG,
                     "No coins move until 'economy' in enchant.yml can be read.");
}

bool coins_pay_from_ledger(const struct lw_decision *decision)
{
    return economy_of(decision) == ECONOMY_LEDGER && lw_stake_money(decision) == 0;
}

int64_t coins_available(struct lw_decision *decision)
{
    return coins_pay_from_ledger(decision) ? lw_ledger_balance(decision, COINS_LEDGER, "")
                                           : lw_stake_money(decision);
}

lw_verdict coins_require(struct lw_decision *decision, int64_t price)
{
    LW_TRY(require_economy(decision));
    if (economy_of(decision) == ECONOMY_OUTSIDE && lw_stake_money(decision) == 0)
        return lw_refuse(decision, REFUSAL_OUTSIDE_ECONOMY,
                         "An outside economy is in use, so a server must stake the %" PRId64
                         " as money.",
                         price);
    int64_t available = coins_available(decision);
    if (available >= price)
        return REFUSAL_NONE;
    return lw_refuse(
        decision, REFUSAL_NOT_ENOUGH, "The %s is %" PRId64 ", and %" PRId64 " is needed.",
        coins_pay_from_ledger(decision) ? "balance" : "staked money", available, price);
}

void coins_refund(struct lw_decision *decision, int64_t amount, const char *reason)
{
    if (economy_of(decision) == ECONOMY_LEDGER &&
        lw_ledger_credit(decision, COINS_LEDGER, "", amount, reason) == REFUSAL_NONE)
        return;
    /* As a payout it follows an economy that has changed since, and opens a case if refused. */
    GiveCoins *give = LW_NEW(decision->arena, GiveCoins);
    give->amount = amount;
    give->reason = LW_BORROW(reason);
    lw_send(decision, &lw_enchant_contract, decision->subject, give);
}

static lw_verdict check_change(struct lw_decision *decision, int64_t amount, int64_t least,
                               const char *reason)
{
    lw_audit_fact(decision, "amount", "%" PRId64, amount);
    if (amount < least)
        return lw_refuse(decision, REFUSAL_BAD_AMOUNT,
                         "The amount is %" PRId64 ", and must be at least %" PRId64 ".", amount,
                         least);
    if (strlen(reason) > REASON_MAX_BYTES || lw_text_has_control(reason))
        return lw_refuse(decision, REFUSAL_BAD_FIELD,
                         "The reason is longer than %d bytes or has a control character.",
                         REASON_MAX_BYTES);
    return require_economy(decision);
}

static const char *reason_or(const char *reason, const char *fallback)
{
    return reason[0] != '\0' ? reason : fallback;
}

lw_verdict coins_give(struct lw_decision *decision)
{
    const GiveCoins *give = LW_COMMAND(decision, GiveCoins);
    LW_TRY(check_change(decision, give->amount, 1, give->reason));
    int64_t amount = give->amount;
    if (give->earned)
        LW_TRY(lw_boost_earnings(decision, &amount));
    const char *reason = reason_or(give->reason, "grant");
    if (economy_of(decision) == ECONOMY_LEDGER) {
        LW_TRY(lw_ledger_credit(decision, COINS_LEDGER, "", amount, reason));
    } else {
        lw_audit_fact(decision, "reason", "%s", reason);
        lw_deliver(decision, lw_good_money(decision->arena, amount));
    }
    return coins_get(decision);
}

lw_verdict coins_take(struct lw_decision *decision)
{
    const TakeCoins *take = LW_COMMAND(decision, TakeCoins);
    LW_TRY(check_change(decision, take->amount, 1, take->reason));
    lw_reply(decision, coins_balance(decision));
    LW_TRY(coins_require(decision, take->amount));
    LW_TRY(lw_deliver_purchase(decision, take->goods, take->n_goods));
    const char *reason = reason_or(take->reason, "take");
    if (coins_pay_from_ledger(decision)) {
        LW_TRY(lw_ledger_debit(decision, COINS_LEDGER, "", take->amount, reason));
    } else {
        lw_audit_fact(decision, "reason", "%s", reason);
        lw_stake_consume_money(decision, take->amount);
    }
    return coins_get(decision);
}

lw_verdict coins_charge_cost(struct lw_decision *decision)
{
    return lw_cost_charge(decision, COINS_LEDGER,
                          coins_require(decision, LW_COMMAND(decision, ChargeCost)->amount));
}

lw_verdict coins_refund_cost(struct lw_decision *decision)
{
    struct lw_cost_refund refund;
    LW_TRY(lw_cost_refund_due(decision, &refund));
    coins_refund(decision, refund.amount, refund.reason);
    return REFUSAL_NONE;
}

lw_verdict coins_set(struct lw_decision *decision)
{
    const SetCoins *set = LW_COMMAND(decision, SetCoins);
    LW_TRY(check_change(decision, set->amount, 0, set->reason));
    if (economy_of(decision) == ECONOMY_OUTSIDE)
        return REFUSAL_OUTSIDE_ECONOMY;
    LW_TRY(lw_ledger_set(decision, COINS_LEDGER, "", set->amount, reason_or(set->reason, "set")));
    return coins_get(decision);
}

lw_verdict coins_get(struct lw_decision *decision)
{
    lw_reply(decision, coins_balance(decision));
    return REFUSAL_NONE;
}

lw_verdict coins_admit(struct lw_decision *decision, const char **id, int64_t amount)
{
    if (**id != '\0')
        return lw_refuse(decision, REFUSAL_BAD_FIELD,
                         "The ledger 'coins' takes no id, and has '%.60s'.", *id);
    LW_TRY(require_economy(decision));
    if (amount > 0 && economy_of(decision) == ECONOMY_OUTSIDE)
        return lw_refuse(decision, REFUSAL_OUTSIDE_ECONOMY,
                         "An outside economy is in use, so coins belong in that plugin.");
    return REFUSAL_NONE;
}

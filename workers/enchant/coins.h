/* Paying and refunding, from the ledger or from staked money. Private to the worker. */
#pragma once

#include "workers/enchant/rules.h"

CoinBalance *coins_balance(struct lw_decision *decision);

/* Whether a price is to come from the ledger. If not, it comes from the stake's money. */
bool coins_pay_from_ledger(const struct lw_decision *decision);

/* Returns how much the player can pay: the balance, or the staked money. */
int64_t coins_available(struct lw_decision *decision);

/* Refuses unless the player has that much to pay with. */
lw_verdict coins_require(struct lw_decision *decision, int64_t price);

/* Refunds coins that came from the ledger. If that fails, a case is opened. */
void coins_refund(struct lw_decision *decision, int64_t amount, const char *reason);

/* Refuses an import of coins that nobody could spend. */
lw_verdict coins_admit(struct lw_decision *decision, const char **id, int64_t amount);

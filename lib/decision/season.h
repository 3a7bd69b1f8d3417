/*
 * Seasons, for value that a rule keeps or sends outside the balances, such as a draw or a transfer.
 * The rule stores the season's number with the value, and asks later whether a newer season has
 * reset that balance.
 */
#pragma once

#include "decision/decision.h"

/* From 1. Every partition of a worker gives a season the same number. */
uint32_t lw_season_number(struct lw_decision *decision);

/* Whether a later season has reset the balance in the decision's realm. 0 means the first. */
bool lw_season_reset_since(struct lw_decision *decision, uint32_t number, const char *ledger,
                           const char *id);

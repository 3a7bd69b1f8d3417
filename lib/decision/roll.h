/*
 * The subject's dice. Every roll is audited with its odds, under a purpose that analysts group by
 * ("reward:vote"). A refusal undoes its rolls, so refuse first: a rule that refuses because of a
 * roll, or shows one in a refusal, lets the sender see the next.
 */
#pragma once

#include "decision/decision.h"
#include "decision/odds_table.h"

struct lw_odds {
    const char *const *labels; /* May be NULL, to keep the event of a long table small. */
    const double *chances;     /* They add up to 1, but for rounding. */
    size_t count;
};

/* The first outcome whose running sum is above the roll, or else the last that has a chance. */
size_t lw_roll_pick(struct lw_decision *decision, const char *purpose, struct lw_odds odds);

/*
 * The same for the outcomes of a table that the config keeps. Within each of the table's groups,
 * the chances that are not 0 must be in proportion to the weights.
 */
size_t lw_roll_pick_from(struct lw_decision *decision, const char *purpose,
                         const struct lw_hashed_odds *table, const double *chances);

/* True with that chance, which is clamped to [0, 1]. */
bool lw_roll_chance(struct lw_decision *decision, const char *purpose, double chance);

/* How many of `times` rolls hit. Each takes 9 bytes of the audit event, so bound `times`. */
uint32_t lw_roll_hits(struct lw_decision *decision, const char *purpose, double chance,
                      uint32_t times);

/* 0 to sides - 1, each as likely. */
uint32_t lw_roll_below(struct lw_decision *decision, const char *purpose, uint32_t sides);

/*
 * This decision's rolls, if it made any, are pending while the row exists. Their period's key is
 * not revealed until then, so the row must end by itself.
 */
void lw_roll_keep_secret(struct lw_decision *decision, const char *row);

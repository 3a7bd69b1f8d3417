/* Observed against published odds, as JSON. */
#pragma once

#include <jansson.h>

#include "game/odds_tally.h"

/* Fair dice fall outside an outcome's band with at most this chance. */
#define ODDS_OUTSIDE_BAND_CHANCE 0.05

/* The "odds" of audit/views.h: implausible dice first, then the most thrown. The caller owns it. */
json_t *odds_json(struct lw_arena *arena, const struct lw_odds_table *table);

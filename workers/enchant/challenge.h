/* The start of a challenge. Private to the worker. */
#pragma once

#include "proto/enchant_state.h"
#include "workers/enchant/rules.h"

/* Opens a challenge whose goods and terms are filled in, for the server that asks. */
EnchantReport *challenge_open(struct lw_decision *decision, ChallengeRow *challenge);

/* The boss worker: encounters, their phases and their loot. */
#pragma once

#include "decision/worker.h"

extern const struct lw_worker boss_worker;
extern const struct lw_mentions boss_mentions;

/* The skills worker: groups, levels bought with XP, loadouts, activations and cooldowns. */
#pragma once

#include "decision/worker.h"

extern const struct lw_worker skills_worker;

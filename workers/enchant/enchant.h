/* The enchant worker: enchanting, its challenges, and the coin ledger. */
#pragma once

#include "decision/worker.h"

extern const struct lw_worker enchant_worker;

/* Delivers a purchase in the same transaction that takes its price. */
#pragma once

#include "game/stake.h"

/* Delivers goods that the sender listed to the subject. Refuses any that no server could give. */
lw_verdict lw_deliver_purchase(struct lw_decision *decision, Good *const *goods, size_t count);

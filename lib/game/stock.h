/* The subject that keeps a crate's network-wide stock. */
#pragma once

#include "base/arena.h"

/* "stock:relic" for a crate's id in lower case. An id that no subject can hold is hashed. */
const char *lw_stock_subject(struct lw_arena *arena, const char *crate);

/* Finds the master that the Sentinels name. */
#pragma once

#include "redis/link.h"

/*
 * Opens the link to the master of its settings' "sentinel:MASTER". It asks the Sentinels in turn,
 * starting with number `*first`, and leaves there the number of the one that named the master.
 */
bool lw_sentinel_open_master(struct lw_redis_link *link, size_t *first, struct lw_error *cause);

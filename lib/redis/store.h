/* The runtime's seam to Redis, on hiredis. */
#pragma once

#include "settings/settings.h"

struct lw_store;

/*
 * Connects when it is first used, and again after a failure. The Redis is bound to the id of the
 * Kafka cluster, and a step of the runtime fails if it belongs to another.
 */
struct lw_store *lw_store_open(const struct lw_settings *settings, const char *worker,
                               const char *cluster_id);
void lw_store_close(struct lw_store *seam);

/*
 * Visits each row of a partition that nobody is writing, and may repeat one. It fails if `visit`
 * does, or if the copy has changed by the end.
 */
bool lw_store_each_row(struct lw_store *store, int32_t partition,
                       bool (*visit)(void *context, struct lw_bytes key, struct lw_bytes value),
                       void *context, struct lw_error *error);

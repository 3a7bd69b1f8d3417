/* What a state topic's progress records say, read from the partitions' tails. */
#pragma once

#include "kafka/admin.h"
#include "runtime/seams.h"

/* Each partition's last committed progress record, from confirmed leaders. NULL on failure. */
struct lw_last_progress *lw_recorded_progress(struct lw_arena *arena, rd_kafka_t *kafka,
                                              const struct lw_settings *settings,
                                              const char *state_topic, int32_t partitions,
                                              struct lw_error *error);

/*
 * Sets *recorded to the partition count that the state topic's progress records were written with.
 *
 * If partitions were added, an instance that owns only new ones would find no progress record, and
 * would treat their players as new. So when some partitions are empty, this reads the count from
 * the others. If none is empty, or no transaction has committed, *recorded is `partitions`.
 */
bool lw_recorded_partitions(rd_kafka_t *kafka, const struct lw_settings *settings,
                            const char *state_topic, int32_t partitions, int32_t *recorded,
                            struct lw_error *error);

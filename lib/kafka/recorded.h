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
 * An instance that is given only added partitions finds no record there to stop it, and would serve
 * their players as new. So where some partitions are empty, this asks those that are not.
 * Otherwise, or if no transaction has committed there, *recorded is `partitions`.
 */
bool lw_recorded_partitions(rd_kafka_t *kafka, const struct lw_settings *settings,
                            const char *state_topic, int32_t partitions, int32_t *recorded,
                            struct lw_error *error);

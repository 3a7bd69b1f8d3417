/* The partition count that a worker's rows were written under. */
#pragma once

#include "kafka/admin.h"

/*
 * An instance that is given only added partitions finds no record there to stop it, and would serve
 * their players as new. So where some partitions are empty, this asks the first that is not.
 * Otherwise, or if no transaction has committed there, *recorded is `partitions`.
 */
bool lw_recorded_partitions(rd_kafka_t *kafka, const struct lw_settings *settings,
                            const char *state_topic, int32_t partitions, int32_t *recorded,
                            struct lw_error *error);

/* Retention for a command topic, which must keep whatever is not yet decided. */
#pragma once

#include "kafka/admin.h"

/*
 * Deletes the commands that are older than the settings keep them, and below their partition's
 * entry in `decided`. A negative entry leaves that partition alone.
 */
bool lw_trim_commands(rd_kafka_t *kafka, const struct lw_settings *settings, const char *topic,
                      const int64_t *decided, int32_t partition_count, struct lw_error *error);

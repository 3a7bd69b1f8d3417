/* The runtime's seam to Kafka, on librdkafka. */
#pragma once

#include "base/error.h"
#include "settings/settings.h"

struct lw_broker;

/* Joins the worker's group, whose topics must exist. NULL only if the settings are wrong. */
struct lw_broker *lw_broker_open(const struct lw_settings *settings, const char *worker,
                                 int32_t partition_count, struct lw_error *error);

/* Leaves the group, so that others take over at once. */
void lw_broker_close(struct lw_broker *seam);

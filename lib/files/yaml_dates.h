/* Getters for zones, dates and times of day. They report as those of files/yaml.h do. */
#pragma once

#include "base/date.h"
#include "files/yaml.h"

const struct lw_zone *lw_yaml_zone(const struct lw_yaml *node, const char *path,
                                   const struct lw_zone *fallback);

/* A text that names no zone is in `zone`. Returns false if the value is absent or malformed. */
bool lw_yaml_date(const struct lw_yaml *node, const char *path, const struct lw_zone *zone,
                  struct lw_date *date);

/* Milliseconds since midnight, from "18:00" or "6pm". "24:00" gives a whole day. */
int64_t lw_yaml_time_of_day(const struct lw_yaml *node, const char *path, int64_t fallback_ms);

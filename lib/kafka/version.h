/* Infers the brokers' Kafka release from the request versions that they support. */
#pragma once

#include "base/error.h"
#include "settings/settings.h"

enum {
    LW_KAFKA_API_COUNT = 128,
};

/* By API key, the newest version of each request that a broker takes, or 0. */
struct lw_kafka_apis {
    int newest[LW_KAFKA_API_COUNT];
};

struct lw_kafka_release {
    const char *name; /* "4.1", or a range where releases look alike: "3.1 to 3.4". */
    bool can_fence;   /* It can refuse a transaction from a worker that has lost its partitions. */
};

struct lw_kafka_release lw_kafka_release_of(const struct lw_kafka_apis *apis);

/* Asks the brokers. In a mixed cluster it gives the oldest release that answered. */
bool lw_kafka_release(const struct lw_settings *settings, struct lw_kafka_release *release,
                      struct lw_error *error);

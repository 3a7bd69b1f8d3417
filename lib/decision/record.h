/* Records into and out of the engine. */
#pragma once

#include "base/topic.h"

/* The key of the record with which a worker wakes its own partition. No subject can be this. */
#define LW_TICK_KEY "$tick"

enum {
    LW_BY_KEY = -1
};

struct lw_record {
    int32_t partition;
    int64_t offset;
    int64_t appended_at_ms;
    struct lw_bytes key;
    struct lw_bytes value; /* NULL data in a tombstone. */
};

struct lw_output {
    enum lw_topic_kind topic;
    const char *worker;
    int32_t partition; /* Or LW_BY_KEY. */
    struct lw_bytes key;
    struct lw_bytes value; /* NULL data in a tombstone. */
};

struct lw_outputs {
    struct lw_output *items;
    size_t count;
};

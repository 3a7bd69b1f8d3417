/* One partition of a topic in memory, with transactions, retention and compaction as Kafka has
 * them. */
#pragma once

#include "decision/record.h"

enum lab_fate {
    LAB_OPEN,
    LAB_COMMITTED,
    LAB_ABORTED,
};

struct lab_entry {
    struct lw_record record;
    const enum lab_fate *fate; /* Its transaction's. NULL if it has none. */
};

/* A zeroed struct is empty. Markers and what was compacted away leave gaps in the offsets. */
struct lab_log {
    struct lab_entry *entries;
    size_t count;
    int64_t low;
    int64_t high;
    int64_t stale_high; /* The end that a broker which is cut off reports. */
    /* Of a result or audit topic that was made again, the offset that its worker sees as 0. The
     * simulator's checks still need the events before it. */
    int64_t origin;
    int64_t readable_at_ms;
};

/* Copies the bytes. Returns the offset. */
int64_t lab_log_append(struct lab_log *log, struct lw_arena *arena, struct lw_record record,
                       const enum lab_fate *fate);

/* The next committed record from `*offset` on, short of any open transaction. It moves `*offset`.
 */
const struct lw_record *lab_log_next(const struct lab_log *log, int64_t *offset);

/* Keeps each key's last committed record, unless that is a tombstone from before the time. */
void lab_log_compact(struct lab_log *log, struct lw_arena *arena, int64_t tombstones_before_ms);

/* Retention: drops all below the offset. */
void lab_log_truncate(struct lab_log *log, int64_t offset);

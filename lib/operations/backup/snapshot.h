/* Every worker's rows at one consistent cut, read while the workers go on. */
#pragma once

#include "base/topic.h"
#include "operations/backup/cursor.h"
#include "operations/backup/cut.h"
#include "operations/state/sorter.h"

struct snapshot_worker {
    const struct lw_worker *worker;
    struct sorter *rows; /* For scan_sorted. */
    size_t first;        /* Its partition 0, among the cut's partitions. */
    int32_t partition_count;
};

struct snapshot {
    struct lw_call *call;
    struct snapshot_worker *workers;
    size_t worker_count;
    struct cut cut;
    /* For each of the cut's partitions, two ends of its command partition: */
    int64_t *early_ends;    /* one from before the cut, */
    int64_t *late_ends;     /* and one from after it. */
    struct cursor commands; /* At the first commands that the cut has not decided. */
};

/* Close the snapshot even if this fails. */
bool snapshot_take(struct lw_call *call, struct lw_names workers, struct snapshot *snapshot);
void snapshot_close(struct snapshot *snapshot);

/* The first command that the cut has not decided, or 0 if the worker has no such partition. */
int64_t snapshot_input_offset(const struct snapshot *snapshot, size_t worker, int32_t partition);

/* Whether a command that the cut has not decided was on its way at the cut. */
bool snapshot_has_command(const struct snapshot *snapshot, struct lw_arena *scratch, size_t worker,
                          const struct lw_reader_record *record);

/* The topics of one kind, in the order of the workers. */
struct lw_names snapshot_topics(struct lw_call *call, struct lw_names workers,
                                enum lw_topic_kind kind);

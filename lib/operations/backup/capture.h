/* Every worker's rows at one consistent cut, read while the workers go on. */
#pragma once

#include "base/topic.h"
#include "operations/backup/cursor.h"
#include "operations/backup/cut.h"
#include "operations/state/sorter.h"

struct capture_worker {
    const struct lw_worker *worker;
    struct sorter *rows; /* For scan_sorted. */
    size_t first;        /* Its partition 0, among the cut's partitions. */
    int32_t partition_count;
    int32_t first_partition_count; /* As in its progress records. */
};

struct capture {
    struct lw_call *call;
    struct capture_worker *workers;
    size_t worker_count;
    struct cut cut;
    /* For each of the cut's partitions, two ends of its command partition: */
    int64_t *early_ends;    /* one from before the cut, */
    int64_t *late_ends;     /* and one from after it. */
    struct cursor commands; /* At the first commands that the cut has not decided. */
};

/* Close the capture even if this fails. */
bool capture_take(struct lw_call *call, struct lw_names workers, struct capture *capture);
void capture_close(struct capture *capture);

/* The first command that the cut has not decided, or 0 if the worker has no such partition. */
int64_t capture_input_offset(const struct capture *capture, size_t worker, int32_t partition);

/* Whether a command that the cut has not decided was on its way at the cut. */
bool capture_has_command(const struct capture *capture, struct lw_arena *scratch, size_t worker,
                         const struct lw_reader_record *record);

/* The topics of one kind, in the order of the workers. */
struct lw_names capture_topics(struct lw_call *call, struct lw_names workers,
                               enum lw_topic_kind kind);

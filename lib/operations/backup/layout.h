/* Where each record of a backup goes, for any partition count. It does no I/O but on the file. */
#pragma once

#include "game/contracts.h"
#include "operations/backup/archive.h"
#include "proto/admin.h"

struct layout_worker {
    const char *name;
    bool present;
    bool audit_starts_late;
    int32_t partitions; /* Of the new topics. The caller sets these two after the survey. */
    int32_t audit_partitions;

    Progress progress;     /* The latest of each time in any partition, and the old count. */
    struct lw_map shared;  /* By name, each Row of "$p0" that holds for all. */
    size_t states;         /* How many partitions have a PartitionState. */
    PartitionState *state; /* The first of them, but sweeping if any is. */
    bool unsettled;        /* A season or a pause has yet to reach some partition. */
};

struct layout {
    struct lw_arena *arena;
    struct layout_worker workers[LW_CONTRACT_COUNT];
    int32_t dead_letter_partitions; /* The caller sets it too. */
    struct archive_counts counts;
    uint64_t identity; /* Of the file. */
};

struct layout_record {
    const char *worker;
    enum lw_topic_kind kind;
    int32_t partition;
    struct lw_bytes key;
    struct lw_bytes value;
    int64_t timestamp_ms;
};

/* False stops the stage. */
typedef bool layout_sink(void *context, const struct layout_record *record);

/* Reads the whole file. False leaves the archive's `fault`. */
bool layout_survey(struct layout *layout, struct archive *archive);

/* The row's name if it applies to a whole partition, such as its seasons. Otherwise NULL. */
const char *layout_shared_name(const char *key);

/* Whether the worker's rows move to other partitions. */
bool layout_moves(const struct layout_worker *worker);

/*
 * The stages, in order. The same file and counts always give the same records. Each state partition
 * starts with a progress record that stops any worker, and ends with one that lets it start.
 */
bool layout_open(const struct layout *layout, layout_sink *sink, void *context);
bool layout_fill(const struct layout *layout, struct archive *archive, layout_sink *sink,
                 void *context);
bool layout_close(const struct layout *layout, layout_sink *sink, void *context);

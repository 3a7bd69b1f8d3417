/* The steps of one run of the indexer. */
#pragma once

#include "audit/indexer.h"

enum step {
    STEP_LEVEL,
    STEP_MORE,
    STEP_OTHER_LOG,     /* The topics are not those that the file was built from. */
    STEP_READER_FAILED, /* A new reader may do better. */
    STEP_FAILED,
    STEP_NO_KAFKA,
};

/* One run. The partitions are in the order of the sources' ids, which never changes. */
struct run {
    struct indexer *indexer;
    const struct audit_listener *listener;
    struct lw_error *error;
    struct lw_arena arena;
    struct lw_arena scratch;
    struct partition {
        const char *worker;
        const char *topic;
        int32_t number;
        int64_t first_offset;
        int64_t end_offset;
    } * partitions;
    size_t count;
    uint64_t added;
};

/*
 * Lists the run's partitions, with their first and end offsets. Load the sources before this,
 * because another process may index past the ends that it finds.
 */
enum step indexer_survey(struct run *run, struct index_sources sources);

/* Reads on towards those ends, and commits what it has read as one transaction. */
enum step indexer_add_batch(struct run *run);

void indexer_close_reader(struct indexer *indexer);

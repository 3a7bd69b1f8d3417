/* Changes the index. All of it happens inside the caller's write transaction. */
#pragma once

#include "audit/figures.h"
#include "audit/index.h"

/* One partition's row in `sources`. */
struct index_source {
    int64_t id;
    const char *topic;
    int32_t partition;
    int64_t first_offset; /* Kafka no longer has what is below it. */
    int64_t next_offset;
    /*
     * The offset of the last record indexed, or -1. Reading that record again proves that the topic
     * has not been recreated.
     */
    int64_t last_offset;
    int64_t last_checksum;
    int64_t first_at_ms; /* Of its oldest event that has not expired, or 0. */
    int64_t swept_event; /* Its expired events up to this one are overwritten. */
};

struct index_sources {
    struct index_source *items;
    size_t count;
};

struct index_sources index_sources_load(struct index *index, struct lw_arena *arena);
void index_source_save(struct index *index, const struct index_source *source);

/* Events on their way into the index. Start with {.index = index}. */
struct index_batch {
    struct index *index;
    size_t event_count;
    size_t bytes;

    /* Private. */
    struct lw_arena arena;
    struct index_posting *postings;
    size_t posting_count;
    struct figures figures;
    bool has_erasures;
};

/* Adds the source's last record, which decodes as that event. An erasure takes effect here. */
void index_batch_add(struct index_batch *batch, struct lw_arena *scratch,
                     struct index_source *source, const AuditEvent *event, struct lw_bytes record);

/* Writes what the batch still holds in memory, and frees that. */
void index_batch_flush(struct index_batch *batch);

/* index_forget.c */

/* Removes what the index has of a player or a name up to that time. Flush the batch first. */
void index_erase(struct index *index, const char *subject, int64_t at_ms);

/* Removes the events below each source's first_offset. Save the sources afterwards. */
void index_expire(struct index *index, struct index_sources sources);

/* After a commit: empties the write-ahead log if it may still hold erased bytes. */
void index_scrub(struct index *index);

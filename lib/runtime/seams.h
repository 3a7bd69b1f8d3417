/* The interfaces ("seams") through which the runtime uses Kafka and Redis. */
#pragma once

#include "base/error.h"
#include "decision/index.h"
#include "decision/record.h"
#include "decision/table.h"

/* Unless a call is LW_IO_OK, it has set its error. */
enum lw_io {
    LW_IO_OK,
    LW_IO_FAILED, /* It may still have had its effect. */
    LW_IO_FATAL,  /* An operator must act. */
};

/* ---- Kafka ---- */

struct lw_assignment {
    uint64_t number;   /* Changes with every assignment and revocation. */
    bool joined;       /* The group has given its answer, which may be no partition. */
    const bool *owned; /* By partition. */
};

enum lw_event_kind {
    LW_EVENT_NONE,
    LW_EVENT_RECORD,
    LW_EVENT_END,          /* All that is committed below the offset has been read. */
    LW_EVENT_OUT_OF_RANGE, /* The log lacks the offset to read next. */
    LW_EVENT_DAMAGED,      /* Some records were unreadable. Later events may skip them. */
};

struct lw_event {
    enum lw_event_kind kind;
    enum lw_topic_kind topic;
    struct lw_record record;
};

struct lw_bounds {
    int64_t low;
    int64_t high; /* Past the records of open transactions too. */
};

/* One partition's part in a transaction. */
struct lw_position {
    int32_t partition;
    int64_t input_offset;
    /* The state partition's identity (see state.proto). It is stored with the group's offset. */
    uint64_t lineage;
    int64_t state_end; /* Past the last state record or marker that the worker knows of. */

    /* Set by the commit. */
    int64_t first_state_offset;
    int64_t state_offset; /* Of the last state record. */
    int64_t tick_offset;  /* If the transaction has a tick for this partition. */
    int64_t tick_at_ms;
};

/*
 * A transaction commits only if its state records directly follow the ones that the worker has
 * read, with at most a transaction marker between. Only the real leader accepts a write, so this
 * check holds even if a broker reported a stale end offset, or the topic has since been recreated.
 */
static inline bool lw_position_follows(const struct lw_position *position, struct lw_error *error)
{
    int64_t gap = position->first_state_offset - position->state_end;
    return gap == 0 || gap == 1 ||
           lw_error_set(error,
                        "Partition %d of the state topic ends at offset %lld, and was read to %lld",
                        position->partition, (long long)position->first_state_offset,
                        (long long)position->state_end);
}

struct lw_committed {
    int64_t offset;   /* Or -1. */
    uint64_t lineage; /* 0 if no worker of this release left the offset. */
};

enum {
    LW_PROBE_END = -1,
    LW_ANY_PARTITION = -1,
};

/* Asks for the first offset whose record is from `at_ms` or later, which is -1 if there is none. */
struct lw_probe {
    enum lw_topic_kind topic;
    int32_t partition;
    int64_t at_ms; /* Or LW_PROBE_END. */
    int64_t offset;
    bool confirm; /* The answer must be the true leader's, which takes longer. */
};

struct lw_last_progress {
    Progress *progress; /* NULL if none is committed. */
    int64_t offset;
};

/*
 * Kafka, for one worker's topics. Arrays are indexed by partition. Any end offset may come from a
 * stale leader.
 */
struct lw_broker {
    /* Serves the group, without waiting. */
    enum lw_io (*assignment)(struct lw_broker *broker, struct lw_assignment *assignment,
                             struct lw_error *error);
    /* Fatal if the command topic no longer has the partitions that it had at the start. */
    enum lw_io (*check_partitions)(struct lw_broker *broker, struct lw_error *error);

    /* Ends what an earlier producer of this instance left open, and readies the next. */
    enum lw_io (*start_producer)(struct lw_broker *broker, struct lw_error *error);
    /* The group's offsets. It fails while a transaction that passed the fence is open. */
    enum lw_io (*committed)(struct lw_broker *broker, const bool *wanted,
                            struct lw_committed *offsets, struct lw_error *error);
    enum lw_io (*bounds)(struct lw_broker *broker, enum lw_topic_kind topic, const bool *wanted,
                         struct lw_bounds *bounds, struct lw_error *error);
    /* No two may name one partition. */
    enum lw_io (*probe)(struct lw_broker *broker, struct lw_probe *probes, size_t count,
                        int64_t wait_ms, struct lw_error *error);
    /*
     * Finds a partition that has ever had a record, or -1. Without `confirm`, it gives up quickly.
     */
    enum lw_io (*find_used)(struct lw_broker *broker, enum lw_topic_kind topic, bool confirm,
                            int32_t *partition, struct lw_error *error);
    /*
     * The last progress record of a state partition, or of any with LW_ANY_PARTITION. It is slow,
     * and never trusts a stale leader.
     */
    enum lw_io (*last_progress)(struct lw_broker *broker, struct lw_arena *arena, int32_t partition,
                                struct lw_last_progress *last, struct lw_error *error);
    /* Deletes the commands that are below these offsets and past their retention. -1 is none. */
    enum lw_io (*trim)(struct lw_broker *broker, const int64_t *decided, struct lw_error *error);

    /* Starts or stops reading committed records. Nothing from before a stop arrives after it. */
    void (*follow)(struct lw_broker *broker, enum lw_topic_kind topic, int32_t partition,
                   int64_t offset);
    void (*unfollow)(struct lw_broker *broker, enum lw_topic_kind topic, int32_t partition);
    /* A record's bytes are in the arena, each followed by a NUL. */
    struct lw_event (*poll)(struct lw_broker *broker, struct lw_arena *arena, int64_t wait_ms);
    /* The end of a command partition, as last heard. Negative if it is unknown. */
    int64_t (*last_offset)(struct lw_broker *broker, int32_t partition);

    /*
     * Starts one transaction, which goes on beside the caller and borrows these until it has been
     * ended. The group fences it by the assignment that was last returned, and it fails unless
     * lw_position_follows holds for each position. Meanwhile the caller may read and probe, but may
     * not serve the group or start the producer.
     */
    void (*begin_commit)(struct lw_broker *broker, struct lw_outputs outputs,
                         struct lw_position *positions, size_t count);
    /* Whether `end_commit` would not wait. A `poll` stops waiting when this becomes true. */
    bool (*commit_is_done)(struct lw_broker *broker);
    enum lw_io (*end_commit)(struct lw_broker *broker, struct lw_error *error);

    /*
     * Queues a copy of a record for the answer topic, outside any transaction, and never waits.
     * False if it cannot now. A record that it took may still be lost.
     */
    bool (*answer)(struct lw_broker *broker, struct lw_bytes key, struct lw_bytes value);
};

/* ---- Redis ---- */

/*
 * How far into the state topic a partition's copy in Redis has come. A zeroed mark means that there
 * is no copy.
 */
struct lw_mark {
    uint64_t owner;     /* Random for each write of a restore, so that no earlier mark matches. */
    uint64_t lineage;   /* Of the state partition. */
    int64_t offset;     /* Of the last progress record that the copy includes, or -1. */
    int64_t at_ms;      /* When the copy was last known to be up to date. */
    bool whole;         /* It is not in the middle of a rebuild. */
    bool heads_pending; /* It is whole, but the index lacks some heads. See head_index.c. */
    /* In the middle of a rebuild: the last record applied, and a hash of it, or 0 for none. */
    int64_t last_offset;
    uint64_t last_digest;
};

struct lw_change {
    const char *key;
    struct lw_bytes value; /* NULL data deletes. */
};

struct lw_write {
    int32_t partition;
    bool clear; /* It first drops all that the partition has, whatever its mark. */
    struct lw_mark expected;
    struct lw_mark mark;
    struct lw_change *changes;
    size_t change_count;
    struct lw_members gained;
    struct lw_members lost;
    struct lw_bytes progress; /* The record at the mark, or NULL data to keep the last one. */
};

/*
 * A walk through a partition's rows, a page at a time. It returns each row that exists from its
 * start to its end at least once.
 */
struct lw_scan {
    size_t page_rows; /* About how many rows to look at for each page. */
    bool heads_only;  /* A hint: other rows may be returned too. */

    /* The store's own, and zero at the start. */
    uint64_t cursor;
    uint64_t connection;

    /* The last page. */
    struct lw_change *rows;
    size_t row_count;
    bool done;
};

/* Redis. Each read also returns the mark that was stored at the time. Answers are in the arena. */
struct lw_store {
    enum lw_io (*read)(struct lw_store *store, struct lw_arena *arena, int32_t partition,
                       const char *const *keys, size_t count, struct lw_bytes *values,
                       struct lw_mark *mark, struct lw_error *error);
    /* The mark is zeroed if the partition's indexes are gone. */
    enum lw_io (*range)(struct lw_store *store, struct lw_arena *arena, int32_t partition,
                        struct lw_range range, struct lw_members *members, struct lw_mark *mark,
                        struct lw_error *error);
    enum lw_io (*count)(struct lw_store *store, int32_t partition, struct lw_range range,
                        int64_t *count, struct lw_error *error);
    /*
     * It fails unless each partition has the expected mark. Each partition's write is all or
     * nothing, but after a failure some partitions may have been written and others not.
     */
    enum lw_io (*write)(struct lw_store *store, const struct lw_write *writes, size_t count,
                        struct lw_error *error);
    /*
     * Like `write`, but it does not wait for Redis to apply the changes. If Redis does not, the
     * next call fails or finds the old mark.
     */
    enum lw_io (*send)(struct lw_store *store, const struct lw_write *writes, size_t count,
                       struct lw_error *error);
    /* For a partition that has a mark and a progress record. */
    enum lw_io (*count_rows)(struct lw_store *store, int32_t partition, int64_t *count,
                             struct lw_error *error);
    /* Reads the next page. It does not check the mark. */
    enum lw_io (*scan)(struct lw_store *store, struct lw_arena *arena, int32_t partition,
                       struct lw_scan *scan, struct lw_error *error);
};

static inline bool lw_mark_equal(struct lw_mark a, struct lw_mark b)
{
    return a.owner == b.owner && a.lineage == b.lineage && a.offset == b.offset &&
           a.at_ms == b.at_ms && a.whole == b.whole && a.heads_pending == b.heads_pending &&
           a.last_offset == b.last_offset && a.last_digest == b.last_digest;
}

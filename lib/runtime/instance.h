/* The runtime's own state, and the parts that work on it. */
#pragma once

#include "base/text.h"
#include "runtime/cache.h"
#include "runtime/clock.h"
#include "runtime/runtime.h"
#include "runtime/seams.h"
#include "runtime/unsaved.h"

enum lw_phase {
    LW_NOT_OWNED,
    LW_TO_RESTORE,
    LW_RESTORING, /* It follows its state partition. */
    LW_SERVING,   /* It follows its command partition. */
};

struct lw_partition {
    int32_t number;
    enum lw_phase phase;
    struct lw_shard shard;
    struct lw_mark mark; /* The last that Redis acknowledged. */
    int64_t read_offset; /* The next offset to read in the topic that it is following. */

    /* What has been read and not yet used, in the arena of inputs. */
    struct lw_record *records;
    size_t record_count;
    bool out_of_range;

    /* Set once Kafka has failed to deliver the partition's next record. */
    const char *held_up;  /* The reason, until reading has passed that record. */
    int64_t reread_at_us; /* When to read again, or 0. Records that arrive sooner are dropped. */

    /* What is known of its state partition. */
    int64_t state_end;
    bool has_progress;
    bool had_progress; /* At any time in this process. */

    /* While it is restored. */
    struct lw_committed committed;
    int64_t first_input_offset; /* For a partition that has no progress record. */
    int64_t advanced_us;
    bool must_rebuild;
    bool from_mark;  /* It goes on from Redis's copy, and not from the start of the topic. */
    bool mark_found; /* The record at the mark has been read, and is the expected one. */
    bool replayed;   /* Redis has every row. */
    bool recounting; /* It is rebuilt because Redis had too many rows. */

    /* While the mark says `heads_pending`. */
    struct lw_scan head_scan;
    bool heads_first; /* A command needs the heads' index, so serving waits for it. */

    /* While it serves. */
    bool in_batch;
    bool has_committed; /* Since it began to serve. */
    bool must_commit;   /* Even if no command comes. */
    bool must_tick;
    bool tick_sent;
    int64_t next_tick_us;
    int64_t committed_us;
    /*
     * An idle partition rewrites its progress record this long after `committed_us`, so that Kafka
     * compacts.
     */
    int64_t rest_us;
    /* The command partition's real end, if a tick showed it to be below what was read. Else -1. */
    int64_t proven_end;
    int64_t proven_at_ms; /* That tick's time. */
    int64_t commands_trusted_until_us;
};

/* What a transaction will write. Its changed rows join it when it is sealed. */
struct lw_transaction {
    struct lw_arena arena;
    struct lw_outputs outputs; /* The array is on the heap. */
    size_t output_capacity;
    struct lw_outcome_count *tallies;
    size_t tally_count;
    int64_t opened_us;

    /* Once it is sealed. */
    struct lw_position *positions;
    size_t position_count;
    size_t rows;
    int64_t wall_ms;
    int64_t sent_us;
};

struct lw_runtime {
    struct lw_source source; /* First, so that its callbacks can cast it to the runtime. */
    struct lw_runtime_options options;
    enum lw_config_origin config_origin;
    struct lw_partition *partitions;
    struct lw_assignment assignment;
    struct lw_cache *cache;

    struct lw_unsaved *unsaved;
    size_t newly_committed_rows; /* Since the last save. */
    int64_t hurry_until_us;      /* Until then no committed row waits. */
    bool met_slow_range;         /* Since the last save. */

    struct lw_arena inputs; /* For the records that have been read and not yet decided. */
    /*
     * For one slice of the open batch, or one write to Redis. It is small enough to stay in the
     * processor's cache.
     */
    struct lw_arena work;
    struct lw_batch batch; /* The slice. */
    struct lw_transaction open;
    bool batch_is_open;     /* Between steps: it was decided while the sealed one committed. */
    size_t batch_room;      /* How many more state records, or their worth in commands, it takes. */
    int64_t batch_began_us; /* When it last read the clocks. */

    struct lw_transaction sealed; /* It takes no more commands. */
    bool is_committing;
    unsigned batch_halvings; /* How often the batch's byte limit is halved, while Kafka is slow. */
    int64_t fenced_us;       /* When it began the last transaction that has committed. */
    bool commit_timed_out;   /* A commit timed out, and none has succeeded since. */

    enum lw_io io; /* The first failure in this step, which `error` explains. */
    struct lw_error error;
    bool troubled; /* It has not served since the failure in `trouble`. */
    struct lw_error trouble;
    int64_t back_off_us;
    int64_t retry_at_us;
    int64_t next_check_us;
    int64_t next_trim_us;

    struct lw_clock_watch clock;
    int64_t leap_ms;       /* The result of lw_clock_watch_leap when the batch began. */
    int64_t next_round_us; /* Of identity checks. */
    int64_t next_dating_us;
    /* By kind of topic: it may have records but no date yet. See identity.c. */
    bool to_date[LW_TOPIC_AUDIT + 1];

    struct lw_stats stats;
    struct lw_arena lasting;
};

/* Each function here that returns false has set `io` and `error`, and the step ends. */

/* Records the outcome of a call to Kafka or Redis, and returns whether it succeeded. */
static inline bool lw_runtime_ok(struct lw_runtime *runtime, enum lw_io io)
{
    if (runtime->io == LW_IO_OK)
        runtime->io = io;
    return io == LW_IO_OK;
}

static inline int64_t lw_runtime_now_us(const struct lw_runtime *runtime)
{
    return runtime->options.time->monotonic_us(runtime->options.time);
}

static inline int64_t lw_runtime_wall_ms(const struct lw_runtime *runtime)
{
    return runtime->options.time->wall_ms(runtime->options.time);
}

/* Adds a record for one of this worker's own partitions to the open batch. */
static inline void lw_runtime_emit(struct lw_runtime *runtime, enum lw_topic_kind topic,
                                   int32_t partition, const char *key, struct lw_bytes value)
{
    struct lw_outputs *outputs = &runtime->batch.outputs;
    LW_APPEND(&runtime->work, outputs->items, outputs->count,
              {topic, runtime->options.engine.worker->contract->name, partition, lw_text_bytes(key),
               value});
}

#define LW_EACH_PARTITION(runtime, partition)                    \
    for (struct lw_partition *partition = (runtime)->partitions; \
         (partition) < (runtime)->partitions + (runtime)->options.partition_count; (partition)++)

/* copy.c: the partitions' copy in Redis, and the cache in front of it. */
extern const struct lw_source lw_copy_source;
void lw_copy_open_table(struct lw_runtime *runtime, struct lw_partition *partition);
/* With `may_go_on` it does not wait for Redis, and a failure may show only in the next call. */
bool lw_copy_write(struct lw_runtime *runtime, const struct lw_write *writes, size_t count,
                   bool may_go_on);
/* Checks that Redis still has the partition's mark, and reads its next wake-up time. */
bool lw_copy_check(struct lw_runtime *runtime, struct lw_partition *partition);
/*
 * Periodic upkeep: detects lost Redis data while idle, refreshes the mark, and counts the gauges.
 */
bool lw_copy_tend(struct lw_runtime *runtime, struct lw_partition *partition);

/* save.c: from the unsaved rows to Redis. Saving takes the work arena, and no batch may be open. */
bool lw_save_due(struct lw_runtime *runtime);
/* How long until some rows are due. */
int64_t lw_save_patience_us(const struct lw_runtime *runtime);
/* Drops what has not committed, tries to save the rest, and empties the cache. */
void lw_save_and_forget(struct lw_runtime *runtime);
/* Unsaved rows slow the reading of a range. If they do so too much, fewer are kept for a while. */
void lw_save_note_range(struct lw_runtime *runtime, size_t work);
bool lw_save_wants_batch_ended(const struct lw_runtime *runtime);

/* restore.c */
void lw_partition_enter(struct lw_runtime *runtime, struct lw_partition *partition,
                        enum lw_phase phase, int64_t offset);
/* Reads on from the partition's `read_offset`, and changes nothing else. */
void lw_partition_reread(struct lw_runtime *runtime, struct lw_partition *partition);
/* Pauses the partition, which is read again later. The reason must be a static string. */
void lw_partition_hold_up(struct lw_runtime *runtime, struct lw_partition *partition,
                          const char *reason);
bool lw_restore_begin(struct lw_runtime *runtime);
bool lw_restore_apply(struct lw_runtime *runtime, struct lw_partition *partition);

/* replay.c */
/* Writes the step's state records to Redis. It may set `must_rebuild` or `replayed`. */
bool lw_replay(struct lw_runtime *runtime, struct lw_partition *partition);
/* The partition's mark with a new owner, so that no earlier write's mark matches it. */
struct lw_mark lw_replay_next_mark(const struct lw_runtime *runtime,
                                   const struct lw_partition *partition);

/* head_index.c */
/* Adds one page of the partition's heads to its index, if any are missing. */
bool lw_head_index_extend(struct lw_runtime *runtime, struct lw_partition *partition);
/* The partition whose index should be extended in this step, or NULL. */
struct lw_partition *lw_head_index_due(const struct lw_runtime *runtime);
/* Whether an index that lacks heads can answer this read. If an exact one cannot, the step fails.
 */
bool lw_head_index_allows(struct lw_runtime *runtime, int32_t partition, bool exact,
                          struct lw_range range);

/* witness.c: each fails if there is evidence of more state than the state topic shows. */
bool lw_witness_allow_wipe(struct lw_runtime *runtime, const struct lw_partition *partition,
                           struct lw_bounds state);
bool lw_witness_allow_serving(struct lw_runtime *runtime, const struct lw_partition *partition);
/*
 * Call it before an instance writes its first progress record, if none of its partitions has one.
 */
bool lw_witness_allow_start(struct lw_runtime *runtime, int32_t partition);

/* Why a serving partition may not decide under this instance's config, or NULL if it may. */
const char *lw_witness_config_fault(const struct lw_runtime *runtime,
                                    const struct lw_partition *partition);

/* identity.c */
/* At the start of a batch. It may drop what a partition has read, and add dead letters. */
bool lw_identity_check(struct lw_runtime *runtime);
/* After a commit. */
void lw_identity_note_outputs(struct lw_runtime *runtime, struct lw_outputs outputs);
/* Accepts the topics as they are now, on an operator's command. */
void lw_identity_accept(struct lw_runtime *runtime, struct lw_partition *partition);

/* gap.c: handles commands missing from the topic. Call it after lw_identity_check. */
bool lw_gap_cross(struct lw_runtime *runtime, struct lw_partition *partition);

/* batch.c */
/* Opens a batch unless one is open, and makes the checks that come before deciding. */
bool lw_batch_prepare(struct lw_runtime *runtime);
/* Decides all that has been read, and adds the ticks and progress records that are due. */
bool lw_batch_complete(struct lw_runtime *runtime);
/*
 * Decides what has been read while the sealed batch commits. Sets *wants_more unless the batch is
 * full, or has met something that must wait for the commit.
 */
bool lw_batch_decide_ahead(struct lw_runtime *runtime, bool *wants_more);
/* How long a partition can wait before it needs a transaction of its own. */
int64_t lw_batch_patience_us(const struct lw_runtime *runtime,
                             const struct lw_partition *partition);

/* transaction.c */
/* Leaves it empty. */
void lw_transaction_deinit(struct lw_transaction *transaction);
/* Copies the output's bytes. */
void lw_transaction_add(struct lw_transaction *transaction, struct lw_output output);
size_t lw_transaction_bytes(const struct lw_transaction *transaction);
/* Moves the slice's outputs and changes to the open batch, and starts another in the work arena. */
void lw_transaction_end_slice(struct lw_runtime *runtime);

/* commit.c */
/* A batch that has grown past this takes no more commands. */
size_t lw_commit_max_bytes(const struct lw_runtime *runtime);
/* Seals the open batch and starts its commit. Meanwhile it saves the rows that are due. */
bool lw_commit_begin(struct lw_runtime *runtime);
/* Waits for the commit, if one is under way. It may be called after a failure. */
bool lw_commit_end(struct lw_runtime *runtime);

/* reads.c */
/* Answers a fast read outside the open batch, if it can. The partition's table must be open. */
bool lw_reads_answer(struct lw_runtime *runtime, struct lw_partition *partition,
                     const struct lw_input *input, bool *answered);

/* stats.c */
bool lw_outcome_equal(struct lw_outcome a, struct lw_outcome b);
void lw_stats_count_answer(struct lw_runtime *runtime, struct lw_outcome outcome);
void lw_stats_count(struct lw_runtime *runtime, const struct lw_transaction *committed);
/* How many offsets of its command partition are unread. 0 unless it serves. */
int64_t lw_partition_lag(const struct lw_runtime *runtime, const struct lw_partition *partition);

/*
 * Decides records: a record and a partition's rows go in, changed rows and records come out. It
 * does no I/O but through the table's source, and reads no clock.
 */
#pragma once

#include "base/dice.h"
#include "decision/input.h"
#include "decision/odds_table.h"
#include "decision/realms_file.h"
#include "decision/table.h"

/* Borrows all that it points to. The config may be swapped between batches. */
struct lw_engine {
    const struct lw_worker *worker;
    const char *commands_topic; /* For dead letters. */
    int32_t audit_partitions;   /* Of the audit topic. 0 counts as 1. */
    const void *config;
    const char *config_version;
    const struct lw_dice_key *dice_key;
    const struct lw_dice_keys *seal_keys; /* All the dice secrets. See seal.h. */
    const struct lw_realms_file *realms;  /* NULL if there is no realms.yml. */
};

enum lw_ending {
    LW_APPLIED,
    LW_REFUSED,
    LW_REPEATED,
    LW_DEAD_LETTERED,
};

/* How a command or a wake-up ended, for metrics. Both strings are static. */
struct lw_outcome {
    const char *command; /* A body's field, a row's kind, or "". */
    enum lw_ending ending;
    const char *code; /* The refusal's, or "". */
};

/* One transaction's content, except the changed rows, which are in each shard's table. */
struct lw_batch {
    struct lw_arena *arena;
    int64_t wall_ms; /* This machine's clock when the batch began. */
    int64_t leap_ms; /* How much of that comes from a jump forward that is not yet believed. */
    int64_t lead_ms; /* How far it is known to be ahead of the broker's clock. */
    struct lw_outputs outputs;
    struct lw_outcome *outcomes;
    size_t outcome_count;
};

/*
 * The changes in realms.yml that a partition has yet to apply. Each mask has a bit for each of
 * lw_separable.
 */
struct lw_adoption {
    uint64_t file_hash; /* Of the file that this was worked out for. */
    bool is_due;
    unsigned splits;
    unsigned announced;
};

/* The key that a partition last rolled with, and what it was derived from. */
struct lw_period_key {
    struct lw_dice_key secret;
    uint32_t period;
    struct lw_dice_key key;
};

/* One partition. Its owner starts a new table for each batch. */
struct lw_shard {
    Progress progress;
    int64_t next_wake_ms; /* No wake-up is earlier. INT64_MAX if there is none. */
    bool heads_pending;   /* After a rebuild: the index does not have every head yet. */
    struct lw_table table;
    struct lw_period_key period_key;
    struct lw_adoption adoption;
    struct lw_written_tables written_tables;
};

/* If one of these is false, a read failed: drop the batch, and restore its partitions. */

/*
 * Compares a new realms.yml with what is stored, before a partition's records are decided. Sets
 * *must_wait if that depends on another partition which is being restored.
 */
bool lw_engine_survey(const struct lw_engine *engine, struct lw_shard *shard, bool *must_wait);

/* Reads at once the rows that these inputs of one partition say they need. */
bool lw_engine_prepare(struct lw_shard *shard, const struct lw_input *const *inputs, size_t count);

bool lw_engine_decide(const struct lw_engine *engine, struct lw_batch *batch,
                      struct lw_shard *shard, const struct lw_input *input);

/*
 * Sends a record, or a notice of a missing one, to the dead-letter topic. A NULL message takes the
 * refusal code's default.
 */
void lw_engine_dead_letter(const struct lw_engine *engine, struct lw_batch *batch,
                           const struct lw_record *record, lw_verdict cause, const char *message);

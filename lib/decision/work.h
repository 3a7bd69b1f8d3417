/* The engine's side of a decision. Private to lib/decision. */
#pragma once

#include "decision/decision.h"
#include "decision/engine.h"

enum {
    /*
     * The size limit for one record or row. Topics allow four times that, so a refusal always fits.
     */
    LW_OUTPUT_MAX_BYTES = 900 * 1024
};

struct lw_notice {
    const char *server;
    void *body;
    const char *realm; /* The decision's, when the rule made the notice. */
};

struct lw_work {
    struct lw_decision decision;
    const struct lw_engine *engine;
    struct lw_batch *batch;
    struct lw_shard *shard;
    const struct lw_input *input; /* NULL in a wake-up. */

    struct lw_slot *head_slot;
    Head *head;
    struct lw_dice dice;
    bool has_dice;

    /* How many of the partition's seasons and realm changes this decision comes after. */
    uint32_t seasons;
    uint32_t realm_changes;
    const char *used_realm; /* Set once the decision has used a separate ledger. */
    bool noted_retired;
    struct {
        const struct lw_ledger *ledger; /* A separate one for which no realm was found, or NULL. */
        const char *realm;
        bool changed; /* The rule tried to change it, and did not only read it. */
    } unresolved;

    /* Where the table and the outputs stood before the rule ran. */
    size_t undo_count;
    size_t output_count;

    void *reply;
    const char *refusal_message;
    struct lw_notice *notices;
    size_t notice_count;
    uint32_t reference_count;
    bool too_large;
    bool deferred;          /* See decision/defer.h. */
    bool housekeeping;      /* It changes only receipts and watermarks, so it is not audited. */
    bool terms_open;        /* See lw_leave_terms_open. */
    bool dry_run;           /* By the header or the rule: all is undone, and the reply stands. */
    struct lw_bytes result; /* Packed by lw_work_finish, if anything needs it. */
    struct lw_bytes packed_audit; /* Once a rule has succeeded, its audit event is final. */
};

/* Begins a decision on the subject as it is stored. Only lw_catch_up needs this. */
void lw_work_open(struct lw_work *work, const struct lw_engine *engine, struct lw_batch *batch,
                  struct lw_shard *shard, const Header *header, const char *command);

/* First applies the seasons and realm changes that the subject has missed. */
void lw_work_begin(struct lw_work *work, const struct lw_engine *engine, struct lw_batch *batch,
                   struct lw_shard *shard, const Header *header, const char *command);

/* Runs the rule and settles its goods. On a refusal, all its changes are rolled back. */
lw_verdict lw_work_run(struct lw_work *work, lw_rule *rule);

/* Notes the refusal in the audit event. */
void lw_work_refuse(struct lw_work *work, lw_verdict verdict);

/* Whether the decision changed or noted anything. */
bool lw_work_did_something(const struct lw_work *work);

/* Emits the audit event with its head row, if it is `audited`, then the result and the notices. */
void lw_work_finish(struct lw_work *work, bool audited);

void lw_batch_emit(struct lw_batch *batch, enum lw_topic_kind topic, const char *worker,
                   const char *key, struct lw_bytes value);

/* A result message of this worker's. The body may be NULL. */
struct lw_bytes lw_result_pack(struct lw_arena *arena, const struct lw_worker *worker,
                               ResultHeader *header, const void *body);
Refusal *lw_refusal_new(struct lw_arena *arena, const struct lw_worker *worker, lw_verdict verdict,
                        const char *message);

/* The head row's scores on the leaderboards, and its place among the debtors. */
void lw_ledger_rank(struct lw_work *work, Row *head_row);

/* Sets a row's wake-up time, and keeps the shard's earliest. */
void lw_shard_wake_at(struct lw_shard *shard, Row *row, int64_t at_ms);

/* Runs a bounded number of the wake-ups that are due. */
void lw_wake_due(const struct lw_engine *engine, struct lw_batch *batch, struct lw_shard *shard);

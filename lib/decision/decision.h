/*
 * One command or wake-up being decided: what a rule is given, and how it answers.
 *
 * A rule does no I/O, reads no clock and allocates only from the arena. If it refuses, all that it
 * did is undone (rows, balances, rolls, notices, commands, deliveries) and the whole stake goes
 * back. Only its reply and its facts remain, so a refusal can say how much was missing.
 *
 * Before a rule runs, the command's strings are known to be UTF-8, its numbers finite, its enums
 * in range and its lists within the limits of envelope.proto. All else is the rule's to check: a
 * sub-message may be NULL, and an amount negative.
 *
 * Nothing is copied: what a rule passes in must last as long as the arena or the config.
 */
#pragma once

#include "base/text.h"
#include "decision/worker.h"
#include "proto/audit.h"

/* The key of a notice for every server. */
#define LW_ALL_SERVERS "*"

struct lw_decision {
    struct lw_arena *arena;
    const struct lw_worker *worker;
    const void *config;
    const Header *header; /* In a wake-up, empty but for the subject. */
    const char *subject;
    const char *row; /* In a wake-up, the name of the row whose time came. */
    /* Where goods go and whose balances count. The header's, until a rule sets another. */
    const char *realm;
    /* When the value that lw_send passes on was earned. A rule sets it if that was not now. */
    int64_t earned_at_ms;
    const Stake *stake;           /* NULL if there is none. See game/stake.h. */
    const ProtobufCMessage *body; /* NULL in a wake-up. */
    lw_verdict failure;           /* In a command's `recover`: what its rule refused with. */
    int64_t now_ms;
    /*
     * Count leases and time-outs from this time, so that they have not already expired when a
     * backlog delays the decision.
     */
    int64_t published_ms;
    AuditEvent *audit; /* Being written. Its sequence is this decision's. */

    void *settlement;     /* The custody's own. */
    struct lw_work *work; /* The engine's own. */
};

/* The command's body, which must be a Type. Works on a decision and on a struct lw_needs. */
#define LW_COMMAND(decision, Type) \
    ((const Type *)lw_command_body((decision)->body, LW_DESCRIPTOR(Type)))
__attribute__((returns_nonnull)) const void *
lw_command_body(const ProtobufCMessage *body, const ProtobufCMessageDescriptor *type);

/* Returns the verdict, and sets its message: return lw_refuse(decision, REFUSAL_X, ...). */
lw_verdict lw_refuse(struct lw_decision *decision, lw_verdict verdict, const char *format, ...)
    LW_PRINTF(3, 4);

/* Makes a new Type the body of the result, for the rule to fill. */
#define LW_REPLY(decision, Type) ((Type *)lw_reply((decision), LW_NEW((decision)->arena, Type)))
__attribute__((returns_nonnull)) void *lw_reply(struct lw_decision *decision, void *body);

/* A result that the server did not ask for. The body may be filled until the rule returns. */
#define LW_NOTIFY(decision, server, Type) \
    ((Type *)lw_notify((decision), (server), LW_NEW((decision)->arena, Type)))
__attribute__((returns_nonnull)) void *lw_notify(struct lw_decision *decision, const char *server,
                                                 void *body);

/*
 * A command for a worker, this one too, in the same transaction and with the current realm. It is
 * applied exactly once, at any age; if it is refused, it opens a case. The subject must be valid.
 */
void lw_send(struct lw_decision *decision, const struct lw_contract *to, const char *subject,
             const void *body);

/* The order id and reason that a grant keeps while workers forward it. */
struct lw_order {
    const char *id; /* "" if it belongs to no order. */
    const char *reason;
    const char *spelling; /* Optional. If the grant goes to a name: the name as it was typed. */
};

struct lw_order lw_order_of(const Header *header);

/*
 * Like lw_send, for a grant in an order. It pays nothing if the order has already paid that line.
 */
void lw_send_order(struct lw_decision *decision, const struct lw_contract *to, const char *subject,
                   const void *body, struct lw_order order);

/*
 * For a rule that only forwards a grant: the receipt omits the lines' amounts, so a repeat matches
 * it even if its amounts differ.
 */
void lw_leave_terms_open(struct lw_decision *decision);

/* lw_send to each partition of this worker, for a command of LW_SUBJECT_PARTITION. */
void lw_send_to_partitions(struct lw_decision *decision, const void *body);

/*
 * Appends a sender's original command unchanged, in the same transaction. It gets no seal, so it is
 * checked like any command from that sender.
 */
void lw_forward(struct lw_decision *decision, const struct lw_contract *to, const char *subject,
                struct lw_bytes command);

/* A new id, unique in the cluster for ever: "<worker>:<subject>:<sequence>:<n>". Not in a query. */
const char *lw_reference(struct lw_decision *decision);

/* Names a case in the result's header and in the audit event. */
void lw_audit_case(struct lw_decision *decision, const char *case_id);

/* These add to the audit event. Calling one makes even a refused world event audited. */
void lw_audit_outcome(struct lw_decision *decision, const char *outcome);
void lw_audit_fact(struct lw_decision *decision, const char *name, const char *format, ...)
    LW_PRINTF(3, 4);

/*
 * Starts an operator's change: audits the reason, and refuses if there is none. A dry run gets its
 * answer, and is then undone with no audit event. Its command must be an idempotent LW_EVENT.
 */
lw_verdict lw_begin_change(struct lw_decision *decision, const char *reason, bool dry_run);

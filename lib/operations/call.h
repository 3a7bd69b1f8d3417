/*
 * One caller's use of a session: who asks and why, where results are allocated, and what went
 * wrong. Every operation takes a call, and returns false or NULL after setting its `failure`.
 *
 *     struct lw_call call = {.session = session, .arena = &arena, .actor = "mod-anna"};
 *     struct lw_request grant = {.body = give_keys};
 *     if (!lw_grant(&call, "Notch", &grant))
 *         show(call.failure.kind, call.failure.message);
 *
 * A call belongs to one thread, and needs no clean-up beyond its arena.
 */
#pragma once

#include "base/error.h"
#include "base/text.h"
#include "operations/session.h"

enum {
    /* Enough for a killed worker's partitions to move to another instance. */
    LW_CALL_TIMEOUT_DEFAULT_MS = 30 * 1000,
    /* A header's texts hold 200 bytes, and a request id may grow by a suffix. */
    LW_CALL_LABEL_MAX_BYTES = 180,
    LW_CALL_REASON_MAX_BYTES = 16 * 1024,
};

enum lw_failure_kind {
    LW_FAIL_NONE,
    LW_FAIL_BAD_INPUT, /* The request is malformed. */
    LW_FAIL_REFUSED,   /* It is well formed, but a worker or the operation will not carry it out. */
    LW_FAIL_NOT_FOUND, /* No player, grant or case has that name or id. */
    LW_FAIL_UNAVAILABLE, /* Kafka, Redis or the disk failed. A change may still have been applied.
                          */
    LW_FAIL_TIMED_OUT,   /* Kafka has the request, and its worker has not answered yet. */
};

struct lw_failure {
    enum lw_failure_kind kind;
    const char *message;    /* One or more sentences for people, in the call's arena. */
    const Refusal *refusal; /* The worker's code and sentence, if a worker refused. */
};

/* Only the session and the arena are required. */
struct lw_call {
    struct lw_session *session;
    struct lw_arena *arena; /* Holds every result. */
    const char *actor;      /* Who asks, for the audit log. */
    const char *reason;     /* Why, for the audit log. */
    const char *request_id; /* Repeating a call under its id changes nothing. Default: random. */
    const char *realm;
    bool dry_run;       /* Answer as if the change were made, and change nothing. */
    int64_t timeout_ms; /* How long a worker may stay silent. 0 is the default. */
    /* Gets a sentence every few seconds while a long operation runs. */
    void (*progress)(void *context, const char *sentence);
    void *context;

    /* Set by operations. */
    struct lw_failure failure;
    bool used_request_id;
    size_t numbered_requests;
    int64_t next_progress_ms;
};

/* These three replace the call's failure and return false. */
bool lw_fail(struct lw_call *call, enum lw_failure_kind kind, const char *format, ...)
    LW_PRINTF(3, 4);
bool lw_fail_unavailable(struct lw_call *call, const struct lw_error *error);
bool lw_fail_refused(struct lw_call *call, const Refusal *refusal);

/* audit_log_close, with its error as the call's failure. */
struct audit_log;
bool lw_audit_close(struct lw_call *call, struct audit_log *log);

/* The call's request id. If it has none, this gives it a random one. */
const char *lw_call_request_id(struct lw_call *call);

/* The call's reason, or "", for a message's field. */
char *lw_call_reason(const struct lw_call *call);

/* A random id that starts with the session's name: "cli-5f3a...". */
const char *lw_fresh_id(const struct lw_session *session, struct lw_arena *arena);

/* True once every few seconds, if the call has a progress callback. */
bool lw_progress_due(struct lw_call *call);
void lw_progress(struct lw_call *call, const char *format, ...) LW_PRINTF(2, 3);

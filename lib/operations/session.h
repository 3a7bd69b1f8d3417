/*
 * A program's long-lived access to one cluster: its settings, its workers and its connections.
 * Any number of threads may run operations on one session at once, each with its own lw_call.
 * It connects on first use, and connects again by itself after an outage.
 */
#pragma once

#include "decision/worker.h"
#include "settings/settings.h"

/* Read-only once it is open. */
struct lw_session {
    const char *name;   /* "cli" or "desk": the server id in the audit log. */
    char client_id[40]; /* For Kafka. */
    const struct lw_settings *settings;
    const struct lw_worker *const *workers; /* Ends with NULL. */
    size_t worker_count;
    struct lw_link *link;
    struct audit_store *audit; /* For audit queries: see audit/store.h. */
};

/* Borrows all three arguments until it is closed. Never fails. */
struct lw_session *lw_session_open(const char *name, const struct lw_settings *settings,
                                   const struct lw_worker *const *workers);

/* No call may still be running. Accepts NULL. */
void lw_session_close(struct lw_session *session);

/* Each returns NULL if there is no such worker. */
const struct lw_worker *lw_session_worker(const struct lw_session *session, const char *name);
const struct lw_worker *lw_session_worker_taking(const struct lw_session *session,
                                                 const ProtobufCMessageDescriptor *body);

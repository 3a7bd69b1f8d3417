/* Reads audit events from the topics, the index or an export, in bounded memory. */
#pragma once

#include "audit/store.h"
#include "base/map.h"
#include "base/text.h"
#include "game/known_tables.h"
#include "proto/audit.h"

struct audit_names {
    const char **items;
    size_t count;
};

/* Sentences for whoever runs a query. Either function may be NULL. */
struct audit_listener {
    /* A record that is no event, and is skipped. By default it goes to the process's log. */
    void (*reject)(void *context, const char *message);
    /* How far a long read has come. */
    void (*progress)(void *context, const char *message);
    void *context;
};

/*
 * An event must pass every filter. A filter that is left zero passes all. The index answers a query
 * that has a player, ids, a crate or an actor; any other query reads the topics.
 */
struct audit_query {
    struct audit_store *store; /* Not needed with a file. */
    const char *file;          /* An export to read instead of the cluster. */
    bool will_read_again;      /* If set, a pipe is refused as the file. */
    struct audit_listener listener;

    int64_t from_ms;
    int64_t to_ms;      /* Not included. */
    const char *player; /* A UUID. */
    /* The keys are ids of requests, orders, deliveries, cases, openings or subjects, or items'
     * serials. An event passes if it has one of them: see event_visit_ids. */
    const struct lw_map *ids;
    const char *server;
    const char *realm; /* These three ignore letter case. */
    const char *actor;
    const char *crate;
    struct audit_names workers;

    /* Leaves out erased players' events from before their erasure, where the index answers. */
    bool omits_erased;
    /* A later pass of one search, so it reports no rejects again. */
    bool is_repeat;
    /* It need not see events that are newer than the index's last refresh. */
    bool skips_refresh;
    /* Reads the topics even where the index could answer. Only then does the log have a reader. */
    bool scans;
    /* With `scans`, by audit_partition_name: the int64_t offset to go on from. */
    const struct lw_map *offsets;
    int64_t offsets_read_at_ms;
};

/* Whether the event passes all of the filters. */
bool audit_query_takes(const struct audit_query *query, const AuditEvent *event);

struct audit_log {
    struct audit_query query;
    struct lw_arena arena; /* Holds the latest event, and is reset before the next. */
    bool start_expired;    /* The log may lack its first events. */
    bool failed;           /* Reading stopped short, and audit_log_close says why. */
    /* These two last until the log is closed. */
    struct audit_names missing; /* The audit topics that do not exist. */
    struct audit_names gaps;    /* A sentence for each of the query's offsets that has expired. */
    struct lw_reader *reader;
    struct lw_known_tables tables; /* Has those that the latest event names, if the log does. */

    /* Private. */
    struct lw_arena lasting;
    struct lw_error error;
    uint64_t read_count;
    const char **source_workers;
    bool *looked_back; /* For each source. */
    struct audit_file *file;
    struct audit_matches *matches;
    const char *index_trouble;
};

/*
 * One worker's events about one subject come in order, and all else is interleaved. A log belongs
 * to one thread.
 *
 *     struct audit_log log = audit_log_open(&query);
 *     for (const AuditEvent *event; (event = audit_log_next(&log)) != NULL;)
 *         use(event);
 *     return audit_log_close(&log, error);
 */
struct audit_log audit_log_open(const struct audit_query *query);
const AuditEvent *audit_log_next(struct audit_log *log);

/* Returns false, and sets the error, if opening or reading failed. */
bool audit_log_close(struct audit_log *log, struct lw_error *error);

/*
 * Finds who last joined under a name, as the query's file or store records it. Its filters are
 * ignored. *player is a UUID in the arena, or NULL if the log does not say.
 */
bool audit_find_player(struct lw_arena *arena, const struct audit_query *query, const char *name,
                       const char **player, struct lw_error *error);

/* "lootworks.crates.audit/3" */
const char *audit_partition_name(struct lw_arena *arena, const char *topic, int32_t partition);

/* Reads audit events, from the topics or from an export, in bounded memory. */
#pragma once

#include "cli/call.h"
#include "cli/show/times.h"
#include "kafka/reader.h"
#include "proto/audit.h"

#define AUDIT_FILE_FLAG                                          \
    {                                                            \
        "--file", "FILE", "read an export instead of the topics" \
    }
#define AUDIT_WORKER_FLAG                                                \
    {                                                                    \
        "--worker", "NAME", "only this worker's events", .repeats = true \
    }
#define AUDIT_TIME_FLAGS                                                    \
    {"--from", "TIME", "start here: a date, a time, or an age such as 7d"}, \
    {                                                                       \
        "--to", "TIME", "end before this time, or at the end of this date"  \
    }

/* What is left zero does not filter. */
struct audit_query {
    const char *file;     /* NULL reads the topics. */
    bool will_read_again; /* So the file cannot be a pipe. */
    int64_t from_ms;
    int64_t to_ms; /* Not included. */
    const char *player;
    const char *server;
    struct cli_values workers;
    /* Only partitions that hold one of these keys are read. Other subjects there come too. */
    const struct lw_map *subjects;
    /* By audit_partition_name: the int64_t offset to go on from. */
    const struct lw_map *offsets;
    int64_t offsets_read_at_ms;

    /* Gets a sentence for each record that is no event. By default it is reported as a failure. */
    void (*reject)(void *context, const char *message);
    void *context;
};

struct audit_log {
    struct cli_call *call;
    struct audit_query query;
    struct lw_arena arena;     /* Holds the latest event, and is reset before the next. */
    bool start_expired;        /* The log may lack its first events. */
    bool failed;               /* Reading stopped short, which is reported. */
    struct cli_values missing; /* The audit topics that do not exist. */

    struct lw_reader *reader;
    const char **source_workers;
    struct audit_file *file;
};

/* Sets the query from those of these flags that the verb has: --file, --worker, --from, --to. */
bool audit_query_flags(struct cli_call *call, struct audit_query *query);

/* A UUID, or a name that the mailbox knows, or that the query's export records. */
bool audit_query_player(struct cli_call *call, struct audit_query *query, const char *text);

/*
 * One worker's events about one subject come in order, and all else is interleaved:
 *
 *     struct audit_log log = audit_log_open(call, &query);
 *     for (const AuditEvent *event; (event = audit_log_next(&log)) != NULL;)
 *         use(event);
 *     return audit_log_close(&log);
 */
struct audit_log audit_log_open(struct cli_call *call, const struct audit_query *query);
const AuditEvent *audit_log_next(struct audit_log *log);

/* False if reading failed. */
bool audit_log_close(struct audit_log *log);

/* "lootworks.crates.audit/3" */
const char *audit_partition_name(struct lw_arena *arena, const char *topic, int32_t partition);

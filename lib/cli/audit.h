/* The audit log as verbs use it: its flags, and its failures as the call's. */
#pragma once

#include "audit/log.h"
#include "base/times.h"
#include "cli/call.h"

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

#define AUDIT_REALM_FLAG                                       \
    {                                                          \
        "--realm", "REALM", "only what happened in this realm" \
    }
#define AUDIT_FILTER_FLAGS                                                                    \
    AUDIT_REALM_FLAG, {"--actor", "NAME", "only what this member of staff or this shop did"}, \
    {                                                                                         \
        "--crate", "CRATE", "only this crate's openings and keys"                             \
    }

/* Each function here prints the error before it returns false. */

/*
 * Gives the query the call's store and listener, and sets it from those of these flags that the
 * verb has: --file, --worker, --from, --to.
 */
bool cli_audit_query(struct cli_call *call, struct audit_query *query);

/*
 * Sets the query from those of AUDIT_FILTER_FLAGS that the verb has. This is apart because, on a
 * verb that changes something, --actor and --realm describe the change.
 */
bool cli_audit_filters(struct cli_call *call, struct audit_query *query);

/* Sets the query's player from a UUID, or from a name that the log or the mailbox knows. */
bool cli_audit_player(struct cli_call *call, struct audit_query *query, const char *text);

bool cli_audit_close(struct cli_call *call, struct audit_log *log);

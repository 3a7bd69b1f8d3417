/* The two places that a log is read from. Each sets `failed` if it cannot go on. */
#pragma once

#include "audit/log.h"

enum {
    AUDIT_PROGRESS_EVERY_EVENTS = 1000000
};

struct audit_store {
    const struct lw_settings *settings;
};

void audit_topics_open(struct audit_log *log);
void audit_file_open(struct audit_log *log);

/* False at the end. *event stays NULL if the record or line holds none. */
bool audit_topics_next(struct audit_log *log, const AuditEvent **event);
bool audit_file_next(struct audit_log *log, const AuditEvent **event);

/* Takes NULL. */
void audit_file_close(struct audit_file *file);

void audit_log_reject(struct audit_log *log, const char *format, ...) LW_PRINTF(2, 3);
void audit_log_fail(struct audit_log *log, const char *format, ...) LW_PRINTF(2, 3);

bool audit_query_takes(const struct audit_query *query, const AuditEvent *event);
bool audit_query_takes_worker(const struct audit_query *query, const char *worker);

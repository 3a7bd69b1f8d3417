/* The three places that a log is read from. Each sets `failed` if it cannot go on. */
#pragma once

#include "audit/log.h"
#include "kafka/reader.h"

#define AUDIT_CLIENT_ID "lootworks-audit"

enum {
    AUDIT_PROGRESS_EVERY_EVENTS = 1000000,
    /*
     * Kafka finds records by its own timestamps, which come from a different clock than the event's
     * time.
     */
    AUDIT_CLOCK_SLACK_MS = 60 * 60 * 1000,
};

void audit_topics_open(struct audit_log *log);
void audit_file_open(struct audit_log *log);

/* Returns false if the index cannot answer the query, so that the topics must. */
bool audit_index_open(struct audit_log *log);

/* False at the end. *event stays NULL if the record or line holds none. */
bool audit_topics_next(struct audit_log *log, const AuditEvent **event);
bool audit_file_next(struct audit_log *log, const AuditEvent **event);
bool audit_index_next(struct audit_log *log, const AuditEvent **event);

/* Both are safe on a log that has another source. */
void audit_file_close(struct audit_file *file);
void audit_index_close(struct audit_log *log);

void audit_log_reject(struct audit_log *log, const char *format, ...) LW_PRINTF(2, 3);
void audit_log_fail(struct audit_log *log, const char *format, ...) LW_PRINTF(2, 3);

bool audit_query_takes_worker(const struct audit_query *query, const char *worker);
bool audit_query_needs_partition(const struct audit_query *query, const char *worker,
                                 int32_t partition, int32_t partition_count);

/* A record of that worker's topic. If it is no event, returns NULL and sets *fault to a sentence.
 */
const AuditEvent *audit_record_decode(struct lw_arena *arena, const char *worker,
                                      const struct lw_reader_record *record, const char **fault);

/* Says that no worker has an audit topic, with that one as an example. Returns false. */
bool audit_fail_no_topic(struct lw_error *error, const char *topic);

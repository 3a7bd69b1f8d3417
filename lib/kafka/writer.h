/* Appends records: in order, once each, partitioned as Java does. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "settings/settings.h"

struct lw_writer;

/* What became of one record. Borrowed for the length of the callback. */
struct lw_writer_report {
    void *tag;
    const char *topic;
    const char *failure; /* NULL if Kafka has it. After a time-out it may have it all the same. */
    int32_t partition;
    int64_t offset;
    int64_t timestamp_ms; /* On a command topic, the broker's append time. */
};

struct lw_writer_options {
    const char *client_id;
    /* How long a record is retried before it fails. 0 is the settings' connect_timeout_ms. */
    int64_t delivery_timeout_ms;
    /* Somebody waits for each record, so none waits a millisecond for others to join its batch. */
    bool sends_at_once;
    /* Optional. Called once for each accepted record, from inside send, poll and flush. */
    void (*on_report)(void *context, const struct lw_writer_report *report);
    void *context;
    /*
     * Optional. With it, records count only from lw_writer_commit. Opening then waits for a broker,
     * and aborts the open transaction of any earlier writer with this id. It is borrowed.
     */
    const char *transactional_id;
};

/* The writer copies all of it. */
struct lw_writer_record {
    const char *topic;
    struct lw_bytes key;   /* NULL data sends no key. */
    struct lw_bytes value; /* NULL data sends a tombstone. */
    void *tag;
    bool to_partition; /* Use `partition` instead of the key's. */
    int32_t partition;
    int64_t timestamp_ms; /* 0 is now. */
};

/* Borrows the settings until it is closed. It does not wait for a broker. NULL on failure. */
struct lw_writer *lw_writer_open(const struct lw_settings *settings,
                                 const struct lw_writer_options *options, struct lw_error *error);

/* Optional: looks the topic up now, and fails at once if it is missing. */
bool lw_writer_prepare(struct lw_writer *writer, const char *topic, struct lw_error *error);

/* Queues the record. It waits only while the queue is full. False means no report will come. */
bool lw_writer_send(struct lw_writer *writer, const struct lw_writer_record *record,
                    struct lw_error *error);

/* Calls on_report for the reports that are ready, waiting up to timeout_ms for the first. */
void lw_writer_poll(struct lw_writer *writer, int timeout_ms);

/* Waits for every report. False if any record since the last flush failed. */
bool lw_writer_flush(struct lw_writer *writer, struct lw_error *error);

/* Commits all that was sent since the last commit. After a failure, close the writer. */
bool lw_writer_commit(struct lw_writer *writer, struct lw_error *error);

/* Drops what was not flushed, with no reports. NULL is allowed. */
void lw_writer_close(struct lw_writer *writer);

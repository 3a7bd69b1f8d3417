/* Keeps the index up to date with the audit topics. One thread uses it at a time. */
#pragma once

#include <stdatomic.h>

#include "audit/index_write.h"
#include "audit/log.h"
#include "kafka/admin.h"

enum indexer_result {
    INDEXER_LEVEL,    /* The index has all that the topics had when the run began. */
    INDEXER_UNUSABLE, /* The index cannot answer now, though a scan might. */
    INDEXER_NO_KAFKA, /* Nor could a scan. */
};

/* Start with the first two fields set, and the rest zero. */
struct indexer {
    const struct lw_settings *settings;
    const atomic_bool *interrupted;

    struct lw_arena arena; /* Holds the path. */
    const char *path;
    struct index index;
    rd_kafka_t *admin;
    int64_t busy_until_ms; /* When the current wait for the file ends. */
    bool is_scrubbing;

    /* The reader stays open between runs, so that a server's query waits for no connection. */
    struct lw_reader *reader;
    struct indexer_place {
        int64_t offset; /* Of the last record that the reader gave, or -1. */
        int64_t checksum;
    } * places; /* One for each source. */
    size_t place_count;
    uint8_t reader_salt[INDEX_SALT_BYTES];
    int64_t reader_opened_ms;
    int64_t reader_used_ms;
    uint64_t topic_ids; /* Their sum, at the last run. */
};

/* Connects if need be, and sets `path`. */
enum indexer_result indexer_locate(struct indexer *indexer, struct lw_error *error);

/* With `is_damaged`, it empties the file first. */
enum indexer_result indexer_run(struct indexer *indexer, bool is_damaged,
                                const struct audit_listener *listener, struct lw_error *error);

void indexer_deinit(struct indexer *indexer);

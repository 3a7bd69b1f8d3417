/* Reads committed records from chosen partitions. It joins no group and stores no offsets. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "settings/settings.h"

struct lw_reader;

enum lw_reader_from {
    LW_FROM_START,
    LW_FROM_END,    /* Every record appended after lw_reader_open returns will be read. */
    LW_FROM_TIME,   /* `at` is in ms since 1970. */
    LW_FROM_OFFSET, /* `at` is an offset. If retention has taken it, reading starts later. */
};

enum lw_reader_partitions {
    LW_PARTITIONS_ALL,
    LW_PARTITIONS_ONE,    /* The source's `partition`. */
    LW_PARTITIONS_OF_KEY, /* The one that holds the source's `key`. Other keys there come too. */
};

/* With only `topic` set, it is the whole topic. No two sources may share a partition. */
struct lw_reader_source {
    const char *topic;
    enum lw_reader_partitions partitions;
    int32_t partition;
    const char *key;
    enum lw_reader_from from;
    int64_t at;
    /* With LW_FROM_OFFSET, the timestamp of the record just before `at`, or 0 if it is unknown.
     * It shows whether the topic was deleted and created again, even if the new one is longer. */
    int64_t previous_ms;
    /*
     * If `previous_ms` is unknown, the time when `at` was reached. A topic whose first record is
     * later than this is refused.
     */
    int64_t read_at_ms;
    /*
     * If set, a recreated topic is read from its start, and a missing one is waited for. Otherwise
     * the reader fails in both cases. A stale end offset from a broker never moves the position.
     */
    bool survives_recreation;
    /* If the topic is missing or denied at opening, the source gets no position. Later errors in
     * it are ignored. */
    bool optional;
};

/* Borrowed until the next call on the reader. */
struct lw_reader_record {
    size_t source; /* Its index among those given to lw_reader_open. */
    const char *topic;
    int32_t partition;
    int64_t offset;
    int64_t timestamp_ms;
    struct lw_bytes key;
    struct lw_bytes value; /* NULL data is a tombstone. */
};

/* Where the reader is in one partition. */
struct lw_reader_position {
    size_t source;
    const char *topic;
    int32_t partition;
    int64_t first_offset;    /* The log's oldest at opening: above 0, retention has taken some. */
    int64_t next_offset;     /* To resume with LW_FROM_OFFSET, pass this as `at`. */
    int64_t end_offset;      /* The end mark: the high watermark at opening. */
    int64_t previous_ms;     /* To resume, pass this as the source's `previous_ms`. */
    uint32_t recreations;    /* How often the topic was found to have been recreated. */
    int32_t partition_count; /* Of the whole topic, at opening. */
};

enum lw_reader_status {
    LW_READER_RECORD,
    LW_READER_IDLE,   /* Nothing in time, or the last end mark was just reached. */
    LW_READER_FAILED, /* Such as a deleted topic or a refusal. An outage gives LW_READER_IDLE. */
};

/*
 * Borrows the settings until it is closed. NULL if Kafka does not answer, a topic is missing, or
 * the brokers do not agree on the leaders whose end marks it would take.
 */
struct lw_reader *lw_reader_open(const struct lw_settings *settings, const char *client_id,
                                 const struct lw_reader_source *sources, size_t source_count,
                                 struct lw_error *error);

enum lw_reader_use {
    LW_READER_BRIEF,   /* Somebody waits for it to start. lw_reader_open opens such a reader. */
    LW_READER_LASTING, /* It is mostly idle, and asks Kafka less often while it is. */
};

struct lw_reader *lw_reader_open_for(enum lw_reader_use use, const struct lw_settings *settings,
                                     const char *client_id, const struct lw_reader_source *sources,
                                     size_t source_count, struct lw_error *error);

/* Follows the partitions for ever. A timeout of 0 does not wait. */
enum lw_reader_status lw_reader_next(struct lw_reader *reader, int timeout_ms,
                                     struct lw_reader_record *record, struct lw_error *error);

/*
 * Reads what was there at opening and no more: LW_READER_IDLE means that all of it has come, and a
 * Kafka that stays silent is a failure. Do not mix it with lw_reader_next.
 *
 *     while ((status = lw_reader_next_to_end(reader, &record, &error)) == LW_READER_RECORD)
 */
enum lw_reader_status lw_reader_next_to_end(struct lw_reader *reader,
                                            struct lw_reader_record *record,
                                            struct lw_error *error);

/*
 * Moves the positions past the transaction markers that the reader has met. Otherwise they get
 * there only after a fetch has come back empty, which takes a tenth of a second.
 */
void lw_reader_pass_markers(struct lw_reader *reader);

/* One for each partition that is read. Borrowed until the reader is closed, and kept current. */
const struct lw_reader_position *lw_reader_positions(const struct lw_reader *reader, size_t *count);

/* NULL is allowed. */
void lw_reader_close(struct lw_reader *reader);

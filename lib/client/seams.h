/* All that the client knows of the outside world. Each function is given its struct's context. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "decision/worker.h"

struct lw_client_clock {
    void *context;
    int64_t (*now_ms)(void *context); /* Since 1970. It may jump either way. */
    /* Optional, so that a simulation replays. By default ids get the system's randomness. */
    uint64_t (*random)(void *context);
};

/* A place in the partition of the mailbox's results that has this server's key. */
struct lw_client_position {
    int32_t partition;
    int64_t offset; /* The next to read. Negative for the end. */
};

/*
 * A committed result or the answer to a fast read, borrowed until the next call on the transport. A
 * record with a negative offset and no bytes means that some of that worker's results were lost, as
 * when its topic is recreated.
 */
struct lw_client_record {
    const struct lw_contract *worker;
    struct lw_bytes key; /* The client skips those of other servers. */
    struct lw_bytes value;
    int32_t partition;
    int64_t offset;
};

struct lw_client_transport {
    void *context;
    /*
     * Called once, first, with a negative position. Reads the results for this server and for all
     * servers from their end.
     */
    bool (*start)(void *context, const char *server_id, struct lw_client_position *position,
                  struct lw_error *error);
    /* Never waits. False if there is no room now. A record that it took may still be lost. */
    bool (*send)(void *context, const struct lw_contract *worker, const char *subject,
                 struct lw_bytes command);
    /* Never waits. False if there is nothing now. Each record comes once, in its order. */
    bool (*receive)(void *context, struct lw_client_record *record);
    /* Optional. Whether `receive` also gives this worker's answers to fast reads. */
    bool (*reads_answers)(void *context, const struct lw_contract *worker);
};

/* One file. A write that returns true is on the disk. */
struct lw_client_storage {
    void *context;
    /* All of it, in the arena. Empty if there is no such file yet. */
    bool (*read)(void *context, struct lw_arena *arena, struct lw_bytes *bytes,
                 struct lw_error *error);
    /* A failure or a crash may leave any part of the bytes behind. */
    bool (*append)(void *context, struct lw_bytes bytes, struct lw_error *error);
    /* A failure or a crash leaves the old content or the new, whole. */
    bool (*replace)(void *context, struct lw_bytes bytes, struct lw_error *error);
};

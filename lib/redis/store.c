/*
 * A partition is two keys under one hash tag:
 *
 *     <prefix>:{<worker>:<partition>}:rows    a hash of its rows, "$mark" and "$progress"
 *     <prefix>:{<worker>:<partition>}:index   a sorted set of its index members, and of "$"
 *
 * Redis evicts whole keys, so the mark cannot outlive the rows. The member "$" shows that the index
 * still exists. A write uses WATCH and MULTI, since a script that fails half-way is not undone.
 *
 * One server takes all of a batch's partitions in one transaction. On a cluster each partition has
 * a transaction of its own, and all of them run at once: a write takes two round trips either way.
 */
#include "redis/store.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/checked.h"
#include "base/text.h"
#include "redis/pipelines.h"
#include "runtime/progress.h"
#include "runtime/seams.h"

#define MARK_FIELD "$mark"
#define SENTINEL "$"

enum {
    FIELDS_BESIDE_ROWS = 2 /* The mark and the progress record. */
};

struct store {
    struct lw_store seam; /* First, so that its functions find the rest. */
    struct lw_pipelines pipes;
    const char *prefix;
    const char *cluster_id;
    /* The Kafka cluster's id was checked on the connections that followed this many resets. */
    uint64_t bound_after_resets;
    bool has_sent; /* The replies to a write are still unread. */
};

static bool conflict(struct store *store, struct lw_error *error)
{
    lw_error_set(error, "Redis at %s was emptied or rolled back, or another instance has written",
                 lw_redis_address(store->pipes.current->redis));
    lw_pipelines_reset(&store->pipes);
    return false;
}

static enum lw_io bind_to_cluster(struct store *store, struct lw_error *error)
{
    struct lw_redis *redis = store->pipes.common.redis;
    const char *key = lw_text_format(&store->pipes.scratch, "%s:cluster", store->prefix);
    redisReply *reply = LW_REDIS_CALL(redis, error, "SETNX", key, store->cluster_id);
    if (reply == NULL)
        return LW_IO_FAILED;
    freeReplyObject(reply);
    reply = LW_REDIS_CALL(redis, error, "GET", key);
    if (reply == NULL)
        return LW_IO_FAILED;
    bool bound = reply->type != REDIS_REPLY_STRING || lw_text_equal(reply->str, store->cluster_id);
    if (!bound)
        lw_error_set(error,
                     "Redis at %s belongs to another Kafka cluster (%.64s, and ours is %s). Use "
                     "another Redis or another prefix, or delete its keys '%s:*' if that cluster "
                     "is gone.",
                     lw_redis_address(redis), reply->str, store->cluster_id, store->prefix);
    freeReplyObject(reply);
    store->pipes.sharded = lw_redis_is_sharded(redis);
    if (store->pipes.sharded)
        lw_redis_disconnect(redis);
    if (bound)
        store->bound_after_resets = store->pipes.resets;
    return bound ? LW_IO_OK : LW_IO_FATAL;
}

static bool check_transaction(struct store *store, struct lw_error *error)
{
    redisReply *reply = lw_pipelines_last_reply(&store->pipes, error);
    if (reply == NULL)
        return false;
    /* Only a key of the wrong type fails inside EXEC, and a restore then finds no mark. */
    bool written = reply->type == REDIS_REPLY_ARRAY;
    for (size_t i = 0; written && i < reply->elements; i++)
        written = reply->element[i]->type != REDIS_REPLY_ERROR;
    freeReplyObject(reply);
    return written || conflict(store, error);
}

/* Waits for the transactions of the last write, unless that was done already. */
static bool confirm(struct store *store, struct lw_error *error)
{
    struct lw_pipelines *pipes = &store->pipes;
    bool confirmed = true;
    for (size_t i = 0; store->has_sent && confirmed && i <= pipes->count; i++) {
        pipes->current = i < pipes->count ? &pipes->by_partition[i] : &pipes->common;
        confirmed = pipes->current->unread_replies == 0 || check_transaction(store, error);
    }
    store->has_sent = false;
    return confirmed;
}

/* Every call starts here. */
static enum lw_io enter(struct store *store, int32_t partition, struct lw_error *error)
{
    lw_arena_reset(&store->pipes.scratch);
    if (!confirm(store, error))
        return LW_IO_FAILED;
    enum lw_io io =
        store->bound_after_resets == store->pipes.resets ? LW_IO_OK : bind_to_cluster(store, error);
    if (io == LW_IO_OK)
        lw_pipelines_turn_to(&store->pipes, partition);
    return io;
}

/*
 * Release 0.1.0 knows the states "whole" and "part", and rebuilds from any other. That is what it
 * must do, since it cannot finish an index or resume a rebuild.
 */
static const char *format_mark(struct lw_arena *arena, struct lw_mark mark)
{
    const char *state = mark.heads_pending ? "heads-pending" : "whole";
    if (!mark.whole)
        state =
            lw_text_format(arena, "part %" PRId64 " %" PRIx64, mark.last_offset, mark.last_digest);
    return lw_text_format(arena, "%" PRIx64 " %" PRIx64 " %" PRId64 " %" PRId64 " %s", mark.owner,
                          mark.lineage, mark.offset, mark.at_ms, state);
}

/* A mark that does not parse counts as missing, so the partition is rebuilt. */
static struct lw_mark parse_mark(const redisReply *reply)
{
    struct lw_mark mark = {0};
    if (reply->type != REDIS_REPLY_STRING)
        return mark;
    char *at = reply->str;
    mark.owner = strtoull(at, &at, 16);
    mark.lineage = strtoull(at, &at, 16);
    mark.offset = strtoll(at, &at, 10);
    mark.at_ms = strtoll(at, &at, 10);
    mark.heads_pending = lw_text_equal(at, " heads-pending");
    mark.whole = mark.heads_pending || lw_text_equal(at, " whole");
    if (mark.whole)
        return mark;
    if (!lw_text_starts_with(at, " part"))
        return (struct lw_mark){0};
    mark.last_offset = strtoll(at + strlen(" part"), &at, 10);
    mark.last_digest = strtoull(at, &at, 16);
    return mark;
}

static struct lw_bytes bytes_of(struct lw_arena *arena, const redisReply *reply)
{
    if (reply->type != REDIS_REPLY_STRING)
        return (struct lw_bytes){0};
    return (struct lw_bytes){lw_arena_copy(arena, reply->str, (size_t)reply->len),
                             (size_t)reply->len};
}

static enum lw_io read_rows(struct lw_store *seam, struct lw_arena *arena, int32_t partition,
                            const char *const *keys, size_t count, struct lw_bytes *values,
                            struct lw_mark *mark, struct lw_error *error)
{
    struct store *store = (struct store *)seam;
    enum lw_io io = enter(store, partition, error);
    if (io != LW_IO_OK)
        return io;
    /* Each command reads the mark too, which shows that nothing was written between them. */
    const size_t most = LW_COMMAND_MAX_WORDS - LW_COMMAND_HEAD_WORDS - 1;
    for (size_t first = 0; first == 0 || first < count; first += most) {
        lw_command_start(&store->pipes, "HMGET", partition, "rows");
        lw_command_add_text(&store->pipes, MARK_FIELD);
        for (size_t i = first; i < count && i < first + most; i++)
            lw_command_add_text(&store->pipes, keys[i]);
        lw_command_queue(&store->pipes);
    }
    for (size_t first = 0; first == 0 || first < count; first += most) {
        redisReply *reply = lw_pipelines_next_reply(&store->pipes, error);
        if (reply == NULL)
            return LW_IO_FAILED;
        struct lw_mark found = {0};
        size_t asked = LW_MIN(most, count - first);
        if (reply->type == REDIS_REPLY_ARRAY && reply->elements == asked + 1) {
            found = parse_mark(reply->element[0]);
            for (size_t i = 0; i < asked; i++)
                values[first + i] = bytes_of(arena, reply->element[i + 1]);
        }
        freeReplyObject(reply);
        if (first > 0 && !lw_mark_equal(found, *mark) && !conflict(store, error))
            return LW_IO_FAILED;
        *mark = found;
    }
    return LW_IO_OK;
}

static void add_range(struct lw_pipelines *pipes, struct lw_range range)
{
    const struct lw_bytes ends[] = {range.after, range.before};
    for (size_t i = 0; i < LW_COUNT(ends); i++) {
        uint8_t *exclusive = LW_ALLOC(&pipes->scratch, uint8_t, ends[i].size + 1);
        exclusive[0] = '(';
        memcpy(exclusive + 1, ends[i].data, ends[i].size);
        lw_command_add(pipes, (struct lw_bytes){exclusive, ends[i].size + 1});
    }
}

static void queue_mark(struct lw_pipelines *pipes, int32_t partition)
{
    lw_command_start(pipes, "HGET", partition, "rows");
    lw_command_add_text(pipes, MARK_FIELD);
    lw_command_queue(pipes);
}

static enum lw_io read_range(struct lw_store *seam, struct lw_arena *arena, int32_t partition,
                             struct lw_range range, struct lw_members *members,
                             struct lw_mark *mark, struct lw_error *error)
{
    struct store *store = (struct store *)seam;
    enum lw_io io = enter(store, partition, error);
    if (io != LW_IO_OK)
        return io;
    lw_command_queue_word(&store->pipes, "MULTI");
    queue_mark(&store->pipes, partition);
    lw_command_start(&store->pipes, "ZSCORE", partition, "index");
    lw_command_add_text(&store->pipes, SENTINEL);
    lw_command_queue(&store->pipes);
    lw_command_start(&store->pipes, "ZRANGEBYLEX", partition, "index");
    add_range(&store->pipes, range);
    lw_command_add_text(&store->pipes, "LIMIT");
    lw_command_add_text(&store->pipes, "0");
    lw_command_add_text(&store->pipes, lw_text_format(&store->pipes.scratch, "%zu", range.limit));
    lw_command_queue(&store->pipes);
    lw_command_queue_word(&store->pipes, "EXEC");
    redisReply *reply = lw_pipelines_last_reply(&store->pipes, error);
    if (reply == NULL)
        return LW_IO_FAILED;

    *mark = (struct lw_mark){0};
    *members = (struct lw_members){0};
    if (reply->type == REDIS_REPLY_ARRAY && reply->elements == 3 &&
        reply->element[1]->type == REDIS_REPLY_STRING &&
        reply->element[2]->type == REDIS_REPLY_ARRAY) {
        *mark = parse_mark(reply->element[0]);
        for (size_t i = 0; i < reply->element[2]->elements; i++)
            LW_APPEND(arena, members->items, members->count,
                      bytes_of(arena, reply->element[2]->element[i]));
    }
    freeReplyObject(reply);
    return LW_IO_OK;
}

/* Sends the command that is being built, whose reply is a number. */
static enum lw_io ask_count(struct store *store, int64_t *count, struct lw_error *error)
{
    lw_command_queue(&store->pipes);
    redisReply *reply = lw_pipelines_last_reply(&store->pipes, error);
    if (reply == NULL)
        return LW_IO_FAILED;
    *count = reply->integer;
    freeReplyObject(reply);
    return LW_IO_OK;
}

static enum lw_io count_range(struct lw_store *seam, int32_t partition, struct lw_range range,
                              int64_t *count, struct lw_error *error)
{
    struct store *store = (struct store *)seam;
    enum lw_io io = enter(store, partition, error);
    if (io != LW_IO_OK)
        return io;
    lw_command_start(&store->pipes, "ZLEXCOUNT", partition, "index");
    add_range(&store->pipes, range);
    return ask_count(store, count, error);
}

static enum lw_io count_rows(struct lw_store *seam, int32_t partition, int64_t *count,
                             struct lw_error *error)
{
    struct store *store = (struct store *)seam;
    enum lw_io io = enter(store, partition, error);
    if (io != LW_IO_OK)
        return io;
    lw_command_start(&store->pipes, "HLEN", partition, "rows");
    io = ask_count(store, count, error);
    if (io == LW_IO_OK)
        *count -= FIELDS_BESIDE_ROWS;
    return io;
}

static enum lw_io scan_rows(struct lw_store *seam, struct lw_arena *arena, int32_t partition,
                            struct lw_scan *scan, struct lw_error *error)
{
    struct store *store = (struct store *)seam;
    enum lw_io io = enter(store, partition, error);
    if (io != LW_IO_OK)
        return io;
    /* A cursor means nothing to a server that has restarted, or to its replica. */
    if (scan->connection != store->pipes.resets)
        scan->cursor = 0;
    scan->connection = store->pipes.resets;
    lw_command_start(&store->pipes, "HSCAN", partition, "rows");
    lw_command_add_text(&store->pipes,
                        lw_text_format(&store->pipes.scratch, "%" PRIu64, scan->cursor));
    lw_command_add_text(&store->pipes, "MATCH");
    lw_command_add_text(&store->pipes, scan->heads_only ? "*/" : "*");
    lw_command_add_text(&store->pipes, "COUNT");
    lw_command_add_text(&store->pipes,
                        lw_text_format(&store->pipes.scratch, "%zu", scan->page_rows));
    lw_command_queue(&store->pipes);
    redisReply *reply = lw_pipelines_last_reply(&store->pipes, error);
    if (reply == NULL)
        return LW_IO_FAILED;
    bool sound =
        (reply->type == REDIS_REPLY_ARRAY && reply->elements == 2) || conflict(store, error);
    scan->rows = NULL;
    scan->row_count = 0;
    for (size_t i = 0; sound && i + 1 < reply->element[1]->elements; i += 2) {
        redisReply *const *pair = &reply->element[1]->element[i];
        if (!lw_text_equal(pair[0]->str, MARK_FIELD) &&
            !lw_text_equal(pair[0]->str, LW_PROGRESS_KEY))
            LW_APPEND(arena, scan->rows, scan->row_count,
                      {lw_text_copy(arena, pair[0]->str), bytes_of(arena, pair[1])});
    }
    scan->cursor = sound ? strtoull(reply->element[0]->str, NULL, 10) : 0;
    scan->done = sound && scan->cursor == 0;
    freeReplyObject(reply);
    return sound ? LW_IO_OK : LW_IO_FAILED;
}

static bool ask_for_marks(struct store *store, const struct lw_write *writes, size_t count,
                          struct lw_error *error)
{
    (void)error;
    lw_command_add_text(&store->pipes, "WATCH");
    for (size_t i = 0; i < count; i++)
        lw_command_add_text(&store->pipes,
                            lw_pipelines_key(&store->pipes, writes[i].partition, "rows"));
    lw_command_queue(&store->pipes);
    for (size_t i = 0; i < count; i++)
        if (!writes[i].clear)
            queue_mark(&store->pipes, writes[i].partition);
    lw_redis_send(store->pipes.current->redis);
    return true;
}

static bool check_marks(struct store *store, const struct lw_write *writes, size_t count,
                        struct lw_error *error)
{
    redisReply *reply = lw_pipelines_next_reply(&store->pipes, error);
    for (size_t i = 0; i < count && reply != NULL; i++) {
        if (writes[i].clear)
            continue;
        freeReplyObject(reply);
        reply = lw_pipelines_next_reply(&store->pipes, error);
        if (reply != NULL && !lw_mark_equal(parse_mark(reply), writes[i].expected)) {
            freeReplyObject(reply);
            return conflict(store, error);
        }
    }
    if (reply == NULL)
        return false;
    freeReplyObject(reply);
    return true;
}

static void queue_members(struct lw_pipelines *pipes, const struct lw_write *write)
{
    lw_command_start(pipes, "ZREM", write->partition, "index");
    for (size_t i = 0; i < write->lost.count; i++) {
        lw_command_make_room(pipes);
        lw_command_add(pipes, write->lost.items[i]);
    }
    lw_command_queue_unless_empty(pipes);
    lw_command_start(pipes, "ZADD", write->partition, "index");
    for (size_t i = 0; i < write->gained.count + write->clear; i++) {
        lw_command_make_room(pipes);
        lw_command_add_text(pipes, "0");
        lw_command_add(pipes,
                       i < write->gained.count ? write->gained.items[i] : lw_text_bytes(SENTINEL));
    }
    lw_command_queue_unless_empty(pipes);
}

static void add_field(struct lw_pipelines *pipes, const char *name, struct lw_bytes value)
{
    lw_command_make_room(pipes);
    lw_command_add_text(pipes, name);
    lw_command_add(pipes, value);
}

static void queue_write(struct lw_pipelines *pipes, const struct lw_write *write)
{
    if (write->clear) {
        lw_command_start(pipes, "UNLINK", write->partition, "rows");
        lw_command_add_text(pipes, lw_pipelines_key(pipes, write->partition, "index"));
        lw_command_queue(pipes);
    }
    queue_members(pipes, write);
    lw_command_start(pipes, "HDEL", write->partition, "rows");
    for (size_t i = 0; i < write->change_count; i++) {
        if (write->changes[i].value.data == NULL) {
            lw_command_make_room(pipes);
            lw_command_add_text(pipes, write->changes[i].key);
        }
    }
    lw_command_queue_unless_empty(pipes);
    lw_command_start(pipes, "HSET", write->partition, "rows");
    for (size_t i = 0; i < write->change_count; i++)
        if (write->changes[i].value.data != NULL)
            add_field(pipes, write->changes[i].key, write->changes[i].value);
    if (write->progress.data != NULL)
        add_field(pipes, LW_PROGRESS_KEY, write->progress);
    add_field(pipes, MARK_FIELD, lw_text_bytes(format_mark(&pipes->scratch, write->mark)));
    lw_command_queue(pipes);
}

static bool send_transaction(struct store *store, const struct lw_write *writes, size_t count,
                             struct lw_error *error)
{
    (void)error;
    lw_command_queue_word(&store->pipes, "MULTI");
    for (size_t i = 0; i < count; i++)
        queue_write(&store->pipes, &writes[i]);
    lw_command_queue_word(&store->pipes, "EXEC");
    lw_redis_send(store->pipes.current->redis);
    store->has_sent = true;
    return true;
}

/* Every transaction takes one step before any takes the next. */
static enum lw_io send_all(struct lw_store *seam, const struct lw_write *writes, size_t count,
                           struct lw_error *error)
{
    static bool (*const STEPS[])(struct store *, const struct lw_write *, size_t,
                                 struct lw_error *) = {ask_for_marks, check_marks,
                                                       send_transaction};
    struct store *store = (struct store *)seam;
    enum lw_io io = count > 0 ? enter(store, writes[0].partition, error) : LW_IO_OK;
    size_t each = store->pipes.sharded ? 1 : count;
    for (size_t step = 0; step < LW_COUNT(STEPS); step++) {
        for (size_t first = 0; first < count && io == LW_IO_OK; first += each) {
            lw_pipelines_turn_to(&store->pipes, writes[first].partition);
            io = STEPS[step](store, &writes[first], each, error) ? LW_IO_OK : LW_IO_FAILED;
        }
    }
    return io;
}

static enum lw_io write_all(struct lw_store *seam, const struct lw_write *writes, size_t count,
                            struct lw_error *error)
{
    enum lw_io io = send_all(seam, writes, count, error);
    return io == LW_IO_OK && !confirm((struct store *)seam, error) ? LW_IO_FAILED : io;
}

struct lw_store *lw_store_open(const struct lw_settings *settings, const char *worker,
                               const char *cluster_id)
{
    struct store *store = lw_calloc(1, sizeof(*store));
    store->seam = (struct lw_store){read_rows, read_range, count_range, write_all,
                                    send_all,  count_rows, scan_rows};
    lw_pipelines_init(&store->pipes, settings, worker);
    store->prefix = lw_text_copy(&store->pipes.lasting, settings->prefix);
    store->cluster_id = lw_text_copy(&store->pipes.lasting, cluster_id);
    store->bound_after_resets = UINT64_MAX;
    return &store->seam;
}

void lw_store_close(struct lw_store *seam)
{
    struct store *store = (struct store *)seam;
    if (store == NULL)
        return;
    lw_pipelines_deinit(&store->pipes);
    free(store);
}

/*
 * A partition is two keys under one hash tag:
 *
 *     <prefix>:{<worker>:<partition>}:rows    a hash of its rows, "$mark" and "$progress"
 *     <prefix>:{<worker>:<partition>}:index   a sorted set of its index members, and of "$"
 *
 * Redis evicts whole keys, so the mark cannot outlive the rows. The member "$" shows that the index
 * still exists. A write uses WATCH and MULTI, since a script that fails half-way is not undone.
 *
 * One server takes all of a batch's partitions in one transaction. A cluster allows a transaction
 * only one hash tag, and a WATCH belongs to its connection. So there each partition has a
 * connection of its own, and all of them work at once: a write takes two round trips either way.
 */
#include "redis/store.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/checked.h"
#include "base/text.h"
#include "redis/connection.h"
#include "runtime/progress.h"
#include "runtime/seams.h"

#define MARK_FIELD "$mark"
#define SENTINEL "$"

enum {
    /* ElastiCache Serverless refuses a command of more than 3,999 words. */
    COMMAND_MAX_WORDS = 3998,
    HEAD_WORDS = 2, /* A command's name and its key. */
};

struct pipeline {
    struct lw_redis *redis;
    size_t unread_replies;
};

struct store {
    struct lw_store seam; /* First, so that its functions find the rest. */
    struct lw_redis_settings settings;
    char *prefix;
    char *worker;
    char *cluster_id;
    bool bound; /* The Kafka cluster's id has been checked since the last failure. */

    struct lw_arena lasting;
    struct pipeline common;
    struct pipeline *by_partition; /* Used in place of the common one on a cluster. */
    size_t pipeline_count;
    bool sharded;
    struct pipeline *current;

    struct lw_arena scratch; /* For one call. */
    struct lw_bytes *words;  /* The command being built. */
    size_t word_count;
};

static const char *key_of(struct store *store, int32_t partition, const char *which)
{
    return lw_text_format(&store->scratch, "%s:{%s:%d}:%s", store->prefix, store->worker, partition,
                          which);
}

/* Commands and replies are this partition's from now on. */
static void turn_to(struct store *store, int32_t partition)
{
    while (store->sharded && store->pipeline_count <= (size_t)partition)
        LW_APPEND(&store->lasting, store->by_partition, store->pipeline_count,
                  {.redis = lw_redis_open(store->settings)});
    store->current = store->sharded ? &store->by_partition[partition] : &store->common;
    if (store->current->unread_replies == 0)
        lw_redis_route(store->current->redis, store->sharded ? key_of(store, partition, "") : "");
}

/* Drops every connection, so that no WATCH and no unread reply is left for the next call. */
static void reset(struct store *store)
{
    store->bound = false;
    lw_redis_disconnect(store->common.redis);
    store->common.unread_replies = 0;
    for (size_t i = 0; i < store->pipeline_count; i++) {
        lw_redis_disconnect(store->by_partition[i].redis);
        store->by_partition[i].unread_replies = 0;
    }
}

static bool conflict(struct store *store, struct lw_error *error)
{
    lw_error_set(error, "Redis at %s was emptied or rolled back, or another instance has written",
                 lw_redis_address(store->current->redis));
    reset(store);
    return false;
}

static void add(struct store *store, struct lw_bytes word)
{
    LW_APPEND(&store->scratch, store->words, store->word_count, word);
}

static void add_text(struct store *store, const char *word)
{
    add(store, lw_text_bytes(word));
}

static void start(struct store *store, const char *command, int32_t partition, const char *which)
{
    add_text(store, command);
    add_text(store, key_of(store, partition, which));
}

static void queue(struct store *store)
{
    lw_redis_append(store->current->redis, store->words, store->word_count);
    store->current->unread_replies++;
    store->words = NULL;
    store->word_count = 0;
}

/* If the command has no room for two more words, queues it and starts another on the same key. */
static void make_room(struct store *store)
{
    if (store->word_count + 2 <= COMMAND_MAX_WORDS)
        return;
    const struct lw_bytes *head = store->words;
    queue(store);
    for (size_t i = 0; i < HEAD_WORDS; i++)
        add(store, head[i]);
}

static void queue_word(struct store *store, const char *command)
{
    add_text(store, command);
    queue(store);
}

/* Leaves out a command that has only its key. */
static void queue_unless_empty(struct store *store)
{
    if (store->word_count > HEAD_WORDS)
        queue(store);
    store->words = NULL;
    store->word_count = 0;
}

static redisReply *next_reply(struct store *store, struct lw_error *error)
{
    redisReply *reply = lw_redis_reply(store->current->redis, error);
    if (reply != NULL)
        store->current->unread_replies--;
    else
        reset(store);
    return reply;
}

static redisReply *last_reply(struct store *store, struct lw_error *error)
{
    redisReply *reply = next_reply(store, error);
    while (reply != NULL && store->current->unread_replies > 0) {
        freeReplyObject(reply);
        reply = next_reply(store, error);
    }
    return reply;
}

static enum lw_io bind_to_cluster(struct store *store, struct lw_error *error)
{
    struct lw_redis *redis = store->common.redis;
    const char *key = lw_text_format(&store->scratch, "%s:cluster", store->prefix);
    redisReply *reply = LW_REDIS_CALL(redis, error, "SETNX", key, store->cluster_id);
    if (reply == NULL)
        return LW_IO_FAILED;
    freeReplyObject(reply);
    reply = LW_REDIS_CALL(redis, error, "GET", key);
    if (reply == NULL)
        return LW_IO_FAILED;
    store->bound =
        reply->type != REDIS_REPLY_STRING || lw_text_equal(reply->str, store->cluster_id);
    if (!store->bound)
        lw_error_set(error,
                     "Redis at %s belongs to another Kafka cluster (%.64s, and ours is %s). Use "
                     "another Redis or another prefix, or delete its keys '%s:*' if that cluster "
                     "is gone.",
                     lw_redis_address(redis), reply->str, store->cluster_id, store->prefix);
    freeReplyObject(reply);
    store->sharded = lw_redis_is_sharded(redis);
    if (store->sharded)
        lw_redis_disconnect(redis);
    return store->bound ? LW_IO_OK : LW_IO_FATAL;
}

static enum lw_io enter(struct store *store, struct lw_error *error)
{
    lw_arena_reset(&store->scratch);
    return store->bound ? LW_IO_OK : bind_to_cluster(store, error);
}

static const char *format_mark(struct lw_arena *arena, struct lw_mark mark)
{
    return lw_text_format(arena, "%" PRIx64 " %" PRIx64 " %" PRId64 " %" PRId64 " %s", mark.owner,
                          mark.lineage, mark.offset, mark.at_ms, mark.whole ? "whole" : "part");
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
    mark.whole = lw_text_equal(at, " whole");
    return mark.whole || lw_text_equal(at, " part") ? mark : (struct lw_mark){0};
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
    enum lw_io io = enter(store, error);
    if (io != LW_IO_OK)
        return io;
    /* Each command reads the mark too, which shows that nothing was written between them. */
    const size_t most = COMMAND_MAX_WORDS - HEAD_WORDS - 1;
    turn_to(store, partition);
    for (size_t first = 0; first == 0 || first < count; first += most) {
        start(store, "HMGET", partition, "rows");
        add_text(store, MARK_FIELD);
        for (size_t i = first; i < count && i < first + most; i++)
            add_text(store, keys[i]);
        queue(store);
    }
    for (size_t first = 0; first == 0 || first < count; first += most) {
        redisReply *reply = next_reply(store, error);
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

static void add_range(struct store *store, struct lw_range range)
{
    const struct lw_bytes ends[] = {range.after, range.before};
    for (size_t i = 0; i < LW_COUNT(ends); i++) {
        uint8_t *exclusive = LW_ALLOC(&store->scratch, uint8_t, ends[i].size + 1);
        exclusive[0] = '(';
        memcpy(exclusive + 1, ends[i].data, ends[i].size);
        add(store, (struct lw_bytes){exclusive, ends[i].size + 1});
    }
}

static void queue_mark(struct store *store, int32_t partition)
{
    start(store, "HGET", partition, "rows");
    add_text(store, MARK_FIELD);
    queue(store);
}

static enum lw_io read_range(struct lw_store *seam, struct lw_arena *arena, int32_t partition,
                             struct lw_range range, struct lw_members *members,
                             struct lw_mark *mark, struct lw_error *error)
{
    struct store *store = (struct store *)seam;
    enum lw_io io = enter(store, error);
    if (io != LW_IO_OK)
        return io;
    turn_to(store, partition);
    queue_word(store, "MULTI");
    queue_mark(store, partition);
    start(store, "ZSCORE", partition, "index");
    add_text(store, SENTINEL);
    queue(store);
    start(store, "ZRANGEBYLEX", partition, "index");
    add_range(store, range);
    add_text(store, "LIMIT");
    add_text(store, "0");
    add_text(store, lw_text_format(&store->scratch, "%zu", range.limit));
    queue(store);
    queue_word(store, "EXEC");
    redisReply *reply = last_reply(store, error);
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

static enum lw_io count_range(struct lw_store *seam, int32_t partition, struct lw_range range,
                              int64_t *count, struct lw_error *error)
{
    struct store *store = (struct store *)seam;
    enum lw_io io = enter(store, error);
    if (io != LW_IO_OK)
        return io;
    turn_to(store, partition);
    start(store, "ZLEXCOUNT", partition, "index");
    add_range(store, range);
    queue(store);
    redisReply *reply = last_reply(store, error);
    if (reply == NULL)
        return LW_IO_FAILED;
    *count = reply->integer;
    freeReplyObject(reply);
    return LW_IO_OK;
}

static bool ask_for_marks(struct store *store, const struct lw_write *writes, size_t count,
                          struct lw_error *error)
{
    (void)error;
    add_text(store, "WATCH");
    for (size_t i = 0; i < count; i++)
        add_text(store, key_of(store, writes[i].partition, "rows"));
    queue(store);
    for (size_t i = 0; i < count; i++)
        if (!writes[i].clear)
            queue_mark(store, writes[i].partition);
    lw_redis_send(store->current->redis);
    return true;
}

static bool check_marks(struct store *store, const struct lw_write *writes, size_t count,
                        struct lw_error *error)
{
    redisReply *reply = next_reply(store, error);
    for (size_t i = 0; i < count && reply != NULL; i++) {
        if (writes[i].clear)
            continue;
        freeReplyObject(reply);
        reply = next_reply(store, error);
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

static void queue_members(struct store *store, const struct lw_write *write)
{
    start(store, "ZREM", write->partition, "index");
    for (size_t i = 0; i < write->lost.count; i++) {
        make_room(store);
        add(store, write->lost.items[i]);
    }
    queue_unless_empty(store);
    start(store, "ZADD", write->partition, "index");
    for (size_t i = 0; i < write->gained.count + write->clear; i++) {
        make_room(store);
        add_text(store, "0");
        add(store, i < write->gained.count ? write->gained.items[i] : lw_text_bytes(SENTINEL));
    }
    queue_unless_empty(store);
}

static void add_field(struct store *store, const char *name, struct lw_bytes value)
{
    make_room(store);
    add_text(store, name);
    add(store, value);
}

static void queue_write(struct store *store, const struct lw_write *write)
{
    if (write->clear) {
        start(store, "UNLINK", write->partition, "rows");
        add_text(store, key_of(store, write->partition, "index"));
        queue(store);
    }
    queue_members(store, write);
    start(store, "HDEL", write->partition, "rows");
    for (size_t i = 0; i < write->change_count; i++) {
        if (write->changes[i].value.data == NULL) {
            make_room(store);
            add_text(store, write->changes[i].key);
        }
    }
    queue_unless_empty(store);
    start(store, "HSET", write->partition, "rows");
    for (size_t i = 0; i < write->change_count; i++)
        if (write->changes[i].value.data != NULL)
            add_field(store, write->changes[i].key, write->changes[i].value);
    if (write->progress.data != NULL)
        add_field(store, LW_PROGRESS_KEY, write->progress);
    add_field(store, MARK_FIELD, lw_text_bytes(format_mark(&store->scratch, write->mark)));
    queue(store);
}

static bool send_transaction(struct store *store, const struct lw_write *writes, size_t count,
                             struct lw_error *error)
{
    (void)error;
    queue_word(store, "MULTI");
    for (size_t i = 0; i < count; i++)
        queue_write(store, &writes[i]);
    queue_word(store, "EXEC");
    lw_redis_send(store->current->redis);
    return true;
}

static bool check_transaction(struct store *store, const struct lw_write *writes, size_t count,
                              struct lw_error *error)
{
    (void)writes;
    (void)count;
    redisReply *reply = last_reply(store, error);
    if (reply == NULL)
        return false;
    /* Only a key of the wrong type fails inside EXEC, and a restore then finds no mark. */
    bool written = reply->type == REDIS_REPLY_ARRAY;
    for (size_t i = 0; written && i < reply->elements; i++)
        written = reply->element[i]->type != REDIS_REPLY_ERROR;
    freeReplyObject(reply);
    return written || conflict(store, error);
}

/* Every transaction takes one step before any takes the next. */
static enum lw_io write_all(struct lw_store *seam, const struct lw_write *writes, size_t count,
                            struct lw_error *error)
{
    static bool (*const STEPS[])(struct store *, const struct lw_write *, size_t,
                                 struct lw_error *) = {ask_for_marks, check_marks, send_transaction,
                                                       check_transaction};
    struct store *store = (struct store *)seam;
    enum lw_io io = enter(store, error);
    size_t each = store->sharded ? 1 : count;
    for (size_t step = 0; step < LW_COUNT(STEPS); step++) {
        for (size_t first = 0; first < count && io == LW_IO_OK; first += each) {
            turn_to(store, writes[first].partition);
            io = STEPS[step](store, &writes[first], each, error) ? LW_IO_OK : LW_IO_FAILED;
        }
    }
    return io;
}

static bool read_whole_mark(struct lw_store *seam, int32_t partition, struct lw_mark *mark,
                            struct lw_error *error)
{
    return read_rows(seam, NULL, partition, NULL, 0, NULL, mark, error) == LW_IO_OK &&
           (mark->whole || conflict((struct store *)seam, error));
}

bool lw_store_each_row(struct lw_store *seam, int32_t partition,
                       bool (*visit)(void *context, struct lw_bytes key, struct lw_bytes value),
                       void *context, struct lw_error *error)
{
    struct store *store = (struct store *)seam;
    struct lw_mark before, after;
    bool ok = read_whole_mark(seam, partition, &before, error);
    for (uint64_t cursor = 0; ok;) {
        lw_arena_reset(&store->scratch);
        turn_to(store, partition);
        start(store, "HSCAN", partition, "rows");
        add_text(store, lw_text_format(&store->scratch, "%" PRIu64, cursor));
        add_text(store, "COUNT");
        add_text(store, "1000");
        queue(store);
        redisReply *reply = last_reply(store, error);
        if (reply == NULL)
            return false;
        ok = (reply->type == REDIS_REPLY_ARRAY && reply->elements == 2) || conflict(store, error);
        for (size_t i = 0; ok && i + 1 < reply->element[1]->elements; i += 2) {
            redisReply *const *pair = &reply->element[1]->element[i];
            if (!lw_text_equal(pair[0]->str, MARK_FIELD) &&
                !lw_text_equal(pair[0]->str, LW_PROGRESS_KEY))
                ok = visit(context, bytes_of(&store->scratch, pair[0]),
                           bytes_of(&store->scratch, pair[1]));
        }
        cursor = ok ? strtoull(reply->element[0]->str, NULL, 10) : 0;
        freeReplyObject(reply);
        if (cursor == 0)
            break;
    }
    return ok && read_whole_mark(seam, partition, &after, error) &&
           (lw_mark_equal(before, after) || conflict(store, error));
}

struct lw_store *lw_store_open(const struct lw_settings *settings, const char *worker,
                               const char *cluster_id)
{
    struct store *store = lw_calloc(1, sizeof(*store));
    store->seam = (struct lw_store){read_rows, read_range, count_range, write_all};
    store->settings = lw_settings_redis(settings, worker);
    store->common.redis = lw_redis_open(store->settings);
    store->current = &store->common;
    store->prefix = lw_strdup(settings->prefix);
    store->worker = lw_strdup(worker);
    store->cluster_id = lw_strdup(cluster_id);
    return &store->seam;
}

void lw_store_close(struct lw_store *seam)
{
    struct store *store = (struct store *)seam;
    if (store == NULL)
        return;
    lw_redis_close(store->common.redis);
    for (size_t i = 0; i < store->pipeline_count; i++)
        lw_redis_close(store->by_partition[i].redis);
    lw_arena_deinit(&store->lasting);
    lw_arena_deinit(&store->scratch);
    free(store->prefix);
    free(store->worker);
    free(store->cluster_id);
    free(store);
}

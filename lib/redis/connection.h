/*
 * A connection to Redis: one server, the master behind Sentinel, or a Redis Cluster, which it
 * detects. After any failure it finds the servers and signs in again.
 */
#pragma once

#include <hiredis/hiredis.h>

#include "base/arena.h"
#include "base/error.h"
#include "settings/settings.h"

struct lw_redis;

/* Borrows the settings' strings until it is closed. It connects on first use. */
__attribute__((returns_nonnull)) struct lw_redis *lw_redis_open(struct lw_redis_settings settings);

/* NULL is allowed. */
void lw_redis_close(struct lw_redis *redis);

/*
 * Starts a pipeline: the commands appended next go to the server that has this key. On a cluster
 * they must all use its hash slot. A failure to connect shows in the next lw_redis_reply.
 */
void lw_redis_route(struct lw_redis *redis, const char *key);

/* Queues a copy of one command. */
void lw_redis_append(struct lw_redis *redis, const struct lw_bytes *arguments, size_t count);

/* Sends what is queued without waiting, so that several connections can work at once. */
void lw_redis_send(struct lw_redis *redis);

/*
 * Sends what is queued and returns the next reply, which the caller frees with freeReplyObject.
 *
 * NULL on any failure, an error reply too; the error names the address and quotes Redis. The
 * connection is then dropped with the rest of the pipeline, any of which may have been applied, so
 * ask for no more of its replies. Errors inside an array, such as EXEC's, are the caller's to find.
 */
redisReply *lw_redis_reply(struct lw_redis *redis, struct lw_error *error);

/*
 * One command of C strings whose first argument, if it has any, is its key, and the reply to it:
 * LW_REDIS_CALL(redis, &error, "HGET", key, "a"). It follows a key that has moved to another node.
 */
#define LW_REDIS_CALL(redis, error, ...) \
    lw_redis_call((redis), (const char *const[]){__VA_ARGS__, NULL}, (error))
redisReply *lw_redis_call(struct lw_redis *redis, const char *const *words, struct lw_error *error);

/*
 * Whether a transaction may use only one hash slot: on a cluster, or on a proxy that has answered
 * CROSSSLOT. It is known once a command has been sent.
 */
bool lw_redis_is_sharded(const struct lw_redis *redis);

/* What one master says of itself. */
struct lw_redis_master {
    const char *address;
    const char *info; /* The reply to INFO. */
    int slots;        /* How many hash slots it serves. 0 outside a cluster. */
};

/* Asks every master, which is one server outside a cluster. NULL if any of them fails. */
struct lw_redis_master *lw_redis_masters(struct lw_arena *arena, struct lw_redis *redis,
                                         size_t *count, struct lw_error *error);

/* Forgets the connection, with its WATCHes and unread replies. */
void lw_redis_disconnect(struct lw_redis *redis);

/* The server that it last used: behind Sentinel, the master. Borrowed until the next call. */
const char *lw_redis_address(const struct lw_redis *redis);

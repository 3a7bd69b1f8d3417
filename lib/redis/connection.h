/* A connection to Redis that finds the master, signs in, and starts afresh after any failure. */
#pragma once

#include <hiredis/hiredis.h>

#include "base/arena.h"
#include "base/error.h"
#include "settings/settings.h"

struct lw_redis;

/* Borrows the settings' strings until it is closed. It connects on first use. Ignore SIGPIPE. */
__attribute__((returns_nonnull)) struct lw_redis *lw_redis_open(struct lw_redis_settings settings);

/* Takes NULL. */
void lw_redis_close(struct lw_redis *redis);

/* Queues a copy of one command. A failure to connect shows in the next lw_redis_reply. */
void lw_redis_append(struct lw_redis *redis, const struct lw_bytes *arguments, size_t count);

/*
 * Sends what is queued and returns the next reply, which the caller frees with freeReplyObject.
 *
 * NULL on any failure, an error reply too; the error names the address and quotes Redis. The
 * connection is then dropped with the rest of the pipeline, any of which may have been applied, so
 * ask for no more of its replies. The next append connects again, through Sentinel if there is one.
 * Errors inside an array, such as EXEC's, are the caller's to find.
 */
redisReply *lw_redis_reply(struct lw_redis *redis, struct lw_error *error);

/* The same, for arguments that are C strings: LW_REDIS_CALL(redis, &error, "HGET", key, "a"). */
#define LW_REDIS_CALL(redis, error, ...) \
    lw_redis_call((redis), (const char *const[]){__VA_ARGS__, NULL}, (error))
redisReply *lw_redis_call(struct lw_redis *redis, const char *const *words, struct lw_error *error);

/* Forgets the connection, with its WATCHes and unread replies. */
void lw_redis_disconnect(struct lw_redis *redis);

/* Where it last connected: behind Sentinel, the master. Borrowed until the next call. */
const char *lw_redis_address(const struct lw_redis *redis);

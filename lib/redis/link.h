/* One socket to one Redis server or Sentinel. Its errors give the cause without the address. */
#pragma once

#include <hiredis/hiredis.h>

#include "base/arena.h"
#include "base/error.h"
#include "settings/address.h"
#include "settings/settings.h"

enum {
    LW_REDIS_ADDRESS_MAX_BYTES = LW_HOST_MAX_BYTES + 16,
};

struct lw_redis_link {
    const struct lw_redis_settings *settings; /* For the time-out and TLS. */
    char address[LW_REDIS_ADDRESS_MAX_BYTES]; /* HOST:PORT, or the path of a Unix socket. */
    redisContext *context;                    /* NULL while it is closed. */
    bool has_unsent;
    bool has_answered;
};

/* Closes the link, and gives it another address. */
void lw_redis_link_point(struct lw_redis_link *link, const char *address);

/* Connects, and signs in unless the password is empty. On failure the link is closed. */
bool lw_redis_link_open(struct lw_redis_link *link, const char *user, const char *password,
                        struct lw_error *cause);
void lw_redis_link_close(struct lw_redis_link *link);

/* Queues a copy of one command on an open link. */
void lw_redis_link_append(struct lw_redis_link *link, struct lw_arena *scratch,
                          const struct lw_bytes *arguments, size_t count);

/* Sends what is queued, without waiting for replies. */
bool lw_redis_link_send(struct lw_redis_link *link, struct lw_error *cause);

/* Sends what is queued and returns the next reply. NULL on failure, and for an error reply. */
redisReply *lw_redis_link_reply(struct lw_redis_link *link, struct lw_error *cause);

/* One command of C strings, and its reply. */
#define LW_REDIS_LINK_ASK(link, cause, ...) \
    lw_redis_link_ask((link), (const char *[]){__VA_ARGS__, NULL}, (cause))
redisReply *lw_redis_link_ask(struct lw_redis_link *link, const char **words,
                              struct lw_error *cause);

/* The element of an array reply, or NULL if there is none of that type. It takes NULL. */
const redisReply *lw_redis_element(const redisReply *array, size_t index, int type);

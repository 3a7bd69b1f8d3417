/* Connects, signs in, and sends commands and reads replies through hiredis. */
#include "redis/link.h"

#include <errno.h>
#include <signal.h>
#include <sys/time.h>

#include "base/text.h"
#include "redis/tls.h"

enum {
    FRAMING_MAX_BYTES = sizeof "$18446744073709551615\r\n\r\n",
};

/* A write to a closed socket raises SIGPIPE, which would end the CLI without a word. */
struct pipe_guard {
    sigset_t pipe;
    sigset_t before;
};

static void hold_sigpipe(struct pipe_guard *guard)
{
    (void)sigemptyset(&guard->pipe);
    (void)sigaddset(&guard->pipe, SIGPIPE);
    (void)pthread_sigmask(SIG_BLOCK, &guard->pipe, &guard->before);
}

static void release_sigpipe(const struct pipe_guard *guard, bool write_failed)
{
    if (write_failed)
        (void)sigtimedwait(&guard->pipe, NULL, &(struct timespec){0});
    (void)pthread_sigmask(SIG_SETMASK, &guard->before, NULL);
}

void lw_redis_link_close(struct lw_redis_link *link)
{
    redisFree(link->context);
    link->context = NULL;
    link->has_unsent = link->has_answered = false;
}

void lw_redis_link_point(struct lw_redis_link *link, const char *address)
{
    lw_redis_link_close(link);
    (void)snprintf(link->address, sizeof link->address, "%s", address);
}

static bool uses_tls(const struct lw_redis_link *link)
{
    return link->settings->tls && *link->address != '/';
}

/* A server that wants TLS, or a client certificate, often just closes a new connection. */
static bool explain_failure(const struct lw_redis_link *link, struct lw_error *cause)
{
    if (errno == EAGAIN)
        return lw_error_set(cause, "no reply within %d ms", (int)link->settings->timeout_ms);
    const char *reason = uses_tls(link) ? lw_redis_tls_take_reason() : NULL;
    const char *hint = "";
    if (!link->has_answered && *link->address != '/')
        hint = uses_tls(link) ? ". If it requires a client certificate, see redis.certificate-file"
                              : ". If it requires TLS, set redis.tls";
    return lw_error_set(cause, "%s%s", reason != NULL ? reason : link->context->errstr, hint);
}

bool lw_redis_link_send(struct lw_redis_link *link, struct lw_error *cause)
{
    if (!link->has_unsent)
        return true;
    link->has_unsent = false;
    struct pipe_guard guard;
    hold_sigpipe(&guard);
    errno = 0;
    bool sent = true;
    for (int done = 0; sent && !done;)
        sent = redisBufferWrite(link->context, &done) == REDIS_OK || explain_failure(link, cause);
    release_sigpipe(&guard, !sent);
    return sent;
}

redisReply *lw_redis_link_reply(struct lw_redis_link *link, struct lw_error *cause)
{
    if (!lw_redis_link_send(link, cause))
        return NULL;
    void *answer = NULL;
    errno = 0;
    if (redisGetReply(link->context, &answer) != REDIS_OK || answer == NULL) {
        explain_failure(link, cause);
        return NULL;
    }
    link->has_answered = true;
    redisReply *reply = answer;
    if (reply->type != REDIS_REPLY_ERROR)
        return reply;
    lw_error_set(cause, "%s", reply->str);
    freeReplyObject(reply);
    return NULL;
}

redisReply *lw_redis_link_ask(struct lw_redis_link *link, const char **words,
                              struct lw_error *cause)
{
    int count = 0;
    while (words[count] != NULL)
        count++;
    LW_ASSERT(redisAppendCommandArgv(link->context, count, words, NULL) == REDIS_OK);
    link->has_unsent = true;
    return lw_redis_link_reply(link, cause);
}

static bool sign_in(struct lw_redis_link *link, const char *user, const char *password,
                    struct lw_error *cause)
{
    if (*password == '\0')
        return true;
    redisReply *reply = *user != '\0' ? LW_REDIS_LINK_ASK(link, cause, "AUTH", user, password)
                                      : LW_REDIS_LINK_ASK(link, cause, "AUTH", password);
    if (reply != NULL) {
        freeReplyObject(reply);
        return true;
    }
    /* A server that does not know AUTH quotes its arguments, and so the password. */
    bool quotes = strstr(cause->text, "unknown command") != NULL;
    return lw_error_set(cause, "cannot sign in as '%s': %s", *user != '\0' ? user : "default",
                        quotes ? "it has no AUTH command" : cause->text);
}

static bool dial(struct lw_redis_link *link, struct lw_error *cause)
{
    int64_t timeout_ms = link->settings->timeout_ms;
    struct timeval timeout = {timeout_ms / 1000, timeout_ms % 1000 * 1000};
    redisOptions options = {.connect_timeout = &timeout, .command_timeout = &timeout};
    struct lw_address address = {0};
    if (*link->address == '/')
        REDIS_OPTIONS_SET_UNIX(&options, link->address);
    else if (lw_address_parse(link->address, &address))
        REDIS_OPTIONS_SET_TCP(&options, address.host, address.port);
    else
        return lw_error_set(cause, "the address is not HOST:PORT");
    link->context = redisConnectWithOptions(&options);
    LW_ASSERT(link->context != NULL);
    if (link->context->err != 0)
        return lw_error_set(cause, "cannot connect: %s", link->context->errstr);
    if (!uses_tls(link))
        return true;
    struct pipe_guard guard;
    hold_sigpipe(&guard);
    bool secured = lw_redis_tls_start(link->context, link->settings, address.host, cause);
    release_sigpipe(&guard, !secured);
    return secured;
}

bool lw_redis_link_open(struct lw_redis_link *link, const char *user, const char *password,
                        struct lw_error *cause)
{
    lw_redis_link_close(link);
    if (dial(link, cause) && sign_in(link, user, password, cause))
        return true;
    lw_redis_link_close(link);
    return false;
}

static uint8_t *end_line(uint8_t *at)
{
    *at++ = '\r';
    *at++ = '\n';
    return at;
}

static uint8_t *put_count(uint8_t *at, uint8_t kind, size_t count)
{
    *at++ = kind;
    for (size_t rest = count / 10; rest > 0; rest /= 10)
        at++;
    uint8_t *end = at + 1;
    do
        *at-- = (uint8_t)('0' + count % 10);
    while ((count /= 10) > 0);
    return end_line(end);
}

/* hiredis would run a format string for each argument, and a batch has thousands. */
static struct lw_bytes format_command(struct lw_arena *arena, const struct lw_bytes *arguments,
                                      size_t count)
{
    size_t most = (count + 1) * FRAMING_MAX_BYTES;
    for (size_t i = 0; i < count; i++)
        most += arguments[i].size;
    uint8_t *start = lw_arena_take(arena, most);
    uint8_t *at = put_count(start, '*', count);
    for (size_t i = 0; i < count; i++) {
        at = put_count(at, '$', arguments[i].size);
        if (arguments[i].size > 0)
            memcpy(at, arguments[i].data, arguments[i].size);
        at = end_line(at + arguments[i].size);
    }
    return (struct lw_bytes){start, (size_t)(at - start)};
}

void lw_redis_link_append(struct lw_redis_link *link, struct lw_arena *scratch,
                          const struct lw_bytes *arguments, size_t count)
{
    struct lw_bytes command = format_command(scratch, arguments, count);
    LW_ASSERT(redisAppendFormattedCommand(link->context, (const char *)command.data,
                                          command.size) == REDIS_OK);
    link->has_unsent = true;
}

const redisReply *lw_redis_element(const redisReply *array, size_t index, int type)
{
    bool found = array != NULL && array->type == REDIS_REPLY_ARRAY && index < array->elements &&
                 array->element[index]->type == type;
    return found ? array->element[index] : NULL;
}

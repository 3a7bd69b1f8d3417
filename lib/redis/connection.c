/* Connects to Redis, directly or through Sentinel, and runs pipelines on it. */
#include "redis/connection.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/time.h>

#include "base/text.h"
#include "settings/address.h"

enum {
    ADDRESS_MAX_BYTES = LW_HOST_MAX_BYTES + 16,
    FRAMING_MAX_BYTES = sizeof "$18446744073709551615\r\n\r\n",
};

struct lw_redis {
    struct lw_redis_settings settings;
    redisContext *context; /* NULL while there is no connection. */
    char address[ADDRESS_MAX_BYTES];
    bool broken; /* The queued pipeline is lost, and `failure` says why. */
    struct lw_error failure;
    size_t first_sentinel; /* The last one that gave a master. */
    struct lw_arena scratch;
};

struct lw_redis *lw_redis_open(struct lw_redis_settings settings)
{
    struct lw_redis *redis = lw_calloc(1, sizeof *redis);
    redis->settings = settings;
    (void)snprintf(redis->address, sizeof redis->address, "%s", settings.address);
    return redis;
}

void lw_redis_disconnect(struct lw_redis *redis)
{
    if (redis->context != NULL)
        redisFree(redis->context);
    redis->context = NULL;
    redis->broken = false;
}

void lw_redis_close(struct lw_redis *redis)
{
    if (redis == NULL)
        return;
    lw_redis_disconnect(redis);
    lw_arena_deinit(&redis->scratch);
    free(redis);
}

/* The next reply, or NULL with the bare cause. */
static redisReply *read_reply(struct lw_redis *redis, struct lw_error *cause)
{
    void *answer = NULL;
    errno = 0;
    if (redisGetReply(redis->context, &answer) != REDIS_OK || answer == NULL) {
        if (errno == EAGAIN)
            lw_error_set(cause, "no reply within %d ms", (int)redis->settings.timeout_ms);
        else
            lw_error_set(cause, "%s", redis->context->errstr);
        return NULL;
    }
    redisReply *reply = answer;
    if (reply->type != REDIS_REPLY_ERROR)
        return reply;
    lw_error_set(cause, "%s", reply->str);
    freeReplyObject(reply);
    return NULL;
}

static redisReply *ask(struct lw_redis *redis, const char **words, int count,
                       struct lw_error *cause)
{
    LW_ASSERT(redisAppendCommandArgv(redis->context, count, words, NULL) == REDIS_OK);
    return read_reply(redis, cause);
}

static bool sign_in(struct lw_redis *redis, const char *user, const char *password,
                    struct lw_error *cause)
{
    if (*password == '\0')
        return true;
    redisReply *reply = *user != '\0'
                            ? ask(redis, (const char *[]){"AUTH", user, password}, 3, cause)
                            : ask(redis, (const char *[]){"AUTH", password}, 2, cause);
    if (reply != NULL) {
        freeReplyObject(reply);
        return true;
    }
    /* A server that does not know AUTH quotes its arguments. */
    bool quotes = strstr(cause->text, "unknown command") != NULL;
    return lw_error_set(cause, "cannot sign in as '%s': %s", *user != '\0' ? user : "default",
                        quotes ? "it has no AUTH command" : cause->text);
}

static bool dial(struct lw_redis *redis, const char *text, const char *user, const char *password,
                 struct lw_error *cause)
{
    lw_redis_disconnect(redis);
    int64_t timeout_ms = redis->settings.timeout_ms;
    struct timeval timeout = {timeout_ms / 1000, timeout_ms % 1000 * 1000};
    struct lw_address address;
    if (*text == '/')
        redis->context = redisConnectUnixWithTimeout(text, timeout);
    else if (lw_address_parse(text, &address))
        redis->context = redisConnectWithTimeout(address.host, address.port, timeout);
    else
        return lw_error_set(cause, "the address is not HOST:PORT");
    LW_ASSERT(redis->context != NULL);
    if (redis->context->err != 0 || redisSetTimeout(redis->context, timeout) != REDIS_OK)
        return lw_error_set(cause, "cannot connect: %s", redis->context->errstr);
    return sign_in(redis, user, password, cause);
}

static bool is_text(const redisReply *array, size_t index)
{
    return array->type == REDIS_REPLY_ARRAY && index < array->elements &&
           array->element[index]->type == REDIS_REPLY_STRING;
}

static bool ask_sentinel(struct lw_redis *redis, const char *sentinel, const char *master,
                         struct lw_error *cause)
{
    const struct lw_redis_settings *settings = &redis->settings;
    if (!dial(redis, sentinel, settings->sentinel_user, settings->sentinel_password, cause))
        return false;
    redisReply *reply =
        ask(redis, (const char *[]){"SENTINEL", "get-master-addr-by-name", master}, 3, cause);
    if (reply == NULL)
        return false;
    bool known = is_text(reply, 0) && is_text(reply, 1);
    if (known) {
        const char *host = reply->element[0]->str;
        (void)snprintf(redis->address, sizeof redis->address,
                       strchr(host, ':') ? "[%s]:%s" : "%s:%s", host, reply->element[1]->str);
    }
    freeReplyObject(reply);
    return known || lw_error_set(cause, "it knows no master called '%s'", master);
}

/* A Sentinel that is cut off from the others can name a master that has been replaced. */
static bool dial_master(struct lw_redis *redis, struct lw_error *cause)
{
    redisReply *role = NULL;
    if (dial(redis, redis->address, redis->settings.user, redis->settings.password, cause))
        role = ask(redis, (const char *[]){"ROLE"}, 1, cause);
    bool master =
        role != NULL && is_text(role, 0) && lw_text_equal(role->element[0]->str, "master");
    if (role != NULL)
        freeReplyObject(role);
    return master || lw_error_set(cause, "it names %s: %s", redis->address,
                                  role != NULL ? "that is a replica" : cause->text);
}

static bool dial_through_sentinels(struct lw_redis *redis, struct lw_error *cause)
{
    const char *master = redis->settings.address + strlen(LW_ADDRESS_SENTINEL);
    size_t count;
    char **sentinels = lw_text_split(&redis->scratch, redis->settings.sentinels, ',', &count);
    struct lw_error causes = {""};
    for (size_t i = 0; i < count; i++) {
        size_t at = (redis->first_sentinel + i) % count;
        if (ask_sentinel(redis, sentinels[at], master, cause) && dial_master(redis, cause)) {
            redis->first_sentinel = at;
            return true;
        }
        lw_error_set(&causes, "%s%sSentinel %s: %s", causes.text, i > 0 ? "; " : "", sentinels[at],
                     cause->text);
    }
    (void)snprintf(redis->address, sizeof redis->address, "%s", redis->settings.address);
    *cause = causes;
    return false;
}

static bool connect_afresh(struct lw_redis *redis, struct lw_error *cause)
{
    const struct lw_redis_settings *settings = &redis->settings;
    if (lw_text_starts_with(settings->address, LW_ADDRESS_SENTINEL))
        return dial_through_sentinels(redis, cause);
    return dial(redis, settings->address, settings->user, settings->password, cause);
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

void lw_redis_append(struct lw_redis *redis, const struct lw_bytes *arguments, size_t count)
{
    if (redis->broken)
        return;
    lw_arena_reset(&redis->scratch);
    if (redis->context == NULL) {
        redis->broken = !connect_afresh(redis, &redis->failure);
        if (redis->broken)
            return;
    }
    struct lw_bytes command = format_command(&redis->scratch, arguments, count);
    LW_ASSERT(redisAppendFormattedCommand(redis->context, (const char *)command.data,
                                          command.size) == REDIS_OK);
}

redisReply *lw_redis_reply(struct lw_redis *redis, struct lw_error *error)
{
    redisReply *reply = NULL;
    if (!redis->broken && redis->context != NULL)
        reply = read_reply(redis, &redis->failure);
    if (reply == NULL) {
        lw_error_set(error, "Redis at %s: %s", redis->address, redis->failure.text);
        lw_redis_disconnect(redis);
    }
    return reply;
}

/* One command and its reply, with nothing else queued. */
static redisReply *run_command(struct lw_redis *redis, const struct lw_bytes *arguments,
                               size_t count, struct lw_error *error)
{
    lw_redis_append(redis, arguments, count);
    return lw_redis_reply(redis, error);
}

redisReply *lw_redis_call(struct lw_redis *redis, const char *const *words, struct lw_error *error)
{
    size_t count = 0;
    while (words[count] != NULL)
        count++;
    struct lw_bytes *arguments = lw_calloc(count, sizeof *arguments);
    for (size_t i = 0; i < count; i++)
        arguments[i] = lw_text_bytes(words[i]);
    redisReply *reply = run_command(redis, arguments, count, error);
    free(arguments);
    return reply;
}

const char *lw_redis_address(const struct lw_redis *redis)
{
    return redis->address;
}

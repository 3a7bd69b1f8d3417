/* Asks each Sentinel for the master, and asks the master to confirm its role. */
#include "redis/sentinel.h"

#include <stdlib.h>

#include "base/text.h"

static bool point_at_master(struct lw_arena *arena, struct lw_redis_link *link,
                            const char *sentinel, struct lw_error *cause)
{
    const struct lw_redis_settings *settings = link->settings;
    const char *master = settings->address + strlen(LW_ADDRESS_SENTINEL);
    lw_redis_link_point(link, sentinel);
    if (!lw_redis_link_open(link, settings->sentinel_user, settings->sentinel_password, cause))
        return false;
    redisReply *reply =
        LW_REDIS_LINK_ASK(link, cause, "SENTINEL", "get-master-addr-by-name", master);
    if (reply == NULL)
        return false;
    const redisReply *host = lw_redis_element(reply, 0, REDIS_REPLY_STRING);
    const redisReply *port = lw_redis_element(reply, 1, REDIS_REPLY_STRING);
    bool known = host != NULL && port != NULL;
    if (known)
        lw_redis_link_point(link,
                            lw_address_format(arena, host->str, (int)strtol(port->str, NULL, 10)));
    freeReplyObject(reply);
    return known || lw_error_set(cause, "it knows no master called '%s'", master);
}

/* A Sentinel that is cut off from the others can name a master that has been replaced. */
static bool open_if_master(struct lw_redis_link *link, struct lw_error *cause)
{
    redisReply *reply = NULL;
    if (lw_redis_link_open(link, link->settings->user, link->settings->password, cause))
        reply = LW_REDIS_LINK_ASK(link, cause, "ROLE");
    const redisReply *role = lw_redis_element(reply, 0, REDIS_REPLY_STRING);
    bool is_master = role != NULL && lw_text_equal(role->str, "master");
    if (!is_master)
        lw_error_set(cause, "it names %s: %s", link->address,
                     reply != NULL ? "that is a replica" : cause->text);
    freeReplyObject(reply);
    return is_master;
}

bool lw_sentinel_open_master(struct lw_redis_link *link, size_t *first, struct lw_error *cause)
{
    struct lw_arena arena = {0};
    size_t count;
    char **sentinels = lw_text_split(&arena, link->settings->sentinels, ',', &count);
    struct lw_error causes = {""};
    bool found = false;
    for (size_t i = 0; i < count && !found; i++) {
        size_t at = (*first + i) % count;
        found = point_at_master(&arena, link, sentinels[at], cause) && open_if_master(link, cause);
        if (found)
            *first = at;
        else
            lw_error_set(&causes, "%s%sSentinel %s: %s", causes.text, i > 0 ? "; " : "",
                         sentinels[at], cause->text);
    }
    if (!found) {
        lw_redis_link_point(link, link->settings->address);
        *cause = causes;
    }
    lw_arena_deinit(&arena);
    return found;
}

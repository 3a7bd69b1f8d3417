/* The doctor's checks of each Redis that the workers use. */
#include <stdlib.h>

#include "operations/cluster/checkup.h"

enum {
    OLDEST_MAJOR = 6,
    FULL_PERCENT = 90,
};

struct server {
    struct checkup *checkup;
    struct lw_redis *redis;
    const char *info;
};

/* A field of INFO, or "". */
static const char *field(const struct server *server, const char *name)
{
    struct lw_arena *arena = server->checkup->arena;
    const char *label = lw_text_format(arena, "\n%s:", name);
    const char *at = strstr(server->info, label);
    if (at == NULL)
        return "";
    at += strlen(label);
    return lw_arena_copy(arena, at, strcspn(at, "\r\n"));
}

/* The reply's text, "" for any other kind, or NULL after a fault that is reported. */
static const char *ask(struct server *server, const char *const *words)
{
    struct lw_error error;
    redisReply *reply = lw_redis_call(server->redis, words, &error);
    if (reply == NULL) {
        checkup_report(server->checkup, CHECKUP_FAULT, "redis",
                       "Check that it runs and has memory left, that redis.address names it, and "
                       "that redis.user has the password and the rights in the settings manual.",
                       "%s", error.text);
        return NULL;
    }
    const char *text =
        lw_text_copy(server->checkup->arena, reply->type == REDIS_REPLY_STRING ? reply->str : "");
    freeReplyObject(reply);
    return text;
}

static void report(struct server *server, enum checkup_level level, const char *what,
                   const char *mend)
{
    checkup_report(server->checkup, level, "redis", mend, "Redis %s at %s %s.",
                   field(server, "redis_version"), lw_redis_address(server->redis), what);
}

/* False if no worker could use it at all. */
static bool check_kind(struct server *server)
{
    if (lw_text_equal(field(server, "redis_mode"), "sentinel"))
        report(server, CHECKUP_FAULT, "is a Sentinel",
               "List it in redis.sentinels, and set redis.address to sentinel:MASTER.");
    else if (lw_text_equal(field(server, "cluster_enabled"), "1"))
        report(server, CHECKUP_FAULT, "is part of a Redis Cluster",
               "Use a plain server. To spread the load, give each worker its own.");
    else if (!lw_text_equal(field(server, "role"), "master"))
        report(server, CHECKUP_FAULT, "is a replica", "Name the master, or use Sentinel.");
    else
        return true;
    return false;
}

static void check_limits(struct server *server)
{
    if (strtol(field(server, "redis_version"), NULL, 10) < OLDEST_MAJOR)
        report(server, CHECKUP_WARNING, "is too old to have ACL users", "Upgrade to 6 or later.");
    double limit = strtod(field(server, "maxmemory"), NULL);
    if (limit <= 0)
        return;
    if (!lw_text_equal(field(server, "maxmemory_policy"), "noeviction"))
        report(server, CHECKUP_WARNING, "may evict keys, and each eviction costs a rebuild",
               "Set maxmemory-policy to noeviction.");
    if (strtod(field(server, "used_memory"), NULL) * 100 > limit * FULL_PERCENT)
        report(server, CHECKUP_WARNING, "is nearly full, and workers stop answering when it is",
               "Raise maxmemory, or give a worker a Redis of its own.");
}

static void check_keys(struct server *server)
{
    struct checkup *checkup = server->checkup;
    const char *prefix = checkup->settings->prefix;
    const char *bound =
        ask(server,
            (const char *[]){"GET", lw_text_format(checkup->arena, "%s:cluster", prefix), NULL});
    if (bound == NULL)
        return;
    if (*bound != '\0' && checkup->cluster_id != NULL && !lw_text_equal(bound, checkup->cluster_id))
        report(server, CHECKUP_FAULT, "belongs to another Kafka cluster",
               lw_text_format(checkup->arena,
                              "Use another Redis or prefix, or delete the keys '%s:*' if that "
                              "cluster is gone.",
                              prefix));
    else
        (void)ask(server,
                  (const char *[]){"SET", lw_text_format(checkup->arena, "%s:doctor", prefix), "",
                                   "PX", "1", NULL});
}

static void check_server(struct checkup *checkup, struct lw_redis_settings settings)
{
    size_t before = checkup->report.count;
    struct server server = {checkup, lw_redis_open(settings), NULL};
    server.info = ask(&server, (const char *[]){"INFO", NULL});
    if (server.info != NULL && check_kind(&server)) {
        check_limits(&server);
        check_keys(&server);
    }
    if (server.info != NULL && checkup->report.count == before)
        report(&server, CHECKUP_FINE,
               lw_text_format(checkup->arena, "takes writes, and uses %s",
                              field(&server, "used_memory_human")),
               NULL);
    lw_redis_close(server.redis);
}

void checkup_redis(struct checkup *checkup)
{
    struct lw_map seen = {0};
    for (size_t i = 0; i < checkup->workers.count; i++) {
        struct lw_redis_settings settings =
            lw_settings_redis(checkup->settings, checkup->workers.items[i]);
        if (lw_map_get(&seen, settings.address) == NULL)
            check_server(checkup, settings);
        lw_map_put(checkup->arena, &seen, settings.address, settings.address);
    }
}

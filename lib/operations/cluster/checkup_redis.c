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
    const struct lw_redis_master *master;
};

/* A field of INFO, or "". */
static const char *field(const struct server *server, const char *name)
{
    struct lw_arena *arena = server->checkup->arena;
    const char *label = lw_text_format(arena, "\n%s:", name);
    const char *at = strstr(server->master->info, label);
    if (at == NULL)
        return "";
    at += strlen(label);
    return lw_arena_copy(arena, at, strcspn(at, "\r\n"));
}

static void report_failure(struct checkup *checkup, const struct lw_error *error)
{
    checkup_report(checkup, CHECKUP_FAULT, "redis",
                   "Check that it runs and has memory left, that redis.address names it, and "
                   "that redis.user has the password and the rights in the settings manual.",
                   "%s", error->text);
}

/* The reply's text, "" for any other kind, or NULL after reporting a fault. */
static const char *ask(struct server *server, const char *const *words)
{
    struct lw_error error;
    redisReply *reply = lw_redis_call(server->redis, words, &error);
    if (reply == NULL) {
        report_failure(server->checkup, &error);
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
    /* Valkey also gives a redis_version, which is always 7.2.4. */
    const char *valkey = field(server, "valkey_version");
    checkup_report(server->checkup, level, "redis", mend, "%s %s at %s %s.",
                   *valkey != '\0' ? "Valkey" : "Redis",
                   *valkey != '\0' ? valkey : field(server, "redis_version"),
                   server->master->address, what);
}

/* False if no worker could use it at all. */
static bool check_kind(struct server *server)
{
    if (lw_text_equal(field(server, "redis_mode"), "sentinel") ||
        lw_text_equal(field(server, "server_mode"), "sentinel"))
        report(server, CHECKUP_FAULT, "is a Sentinel",
               "List it in redis.sentinels, and set redis.address to sentinel:MASTER.");
    else if (lw_text_equal(field(server, "role"), "slave"))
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
    /* A volatile-* policy evicts only keys that expire, and rows do not. */
    if (lw_text_starts_with(field(server, "maxmemory_policy"), "allkeys"))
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

static void report_fine(struct server *server, bool uses_tls)
{
    struct lw_arena *arena = server->checkup->arena;
    const char *memory = field(server, "used_memory_human");
    const char *what = uses_tls ? "takes writes over TLS" : "takes writes";
    if (server->master->slots > 0)
        what =
            lw_text_format(arena, "%s for %d of its cluster's slots", what, server->master->slots);
    if (*memory != '\0')
        what = lw_text_format(arena, "%s, and uses %s", what, memory);
    report(server, CHECKUP_FINE, what, NULL);
}

static void check_servers(struct checkup *checkup, struct lw_redis_settings settings)
{
    struct server server = {checkup, lw_redis_open(settings), NULL};
    struct lw_error error;
    size_t count;
    const struct lw_redis_master *masters =
        lw_redis_masters(checkup->arena, server.redis, &count, &error);
    if (masters == NULL)
        report_failure(checkup, &error);
    for (size_t i = 0; masters != NULL && i < count; i++) {
        size_t before = checkup->report.count;
        server.master = &masters[i];
        if (check_kind(&server)) {
            check_limits(&server);
            check_keys(&server);
        }
        if (checkup->report.count == before)
            report_fine(&server, settings.tls && *server.master->address != '/');
    }
    lw_redis_close(server.redis);
}

void checkup_redis(struct checkup *checkup)
{
    struct lw_map seen = {0};
    for (size_t i = 0; i < checkup->workers.count; i++) {
        struct lw_redis_settings settings =
            lw_settings_redis(checkup->settings, checkup->workers.items[i]);
        if (lw_map_get(&seen, settings.address) == NULL)
            check_servers(checkup, settings);
        lw_map_put(checkup->arena, &seen, settings.address, settings.address);
    }
}

/* Finds the server for each key, and runs pipelines on it. */
#include "redis/connection.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/text.h"
#include "redis/sentinel.h"
#include "redis/slots.h"

enum {
    REDIRECT_PAUSE_MS = 20,
};

struct lw_redis {
    struct lw_redis_settings settings;
    /* The only link outside a cluster. On a cluster it is open only to read the slots. */
    struct lw_redis_link entry;
    size_t first_entry; /* Which Sentinel or cluster node is asked first. */
    bool located;       /* The server or the slots have been found since the last failure. */

    bool is_cluster;
    bool refuses_cross_slot;
    struct lw_slots slots;       /* Kept after a failure, for the nodes' addresses. */
    struct lw_redis_link *nodes; /* One for each node of `slots`, opened when it is needed. */

    struct lw_redis_link *link; /* Where commands go. */
    bool broken;                /* The queued pipeline is lost, and `failure` says why. */
    struct lw_error failure;
    struct lw_arena scratch;
};

struct lw_redis *lw_redis_open(struct lw_redis_settings settings)
{
    struct lw_redis *redis = lw_calloc(1, sizeof *redis);
    redis->settings = settings;
    redis->entry.settings = &redis->settings;
    redis->link = &redis->entry;
    lw_redis_link_point(&redis->entry, settings.address);
    return redis;
}

void lw_redis_disconnect(struct lw_redis *redis)
{
    lw_redis_link_close(&redis->entry);
    for (size_t i = 0; i < redis->slots.node_count; i++)
        lw_redis_link_close(&redis->nodes[i]);
    redis->located = redis->broken = false;
}

void lw_redis_close(struct lw_redis *redis)
{
    if (redis == NULL)
        return;
    lw_redis_disconnect(redis);
    lw_slots_deinit(&redis->slots);
    lw_arena_deinit(&redis->scratch);
    free(redis);
}

static bool open_link(struct lw_redis_link *link, struct lw_error *cause)
{
    return lw_redis_link_open(link, link->settings->user, link->settings->password, cause);
}

/* A server that refuses INFO counts as a plain one. For a plain one, `cause` says why it is. */
static bool ask_if_cluster(struct lw_redis_link *link, bool *is_cluster, struct lw_error *cause)
{
    redisReply *info = LW_REDIS_LINK_ASK(link, cause, "INFO", "cluster");
    *is_cluster = info != NULL && info->type == REDIS_REPLY_STRING &&
                  strstr(info->str, "cluster_enabled:1") != NULL;
    if (info != NULL && !*is_cluster)
        lw_error_set(cause, "it is not a node of a Redis Cluster, so it must be the only address. "
                            "For a master with replicas, use Sentinel");
    freeReplyObject(info);
    return link->context->err == 0;
}

static bool read_slots(struct lw_redis *redis, struct lw_error *cause)
{
    redisReply *reply = LW_REDIS_LINK_ASK(&redis->entry, cause, "CLUSTER", "SLOTS");
    if (reply == NULL)
        return lw_error_set(cause, "cannot read the cluster's slots: %s", cause->text);
    bool has_slots = reply->type == REDIS_REPLY_ARRAY && reply->elements > 0;
    if (has_slots) {
        struct lw_slots *slots = &redis->slots;
        lw_slots_read(slots, reply, redis->entry.address);
        redis->nodes = LW_ALLOC(&slots->arena, struct lw_redis_link, slots->node_count);
        for (size_t i = 0; i < slots->node_count; i++) {
            redis->nodes[i] = (struct lw_redis_link){.settings = &redis->settings};
            lw_redis_link_point(&redis->nodes[i], slots->nodes[i]);
        }
    }
    freeReplyObject(reply);
    lw_redis_link_close(&redis->entry);
    return has_slots ||
           lw_error_set(cause, "its cluster has no slots yet. Run `redis-cli --cluster create`");
}

/* Only the one configured address may turn out to be a plain server. */
static bool enter_at(struct lw_redis *redis, const char *address, struct lw_error *cause)
{
    lw_redis_link_point(&redis->entry, address);
    if (!open_link(&redis->entry, cause) ||
        !ask_if_cluster(&redis->entry, &redis->is_cluster, cause))
        return false;
    if (redis->is_cluster)
        return read_slots(redis, cause);
    return lw_text_equal(address, redis->settings.address);
}

/*
 * Tries the configured addresses and the nodes that were known last. It starts at another one each
 * time, since a node that is cut off from the rest keeps giving its old slots.
 */
static bool enter(struct lw_redis *redis, struct lw_error *cause)
{
    const char *given = redis->settings.address;
    if (*given == '/')
        return enter_at(redis, given, cause);
    struct lw_arena *arena = &redis->scratch;
    const char *known = lw_text_join(arena, redis->slots.nodes, redis->slots.node_count, ",");
    size_t count;
    char **addresses = lw_text_split(
        arena, lw_text_format(arena, "%s%s%s", given, *known != '\0' ? "," : "", known), ',',
        &count);
    for (size_t tried = 0; tried < count; tried++)
        if (enter_at(redis, addresses[redis->first_entry++ % count], cause))
            return true;
    return false;
}

static bool locate(struct lw_redis *redis, struct lw_error *cause)
{
    if (!redis->located) {
        redis->link = &redis->entry;
        redis->located = lw_text_starts_with(redis->settings.address, LW_ADDRESS_SENTINEL)
                             ? lw_sentinel_open_master(&redis->entry, &redis->first_entry, cause)
                             : enter(redis, cause);
    }
    return redis->located;
}

static bool choose_node(struct lw_redis *redis, int slot, struct lw_error *cause)
{
    const struct lw_slot_range *range = lw_slots_find(&redis->slots, slot);
    if (range == NULL)
        return lw_error_set(cause, "no node of its cluster serves slot %d", slot);
    redis->link = &redis->nodes[range->node];
    return redis->link->context != NULL || open_link(redis->link, cause);
}

void lw_redis_route(struct lw_redis *redis, const char *key)
{
    redis->broken = redis->broken || !locate(redis, &redis->failure) ||
                    (redis->is_cluster && !choose_node(redis, lw_slot_of(key), &redis->failure));
}

void lw_redis_append(struct lw_redis *redis, const struct lw_bytes *arguments, size_t count)
{
    lw_arena_reset(&redis->scratch);
    if (!redis->broken)
        lw_redis_link_append(redis->link, &redis->scratch, arguments, count);
}

void lw_redis_send(struct lw_redis *redis)
{
    redis->broken = redis->broken || !lw_redis_link_send(redis->link, &redis->failure);
}

static bool is_being_moved(const struct lw_error *failure)
{
    return lw_text_starts_with(failure->text, "ASK ") ||
           lw_text_starts_with(failure->text, "TRYAGAIN ");
}

redisReply *lw_redis_reply(struct lw_redis *redis, struct lw_error *error)
{
    redisReply *reply = redis->broken ? NULL : lw_redis_link_reply(redis->link, &redis->failure);
    if (reply != NULL)
        return reply;
    redis->refuses_cross_slot |= lw_text_starts_with(redis->failure.text, "CROSSSLOT");
    lw_error_set(error, "Redis at %s: %s%s", redis->link->address, redis->failure.text,
                 is_being_moved(&redis->failure)
                     ? ". The slot is being moved to another node. If this lasts, run "
                       "`redis-cli --cluster fix`"
                     : "");
    lw_redis_disconnect(redis);
    return NULL;
}

/* A command that is redirected has not run, so it is safe to send again. */
redisReply *lw_redis_call(struct lw_redis *redis, const char *const *words, struct lw_error *error)
{
    size_t count = 1;
    while (words[count] != NULL)
        count++;
    struct lw_bytes *arguments = lw_calloc(count, sizeof *arguments);
    for (size_t i = 0; i < count; i++)
        arguments[i] = lw_text_bytes(words[i]);
    int64_t deadline_ms = lw_clock_monotonic_ms() + redis->settings.timeout_ms;
    redisReply *reply;
    for (;; lw_clock_sleep_ms(REDIRECT_PAUSE_MS)) {
        lw_redis_route(redis, count > 1 ? words[1] : "");
        lw_redis_append(redis, arguments, count);
        reply = lw_redis_reply(redis, error);
        if (reply != NULL || !redis->is_cluster || lw_clock_left_ms(deadline_ms) == 0 ||
            !(is_being_moved(&redis->failure) ||
              lw_text_starts_with(redis->failure.text, "MOVED ")))
            break;
    }
    free(arguments);
    return reply;
}

bool lw_redis_is_sharded(const struct lw_redis *redis)
{
    return redis->is_cluster || redis->refuses_cross_slot;
}

/* Asks the server that commands go to. */
static bool describe(struct lw_arena *arena, struct lw_redis *redis, struct lw_redis_master *master,
                     struct lw_error *error)
{
    lw_redis_append(redis, (struct lw_bytes[]){lw_text_bytes("INFO")}, 1);
    redisReply *info = lw_redis_reply(redis, error);
    if (info == NULL)
        return false;
    master->address = lw_text_copy(arena, redis->link->address);
    master->info = lw_text_copy(arena, info->type == REDIS_REPLY_STRING ? info->str : "");
    freeReplyObject(info);
    return true;
}

struct lw_redis_master *lw_redis_masters(struct lw_arena *arena, struct lw_redis *redis,
                                         size_t *count, struct lw_error *error)
{
    struct lw_redis_master *masters = NULL;
    *count = 0;
    redis->broken = !locate(redis, &redis->failure);
    if (redis->broken || !redis->is_cluster) {
        LW_APPEND(arena, masters, *count, {0});
        return describe(arena, redis, masters, error) ? masters : NULL;
    }
    for (int slot = 0; slot < LW_SLOT_COUNT;) {
        redis->broken = !choose_node(redis, slot, &redis->failure);
        size_t at = 0;
        while (at < *count && !lw_text_equal(masters[at].address, redis->link->address))
            at++;
        if (redis->broken || at == *count) {
            LW_APPEND(arena, masters, *count, {0});
            if (!describe(arena, redis, &masters[*count - 1], error))
                return NULL;
        }
        int next = lw_slots_find(&redis->slots, slot)->last + 1;
        masters[at].slots += next - slot;
        slot = next;
    }
    return masters;
}

const char *lw_redis_address(const struct lw_redis *redis)
{
    return redis->link->address;
}

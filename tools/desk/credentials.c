/*
 * The mailbox says which token a secret belongs to, and the desk caches that answer for
 * LW_TOKEN_LEASE_MS. Revoking a token waits that long, so every desk then refuses it. Halfway
 * through a lease one request renews it, and other requests do not wait for that.
 */
#include "tools/desk/credentials.h"

#include <pthread.h>
#include <sodium.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/queue.h>

#include "base/clock.h"
#include "tools/desk/limiter.h"
#include "tools/desk/routes.h"

#define BEARER "Bearer "

enum {
    REMEMBERED_MAX = 10000,
    OUTAGE_TIMEOUT_MS = 2000,
    OUTAGE_TRUST_MS = 60 * 60 * 1000,
};

struct lease {
    uint8_t *token; /* A packed DeskToken, from malloc. NULL once the mailbox has refused it. */
    size_t size;
    int64_t asked_at_ms;
    bool renewing;
};

/* A request that is asking the mailbox about a secret that this desk does not know. */
struct first_use {
    LIST_ENTRY(first_use) in_list;
    const char *hash;
    uint64_t number; /* From 1. */
};

struct desk_credentials {
    pthread_mutex_t lock;
    struct lw_arena arena;
    struct lw_map leases; /* By the secret's hash. Only what was once valid is here. */
    LIST_HEAD(, first_use) first_uses;
    uint64_t first_use_count;
    pthread_cond_t first_use_ended;
};

struct desk_credentials *desk_credentials_new(void)
{
    struct desk_credentials *credentials = lw_calloc(1, sizeof *credentials);
    pthread_mutex_init(&credentials->lock, NULL);
    pthread_cond_init(&credentials->first_use_ended, NULL);
    return credentials;
}

static void forget_all(struct desk_credentials *credentials)
{
    for (size_t i = 0; i < credentials->leases.count; i++)
        free(((struct lease *)credentials->leases.entries[i].value)->token);
    credentials->leases = (struct lw_map){0};
    lw_arena_deinit(&credentials->arena);
    credentials->arena = (struct lw_arena){0};
}

void desk_credentials_free(struct desk_credentials *credentials)
{
    forget_all(credentials);
    pthread_cond_destroy(&credentials->first_use_ended);
    pthread_mutex_destroy(&credentials->lock);
    free(credentials);
}

/* What this desk last heard of a secret. */
struct recalled {
    const DeskToken *token; /* NULL if it knows nothing good. */
    int64_t age_ms;
    bool must_ask;
};

static struct recalled recall(struct desk_request *request, const char *hash, int64_t now_ms)
{
    struct desk_credentials *credentials = request->desk->credentials;
    struct recalled recalled = {.must_ask = true};
    pthread_mutex_lock(&credentials->lock);
    struct lease *lease = lw_map_get(&credentials->leases, hash);
    if (lease != NULL && lease->token != NULL) {
        struct lw_bytes packed = {lease->token, lease->size};
        recalled.token = LW_UNPACK(request->arena, DeskToken, packed);
        recalled.age_ms = now_ms - lease->asked_at_ms;
        recalled.must_ask = recalled.age_ms >= LW_TOKEN_LEASE_MS ||
                            (recalled.age_ms >= LW_TOKEN_LEASE_MS / 2 && !lease->renewing);
        lease->renewing |= recalled.must_ask;
    }
    pthread_mutex_unlock(&credentials->lock);
    return recalled;
}

/* `token` is NULL if the secret is not valid. */
static void remember(struct desk_request *request, const char *hash, const DeskToken *token,
                     int64_t asked_at_ms)
{
    struct desk_credentials *credentials = request->desk->credentials;
    pthread_mutex_lock(&credentials->lock);
    struct lease *lease = lw_map_get(&credentials->leases, hash);
    if (lease == NULL && token != NULL) {
        if (credentials->leases.count == REMEMBERED_MAX)
            forget_all(credentials);
        lease = LW_ALLOC(&credentials->arena, struct lease, 1);
        lw_map_put(&credentials->arena, &credentials->leases, hash, lease);
    }
    if (lease != NULL && (asked_at_ms > lease->asked_at_ms || token == NULL)) {
        free(lease->token);
        *lease = (struct lease){.asked_at_ms = asked_at_ms};
        if (token != NULL) {
            lease->token = lw_calloc(1, lw_message_size(token));
            lease->size = protobuf_c_message_pack(&token->base, lease->token);
        }
    }
    pthread_mutex_unlock(&credentials->lock);
}

void desk_credentials_forget(struct desk_request *request, const char *secret)
{
    remember(request, lw_secret_hash(request->arena, secret), NULL, lw_clock_monotonic_ms());
}

static bool ask_mailbox(struct desk_request *request, const char *hash, struct recalled recalled,
                        int64_t now_ms)
{
    bool may_do_without = recalled.token != NULL && recalled.age_ms < OUTAGE_TRUST_MS &&
                          (request->route->flags & DESK_IN_OUTAGE) != 0;
    struct lw_call call = request->call;
    if (may_do_without)
        call.timeout_ms = OUTAGE_TIMEOUT_MS;
    CheckCredential *check = LW_NEW(request->arena, CheckCredential);
    check->hash = LW_BORROW(hash);
    struct lw_request query = {.subject = LW_DESK_SUBJECT, .body = check, .fresh_id = true};
    if (lw_ask(&call, &query) || lw_refused_as(&query, "NO_SUCH_TOKEN")) {
        request->caller = query.result;
        remember(request, hash, request->caller, now_ms);
        return request->caller != NULL ||
               desk_refuse(request, 401, "BAD_TOKEN", "The token or session is not valid.");
    }
    if (may_do_without)
        request->caller = recalled.token;
    else
        request->call.failure = call.failure;
    return may_do_without;
}

static bool is_under_way(const struct desk_credentials *credentials, uint64_t number)
{
    const struct first_use *use = LIST_FIRST(&credentials->first_uses);
    while (use != NULL && use->number != number)
        use = LIST_NEXT(use, in_list);
    return use != NULL;
}

/*
 * A desk that has just started may get hundreds of a shop's requests at once. One asks about the
 * token, and the others wait here for its answer, so that they do not count as strangers' guesses.
 */
static void await_first_use(struct desk_credentials *credentials, const char *hash)
{
    pthread_mutex_lock(&credentials->lock);
    /* It waits only for the oldest, so that later requests cannot keep it waiting. */
    const struct first_use *awaited = NULL;
    for (const struct first_use *use = LIST_FIRST(&credentials->first_uses); use != NULL;
         use = LIST_NEXT(use, in_list))
        if (lw_text_equal(use->hash, hash))
            awaited = use;
    for (uint64_t number = awaited != NULL ? awaited->number : 0;
         is_under_way(credentials, number);)
        pthread_cond_wait(&credentials->first_use_ended, &credentials->lock);
    pthread_mutex_unlock(&credentials->lock);
}

static bool ask_first_time(struct desk_request *request, const char *hash)
{
    struct desk_credentials *credentials = request->desk->credentials;
    if (!desk_limit(request, DESK_RATE_STRANGERS, request->client))
        return false;
    struct first_use *use = LW_ALLOC(request->arena, struct first_use, 1);
    use->hash = hash;
    pthread_mutex_lock(&credentials->lock);
    use->number = ++credentials->first_use_count;
    LIST_INSERT_HEAD(&credentials->first_uses, use, in_list);
    pthread_mutex_unlock(&credentials->lock);
    bool known = ask_mailbox(request, hash, (struct recalled){0}, lw_clock_monotonic_ms());
    pthread_mutex_lock(&credentials->lock);
    LIST_REMOVE(use, in_list);
    pthread_cond_broadcast(&credentials->first_use_ended);
    pthread_mutex_unlock(&credentials->lock);
    return known;
}

bool desk_identify_by(struct desk_request *request, const char *secret)
{
    const char *hash = lw_secret_hash(request->arena, secret);
    struct recalled recalled = recall(request, hash, lw_clock_monotonic_ms());
    if (recalled.token == NULL) {
        await_first_use(request->desk->credentials, hash);
        recalled = recall(request, hash, lw_clock_monotonic_ms());
    }
    if (!recalled.must_ask)
        request->caller = recalled.token;
    else if (recalled.token == NULL
                 ? !ask_first_time(request, hash)
                 : !ask_mailbox(request, hash, recalled, lw_clock_monotonic_ms()))
        return false;
    LW_ASSERT(request->caller != NULL);
    request->call.actor = request->caller->name;
    return true;
}

const char *desk_csrf_token(struct lw_arena *arena, const char *cookie)
{
    return lw_secret_hash(arena, lw_text_format(arena, "csrf %s", cookie));
}

static bool check_csrf(struct desk_request *request)
{
    const char *expected = desk_csrf_token(request->arena, request->cookie);
    const char *given = desk_header(request, "x-csrf-token");
    return lw_text_equal(request->route->method, "GET") ||
           (strlen(given) == strlen(expected) &&
            sodium_memcmp(given, expected, strlen(expected)) == 0) ||
           desk_refuse(request, 403, "BAD_CSRF_TOKEN",
                       "A change needs the header X-CSRF-Token, from GET /v1/session.");
}

bool desk_identify(struct desk_request *request)
{
    const char *authorization = desk_header(request, "authorization");
    if (strncasecmp(authorization, BEARER, strlen(BEARER)) == 0)
        return desk_identify_by(request,
                                lw_text_trim(request->arena, authorization + strlen(BEARER)));
    if (request->cookie == NULL)
        return desk_refuse(request, 401, "NO_TOKEN",
                           "Send the header \"Authorization: Bearer TOKEN\", or sign in.");
    request->in_session = true;
    return desk_identify_by(request, request->cookie) && check_csrf(request);
}

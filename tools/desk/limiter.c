/* Keys share a bucket if their hashes collide, and no sender can choose keys that do. */
#include "tools/desk/limiter.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/checked.h"
#include "base/clock.h"

enum {
    BUCKETS = 8192,
    US_PER_S = 1000 * 1000,
};

static const struct {
    int per_second;
    int burst;
} limits[DESK_RATE_COUNT] = {
    [DESK_RATE_ORDERS] = {2000, 4000},
    [DESK_RATE_STAFF] = {50, 300},
    [DESK_RATE_STRANGERS] = {20, 100},
};

struct desk_limiter {
    pthread_mutex_t lock;
    int64_t full_at_us[DESK_RATE_COUNT][BUCKETS]; /* When each bucket will have refilled. */
};

struct desk_limiter *desk_limiter_new(void)
{
    struct desk_limiter *limiter = lw_calloc(1, sizeof *limiter);
    pthread_mutex_init(&limiter->lock, NULL);
    return limiter;
}

void desk_limiter_free(struct desk_limiter *limiter)
{
    pthread_mutex_destroy(&limiter->lock);
    free(limiter);
}

bool desk_limiter_take(struct desk_limiter *limiter, enum desk_rate rate, const char *key,
                       int64_t now_ms)
{
    int64_t now_us = now_ms * 1000, cost_us = US_PER_S / limits[rate].per_second;
    int64_t *full_at_us = &limiter->full_at_us[rate][lw_map_hash(lw_text_bytes(key)) % BUCKETS];
    pthread_mutex_lock(&limiter->lock);
    int64_t next_us = LW_MAX(*full_at_us, now_us) + cost_us;
    bool allowed = next_us - now_us <= cost_us * limits[rate].burst;
    if (allowed)
        *full_at_us = next_us;
    pthread_mutex_unlock(&limiter->lock);
    return allowed;
}

bool desk_limit(struct desk_request *request, enum desk_rate rate, const char *key)
{
    return desk_limiter_take(request->desk->limiter, rate, key, lw_clock_monotonic_ms()) ||
           desk_refuse(request, 429, "TOO_MANY_REQUESTS", "The limit is %d such requests a second.",
                       limits[rate].per_second);
}

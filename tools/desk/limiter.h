/* Rate limits, as token buckets in fixed memory. Each desk counts for itself. */
#pragma once

#include "tools/desk/desk.h"

enum desk_rate {
    DESK_RATE_ORDERS, /* For each token. */
    DESK_RATE_STAFF,  /* For each token. */
    /* For each address: requests that query the cluster before the sender is authenticated. */
    DESK_RATE_STRANGERS,
    DESK_RATE_COUNT,
};

struct desk_limiter *desk_limiter_new(void);
void desk_limiter_free(struct desk_limiter *limiter);

/* Counts one request of that key's. Returns false if it is over the limit. */
bool desk_limiter_take(struct desk_limiter *limiter, enum desk_rate rate, const char *key,
                       int64_t now_ms);

/* The same now, and answers 429 if it is over. */
bool desk_limit(struct desk_request *request, enum desk_rate rate, const char *key);

/* A fixed-size cache of recent rows. It holds only rows that Redis has too, and may evict any. */
#pragma once

#include <stdbool.h>

#include "base/arena.h"

struct lw_cache;

__attribute__((returns_nonnull)) struct lw_cache *lw_cache_new(size_t bytes);
void lw_cache_free(struct lw_cache *cache);

struct lw_cache_key {
    struct lw_bytes name;
    uint64_t hash;
};

/* Borrows the name. */
struct lw_cache_key lw_cache_key(const char *name);

/* Prefetches these keys' entries into the CPU cache, so that the memory reads overlap. */
void lw_cache_prefetch(const struct lw_cache *cache, const struct lw_cache_key *keys, size_t count);

/* A cached value with NULL data means that the row does not exist. Valid until the next put. */
bool lw_cache_get(const struct lw_cache *cache, struct lw_cache_key key, struct lw_bytes *value);
void lw_cache_put(struct lw_cache *cache, struct lw_cache_key key, struct lw_bytes value);

void lw_cache_clear(struct lw_cache *cache);
size_t lw_cache_used_bytes(const struct lw_cache *cache);

/*
 * A worker's rows in memory, packed. Those that Redis lacks are pinned. Of the others it keeps the
 * most recent that fit.
 */
#pragma once

#include <stdbool.h>
#include <sys/queue.h>

#include "base/arena.h"

struct lw_cache;

/* Callers read `key` and `pin`. A row may move when its value is set. */
struct lw_cached {
    struct lw_cached *next;       /* In its bucket. */
    TAILQ_ENTRY(lw_cached) queue; /* Unless it is pinned. */
    void *pin;                    /* What it was pinned with, or NULL. */
    uint32_t hash;
    uint32_t key_size;
    uint32_t value_size;
    uint32_t capacity : 30;
    bool exists : 1;
    bool was_read : 1;
    char key[]; /* The value follows its NUL. */
};

__attribute__((returns_nonnull)) struct lw_cache *lw_cache_new(size_t bytes);
void lw_cache_free(struct lw_cache *cache);

struct lw_cache_key {
    struct lw_bytes name;
    uint32_t hash;
};

/* Borrows the name. */
struct lw_cache_key lw_cache_key(const struct lw_cache *cache, const char *name);

/* Prefetches these keys' rows into the CPU cache, so that the memory reads overlap. */
void lw_cache_prefetch(const struct lw_cache *cache, const struct lw_cache_key *keys, size_t count);

/* NULL if nothing is known of the row. */
struct lw_cached *lw_cache_find(const struct lw_cache *cache, struct lw_cache_key key);

/* A value with NULL data means that the row does not exist. */
struct lw_bytes lw_cached_value(const struct lw_cached *row);
__attribute__((returns_nonnull)) struct lw_cached *
lw_cache_put(struct lw_cache *cache, struct lw_cache_key key, struct lw_bytes value);
__attribute__((returns_nonnull)) struct lw_cached *
lw_cache_set(struct lw_cache *cache, struct lw_cached *row, struct lw_bytes value);

/* NULL unpins it. */
void lw_cache_pin(struct lw_cache *cache, struct lw_cached *row, void *pin);

/* Evicts rows until they fit beside that many other bytes, or all are pinned. Nothing else does. */
void lw_cache_trim(struct lw_cache *cache, size_t other_bytes);

/* Drops the pinned rows too. */
void lw_cache_clear(struct lw_cache *cache);
size_t lw_cache_used_bytes(const struct lw_cache *cache);
size_t lw_cache_pinned_bytes(const struct lw_cache *cache);

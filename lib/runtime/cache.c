/*
 * A hash table with chains. Rows that are not pinned also stand in a queue, and are evicted from
 * its front. One that was read meanwhile goes round again.
 */
#include "runtime/cache.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "base/text.h"

enum {
    LINE_BYTES = 64,
    FIRST_BUCKET_COUNT = 64,
    /* A value may grow a little, as counters do, and keep its place. */
    SLACK_BYTES = 2,
    /* malloc puts a word before each block, and rounds the two up. */
    MALLOC_WORD_BYTES = 8,
    MALLOC_STEP_BYTES = 16,
    SPARE_MAX_BYTES = 256,
};

struct lw_cache {
    struct lw_cached **buckets;
    size_t bucket_count; /* A power of two. */
    size_t row_count;
    TAILQ_HEAD(, lw_cached) queue;
    size_t most_bytes;
    size_t row_bytes;
    size_t pinned_bytes;
    uint64_t secret[2]; /* So that senders cannot choose keys that collide. */
};

struct lw_cache *lw_cache_new(size_t bytes)
{
    struct lw_cache *cache = lw_calloc(1, sizeof(*cache));
    cache->bucket_count = FIRST_BUCKET_COUNT;
    cache->buckets = lw_calloc(cache->bucket_count, sizeof(struct lw_cached *));
    cache->most_bytes = bytes;
    TAILQ_INIT(&cache->queue);
    randombytes_buf(cache->secret, sizeof cache->secret);
    return cache;
}

void lw_cache_clear(struct lw_cache *cache)
{
    for (size_t i = 0; i < cache->bucket_count; i++) {
        for (struct lw_cached *row; (row = cache->buckets[i]) != NULL;) {
            cache->buckets[i] = row->next;
            free(row);
        }
    }
    TAILQ_INIT(&cache->queue);
    cache->row_count = cache->row_bytes = cache->pinned_bytes = 0;
}

void lw_cache_free(struct lw_cache *cache)
{
    lw_cache_clear(cache);
    free(cache->buckets);
    free(cache);
}

static uint64_t fold(uint64_t a, uint64_t b)
{
    __uint128_t product = (__uint128_t)a * b;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

struct lw_cache_key lw_cache_key(const struct lw_cache *cache, const char *name)
{
    struct lw_bytes bytes = lw_text_bytes(name);
    uint64_t hash = cache->secret[0] + bytes.size;
    uint64_t word;
    size_t at = 0;
    for (; bytes.size - at >= sizeof word; at += sizeof word) {
        memcpy(&word, name + at, sizeof word);
        hash = fold(hash ^ word, cache->secret[1]);
    }
    for (word = 0; at < bytes.size; at++)
        word = word << 8 | bytes.data[at];
    hash = fold(fold(hash ^ word, cache->secret[1]), UINT64_C(0x9e3779b97f4a7c15));
    return (struct lw_cache_key){bytes, (uint32_t)hash};
}

static struct lw_cached **bucket_of(const struct lw_cache *cache, uint32_t hash)
{
    return &cache->buckets[hash & (cache->bucket_count - 1)];
}

void lw_cache_prefetch(const struct lw_cache *cache, const struct lw_cache_key *keys, size_t count)
{
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(bucket_of(cache, keys[i].hash));
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(*bucket_of(cache, keys[i].hash));
    for (size_t i = 0; i < count; i++) {
        const struct lw_cached *row = *bucket_of(cache, keys[i].hash);
        if (row != NULL && row->hash != keys[i].hash)
            row = row->next;
        if (row == NULL)
            continue;
        for (uintptr_t line = 0; line < 3; line++)
            __builtin_prefetch((const char *)row + line * LINE_BYTES);
    }
}

struct lw_cached *lw_cache_find(const struct lw_cache *cache, struct lw_cache_key key)
{
    struct lw_cached *row = *bucket_of(cache, key.hash);
    while (row != NULL && (row->hash != key.hash || row->key_size != key.name.size ||
                           memcmp(row->key, key.name.data, key.name.size) != 0))
        row = row->next;
    if (row != NULL)
        row->was_read = true;
    return row;
}

struct lw_bytes lw_cached_value(const struct lw_cached *row)
{
    const uint8_t *value = (const uint8_t *)row->key + row->key_size + 1;
    return (struct lw_bytes){row->exists ? value : NULL, row->value_size};
}

static size_t bytes_of(const struct lw_cached *row)
{
    return MALLOC_WORD_BYTES + sizeof *row + row->key_size + 1 + row->capacity;
}

static void store_value(struct lw_cached *row, struct lw_bytes value)
{
    row->exists = value.data != NULL;
    row->value_size = (uint32_t)value.size;
    if (value.data != NULL)
        memcpy(row->key + row->key_size + 1, value.data, value.size);
}

static void chain(struct lw_cache *cache, struct lw_cached *row)
{
    struct lw_cached **bucket = bucket_of(cache, row->hash);
    row->next = *bucket;
    *bucket = row;
}

static void grow(struct lw_cache *cache)
{
    struct lw_cached **old = cache->buckets;
    size_t old_count = cache->bucket_count;
    cache->bucket_count *= 2;
    cache->buckets = lw_calloc(cache->bucket_count, sizeof(struct lw_cached *));
    for (size_t i = 0; i < old_count; i++) {
        for (struct lw_cached *row; (row = old[i]) != NULL;) {
            old[i] = row->next;
            chain(cache, row);
        }
    }
    free(old);
}

static struct lw_cached *add(struct lw_cache *cache, struct lw_cache_key key, struct lw_bytes value)
{
    if (++cache->row_count > cache->bucket_count)
        grow(cache);
    size_t fixed = MALLOC_WORD_BYTES + sizeof(struct lw_cached) + key.name.size + 1;
    size_t capacity = value.size + SLACK_BYTES;
    capacity += -(fixed + capacity) % MALLOC_STEP_BYTES;
    struct lw_cached *row = malloc(fixed - MALLOC_WORD_BYTES + capacity);
    LW_ASSERT(row != NULL && "out of memory");
    *row = (struct lw_cached){
        .hash = key.hash, .key_size = (uint32_t)key.name.size, .capacity = capacity & 0x3fffffff};
    memcpy(row->key, key.name.data, key.name.size + 1);
    store_value(row, value);
    chain(cache, row);
    TAILQ_INSERT_TAIL(&cache->queue, row, queue);
    cache->row_bytes += bytes_of(row);
    return row;
}

/* The row must not be in the queue, or counted as pinned. */
static void drop(struct lw_cache *cache, struct lw_cached *row)
{
    struct lw_cached **link = bucket_of(cache, row->hash);
    while (*link != row)
        link = &(*link)->next;
    *link = row->next;
    cache->row_count--;
    cache->row_bytes -= bytes_of(row);
    free(row);
}

void lw_cache_pin(struct lw_cache *cache, struct lw_cached *row, void *pin)
{
    if (row->pin == NULL && pin != NULL) {
        TAILQ_REMOVE(&cache->queue, row, queue);
        cache->pinned_bytes += bytes_of(row);
    } else if (row->pin != NULL && pin == NULL) {
        TAILQ_INSERT_TAIL(&cache->queue, row, queue);
        cache->pinned_bytes -= bytes_of(row);
        row->was_read = false;
    }
    row->pin = pin;
}

struct lw_cached *lw_cache_set(struct lw_cache *cache, struct lw_cached *row, struct lw_bytes value)
{
    if (value.size <= row->capacity && row->capacity - value.size <= SPARE_MAX_BYTES) {
        store_value(row, value);
        return row;
    }
    struct lw_cache_key key = {{(const uint8_t *)row->key, row->key_size}, row->hash};
    struct lw_cached *moved = add(cache, key, value);
    lw_cache_pin(cache, moved, row->pin);
    lw_cache_pin(cache, row, NULL);
    TAILQ_REMOVE(&cache->queue, row, queue);
    drop(cache, row);
    return moved;
}

struct lw_cached *lw_cache_put(struct lw_cache *cache, struct lw_cache_key key,
                               struct lw_bytes value)
{
    struct lw_cached *row = lw_cache_find(cache, key);
    return row != NULL ? lw_cache_set(cache, row, value) : add(cache, key, value);
}

void lw_cache_trim(struct lw_cache *cache, size_t other_bytes)
{
    for (struct lw_cached *row = TAILQ_FIRST(&cache->queue), *next;
         row != NULL && lw_cache_used_bytes(cache) + other_bytes > cache->most_bytes; row = next) {
        next = TAILQ_NEXT(row, queue);
        TAILQ_REMOVE(&cache->queue, row, queue);
        if (!row->was_read) {
            drop(cache, row);
            continue;
        }
        row->was_read = false;
        TAILQ_INSERT_TAIL(&cache->queue, row, queue);
        next = next != NULL ? next : row;
    }
}

size_t lw_cache_used_bytes(const struct lw_cache *cache)
{
    return cache->row_bytes + cache->bucket_count * sizeof(struct lw_cached *);
}

size_t lw_cache_pinned_bytes(const struct lw_cache *cache)
{
    return cache->pinned_bytes;
}

/*
 * Entries are written to a ring buffer, where the newest overwrite the oldest. A hash table of
 * small buckets refers to entries by position. Positions only grow, so one that the ring has
 * overwritten is recognisably stale. Nothing is allocated or freed per row.
 */
#include "runtime/cache.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/checked.h"
#include "base/text.h"

enum {
    LINE_BYTES = 64,
    WAYS = 8, /* A bucket is one line of the processor's cache. */
    BYTES_PER_BUCKET = 768,
    MIN_BYTES = 4096,
    TAG_BITS = 8,
    /* A value may grow a little, as counters do, and keep its place. */
    SLACK_BYTES = 4,
    ENTRY_MAX_SHARE = 16,
};

static const uint32_t ABSENT = UINT32_MAX;
static const uint64_t TAG_MASK = (1U << TAG_BITS) - 1;

struct entry {
    uint32_t key_size;
    uint32_t value_size;
    uint32_t capacity;
    uint8_t bytes[]; /* The key, then the value. */
};

struct lw_cache {
    uint8_t *ring;
    size_t ring_bytes;
    uint64_t head;   /* Where the next entry goes. */
    uint64_t floor;  /* Entries below it are dead. It is never 0, which marks an empty slot. */
    uint64_t *slots; /* A position above a tag from the key's hash. */
    size_t bucket_count;
};

/* Look-ups land anywhere, so with small pages most of them would also miss the TLB. */
static void *map_zeroed(size_t bytes)
{
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    LW_ASSERT(memory != MAP_FAILED && "out of memory");
    (void)madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
}

struct lw_cache *lw_cache_new(size_t bytes)
{
    struct lw_cache *cache = lw_calloc(1, sizeof(*cache));
    cache->bucket_count = LW_MAX(bytes, (size_t)MIN_BYTES) / BYTES_PER_BUCKET;
    cache->slots = map_zeroed(cache->bucket_count * BYTES_PER_BUCKET);
    cache->ring = (uint8_t *)(cache->slots + cache->bucket_count * WAYS);
    cache->ring_bytes = cache->bucket_count * (BYTES_PER_BUCKET - WAYS * sizeof(uint64_t));
    cache->head = cache->floor = cache->ring_bytes;
    return cache;
}

void lw_cache_free(struct lw_cache *cache)
{
    (void)munmap(cache->slots, cache->bucket_count * BYTES_PER_BUCKET);
    free(cache);
}

static struct entry *entry_at(const struct lw_cache *cache, uint64_t position)
{
    return (struct entry *)(void *)(cache->ring + position % cache->ring_bytes);
}

static uint64_t *bucket_of(const struct lw_cache *cache, uint64_t hash)
{
    return &cache->slots[(hash >> TAG_BITS) % cache->bucket_count * WAYS];
}

static bool may_hold(const struct lw_cache *cache, uint64_t slot, uint64_t hash)
{
    return ((slot ^ hash) & TAG_MASK) == 0 && slot >> TAG_BITS >= cache->floor;
}

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

/* The hash needs no secret: names that collide only push each other out of one bucket. */
struct lw_cache_key lw_cache_key(const char *name)
{
    struct lw_bytes bytes = lw_text_bytes(name);
    uint64_t hash = bytes.size;
    uint64_t word;
    size_t at = 0;
    for (; bytes.size - at >= sizeof word; at += sizeof word) {
        memcpy(&word, name + at, sizeof word);
        hash = mix(hash, word);
    }
    for (word = 0; at < bytes.size; at++)
        word = word << 8 | bytes.data[at];
    return (struct lw_cache_key){bytes, mix(mix(hash, word), 0)};
}

void lw_cache_prefetch(const struct lw_cache *cache, const struct lw_cache_key *keys, size_t count)
{
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(bucket_of(cache, keys[i].hash));
    for (size_t i = 0; i < count; i++) {
        const uint64_t *bucket = bucket_of(cache, keys[i].hash);
        for (size_t way = 0; way < WAYS; way++) {
            if (!may_hold(cache, bucket[way], keys[i].hash))
                continue;
            size_t at = (bucket[way] >> TAG_BITS) % cache->ring_bytes;
            __builtin_prefetch(cache->ring + at);
            __builtin_prefetch(cache->ring + LW_MIN(at + LINE_BYTES, cache->ring_bytes));
        }
    }
}

static uint64_t *find(const struct lw_cache *cache, struct lw_cache_key key)
{
    uint64_t *bucket = bucket_of(cache, key.hash);
    for (size_t way = 0; way < WAYS; way++) {
        if (!may_hold(cache, bucket[way], key.hash))
            continue;
        const struct entry *entry = entry_at(cache, bucket[way] >> TAG_BITS);
        if (entry->key_size == key.name.size &&
            memcmp(entry->bytes, key.name.data, key.name.size) == 0)
            return &bucket[way];
    }
    return NULL;
}

bool lw_cache_get(const struct lw_cache *cache, struct lw_cache_key key, struct lw_bytes *value)
{
    const uint64_t *slot = find(cache, key);
    if (slot == NULL)
        return false;
    const struct entry *entry = entry_at(cache, *slot >> TAG_BITS);
    *value = entry->value_size == ABSENT
                 ? (struct lw_bytes){0}
                 : (struct lw_bytes){entry->bytes + entry->key_size, entry->value_size};
    return true;
}

static void set_value(struct entry *entry, struct lw_bytes value)
{
    entry->value_size = value.data != NULL ? (uint32_t)value.size : ABSENT;
    if (value.data != NULL)
        memcpy(entry->bytes + entry->key_size, value.data, value.size);
}

static uint64_t reserve(struct lw_cache *cache, size_t size)
{
    size_t left = cache->ring_bytes - cache->head % cache->ring_bytes;
    if (size > left)
        cache->head += left;
    uint64_t position = cache->head;
    cache->head += size;
    cache->floor = LW_MAX(cache->floor, cache->head - cache->ring_bytes);
    return position;
}

static uint64_t *oldest_slot(uint64_t *bucket)
{
    uint64_t *oldest = bucket;
    for (size_t way = 1; way < WAYS; way++)
        if (bucket[way] < *oldest)
            oldest = &bucket[way];
    return oldest;
}

void lw_cache_put(struct lw_cache *cache, struct lw_cache_key key, struct lw_bytes value)
{
    struct lw_bytes name = key.name;
    uint64_t *slot = find(cache, key);
    if (slot != NULL) {
        uint64_t position = *slot >> TAG_BITS;
        struct entry *entry = entry_at(cache, position);
        bool near_its_end = cache->head - position > cache->ring_bytes / 4 * 3;
        if (value.size <= entry->capacity && !near_its_end) {
            set_value(entry, value);
            return;
        }
        *slot = 0;
    }
    size_t size = sizeof(struct entry) + name.size + value.size + SLACK_BYTES;
    size += -size % _Alignof(struct entry);
    if (size > cache->ring_bytes / ENTRY_MAX_SHARE)
        return;
    uint64_t position = reserve(cache, size);
    struct entry *entry = entry_at(cache, position);
    entry->key_size = (uint32_t)name.size;
    entry->capacity = (uint32_t)(size - sizeof(struct entry) - name.size);
    memcpy(entry->bytes, name.data, name.size);
    set_value(entry, value);
    *oldest_slot(bucket_of(cache, key.hash)) = position << TAG_BITS | (key.hash & TAG_MASK);
}

void lw_cache_clear(struct lw_cache *cache)
{
    cache->floor = cache->head;
}

size_t lw_cache_used_bytes(const struct lw_cache *cache)
{
    return cache->head - cache->floor;
}

/* Open addressing over a dense array of entries. */
#include "base/map.h"

#include <sodium.h>

#include "base/text.h"

enum {
    FIRST_SLOT_COUNT = 16
};

static uint8_t hash_key[crypto_shorthash_KEYBYTES];

__attribute__((constructor)) static void choose_hash_key(void)
{
    LW_ASSERT(sodium_init() >= 0);
    randombytes_buf(hash_key, sizeof hash_key);
}

uint64_t lw_map_hash(struct lw_bytes key)
{
    uint64_t hash;
    crypto_shorthash((uint8_t *)&hash, key.data, key.size, hash_key);
    return hash;
}

static uint32_t *find_slot(const struct lw_map *map, const char *key, uint64_t hash)
{
    for (size_t at = hash;; at++) {
        uint32_t *slot = &map->slots[at & (map->slot_count - 1)];
        if (*slot == 0)
            return slot;
        const struct lw_map_entry *entry = &map->entries[*slot - 1];
        if (entry->hash == hash && lw_text_equal(entry->key, key))
            return slot;
    }
}

void *lw_map_get(const struct lw_map *map, const char *key)
{
    uint32_t slot = map->count > 0 ? *find_slot(map, key, lw_map_hash(lw_text_bytes(key))) : 0;
    return slot != 0 ? map->entries[slot - 1].value : NULL;
}

static void grow(struct lw_arena *arena, struct lw_map *map)
{
    map->slot_count = map->slot_count > 0 ? map->slot_count * 2 : FIRST_SLOT_COUNT;
    map->slots = LW_ALLOC(arena, uint32_t, map->slot_count);
    for (size_t i = 0; i < map->count; i++)
        *find_slot(map, map->entries[i].key, map->entries[i].hash) = (uint32_t)i + 1;
}

struct lw_map_entry *lw_map_enter(struct lw_arena *arena, struct lw_map *map, const char *key)
{
    if (map->count * 2 >= map->slot_count)
        grow(arena, map);
    uint64_t hash = lw_map_hash(lw_text_bytes(key));
    uint32_t *slot = find_slot(map, key, hash);
    if (*slot == 0) {
        LW_APPEND(arena, map->entries, map->count, {lw_text_copy(arena, key), NULL, hash});
        *slot = (uint32_t)map->count;
    }
    return &map->entries[*slot - 1];
}

void lw_map_put(struct lw_arena *arena, struct lw_map *map, const char *key, const void *value)
{
    lw_map_enter(arena, map, key)->value = (void *)value;
}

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

static uint32_t *find_slot(const struct lw_map *map, const char *key)
{
    for (size_t at = lw_map_hash(lw_text_bytes(key));; at++) {
        uint32_t *slot = &map->slots[at & (map->slot_count - 1)];
        if (*slot == 0 || lw_text_equal(map->entries[*slot - 1].key, key))
            return slot;
    }
}

void *lw_map_get(const struct lw_map *map, const char *key)
{
    uint32_t slot = map->count > 0 ? *find_slot(map, key) : 0;
    return slot != 0 ? map->entries[slot - 1].value : NULL;
}

static void grow(struct lw_arena *arena, struct lw_map *map)
{
    map->slot_count = map->slot_count > 0 ? map->slot_count * 2 : FIRST_SLOT_COUNT;
    map->slots = LW_ALLOC(arena, uint32_t, map->slot_count);
    for (size_t i = 0; i < map->count; i++)
        *find_slot(map, map->entries[i].key) = (uint32_t)i + 1;
}

void lw_map_put(struct lw_arena *arena, struct lw_map *map, const char *key, const void *value)
{
    if (map->count * 2 >= map->slot_count)
        grow(arena, map);
    uint32_t *slot = find_slot(map, key);
    if (*slot == 0) {
        LW_APPEND(arena, map->entries, map->count, {.key = lw_text_copy(arena, key)});
        *slot = (uint32_t)map->count;
    }
    map->entries[*slot - 1].value = (void *)value;
}

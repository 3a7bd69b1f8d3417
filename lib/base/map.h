/* A hash map from strings to pointers that lives in an arena and keeps the order of insertion. */
#pragma once

#include "base/arena.h"

struct lw_map_entry {
    const char *key;
    void *value;
    uint64_t hash;
};

/* A zeroed struct is an empty map. To visit it, walk `entries`. */
struct lw_map {
    struct lw_map_entry *entries;
    size_t count;
    uint32_t *slots; /* An entry's index plus one, or 0. */
    size_t slot_count;
};

/* NULL if the key is absent. */
void *lw_map_get(const struct lw_map *map, const char *key);

/* Adds or replaces. The map keeps its own copy of the key. */
void lw_map_put(struct lw_arena *arena, struct lw_map *map, const char *key, const void *value);

/* Returns the key's entry, adding it with a NULL value if needed. Valid until the map grows. */
struct lw_map_entry *lw_map_enter(struct lw_arena *arena, struct lw_map *map, const char *key);

/* Keyed afresh in each process, so that senders cannot choose keys that collide. */
uint64_t lw_map_hash(struct lw_bytes key);

/* A sorted array, searched by halving. */
#include "tests/support/sorted.h"

#include <stdlib.h>
#include <string.h>

static size_t first_not_below(const struct sorted *sorted, struct lw_bytes key)
{
    size_t low = 0;
    size_t high = sorted->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (lw_index_compare(sorted->entries[middle].key, key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool is_at(const struct sorted *sorted, size_t at, struct lw_bytes key)
{
    return at < sorted->count && lw_index_compare(sorted->entries[at].key, key) == 0;
}

struct lw_bytes sorted_get(const struct sorted *sorted, struct lw_bytes key)
{
    size_t at = first_not_below(sorted, key);
    return is_at(sorted, at, key) ? sorted->entries[at].value : (struct lw_bytes){0};
}

/* One block holds both, and starts with the key. */
static struct sorted_entry entry_of(struct lw_bytes key, struct lw_bytes value)
{
    uint8_t *block = lw_calloc(key.size + 1 + value.size, 1);
    memcpy(block, key.data, key.size);
    memcpy(block + key.size + 1, value.data, value.size);
    return (struct sorted_entry){{block, key.size}, {block + key.size + 1, value.size}};
}

static void make_room(struct sorted *sorted, size_t at)
{
    if (sorted->count == sorted->capacity) {
        sorted->capacity = sorted->capacity * 2 + 16;
        struct sorted_entry *larger = lw_calloc(sorted->capacity, sizeof(*larger));
        if (sorted->count > 0)
            memcpy(larger, sorted->entries, sorted->count * sizeof(*larger));
        free(sorted->entries);
        sorted->entries = larger;
    }
    struct sorted_entry *entry = &sorted->entries[at];
    memmove(entry + 1, entry, (sorted->count++ - at) * sizeof(*entry));
}

void sorted_put(struct sorted *sorted, struct lw_bytes key, struct lw_bytes value)
{
    size_t at = first_not_below(sorted, key);
    void *old = is_at(sorted, at, key) ? (void *)sorted->entries[at].key.data : NULL;
    if (value.data != NULL) {
        if (old == NULL)
            make_room(sorted, at);
        sorted->entries[at] = entry_of(key, value);
    } else if (old != NULL) {
        struct sorted_entry *entry = &sorted->entries[at];
        memmove(entry, entry + 1, (--sorted->count - at) * sizeof(*entry));
    }
    free(old);
}

struct lw_members sorted_range(const struct sorted *sorted, struct lw_arena *arena,
                               struct lw_range range)
{
    struct lw_members found = {0};
    size_t at = first_not_below(sorted, range.after);
    for (at += is_at(sorted, at, range.after); at < sorted->count; at++) {
        struct lw_bytes key = sorted->entries[at].key;
        if (found.count == range.limit || !lw_range_has(range, key))
            break;
        LW_APPEND(arena, found.items, found.count,
                  {lw_arena_copy(arena, key.data, key.size), key.size});
    }
    return found;
}

void sorted_mark(struct sorted *sorted, struct lw_members members, bool present)
{
    struct lw_bytes value = {present ? (const uint8_t *)"" : NULL, 0};
    for (size_t i = 0; i < members.count; i++)
        sorted_put(sorted, members.items[i], value);
}

struct sorted sorted_copy(const struct sorted *sorted)
{
    struct sorted copy = {lw_calloc(sorted->count + 1, sizeof(struct sorted_entry)), sorted->count,
                          sorted->count + 1};
    for (size_t i = 0; i < sorted->count; i++)
        copy.entries[i] = entry_of(sorted->entries[i].key, sorted->entries[i].value);
    return copy;
}

void sorted_clear(struct sorted *sorted)
{
    for (size_t i = 0; i < sorted->count; i++)
        free((void *)sorted->entries[i].key.data);
    free(sorted->entries);
    *sorted = (struct sorted){0};
}

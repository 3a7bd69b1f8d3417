/* Open addressing over 64-bit hashes. Most subjects have few ids, so a small set may be full. */
#include "tools/audit/verify/seen.h"

#include <stdlib.h>

#include "base/map.h"
#include "base/text.h"

enum {
    SMALL_SLOT_COUNT = 8
};

struct seen_slot {
    uint64_t hash; /* 0 if the slot is free. */
    int64_t until_ms;
};

struct seen {
    uint32_t slot_count;
    uint32_t used;
    struct seen_slot slots[];
};

static uint64_t hash_of(const char *id)
{
    return lw_map_hash(lw_text_bytes(id)) | UINT64_C(1) << 63;
}

/* The hash's slot, or else a free one, or else `slot_count`. */
static size_t find(const struct seen *seen, uint64_t hash)
{
    size_t at = (uint32_t)hash % seen->slot_count;
    for (size_t tries = 0; tries < seen->slot_count; tries++) {
        if (seen->slots[at].hash == 0 || seen->slots[at].hash == hash)
            return at;
        at = at + 1 < seen->slot_count ? at + 1 : 0;
    }
    return seen->slot_count;
}

static bool counts(const struct seen_slot *slot, int64_t now_ms)
{
    return slot->hash != 0 && slot->until_ms > now_ms;
}

bool seen_has(const struct seen *seen, const char *id, int64_t now_ms)
{
    if (seen == NULL)
        return false;
    size_t at = find(seen, hash_of(id));
    return at < seen->slot_count && counts(&seen->slots[at], now_ms);
}

static bool is_full(const struct seen *seen)
{
    return seen->slot_count <= SMALL_SLOT_COUNT
               ? seen->used == seen->slot_count
               : 8 * (size_t)seen->used >= 7 * (size_t)seen->slot_count;
}

/* Frees the old set, and returns one with its live entries and room for more. */
static struct seen *rebuild(struct seen *old, int64_t now_ms)
{
    size_t old_count = old != NULL ? old->slot_count : 0;
    uint32_t live = 0;
    for (size_t i = 0; i < old_count; i++)
        live += counts(&old->slots[i], now_ms);
    uint32_t slot_count = live < SMALL_SLOT_COUNT ? live + 1 : live + live / 2;
    struct seen *fresh = lw_calloc(1, sizeof *fresh + slot_count * sizeof *fresh->slots);
    fresh->slot_count = slot_count;
    fresh->used = live;
    for (size_t i = 0; i < old_count; i++)
        if (counts(&old->slots[i], now_ms))
            fresh->slots[find(fresh, old->slots[i].hash)] = old->slots[i];
    free(old);
    return fresh;
}

void seen_add(struct seen **seen, const char *id, int64_t now_ms, int64_t until_ms)
{
    if (*seen == NULL || is_full(*seen))
        *seen = rebuild(*seen, now_ms);
    uint64_t hash = hash_of(id);
    struct seen_slot *slot = &(*seen)->slots[find(*seen, hash)];
    (*seen)->used += slot->hash == 0;
    *slot = (struct seen_slot){hash, until_ms};
}

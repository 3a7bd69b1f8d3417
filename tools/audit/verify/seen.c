/* Open addressing over 64-bit hashes. */
#include "tools/audit/verify/seen.h"

#include <stdlib.h>

#include "base/map.h"
#include "base/text.h"

enum {
    FIRST_SLOT_COUNT = 4
};

struct seen_slot {
    uint64_t hash; /* 0 if the slot is free. */
    int64_t until_ms;
};

static uint64_t hash_of(const char *id)
{
    return lw_map_hash(lw_text_bytes(id)) | UINT64_C(1) << 63;
}

static struct seen_slot *find(const struct seen *seen, uint64_t hash)
{
    for (size_t at = hash;; at++) {
        struct seen_slot *slot = &seen->slots[at & (seen->slot_count - 1)];
        if (slot->hash == 0 || slot->hash == hash)
            return slot;
    }
}

static bool counts(const struct seen_slot *slot, int64_t now_ms)
{
    return slot->hash != 0 && slot->until_ms > now_ms;
}

bool seen_has(const struct seen *seen, const char *id, int64_t now_ms)
{
    return seen->used > 0 && counts(find(seen, hash_of(id)), now_ms);
}

static void rebuild(struct seen *seen, int64_t now_ms)
{
    struct seen fresh = {.slot_count = FIRST_SLOT_COUNT};
    for (size_t i = 0; i < seen->slot_count; i++)
        fresh.used += counts(&seen->slots[i], now_ms);
    while (fresh.slot_count < 2 * fresh.used)
        fresh.slot_count *= 2;
    fresh.slots = lw_calloc(fresh.slot_count, sizeof *fresh.slots);
    for (size_t i = 0; i < seen->slot_count; i++)
        if (counts(&seen->slots[i], now_ms))
            *find(&fresh, seen->slots[i].hash) = seen->slots[i];
    free(seen->slots);
    *seen = fresh;
}

void seen_add(struct seen *seen, const char *id, int64_t now_ms, int64_t until_ms)
{
    if (4 * seen->used >= 3 * seen->slot_count)
        rebuild(seen, now_ms);
    uint64_t hash = hash_of(id);
    struct seen_slot *slot = find(seen, hash);
    seen->used += slot->hash == 0;
    *slot = (struct seen_slot){hash, until_ms};
}

void seen_clear(struct seen *seen)
{
    free(seen->slots);
    *seen = (struct seen){0};
}

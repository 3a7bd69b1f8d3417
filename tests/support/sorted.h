/* Byte strings in byte order, each with a value: what Redis is to the tests that do without it. */
#pragma once

#include "decision/index.h"

struct sorted_entry {
    struct lw_bytes key; /* Followed by a NUL. */
    struct lw_bytes value;
};

/* A zeroed struct is empty. It owns copies of its keys and values. */
struct sorted {
    struct sorted_entry *entries;
    size_t count;
    size_t capacity;
};

/* NULL data if the key is absent. */
struct lw_bytes sorted_get(const struct sorted *sorted, struct lw_bytes key);

/* A value with NULL data deletes. */
void sorted_put(struct sorted *sorted, struct lw_bytes key, struct lw_bytes value);

/* Copies of the keys in the range. */
struct lw_members sorted_range(const struct sorted *sorted, struct lw_arena *arena,
                               struct lw_range range);

/* Adds the members, or takes them out. */
void sorted_mark(struct sorted *sorted, struct lw_members members, bool present);

struct sorted sorted_copy(const struct sorted *sorted);
void sorted_clear(struct sorted *sorted);
